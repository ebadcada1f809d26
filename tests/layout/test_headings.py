import pytest

from tests.layout.sheets import BODY, BOLD, HEIGHT, ITALIC, MONO, prose


def section(sheets, title, y, **looks):
    sheets.line(title, y, **looks)
    return sheets.paragraph(prose(f"On{y:.0f}"), y + 18) + 14


@pytest.mark.parametrize(
    ("title", "looks"),
    [
        ("Reading the gauge", {"size": 14}),
        ("Reading the gauge", {"font": BOLD}),
        ("Reading the gauge", {"font": ITALIC}),
        ("Reading the gauge", {"font": "Helvetica-Bold", "size": 9}),
        ("Reading the gauge", {"color": "blue"}),
        ("READING THE GAUGE", {}),
        ("2.3 Reading the gauge", {}),
        ("7.1.3.2 MD2", {"font": BOLD}),
        ("read_gauge(pier)", {"font": "Courier-Bold", "size": 12}),
        ("Reading the Gauge", {"x": 300, "align": "centre"}),
    ],
)
def test_what_makes_a_heading(sheets, title, looks):
    section(sheets, title, sheets.paragraph(prose("Before"), 120) + 10, **looks)
    assert sheets.headings() == [(1, title)]


def test_an_underline_makes_a_heading(sheets):
    section(sheets, "Reading the gauge", 200)
    sheets.rule(201.5, width=sheets.canvas.stringWidth("Reading the gauge", BODY, 10))
    assert sheets.headings() == [(1, "Reading the gauge")]


@pytest.mark.parametrize(
    ("text", "font"),
    [
        ("A short line of the text", BODY),
        ("Never leave the gauge uncovered.", ITALIC),
        ("Table 3: Readings by month", BOLD),
        ("Abbildung 2. Der Pegel", BOLD),
        ("Source: Harbour office", BOLD),
        ("(in millions)", BOLD),
        ("read_gauge(pier)", MONO),
        ("Reading the gauge . . . . . . . . . . . 12", BOLD),
    ],
)
def test_what_is_no_heading(sheets, text, font):
    section(sheets, text, sheets.paragraph(prose("Before"), 120) + 10, font=font)
    assert sheets.headings() == []


def test_contents_lines_are_not_headings(sheets):
    sheets.line("Contents", 120, font=BOLD, size=18)
    for number, title in enumerate(["Tides", "Gauges", "Results", "Outlook"], 1):
        sheets.line(f"{number} {title}", 130 + 30 * number, font=BOLD)
        sheets.line(str(7 * number), 130 + 30 * number, 528, font=BOLD, align="right")
    sheets.body(400)
    assert sheets.headings() == [(1, "Contents")]


def test_chart_labels_belong_to_their_figure(sheets):
    sheets.paragraph(prose("Before"), 120)
    for number, label in enumerate(["NORTH", "SOUTH", "EAST", "WEST", "OUTER"]):
        sheets.canvas.rect(120 + 70 * number, 450, 62, 60 + 15 * number, stroke=0, fill=1)
        sheets.line(label, 362, 130 + 70 * number, BOLD, 9)
    sheets.rule(350, 110, 370)
    sheets.paragraph(prose("After"), 400)
    assert sheets.blocks()[1:] == [("figure", "NORTH SOUTH EAST WEST OUTER"), ("paragraph", prose("After"))]


def test_authors_under_a_title_are_not_headings(sheets):
    sheets.line("Tides of the North Channel", 120, 300, BOLD, 18, align="centre")
    sheets.line("Ada Harbour", 150, 300, size=12, align="centre")
    sheets.line("March 2021", 175, 300, size=12, align="centre")
    section(sheets, "1 Introduction", 220, font=BOLD, size=12)
    assert sheets.headings() == [(1, "Tides of the North Channel"), (2, "1 Introduction")]


@pytest.mark.parametrize(("label", "size"), [("Chapter 7.", 10), ("Kapitel 7", 14), ("7", 24), ("CHAPTER\nSEVEN", 12)])
def test_a_chapter_label_ranks_with_its_title(sheets, label, size):
    for number, line in enumerate(label.splitlines()):
        sheets.line(line, 130 + 30 * number, size=size)
    section(sheets, "Radars", 190, font=BOLD, size=16)
    assert sheets.headings() == [(1, text) for text in [*label.splitlines(), "Radars"]]


