"""Hyphens at the ends of lines."""

import subprocess
import sys

import pytest

from pagebeam.layout.assembly import assemble
from pagebeam.layout.hints import Hints
from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind, Cell, DetectionMethod, PageType, Row, Span, Table
from pagebeam.text.joining import join_lines

BOX = (72, 300, 400, 500)


def page_of(text, index=0):
    """One paragraph, with a bar at the end of each line."""
    lines = text.split("|")
    spans = [Span(line, (72, 488 - 12 * at, 400, 500 - 12 * at), "Serif", 10) for at, line in enumerate(lines)]
    block = Block(BlockKind.PARAGRAPH, join_lines(lines), BOX, list(range(len(spans))))
    return Page("id", index, index + 1, 600, 800, PageType.TEXT, spans, [block], [])


def read(*texts):
    pages = assemble([(page_of(text, index), Hints()) for index, text in enumerate(texts)], None)
    return [page.blocks[0].text for page in pages]


@pytest.mark.parametrize(
    "text",
    [
        "it was empha-|sized in the state-|ments, to high-|light the thresh-|old",
        "the col-|or of a thous-|and that is un-|known to the candi-|date",
        "INTER-|NATIONAL",
        "die Ver-|änderung der Hafen-|gebühren für die Famili-|en und das Schiff-|fahrtsamt",
        "le gouver-|nement et les entre-|prises de la ré-|gion",
        "el ayunta-|miento de la ciudad y los tra-|bajadores",
        "на терри-|тории и в госу-|дарстве",
    ],
)
def test_the_typesetters_hyphen_goes(text):
    assert read(text) == [text.replace("-|", "")]


@pytest.mark.parametrize(
    "text",
    [
        "a rust-|resistant and energy-|efficient pump for the long-|term",
        "a state-of-the-|art, up-to-|date tool for a six-year-|old",
        "an e-|mail on COVID-|19 in 4th-|grade, with an FAA-|approved part",
        "the Franco-|German use of dm-|crypt with --no-|restore",
        "at https://example.org/spring-|tide",
        "il viendra peut-|être au rendez-|vous, dit-|il, avec celui-|ci",
        "die Nord-|Süd-Achse und die E-|Mail",
        "não se sabe se ele trata-|se com o médico",
    ],
)
def test_the_words_own_hyphen_stays(text):
    assert read(text) == [text.replace("|", "")]


@pytest.mark.parametrize(
    "text",
    [
        "the pre-|and post-war years",
        "die Ein-|oder Ausfuhr sowie Wasser-|und Stromkosten",
        "het is de inkomsten-|en loonbelasting van een dorp",
        "Das ist nicht für die Stadt. Het is de prijs van een gas-|en waterleiding. Und das ist auch mit dem Hafen so.",
    ],
)
def test_a_suspended_hyphen_keeps_its_space(text):
    assert read(text) == [text.replace("|", " ")]


@pytest.mark.parametrize("word", ["data-set", "dataset"])
@pytest.mark.parametrize("distance", [-12, 5])
def test_the_documents_own_spelling_decides(word, distance):
    texts = ["Nothing."] * 20
    texts[12], texts[12 + distance] = "The data-|set is small.", f"A {word}, at last."
    assert read(*texts)[12] == f"The {word} is small."


def test_a_name_with_a_capital_inside_is_known_from_the_document():
    assert read("Use Tide-|Watch today.", "TideWatch is free.")[0] == "Use TideWatch today."


def test_a_doubtful_hyphen_stays_in_a_document_that_is_not_hyphenated():
    prose = "|".join(["The ferry keeps to the channel in all weathers, and the pilot to the ferry."] * 300)
    assert read("A sub-|sample of it.") == ["A subsample of it."]
    assert read(prose, "A sub-|sample of it.")[1] == "A sub-sample of it."


def test_a_cell_is_corrected_with_its_table():
    page = page_of("Long-|term debt")
    cell = Cell(page.blocks[0].text, BOX, 0, 0, [0, 1])
    page.tables = [Table("table_0", 0, BOX, [Row([cell])], DetectionMethod.BORDERLESS)]
    page.blocks[0].kind, page.blocks[0].table_index = BlockKind.TABLE, 0
    list(assemble([(page, Hints())], None))
    assert (cell.text, page.blocks[0].text) == ("Long-term debt", "Long-term debt")


def test_only_the_lexicons_that_are_needed_are_loaded():
    script = """
from pagebeam.text.lexicon import lexicon_of
from tests.text.test_hyphens import read
for text in ("No hyphen|here.", "die Ver-|änderung der Gebühren"):
    read(text)
    print(lexicon_of.cache_info().currsize)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["0", "1"]
