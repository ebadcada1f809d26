"""Layout loses and doubles nothing: each visible glyph is in exactly one span, and each span in exactly one block."""

import csv
import math
import random
import string
import unicodedata
from collections import Counter, defaultdict

import pytest

from pagebeam.content.characters import clean_text
from pagebeam.content.fonts import make_style
from pagebeam.content.glyphs import Glyph, Pen
from pagebeam.content.page import PageContent
from pagebeam.content.rotation import turn_upright
from pagebeam.content.words import build_words
from pagebeam.extraction import reading
from pagebeam.layout.page import lay_out
from pagebeam.pdf.pdfium import content as pdf_content
from tests.content.pages import read_pages

ROW = 8  # In points: further than any copy is shifted.
PLAIN = frozenset((string.ascii_letters + string.digits).encode())
FOLDED = str.maketrans(")]}»", "([{«", " ")  # A bracket in right-to-left text may be mirrored.


def letters(texts):
    return Counter(unicodedata.normalize("NFKD", "".join(texts)).translate(FOLDED))


def excused(glyphs, code):
    """How many glyphs with this code may be missing: those of symbol fonts, and those that lie on their like."""
    count, seen = 0, defaultdict(list)
    for glyph in glyphs:
        if glyph.code == code:
            place, style, row = (glyph.x, glyph.y), glyph.pen.style, int(glyph.y // ROW)
            near = seen[row - 1] + seen[row] + seen[row + 1]
            is_copy = any(math.dist(place, other) < style.size / 4 for other in near)
            count += is_copy or clean_text(chr(code), style.font, True) != chr(code)
            seen[row].append(place)
    return count


def check(expected, layout, rules=0):
    found = letters(span.text for span in layout.spans)
    drawn = found["_"] - expected["_"]  # An underscore may be drawn as a rule.
    assert 0 <= drawn <= rules
    assert found == expected + Counter(_=drawn)
    assert sorted(index for block in layout.blocks for index in block.spans) == list(range(len(layout.spans)))


@pytest.mark.parametrize("seed", range(40))
def test_scattered_glyphs_are_conserved(seed):
    rng = random.Random(seed)
    glyphs = []
    for _ in range(150):
        size = rng.choice([6, 10, 10, 10, 30])
        dx, dy = rng.choice([(1, 0)] * 9 + [(0, 1), (-1, 0), (0, -1), (0.6, 0.8)])
        pen = Pen(make_style(rng.choice(["Times", "Times-Bold"]), size), dx, dy, -1)
        x, y = rng.uniform(0, 500), rng.randrange(0, 800, 4)
        alphabet = rng.choice(["abc DEF 123.", "abc DEF 123.", "אבג 12", "日本語。"])
        for index, letter in enumerate(rng.choices(alphabet, k=rng.choice([1, 2, 8, 30]))):
            glyphs.append(Glyph(ord(letter), x + index * dx * size / 2, y + index * dy * size / 2, size / 2, pen))
    content = PageContent(600, 800, words=build_words(glyphs))
    turn_upright(content)
    expected = letters(word.text for word in content.words)
    drawn = letters(chr(glyph.code) for glyph in glyphs)
    assert not expected - drawn
    assert (drawn - expected).total() < 0.01 * drawn.total()  # A letter that falls on its like is a copy.
    check(expected, lay_out(content, 0))


@pytest.mark.parametrize("name", ["awkward", "documents", "layout", "speed", "tables", "long"])
def test_the_corpus_is_conserved(corpus, name, monkeypatch, tmp_path):
    faults, pages = [], Counter()

    def checked(content, index):
        expected, rules = letters(word.text for word in content.words), len(content.rules)
        layout = lay_out(content, index)
        pages[path] += 1
        try:
            check(expected, layout, rules)
        except AssertionError:
            faults.append((path, index))
        return layout

    def spelled(glyphs):
        plain = [glyph for glyph in glyphs if glyph.code in PLAIN]
        words = build_words(glyphs)
        lost = letters(chr(glyph.code) for glyph in plain) - letters(word.text for word in words)
        if any(count > excused(plain, ord(letter)) for letter, count in lost.items()):
            faults.append((path, lost))
        return words

    monkeypatch.setattr(pdf_content, "build_words", spelled)
    monkeypatch.setattr(reading, "lay_out", checked)
    with (corpus / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if row["path"].startswith(f"{name}/")]
    passwords = tmp_path / "passwords.txt"
    passwords.write_text("\n".join(row["password"] for row in rows), encoding="utf-8")
    for row in rows:
        path = row["path"]
        for page in read_pages(corpus / path, password_file=str(passwords)):
            if sorted(index for block in page.blocks for index in block.spans) != list(range(len(page.spans))):
                faults.append((path, page.page_index, "assembly"))
    assert faults == []
    assert pages.total() == sum(int(row["pages"]) for row in rows)
