import random
from itertools import zip_longest

import pytest
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from tests.layout.sheets import BODY, BOLD, prose

LEFT, RIGHT, COLUMN = 72, 312, 216
A, B, C, D, E, F = (prose(name) for name in ("Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot"))


def test_columns_that_are_drawn_line_by_line_across_the_page(sheets):
    sheets.line("A title over both columns", 90, 300, BOLD, 18, align="centre")
    columns = [simpleSplit(text, BODY, 10, COLUMN) for text in (A, B)]
    for number, (left, right) in enumerate(zip_longest(*columns, fillvalue="")):
        sheets.line(left, 130 + 12 * number, LEFT)
        sheets.line(right, 130 + 12 * number, RIGHT)
    assert sheets.texts() == ["A title over both columns", A, B]


@pytest.mark.parametrize("seed", range(8))
def test_three_columns_in_any_drawing_order(sheets, seed):
    texts = [prose(f"Part{number}", 30 + 7 * (number % 4)) for number in range(9)]
    places = []
    for column in range(3):
        y = 120
        for text in texts[3 * column : 3 * column + 3]:
            places.append((text, y, 50 + 172 * column, 156))
            y += 12 * len(simpleSplit(text, BODY, 10, 156)) + 14
    random.Random(seed).shuffle(places)
    for place in places:
        sheets.paragraph(*place)
    assert sheets.texts() == texts


def test_a_wide_figure_and_its_caption_part_the_columns(sheets):
    for text, y, x in ((A, 120, LEFT), (B, 120, RIGHT), (C, 420, LEFT), (D, 420, RIGHT)):
        sheets.paragraph(text, y, x, COLUMN)
    sheets.picture(220, 150)
    sheets.line("Figure 1: The harbour at low water, seen from the end of the north pier.", 388, 150)
    assert [(kind, text[:8]) for kind, text in sheets.blocks()] == [
        ("paragraph", A[:8]),
        ("paragraph", B[:8]),
        ("figure", ""),
        ("caption", "Figure 1"),
        ("paragraph", C[:8]),
        ("paragraph", D[:8]),
    ]


def test_columns_run_past_a_picture_if_they_are_drawn_so(sheets):
    for text, y, x in ((A, 120, LEFT), (B, 420, LEFT), (C, 120, RIGHT), (D, 420, RIGHT)):
        sheets.paragraph(text, y, x, COLUMN)
    sheets.picture(220, 150)
    assert sheets.texts() == [A, B, C, D]


def test_a_sidebar_does_not_interrupt_the_text(sheets):
    sheets.paragraph(E, 140, 420, 120, size=9)
    y = 120
    for text in (A, B, C):
        y = sheets.paragraph(text, y, width=320)
    assert sheets.texts() == [A, B, C, E]


def test_side_heads_come_before_the_text_beside_them(sheets):
    for text, y in ((A, 120), (B, 220), (C, 320)):
        sheets.paragraph(text, y, 190, 340)
    for head, y in (("Before sailing", 120), ("At sea", 220), ("In port", 320)):
        sheets.line(head, y, font=BOLD)
    assert sheets.texts() == ["Before sailing", A, "At sea", B, "In port", C]


def test_clause_numbers_that_are_drawn_apart_join_their_clauses_in_each_column(sheets):
    clauses = [("1.1", A, 120, LEFT), ("1.2", B, 230, LEFT), ("2.1", C, 120, RIGHT), ("2.2", D, 230, RIGHT)]
    for number, _, y, x in clauses:
        sheets.line(number, y, x)
    for _, text, y, x in clauses:
        sheets.paragraph(text, y, x + 30, COLUMN - 30)
    assert sheets.texts() == [f"{number} {text}" for number, text, _, _ in clauses]


def test_footnotes_follow_both_columns(sheets):
    sheets.paragraph(A, 560, LEFT, COLUMN)
    sheets.line("1 Measured at the north pier.", 690, LEFT, size=8)
    sheets.paragraph(B, 560, RIGHT, COLUMN)
    assert sheets.blocks() == [("paragraph", A), ("paragraph", B), ("footnote", "1 Measured at the north pier.")]


def test_a_sentence_that_a_column_and_a_figure_cut_is_whole_in_markdown(sheets):
    head, tail = A.removesuffix("."), prose("and")
    sheets.paragraph(head, 300, LEFT, COLUMN)
    sheets.picture(120, 120, RIGHT, COLUMN)
    sheets.line("Figure 2: A gauge.", 260, RIGHT)
    sheets.paragraph(tail, 300, RIGHT, COLUMN)
    assert sheets.markdown() == f"{head} {tail}\n\nFigure 2: A gauge."


def test_hebrew_columns_are_read_from_the_right(sheets):
    registerFont(TTFont("DejaVu", "DejaVuSans.ttf"))
    first, second = "הגאות עולה בנמל בכל יום בשעה אחרת", "הספינות יוצאות אל הים רק בשעות הבוקר"
    for text, x in ((second, 288), (first, 528)):
        for number in range(3):
            sheets.line(text[::-1], 200 + 12 * number, x, "DejaVu", align="right")
    assert sheets.texts() == [" ".join([first] * 3), " ".join([second] * 3)]


def test_a_line_of_both_scripts_starts_at_the_margin_of_its_like(sheets):
    registerFont(TTFont("DejaVu", "DejaVuSans.ttf"))
    sheets.line("A line in English, which outweighs all the rest", 200, 72, "DejaVu")
    sheets.line(f"JavaScript {'קובץ'[::-1]}", 240, 72, "DejaVu")
    sheets.line("שלום עולם"[::-1], 280, 528, "DejaVu", align="right")
    sheets.line(f"TypeScript {'קובץ'[::-1]}", 320, 528, "DejaVu", align="right")
    assert {"JavaScript קובץ", "קובץ TypeScript"} < set(sheets.texts())


def test_the_structure_tree_decides_where_the_drawing_order_is_no_help(sheets):
    # Geometry alone would read each column to its end.
    for rank, text, y, x in ((3, D, 260, RIGHT), (2, C, 260, LEFT), (1, B, 120, RIGHT), (0, A, 120, LEFT)):
        sheets.tag("P", rank, sheets.paragraph, text, y, x, COLUMN)
    assert sheets.texts() == [A, B, C, D]


def test_a_tree_that_geometry_contradicts_is_not_followed(sheets):
    for rank, text, y in ((0, C, 320), (1, A, 120), (2, B, 220)):
        sheets.tag("P", rank, sheets.paragraph, text, y)
    assert sheets.texts() == [A, B, C]


def test_thousands_of_scattered_labels_are_each_kept_once(sheets):
    rng = random.Random(0)
    labels = [f"w{number}" for number in range(4000)]
    cells = rng.sample([(x, y) for x in range(20, 580, 14) for y in range(170, 630, 4)], len(labels))
    for label, (x, y) in zip(labels, cells, strict=True):
        sheets.line(label, y + rng.random(), x + 3 * rng.random(), size=2)
    assert sorted(" ".join(sheets.texts()).split()) == sorted(labels)
