"""Writing systems other than Latin. Glyphs are given as they stand on the page, from left to right."""

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

HEBREW, ARABIC = "שלום עולם", "مرحبا بالعالم"


def replaced(text):
    return f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC"


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        (HEBREW[::-1], HEBREW),
        (ARABIC[::-1], ARABIC),
        ("\ufee1\ufefc\ufeb3", "سلام"),
        (["م", "لا", "س"], "سلام"),
        (f".{HEBREW[::-1]} 12.5% {HEBREW[::-1]}", f"{HEBREW} 12.5% {HEBREW}."),
        (f"{ARABIC[::-1]} World Bank {ARABIC[::-1]}", f"{ARABIC} World Bank {ARABIC}"),
        (f"١٢٣ {ARABIC[::-1]}", f"{ARABIC} ١٢٣"),
        (f"({HEBREW[::-1]}) {HEBREW[::-1]}", f"{HEBREW} ({HEBREW})"),
        (f"The greeting {HEBREW[::-1]} is in Hebrew", f"The greeting {HEBREW} is in Hebrew"),
        (f"He said {HEBREW[::-1]} and left.", f"He said {HEBREW} and left."),
        (
            f".{HEBREW[::-1]} Portable Document Format reference ואר",
            f"ראו Portable Document Format reference {HEBREW}.",
        ),
        (f"{HEBREW[::-1]} Python (CPython) {HEBREW[::-1]}", f"{HEBREW} Python (CPython) {HEBREW}"),
        ("\u064eب\u064eت\u064eك", "كَتَبَ"),
        ("िकताब और िहन्दी", "किताब और हिन्दी"),
        ("किताब और हिन्दी", "किताब और हिन्दी"),
        ("\u0bc6ம\u0bbeழி", "மொழி"),
        ("ที่นี่มีน\u0e4d\u0e49\u0e32", "ที่นี่มีน้ำ"),
    ],
)
def test_text_is_in_logical_order(sheet, glyphs, text):
    sheet.glyphs(glyphs)
    assert sheet.blocks() == [text]


def test_right_to_left_text_may_be_drawn_in_reading_order(sheet):
    for index, letter in enumerate(HEBREW):
        sheet.glyphs(letter, 300 - 5.56 * index)
    assert sheet.blocks() == [HEBREW]


@pytest.mark.parametrize("parts", [["2031", "/", "04", "/", "20"], ["7", "-", "B", "12"], ["12", ".", "5", "%"]])
def test_a_number_keeps_its_order_across_a_change_of_font(sheet, parts):
    sheet.glyphs(ARABIC[::-1], 20)
    sheet.draw("BT 96 500 Td " + " ".join(f"/{'FB'[n % 2]} 10 Tf ({part}) Tj" for n, part in enumerate(parts)) + " ET")
    sheet.glyphs(ARABIC[::-1], 99 + sum(stringWidth(part, "Helvetica-Bold", 10) for part in parts))
    assert sheet.blocks() == [f"{ARABIC} {''.join(parts)} {ARABIC}"]


def test_right_to_left_spans_are_in_reading_order(sheet):
    sheet.glyphs("םלוע", 100)
    sheet.glyphs("םולש", 126, state="1 0 0 rg")
    assert [span.text for span in sheet.read().spans] == HEBREW.split()


@pytest.mark.parametrize("spacing", [0, 2, 5])
def test_no_space_is_invented_between_ideographs(sheet, spacing):
    sheet.glyphs("日本語の文章です。", state=f"{spacing} Tc")
    assert sheet.blocks() == ["日本語の文章です。"]


def test_only_a_real_space_parts_latin_from_ideographs(sheet):
    sheet.glyphs("使用")
    sheet.glyphs("PDF", 122.5)
    sheet.glyphs("文件 和 表", 141.7)
    assert sheet.blocks() == ["使用PDF文件 和 表"]


@pytest.mark.parametrize("number", ["12", "11"])
def test_two_digits_may_share_a_square_of_a_column(sheet, number):
    for row, square in enumerate(["令", "和", number, *"年の調査である。"]):
        sheet.glyphs(square, 400, 600 - 10 * row)
    assert sheet.blocks() == [f"令和{number}年の調査である。"]


def test_vertical_columns_are_read_down_and_leftwards(sheet):
    columns = ["吾輩は猫である。名前は", "まだ無い。どこで生れた", "か。"]
    for column, text in enumerate(columns):
        for row, letter in enumerate(text):
            sheet.glyphs(letter, 400 - 16 * column, 600 - 10 * row)
    page = sheet.read()
    assert [block.text for block in page.blocks] == ["".join(columns)]
    assert page.spans[0].bbox == pytest.approx((400, 498.8, 410, 608.8))


def test_a_replacement_text_covers_all_of_its_glyphs(sheet):
    for index, (syllable, glyphs) in enumerate([("कि", "xy"), ("ता", "xz"), ("बें", "zy")]):
        sheet.draw(replaced(syllable))
        sheet.glyphs(glyphs[0], 100 + 11.12 * index)
        sheet.glyphs(glyphs[1], 105.56 + 11.12 * index)
        sheet.draw("EMC")
    (span,) = sheet.read().spans
    assert span.text == "किताबें"
    assert span.bbox == pytest.approx((100, 498, 133.36, 508), abs=0.02)


def test_a_replacement_text_in_a_form_stays_in_its_word(sheet):
    sheet.form("X", f"BT /F 10 Tf (o) Tj {replaced('ffi')} (#) Tj EMC (ce hours) Tj ET")
    sheet.draw("2 0 0 2 100 500 cm /X Do")
    assert sheet.blocks() == ["office hours"]


def test_a_replacement_text_is_read_leftwards(sheet):
    sheet.draw(replaced("عام 2024"))
    sheet.glyphs("xxxxxxxx")
    sheet.draw("EMC")
    assert sheet.blocks() == ["عام 2024"]
