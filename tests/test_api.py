"""`pagebeam.read`, and PDFs that are given as bytes, files and pipes."""

import io
import pickle
import subprocess

import apache_beam as beam
import msgspec
import pytest
from apache_beam.io.fileio import MatchFiles
from apache_beam.testing.util import assert_that, equal_to
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

import pagebeam
from pagebeam.formats.registry import STREAMED, encode
from pagebeam.pool.scratch import shared_folder
from pagebeam.transforms import Document, ExtractPdfs, WriteFrames
from tests.books import make_book
from tests.lake.lakes import PAGEBEAM, pdf

ENGLISH = "The harbour office records the height of the tide every hour, and sends the figures to the pilots."
GERMAN = "Das Hafenamt misst jede Stunde die Höhe der Flut und schickt die Zahlen an die Lotsen der Stadt."


def typeset(*items, **settings):
    style = getSampleStyleSheet()["Normal"]
    story = [Paragraph(item, style) if isinstance(item, str) else item for item in items]
    SimpleDocTemplate(file := io.BytesIO(), invariant=True, **settings).build(story)
    return file.getvalue()


def ruled(rows):
    return Table(
        rows,
        repeatRows=1,
        style=[("GRID", (0, 0), (-1, -1), 0.5, "black"), ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")],
    )


def run(*arguments, stdin):
    return subprocess.run([PAGEBEAM, *map(str, arguments)], input=stdin, capture_output=True, check=True).stdout


@pytest.mark.parametrize("name", ["article.pdf", "table.pdf", "scan.pdf", "book.pdf"])
def test_read_on_bytes_equals_extract_on_the_file_in_every_format(samples, tmp_path, name):
    path = make_book(tmp_path / name, 40) if name == "book.pdf" else samples / name
    frames, document = list(pagebeam.extract(path)), pagebeam.read(path.read_bytes())
    renamed = [msgspec.structs.replace(frame, document_id=document.source.document_id) for frame in frames]
    renamed[0].source = next(document.frames()).source
    assert list(document.frames()) == renamed
    written = {kind: b"".join(encode(renamed, kind, pagebeam.Options())) for kind in STREAMED}
    assert (document.markdown.encode(), document.text.encode()) == (written["markdown"], written["text"])
    assert msgspec.json.Encoder().encode_lines(document.chunks()) == written["chunks"]
    assert "".join(f"{table.to_csv()}\n" for table in document.tables).encode() == written["csv"]
    assert (document.pages, document.metadata, document.status) == (renamed[1:-1], renamed[0].metadata, "ok")


def test_a_file_is_read_from_its_start_and_no_copy_stays(tmp_path):
    (file := io.BytesIO()).write(pdf("1"))
    frames = pagebeam.extract(file)
    file.close()
    header = next(frames)
    copies = set((shared_folder() / "given").iterdir())
    assert [frame.frame for frame in frames] == ["page", "footer"]
    assert pagebeam.read(bytearray(pdf("1"))).source.uri == header.source.uri
    assert copies - set((shared_folder() / "given").iterdir())


@pytest.mark.parametrize(("given", "message"), [(io.StringIO(), "mode 'rb'"), (["a.pdf"], "not as list")])
def test_what_is_no_pdf_input_is_named(given, message):
    with pytest.raises(pagebeam.UsageError, match=message):
        pagebeam.read(given)


def test_an_empty_result_never_passes_in_silence(samples, tmp_path):
    for given, code in ((b"<html>", "NOT_A_PDF"), (tmp_path / "absent.pdf", "SOURCE_NOT_FOUND")):
        with pytest.raises(pagebeam.DocumentError, match=code) as raised:
            pagebeam.read(given)
        assert pickle.loads(pickle.dumps(raised.value)).code == code
    with pytest.warns(pagebeam.PartialDocumentWarning, match="OCR_SKIPPED on page 1"):
        assert pagebeam.read(samples / "scan.pdf", ocr="never").text.strip() == ""
    with pytest.warns(pagebeam.PartialDocumentWarning, match="PAGE_OUT_OF_RANGE"):
        assert pagebeam.read(pdf("1"), pages="5").status == "partial"


def test_a_continued_table_is_one_and_its_csv_runs_nothing(tmp_path):
    rows = [
        ["Vessel", "Note", "Dues"],
        *([f"Boat {n}", "=SUM(A1)" if n == 3 else "paid", f"-{n},000.00"] for n in range(1, 61)),
    ]
    [table] = pagebeam.read(typeset(ruled(rows))).tables
    frame = table.to_pandas()
    assert (table.page_numbers, [list(frame.columns), *frame.values.tolist()]) == ([1, 2], rows)
    assert table.to_pandas(numbers=True).Dues.sum() == -1000 * sum(range(61))
    assert table.to_csv(tmp_path / "t.csv").splitlines()[3] == 'Boat 3,\'=SUM(A1),"-3,000.00"'
    assert run("extract", "-", "--format=csv", stdin=typeset(ruled(rows))) == (tmp_path / "t.csv").read_bytes() + b"\n"


def test_a_notebook_shows_text_as_text():
    document = pagebeam.read(
        typeset("&lt;script&gt;alert(1)&lt;/script&gt;", ruled([["a", "b"], ["<b>1</b>", "2"], ["3", "4"]]))
    )
    assert "&lt;script&gt;" in document._repr_html_()
    assert "<td>&lt;b&gt;1&lt;/b&gt;</td>" in document.tables[0]._repr_html_()


@pytest.mark.parametrize(("text", "language"), [(ENGLISH, "en"), (GERMAN, "de"), ("Total 12 40", None)])
def test_the_language_is_in_the_footer_and_the_chunks(text, language):
    document = pagebeam.read(typeset(text))
    assert [document.language, *(chunk.language for chunk in document.chunks())] == [language] * 2


def test_the_same_text_set_another_way_has_the_same_hash():
    same = [typeset(ENGLISH), typeset(ENGLISH.upper(), leftMargin=300), typeset(ENGLISH.replace(" the", "<br/>the"))]
    assert len({pagebeam.read(data).text_hash for data in same}) == 1
    assert pagebeam.read(typeset(ENGLISH.replace("hour", "day"))).text_hash != pagebeam.read(same[0]).text_hash
    assert pagebeam.read(typeset("&nbsp;")).text_hash is None


def test_the_commands_take_standard_input(lake, tmp_path):
    run("inspect", "-", "-o", tmp_path / "a.html", stdin=pdf("1"))
    assert "Mark1" in (tmp_path / "a.html").read_text()
    for _ in range(2):
        run("run", "-", "-o", lake.output, "--format=text", stdin=pdf("1"))
    assert list(lake.holds().values()) == ["1"]


def test_a_pipeline_takes_bytes_files_and_matches_and_gives_the_same_type(lake):
    lake.fill(a="1")
    with beam.Pipeline("FnApiRunner", argv=[]) as pipeline:
        given = pipeline | beam.Create([pdf("2"), pdf("2"), pdf("3", 40)])
        files = pipeline | "File" >> beam.Create([pdf("4")]) | beam.Map(io.BytesIO)
        documents = (given, files, pipeline | MatchFiles(f"{lake.sources}/*.pdf")) | beam.Flatten() | ExtractPdfs()
        marks = documents | beam.FlatMap(lambda d: d.chunks()[:1]) | beam.Map(lambda chunk: chunk.text.split()[2])
        assert_that(marks, equal_to(["Mark1", "Mark2", "Mark3", "Mark4"]))
        documents | WriteFrames(lake.output)
    assert sorted(lake.holds().values()) == ["1", "2", "3", "4"]
    assert Document is pagebeam.Document
