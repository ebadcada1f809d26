# cython: infer_types=True, auto_cpdef=True
"""Decides whether a grid is a table. The fewer rules it has, the more its text must show."""

from bisect import bisect_left
from operator import gt

import cython
from cython.cimports.pagebeam.content.items import Shape, Word
from cython.cimports.pagebeam.tables.grid import Grid, GridCell
from cython.cimports.pagebeam.tables.phrases import has_digit, misalignment
from cython.cimports.pagebeam.tables.regions import Region, SearchSpace
from cython.cimports.pagebeam.tables.rules import Rule, between, is_crossed
from cython.cimports.pagebeam.text.boxes import x_overlap, y_overlap

from pagebeam.content.page import PageContent
from pagebeam.tables.aligned_regions import has_caption
from pagebeam.tables.false_positives import has_long_labels, is_contents

EDGE = cython.declare(cython.double, 9.0)  # Points. A vertical rule this near an edge is a double line or padding.
OVERLAP = cython.declare(cython.double, 3.0)  # Points by which a picture in a cell may pass its edges.
# In ems.
INDENT = cython.declare(cython.double, 3.0)  # By which the labels of rows may be out of line.
HANG = cython.declare(cython.double, 1.6)  # By which numbers may, whose brackets and per cent signs hang.
FLUSH = cython.declare(cython.double, 0.4)  # By which other cells may.
SYMBOL = cython.declare(cython.double, 1.5)  # A narrower cell holds a letter or a sign, as those of a matrix do.
MANY = cython.declare(cython.int, 5)  # So many amounts in a column need no header.
# Shares of a grid's cells.
MOST = cython.declare(cython.double, 0.75)  # Enough to say what kind they are.
NUMERIC = cython.declare(cython.double, 0.6)  # With more numbers than this, little else needs showing.
SPARSE = cython.declare(cython.double, 0.5)  # With fewer filled, they are likelier a drawing's labels.


@cython.cclass
class _GridFeatures:
    """What a grid's text shows. Shares are of its filled cells, unless they say otherwise."""

    def __init__(self, grid: Grid) -> None:
        self.rows, self.cols = len(grid.ys) - 1, len(grid.xs) - 1
        cells: list[GridCell] = grid.cells
        self.filled = [cell for cell in cells if cell.phrases]
        area = values = numbers = stacked = 0
        headed: set[int] = set()
        self.full = 0  # Rows with a label and a value.
        labelled = -1
        amounts = [0] * self.cols
        figures: cython.int = 0
        for cell in self.filled:
            if cell.row >= grid.header_rows:
                amounts[cell.col] += cell.lead.amount
                figures += 1 if cell.row == self.rows - 1 and has_digit(cell.lead) else 0
            else:
                headed.update(range(cell.col, cell.col + cell.colspan))
            area += cell.rowspan * cell.colspan
            if cell.lead.is_numeric and len(cell.phrases) > 1:
                stacked += cell.phrases[1].is_numeric
            if cell.col == 0:
                labelled = cell.row
            elif cell.row >= grid.header_rows:
                if not cell.lead.is_placeholder:
                    values, numbers = values + 1, numbers + cell.lead.is_numeric
                self.full += labelled == cell.row
                labelled = -1
        self.density = area / (self.rows * self.cols)  # The share of the grid that is filled.
        self.numbers = numbers / max(values, 1)  # Of the body's cells beyond the first column, dashes apart.
        self.amounts = max(amounts[1:])  # In the column that has most.
        self.figures = figures / self.cols  # The share of the last row's cells that have a digit.
        self.stacked = stacked / len(self.filled)  # With one number above another, which no table's cell has.
        self.aligned = _alignment(self.filled, grid)
        is_numbered_title = self.cols == 2 and self.filled[0].lead.amount
        self.is_headed = len(headed) >= max(2, self.cols - 1) and not is_numbered_title
        self.is_orderly = self.full >= 2 and self.aligned > 0.7 and self.density > 0.6  # Enough, with a caption.


