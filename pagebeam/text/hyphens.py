"""Judges the hyphens at the ends of lines: the typesetter's, which go, or the word's own, which stay.

`join_lines` has guessed by the case of the next letter alone. Spans keep each hyphen as printed, so the guesses are
found and corrected here, when the pages around are at hand.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from math import log

from msgspec import Struct

from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind, Cell, Span
from pagebeam.text.joining import HYPHENS, join_lines
from pagebeam.text.lexicon import Cut, cut_of, language_votes, lexicon_of
from pagebeam.text.spellings import Spellings

# In natural log odds that the hyphen is the word's own.
_SURE = 7.0  # Below minus this, the document is not searched.
_SEEN_APART = 1.0  # The document has each part as a word.
_SEEN_IN_COMPOUND = 1.5  # It has one of them in another compound.
_NEVER_HYPHENATES = 4.0  # The most that a lack of the typesetter's hyphens counts for.
_CHARS_PER_HYPHEN = 2000  # Hyphenated prose has a sure hyphen of the typesetter's at least this often.
_PROSE_LENGTH = 150  # Characters. A shorter block may be one line.
_PAGE_VOTES = 1.5  # In the choice of a language, the page's own counts for so many words of the sentence.
_SAMPLE = 12  # So many spans on each side of a page's middle tell its language.
_LONGEST_WORD = 60
_CONTEXT = 20  # Characters on each side that find a hyphen's place in its block.

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_CODE = re.compile(r"^\W?--\w|://|www\.|@|/.*/")  # Options, addresses and paths, which typesetters do not hyphenate.
# What follows a suspended hyphen, as in "pre- and post-war".
_CONJUNCTIONS = {
    "en": {"and", "or", "nor"},
    "de": {"und", "oder", "bzw", "sowie", "als", "noch", "bis"},
    "nl": {"en", "of"},
    "fr": {"et", "ou"},
    "sv": {"och", "eller"},
    "da": {"og", "eller"},
    "nb": {"og", "eller"},
}
_ALWAYS_CONJUNCTIONS = {"and", "und", "oder", "bzw", "och", "og"}  # These are seldom a word's last syllable.
_VERBATIM = (BlockKind.CODE, BlockKind.FORMULA, BlockKind.WATERMARK)


class _LineEnd(Struct, gc=False):
    """A hyphen between letters, and what the lexicon makes of it."""

    before: str  # The text up to the hyphen, and with it.
    after: str
    cut: Cut
    log_odds: float
    suspended: bool


class _SeenPage:
    def __init__(self, page: Page) -> None:
        self._spans = page.spans
        self.line_ends: list[tuple[_LineEnd, Block, Cell | None]] = []

    @cached_property
    def language(self) -> str:
        middle = len(self._spans) // 2
        sample = " ".join([span.text for span in self._spans[max(0, middle - _SAMPLE) : middle + _SAMPLE]])
        votes = language_votes(sample.lower().split())
        votes["en"] = votes.get("en", 0) + 1  # The likeliest, where a page has few words to go by.
        return max(votes, key=votes.__getitem__)


class Hyphens:
    """One document's hyphens. `see` each page in order, and `correct` it when a few more have been seen."""

    def __init__(self) -> None:
        self._spellings = Spellings()
        self._waiting: deque[_SeenPage] = deque()
        self._current: _SeenPage  # The page that was corrected last.
        self._prose_chars = self._sure_breaks = 0

    def see(self, page: Page) -> None:
        seen = _SeenPage(page)
        self._spellings.add(page.spans)
        self._waiting.append(seen)
        self._prose_chars += sum(
            [len(block.text) for block in page.blocks if len(block.text) > _PROSE_LENGTH and block.table_index is None]
        )
        for before, after, block, cell in _hyphenated_lines(page):
            if end := _line_end(before, after, seen):
                seen.line_ends.append((end, block, cell))
                self._sure_breaks += end.log_odds < -_SURE

    def correct(self) -> None:
        """Corrects the texts of the blocks and cells of the earliest page that is waiting."""
        self._current = self._waiting.popleft()
        for end, block, cell in self._current.line_ends:
            before, after = end.before[-_CONTEXT:], end.after[:_CONTEXT].rstrip(HYPHENS)
            guessed, judged = join_lines([before, after]), before[:-1] + self._judge(end) + after
            if judged != guessed:
                block.text = block.text.replace(guessed, judged, 1)
                if cell:
                    cell.text = cell.text.replace(guessed, judged, 1)

    def between(self, before: str, after: str) -> str:
        """What the hyphen that ends one block becomes before the next: nothing, itself, or itself and a space."""
        end = _line_end(before[-_PROSE_LENGTH:], after[:_PROSE_LENGTH], self._current)
        return self._judge(end) if end else before[-1]

    def _judge(self, end: _LineEnd) -> str:
        if end.suspended:
            return end.before[-1] + " "
        return end.before[-1] if end.log_odds > -_SURE and self._is_own(end.cut, end.log_odds) else ""

    def _is_own(self, cut: Cut, log_odds: float) -> bool:
        spellings, stem, ending = self._spellings, cut.stem, cut.ending
        if cut.tail[0].isupper() and not cut.head.isupper():  # "Franco-German", unless there is a "JavaScript" too.
            return not spellings.has_as_printed(cut.head + cut.tail)
        if (own := spellings.count(f"{stem}-{ending}")) != (closed := spellings.count(stem + ending)):
            return own > closed
        expected = self._prose_chars / _CHARS_PER_HYPHEN
        log_odds += min(max(log((expected + 1) / (self._sure_breaks + 1)), 0), _NEVER_HYPHENATES)
        if min(len(stem), len(ending)) > 2 and -2 * _SEEN_IN_COMPOUND - _SEEN_APART < log_odds <= 0:
            log_odds += _SEEN_IN_COMPOUND * (spellings.count(f"{stem}-", 1) + spellings.count(f"-{ending}", 1))
            log_odds += _SEEN_APART * (spellings.count(stem, 1) and spellings.count(ending, 1))
        return log_odds > 0


