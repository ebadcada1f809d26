"""The units that layout orders and names. parts.pxd gives their fields C types.

On a right-to-left page their boxes are mirrored, so that every rule can think from left to right.
"""

from typing import TYPE_CHECKING

import cython
from cython.cimports.pagebeam.content.items import Line, Rect, Style, Word

from pagebeam.records.page import BlockKind

if TYPE_CHECKING:
    from pagebeam.tables.grid import Grid

_PARAGRAPH = BlockKind.PARAGRAPH
_CELL_GAP = cython.declare(float, 4.0)  # In ems.


@cython.no_gc
@cython.cclass
class Row(Rect):
    """A line of one column with all its pieces: a list's mark, a contents entry's page, the tiers of a fraction."""

    if TYPE_CHECKING:
        words: list[Word]  # From where a reader starts.
        text: str
        style: Style
        size: float
        baseline: float
        widest_gap: float  # Between its pieces.
        turn: int
        order: int  # Of the first of its words to be drawn,
        last: int  # and of the last.
        bold: bool  # Nearly all of it is.
        mono: bool
        mirrored: bool
        stacked: bool  # Some of its pieces lie over others.
        marked: bool  # It opens with what may be a list's mark.
        contents_entry: bool


@cython.no_gc
@cython.cclass
class Part(Rect):
    """Rows that are read together, a table or a figure. In the end, each is one block."""

    if TYPE_CHECKING:
        rows: list[Row]
        kind: BlockKind
        grid: Grid | None
        text: str
        first: int  # Its stretch of the drawing order; -1 if it has no text.
        last: int
        level: int
        score: float  # How much it is like a heading.
        doubtful: bool  # Other pages may overrule its kind.
        is_label: bool  # It is a heading such as "Chapter 7" over the title that follows.


@cython.no_gc
@cython.cclass
class Body:
    """How a page's ordinary text looks."""

    def __init__(self, style: Style, leading: float, tolerance: float, typewritten: bool) -> None:
        self.style = style
        self.size = style.size
        self.leading = leading  # From baseline to baseline, in ems.
        self.tolerance = tolerance  # Sizes within this ratio are the same.
        self.typewritten = typewritten  # Its prose is monospaced, so that is no sign of code.


def row_of(line: Line, mirrored: cython.bint) -> Row:
    """A row of one piece, as yet without text."""
    row: Row = Row.__new__(Row)
    cover(row, line)
    row.words = line.words[::-1] if mirrored else line.words
    row.style, row.size, row.baseline, row.turn = line.style, line.style.size, line.baseline, line.turn
    row.order = row.last = line.order
    word: Word
    for word in row.words:
        row.last = max(row.last, word.order)
    row.mirrored = mirrored
    if mirrored:
        mirror(row)
    return row


def part_at(box: Rect, kind: BlockKind, order: cython.int) -> Part:
    """A part without rows."""
    part: Part = Part.__new__(Part)
    cover(part, box)
    part.kind, part.rows, part.text = kind, [], ""
    part.first = part.last = order
    return part


def part_of(row: Row) -> Part:
    """A paragraph of one row."""
    part = part_at(row, _PARAGRAPH, row.order)
    part.rows.append(row)
    return part


def add_row(part: Part, row: Row) -> None:
    """Put the row at the part's end."""
    grow(part, row)
    part.first = min(part.first, row.order) if part.rows else row.order
    part.last = max(part.last, row.order)
    part.rows.append(row)


def is_tabular(row: Row) -> bool:
    """Whether it has a gap that no space or mark's tab explains, as between the cells of a table."""
    return row.widest_gap > _CELL_GAP * row.size


def cover(box: Rect, other: Rect) -> None:
    """Put the box where the other one is."""
    box.x0, box.top, box.x1, box.bottom = other.x0, other.top, other.x1, other.bottom


def grow(box: Rect, other: Rect) -> None:
    """Make the box hold the other one too."""
    box.x0 = min(box.x0, other.x0)
    box.top = min(box.top, other.top)
    box.x1 = max(box.x1, other.x1)
    box.bottom = max(box.bottom, other.bottom)


def x_overlap(a: Rect, b: Rect) -> float:
    """The width that two boxes share. If negative, the gap between them."""
    return min(a.x1, b.x1) - max(a.x0, b.x0)


def y_overlap(a: Rect, b: Rect) -> float:
    """The height that two boxes share. If negative, the gap between them."""
    return min(a.bottom, b.bottom) - max(a.top, b.top)


def mirror(box: Rect) -> None:
    """Swap left and right. Doing it again undoes it."""
    box.x0, box.x1 = -box.x1, -box.x0
