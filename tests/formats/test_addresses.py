"""Web addresses in Markdown. GitHub's dialect links a bare one up to the next space, backslashes and all."""

import random
import re

import pytest
from markdown_it import MarkdownIt

from pagebeam.formats.markdown import page_markdown
from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind, PageType

AUTOLINK = re.compile(r"(?i)(?:(?:https?|ftp)://|www\.)[^ <]*")


def markdown(text):
    block = Block(kind=BlockKind.PARAGRAPH, text=text, bbox=(0, 0, 1, 1), spans=[])
    return page_markdown(Page("id", 0, 1, 1, 1, PageType.TEXT, [], [block], []), False)


@pytest.mark.parametrize(
    "address",
    [
        "https://example.org/~harbour/tides.html#spring",
        "https://example.org/wiki/Ketch_(boat)",
        "www.example.org/_files/a_b?$top=5&x=*",
    ],
)
def test_an_address_is_written_as_it_is(address):
    assert markdown(f"See {address} for #5") == f"See {address} for \\#5"


def test_an_address_that_holds_markup_is_kept_from_being_linked():
    assert markdown("http://example.org/_a_<b>") == r"http\://example.org/\_a\_\<b>"


def test_no_link_takes_in_a_backslash_and_no_text_becomes_markup():
    chance, parser = random.Random(2), MarkdownIt("commonmark").enable("strikethrough")
    pieces = ["http://a.org", "HTTPS://b.org/", "www.c.org", "&amp;", "<b>", "](x)", *"\\`*_~$#[|/(.a  "]
    for _ in range(2000):
        text = "".join(["x ", *chance.choices(pieces, k=8), "x"])
        written = markdown(text)
        assert "\\" not in "".join(AUTOLINK.findall(written))
        assert [(token.type, token.content) for token in parser.parse(written)[1].children] == [("text", text)]
