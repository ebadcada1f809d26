import pytest
from reportlab.lib.utils import simpleSplit

from tests.layout.sheets import BODY, BOLD, ITALIC, MONO, prose


def book(sheets, pages, decorate):
    for number in range(1, pages + 1):
        sheets.body(name=f"Leaf{number}x")
        decorate(number)
        sheets.turn_page()
    return sheets.running()


@pytest.mark.parametrize("pages", [2, 3, 20])
def test_repeated_text_is_running_from_the_first_page(sheets, pages):
    def decorate(number):
        sheets.line("The harbour board's report", 96 if pages > 2 else 60, font=BOLD)
        sheets.line(f"Issue 12, sheet {number + 40} of the series.", 715)

    assert book(sheets, pages, decorate) == [
        ["The harbour board's report", f"Issue 12, sheet {number + 41} of the series."] for number in range(pages)
    ]


def test_headers_that_alternate(sheets):
    titles = ["Tides of the north", "A. Harbour and B. Pier"]
    assert book(sheets, 8, lambda number: sheets.line(titles[number % 2], 96)) == [[titles[1]], [titles[0]]] * 4


def test_numbers_that_do_not_advance_with_the_page_are_not_masked(sheets):
    assert book(sheets, 6, lambda number: sheets.line(f"Berth {number * 7} is closed.", 96)) == [[]] * 6


@pytest.mark.parametrize("text", ["(in millions)", "Total 1,204 3,310", "Table 4 (continued)"])
@pytest.mark.parametrize("y", [50, 760])
@pytest.mark.parametrize("pages", [1, 5])
def test_what_belongs_to_a_table_is_never_running(sheets, text, y, pages):
    assert book(sheets, pages, lambda _: sheets.line(text, y, size=8)) == [[]] * pages


@pytest.mark.parametrize("pages", [1, 4])
def test_lines_that_touch_a_table_are_never_running(sheets, pages):
    for page in range(pages):
        sheets.line("In thousands of euros", 50, size=8)
        for row in range(42):
            for column, cell in enumerate([f"Berth {page}{row}", str(row * 3), str(row * 7)]):
                sheets.line(cell, 66 + 16 * row, 72 + 170 * column)
        sheets.line("Carried forward", 738, size=8)
        sheets.turn_page()
    assert sheets.running() == [[]] * pages


def test_repetition_outranks_wording_and_finds_a_second_line(sheets):
    def decorate(_):
        sheets.line("Total Quality Management", 70, font=BOLD, size=12)
        sheets.line("Millions of small steps", 83)

    assert book(sheets, 5, decorate) == [["Total Quality Management", "Millions of small steps"]] * 5


def test_a_header_row_on_every_page_is_not_running(sheets):
    for page in range(4):
        for row in range(45):
            cells = [f"Berth {page}{row}", str(row * 3), str(row * 7)] if row else ["Place", "Ships", "Days"]
            for column, cell in enumerate(cells):
                sheets.line(cell, 50 + 16 * row, 72 + 170 * column)
        sheets.turn_page()
    assert sheets.running() == [[]] * 4


def test_a_stock_heading_that_opens_a_few_pages_is_kept(sheets):
    def decorate(number):
        sheets.line(f"Manual {number}", 50)
        if number in (3, 5, 9):
            sheets.line("Examples", 100, font=BOLD)

    assert book(sheets, 12, decorate) == [[f"Manual {number}"] for number in range(1, 13)]


def test_slides_may_share_a_title(sheets):
    titles = ["Aims", "Results", "Results", "Results", "Costs", "Outlook"]
    for number, title in enumerate(titles):
        sheets.line(title, 70, font=BOLD, size=24)
        sheets.paragraph(prose(f"Slide{number}"), 140, size=14)
        sheets.turn_page()
    assert sheets.headings() == [(1, title) for title in titles]


def test_small_print_on_one_page_of_many_is_kept(sheets):
    def decorate(number):
        if number == 2:
            sheets.line("Drawn by the harbour office", 730, size=8)

    assert book(sheets, 4, decorate) == [[]] * 4


@pytest.mark.parametrize(
    ("text", "y", "looks"),
    [
        ("17", 750, {"x": 300}),
        ("- 17 -", 50, {"x": 300}),
        ("xiv", 750, {"x": 300}),
        ("7-45", 750, {"x": 500}),
        ("Page 3 of 12", 750, {}),
        ("Seite 3 von 12", 750, {}),
        ("12 | Tides of the north", 750, {}),
        ("68 TIDES OF THE NORTH", 760, {"size": 8}),
        ("Journal of Harbour Studies 12 (2019) 101-118", 45, {"size": 8}),
        ("Tides of the north", 45, {"font": ITALIC}),
        ("© 2020 The Harbour Board. All rights reserved.", 760, {"size": 8}),
        ("J. Harb. Stud., Vol. 12, No. 4. Published in August 2019.", 760, {"size": 8}),
        ("www.example.org", 770, {}),
        ("Tides of the North Channel and their ... 265", 45, {"size": 8}),
    ],
)
def test_running_text_on_a_lone_page(sheets, text, y, looks):
    texts = sheets.body()
    sheets.line(text, y, **looks)
    paragraphs = [("paragraph", paragraph) for paragraph in texts]
    assert sheets.blocks() == ([("header", text), *paragraphs] if y < 400 else [*paragraphs, ("footer", text)])


