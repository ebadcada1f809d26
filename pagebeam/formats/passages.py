# cython: infer_types=True
"""A document's text as a reader takes it: its blocks, made whole where a column's or a page's end cut them.

Markdown, text and chunks are all written from these passages.
"""

from bisect import bisect_left, bisect_right
from operator import attrgetter

import cython
from cython.cimports.pagebeam.formats.marks import Mark, marks_of, moved, without_struck
from msgspec import Struct
from msgspec.structs import replace

from pagebeam.formats.marks import with_latex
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


@cython.final
@cython.cclass
class PassageReader:
    """Takes one document's frames in order, and gives each passage as soon as it is whole.

    The footnotes, figures and running text that stood between the parts of a paragraph or a table come after it.
    With `marked`, passages have their marks. Without, they have none, and struck-out text is left out.
    Formulas are then LaTeX between dollar signs, or with `linear` their plain text.
    """

    _kinds: frozenset[BlockKind]
    _marked: cython.bint
    _linear: cython.bint
    _held: list[Passage]  # From the first that is to be continued.
    _paragraph: Passage | None
    _table: Passage | None

    def __init__(self, keep_headers: bool = False, marked: bool = False, linear: bool = False) -> None:
        self._kinds = _WITH_HEADERS if keep_headers else _BODY
        self._marked, self._linear = marked, linear
        self._held = []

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

    @cython.cfunc
    def _passage(self, block: Block, page: Page, spans: list[Span]) -> Passage:
        table = None if block.table_index is None else page.tables[block.table_index]
        text, marks = block.text, []
        if spans and not self._marked:
            fence = "" if self._linear else "$$" if block.latex else "$"
            text, table = _live_text(text, block.spans, spans, fence), table and _live_table(table, spans, fence)
            spans = []
        elif spans and table is None:
            marks = marks_of(text, block.spans, spans)
        return Passage(block.kind, text, block.level, [Place(page.page_number, block.bbox)], table, marks, spans)

    @cython.cfunc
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

    @cython.cfunc
    def _index(self, passage: Passage) -> cython.Py_ssize_t:
        return [held is passage for held in self._held].index(True)

    @cython.cfunc
    def _release(self) -> list[Passage]:
        count = min([self._index(each) for each in (self._paragraph, self._table) if each], default=len(self._held))
        whole, self._held = self._held[:count], self._held[count:]
        return [passage for passage in whole if _has_text(passage.text)]


@cython.cfunc
def _has_text(text: str) -> cython.bint:
    return len(text) > 0 and not (text[0].isspace() and text.isspace())


@cython.cfunc
def _has_marks(spans: list[Span], of_any_kind: cython.bint, or_formulas: cython.bint) -> cython.bint:
    for span in spans:
        flags = span.flags
        if ((flags or span.link) if of_any_kind else flags and _STRUCK in flags) or (or_formulas and span.latex):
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
    if fence and marks:
        text, marks = with_latex(text, marks, fence)
    return without_struck(text, marks)


def _live_table(table: Table, spans: list[Span], fence: str) -> Table:
    rows = []
    for row in table.rows:
        texts = [_live_text(cell.text, cell.spans, spans, fence) for cell in row.cells]
        rows.append(replace(row, cells=[replace(cell, text=text) for cell, text in zip(row.cells, texts, strict=True)]))
    return replace(table, rows=rows)
