import pytest

from tests.layout.sheets import BODY, BOLD, HEIGHT, ITALIC, MONO, prose

BEFORE, AFTER = prose("Before"), prose("After")


def test_paragraphs_are_parted_by_an_indent_alone(sheets):
    full = "the tide moves the ferry under the north pier and the light shows the channel and the water"
    lines = [(full.capitalize(), 72), (f"{full}.", 72), (full.capitalize(), 86), ("keeps the rope.", 72)]
    for number, (text, x) in enumerate(lines):
        sheets.line(text, 200 + 12 * number, x)
    assert sheets.texts() == [f"{full.capitalize()} {full}.", f"{full.capitalize()} keeps the rope."]


def test_an_indented_paragraph_may_be_one_full_line(sheets):
    full = "The tide moves the ferry under the north pier and the light shows the channel and the water"
    for number, (text, x) in enumerate([(f"{full}.", 86), (full, 86), ("keeps the rope.", 72)]):
        sheets.line(text, 200 + 12 * number, x)
    assert sheets.texts() == [f"{full}.", f"{full} keeps the rope."]


def test_nested_lists(sheets):
    sheets.paragraph(BEFORE, 120)
    items = [("1.", "Moor", 0), ("•", "Bow line", 1), ("–", "Doubled", 2), ("•", "Stern line", 1), ("2.", "Land", 0)]
    for number, (mark, text, depth) in enumerate(items):
        sheets.line(mark, 180 + 14 * number, 80 + 20 * depth)
        sheets.line(text, 180 + 14 * number, 95 + 20 * depth)
    assert sheets.markdown() == f"{BEFORE}\n\n1. Moor\n   - Bow line\n     - Doubled\n   - Stern line\n2. Land"


def test_an_item_keeps_its_wrapped_lines(sheets):
    for text, y in ((BEFORE, 200), (AFTER, 236)):
        sheets.line("•", y, 80)
        sheets.paragraph(text, y, 95, 430)
    assert sheets.blocks() == [("list", f"• {BEFORE}"), ("list", f"• {AFTER}")]


def test_bullets_that_are_drawn_as_dots(sheets):
    for text, y in (("Bow line", 200), ("Stern line", 214)):
        sheets.canvas.circle(84, HEIGHT - y + 3, 1.6, stroke=0, fill=1)
        sheets.line(text, y, 95)
    assert sheets.markdown() == "- Bow line\n- Stern line"


def test_bullets_from_a_font_of_pictograms(sheets):
    for text, y in (("Bow line", 200), ("Stern line", 214)):
        sheets.line("❂", y, 80, "ZapfDingbats")
        sheets.line(text, y, 95)
    assert sheets.markdown() == "- Bow line\n- Stern line"


def test_a_wrapped_line_that_opens_with_a_number_is_no_item(sheets):
    first = "The ferry left the north pier in the dark of a winter morning and reached the outer harbour on day"
    sheets.line(first, 200)
    sheets.line("12. Then it came back.", 212)
    assert sheets.blocks() == [("paragraph", f"{first} 12. Then it came back.")]


def test_nor_is_the_number_after_an_abbreviation(sheets):
    first = "The ferry left the north pier in the dark of a winter morning and took the course that is drawn in Fig."
    sheets.line(first, 200)
    sheets.line("3. Then it came back.", 212)
    assert sheets.texts() == [f"{first} 3. Then it came back."]


def test_code_keeps_its_line_breaks_indents_and_blank_lines(sheets):
    code = "def height(tide):\n    if tide.ebbing:\n        return 0\n\n    return tide.level * 2"
    sheets.paragraph(BEFORE, 120)
    for number, line in enumerate(code.splitlines()):
        sheets.line(line, 190 + 11 * number, font=MONO, size=9)
    sheets.paragraph(AFTER, 270)
    assert sheets.markdown() == f"{BEFORE}\n\n```\n{code}\n```\n\n{AFTER}"


def test_typewritten_prose_is_not_code(sheets):
    sheets.paragraph(BEFORE, 200, font=MONO)
    assert sheets.blocks() == [("paragraph", BEFORE)]


