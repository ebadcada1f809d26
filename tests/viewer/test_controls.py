"""Copying from the page of `pagebeam inspect`, and finding one's way in it, in a wide window and a narrow one."""

import csv
import io
from itertools import combinations
from pathlib import Path

import lxml.html
import pikepdf
import pytest
from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, Table

from pagebeam import read
from pagebeam.formats.markdown import page_markdown
from pagebeam.records import page as records
from pagebeam.viewer.clipboard import table_html, table_text
from samples.make import BODY, TITLE, typeset
from tests.processes import eventually
from tests.viewer.pdfs import inspected

FARES = [
    ["Route", "Summer", "", "Winter", ""],
    ["", "Adults", "Children", "Adults", "Children"],
    ["North pier", "1,200", "310", "-640", "95"],
    ["=1+1", "880", "120", "400", "61"],
    ["<b>Loop", "75", "12", "30", "4"],
]
MERGED = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
CLIPBOARD = """async type => {
  const [item] = await navigator.clipboard.read();
  return (await item.getType(type)).text();
}"""
CELLS = """html => [...new DOMParser().parseFromString(html, "text/html").querySelectorAll("tr")]
  .map(row => [...row.cells].map(cell => [cell.textContent, cell.rowSpan, cell.colSpan]))"""


def crowded():
    """A poster of short notes, whose numbers are taller than the notes when it is shown."""
    canvas = Canvas(pdf := io.BytesIO(), pagesize=(2000, 2800))
    for number in range(20):
        canvas.drawString(300, 2500 - 30 * number, f"{number + 1}. Berth")
    canvas.drawString(1500, 200, "Harbour office")
    canvas.save()
    return pdf.getvalue()


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    """A table with merged headers, a page of formulas, and a crowded page."""
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("FONT", (0, 0), (-1, 1), "Helvetica-Bold"), *MERGED]
    fares = typeset(
        [Paragraph("Fares", TITLE), Paragraph("Sold <b>on board</b>.", BODY), Table(FARES, style=style)], ""
    )
    formulas = (Path(__file__).parents[1] / "formulas/samples/tex.pdf").read_bytes()
    whole, parts = pikepdf.new(), [pikepdf.open(io.BytesIO(part)) for part in (fares, formulas, crowded())]
    whole.pages.extend(part.pages[0] for part in parts)
    whole.save(path := tmp_path_factory.mktemp("controls") / "three.pdf")
    return path


@pytest.fixture(scope="module")
def document(pdf):
    return read(pdf, workers=1)


@pytest.fixture(scope="module")
def page(pdf):
    return inspected(pdf, pdf.parent)


@pytest.fixture
def tab(visit, page, width):
    return visit(page, width)


def test_a_page_and_a_table_are_copied(tab, document):
    first = tab.locator("#page-1")
    first.get_by_text("Copy Markdown").click()
    assert tab.evaluate(CLIPBOARD, "text/plain") == page_markdown(document.pages[0], False) + "\n"
    first.get_by_text("Copy table").click()
    expect(tab.locator(":focus")).to_have_text("Copied")
    pasted = [[text.replace("=", "'=") for text in row] for row in FARES]
    assert list(csv.reader(tab.evaluate(CLIPBOARD, "text/plain").splitlines(), delimiter="\t")) == pasted
    header, *rest = tab.evaluate(CELLS, tab.evaluate(CLIPBOARD, "text/html"))
    assert header == [["Route", 2, 1], ["Summer", 1, 2], ["Winter", 1, 2]]
    assert rest == [[[text, 1, 1] for text in row if text] for row in pasted[1:]]
    expect(first.locator(".table .chip")).to_contain_text(f"confidence {document.pages[0].tables[0].confidence:.2f}")


def row_of(texts):
    box = (0, 0, 1, 1)
    cells = [records.Cell(text, box, 0, col) for col, text in enumerate(texts)]
    return records.Table("t", 0, box, [records.Row(cells)], records.DetectionMethod.TAGGED)


def cells_of(table):
    return list(lxml.html.fromstring(table_html(table)).iter("td"))


def test_no_text_leaves_its_cell_or_becomes_a_formula():
    table = row_of(["a\t=B1", "b\r\n=B2", '"=B3', "\x00 @SUM(B4)", "-12.5"])
    assert table_text(table) == 'a =B1\tb =B2\t"""=B3"\t\'@SUM(B4)\t-12.5\n'
    assert [cell.text for cell in cells_of(table)] == ["a =B1", "b =B2", '"=B3', "'@SUM(B4)", "-12.5"]


def test_only_numbers_are_pasted_as_numbers():
    numbers, texts = ["1,200", "-640", "+5", "0.50"], ["007", "+31201234567", "1E5", "3/4", "41111111111111111111"]
    cells = cells_of(row_of(numbers + texts))
    assert [cell.text for cell in cells if cell.get("sdnum") == "1033;0;@"] == texts
    assert [cell.text for cell in cells if cell.get("style") == r"mso-number-format:'\@'"] == texts


