"""`pagebeam inspect`, looked at in a browser."""

import io
import re
import shutil

import pikepdf
import pytest
from PIL import Image
from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas

from pagebeam import extract
from pagebeam.viewer import inspection
from tests.books import make_book
from tests.processes import eventually
from tests.viewer.pdfs import MARKUP_NAME, SCRIPT, inspected, markup_pdf, pagebeam


@pytest.fixture(scope="module")
def article(samples, tmp_path_factory):
    return inspected(samples / "article.pdf", tmp_path_factory.mktemp("article"))


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return make_book(tmp_path_factory.mktemp("book") / "book.pdf", 12)


def lit(tab):
    """The keys that are lit on the picture, and in the content."""
    sides = (tab.locator(f"{side} .lit") for side in (".picture", ".pane"))
    return [side.evaluate_all("all => all.map(one => one.dataset.key)") for side in sides]


def test_a_heading_shows_the_scores_that_made_it_one(visit, article):
    tab = visit(article)
    scores = tab.locator("#page-1 .block.heading .scores").first
    expect(scores).to_be_hidden()
    tab.keyboard.press("s")
    expect(scores).to_be_visible()
    assert float(re.match(r"heading (\S+)", scores.text_content())[1]) > 0


def test_blocks_are_numbered_in_reading_order_and_coloured_by_kind(visit, article, samples):
    tab, blocks = visit(article), list(extract(samples / "article.pdf"))[1].blocks
    page = tab.locator("#page-1")
    assert page.locator(".text").all_text_contents() == [block.text for block in blocks if block.kind != "table"]
    boxes = page.locator(".box").evaluate_all(
        "all => all.map(box => [Number(box.textContent), box.classList[1], getComputedStyle(box).borderColor])"
    )
    assert sorted(box[:2] for box in boxes) == [[number, block.kind] for number, block in enumerate(blocks, 1)]
    assert len({colour for *_, colour in boxes}) == len({block.kind for block in blocks}) >= 4
    assert page.locator(".cell").count() == page.locator("th, td").count() == 16
    assert page.locator("img").evaluate("image => image.decode().then(() => image.naturalHeight)") > 1000


def test_pointing_at_either_side_lights_both(visit, article):
    tab = visit(article)
    tab.locator("#page-1 .box[data-key='3']").hover()
    assert lit(tab) == [["3"], ["3"]]
    cell = tab.get_by_role("cell", name="21,588")
    cell.hover()
    key = cell.get_attribute("data-key")
    assert lit(tab) == [[key.split(".")[0], key]] * 2
    tab.locator("h1").hover()
    assert lit(tab) == [[], []]


def test_the_keyboard_reaches_everything(visit, article, width):
    tab = visit(article, width)
    for key in "jjjk":
        tab.keyboard.press(key)
    assert lit(tab) == [["2"], ["2"]]
    tab.keyboard.press("Tab")
    assert lit(tab) == [["3"], ["3"]]
    for key in "nj":
        tab.keyboard.press(key)
    expect(tab.locator(":focus")).to_contain_text("4 Advice")
    expect(tab.locator("#page")).to_have_value("2")
    for key in "zkb":
        tab.keyboard.press(key)
    expect(tab.locator(":focus")).to_contain_text("Table 1.")
    expect(tab.locator(":focus")).to_be_in_viewport()
    expect(tab.locator(".box.lit")).to_be_in_viewport()
    expect(tab.locator("#page-1 .box[data-key='1']")).to_have_css("opacity", "0")
    for key in "g", "2", "Enter":
        tab.keyboard.press(key)
    expect(tab.locator("#page-2")).to_be_focused()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_box_lies_on_its_ink_on_a_cropped_and_rotated_page(visit, tmp_path, rotation):
    canvas = Canvas(str(tmp_path / "upright.pdf"), pagesize=(500, 700))
    canvas.setFont("Helvetica-Bold", 30)
    canvas.drawString(120, 520, "Highway")
    canvas.save()
    with pikepdf.open(tmp_path / "upright.pdf") as pdf:
        pdf.pages[0].CropBox, pdf.pages[0].Rotate = [60, 200, 460, 680], rotation
        pdf.save(tmp_path / "turned.pdf")
    tab = visit(inspected(tmp_path / "turned.pdf", tmp_path))
    box, picture = (tab.locator(name).bounding_box() for name in (".box", ".picture"))
    tab.keyboard.press("b")

    def painted():
        shot = Image.open(io.BytesIO(tab.locator(".picture").screenshot()))
        return shot.convert("L").point(lambda grey: grey < 128).getbbox()

    ink = eventually(painted)  # The picture is decoded lazily.
    left, top = box["x"] - picture["x"], box["y"] - picture["y"]
    assert ink == pytest.approx((left, top, left + box["width"], top + box["height"]), abs=15)