@pytest.mark.parametrize(
    "lines",
    [
        ["Harbour Board Ltd", "12 North Pier Road", "Port Ellen PA42 7DU", "office@example.org"],
        ["Factuuradres", "Havenbedrijf BV", "Oude haven 46", "1234 AB Harlingen"],
        ["t.a.v. de havenmeester", "Oude havenkade 46", "1234 AB Harlingen", "Nederland"],
        ["Date: 3 May 2021", "Place: Town Hall", "Status: approved", "Chair: Ada North"],
    ],
)
def test_the_lines_of_an_address_or_a_form_stay_apart(sheets, lines):
    for number, line in enumerate(lines):
        sheets.line(line, 200 + 12 * number)
    sheets.body(300)
    assert sheets.texts()[:4] == lines


def test_a_narrow_column_of_prose_is_one_paragraph(sheets):
    lines = ["The income shown in Form", "W-2 goes with that of the", "Harbour Board in line 8."]
    for number, line in enumerate(lines):
        sheets.line(line, 200 + 12 * number)
    assert sheets.texts() == [" ".join(lines)]


def test_a_date_under_a_title_is_no_part_of_it(sheets):
    for number, line in enumerate(["Harbour Board Meeting", "Amended Minutes", "Wednesday, June 27, 2018"]):
        sheets.line(line, 120 + 16 * number, 300, BOLD, 13, align="centre")
    sheets.body(200)
    assert sheets.texts()[:2] == ["Harbour Board Meeting Amended Minutes", "Wednesday, June 27, 2018"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Figure 3.1: The north pier.", "caption"),
        ("Fig. 2 The north pier", "caption"),
        ("TABLE IV. Readings", "caption"),
        ("Tableau 2 – Les marées", "caption"),
        ("Table 2 shows the readings.", "paragraph"),
        ("Figures of eight hold best.", "paragraph"),
    ],
)
def test_captions(sheets, text, kind):
    sheets.paragraph(BEFORE, 120)
    sheets.line(text, 200)
    assert sheets.blocks() == [("paragraph", BEFORE), (kind, text)]


def test_a_watermark_comes_last_and_cuts_no_line(sheets):
    texts = sheets.body()
    sheets.canvas.translate(200, 250)
    sheets.canvas.rotate(45)
    sheets.line("DRAFT", HEIGHT, 0, BODY, 100, "lightgrey")
    (page,) = sheets.pages()
    assert [(block.kind, block.text) for block in page.blocks] == [
        *(("paragraph", text) for text in texts),
        ("watermark", "DRAFT"),
    ]


def test_each_contents_line_is_a_block(sheets):
    entries = [f"{name} {'. ' * 30}{page}" for page, name in enumerate(["abbreviate", "agrep", "all", "any"], 7)]
    for number, entry in enumerate(entries):
        sheets.line(entry, 200 + 12 * number)
    assert sheets.texts() == entries


def test_a_sentence_runs_on_into_a_line_in_another_font(sheets):
    full = "The tide moves the ferry under the north pier and the light shows the channel, as is told in"
    sheets.line(full, 200)
    sheets.line("Tides of the North Channel.", 212, font=ITALIC)
    sheets.body(300)
    assert sheets.texts()[0] == f"{full} Tides of the North Channel."


def test_a_long_listing_with_a_little_prose_is_code(sheets):
    y = sheets.paragraph(prose("Before", 28), 120)
    lines = [f"tide {number} north pier 325 454 364 226" for number in range(25)]
    for number, line in enumerate(lines):
        sheets.line(line, y + 12 * number, font=MONO)
    assert sheets.blocks()[1:] == [("code", "\n".join(lines))]


def test_a_page_that_is_all_listing_is_code(sheets):
    sheets.line("Page 7", 760)
    lines = [line for number in range(12) for line in (f"tides[{number}] = read(gauge);", "wait", "end", "")]
    for number, line in enumerate(lines):
        sheets.line(line, 120 + 12 * number, font=MONO)
    assert sheets.blocks() == [("code", "\n".join(lines[:-1])), ("footer", "Page 7")]