def rejection(grid: Grid, region: Region, space: SearchSpace, content: PageContent) -> str:
    """What the grid is instead of a table, or nothing."""
    rows = len(grid.ys) - 1
    if rows < 2:
        return "one row"
    if len(grid.xs) == 2:
        return "" if _is_boxed_list(grid, region) else "one column"
    features = _GridFeatures(grid)
    if features.density < SPARSE and not features.is_headed and features.full * 2 < rows:
        return "sparse"
    if grid.has_verticals and region.framed and len(region.rules) > 2:
        is_ragged = features.aligned < 0.6 and (features.density < 0.8 or not features.is_headed)
        reason = "diagram" if is_ragged or not (features.full or features.is_headed) else ""
    else:
        reason = _other_text(features, region, content) or _too_little(features, grid, region)
        may_be_table = features.is_orderly and (region.framed or _is_drawn_by_row(features.filled))
        if reason and may_be_table and has_caption(region, space):
            reason = ""
    return reason or ("chart" if _is_chart(features, grid, region, content) else "")


def _is_boxed_list(grid: Grid, region: Region) -> cython.bint:
    """Whether a single column has four short rows or more, each between two rules as wide as itself."""
    rows = len(grid.ys) - 1
    boxed = [y for y in grid.ys if is_crossed(region.rules, y - 1, y + 1, grid.x0, grid.x1)]
    return len(region.verticals) >= 2 and 4 <= rows < len(boxed) and len(region.strips) < 1.5 * rows


def _other_text(features: _GridFeatures, region: Region, content: PageContent) -> str:
    """What else is set in columns."""
    if features.aligned < MOST:
        return "ragged"
    if is_contents(region):
        return "contents"
    prose = [cell for cell in features.filled if cell.col and cell.lead.prose]
    if not region.framed and len(prose) * 2 > features.rows and not _is_drawn_by_row(features.filled):
        return "beside prose"
    return "code" if _is_code(features, content) else ""


def _is_code(features: _GridFeatures, content: PageContent) -> cython.bint:
    """Whether the cells are in a typewriter font, and are not the numbers of a page that is all in one."""
    # A listing's line numbers are in any font.
    typed = texts = 0
    for cell in features.filled:
        for phrase in cell.phrases:
            if cell.col or not phrase.is_numeric:
                typed, texts = typed + phrase.line.style.mono, texts + 1
    return typed > MOST * texts and not (features.numbers > 0.4 and _is_typewritten(content.words))


def _too_little(features: _GridFeatures, grid: Grid, region: Region) -> str:
    """What text that lines up is, if it has too little of a table."""
    filled, full = features.filled, features.full
    is_bold = features.is_headed and filled[0].lead.bold and filled[1].lead.bold and not filled[-1].lead.bold
    if region.framed and (full >= 2 or features.is_headed) and (is_bold or len(region.rules) >= 3):
        return ""
    if features.density < SPARSE:
        return "sparse"
    if (features.is_headed or features.amounts >= MANY) and features.cols >= 3 and _has_records(features, grid, region):
        return ""
    if features.numbers > NUMERIC:
        if region.framed and full and (features.is_headed or full * 2 >= features.rows):
            return ""
        is_enough = full >= 3 or (full >= 2 and features.cols >= 3 and grid.header_rows)
        return "" if is_enough else "small"
    if has_long_labels(region.strips) or not _is_drawn_by_row(filled):
        return "columns of text"
    symbols = sum([cell.lead.width < SYMBOL * cell.lead.size for cell in filled])
    if not (region.framed or grid.has_verticals) and symbols > MOST * len(filled):
        return "symbols"
    header_end = grid.ys[grid.header_rows] + 1
    is_underlined = features.is_headed and is_crossed(region.rules, grid.top, header_end, grid.x0, grid.x1)
    if features.cols == 2:
        return "" if full >= 2 and (is_bold or is_underlined or region.framed) else "list"
    return "" if full + min(grid.header_rows, 1) >= 3 and features.density > 0.7 and features.aligned > 0.9 else "small"


def _has_records(features: _GridFeatures, grid: Grid, region: Region) -> cython.bint:
    """Whether labels stand over a column of amounts, or over one full row of figures, however they are drawn."""
    body = features.rows - grid.header_rows
    if body > 1:
        is_full = features.amounts == body or (features.amounts >= MOST * body and features.full * 2 > body)
        return is_full and features.aligned > 0.9
    labels: list[GridCell] = [cell for cell in features.filled if cell.row < grid.header_rows]
    if [cell for cell in labels if cell.lead.amount or cell.lead.is_long or cell.lead.width < cell.lead.size]:
        return False
    is_marked = len(region.rules) > 0 or False not in [cell.lead.bold for cell in labels]
    if not is_marked and [cell for cell in labels if len(cell.phrases) > 1]:  # Its lines may be rows.
        return False
    is_full = len(features.filled) - len(labels) == features.cols <= len(labels) + 1
    return is_full and features.figures >= 0.5 and (features.amounts > 0 or labels[-1].lead.bold)


