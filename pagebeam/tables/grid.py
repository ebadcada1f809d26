# cython: infer_types=True, auto_cpdef=True
"""A table as it lies on the page, in reading space. grid.pxd gives the fields C types."""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Rect, Word
from cython.cimports.pagebeam.tables.phrases import LONGEST, Phrase, joined
from cython.cimports.pagebeam.tables.strips import Strip

_DRAWING_ORDER = attrgetter("line.order")


@cython.no_gc
@cython.cclass
class Column(Rect):
    """The extent of a column's text, and the evidence for the gutter after it."""

    def __init__(self, x0: float, x1: float) -> None:
        self.x0, self.x1 = x0, x1
        self.rule_x = -1.0  # The x of the vertical rule that starts it, if one does.
        self.has_rules = False  # Some rule closes a cell of its body.
        self.count = 0  # Phrases of the body that lie in this column alone.
        self.amounts = 0  # Those of them that are amounts.
        self.headed = False  # A label stands over it alone.
        self.parted = 0  # Strips with a phrase on both sides of the gutter.
        self.bridged = 0  # Strips with a phrase across it.
        self.under_one_head = False  # The lowest label lies across it.


@cython.no_gc
@cython.cclass
class RowBand:
    """The strips of a row. `ruled` says for each column whether a rule closes its top."""

    def __init__(self, strip: Strip, ruled: list[bool]) -> None:
        self.first = strip
        self.strips = [strip]
        self.ruled = ruled
        self.is_ruled = False  # A rule closes some column.
        self.is_closed = False  # The rule is a border, not just the mark of a sum.
        self.starts = True  # False if it is only more lines of the row above.


@cython.no_gc
@cython.cclass
class GridCell:
    """A cell and its phrases, from top to bottom. `lead` is the first of them, if it has any."""

    row: int
    col: int
    rowspan: int
    colspan: int
    phrases: list[Phrase]
    lead: Phrase


@cython.no_gc
@cython.cclass
class Grid(Rect):
    """The edges of a table's columns and rows, and the cells that tile it, row by row."""

    def __init__(
        self,
        xs: list[float],
        ys: list[float],
        cells: list[GridCell],
        header_rows: cython.int,
        ruled: cython.bint,
        has_verticals: cython.bint,
    ) -> None:
        self.x0, self.top, self.x1, self.bottom = xs[0], ys[0], xs[-1], ys[-1]
        self.xs, self.ys, self.cells = xs, ys, cells
        self.header_rows = header_rows
        self.ruled = ruled  # Rules frame it, or part most of its rows.
        self.has_verticals = has_verticals  # Vertical rules part most of its columns.
        self.tagged = False  # The file's tags gave its cells.
        self.order = -1  # The place of its first word in the order in which the file draws its text.
        for cell in cells:
            if cell.phrases:
                word: Word = cell.lead.words[0]
                self.order = word.order if self.order < 0 else min(self.order, word.order)


def make_cell(row: cython.int, col: cython.int) -> GridCell:
    """An empty cell of one row and one column."""
    cell: GridCell = GridCell.__new__(GridCell)
    cell.row, cell.col, cell.rowspan, cell.colspan, cell.phrases = row, col, 1, 1, []
    return cell


def add_phrase(cell: GridCell, phrase: Phrase) -> None:
    """Adds a line to a cell, or more of its last line."""
    phrases: list[Phrase] = cell.phrases
    if phrase.line.turn:
        phrases.append(phrase)
        phrases.sort(key=_DRAWING_ORDER)
    elif phrases and _goes_on(phrases[-1], phrase):
        phrases[-1] = joined(phrases[-1], phrase)
    else:
        phrases.append(phrase)
    cell.lead = phrases[0]


def _goes_on(line: Phrase, phrase: Phrase) -> cython.bint:
    is_level = abs(line.baseline - phrase.baseline) <= phrase.size / 2
    return is_level and line.x0 <= phrase.x0 and len(line.words) < LONGEST


def first_column(columns: list[Column], x: float) -> cython.int:
    """The index of the first column that ends beyond `x`."""
    low, high = 0, len(columns)
    while low < high:
        middle = (low + high) >> 1
        if columns[middle].x1 <= x:
            low = middle + 1
        else:
            high = middle
    return low
