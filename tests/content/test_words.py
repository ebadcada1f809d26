"""From glyphs to the words that a reader sees, in Latin script."""

import math
import re

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from pagebeam.text.joining import join_lines


def width(text, size=10):
    return stringWidth(text, "Helvetica", size)


@pytest.mark.parametrize(
    ("operators", "text"),
    [
        ("[(no) -250 (space) -200 (characters)] TJ", "no space characters"),
        ("[(W) 80 (A) 70 (VE) -40 (S)] TJ", "WAVES"),
        ("(several    spaces) Tj", "several spaces"),
        ("[(fal ) 278 (se space)] TJ", "false space"),
        ("-1.3 Tc (tight words here) Tj", "tight words here"),
        ("3 Tc (ANNUAL REPORT) Tj", "ANNUAL REPORT"),
        ("[(W) -300 (I) -300 (D) -300 (E) -900 (T) -300 (E) -300 (X) -300 (T)] TJ", "WIDE TEXT"),
        ("(plan a b or c) Tj", "plan a b or c"),
        ("(un) Tj /B 10 Tf (broken) Tj", "unbroken"),
        ("[(caf) (e) 444 (´)] TJ", "café"),
        ("[(M) -111 (¨) 444 (uller)] TJ", "Müller"),
        ("[([) 167 ([x]) 167 (])] TJ", "[[x]]"),
        ("(x^2 and `code`) Tj", "x^2 and `code`"),
        ("[(1) -278 (9)] TJ 5.56 0 Td (.) Tj", "1.9"),
    ],
)
def test_spacing_and_accents(sheet, operators, text):
    sheet.draw(f"BT /F 10 Tf 100 500 Td {operators} ET")
    assert sheet.blocks() == [text]


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        ("oﬃce ﬂoor", "office floor"),
        (["o", "ff", "er"], "offer"),
        ("cafe\u0301", "café"),
        ("𝑥=1", "𝑥=1"),
        ("a\xa0b\u2009c", "a b c"),
        ("well\xadknown", "well-known"),
        ("\x93so\x94", "“so”"),
    ],
)
def test_characters_come_out_as_a_reader_means_them(sheet, glyphs, text):
    sheet.glyphs(glyphs)
    assert sheet.blocks() == [text]


@pytest.mark.parametrize("shift", [0, 0.3, 0.9])
@pytest.mark.parametrize("lines", [1, 8])
def test_text_drawn_twice_is_read_once(sheet, shift, lines):
    for offset in (0, shift):
        for line in range(lines):
            sheet.text(f"all filled, 1100 in row {line}", 100 + offset, 500 - 12 * line - offset)
    assert [span.text for span in sheet.read().spans] == [f"all filled, 1100 in row {line}" for line in range(lines)]


def test_a_shadow_that_is_drawn_glyph_by_glyph_is_read_once(sheet):
    text = "All goods will arrive"
    for shift, state in ((0.9, "0.6 g"), (0, "")):
        for place, letter in enumerate(text):
            sheet.text(letter, x=100 + width(text[:place]) + shift, y=500 - shift, state=state)
    assert [(span.text, span.color) for span in sheet.read().spans] == [(text, "#000000")]


@pytest.mark.parametrize("piece", [".", r"\S", r"\S+"])
@pytest.mark.parametrize(("size", "degrees"), [(10, 30), (160, 0), (160, 30), (160, 90)])
@pytest.mark.parametrize(("key", "font"), [("F", "Helvetica"), ("I", "Times-Italic")])
def test_double_letters_stay_however_a_line_is_drawn(sheet, piece, size, degrees, key, font):
    text = "The staff offered all 1100 of WWW and III, if f f is at http://a.b/hajj"
    cos, sin = (10 / size * part(math.radians(degrees)) for part in (math.cos, math.sin))
    sheet.draw(f"{cos:f} {sin:f} {-sin:f} {cos:f} 200 300 cm")
    for match in re.finditer(piece, text):
        sheet.text(match[0], stringWidth(text[: match.start()], font, size), 0, size, key)
    assert sheet.blocks() == [text]


def test_double_letters_that_are_each_struck_twice_are_read_once(sheet):
    text = "The staff offered all"
    sheet.draw("0.0625 0 0 0.0625 200 300 cm")
    for place, letter in enumerate(text):
        for shift in (0, 5):
            sheet.text(letter, stringWidth(text[:place], "Times-Italic", 160) + shift, 0, 160, "I")
    assert sheet.blocks() == [text]


def test_equal_lines_that_touch_are_all_read(sheet):
    text = "Paid (quarterly) by giro, 100.00 euros"
    for line in range(4):
        sheet.text(text, y=500 - 9 * line)
    assert [span.text for span in sheet.read().spans] == [text] * 4


def test_letters_that_are_too_narrow_for_their_places_part_no_word(sheet):
    text = "The Heart Database has a page that says what causes an attack"
    shown = "".join(f"({letter}) {-160 if letter in 'aHT' else 0} " for letter in text)
    sheet.draw(f"BT /F 10 Tf 100 500 Td [{shown}] TJ ET")
    assert sheet.blocks() == [text]


@pytest.mark.parametrize("drawn", ["", "(one two three four five six seven eight nine ten) '"])
def test_a_letter_that_only_ends_words_keeps_its_spaces(sheet, drawn):
    text = "any day they may say that the new plan is for all of us to use"
    shown = " -200 ".join(f"({word})" for word in text.split())
    sheet.draw(f"BT /F 10 Tf 12 TL 100 500 Td [{shown}] TJ {drawn} ET")
    assert sheet.read().spans[0].text == text


