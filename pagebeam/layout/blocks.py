# cython: infer_types=True, auto_cpdef=True
"""The units that layout orders and names. blocks.pxd gives their fields C types.

On a right-to-left page their boxes are mirrored, so that every rule can think from left to right.
"""

from typing import TYPE_CHECKING

import cython
from cython.cimports.pagebeam.content.items import Line, Rect, Style, Word
from cython.cimports.pagebeam.text.boxes import cover, grow, mirror

from pagebeam.formulas.style import DisplayStyle
from pagebeam.records.page import BlockKind
from pagebeam.tables.grid import Grid

_PARAGRAPH = BlockKind.PARAGRAPH
_CELL_GAP = cython.declare(float, 4.0)  # In ems.


@cython.no_gc
@cython.cclass
class TextRow(Rect):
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
        scores: dict[BlockKind, float]  # The classifier's, if it was asked whether this is running text. Else None.


@cython.no_gc
@cython.cclass
class BlockCandidate(Rect):
    """Rows that are read together, a table or a figure. Each becomes one block of the page's frame."""

    if TYPE_CHECKING:
        rows: list[TextRow]
        kind: BlockKind
        grid: Grid | None
        text: str
        first: int  # Its place in the drawing order; -1 if it has no text.
        level: int
        scores: dict[BlockKind, float]  # The classifier's, if it was asked whether this is a heading. Else None.
        doubtful: bool  # Other pages may overrule its kind.
        title: "BlockCandidate | None"  # Of a label such as "Chapter 7", the heading under it.


@cython.no_gc
@cython.cclass
class BodyStyle:
    """How a page's ordinary text looks."""

    def __init__(self, style: Style, leading: float, tolerance: float, typewritten: bool) -> None:
        self.style = style
        self.size = style.size
        self.leading = leading  # From baseline to baseline, in ems.
        self.tolerance = tolerance  # Sizes within this ratio are the same.
        self.typewritten = typewritten  # Its prose is monospaced, so that is no sign of code.


def row_of(line: Line, mirrored: cython.bint) -> TextRow:
    """A row of one piece, as yet without text."""
    row: TextRow = TextRow.__new__(TextRow)
    cover(row, line)
    row.words = line.words[::-1] if mirrored else line.words
    row.style, row.size, row.baseline, row.turn = line.style, line.style.size, line.baseline, line.turn
    row.order = row.last = line.order
    for word in row.words:
        row.last = max(row.last, word.order)
    row.mirrored = mirrored
    if mirrored:
        mirror(row)
    return row


def block_at(box: Rect, kind: BlockKind, order: cython.int) -> BlockCandidate:
    """A block without rows."""
    block: BlockCandidate = BlockCandidate.__new__(BlockCandidate)
    cover(block, box)
    block.kind, block.rows, block.text = kind, [], ""
    block.first = order
    return block


def block_of(row: TextRow) -> BlockCandidate:
    """A paragraph of one row."""
    block = block_at(row, _PARAGRAPH, row.order)
    block.rows.append(row)
    block.text = row.text
    return block


def add_row(block: BlockCandidate, row: TextRow) -> None:
    """Put the row at the block's end."""
    grow(block, row)
    block.first = min(block.first, row.order) if block.rows else row.order
    block.rows.append(row)


def is_display(row: TextRow) -> bool:
    """Whether it is a displayed formula, alone or with its number, whose brackets may be words of their own."""
    return len(row.words) <= 4 and len([word for word in row.words if type(word.style) is DisplayStyle]) > 0


def is_tabular(row: TextRow) -> bool:
    """Whether it has a gap that no space or mark's tab explains, as between the cells of a table."""
    return row.widest_gap > _CELL_GAP * row.size
