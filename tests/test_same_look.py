"""A page reads the same however its file turns it or wraps it."""

import io
import math
from pathlib import Path

import pikepdf
import pytest
from reportlab.pdfgen.canvas import Canvas

import pagebeam
from tests.figures.test_figures import CAPTIONS, chart, prose

LINES = [
    "The committee studied the recon-",
    "struction of an old and well-",
    "known bridge in the north, and it",
    "then wrote to all the mem-",
    "bers about it.",
]


def word_by_word():
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    for row, line in enumerate(LINES):
        x = 72
        for word in line.split():
            canvas.drawString(x, 700 - 14 * row, word)
            x += canvas.stringWidth(word + " ")
    canvas.save()
    return file.getvalue()


def with_figure():
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    chart(canvas, 100, "north")
    chart(canvas, 330, "south")
    prose(canvas, 675)
    canvas.drawCentredString(297, 455, CAPTIONS[0])
    prose(canvas, 420)
    canvas.save()
    return file.getvalue()


def changed(data, change, *args):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        for page in pdf.pages:
            change(pdf, page, *args)
        pdf.save(file := io.BytesIO())
    return file.getvalue()


def rotate(pdf, page, degrees):
    page.Rotate = degrees


def lay_on_side(pdf, page):
    """As TeX sets a sideways table: in a form that is drawn turned."""
    form = page.as_form_xobject()
    form.write(form.read_bytes())
    *_, width, height = page.mediabox
    page.MediaBox, page.Resources = [0, 0, height, width], pikepdf.Dictionary(XObject={"/X": form})
    page.Contents = pdf.make_stream(f"0 1 -1 0 {height} 0 cm /X Do".encode())


def lean(pdf, page, degrees):
    """As a sheet lies askew in a scanner."""
    x, y = (float(side) / 2 for side in list(page.mediabox)[2:])
    matrix = pikepdf.Matrix().translated(x, y).rotated(degrees).translated(-x, -y)
    page.contents_add(b"q " + matrix.encode() + b" cm ", prepend=True)
    page.contents_add(b" Q")


def read(data):
    return pagebeam.read(data, ocr="never")


@pytest.fixture(scope="module", params=["words", "formulas", "article", "table", "figure"])
def original(request, samples):
    return {
        "words": word_by_word,
        "formulas": (Path(__file__).parent / "formulas/samples/tex.pdf").read_bytes,
        "article": (samples / "article.pdf").read_bytes,
        "table": (samples / "table.pdf").read_bytes,
        "figure": with_figure,
    }[request.param]()


@pytest.mark.parametrize(
    ("change", "degrees"), [((rotate, 90), 90), ((rotate, 180), 180), ((rotate, 270), 270), ((lay_on_side,), 270)]
)
def test_a_turned_page_reads_the_same(original, change, degrees):
    plain, turned = read(original), read(changed(original, *change))
    assert turned.markdown == plain.markdown
    assert [each.caption for each in turned.figures] == [each.caption for each in plain.figures]
    assert {page.text_rotation for page in turned.pages} == {degrees}


@pytest.mark.parametrize(("degrees", "turned"), [(0.5, 0), (-3, 0), (5, 0), (2, 90)])
def test_a_crooked_page_reads_the_same(samples, degrees, turned):
    for name in ("article.pdf", "table.pdf"):
        original = (samples / name).read_bytes()
        assert read(changed(changed(original, lean, degrees), rotate, turned)).markdown == read(original).markdown


def test_a_crooked_page_keeps_what_was_added_to_it_level(samples):
    def add_label_and_link(pdf, page):
        font = pikepdf.Dictionary(Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica)
        page.add_resource(font, pikepdf.Name.Font, pikepdf.Name.Label)
        page.contents_add(b" BT /Label 6 Tf 2 2 Td (EX-17) Tj ET")
        action = pikepdf.Dictionary(S=pikepdf.Name.URI, URI="https://example.org/")
        page.Annots = [pikepdf.Dictionary(Subtype=pikepdf.Name.Link, Rect=[1, 1, 20, 8], A=action)]

    crooked = changed((samples / "article.pdf").read_bytes(), lean, 4)
    (label,) = [span for span in read(changed(crooked, add_label_and_link)).pages[0].spans if "EX" in span.text]
    assert (label.text, label.link) == ("EX-17", "https://example.org/")
    assert math.dist(label.bbox[:2], (2, 1)) < 3


def test_boxes_lie_on_the_page_as_it_is_displayed(original):
    def boxes(document):
        page = document.pages[0]
        rows = [row for table in page.tables for row in table.rows]
        cells = [cell for row in rows for cell in row.cells]
        figures = [each for each in document.figures if each.page_number == 1]
        return [record.bbox for record in (*page.spans, *page.blocks, *page.tables, *rows, *cells, *figures)]

    plain, turned = read(original), read(changed(original, rotate, 90))
    width, height = plain.pages[0].width, plain.pages[0].height
    assert (turned.pages[0].width, turned.pages[0].height) == (height, width)
    assert boxes(turned) == [pytest.approx((y0, width - x1, y1, width - x0)) for x0, y0, x1, y1 in boxes(plain)]
    assert boxes(turned.map_pages(lambda page: page)) == boxes(turned)
