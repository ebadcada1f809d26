"""Pages that need OCR, read by the real Tesseract."""

import pytest
from PIL import ImageDraw, ImageFilter, ImageOps

from tests.ocr.pages import (
    LINES,
    TEXT,
    codes,
    image_of,
    outlined,
    pdf,
    photo,
    picture,
    read,
    remapped,
    scan,
    text,
    text_of,
)

RUSSIAN = [
    "Управление порта открывается в восемь часов",
    "и закрывается, когда последний паром уходит.",
    "Посетители должны иметь при себе билеты.",
    "Движение судов ночью будет ограничено.",
]


def test_a_scan_gives_its_words_where_they_stand(tmp_path):
    page, footer = read(tmp_path, scan(text()))
    native, _ = read(tmp_path, pdf(text()))
    assert (page.page_type, text_of(page), page.errors, footer.status) == ("scanned", TEXT, [], "ok")
    assert page.blocks[0].bbox == pytest.approx(native.blocks[0].bbox, abs=2)
    assert {span.confidence_source for span in page.spans} == {"ocr"}
    assert all(span.size == pytest.approx(11, abs=1) for span in page.spans)
    quality = footer.extraction_quality
    assert (quality.overall_quality, quality.ocr_fraction) == ("high", 1)
    assert 0.9 < quality.avg_confidence < 1


@pytest.mark.parametrize("angle", [90, 180, 270, 4, -9])
def test_a_turned_scan_reads_as_an_upright_one(tmp_path, angle):
    page, _ = read(tmp_path, scan(text(), angle=angle))
    assert text_of(page) == TEXT
    x0, y0, x1, y1 = page.blocks[0].bbox
    shown = image_of(text(), dpi=72).rotate(angle, expand=angle % 90 == 0, fillcolor=255)
    ink = ImageOps.invert(shown).point(lambda level: level > 64).getbbox()
    assert (x0, page.height - y1, x1, page.height - y0) == pytest.approx(ink, abs=6)


@pytest.mark.parametrize("angle", [90, 270])
def test_a_short_sideways_label_is_read(tmp_path, angle):
    def label(canvas):
        canvas.saveState()
        canvas.translate(300, 100)
        canvas.rotate(angle)
        canvas.setFont("Helvetica", 11)
        canvas.drawString(0, 0, "Water level")
        canvas.restoreState()

    page, _ = read(tmp_path, scan(text(), label))
    [found] = [span for span in page.spans if span.text == "Water level"]
    assert found.bbox[0] < 304 and found.bbox[2] > 296 and found.bbox[3] - found.bbox[1] > 45
    assert TEXT in text_of(page)


@pytest.mark.parametrize(("words", "blur"), [("Water level", 1.0), ("Tonnage", 1.9), ("Tonnage", 2.3)])
def test_a_blurred_sideways_label_is_read_or_noted(tmp_path, words, blur):
    label = image_of(text([words], 2, 4), size=(60, 14)).filter(ImageFilter.GaussianBlur(blur))
    page, _ = read(tmp_path, scan(text(), picture(label.rotate(90, expand=True), (290, 60, 14, 60))))
    assert words in text_of(page) or codes(page) == [("OCR_LOW_CONFIDENCE", "warning")]


def test_the_decimal_points_of_lone_numbers(tmp_path):
    numbers = ["21.7", "4.81", "2.25", "64.41", "4.3", "1.7", "71.71", "4.40"]
    page, _ = read(tmp_path, scan(text(size=12), text(numbers, 300, 130, "Times-Bold", 12)))
    assert " ".join(span.text for span in page.spans).split()[-len(numbers) :] == numbers


def test_light_text_on_dark(tmp_path):
    page, _ = read(tmp_path, pdf(picture(ImageOps.invert(image_of(text())))))
    assert text_of(page) == TEXT


