"""What the two engines are shown of a file, and what the second one reads."""

import io
from contextlib import closing

import pikepdf
import pytest

import pagebeam
from pagebeam import Options
from pagebeam.inputs.reader import open_reader
from pagebeam.pdf.document import open_document
from pagebeam.pdf.file.raw_file import HELD_BYTES
from pagebeam.pdf.pdfium.engine import BATCH_PAGES
from pagebeam.records.diagnostics import ExtractionError
from pagebeam.sources.source import source_at
from tests.content.pages import first_page
from tests.pdf.pdfs import FONT, assemble, document, extract, line, stream
from tests.processes import workers


def by_place(words):
    return sorted(words, key=lambda word: (round(word.baseline), word.x0))


def turn(pdf):
    pdf.pages[0].Rotate, pdf.pages[0].CropBox = 90, [20, 30, 580, 830]


@pytest.mark.parametrize("name", ["article.pdf", "table.pdf"])
@pytest.mark.parametrize(
    ("change", "settings"), [(id, {}), (turn, {}), (id, {"encryption": pikepdf.Encryption(owner="master")})]
)
def test_pdfplumber_reads_the_words_and_rules_that_pdfium_does(samples, tmp_path, name, change, settings):
    with pikepdf.open(samples / name) as pdf:
        change(pdf)
        pdf.save(path := tmp_path / name, **settings)
    first, second = (first_page(path, fallback=fallback) for fallback in (False, True))
    assert len(first.words) > 40
    assert len(second.rules) == len(first.rules) > 0
    for ours, theirs in zip(by_place(first.words), by_place(second.words), strict=True):
        assert theirs.text == ours.text or len(ours.text) == 1  # pdfminer has no name for ReportLab's bullet.
        assert (theirs.x0, theirs.baseline) == pytest.approx((ours.x0, ours.baseline), abs=0.5)


def test_pdfplumber_reads_a_file_that_pdfium_refuses(read):
    """PDFium will not open AES-256 without its /Perms entry."""
    with pikepdf.open(io.BytesIO(document())) as pdf:
        pdf.save(saved := io.BytesIO(), encryption=pikepdf.Encryption(owner="master"))
    result = read(saved.getvalue().replace(b"/Perms", b"/Pxrms"))
    assert (result.texts, result.footer.status) == (["Ebb and flow"], "ok")
    assert result.verdict[1:] == ("FALLBACK_USED",)


def test_looking_ahead_changes_no_result(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(document(["One", "Two"], objects={102: "null"}))
    with (
        closing(open_reader(source_at(str(path)), Options(), whole=True)) as reader,
        closing(open_document(reader, Options())) as pdf,
    ):
        pdf.look_ahead(0)
        with pytest.raises(ExtractionError, match="PAGE_CORRUPT"):
            pdf.look_ahead(1)
        with pdf.page(0) as page:
            assert [word.text for word in page.content().words] == ["One"]
        with pytest.raises(ExtractionError, match="PAGE_CORRUPT"):
            pdf.page(1)


def test_pages_past_the_first_stretch_are_the_right_ones(read):
    texts = [f"Leaf {chr(97 + number % 26)}{number}" for number in range(BATCH_PAGES + 3)]
    assert read(document(texts)).texts == texts


def test_memory_is_flat_however_many_pages_pdfium_has_read(tmp_path):
    count, padding = 5 * BATCH_PAGES, " " * 20_000
    contents = {101 + 2 * index: stream(line("Leaf") + padding) for index in range(count)}
    (path := tmp_path / "long.pdf").write_bytes(document([""] * count, objects=contents))
    sizes = [
        sum(child.memory_info().rss for child in workers())
        for frame in pagebeam.extract(path, workers=1)
        if getattr(frame, "page_number", 0) in (BATCH_PAGES - 100, count - 100)
    ]
    assert sizes[1] - sizes[0] < 30 << 20  # Keeping each page's content would take 80 MB.


def test_a_file_too_large_to_hold_reads_the_same(read):
    result = read(document(["One", "Two"], objects={10: stream(bytes(HELD_BYTES))}))
    assert (result.texts, result.verdict) == (["One", "Two"], ("ok",))


@pytest.mark.parametrize("settings", [{}, {"encryption": pikepdf.Encryption(owner="master")}])
def test_remote_pages_keep_their_index_and_what_they_inherit(web, settings):
    objects = {
        1: "<</Type/Catalog/Pages 2 0 R/PageLabels<</Nums[0<</S/R>>]>>/Ballast 4 0 R>>",
        2: "<</Type/Pages/Count 9/Kids[10 0 R 11 0 R 12 0 R]/Resources<</Font<</F1 3 0 R>>>>>>",
        3: FONT,
        4: stream(bytes(4_000_000)),
    }
    for branch in range(3):
        kids = " ".join(f"{100 + 3 * branch + place} 0 R" for place in range(3))
        objects[10 + branch] = f"<</Type/Pages/Parent 2 0 R/Count 3/Kids[{kids}]/MediaBox[0 0 {500 + branch} 800]>>"
    for index in range(9):
        objects[100 + index] = f"<</Type/Page/Parent {10 + index // 3} 0 R/Contents {200 + index} 0 R>>"
        objects[200 + index] = stream(line(f"Leaf {index}"))
    with pikepdf.open(io.BytesIO(assemble(objects)), inherit_page_attributes=False) as pdf:
        pdf.save(saved := io.BytesIO(), compress_streams=False, **settings)
    result = extract(web.put("a.pdf", saved.getvalue()), pages="8")
    assert [(page.page_index, page.page_label, page.width) for page in result.pages] == [(7, "VIII", 502)]
    assert (result.texts, result.verdict) == (["Leaf 7"], ("ok",))
    assert web.sent < 1_000_000
