"""Financial statements: each amount is in its cell with its signs, under the right labels."""

import pytest

from tests.tables.typeset import HEAD, merged, table, texts

EDGES = [330, 400, 470, 540]  # Where each column's digits end.
INCOME = [
    ["Revenue:", "", "", "", ""],
    ["Freight", "$52,747", "$51,728", "$102,869", "$97,045"],
    ["Moorings", "905", "1,012", "1,877", "2,003"],
    ["Dredging, net of the grants that were received from the county", "(1,204)", "—", "(12)", "340"],
    ["Other income (expense)", "-60", "268", "-6", "554"],
    ["Net income", "$52,388", "$(3,008)", "$104,728", "$—"],
    ["Margin", "31.2%", "(4.5)%", "30.0%", "9.9%"],
]


def draw_amount(canvas, text, edge, y):
    """As filings do: the currency at the cell's left, and what follows the digits hanging beyond its edge."""
    if text.startswith("$"):
        canvas.drawString(edge - 56, y, "$")
    if "-" in text:
        canvas.drawString(edge - 40, y, "-")
    number = text.lstrip("$-")
    digits = number.rstrip(")%")
    canvas.drawRightString(edge, y, digits)
    canvas.drawString(edge + 3, y, number[len(digits) :])


def draw_statement(canvas, shaded, labels_last, top=760):
    canvas.setFont("Helvetica-Bold", 8)
    for text, first in (("Three Months Ended", 0), ("Six Months Ended", 2)):
        canvas.drawCentredString(EDGES[first] + 7, top, text)
        canvas.line(EDGES[first] - 56, top - 4, EDGES[first + 1] + 2, top - 4)
    canvas.drawString(50, top - 14, "(In thousands)")
    for edge, year in zip(EDGES, ["2024", "2023"] * 2, strict=True):
        canvas.drawRightString(edge, top - 14, year)
        canvas.line(edge - 56, top - 18, edge + 2, top - 18)
    canvas.setFont("Helvetica", 9)
    labels, y = [], top - 30
    for index, (label, *amounts) in enumerate(INCOME):
        lines = [label[:32], label[33:]] if len(label) > 40 else [label]
        if shaded and index % 2:
            canvas.setFillGray(0.9)
            canvas.rect(48, y - 4 - 11 * (len(lines) - 1), 510, 3 + 11 * len(lines), stroke=0, fill=1)
            canvas.setFillGray(0)
        labels += [(50 + 8 * at, y - 11 * at, line) for at, line in enumerate(lines)]
        y -= 11 * (len(lines) - 1)
        while labels and not labels_last:
            canvas.drawString(*labels.pop(0))
        for edge, text in zip(EDGES, amounts, strict=True):
            draw_amount(canvas, text, edge, y)
            if label == "Net income":
                canvas.line(edge - 56, y + 10, edge + 2, y + 10)
        y -= 14
    for label in labels:
        canvas.drawString(*label)


@pytest.mark.parametrize("shaded", [False, True])
@pytest.mark.parametrize("labels_last", [False, True])
def test_income_statement(tables_of, shaded, labels_last):
    [found] = tables_of(lambda canvas: draw_statement(canvas, shaded, labels_last))
    assert texts(found) == [
        ["(In thousands)", "Three Months Ended", "Six Months Ended"],
        ["2024", "2023", "2024", "2023"],
        *INCOME,
    ]
    assert merged(found) == {"(In thousands)": (2, 1), "Three Months Ended": (1, 2), "Six Months Ended": (1, 2)}
    assert found.header_rows == 2


def test_a_second_header_starts_a_second_table(tables_of):
    def draw(canvas):
        draw_statement(canvas, True, False)
        draw_statement(canvas, True, False, top=612)

    assert [texts(found)[2:] for found in tables_of(draw)] == [INCOME, INCOME]


def test_leaders_and_trailing_signs(tables_of):
    rows = [["Liegeplätze", "1.204,50 €"], ["Fracht", "88.310,00 €"], ["Lotsen", "-950,25 €"], ["Summe", "88.564,25 €"]]

    def draw(canvas):
        for index, (label, amount) in enumerate(rows):
            y = 700 - 14 * index
            canvas.drawString(60, y, f"{label} {'. ' * 30}")
            canvas.drawRightString(360, y, amount[:-2])
            canvas.drawString(372, y, "€")

    assert [texts(found) for found in tables_of(draw)] == [rows]


def test_a_footnote_mark_does_not_change_an_amount(tables_of):
    def draw(canvas):
        for index, row in enumerate([("Freight", "1,234"), ("Moorings", "905"), ("Pilots", "77")]):
            canvas.drawString(60, 700 - 14 * index, row[0])
            canvas.drawRightString(300, 700 - 14 * index, row[1])
        canvas.setFont("Helvetica", 6)
        canvas.drawString(300.3, 704, "1")

    assert [texts(found) for found in tables_of(draw)] == [
        [["Freight", "1,234¹"], ["Moorings", "905"], ["Pilots", "77"]]
    ]


def draw_amounts(canvas, labels):
    """Labels for four columns at height 700, and three rows below them."""
    for edge, label in zip(EDGES, labels, strict=True):
        canvas.drawRightString(edge, 700, label)
    canvas.line(48, 696, 545, 696)
    for index, name in enumerate(["Freight", "Moorings", "Pilots"]):
        canvas.drawString(50, 684 - 14 * index, name)
        for edge in EDGES:
            canvas.drawRightString(edge, 684 - 14 * index, f"{edge * 317 + index:,}.00")


