"""Drawn and symbol-font check boxes become words, and other squares do not."""

import pytest
from pikepdf import Name

from tests.content.pages import first_page

BOXES = {
    "stroked": "0 0 9 9 re S",
    "filled and stroked": "1 g 0 0 9 9 re B",
    "four lines": "0 0 m 9 0 l S 9 0 m 9 9 l S 9 9 m 0 9 l S 0 9 m 0 0 l S",
    "four bars": "0 0 9 .7 re f 0 8.3 9 .7 re f 0 0 .7 9 re f 8.3 0 .7 9 re f",
    "a frame": "0 0 9 9 re .7 .7 7.6 7.6 re f*",
    "white on black": "0 0 9 9 re f 1 g .7 .7 7.6 7.6 re f",
    "rounded": "2 0 m 7 0 l 8 0 9 1 9 2 c 9 7 l 9 8 8 9 7 9 c 2 9 l 1 9 0 8 0 7 c 0 2 l 0 1 1 0 2 0 c S",
}
MARKS = {
    "cross": "0 0 m 9 9 l S 0 9 m 9 0 l S",
    "tick": "2 5 m 4 2 l 11 11 l S",
    "dot": "2.5 2.5 4 4 re f",
    "letter": "BT /F 9 Tf 1.5 1 Td (X) Tj ET",
}


def at(sheet, x, y, operators):
    sheet.draw(f"q .6 w 1 0 0 1 {x} {y} cm {operators} Q")


def words(sheet, **engine):
    return " ".join(word.text for word in first_page(sheet.save(), **engine).words)


@pytest.mark.parametrize("mark", MARKS.values(), ids=MARKS)
@pytest.mark.parametrize("box", BOXES.values(), ids=BOXES)
def test_a_drawn_box_stands_before_its_label(sheet, box, mark):
    for x, label in ((100, "Tea"), (160, "Coffee")):
        at(sheet, x, 499, box)
        sheet.text(label, x + 14)
    at(sheet, 160, 499, mark)
    assert words(sheet) == words(sheet, fallback=True) == "☐ Tea ☒ Coffee"
    content = first_page(sheet.path)
    assert content.rules + content.fills + content.curves == []


def test_a_box_after_its_label_on_a_turned_page(sheet):
    sheet.page.Rotate = 90
    sheet.text("Agreed")
    at(sheet, 138, 499, f"{BOXES['stroked']} {MARKS['tick']}")
    assert sheet.blocks() == ["Agreed ☒"]


OTHERS = {
    "a table's cells": "0 0 11 11 re S 11 0 80 11 re S",
    "a comb for digits": "-11 0 11 11 re S 0 0 11 11 re S",
    "a bullet": "2 2 5.2 5.2 re S",
    "a filled bullet": "0 0 8 8 re f",
    "a legend": "1 g 0 0 9 9 re B 0.5 g 0 -14 9 9 re B",
    "a coloured outline": "1 0 0 RG 0 0 9 9 re S",
    "a line's marker": "0 0 7 7 re S -9 3.5 m 12 3.5 l S",
    "a circle": "0 4.5 m 0 7 2 9 4.5 9 c 7 9 9 7 9 4.5 c 9 2 7 0 4.5 0 c 2 0 0 2 0 4.5 c S",
    "a tinted cell": "0.7 g 0 0 11 11 re f 1 1 9 9 re f 11 0 80 11 re f",
}


@pytest.mark.parametrize("drawing", OTHERS.values(), ids=OTHERS)
def test_other_squares_are_no_boxes(sheet, drawing):
    at(sheet, 100, 499, drawing)
    sheet.text("Barley", 114)
    assert words(sheet) == "Barley"


def test_the_end_of_a_proof_and_a_boxed_number_are_no_boxes(sheet):
    sheet.text("as claimed.")
    at(sheet, 160, 500, "0 0 7 7 re S")
    at(sheet, 97, 398, "0 0 11 11 re S")
    sheet.text("4   Stir", y=400)
    assert words(sheet) == "as claimed. 4 Stir"


@pytest.mark.parametrize(("font", "codes"), [("Wingdings", "\uf0fe\uf0a8"), ("Wingdings 2", "\uf052\uf0a3")])
def test_the_boxes_of_symbol_fonts(sheet, font, codes):
    for x, code, label in zip((100, 160, 220), codes + codes[1], ("Tea", "Milk", "Rum"), strict=True):
        sheet.glyphs(code, x)
        sheet.text(label, x + 14)
    at(sheet, 219, 500, "0 0 m 7 7 l S 0 7 m 7 0 l S")
    sheet.save()
    sheet.resources.Font.U.BaseFont = Name(f"/{font}")
    sheet.codes.clear()
    assert words(sheet) == "☒ Tea ☐ Milk ☒ Rum"


def test_a_box_that_opens_a_line_is_not_taken_for_a_bullet(sheet):
    sheet.glyphs("☒", state="0.1 g")
    sheet.save()
    sheet.resources.Font.U.BaseFont = Name.Signs
    sheet.codes.clear()
    sheet.text("Signed", 112)
    assert sheet.blocks() == ["☒ Signed"]