def test_a_telephone_number_is_no_sum():
    assert table_text(row_of(["+1-555-0100", "-1+2", "-1,200.5", "-$5"])) == "'+1-555-0100\t'-1+2\t-1,200.5\t-$5\n"


def test_a_selection_holds_only_the_document(tab, document):
    tab.keyboard.press("Control+a")
    tab.keyboard.press("Control+c")
    text, html = (tab.evaluate(CLIPBOARD, kind) for kind in ("text/plain", "text/html"))
    words = ["Fares", "Sold", "on", "board.", *" ".join(cell for row in FARES for cell in row).split()]
    assert text.split()[: len(words)] == words
    assert text.split()[-5:] == ["Berth", "20.", "Berth", "Harbour", "office"]
    assert all(f"$${block.latex}$$" in text for block in document.pages[1].blocks if block.latex)
    for label in "Page 2", "Copy", "confidence", ">paragraph<", "Zoom":
        assert label not in text + html


def test_formulas_are_drawn(tab, document):
    tab.keyboard.press("n")
    displays = [block for block in document.pages[1].blocks if block.latex]
    assert tab.locator("#page-2 math[display=block]").count() == len(displays) > 0
    above, below = (part.bounding_box() for part in tab.locator("#page-2 mfrac").first.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]


def test_the_controls_and_the_status_stay_in_view(tab, width):
    tab.keyboard.press("n")
    for control in tab.locator(".top .chip, .top input, #page-2 .pane-top button").all():
        expect(control).to_be_in_viewport(ratio=1)
    assert tab.locator(".top .chip, .top input").count() == 6
    assert tab.evaluate("document.documentElement.scrollWidth") == width


def test_a_click_on_either_side_shows_the_other(tab):
    tab.keyboard.press("n")
    tab.keyboard.press("z")
    key = tab.locator("#page-2 .block").count()
    for one, other in (".box", ".block"), (".block", ".box"):
        expect(tab.locator(f"#page-2 {other}[data-key='{key}']")).not_to_be_in_viewport()
        tab.locator(f"#page-2 {one}[data-key='{key}']").dispatch_event("click")  # As a finger does, without hovering.
        expect(tab.locator(f"#page-2 {other}.lit[data-key='{key}']")).to_be_in_viewport()


def test_a_zoomed_picture_follows_the_pointer(tab):
    for key in "nnz":
        tab.keyboard.press(key)
    frame, boxes = tab.locator("#page-3 .frame").bounding_box(), tab.locator("#page-3 .box")
    top, bottom = (boxes.and_(tab.locator(f"[data-key='{key}']")) for key in (1, 21))
    for share, shown, hidden in (0.9, bottom, top), (0.1, top, bottom):
        tab.mouse.move(frame["x"] + share * frame["width"], frame["y"] + share * frame["height"])
        expect(shown).to_be_in_viewport()
        expect(hidden).not_to_be_in_viewport()
    tab.locator("#page-3 .block").last.hover()
    expect(bottom).to_be_in_viewport()


def test_a_reload_keeps_the_page_and_escape_cancels_a_typed_one(tab):
    for key in "n", "g", "3", "Escape":
        tab.keyboard.press(key)
    expect(tab.locator("#page-2")).to_be_focused()
    expect(tab.locator("#page")).to_have_value("2")
    tab.reload()
    expect(tab.locator("#page")).to_have_value("2")
    expect(tab.locator("#page-2 .frame")).to_be_in_viewport(ratio=0.99)


def test_no_number_hides_another(tab):
    def are_apart():
        boxes = tab.locator("#page-3 .box .number").evaluate_all("all => all.map(one => one.getBoundingClientRect())")
        return len(boxes) == 21 and not any(
            a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]
            for a, b in combinations(boxes, 2)
        )

    for key in "nn":
        tab.keyboard.press(key)
    assert eventually(are_apart, seconds=5)


def luminance(colour):
    """As WCAG defines it, of an opaque `rgb(r, g, b)`."""
    shares = [int(part) / 255 for part in colour.removeprefix("rgb(").removesuffix(")").split(",")]
    linear = [share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_doubtful_words_are_readable_in_the_dark(visit, samples, tmp_path, monkeypatch):
    monkeypatch.setattr("pagebeam.viewer.inspection.READABLE", 1.0)
    page = inspected(samples / "scan.pdf", tmp_path)
    for width in 1400, 390:
        tab = visit(page, width)
        tab.emulate_media(color_scheme="dark")
        colours = tab.locator("mark").first.evaluate(
            "mark => [getComputedStyle(mark).color, getComputedStyle(mark).backgroundColor]"
        )
        dark, light = sorted(map(luminance, colours))
        assert (light + 0.05) / (dark + 0.05) > 7