def _is_chart(features: _GridFeatures, grid: Grid, region: Region, content: PageContent) -> cython.bint:
    """Whether vertical rules, curves or pictures lie across the cells. A regular grid tolerates more of them."""
    misplaced = _misplaced_share(grid, region)
    if features.density > MOST and features.aligned > 0.85 and features.stacked < 0.1:
        return misplaced > 0.4
    pictures = [image for image in content.images if not _is_watermark(image, features)]
    return misplaced > 0.2 or _drawn_share(grid, content.curves) + _drawn_share(grid, pictures) > 0.1


def _is_watermark(image: Shape, features: _GridFeatures) -> cython.bint:
    """Whether cells are printed over it. The labels in a picture of a chart are part of the picture."""
    over = [cell for cell in features.filled if min(x_overlap(cell.lead, image), y_overlap(cell.lead, image)) > 0]
    return len(over) >= MANY and features.aligned > MOST


def _misplaced_share(grid: Grid, region: Region) -> float:
    """The share of the vertical rules' length that is no column's edge, as the sides of a chart's bars are not."""
    vertical: Rule
    misplaced, total = 0.0, (grid.bottom - grid.top) / 2
    for vertical in between(region.verticals, grid.x0 + EDGE, grid.x1 - EDGE):
        length = min(vertical.end, grid.bottom) - max(vertical.start, grid.top)
        total += length
        if _is_between(vertical.at - EDGE, vertical.at + EDGE, grid.xs):
            misplaced += length
    return misplaced / total


def _drawn_share(grid: Grid, shapes: list[Shape]) -> float:
    """The share of the grid that shapes cover, other than a backdrop to all of it or a picture in a cell."""
    area = (grid.x1 - grid.x0) * (grid.bottom - grid.top)
    covered = 0.0
    for shape in shapes:
        width, height = x_overlap(shape, grid), y_overlap(shape, grid)
        if width <= 0 or height <= 0 or width * height >= 0.9 * area:
            continue
        is_in_column = _is_between(shape.x0 + OVERLAP, shape.x1 - OVERLAP, grid.xs)
        if not (is_in_column and _is_between(shape.top + OVERLAP, shape.bottom - OVERLAP, grid.ys)):
            covered += width * height / area
    return covered


def _is_between(start: float, end: float, edges: list[float]) -> cython.bint:
    """Whether an extent lies between two neighbouring edges."""
    return bisect_left(edges, start) >= bisect_left(edges, end)


def _alignment(filled: list[GridCell], grid: Grid) -> float:
    """The share of body cells that line up with the cell above them, by an edge or their centres."""
    above: list[GridCell | None] = [None] * len(grid.xs)
    pairs: cython.int = 0
    aligned: cython.int = 0
    for cell in filled:
        if cell.colspan > 1 or cell.row < grid.header_rows - 1:
            continue
        upper: GridCell | None = above[cell.col]
        above[cell.col] = cell
        if upper is not None:
            ems = INDENT if cell.col == 0 else HANG if cell.lead.is_numeric else FLUSH
            fits: cython.bint = misalignment(cell.lead, upper.lead) < ems * cell.lead.size
            pairs += 1 if fits or upper.row >= grid.header_rows else 0
            aligned += fits
    return aligned / max(pairs, 1)


def _is_typewritten(words: list[Word]) -> cython.bint:
    """A stamp up the side may be in any font."""
    return sum([word.style.mono or word.turn != 0 for word in words]) > 0.95 * len(words)


def _is_drawn_by_row(filled: list[GridCell]) -> cython.bint:
    """Whether the file draws the cells row after row, as it does not draw columns of text."""
    orders = [cell.lead.words[0].order for cell in filled]
    return sum(map(gt, orders, orders[1:])) * 8 <= len(filled)
