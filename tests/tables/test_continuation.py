import pytest
from reportlab.platypus import PageBreak, Table

from tests.tables.typeset import STYLES, paragraph, table, texts

HEADER = ["Vessel", "Draught", "Berth"]


def calls(count):
    return [[f"Vessel {chr(65 + at % 26)}", f"{3 + at % 7}.{at % 10}", f"Quay {'NSEW'[at % 4]}"] for at in range(count)]


def flags(found):
    return [(one.continued_from_prev, one.continued) for one in found]


@pytest.mark.parametrize("style", ["grid", "ruled rows", "shaded rows", "borderless"])
@pytest.mark.parametrize("repeats", [0, 1])
def test_a_table_over_three_pages(tables_of, style, repeats):
    found = tables_of([paragraph(), table([HEADER, *calls(90)], style, repeatRows=repeats), paragraph()])
    assert flags(found) == [(False, True), (True, True), (True, False)]
    assert [one.header_rows for one in found] == [1, repeats, repeats]
    assert [row for one in found for row in texts(one)[one.header_rows :]] == calls(90)


def test_rows_of_words_are_no_new_header(tables_of):
    rows = [[name, "Laid up", berth] for name, _, berth in calls(50)]
    found = tables_of([table([HEADER, *rows], "grid")])
    assert flags(found) == [(False, True), (True, False)]
    assert [one.header_rows for one in found] == [1, 0]
    assert not found[1].rows[0].is_header and not found[1].rows[0].cells[0].is_header_row


def test_a_caption_may_say_that_it_goes_on(tables_of):
    part = [HEADER, *calls(34)]
    caption = paragraph("Table 3 (continued)")
    found = tables_of([table(part, "grid"), PageBreak(), caption, table(part, "grid")])
    assert flags(found) == [(False, True), (True, False)]


def test_one_statement_for_two_dates(tables_of):
    rows = [HEADER, *calls(33), ["Total", "190.2", ""]]
    found = tables_of([table(rows, "grid"), PageBreak(), table([*rows[:9], *rows[10:]], "grid")])
    assert flags(found) == [(False, False), (False, False)]


@pytest.mark.parametrize(
    "second",
    [
        lambda: [table([["Pilot", "Hours", "Station"], *calls(5)], "grid")],
        lambda: [paragraph(), table([HEADER, *calls(5)], "grid")],
        lambda: [paragraph("Table 4: Calls in the following year"), table([HEADER, *calls(5)], "grid")],
        lambda: [table([[*row, "12"] for row in calls(5)], "grid")],
    ],
    ids=["other labels", "text between", "own caption", "other columns"],
)
def test_another_table_on_the_next_page(tables_of, second):
    found = tables_of([table([HEADER, *calls(34)], "grid"), PageBreak(), *second()])
    assert flags(found) == [(False, False), (False, False)]


@pytest.mark.parametrize("repeats", [0, 1])
@pytest.mark.parametrize(
    ("last", "first", "is_cut"),
    [
        (["Vessel Z", "4.1", "Quay N, and then"], ["", "", "the pool"], True),
        (["Vessel of the", "", ""], ["pilot service", "4.1", "Quay N"], True),
        (["Vessel Z", "4.1", "Quay N"], ["Tugs", "", ""], False),
        (["Tugs", "", ""], ["Vessel Z", "4.1", "Quay N"], False),
        (["Vessel Z", "4.1", "Quay N"], ["", "5.2", "Quay S"], False),
    ],
)
def test_a_row_that_the_page_break_cuts(tables_of, repeats, last, first, is_cut):
    upper = table([HEADER, *calls(33), last], "grid", colWidths=120)
    lower = Table([*[HEADER] * repeats, first, *calls(4)], 120, style=STYLES["grid"])
    _, tail = tables_of([upper, PageBreak(), lower])
    assert tail.continued_from_prev
    assert [at for at, row in enumerate(tail.rows) if row.continued_from_prev] == [repeats] * is_cut
