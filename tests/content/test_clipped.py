"""Text of which a clip shows only the start."""

import pytest


@pytest.mark.parametrize("by_column", [False, True])
def test_text_that_its_cell_cuts_off_stays_out_of_the_next(sheet, by_column):
    names = ["Customer", "Northern Lighthouse Supplies", "Harbour View Hotel", "Westerly Sailing School", "Ann Lee"]
    amounts = ["Amount", "120.50", "157.50", "194.50", "231.50"]
    cells = [(row, column, text) for column, texts in enumerate((names, amounts)) for row, text in enumerate(texts)]
    for row, column, text in cells if by_column else sorted(cells):
        x, y = 100 + 72 * column, 500 - 14 * row
        sheet.draw(f"q {x} {y - 4} 72 14 re W n BT /F 10 Tf {x + 1} {y} Td ({text}) Tj ET Q")
    (table,) = sheet.read().tables
    shown = ["Customer", "Northern Lightho", "Harbour View Ho", "Westerly Sailing", "Ann Lee"]
    assert [[cell.text for cell in row.cells] for row in table.rows] == [*map(list, zip(shown, amounts, strict=True))]


def test_a_word_that_two_tiles_share_stays_whole(sheet):
    sheet.draw("q 0 0 120 800 re W n BT /F 10 Tf 100 500 Td (Harb) Tj ET Q")
    sheet.draw("q 120 0 400 800 re W n BT /F 10 Tf 116.11 500 Td (bour view) Tj ET Q")
    assert sheet.blocks() == ["Harbour view"]