@pytest.mark.parametrize(("title", "size"), [("7.1 Radars", 17), ("Radars", 12)])
def test_a_chapter_without_a_title_ranks_over_its_first_section(sheets, title, size):
    sheets.line("Chapter 7", 150, font=BOLD, size=18)
    section(sheets, title, 190, font=BOLD, size=size)
    assert sheets.headings() == [(1, "Chapter 7"), (2, title)]


def test_a_title_of_two_lines_is_one_heading(sheets):
    sheets.line("Tides of the", 120, font=BOLD, size=18)
    section(sheets, "North Channel", 142, font=BOLD, size=18)
    assert sheets.headings() == [(1, "Tides of the North Channel")]


def test_a_style_keeps_its_level_from_page_to_page(sheets):
    pages = [[("Tides", 20), ("Floats", 15), ("Wells", 12)], [("Ice", 12), ("Radars", 15)], [("Lenses", 12)]]
    for titles in pages:
        y = 130
        for title, size in titles:
            y = section(sheets, title, y, font=BOLD, size=size)
        sheets.turn_page()
    assert sheets.headings() == [(1, "Tides"), (2, "Floats"), (3, "Wells"), (3, "Ice"), (2, "Radars"), (3, "Lenses")]


def test_numbers_give_levels_whatever_the_style(sheets):
    y = 120
    titles = [("1 Tides", 12), ("1.1 Springs", 12), ("1.1.1 Ranges", 12), ("1.2 Neaps", 11), ("2 Gauges", 11.5)]
    for title, size in titles:
        y = section(sheets, title, y, font=BOLD, size=size)
    assert sheets.headings() == list(zip([1, 2, 3, 2, 1], [title for title, _ in titles], strict=True))


def test_the_outline_names_headings_and_their_levels(sheets):
    y = section(sheets, "All about tides", 120)
    section(sheets, "The pull of the moon", y)
    sheets.bookmark("1 All about tides", 0)
    sheets.bookmark("The pull of the moon", 1)
    assert sheets.headings() == [(1, "All about tides"), (2, "The pull of the moon")]


def test_tags_name_headings_and_their_levels(sheets):
    for rank, (role, title, y) in enumerate([("H2", "All about tides", 120), ("H3", "The pull of the moon", 220)]):
        sheets.tag(role, 2 * rank, sheets.line, title, y)
        sheets.tag("P", 2 * rank + 1, sheets.paragraph, prose(role), y + 18)
    assert sheets.headings() == [(2, "All about tides"), (3, "The pull of the moon")]


def test_small_capitals_are_as_large_as_their_initials(sheets):
    y = sheets.paragraph(prose("Before"), 120) + 10
    text = sheets.canvas.beginText(260, HEIGHT - y)
    for piece, size in (("II. M", 10), ("EASUREMENTS", 8)):
        text.setFont(BODY, size)
        text.textOut(piece)
    sheets.canvas.drawText(text)
    sheets.paragraph(prose("After"), y + 16)
    assert sheets.headings() == [(1, "II. MEASUREMENTS")]


def test_a_title_that_outweighs_the_rest_of_its_page(sheets):
    sheets.line("Tides of the northern harbours", 300, size=24)
    sheets.line("Second edition.", 340)
    sheets.turn_page()
    sheets.body()
    assert sheets.headings() == [(1, "Tides of the northern harbours")]


def test_a_stock_title_needs_no_looks(sheets):
    section(sheets, "References", sheets.paragraph(prose("Before"), 120) + 10)
    assert sheets.headings() == [(1, "References")]


def test_a_numbered_title_that_runs_into_its_paragraph(sheets):
    y = sheets.paragraph(prose("Before"), 120)
    title = "3.1 Reading the gauge."
    sheets.line(title, y, font=BOLD)
    sheets.line("The gauge stands at the pier.", y, x=75 + sheets.canvas.stringWidth(title, BOLD, 10))
    assert sheets.blocks()[1:] == [("heading", title), ("paragraph", "The gauge stands at the pier.")]


