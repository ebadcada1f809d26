"""Columns, rows and labels that alignment shows, where the width of a gap misleads."""

import pytest
from reportlab.lib.colors import black, lightgrey
from reportlab.platypus import Table

from tests.tables.typeset import ALL, HEAD, merged, paragraph, table, texts


def drawn(rows, places, *, heads=None, by_column=False):
    """Each place is an x and whether the column's text ends there. `heads` are the labels' places, if they differ."""

    def draw(canvas):
        cells = [(row, col) for row in range(len(rows)) for col in range(len(places))]
        for row, col in sorted(cells, key=lambda cell: cell[::-1]) if by_column else cells:
            x, is_right = (heads if heads and not row else places)[col]
            (canvas.drawRightString if is_right else canvas.drawString)(x, 700 - 14 * row, rows[row][col])

    return draw


def test_labels_in_the_gutters_join_no_columns(tables_of):
    rows = [["Port", "North", "South", "East"], ["Arrivals", "12", "7", "31"], ["Departures", "9", "14", "28"]]
    rows.append(["Laid up", "3", "1", "0"])
    places = [(60, False), (260, True), (360, True), (460, True)]
    [found] = tables_of(drawn(rows, places, heads=[(60, False), (200, False), (300, False), (400, False)]))
    assert texts(found) == rows


def test_a_spreadsheet_whose_number_and_code_are_a_space_apart(tables_of):
    rows = [["Date", "Slip", "Kind", "Note", "Stock"], ["01/02/31", "", "", "Opening stock", "900"]]
    rows += [[f"0{day}/02/31", str(day * 4), "TR", "Sent to the quay", str(900 - day * 15)] for day in range(2, 6)]
    places = [(110, True), (168, True), (171, False), (220, False), (420, True)]
    [found] = tables_of(
        drawn(rows, places, heads=[(55, False), (114, False), (171, False), (220, False), (360, False)])
    )
    assert (texts(found), found.header_rows) == (rows, 1)


def test_a_date_and_its_description_are_a_space_apart(tables_of):
    rows = [["Date", "Details", "Amount"], *([f"1{day}.04.2031", "Harbour dues", f"{day}4.50"] for day in range(1, 5))]
    [found] = tables_of(drawn(rows, [(60, False), (113, False), (400, True)]))
    assert texts(found) == rows


def test_records_that_are_drawn_a_column_at_a_time(tables_of):
    rows = [["Day", "Merchant", "Town", "Charge"]]
    rows += [[f"{day} May", "Chandlery", "Whitby", f"{day}.25"] for day in (9, 4, 17, 3, 21, 6)]
    [found] = tables_of(drawn(rows, [(60, False), (140, False), (280, False), (440, True)], by_column=True))
    assert texts(found) == rows


def test_one_row_under_its_labels(tables_of):
    rows = [["Customer", "Order", "Issued", "Due"], ["Tern Marine", "SO-2210", "4 May 2031", "3 June 2031"]]
    [found] = tables_of([paragraph(), table(rows, "borderless"), paragraph()])
    assert texts(found) == rows


def test_per_cent_signs_that_hang_beside_amounts(tables_of):
    rows = [["Year", "2031", "2030"], ["Dues", "8,100", "7,950"], ["Growth", "1.9 %", "4.0 %"], ["Costs", "610", "655"]]

    def draw(canvas):
        for at, row in enumerate(rows):
            canvas.drawString(60, 700 - 14 * at, row[0])
            for x, text in zip((300, 400), row[1:], strict=True):
                canvas.drawRightString(x + 11.7 * text.endswith("%"), 700 - 14 * at, text)

    [found] = tables_of(draw)
    assert texts(found) == [[text.replace(" %", "%") for text in row] for row in rows]


def test_rows_that_share_a_ruled_band(tables_of):
    rows = [["Item", "2031", "2030"]]
    for group in ("Wages", "Repairs", "Fuel"):
        rows += [[group, "90", "80"], ["a) in port", "60", "55"], ["b) at sea", "30", "25"]]
    rules = [("LINEABOVE", (0, row), (-1, row), 0.5, black) for row in (2, 4, 5, 7, 8)]
    [found] = tables_of([table(rows, "walls", *rules)])
    assert texts(found) == rows


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_label_centred_beside_its_rows_spans_them(tables_of, size):
    rows, style = [["Fleet", "Boat", "Catch"]], [("VALIGN", *ALL, "MIDDLE")]
    for fleet in ("Inshore", "Offshore"):
        style += [("SPAN", (0, len(rows)), (0, len(rows) + size - 1))]
        style += [("LINEABOVE", (0, len(rows)), (-1, len(rows)), 0.5, black)]
        rows += [[fleet * (not at), f"Boat {'ABCD'[at]}", f"{at + 4}.5"] for at in range(size)]
    [found] = tables_of([table(rows, "three rules", *style)])
    assert merged(found) == {"Inshore": (size, 1), "Offshore": (size, 1)}
    assert len(found.rows) == len(rows)


def test_labels_on_every_other_row_span_nothing(tables_of):
    rows = [["Term", "First", "Second"]]
    for term in ("Wind", "Tide", "Swell", "Fog"):
        rows += [[term, "0.41", "0.37"], ["", "(0.02)", "(0.05)"]]
    [found] = tables_of([table(rows, "three rules")])
    assert texts(found) == rows


@pytest.mark.parametrize("style", ["ruled rows", "shaded rows"])
def test_the_sums_under_an_invoice_are_its_rows(tables_of, style):
    rows = [
        ["Article", "Count", "Price", "Amount"],
        ["Shackle", "4", "2.50", "10.00"],
        ["Fender", "2", "31.00", "62.00"],
    ]
    rows += [["Warp", "1", "18.00", "18.00"], ["", "", "Net", "90.00"], ["", "", "Total", "108.00"]]
    body = [("LINEBELOW", (0, 0), (-1, 3), 0.5, black)] if style == "ruled rows" else [("BACKGROUND", *HEAD, lightgrey)]
    [found] = tables_of([table(rows, "borderless", *body, ("ALIGN", (1, 0), (-1, -1), "RIGHT")), paragraph()])
    assert texts(found) == rows


def test_a_headless_half_joins_the_table_above_it(tables_of):
    upper = [["Berth", "Calls", "Dues"], ["North", "12", "340"], ["South", "7", "95"]]
    lower = [["East", "31", "880"], ["West", "2", "40"], ["Pool", "5", "120"]]
    halves = [table(upper, "grid", colWidths=80), Table(lower, 80, style=[("GRID", *ALL, 0.5, black)], spaceBefore=6)]
    [found] = tables_of(halves)
    assert texts(found) == upper + lower


def test_a_form_keeps_its_wrapped_labels_and_its_blank_rows(tables_of):
    [found] = tables_of([table([["Name of\nvessel", "Days\n30", "Days\n60"], *[[""] * 3] * 3], "grid", colWidths=90)])
    assert (texts(found), found.header_rows) == ([["Name of vessel", "Days 30", "Days 60"], *[[""] * 3] * 3], 1)
