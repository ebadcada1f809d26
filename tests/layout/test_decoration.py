"""What decorates a page changes nothing else on it."""

import pytest

from tests.layout.sheets import BODY, BOLD, HEIGHT, MONO, WIDTH, Sheets, prose

ITEMS = ["Assets", "Cash", "Stock", "Debtors", "Liabilities", "Loans", "Tax", "Creditors", "Reserves", "Capital"]


def accounts(sheets, font=BODY, step=16):
    for x, label in ((330, "Note"), (420, "2023"), (510, "2024")):
        sheets.line(label, 200, x, font, align="right")
    for row, item in enumerate(ITEMS):
        sheets.line(item, y := 200 + step * (row + 1), font=font)
        for x in (420, 510) if row % 4 else ():
            sheets.line(f"{x * 37 * row:,}", y, x, font, align="right")
        if row == 2:
            sheets.line("7", y, 330, font, align="right")


def statement(sheets):
    sheets.paragraph(prose("Opening"), 120)
    accounts(sheets)
    sheets.paragraph(prose("Closing"), 420)


def typewritten(sheets):
    accounts(sheets, MONO)


def service(sheets):
    for row in range(24):
        y = 44 + 30 * row
        sheets.line(prose(f"Line{row}", 4 + row % 5), y, 150)
        if row % 6 == 0:
            sheets.line("Chorus:", y, 50)


def report(sheets):
    for page in range(3):
        sheets.line("Harbour Board Report", 60, font=BOLD, size=14)
        sheets.body(90, name=f"Text{page}x")
        if page < 2:
            sheets.turn_page()
            sheets.decorate(sheets)


def border(sheets):
    for inset in (20, 24):
        sheets.canvas.rect(inset, inset, WIDTH - 2 * inset, HEIGHT - 2 * inset)


def panel(sheets):
    sheets.canvas.setFillGray(0.95)
    sheets.canvas.rect(30, 30, WIDTH - 60, HEIGHT - 60, stroke=0, fill=1)


def crest(sheets):
    sheets.picture(230, 250, 180, 280)


def watermark(sheets):
    sheets.line("CONFIDENTIAL", 266, 110, size=42, color="lightgrey")


def stamp(sheets):
    sheets.canvas.saveState()
    sheets.canvas.rotate(90)
    sheets.line("Downloaded from the library by a guest on 3 May. For personal use only.", HEIGHT + 14, 420, size=7)
    sheets.canvas.restoreState()


def markdown(path, draw, decorate):
    sheets = Sheets(path)
    sheets.decorate = decorate
    decorate(sheets)
    draw(sheets)
    return sheets.markdown()


@pytest.mark.parametrize("decorate", [border, panel, crest, watermark, stamp])
@pytest.mark.parametrize("draw", [statement, typewritten, service, report])
def test_a_decorated_page_reads_the_same(tmp_path, draw, decorate):
    plain = markdown(tmp_path / "plain.pdf", draw, lambda sheets: None)
    assert ("| Cash |" in plain) == (draw in (statement, typewritten))
    assert markdown(tmp_path / "decorated.pdf", draw, decorate) == plain