@pytest.mark.parametrize(("size", "dpi"), [(5, 400), (11, 100), (11, 600)])
def test_resolution_follows_the_size_of_the_text(tmp_path, size, dpi):
    page, footer = read(tmp_path, scan(text(size=size), dpi=dpi))
    assert text_of(page) == TEXT
    assert footer.extraction_quality.dpi_used * size == pytest.approx(1650, rel=0.15)


def test_a_huge_page_is_read_under_the_pixel_cap(tmp_path):
    size = (8500, 6000)
    page, footer = read(tmp_path, pdf(picture(image_of(text()), (0, 0, *size)), size=size), max_megapixels=1)
    assert text_of(page) == TEXT
    assert size[0] * size[1] * (footer.extraction_quality.dpi_used / 72) ** 2 < 1.2e6


@pytest.mark.parametrize("y", [8, 60])
def test_a_stamp_does_not_hide_a_scan(tmp_path, y):
    page, _ = read(tmp_path, pdf(picture(image_of(text())), text(["ACME-000417"], 240, y, size=8)))
    assert (page.page_type, text_of(page)) == ("scanned", f"{TEXT} ACME-000417")
    assert page.spans[-1].confidence_source == "native"


def test_a_mixed_page_reads_only_its_image_of_text(tmp_path):
    size, typed = (340, 480), ["This paragraph was typed, and stands above the pasted notice."]
    pasted = picture(image_of(text(y=60), size=(340, 80)), (0, 280, 340, 80))
    page, _ = read(
        tmp_path, pdf(text(typed, 20, 400, size=10), pasted, picture(photo(), (50, 60, 240, 180)), size=size)
    )
    assert (page.page_type, text_of(page)) == ("mixed", f"{typed[0]} {TEXT}")
    assert [span.confidence_source for span in (page.spans[0], page.spans[-1])] == ["native", "ocr"]


def test_native_text_wins_an_overlap(tmp_path):
    page, _ = read(tmp_path, pdf(picture(image_of(text())), text(["The harbour"])))
    assert text_of(page) == TEXT
    assert (page.spans[0].text, page.spans[0].confidence_source) == ("The harbour", "native")


def test_a_scan_gets_headings_columns_and_lists(tmp_path):
    left = ["The north pier is closed", "for repairs until the end", "of May, and all boats", "must use the south one."]
    right = ["Tickets that were bought", "before then stay valid", "for the whole summer", "on every island route."]
    title = text(["Notice to passengers"], 20, 200, "Helvetica-Bold", 16)
    items = text(["•  Bring your ticket", "•  Arrive in good time"], 20, 80)
    page, _ = read(tmp_path, scan(title, text(left, 20, 170), text(right, 185, 170), items))
    blocks = [(block.kind, block.text) for block in page.blocks]
    assert blocks[0] == ("heading", "Notice to passengers")
    assert blocks.index(("paragraph", " ".join(left))) < blocks.index(("paragraph", " ".join(right)))
    assert [text.removeprefix("• ") for kind, text in blocks if kind == "list"] == [
        "Bring your ticket",
        "Arrive in good time",
    ]


@pytest.mark.parametrize("angle", [0, 1.5])
def test_a_scanned_ruled_table_keeps_every_cell(tmp_path, angle):
    rows = [["Route", "Boats", "Fares"], ["North pier", "7", "192,840"], ["Island loop", "12", "217,525"]]
    rows += [["River mouth", "4", "63,300"]]
    cells = [text([cell], 46 + 85 * c, 183 - 25 * r) for r, row in enumerate(rows) for c, cell in enumerate(row)]
    page, _ = read(tmp_path, scan(lambda c: c.grid([40, 125, 210, 295], range(100, 201, 25)), *cells, angle=angle))
    (table,) = page.tables
    assert table.detection_method == "line_based"
    assert [[cell.text for cell in row.cells] for row in table.rows] == rows


