"""Scans as people really make them. Their text is read, or the page says that it was not."""

import random

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps

from tests.ocr.pages import A4, LINES, TEXT, codes, image_of, pdf, photo, picture, read, scan, text, text_of

MORE = ["Parcels may be left with the clerk until noon", "provided that each carries a printed label"]
BOTH = " ".join([TEXT, *MORE])


def toned(image, ink, paper):
    return image.point(lambda level: ink + level * (paper - ink) / 255)


def side_by_side(*images):
    return Image.fromarray(np.hstack(images))


def showing_through():
    return toned(ImageOps.mirror(image_of(text(y=90))).filter(ImageFilter.GaussianBlur(1)), 220, 255)


@pytest.mark.parametrize(("ink", "paper", "border"), [(222, 255, 0), (220, 238, 0), (212, 245, 60), (90, 40, 0)])
def test_faint_print(tmp_path, ink, paper, border):
    page, _ = read(tmp_path, pdf(picture(ImageOps.expand(toned(image_of(text()), ink, paper), border))))
    assert (text_of(page), page.errors) == (TEXT, [])


@pytest.mark.parametrize("grey", [0.72, 0.87])
def test_faint_print_beside_black(tmp_path, grey):
    page, _ = read(tmp_path, scan(text(), text(MORE, y=100, grey=grey)))
    assert (text_of(page), page.errors) == (BOTH, [])


def test_a_part_that_lies_upside_down(tmp_path):
    image = side_by_side(image_of(text(LINES * 2)), image_of(text(MORE)).rotate(180))
    page, _ = read(tmp_path, pdf(picture(image, (0, 0, 680, 240)), size=(680, 240)))
    assert (text_of(page), page.errors) == (f"{TEXT} {BOTH}", [])


@pytest.mark.parametrize("angle", [0, 90, 180])
def test_facing_pages_that_are_skewed_differently(tmp_path, angle):
    pages = [
        image_of(text(lines)).rotate(skew, Image.BICUBIC, fillcolor=255) for lines, skew in ((LINES, 3), (MORE, -3))
    ]
    size = (240, 680) if angle == 90 else (680, 240)
    page, _ = read(tmp_path, pdf(picture(side_by_side(*pages).rotate(angle, expand=True), (0, 0, *size)), size=size))
    assert text_of(page) == BOTH


@pytest.mark.parametrize(("front", "words"), [([], ""), ([text()], TEXT)])
def test_print_from_the_other_side_is_noted_and_not_given_as_text(tmp_path, front, words):
    page, footer = read(tmp_path, pdf(picture(Image.fromarray(np.minimum(image_of(*front), showing_through())))))
    assert (text_of(page), codes(page), footer.status) == (words, [("OCR_LOW_CONFIDENCE", "warning")], "ok")


def shadowed():
    image = np.asarray(image_of(text()))
    return Image.fromarray((image * np.linspace(0.3, 1, image.shape[1])).astype(np.uint8))


def shuffled_tiles(across, down):
    image = image_of(text(), dpi=216)
    width, height = 340 / across, 240 / down
    corners = [(width * col, height * row) for col in range(across) for row in range(down)]
    random.Random(0).shuffle(corners)
    for x, y in corners:
        yield picture(
            image.crop([3 * edge for edge in (x, y, x + width, y + height)]), (x, 240 - y - height, width, height)
        )


STAMP = text(["Received 12 May"], 200, 50)
STAMPED = {
    "a watermark": lambda: pdf(picture(image_of(text())), text(["COPY ONLY"], 30, 50, size=48, grey=0.8)),
    "an invisible stamp": lambda: pdf(picture(image_of(text())), text(["Scanned by Acme"], 10, 8, mode=3)),
    "a stamp on faint print": lambda: pdf(picture(toned(image_of(text()), 222, 255)), STAMP),
    "a stamp on a photograph of a page": lambda: pdf(picture(shadowed(), jpeg=True), STAMP),
    "a stamp on tiles that are drawn out of order": lambda: pdf(*shuffled_tiles(10, 12), STAMP),
    "a stamp on a dithered fax": lambda: pdf(picture(toned(image_of(text()), 0, 235).convert("1")), STAMP),
    "a label on a slide's screenshot": lambda: pdf(picture(image_of(text())), STAMP, size=(640, 360)),
    "a title on a slide's background": lambda: pdf(
        picture(photo(), (0, 0, 640, 360)), picture(image_of(text())), text(["Ferries"], 400, 200), size=(640, 360)
    ),
    "a title over a receipt": lambda: pdf(
        picture(image_of(text()), (100, 500, 240, 170)), text(["Expense claim"], 100, 720), size=A4
    ),
}


@pytest.mark.parametrize("name", STAMPED)
def test_a_few_native_words_do_not_hide_a_scan(tmp_path, name):
    assert TEXT in text_of(read(tmp_path, STAMPED[name]())[0])


def test_text_that_is_only_in_an_images_mask(tmp_path):
    mask = ImageOps.invert(image_of(text(y=60), size=(340, 80)))
    image = Image.merge("RGBA", [*Image.new("RGB", mask.size, "navy").split(), mask])
    image.save(tmp_path / "notice.png")
    pasted = lambda canvas: canvas.drawImage(str(tmp_path / "notice.png"), 0, 200, 340, 80, mask="auto")  # noqa: E731
    assert text_of(read(tmp_path, pdf(pasted, text(MORE, y=150), size=(340, 480)))[0]) == BOTH


def grainy():
    noise = np.random.default_rng(0).integers(0, 256, (53, 80), np.uint8)
    return toned(Image.fromarray(noise).resize((760, 520), Image.BICUBIC), 100, 255)


def test_a_grainy_photograph_needs_no_tesseract(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    page, _ = read(tmp_path, pdf(picture(image_of(picture(grainy(), (60, 60, 200, 130))))))
    assert (page.page_type, page.errors) == ("figure_only", [])


def test_the_caption_of_a_plate_is_read(tmp_path):
    page, _ = read(tmp_path, scan(picture(photo(), (30, 50, 280, 180)), text(["The harbour at night"], 120, 30)))
    assert text_of(page) == "The harbour at night"


def test_a_title_on_a_photograph(tmp_path):
    title = text(["Annual Report"], 80, 680, "Helvetica-Bold", 36, grey=1)
    page, _ = read(tmp_path, scan(picture(photo(), (0, 0, *A4)), title, size=A4, dpi=150))
    assert (text_of(page), page.errors) == ("Annual Report", [])


def test_a_few_faint_words(tmp_path):
    assert text_of(read(tmp_path, scan(text(["Paid in full"], grey=0.88)))[0]) == "Paid in full"


def test_shaded_rows_in_a_jpeg_and_a_column_of_single_digits(tmp_path):
    names = ["North pier", "Island loop", "River mouth", "Old harbour", "South quay", "Long beach", "East dock"]
    rows = [["Route and stop", "Boats"], *([name, str(9 - at)] for at, name in enumerate(names))]

    def shading(canvas):
        canvas.setFillGray(0.92)
        for row in range(0, len(rows), 2):
            canvas.rect(40, 205 - 18 * row, 260, 18, stroke=0, fill=1)

    cells = [text([cell], 46 + 200 * c, 210 - 18 * r) for r, row in enumerate(rows) for c, cell in enumerate(row)]
    (table,) = read(tmp_path, pdf(picture(image_of(shading, *cells), jpeg=True)))[0].tables
    assert [[cell.text for cell in row.cells] for row in table.rows] == rows
