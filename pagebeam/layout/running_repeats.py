# cython: infer_types=True
"""Finds running headers and footers by their repetition on nearby pages."""

import re
from collections import deque

import cython

from pagebeam.layout.hints import HeadingStyle, Hints, RunningCandidate
from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind

_HEADER, _FOOTER, _CODE = BlockKind.HEADER, BlockKind.FOOTER, BlockKind.CODE
_COUNTED = (BlockKind.FOOTNOTE, BlockKind.LIST, _CODE)
_DRIFT = 4  # Points by which running text may move from page to page.
_TITLE_SIZE = 15  # Points. A heading this large repeats on a few slides, and is still their title.
_NUMBER = re.compile(r"(\d{1,9})")
_STOCK_LENGTH = 24  # A line as short as "Examples" may well open the body of a few pages of a manual.
_FEW_PAGES = 3  # In so short a document, one repeat is all there may be.
_RIM = 60  # Points from the page's edge, where even bold text is seldom a heading.


@cython.cclass
class _Occurrence:
    """A block at a page's edge, in the form in which pages are compared."""

    page_index: cython.int
    depth: cython.int
    at_top: cython.bint
    in_margin: cython.bint
    over_body: cython.bint  # Its page has other text. Without that, what repeats is the pages' content.
    marked: cython.bint  # Its own page took it for running text.
    under_running: cython.bint  # White space parts it from running text that lies further out.
    words: str
    numbers: list[str]

    def __init__(self, page: Page, edge: RunningCandidate, over_body: bool) -> None:
        block = page.blocks[edge.block]
        self.page_index, self.depth, self.over_body = page.page_index, edge.depth, over_body
        self.at_top, self.in_margin, self.under_running = edge.at_top, edge.in_margin, False
        self.marked = block.kind is _HEADER or block.kind is _FOOTER
        pieces = _NUMBER.split(block.text)
        self.words, self.numbers = "0".join(pieces[::2]), pieces[1::2]


class RunningRepeats:
    """Remembers the edges of the pages within reach of the one being finished."""

    def __init__(self, reach: int) -> None:
        self._pages: deque[list[_Occurrence]] = deque(maxlen=2 * reach + 1)
        self._unmarked: deque[list[_Occurrence]] = deque()

    def see(self, page: Page, hints: Hints) -> None:
        """Note a page that has come into view."""
        occurrences = [_Occurrence(page, edge, hints.has_body) for edge in hints.edges]
        self._pages.append(occurrences)
        self._unmarked.append(occurrences)

    def mark(self, page: Page, hints: Hints) -> bool:
        """Settle which edges of the earliest unmarked page are running text, and say whether any is new."""
        pages = list(self._pages)
        pending: dict[bool, list[Block]] = {True: [], False: []}  # For each side, until its running text ends.
        found = False
        outer: RunningCandidate | None = None
        this: _Occurrence
        for this, edge in zip(self._unmarked.popleft(), hints.edges, strict=True):
            block = page.blocks[edge.block]
            this.under_running = outer is not None and outer.clear and outer.at_top == edge.at_top
            outer = edge
            if edge.at_top not in pending or (this.marked and (not edge.doubtful or _has_peer(this, pages))):
                continue
            if not _repeats(this, block, hints.headings.get(edge.block), pages) or edge.tabular:
                del pending[edge.at_top]
                if this.marked:
                    block.kind = BlockKind.PARAGRAPH
                continue
            pending[edge.at_top].append(block)
            if edge.clear:
                found = True
                for running in pending[edge.at_top]:
                    running.kind, running.level = _HEADER if edge.at_top else _FOOTER, None
        return found


def _has_peer(this: _Occurrence, pages: list[list[_Occurrence]]) -> bool:
    """Whether the page is alone, or another has running text in the same place."""
    other: _Occurrence
    for others in pages:
        for other in others:
            if other.marked and other.page_index != this.page_index and _is_aligned(this, other):
                return True
    return len(pages) == 1


def _repeats(this: _Occurrence, block: Block, heading: HeadingStyle | None, pages: list[list[_Occurrence]]) -> bool:
    needed = 1 if len(pages) <= _FEW_PAGES and (heading is None or this.depth < _RIM) else 2
    may_be_body = this.under_running or (heading is not None and this.depth > _RIM)
    if heading is not None and heading.size >= _TITLE_SIZE:
        needed = max(2, len(pages) * 3 // 4)
    elif block.kind is _CODE or (len(block.text) < _STOCK_LENGTH and may_be_body):
        needed = max(needed, len(pages) * 2 // 5)
    # Headings, footnotes and items have numbers of their own, which may happen to advance with the page.
    counts = heading is None
    outermost = this.in_margin and not this.under_running
    loose = counts and needed > 1 and outermost and block.kind not in _COUNTED
    loose = loose and "0" in (this.words[0], this.words[-1])
    other: _Occurrence
    for others in pages:
        for other in others:
            if not (loose or other.words == this.words):
                continue
            if other.page_index == this.page_index or other.at_top != this.at_top or not other.over_body:
                continue
            is_repeat = other.words == this.words and _is_repeat(this, other, counts)
            if is_repeat or (loose and _shares_page_number(this, other)):
                needed -= 1
                break
        if not needed:
            return True
    return False


def _is_aligned(this: _Occurrence, other: _Occurrence) -> bool:
    return this.at_top == other.at_top and abs(this.depth - other.depth) <= _DRIFT


def _is_repeat(this: _Occurrence, other: _Occurrence, counts: bool) -> bool:
    """Whether like words have the same numbers and place, or numbers that advance with the page, at any height."""
    if other.numbers == this.numbers:
        return this.in_margin and _is_aligned(this, other)
    steps = {int(after) - int(before) for before, after in zip(this.numbers, other.numbers, strict=True)}
    return counts and steps <= {0, other.page_index - this.page_index}


def _shares_page_number(this: _Occurrence, other: _Occurrence) -> bool:
    """In the same place, with other words, but opening or closing with a number that advances with the page."""
    ends = [end for end in (0, -1) if this.words[end] == other.words[end] == "0"] if _is_aligned(this, other) else ()
    return other.page_index - this.page_index in [int(other.numbers[end]) - int(this.numbers[end]) for end in ends]