def test_a_lone_page_with_two_tiers_of_footer_and_a_stamp_at_its_side(sheets):
    sheets.body()
    sheets.line("The Harbour Board, North Pier", 738, size=8)
    sheets.line("Tel. 555 0100", 747, size=8)
    sheets.line("4", 775, 300)
    sheets.canvas.rotate(90)
    sheets.line("Downloaded on 3 May", 825, 300)
    assert sheets.running() == [["Downloaded on 3 May", "The Harbour Board, North Pier", "Tel. 555 0100", "4"]]


@pytest.mark.parametrize(
    ("text", "y", "looks"),
    [
        ("Tides of the north", 100, {"font": BOLD}),
        ("Tides of the north", 50, {"size": 18}),
        ("Chapter 3", 60, {}),
        ("and so the ferry came home.", 50, {}),
        ("Yours faithfully", 730, {}),
        ("3 See the report at https://example.org/tides", 760, {"size": 8}),
        ("of the readings that the float had missed in January.", 760, {"size": 8}),
        ("Source: Harbour office", 760, {"size": 8}),
        ("make install", 50, {"font": MONO, "size": 9}),
    ],
)
def test_content_at_the_edge_of_a_lone_page(sheets, text, y, looks):
    sheets.body()
    sheets.line(text, y, **looks)
    assert text in sheets.markdown()


def test_numbered_headings_and_equations_at_the_edges_have_no_page_numbers(sheets):
    sheets.line("3", 70, font=BOLD)
    sheets.line("Results", 70, 104, BOLD)
    sheets.body(95)
    sheets.line("h = a + b", 730, 270)
    sheets.line("(4)", 730, 515)
    assert sheets.running() == [[]]


@pytest.mark.parametrize("y", [40, 400, 770])
@pytest.mark.parametrize("text", ["Page {}", "Page {} of the test", "Here stands tide {}"])
def test_all_that_the_pages_say_is_never_running_text(sheets, text, y):
    for number in (1, 2, 3):
        sheets.line(text.format(number), y)
        sheets.turn_page()
    assert sheets.running() == [[], [], []]


def test_a_last_line_of_the_body_may_count_the_pages(sheets):
    for number in (1, 2, 3):
        sheets.line(f"This was tide {number}", sheets.paragraph(prose(f"Text{number}"), 300) + 20)
        sheets.turn_page()
    assert sheets.running() == [[], [], []]


def test_a_sentence_of_small_print_ends_a_lone_page(sheets):
    sheets.body()
    sheets.line("Readings before the winter were taken by hand.", 770, size=7)
    assert sheets.running() == [[]]


@pytest.mark.parametrize("text", ["Tides of the north", "3. Tides of the north"])
def test_a_rule_sets_off_a_header_in_the_bodys_style(sheets, text):
    sheets.line(text, 60)
    sheets.rule(65)
    sheets.body(100)
    assert sheets.running() == [[text]]


def test_a_page_number_at_the_side(sheets):
    sheets.body()
    sheets.line("214", 400, x=570)
    assert sheets.running() == [["214"]]


@pytest.mark.parametrize(("x", "step"), [(40, 1), (550, 5)])
def test_line_numbers_leave_the_text(sheets, x, step):
    text = prose("Opening", 500)
    sheets.paragraph(text, 150)
    numbers = range(step, 21, step)
    for number in numbers:
        sheets.line(str(number), 138 + 12 * number, x=x, size=8)
    assert sheets.blocks() == [("paragraph", text), ("footer", " ".join(map(str, numbers)))]


@pytest.mark.parametrize("leading", [14, 22.3, 24])
@pytest.mark.parametrize("gap", [6, 20])
def test_a_pleadings_numbers_never_enter_a_sentence(sheets, gap, leading):
    text = prose("Opening", 300)
    for number in range(1, 29):
        sheets.line(str(number), 48 + 24 * number, 110 - gap, size=12, align="right")
    for index, line in enumerate(simpleSplit(text, BODY, 12, 420)):
        sheets.line(line, 72 + leading * index, 110, size=12)
    sheets.line("Offices of Harbour and Pier, North Quay", 770, 20, size=7)
    blocks = sheets.blocks()
    assert blocks[0] == ("paragraph", text)
    assert ("footer", " ".join(map(str, range(1, 29)))) in blocks


def test_the_numbers_of_a_list_are_no_line_numbers(sheets):
    for number in range(1, 21):
        sheets.line(str(number), 138 + 14 * number, x=40)
        sheets.line(prose("Entry" + "s" * number, 8), 138 + 14 * number, x=90)
    assert sheets.running() == [[]]


def test_a_pages_one_line_over_its_footer_is_no_header(sheets):
    sheets.line("Here stands the tide", 35)
    sheets.line("Page 1", 770)
    assert sheets.running() == [["Page 1"]]


@pytest.mark.parametrize(
    ("left", "right", "y"),
    [("Harbour Studies Conference, Port Ellen", "North et al.", 45), ("2 Gauges of the north pier", "Page 14", 760)],
)
def test_a_line_in_two_parts_is_no_sentence_or_footnote(sheets, left, right, y):
    sheets.body()
    sheets.line(left, y, size=8)
    sheets.line(right, y, 528, size=8, align="right")
    assert sheets.running() == [[f"{left} {right}"]]


def test_the_header_of_a_blank_page_is_no_heading(sheets):
    for number in range(7, 11):
        if number % 2:
            sheets.body(name=f"Leaf{number}x")
        sheets.line(str(number), 50)
        sheets.line(f"CHAPTER {number // 2}. TIDES", 50, 528, ITALIC, align="right")
        sheets.turn_page()
    assert sheets.running() == [[f"{number} CHAPTER {number // 2}. TIDES"] for number in range(7, 11)]
