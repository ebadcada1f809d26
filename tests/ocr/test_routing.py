"""Pages that must not cost any OCR."""

import pytest

from pagebeam.extraction import child_calls
from pagebeam.records.options import Options
from pagebeam.sources.source import Source
from tests.ocr.pages import A4, LINES, TEXT, codes, image_of, pdf, photo, picture, read, remapped, text, text_of


def awaits_ocr(folder, data):
    (folder / "page.pdf").write_bytes(data)
    [document] = child_calls.start([Source(str(folder / "page.pdf"))], Options(), None)
    return bool(document.unread())


def chart(canvas):
    canvas.lines([(40, 40, 320, 40), (40, 40, 40, 220)])
    for bar, height in enumerate([60, 150, 110, 170, 90]):
        canvas.rect(60 + 52 * bar, 40, 30, height, fill=1)
        canvas.drawString(62 + 52 * bar, 24, str(2019 + bar))


BELOW = (50, 10, 240, 120)
PAGES = {
    "logo": lambda: [text(), picture(image_of(text(["ACME"], size=80, y=90)), (280, 205, 45, 30))],
    "photo": lambda: [text(), picture(photo(), BELOW)],
    "JPEG photo": lambda: [text(), picture(photo(), BELOW, jpeg=True)],
    "chart": lambda: [text(), picture(image_of(chart), BELOW)],
    "background": lambda: [picture(photo()), text()],
}


@pytest.mark.parametrize("name", PAGES)
def test_pictures_beside_text_are_not_routed(tmp_path, name):
    assert not awaits_ocr(tmp_path, pdf(*PAGES[name]()))
    page, footer = read(tmp_path, pdf(*PAGES[name]()))
    assert (page.page_type, text_of(page), footer.extraction_quality.ocr_fraction) == ("text", TEXT, 0)


@pytest.mark.parametrize("jpeg", [False, True])
@pytest.mark.parametrize("angle", [0, 90])
def test_an_image_of_text_beside_text_is_routed(tmp_path, angle, jpeg):
    image = image_of(text(LINES * 4, 10, 220), size=(240, 240)).rotate(angle)
    assert awaits_ocr(tmp_path, pdf(text(y=400), picture(image, (50, 60, 240, 240), jpeg=jpeg), size=(340, 480)))


PLACED = (60, 300, 340, 240)


def logo(canvas):
    canvas.circle(90, 120, 70, fill=1)
    text(["Q"], 180, 60, size=170)(canvas)


@pytest.mark.parametrize("image", [photo, lambda: image_of(logo)], ids=["photo", "logo"])
def test_a_picture_alone_on_its_page_is_not_routed(tmp_path, image):
    data = pdf(picture(image(), PLACED), size=A4)
    assert not awaits_ocr(tmp_path, data)
    assert read(tmp_path, data)[0].page_type == "figure_only"


@pytest.mark.parametrize(("size", "grey"), [(7, 0), (14, 0.9), (36, 0), (60, 0), (90, 0)])
@pytest.mark.parametrize("angle", [0, 10, 90])
def test_one_word_in_such_a_picture_is_routed(tmp_path, size, grey, angle):
    image = image_of(text(["Index"], 65, 100, size=size, grey=grey)).rotate(angle, fillcolor=255)
    assert awaits_ocr(tmp_path, pdf(picture(image, PLACED), size=A4))


def test_a_sound_ocr_layer_is_kept(tmp_path):
    page, footer = read(tmp_path, pdf(picture(image_of(text())), text(font="Courier", size=9, mode=3)))
    assert (page.page_type, footer.extraction_quality.ocr_fraction) == ("scanned", 0)
    assert [(block.kind, block.text) for block in page.blocks] == [("paragraph", TEXT)]


def test_a_few_unmapped_glyphs_are_noted_and_not_routed(tmp_path):
    page, footer = read(tmp_path, remapped(LINES, lambda code: 0xE000 if code == ord("V") else code))
    assert (page.page_type, footer.extraction_quality.ocr_fraction) == ("text", 0)
    assert codes(page) == [("GLYPH_UNMAPPED", "info")]


@pytest.mark.parametrize(
    ("layers", "page_type"), [([], "blank"), ([lambda canvas: canvas.circle(170, 120, 80)], "figure_only")]
)
def test_a_page_without_text(tmp_path, layers, page_type):
    assert not awaits_ocr(tmp_path, pdf(*layers))
    assert read(tmp_path, pdf(*layers))[0].page_type == page_type


def test_code_that_is_mostly_symbols_is_not_routed(tmp_path):
    lines = ['(x+1)[(!is.na(x)) & x>0] -> z; c("x","y")', "y <- x[-(1:5)]; {a|=~b;} ${#v[@]}%%*^?"]
    assert not awaits_ocr(tmp_path, pdf(text(lines, font="Courier", size=9)))


@pytest.mark.parametrize(("caption", "routed"), [("Figure 2. The notice.", False), ("Table 2. The notice.", True)])
def test_a_figure_in_an_article_is_left_alone(tmp_path, caption, routed):
    pasted = picture(image_of(text(y=60), size=(340, 80)), (0, 100, 340, 80))
    data = pdf(text(LINES * 5, y=420), pasted, text([caption], y=85), size=(340, 480))
    assert awaits_ocr(tmp_path, data) == routed


def test_a_page_with_an_image_for_each_line_is_judged_as_a_whole(tmp_path):
    line = picture(image_of(text(LINES[:1], 2, 3), size=(240, 12)), (0, 0, 240, 12))
    rows = [lambda canvas, row=row: (canvas.translate(40, 200 + 15 * row), line(canvas)) for row in range(70)]
    assert awaits_ocr(tmp_path, pdf(text(y=1300), *rows, size=(400, 1500)))
