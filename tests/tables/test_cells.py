"""The same cells come out, however a table is ruled."""

import pytest
from reportlab.lib.colors import black
from reportlab.lib.pagesizes import A4
from reportlab.platypus import Table

from tests.tables.typeset import ALL, STYLES, merged, paragraph, table, texts

RIGHT = ("ALIGN", (1, 0), (-1, -1), "RIGHT")
GAUGES = [
    ["Gauge", "Readings", "Missed", "Mean error"],
    ["Float", "19,440", "2,160", "4.1"],
    ["Pressure cell", "20,880", "", "7.8"],
    ["Radar", "21,588", "12", "-2.6"],
    ["Staff", "52", "0", "11.0"],
]


@pytest.mark.parametrize("style", STYLES)
def test_numbers_between_paragraphs(pages_of, style):
    [page] = pages_of([paragraph(), table(GAUGES, style, RIGHT), paragraph()])
    [found] = page.tables
    assert texts(found) == GAUGES
    assert found.header_rows == 1
    assert found.detection_method == ("borderless" if style == "borderless" else "line_based")
    assert [block.kind for block in page.blocks] == ["paragraph", "table", "paragraph"]


@pytest.mark.parametrize("align", ["MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("style", ["ruled rows", "shaded rows", "borderless"])
def test_wrapped_cells_that_share_no_baseline_with_their_row(tables_of, style, align):
    rows = [
        ["Order", "Customer", "Work", "Amount"],
        ["A100", "Northern Lighthouse Supplies", "Replacement lenses for the outer beacon", "120.50"],
        ["A101", "Ann Lee", "Fuel", "157.50"],
        ["A102", "Harbour View Hotel and Restaurant", "Annual mooring of two guest launches", "194.50"],
        ["A103", "Coastal Fisheries Cooperative Society", "Ice and cold storage for the spring and summer", "231.50"],
    ]
    cells = [rows[0], *[[paragraph(text) for text in row] for row in rows[1:]]]
    [found] = tables_of([paragraph(), table(cells, style, ("VALIGN", *ALL, align), colWidths=[50, 110, 110, 60])])
    assert (texts(found), found.header_rows) == (rows, 1)


@pytest.mark.parametrize("columns", [2, 3])
def test_long_labels_and_no_numbers(tables_of, columns):
    rows = [
        ["Security", "Symbol", "Exchange"],
        ["Ordinary shares of ten pence each", "HBR", "London"],
        ["Notes that fall due in the autumn", "HBN", "Dublin"],
        ["Warrants to buy ordinary shares", "HBW", "London"],
    ]
    rows = [row[:columns] for row in rows]
    [found] = tables_of([paragraph(), table(rows, "borderless"), paragraph()])
    assert texts(found) == rows


def test_the_last_row_may_lack_its_amount_and_its_shading(tables_of):
    rows = [
        ["Gauge", "Site", "Readings"],
        *[[row[0], "North pier", row[1]] for row in GAUGES[1:4]],
        ["Staff", "Dock", ""],
    ]
    [found] = tables_of([table(rows, "shaded rows"), paragraph()])
    assert texts(found) == rows


@pytest.mark.parametrize("style", STYLES)
def test_wrapped_cells(tables_of, style):
    rows = [
        ["Gauge", "How it works", "What stops it"],
        ["Float", "A float rides in a well that damps the waves of passing ships", "Ice in the well"],
        ["Pressure", "A cell on the sea bed weighs the water", "Silt that buries the cell after a winter storm"],
        ["Radar", "A beam looks down from the pier and times its own echo", "Salt on the lens"],
    ]
    cells = [rows[0], *[[paragraph(text) for text in row] for row in rows[1:]]]
    [found] = tables_of([paragraph(), table(cells, style, ("VALIGN", *ALL, "TOP"), colWidths=[70, 170, 130])])
    assert texts(found) == rows


@pytest.mark.parametrize("style", ["grid", "open edges", "three rules", "ruled rows", "tiles"])
def test_a_table_to_fill_in(tables_of, style):
    rows = [["Gauge", "Height at noon", "Initials"], *[[name, "", ""] for name in ("Float", "Radar", "Staff", "Cell")]]
    [found] = tables_of([paragraph(), table(rows, style), paragraph()])
    assert texts(found) == rows


@pytest.mark.parametrize("lines", [STYLES["grid"], [("LINEBELOW", (0, 1), (-1, 1), 0.5, black)], []])
def test_two_header_rows(tables_of, lines):
    rows = [
        ["Port", "Spring tides", "", "Neap tides", ""],
        ["", "High", "Low", "High", "Low"],
        ["Northgate", "5.81", "0.42", "4.37", "1.90"],
        ["Saltmarsh", "4.12", "0.77", "3.25", "1.64"],
        ["Old Quay", "6.03", "0.15", "4.88", "2.01"],
    ]
    spans = [
        ("SPAN", (0, 0), (0, 1)),
        ("SPAN", (1, 0), (2, 0)),
        ("SPAN", (3, 0), (4, 0)),
        ("ALIGN", (1, 0), (-1, -1), "CENTER"),
    ]
    [found] = tables_of([table(rows, "borderless", *lines, *spans, colWidths=60)])
    assert texts(found) == [[text for text in row if text] for row in rows]
    assert merged(found) == {"Port": (2, 1), "Spring tides": (1, 2), "Neap tides": (1, 2)}
    assert found.header_rows == 2


@pytest.mark.parametrize("style", ["grid", "ruled rows"])
@pytest.mark.parametrize("place", ["TOP", "MIDDLE"])
def test_a_label_beside_several_rows(tables_of, style, place):
    rows = [
        ["Coast", "Port", "Calls"],
        ["North", "Northgate", "310"],
        ["", "Saltmarsh", "85"],
        ["South", "Old Quay", "1,204"],
        ["", "Ferry Point", "77"],
        ["", "Shingle Bay", "9"],
    ]
    spans = [("SPAN", (0, 1), (0, 2)), ("SPAN", (0, 3), (0, 5)), ("VALIGN", *ALL, place)]
    [found] = tables_of([table(rows, style, *spans)])
    assert texts(found) == [[text for text in row if text] for row in rows]
    assert merged(found) == {"North": (2, 1), "South": (3, 1)}


@pytest.mark.parametrize("style", STYLES)
def test_a_sentence_parts_two_tables(tables_of, style):
    between = paragraph("The same gauges were read again in the following winter, with the results given below:")
    found = tables_of([table(GAUGES, style, RIGHT, colWidths=110), between, table(GAUGES, style, RIGHT, colWidths=110)])
    assert [texts(one) for one in found] == [GAUGES, GAUGES]


def test_one_column_of_boxes(tables_of):
    rows = [row[:1] for row in GAUGES]
    assert [texts(found) for found in tables_of([paragraph(), table(rows, "grid")])] == [rows]


def test_a_caption_makes_a_table_of_a_list(tables_of):
    rows = [["Float", "North pier"], ["Radar", "Outer wall"], ["Staff", "Lock gate"]]
    assert tables_of([paragraph(), Table(rows)]) == []
    assert [texts(found) for found in tables_of([paragraph("Table 1: Gauges"), Table(rows, hAlign="LEFT")])] == [rows]


def test_a_table_on_its_side(tables_of):
    def draw(canvas):
        canvas.translate(A4[0], 0)
        canvas.rotate(90)
        grid = table(GAUGES, "three rules", RIGHT)
        grid.wrapOn(canvas, 0, 0)
        grid.drawOn(canvas, 200, 300)

    assert [texts(found) for found in tables_of(draw)] == [GAUGES]


def test_boxes_are_the_drawn_cells(pages_of):
    def draw(canvas):
        grid = table(GAUGES, "grid", colWidths=100, rowHeights=20)
        grid.wrapOn(canvas, 0, 0)
        grid.drawOn(canvas, 50, 600)

    [page] = pages_of(draw)
    cell = page.tables[0].rows[3].cells[1]
    assert page.tables[0].bbox == pytest.approx((50, 600, 450, 700), abs=0.5)
    assert cell.bbox == pytest.approx((150, 620, 250, 640), abs=0.5)
    assert [page.spans[index].text for index in cell.spans] == ["21,588"]


def test_a_long_plain_table(tables_of):
    rows = [["Place", "Ships", "Days"], *[[f"Berth {at:02}", str(3 * at), str(7 * at)] for at in range(1, 45)]]

    def draw(canvas):
        for at, row in enumerate(rows):
            for col, text in enumerate(row):
                canvas.drawString(60 + 170 * col, 780 - 16 * at, text)

    assert [texts(found) for found in tables_of(draw)] == [rows]


def test_a_grid_leaves_the_running_header_out(tables_of):
    rows = [["Inner harbour", ""], ["Float", "North pier"], ["Radar", "Outer wall"], ["Staff", "Lock gate"]]

    def draw(canvas):
        canvas.drawString(55, 720, "10")
        canvas.drawString(260, 720, "Harbour handbook")
        grid = table(rows, "grid", ("SPAN", (0, 0), (1, 0)), colWidths=200, rowHeights=25)
        grid.wrapOn(canvas, 0, 0)
        grid.drawOn(canvas, 50, 600)

    assert [texts(found) for found in tables_of(draw)] == [[["Inner harbour"], *rows[1:]]]
