# cython: infer_types=True
"""A document's text as a reader takes it: its blocks, made whole where a column's or a page's end cut them.

Markdown, text and chunks are all written from these passages.
"""

from bisect import bisect_left, bisect_right
from operator import attrgetter

import cython
from msgspec import Struct
from msgspec.structs import replace

from pagebeam.formats.marks import Mark, marks_of, moved, with_latex, without_struck
from pagebeam.records.frames import Frame, Page
from pagebeam.records.page import Block, BlockKind, Box, Span, SpanFlag, Table
from pagebeam.text.continuation import PAGES_HELD
from pagebeam.text.joining import gap_between

_WITH_HEADERS = frozenset(BlockKind) - {BlockKind.WATERMARK}
_BODY = _WITH_HEADERS - {BlockKind.HEADER, BlockKind.FOOTER}
_STRUCK = SpanFlag.STRUCK
_START = attrgetter("start")


class Place(Struct, gc=False):
    """Where a passage's text stands, from the character `start` up to the next place's."""

    page_number: int
    bbox: Box
    start: int = 0


class Passage(Struct, gc=False):
    """A block with its continuations. Each page's part of a table is a passage, and the parts follow one another."""

    kind: BlockKind
    text: str
    level: int | None
    places: list[Place]
    table: Table | None
    marks: list[Mark]
    spans: list[Span]  # Of its page, for the marks of a table's cells. Empty if there are none.

    def places_of(self, start: int, end: int) -> list[Place]:
        """Where this stretch of the text stands."""
        first = bisect_right(self.places, start, key=_START) - 1
        return self.places[first : bisect_left(self.places, end, key=_START)]


class PassageReader:
    """Takes one document's frames in order, and gives each passage as soon as it is whole.

    The footnotes, figures and running text that stood between the parts of a paragraph or a table come after it.
    With `marked`, passages have their marks. Without, they have none, and struck-out text is left out.
    Formulas are then LaTeX between dollar signs, or with `linear` their plain text.
    """

    def __init__(self, keep_headers: bool = False, marked: bool = False, linear: bool = False) -> None:
        self._kinds = _WITH_HEADERS if keep_headers else _BODY
        self._marked, self._linear = marked, linear
        self._held: list[Passage] = []  # From the first that is to be continued.
        self._paragraph: Passage | None = None
        self._table: Passage | None = None

    @property
    def first_held_page(self) -> int | None:
        """The number of the earliest page of which some passage has yet to be given."""
        return min([passage.places[0].page_number for passage in self._held], default=None)

    def add(self, frame: Frame) -> list[Passage]:
        """The passages that this frame completes. The footer completes all."""
        if not isinstance(frame, Page):
            return self.finish()
        spans = frame.spans if _has_marks(frame.spans, self._marked, not self._linear) else []
        for block in frame.blocks:
            if block.kind in self._kinds:
                self._add(block, self._passage(block, frame, spans))
        if self._paragraph and self._paragraph.places[-1].page_number + PAGES_HELD <= frame.page_number:
            self._paragraph = None  # An edit has removed its second half.
        if self._table and self._table.places[0].page_number < frame.page_number:
            self._table = None
        return self._release()

    def finish(self) -> list[Passage]:
        """All that are left."""
        self._paragraph = self._table = None
        return self._release()

    def _passage(self, block: Block, page: Page, spans: list[Span]) -> Passage:
        table = None if block.table_index is None else page.tables[block.table_index]
        passage = Passage(block.kind, block.text, block.level, [Place(page.page_number, block.bbox)], table, [], spans)
        if spans and not self._marked:
            fence = "" if self._linear else "$$" if block.latex else "$"
            passage.text, passage.spans = _live_text(block.text, block.spans, spans, fence), []
            passage.table = table and _live_table(table, spans, fence)
        elif spans and not table:
            passage.marks = marks_of(block.text, block.spans, spans)
        return passage

    def _add(self, block: Block, passage: Passage) -> None:
        if table := passage.table:
            follows = self._table if table.continued_from_prev else None
            self._held.insert(self._index(follows) + 1 if follows else len(self._held), passage)
            if follows or table.continued:
                self._table = passage if table.continued else None
        elif block.continued_from_prev and self._paragraph:
            _extend(self._paragraph, passage)
            if not block.continued:
                self._paragraph = None
        else:
            self._held.append(passage)
            if block.continued:
                self._paragraph = passage

    def _index(self, passage: Passage) -> int:
        return next(index for index, held in enumerate(self._held) if held is passage)

    def _release(self) -> list[Passage]:
        count = min([self._index(each) for each in (self._paragraph, self._table) if each], default=len(self._held))
        whole, self._held = self._held[:count], self._held[count:]
        return [passage for passage in whole if passage.text.strip()]


@cython.cfunc
def _has_marks(spans: list[Span], of_any_kind: cython.bint, or_formulas: cython.bint) -> cython.bint:
    for span in spans:
        if ((span.flags or span.link) if of_any_kind else _STRUCK in span.flags) or (or_formulas and span.latex):
            return True
    return False


def _extend(passage: Passage, rest: Passage) -> None:
    if passage.text and rest.text:
        passage.text += gap_between(passage.text, rest.text)
    start = len(passage.text)
    passage.text += rest.text
    passage.places.append(replace(rest.places[0], start=start))
    passage.marks += moved(rest.marks, start)


def _live_text(text: str, indices: list[int], spans: list[Span], fence: str) -> str:
    marks = marks_of(text, indices, spans)
    return without_struck(*with_latex(text, marks, fence)) if fence and marks else without_struck(text, marks)


def _live_table(table: Table, spans: list[Span], fence: str) -> Table:
    rows = []
    for row in table.rows:
        texts = [_live_text(cell.text, cell.spans, spans, fence) for cell in row.cells]
        rows.append(replace(row, cells=[replace(cell, text=text) for cell, text in zip(row.cells, texts, strict=True)]))
    return replace(table, rows=rows)
