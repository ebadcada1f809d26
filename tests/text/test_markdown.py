"""Markdown as GitHub's own parser, and a second one, read it."""

import random
import re
from urllib.parse import unquote

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options as GfmOptions
from lxml import html
from markdown_it import MarkdownIt

from pagebeam.formats.markdown import page_markdown
from pagebeam.records.frames import Page
from pagebeam.records.page import BlockKind, PageType, Span, SpanFlag
from tests.formats.documents import BOX, block, document, table
from tests.text.outputs import written

PARSERS = {
    "cmark-gfm": lambda text: cmarkgfm.github_flavored_markdown_to_html(text, GfmOptions.CMARK_OPT_UNSAFE),
    "markdown-it": MarkdownIt("commonmark").enable(["table", "strikethrough"]).render,
}
PIECES = [*"\\`*_[]()<>!#|~&$=+-.:^\"'«€é1    ", "ab", "cd", "ef", "&amp;", "<b>", "](x)", "http://a.org", "www.b.org/"]
FLAGS = [(), (), (SpanFlag.BOLD,), (SpanFlag.ITALIC,), (SpanFlag.BOLD, SpanFlag.ITALIC), (SpanFlag.STRUCK,)]


def random_spans(chance):
    def text():
        return "".join(chance.choices(PIECES, k=chance.randint(1, 4))).strip() or "gh"

    def address():
        return chance.choice([None, None, None, f"https://c.org/{text()}\n{text()}", f"javascript:{text()}"])

    return [Span(text(), BOX, "Serif", 10, flags=chance.choice(FLAGS), link=address()) for _ in range(5)]


def page_with(text, spans, place):
    item = {
        "p": block(text),
        "h2": block(text, BlockKind.HEADING, 2),
        "li": block(f"• {text}", BlockKind.LIST, 1),
        "td": table([[""], [text]]),
        "merged": table([[(text, 1, 2)]], header_rows=0),
    }[place]
    page = document("a.pdf", [[item]]).all_frames[1]
    page.spans = spans
    for record in page.blocks + [each.rows[-1].cells[0] for each in page.tables]:
        record.spans = list(range(len(spans)))
    return page


def squeezed(texts):
    return "".join("".join(texts).split())


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize("place", ["p", "h2", "li", "td", "merged"])
def test_marked_text_stays_text(parser, place):
    chance = random.Random(place)
    for _ in range(400):
        spans = random_spans(chance)
        text = "".join(span.text + chance.choice(["", " "]) for span in spans).strip()
        markdown = page_markdown(page_with(text, spans, place), False)
        body = html.document_fromstring(f"<body>{PARSERS[parser](markdown)}</body>").body
        (element,) = body.iter("td" if place == "merged" else place)
        assert body.text_content().split() == text.split(), markdown
        assert {inner.tag for inner in element.iterdescendants()} <= {"strong", "em", "b", "i", "del", "s", "a"}, (
            markdown
        )
        struck = squeezed(span.text for span in spans if span.flags == (SpanFlag.STRUCK,))
        shown = squeezed(inner.text_content() for inner in element.iter("del", "s"))
        assert shown == struck, markdown
        for anchor in element.iter("a"):
            address, label = unquote(anchor.get("href")), anchor.text_content()
            is_bare = address.removeprefix("http://") == label.removeprefix("http://")
            assert is_bare or (address.startswith("https") and address in [span.link for span in spans]), markdown


def test_header_cells_take_no_emphasis():
    page = document("a.pdf", [[table([["Port"], ["Total"]])]]).all_frames[1]
    page.spans = [Span(text, BOX, "Serif", 10, flags=(SpanFlag.BOLD,)) for text in ("Port", "Total")]
    for index, row in enumerate(page.tables[0].rows):
        row.cells[0].spans = [index]
    assert page_markdown(page, False) == "| Port |\n| --- |\n| **Total** |"


def test_boxes_make_a_task_list_unless_they_share_a_line():
    texts = ("☒ Moored", "☑ Paid", "☐ Fuelled", "☐ North ☒ South")
    page = Page("id", 0, 1, 1, 1, PageType.TEXT, [], [block(text, BlockKind.LIST, 1) for text in texts], [])
    markdown = page_markdown(page, False)
    assert markdown == "- [x] Moored\n- [x] Paid\n- [ ] Fuelled\n\n☐ North ☒ South"
    assert re.findall('<input[^>]*?(checked)?(?:="")? disabled', PARSERS["cmark-gfm"](markdown)) == ["checked"] * 2 + [
        ""
    ]


def parts(*rows_of_parts):
    last = len(rows_of_parts) - 1
    return [[table(rows, continued=at < last, continued_from_prev=at > 0)] for at, rows in enumerate(rows_of_parts)]


@pytest.mark.parametrize("count", [2, 2100])
def test_a_continued_table_is_one_table_with_one_header(count):
    pages = parts(*[[["Port", "Berths"], [f"P{at}", "2"]] for at in range(count)])
    pages[0].append(block("1 In winter.", BlockKind.FOOTNOTE))
    pages[1].insert(0, block("Table 1 (continued)", BlockKind.CAPTION))
    rows = "".join(f"| P{at} | 2 |\n" for at in range(count))
    assert written(document("a.pdf", pages).all_frames, "markdown") == (
        f"| Port | Berths |\n| --- | --- |\n{rows}\n1 In winter.\n\nTable 1 (continued)\n"
    )


def test_a_merged_cell_in_a_later_part_makes_the_whole_table_html():
    pages = parts([["A", "B"], ["1", "2"]], [["A", "B"], [("3", 1, 2), None]])
    assert written(document("a.pdf", pages).all_frames, "markdown").splitlines() == [
        "<table>",
        "<tr><th>A</th><th>B</th></tr>",
        "<tr><td>1</td><td>2</td></tr>",
        '<tr><td colspan="2">3</td></tr>',
        "</table>",
    ]


def test_a_row_that_a_page_end_cuts_is_one_row():
    pages = parts([["Port", "Note"], ["Leith", "Dries at"]], [["Port", "Note"], ["", "low water"], ["Oban", "Deep"]])
    pages[1][0].rows[1].continued_from_prev = True
    lines = written(document("a.pdf", pages).all_frames, "markdown").splitlines()
    assert lines[2:] == ["| Leith | Dries at low water |", "| Oban | Deep |"]


def test_a_later_header_that_says_something_new_stays():
    pages = parts([["2030"], ["1"]], [["2031"], ["2"]])
    assert written(document("a.pdf", pages).all_frames, "markdown") == "| 2030 |\n| --- |\n| 1 |\n| 2031 |\n| 2 |\n"