def test_a_small_bold_heading_at_the_foot_is_no_footnote(sheets):
    sheets.body(until=600)
    sheets.line("8. CONCLUSION", 630, font=BOLD, size=9)
    sheets.line("The gauge is right.", 644)
    assert sheets.headings() == [(1, "8. CONCLUSION")]


def test_a_line_centred_under_the_title_is_no_heading(sheets):
    sheets.line("Tides of the northern harbours", 120, x=300, size=18, align="centre")
    sheets.line("A WORKING PAPER", 145, x=300, align="centre")
    section(sheets, "Springs", 200, font=BOLD, size=12)
    assert sheets.headings() == [(1, "Tides of the northern harbours"), (2, "Springs")]


def test_a_centred_title_of_several_lines_names_its_statement(sheets):
    lines = ["HARBOUR BOARD AND SUBSIDIARIES", "CONSOLIDATED BALANCE SHEETS", "(In thousands)", "(Unaudited)"]
    y = sheets.paragraph(prose("Before"), 120) + 20
    for number, line in enumerate(lines):
        sheets.line(line, y + 12 * number, 300, BOLD, align="centre")
    for row in range(8):
        for column, cell in enumerate([f"Berth {row}", str(row * 3), str(row * 7)]):
            sheets.line(cell, y + 70 + 14 * row, 72 + 200 * column)
    assert sheets.headings() == [(1, " ".join(lines[:2]))]


def contents_page(sheets, entries):
    sheets.line("Table of contents", 120, font=BOLD, size=20)
    for number, (title, indent, page) in enumerate(entries):
        y = 160 + 18 * number
        sheets.line(title, y, 72 + indent)
        sheets.line(f"{'. ' * 55}{page}", y, 528, align="right")
    sheets.turn_page()


def test_the_printed_contents_name_headings_and_levels_and_are_not_their_parent(sheets):
    contents_page(sheets, [("Tides", 0, 2), ("Springs", 20, 2), ("a note on neaps,", 20, 3), ("Gauges", 0, 3)])
    section(sheets, "Springs", section(sheets, "Tides", 120, font=BOLD, size=13), font=BOLD, size=13)
    sheets.turn_page()
    y = sheets.paragraph(prose("Before"), 120)
    section(sheets, "Gauges", section(sheets, "a note on neaps,", y), font=BOLD, size=13)
    titles = ["Table of contents", "Tides", "Springs", "a note on neaps,", "Gauges"]
    assert sheets.headings() == list(zip([1, 1, 2, 2, 1], titles, strict=True))


def test_a_subtitle_is_not_the_parent_of_the_sections(sheets):
    y = section(sheets, "Tides of the North", 120, font=BOLD, size=22)
    y = section(sheets, "Harbour Office", y, font=BOLD, size=16)
    section(sheets, "Neaps", section(sheets, "Springs", y, font=BOLD, size=13), font=BOLD, size=13)
    assert [level for level, _ in sheets.headings()] == [1, 2, 2, 2]


@pytest.mark.parametrize(
    "titles",
    [
        [("FAQ", 13), ("Floats", 13), ("Wells", 13)],
        [("Radars", 14), ("Floats", 13.5), ("Wells", 14)],
        [("Item 1. RADARS", 14), ("Item 2. Floats", 12), ("Item 3. Wells", 12)],
    ],
)
def test_siblings_do_not_nest(sheets, titles):
    y = 120
    for title, size in titles:
        y = section(sheets, title, y, font=BOLD, size=size)
    assert sheets.headings() == [(1, title) for title, _ in titles]


def test_a_heading_that_the_outline_leaves_out_ranks_with_its_like(sheets):
    titles = [("Preface", 13), ("Tides", 18), ("Springs", 13), ("Neaps", 13)]
    y = 120
    for title, size in titles:
        y = section(sheets, title, y, font=BOLD, size=size)
    for title, depth in (("Preface", 0), ("Tides", 0), ("Neaps", 1)):
        sheets.bookmark(title, depth)
    assert [level for level, _ in sheets.headings()] == [1, 1, 2, 2]