def test_a_scan_shows_its_confidence_or_why_it_has_none(visit, samples, tmp_path):
    tab = visit(inspected(samples / "scan.pdf", tmp_path))
    expect(tab.locator(".chip.ocr")).to_have_text(re.compile(r"OCR [89]\d%"))
    expect(tab.locator(".block").last).to_contain_text("east breakwater")
    tab = visit(inspected(samples / "scan.pdf", tmp_path, "--ocr", "never"))
    expect(tab.locator(".pane .diagnostic")).to_contain_text("OCR_SKIPPED")


def test_markup_in_the_text_title_and_name_stays_text(visit, tmp_path):
    (tmp_path / MARKUP_NAME).write_bytes(markup_pdf())
    tab = visit(inspected(tmp_path / MARKUP_NAME, tmp_path))
    assert tab.title() == f"</title>{SCRIPT} · Pagebeam"
    assert tab.locator(".names > *").all_text_contents() == [f"</title>{SCRIPT}", str(tmp_path / MARKUP_NAME)]
    assert tab.locator(".text").all_text_contents() == [SCRIPT]
    assert tab.locator("tr").nth(1).locator("td").all_text_contents() == [SCRIPT, "</table>"]
    assert (tab.locator("script").count(), tab.locator("img").count()) == (1, 1)


def test_a_file_that_cannot_be_opened_shows_why(visit, tmp_path):
    (tmp_path / "login.pdf").write_text("<html>Sign in</html>")
    tab = visit(inspected(tmp_path / "login.pdf", tmp_path, exit_code=3))
    expect(tab.locator(".diagnostic")).to_contain_text("NOT_A_PDF")


def test_a_page_that_cannot_be_drawn_costs_only_its_picture(visit, book, tmp_path):
    with pikepdf.open(book) as pdf:
        pdf.Root.Pages.Kids[1] = pdf.make_indirect(pikepdf.Array())
        pdf.save(tmp_path / "torn.pdf")
    tab = visit(inspected(tmp_path / "torn.pdf", tmp_path, "--pages", "1-3", exit_code=3))
    expect(tab.locator("#page-2 .picture")).to_contain_text("No picture")
    expect(tab.locator("#page-2 .diagnostic")).to_contain_text("PAGE_CORRUPT")
    assert tab.locator("nav a").evaluate_all("all => all.map(link => link.className)") == ["", "error", ""]
    assert tab.locator("img").count() == 2


def test_a_long_document_is_cut_short_but_chosen_pages_never_are(visit, book, tmp_path, monkeypatch):
    def numbers(tab):
        return tab.locator("section").evaluate_all("all => all.map(page => Number(page.dataset.number))")

    monkeypatch.setattr(inspection, "DEFAULT_PAGES", 3)
    monkeypatch.setattr(inspection, "MOST_PAGES", 5)
    tab = visit(inspected(book, tmp_path))
    assert numbers(tab) == [1, 2, 3]
    expect(tab.locator(".notices")).to_contain_text(
        "first 3 of the document's 12 pages. For the next ones, add --pages 4-6"
    )
    tab = visit(inspected(book, tmp_path, "--pages", "2,9-"))
    assert numbers(tab) == [2, 9, 10, 11, 12]
    expect(tab.locator("#page-9")).to_contain_text("Leaf8")
    refused = pagebeam("inspect", book, "--pages", "7-", "-o", tmp_path / "more.html")
    assert (refused.exit_code, refused.stderr) == (2, "Error: pages: 7- is 6 pages, and one file holds at most 5\n")
    assert not (tmp_path / "more.html").exists()


def test_a_remote_document_is_drawn_and_its_token_is_not_shown(web, samples, tmp_path):
    address = web.put("table.pdf", (samples / "table.pdf").read_bytes())
    html = inspected(f"{address}?token=hunter2", tmp_path).read_text()
    assert (html.count("<img"), "Island loop" in html, "token=***" in html) == (1, True, True)
    assert "hunter2" not in html


def test_only_html_files_are_written(book):
    before = book.read_bytes()
    assert pagebeam("inspect", book, "-o", book).exit_code == 2
    assert book.read_bytes() == before


@pytest.mark.parametrize("arguments", [["boko.pdf"], ["page.html"], ["book.pdf", "--pages", "99"]])
def test_a_slip_does_not_overwrite_a_good_page(book, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    shutil.copy(book, tmp_path)
    (tmp_path / "page.html").write_text("<p>Good")
    result = pagebeam("inspect", *arguments, "-o", "page.html", "--workers", 1)
    assert (tmp_path / "page.html").read_text() == "<p>Good"
    assert result.stderr.endswith(f"There is no page to show, so {tmp_path}/page.html was left as it is\n")


def test_quiet_says_nothing(samples, tmp_path):
    call = "inspect", samples / "table.pdf", "-o", tmp_path / "new/page.html"
    assert pagebeam(*call).stderr == f"Wrote 1 page to {tmp_path}/new/page.html\n"
    assert pagebeam(*call, "--quiet").output == ""