def test_a_group_label_of_two_lines_ends_with_its_rule(tables_of):
    def draw(canvas):
        canvas.drawCentredString(410, 729, "Amounts that are")
        canvas.drawCentredString(410, 718, "not yet set off")
        canvas.line(345, 714, 475, 714)
        draw_amounts(canvas, ["Gross", "Pledged", "Held", "Net"])

    [found] = tables_of(draw)
    assert merged(found)["Amounts that are not yet set off"] == (1, 2)


def test_a_title_in_the_frame_spans_every_column(tables_of):
    def draw(canvas):
        canvas.line(48, 728, 545, 728)
        canvas.drawCentredString(296.5, 717, "Harbour dues")
        canvas.line(48, 712, 545, 712)
        canvas.drawString(50, 700, "Source")
        draw_amounts(canvas, ["Gross", "Pledged", "Held", "Net"])
        canvas.line(48, 650, 545, 650)

    assert [merged(found) for found in tables_of(draw)] == [{"Harbour dues": (1, 5)}]


def test_group_labels_that_are_flush_right(tables_of):
    def draw(canvas):
        canvas.line(48, 728, 545, 728)
        canvas.drawRightString(EDGES[1], 717, "Inner quay")
        canvas.drawRightString(EDGES[3], 717, "Outer quay")
        canvas.line(48, 712, 545, 712)
        draw_amounts(canvas, ["Gross", "Pledged", "Held", "Net"])

    assert [merged(found) for found in tables_of(draw)] == [{"Inner quay": (1, 2), "Outer quay": (1, 2)}]


def test_a_ruled_form_with_only_its_header_filled_in_keeps_its_text(pages_of):
    """The note is no part of the grid, which leaves nothing below the header."""
    rows = [["Vessel", "Berth", "Arrived"], *[[""] * 3] * 4, ["Use ink.", "", ""]]
    (page,) = pages_of([table(rows, "grid", ("SPAN", (0, -1), (-1, -1)), colWidths=120)])
    assert page.errors == []
    assert " ".join(block.text for block in page.blocks).split() == ["Vessel", "Berth", "Arrived", "Use", "ink."]


def test_labels_a_space_apart_over_two_columns_are_two(tables_of):
    """The second is not quite flush with its column."""

    def draw(canvas):
        for y, (item, tax, count, price) in {
            700: ("Item", "VAT Quantity", "", "Price"),
            686: ("Rope", "21%", "12", "49.00"),
            672: ("Chain", "21%", "30", "18.50"),
            658: ("Fender", "19%", "14", "27.25"),
        }.items():
            canvas.drawString(50, y, item)
            canvas.drawString(200, y, tax)
            canvas.drawRightString(256, y, count)
            canvas.drawRightString(340, y, price)

    (found,) = tables_of(draw)
    assert texts(found)[:2] == [["Item", "VAT", "Quantity", "Price"], ["Rope", "21%", "12", "49.00"]]


@pytest.mark.parametrize(("font", "skipped"), [("Helvetica", 0), ("Helvetica-Bold", 3)])
def test_rows_of_words_above_the_first_number_are_no_header(tables_of, font, skipped):
    """One such row is told from the header only by its type."""
    rows = [
        ["Berth", "Keeper", "Depth", "Crane"],
        ["North", "Okafor", "Deep", "Yes"],
        ["South", "Lindqvist", "Tidal", "No"],
        ["East", "Haddad", "Deep", "No"],
        ["West", "Moreau", "Tidal", "Yes"],
        ["Basin", "Tanaka", "4.5", "No"],
        ["Lock", "Silva", "3.0", "Yes"],
    ]
    del rows[1 : 1 + skipped]
    (found,) = tables_of([table(rows, "borderless", ("FONT", *HEAD, font), colWidths=90)])
    assert (found.header_rows, texts(found)) == (1, rows)


def test_a_label_with_a_number_in_it_over_rows_in_pairs(tables_of):
    """The first column's values are centred between two rows, and have fewer numbers than the labels."""

    def draw(canvas):
        for y, cells in {
            700: ["Piers", "Cranes", "Tide", "Draught", "Chance", "Delay"],
            688: ["open", "manned", "", "allowed", "(0.75)", "hours"],
            670: ["", "", "High", "9.6", "0.88", "2.7"],
            664: ["6", "4", "", "", "", ""],
            658: ["", "", "Low", "7.1", "0.85", "5.3"],
            640: ["", "", "High", "9.3", "0.81", "1.9"],
            634: ["2", "3", "", "", "", ""],
            628: ["", "", "Low", "6.8", "0.84", "3.7"],
        }.items():
            for col, text in enumerate(cells):
                canvas.drawCentredString(90 + 60 * col, y, text)
        for y in (712, 682, 652, 622):
            canvas.line(60, y, 420, y)

    (found,) = tables_of(draw)
    assert texts(found)[0] == ["Piers open", "Cranes manned", "Tide", "Draught allowed", "Chance (0.75)", "Delay hours"]


def test_a_sections_title_close_under_a_row_is_a_row_of_its_own(tables_of):
    def draw(canvas):
        canvas.drawRightString(330, 720, "2030")
        canvas.drawRightString(400, 720, "2031")
        for at, label in enumerate(["Freight", "Moorings", "Pilotage", "Dredging", "Lighting"]):
            y = 700 - 14 * at - 8 * (at > 2)
            canvas.drawString(50, y, label)
            canvas.drawRightString(330, y, str(120 + at))
            canvas.drawRightString(400, y, str(340 + at))
            if at == 2:
                canvas.setFont("Helvetica-Bold", 8)
                canvas.drawString(50, 664, "Costs")
                canvas.setFont("Helvetica", 10)

    (found,) = tables_of(draw)
    assert [row[0] for row in texts(found)[3:6]] == ["Pilotage", "Costs", "Dredging"]