def test_a_value_written_on_a_blank_is_not_mixed_with_it(sheet):
    sheet.text("Name: ______________")
    sheet.text("Ada Byron", 135)
    assert any("Ada Byron" in span.text for span in sheet.read().spans)


def test_a_hyphen_at_a_line_end_goes_unless_it_is_true(sheet):
    lines = [
        "The committee studied the recon-",
        "struction of an old and well-",
        "known bridge in the Franco-",
        "German",
    ]
    for row, line in enumerate(lines):
        sheet.draw(
            f"BT /F 10 Tf {15000 / width(line) if row < 3 else 100:.1f} Tz 100 {500 - 12 * row} Td ({line}) Tj ET"
        )
    page = sheet.read()
    assert (
        page.blocks[0].text
        == "The committee studied the reconstruction of an old and well-known bridge in the Franco-German"
    )
    assert [span.text for span in page.spans] == lines


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["COVID-", "19"], "COVID-19"),
        (["Ver-", "änderung"], "Veränderung"),
        (["a dash -", "here"], "a dash - here"),
        (["1990–", "1995"], "1990–1995"),
        (["日本語の", "文章"], "日本語の文章"),
        (["ประเทศ", "ไทย"], "ประเทศไทย"),
        (["한국어", "문장"], "한국어 문장"),
        (["at https://example.org/", "tides/north.html"], "at https://example.org/tides/north.html"),
        (["at (www.example.", "org/tides)"], "at (www.example.org/tides)"),
        (["at https://example.org/", "today."], "at https://example.org/ today."),
        (["at https://example.org/", "https://example.net/"], "at https://example.org/ https://example.net/"),
        (["set TIDE_", "GAUGE"], "set TIDE_GAUGE"),
        (["이 보고서", "는 짧습", "니다."], "이 보고서는 짧습니다."),
        (["우리는", "다 왔고", "의견이 없다"], "우리는 다 왔고 의견이 없다"),
    ],
)
def test_lines_run_on(lines, text):
    assert join_lines(lines) == text


@pytest.mark.parametrize(
    ("size", "rise", "drawn_last"), [(7, 3.5, False), (7, 3.5, True), (6, 2.2, False), (6, 2.2, True), (10, 4, False)]
)
def test_a_note_mark_never_joins_a_number(sheet, size, rise, drawn_last):
    sheet.text("Total 1,234")
    if drawn_last:
        sheet.text("Another line", y=300)
    sheet.text("1", 100 + width("Total 1,234"), 500 + rise, size)
    page = sheet.read()
    assert page.blocks[0].text == "Total 1,234¹"
    assert [(span.text, span.flags) for span in page.spans[:2]] == [("Total 1,234", ()), ("1", ("superscript",))]


def test_scripts_stay_in_their_line(sheet):
    sheet.draw("BT /F 10 Tf 100 500 Td (Pure H) Tj /F 7 Tf -2 Ts (2) Tj /F 10 Tf 0 Ts (O boils at this rate) Tj ET")
    page = sheet.read()
    assert [block.text for block in page.blocks] == ["Pure H2O boils at this rate"]
    assert [span.flags for span in page.spans] == [(), ("subscript",), ()]


@pytest.mark.parametrize(
    ("letter", "rest", "start"),
    [("O", "nce upon a time", "Once upon"), ("A", "fter a long time", "After a"), ("A", "line of the text", "A line")],
)
@pytest.mark.parametrize("drawn_last", [False, True])
def test_a_drop_cap_starts_its_paragraph(sheet, letter, rest, start, drawn_last):
    lines = [f"{rest} there was", "one more line beside it and", "a third line beside it and", "the last one below it."]
    for row, line in enumerate(lines):
        sheet.draw(
            f"BT /F 10 Tf {13000 / width(line):.1f} Tz {134 if row < 3 else 100} {500 - 12 * row} Td ({line}) Tj ET"
        )
    sheet.operators.insert(4 if drawn_last else 0, f"BT /F 43 Tf 100 Tz 100 476 Td ({letter}) Tj ET")
    page = sheet.read()
    (block,) = page.blocks
    assert block.text.startswith(start)
    assert block.text.endswith(" ".join(lines[1:]))
    assert (page.spans[0].text, page.spans[0].size) == (letter, 43)


def test_a_shrunk_space_parts_letters_but_not_a_comma_from_its_letter(sheet):
    sheet.draw("BT /F 10 Tf 100 500 Td [(use) -135 (the) -135 (letter) -135 (,)] TJ ET")
    assert sheet.blocks() == ["use the letter,"]


@pytest.mark.parametrize(("height", "text"), [(0, "set _tide_gauge now"), (-1.6, "set tide gauge now")])
def test_a_short_rule_on_the_baseline_is_an_underscore(sheet, height, text):
    sheet.draw("BT /F 10 Tf 100 500 Td [(set) -700 (tide) -400 (gauge now)] TJ ET")
    for x in (116.8, 137.5):
        sheet.draw(f"{x} {500 + height} 3 0.4 re f")
    assert sheet.blocks() == [text]


@pytest.mark.parametrize("drawn_last", [False, True])
@pytest.mark.parametrize(("first", "second", "gap"), [("田中", "結衣", 2.5), ("第1", "章", 2.5), ("at", "1", 1.2)])
@pytest.mark.parametrize("has_space", [False, True])
def test_a_narrow_space_that_is_drawn_by_itself_parts_words(sheet, first, second, gap, has_space, drawn_last):
    end = 100 + sum(5.56 if character.isascii() else 10 for character in first)
    sheet.glyphs(first)
    if has_space and not drawn_last:
        sheet.text(" ", x=end)
    sheet.glyphs(second, x=end + gap)
    if has_space and drawn_last:
        sheet.text(" ", x=end)
    assert sheet.blocks() == [first + " " * has_space + second]