def _hyphenated_lines(page: Page) -> Iterator[tuple[str, str, Block, Cell | None]]:
    """The texts on both sides of each hyphen that ends a line inside a block or a cell, and where they are."""
    spans = page.spans
    ends = {index for index, span in enumerate(spans) if span.text[-1] in HYPHENS}
    for block in page.blocks if ends else ():
        if block.kind in _VERBATIM or ends.isdisjoint(block.spans):
            continue
        rows = [] if block.table_index is None else page.tables[block.table_index].rows
        for cell in [cell for row in rows for cell in row.cells if len(cell.spans) > 1] if rows else [None]:
            indices = (cell or block).spans
            for at, index in enumerate(indices[:-1]):
                if index in ends and _on_two_lines(span := spans[index], following := spans[indices[at + 1]]):
                    is_alone = len(span.text) == 1 and at > 0  # The hyphen has a font of its own.
                    yield (spans[indices[at - 1]].text if is_alone else "") + span.text, following.text, block, cell


def _on_two_lines(span: Span, following: Span) -> bool:
    return abs(span.bbox[1] - following.bbox[1]) > span.size / 2


def _line_end(before: str, after: str, page: _SeenPage) -> _LineEnd | None:
    """None unless there are letters on both sides of the hyphen."""
    head = _WORD.match(before[-2:-_LONGEST_WORD:-1])
    tail = _WORD.match(after, 0, _LONGEST_WORD)
    if not (head and tail and before[-2].isalpha() and after[0].isalpha()):
        return None
    cut = cut_of(head[0][::-1], tail[0])
    sentence = f"{before.rpartition('. ')[2]} {after.partition('. ')[0]}"  # The next may be in another language.
    votes = language_votes(sentence.lower().split())
    votes[page.language] = votes.get(page.language, 0) + _PAGE_VOTES
    language = max(votes, key=votes.__getitem__)
    lexicon = lexicon_of(language)
    suspended = not lexicon.is_word(cut) and after[tail.end() :][:1] in ("", " ", ".") and _is_conjunction(cut, votes)
    is_code = not (cut.stem + cut.ending).isalpha() or _CODE.search(before.rpartition(" ")[2]) is not None
    return _LineEnd(before, after, cut, _SURE if is_code else lexicon.log_odds(cut), suspended)


def _is_conjunction(cut: Cut, votes: dict[str, float]) -> bool:
    """Whether the tail is one in the likeliest language, or in another that has votes and knows the stem."""
    return cut.tail in _ALWAYS_CONJUNCTIONS or any(
        count == max(votes.values()) or (count >= 1 and cut.stem in lexicon_of(language).zipf)
        for language, count in votes.items()
        if cut.tail in _CONJUNCTIONS.get(language, ())
    )