def test_a_black_border_and_its_specks_are_not_text_but_a_page_number_is(tmp_path):
    image = image_of(text(), text(["7"], 165, 30))
    draw = ImageDraw.Draw(image)
    draw.rectangle((890, 0, 945, 667), 0)
    for y in range(20, 640, 70):
        draw.ellipse((860, y, 868 + y % 7, y + 18), outline=0, width=3)
    page, _ = read(tmp_path, pdf(picture(image)))
    assert text_of(page) == f"{TEXT} 7"


def test_text_drawn_as_outlines(tmp_path):
    data = pdf(outlined())
    assert read(tmp_path, data, ocr="never")[0].page_type == "broken_vector"
    page, _ = read(tmp_path, data)
    assert (page.page_type, text_of(page)) == ("scanned", TEXT)


@pytest.mark.parametrize(
    "meaning",
    [lambda code: 0xE000 + code, lambda code: code + 1, lambda code: max(code - 29, 33)],
    ids=["unmapped", "shifted by a letter", "glyph numbers"],
)
def test_a_broken_font_goes_to_ocr_and_is_never_called_good(tmp_path, meaning):
    page, footer = read(tmp_path, remapped(LINES, meaning))
    assert (page.page_type, text_of(page), page.errors, footer.status) == ("scanned", TEXT, [], "ok")
    page, footer = read(tmp_path, remapped(LINES, meaning), ocr="never")
    assert (page.page_type, footer.extraction_quality.overall_quality) == ("broken_vector", "low")
    assert codes(page) == [("GLYPH_UNMAPPED", "warning"), ("OCR_SKIPPED", "warning")]


def test_text_that_only_looks_like_junk_stays_native(tmp_path):
    cipher = ["Uif ibscpvs pggjdf pqfot bu fjhiu boe dmptft", "xifo uif mbtu gfssz ibt mfgu uif opsuifso qjfs"]
    page, _ = read(tmp_path, pdf(text(cipher)))
    assert (page.page_type, text_of(page), page.errors) == ("text", " ".join(cipher), [])
    assert {(span.confidence_source, span.confidence) for span in page.spans} == {("native", 1)}


def test_another_language(tmp_path):
    lines = ["Die Fähre fährt täglich über den großen Fluss", "und hält für Gäste an der südlichen Brücke."]
    page, _ = read(tmp_path, scan(text(lines)), ocr_lang="eng+deu")
    assert text_of(page) == " ".join(lines)


def test_a_script_that_the_languages_lack_is_named_and_not_guessed(tmp_path, only_languages):
    only_languages()
    page, footer = read(tmp_path, scan(text(RUSSIAN, 20, font="DejaVu")))
    assert (page.spans, codes(page)) == ([], [("OCR_SCRIPT_UNSUPPORTED", "error")])
    assert "Cyrillic" in page.errors[0].message
    assert "eng+rus" in page.errors[0].hint
    assert (footer.status, footer.extraction_quality.overall_quality) == ("partial", "none")


def test_always_replaces_native_text(tmp_path):
    page, _ = read(tmp_path, pdf(text()), ocr="always")
    assert (text_of(page), {span.confidence_source for span in page.spans}) == (TEXT, {"ocr"})


def test_a_wrong_ocr_layer_is_replaced(tmp_path):
    junk = [line.translate({code: code + 1 for code in range(97, 122)}) for line in LINES]
    page, _ = read(tmp_path, pdf(picture(image_of(text())), text(junk, mode=3)))
    assert (page.page_type, text_of(page)) == ("scanned", TEXT)


@pytest.mark.parametrize(("image", "page_type"), [(image_of, "blank"), (photo, "figure_only")])
def test_a_scan_without_text(tmp_path, image, page_type):
    page, footer = read(tmp_path, pdf(picture(image())))
    assert (page.page_type, page.spans, page.errors, footer.status) == (page_type, [], [], "ok")


def test_text_on_a_dithered_grey(tmp_path):
    dithered = image_of(text(size=13, x=20), dpi=300).point(lambda level: level * 0.85).convert("1").convert("L")
    page, _ = read(tmp_path, pdf(picture(dithered)))
    assert text_of(page) == TEXT
