"""Text that lines up, or stands among rules, without being a table."""

from textwrap import wrap

import pytest
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.shapes import Drawing
from reportlab.lib.colors import black, lightgrey
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BalancedColumns, HRFlowable, Preformatted, Table

from tests.tables.typeset import ALL, PROSE, paragraph

TITLES = ["Why measure the tide", "Three gauges", "The float", "The pressure cell", "Radar", "Results", "Costs"]


def chart(kind):
    plot = kind()
    plot.x, plot.y, plot.width, plot.height = 40, 30, 360, 150
    plot.data = [(42, 55, 38, 71, 64, 59), (30, 41, 52, 47, 69, 73)]
    plot.categoryAxis.categoryNames = [str(year) for year in range(2019, 2025)]
    plot.valueAxis.valueMin, plot.valueAxis.visibleGrid, plot.categoryAxis.visibleGrid = 0, True, True
    setattr(plot, "barLabelFormat" if kind is VerticalBarChart else "lineLabelFormat", "%d")
    return [Drawing(420, 200, plot)]


def listing():
    code = "\n".join(
        f"{at:2}  {name:8} = read({name!r:9})   # metres" for at, name in enumerate(["high", "low"] * 3, 1)
    )
    return [HRFlowable(), Preformatted(code, ParagraphStyle("code", fontName="Courier")), HRFlowable()]


def index():
    entries = [[f"{title} {'. ' * 8}", f"{90 - 11 * at}, {99 - at}"] for at, title in enumerate(sorted(TITLES))]
    return [Table(entries, rowHeights=12)]


def index_in_columns():
    entries = [[f"{title} {'. ' * 4}", f"{90 - 11 * at}"] for at, title in enumerate(sorted(TITLES))]
    return [Table([[*left, *right, *left] for left, right in zip(entries, entries[::-1], strict=True)], rowHeights=12)]


def contents_in_columns(numbered):
    entries = [[at + 1] * numbered + [title, 3 + 4 * at] for at, title in enumerate(TITLES * 2)]
    widths = [20] * numbered + [160, 40]
    halves = [Table(half, widths, 14) for half in (entries[:7], entries[7:13])]
    return [Table([halves], style=[("VALIGN", *ALL, "TOP")])]


def contents_under_a_running_header():
    entries = [[title, "", 3 + 4 * at] for at, title in enumerate(TITLES)]
    return [Table([["Contents", "Harbour handbook", "2"], *entries], [150, 150, 60])]


LOOKALIKES = {
    "bar chart": lambda: chart(VerticalBarChart),
    "line chart": lambda: chart(HorizontalLineChart),
    "framed paragraphs": lambda: [
        Table([["Note"], [paragraph()]], style=[("GRID", *ALL, 1, black), ("BACKGROUND", (0, 0), (0, 0), lightgrey)])
    ],
    "contents": lambda: [Table([[f"1.{at + 1}", title, 3 + 4 * at] for at, title in enumerate(TITLES)], [30, 300, 30])],
    "contents in columns": lambda: contents_in_columns(numbered=False),
    "numbered contents in columns": lambda: contents_in_columns(numbered=True),
    "contents under a running header": contents_under_a_running_header,
    "index": index,
    "index in columns": index_in_columns,
    "list": lambda: [Table([[f"({letter})", title] for letter, title in zip("abcdefg", TITLES, strict=True)])],
    "list of dashes": lambda: [Table([["Input:", "-"], ["Output:", "name"], ["Return:", "-"]])],
    "listing": listing,
    "formulas": lambda: [Table([[f"h{at}(t)", "=", f"a{at} cos(wt) + b{at}", f"({at})"] for at in range(1, 5)])],
    "two columns": lambda: [HRFlowable(), BalancedColumns([paragraph(PROSE * 2) for _ in range(4)]), HRFlowable()],
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_is_no_table(pages_of, name):
    [page] = pages_of([paragraph(), *LOOKALIKES[name](), paragraph()])
    assert len(page.blocks) > 2
    assert page.tables == []


def test_two_halves_of_a_table_are_no_contents(tables_of):
    counts = [12, 15, 31, 40, 44, 58, 71]
    rows = [[title, str(count), title, str(count * 7 % 50)] for title, count in zip(TITLES, counts, strict=True)]
    assert len(tables_of([Table([["Subject", "Words", "Subject", "Notes"], *rows], [150, 50] * 2)])) == 1


@pytest.mark.parametrize(
    "row",
    [
        lambda at, title: [f"H{'ABCDEFG'[at]}", title, 2010 + at, "Leith", 3000 + 200 * at],
        lambda at, title: [title, 1 + 2 * at, "Harbour office", 4 + 3 * at],
    ],
    ids=["unlike halves", "overlapping numbers"],
)
def test_two_rising_columns_of_a_table_are_no_contents(tables_of, row):
    rows = [row(at, title) for at, title in enumerate(TITLES)]
    header = ["Code", "Subject", "From", "Place", "Until"][-len(rows[0]) :]
    assert len(tables_of([Table([header, *rows], [50, 150, 50, 110, 50][-len(header) :])])) == 1


def test_a_legend_in_the_frame_of_a_plot(tables_of):
    def draw(canvas):
        canvas.rect(100, 500, 200, 150)
        for row, name in enumerate(["Float", "Radar", "Staff", "Cell", "Buoy"]):
            canvas.line(92, 515 + 28 * row, 100, 515 + 28 * row)
            canvas.drawString(240, 525 + 28 * row, name)

    assert tables_of(draw) == []


def test_options_with_wide_spaces_after_their_sentences(tables_of):
    sentence = "Read the gauge on the north pier at noon."

    def draw(canvas):
        for row, option in enumerate(["-D date", "-f", "-k kind", "-l"]):
            y = 700 - 30 * row
            canvas.drawString(60, y, option)
            canvas.drawString(120, y, sentence)
            canvas.drawString(129 + canvas.stringWidth(sentence), y, "This holds until the next tide, and")
            canvas.drawString(120, y - 12, "is then written to the log that the harbour office keeps of every vessel.")

    assert tables_of(draw) == []


def test_contents_beside_a_column_of_prose(tables_of):
    def draw(canvas):
        for at, title in enumerate(TITLES * 2):
            canvas.drawString(50, 700 - 12 * at, title)
            canvas.drawRightString(280, 700 - 12 * at, str(1 + at // 2))
        for at, line in enumerate(wrap(PROSE * 2, 44)[:12], 2):
            canvas.drawString(300, 700 - 12 * at, line)
        canvas.drawString(300, 700, "An introduction to the gauges of the north pier")

    assert tables_of(draw) == []


def test_words_that_justifying_spreads_apart_are_no_cells(pages_of):
    lines = [
        "Harbour records are kept",
        "weekly against the pier",
        "gauges whether the tide",
        "reaches either old mark",
    ]

    def draw(canvas):
        for row, line in enumerate(lines):
            for x, word in zip((100, 147, 191, 218), line.split(), strict=True):
                canvas.drawString(x, 700 - 12 * row, word)

    [page] = pages_of(draw)
    assert [block.text for block in page.blocks] == [" ".join(lines)]
