# cython: infer_types=True
"""Decides whether a grid is a table. The fewer rules it has, the more its text must show."""

from bisect import bisect_left

import cython
from cython.cimports.pagebeam.content.items import Shape, Word
from cython.cimports.pagebeam.tables.grid import Grid, GridCell
from cython.cimports.pagebeam.tables.phrases import Phrase, misalignment
from cython.cimports.pagebeam.tables.regions import Region, Sheet
from cython.cimports.pagebeam.tables.rules import Rule, between, is_crossed

from pagebeam.content.page import PageContent
from pagebeam.tables.growth import has_caption
from pagebeam.tables.lookalikes import has_long_labels, is_contents, is_justified

# Points from an edge, within which a wall is a double line or a cell's padding.
EDGE = cython.declare(cython.double, 9.0)  # Points from an edge, within which a wall is a double line or padding.
OVERLAP = cython.declare(cython.double, 3.0)  # Points by which a picture in a cell may pass its edges.
# In ems.
INDENT = cython.declare(cython.double, 3.0)  # By which the labels of rows may be out of line.
HANG = cython.declare(cython.double, 1.0)  # By which numbers may, whose signs hang.
FLUSH = cython.declare(cython.double, 0.4)  # By which other cells may.
SYMBOL = cython.declare(cython.double, 1.5)  # A narrower cell holds a letter or a sign, as those of a matrix do.
# Shares of a grid's cells.
MOST = cython.declare(cython.double, 0.75)  # Enough to say what kind they are.
NUMERIC = cython.declare(cython.double, 0.6)  # With more figures than this, little else needs showing.
SPARSE = cython.declare(cython.double, 0.5)  # With fewer filled, they are likelier a drawing's labels.


@cython.final
@cython.no_gc
@cython.cclass
class _Survey:
    """What a grid's text shows. Shares are of its filled cells, unless they say otherwise."""

    rows: cython.int
    cols: cython.int
    filled: list[GridCell]
    density: float  # The share of the grid that is filled.
    figures: float  # Of the body's cells beyond the first column, dashes apart.
    stacked: float  # With one figure above another, which no table's cell has.
    aligned: float
    full: cython.int  # Rows with a label and a value.
    is_headed: cython.bint
    is_orderly: cython.bint  # Enough so for a caption to settle any doubt.

    def __init__(self, grid: Grid) -> None:
        self.rows, self.cols = len(grid.ys) - 1, len(grid.xs) - 1
        cells: list[GridCell] = grid.cells
        self.filled = [cell for cell in cells if cell.phrases]
        area = values = figures = stacked = labels = self.full = 0
        labelled = -1
        for cell in self.filled:
            area += cell.rowspan * cell.colspan
            labels += cell.colspan if cell.row == 0 else 0
            if cell.lead.figure and len(cell.phrases) > 1:
                second: Phrase = cell.phrases[1]
                stacked += second.figure
            if cell.col == 0:
                labelled = cell.row
            elif cell.row >= grid.header_rows:
                if not cell.lead.blank:
                    values, figures = values + 1, figures + cell.lead.figure
                self.full += labelled == cell.row
                labelled = -1
        self.density = area / (self.rows * self.cols)
        self.figures, self.stacked = figures / max(values, 1), stacked / len(self.filled)
        self.aligned = _alignment(self.filled, grid)
        is_numbered_title = self.cols == 2 and self.filled[0].lead.amount
        self.is_headed = grid.header_rows > 0 and labels >= max(2, self.cols - 1) and not is_numbered_title
        self.is_orderly = self.full >= 2 and self.aligned > 0.7 and self.density > 0.6


def objection(grid: Grid, region: Region, sheet: Sheet, content: PageContent) -> str:
    """What the grid is instead of a table, or nothing."""
    rows = len(grid.ys) - 1
    if rows < 2:
        return "one row"
    if len(grid.xs) == 2:
        return "" if _is_boxed_list(grid, region) else "one column"
    survey = _Survey(grid)
    if survey.density < SPARSE and not survey.is_headed and survey.full * 2 < rows:
        return "sparse"
    if grid.walled and region.framed and len(region.rules) > 2:
        is_ragged = survey.aligned < 0.6 and (survey.density < 0.8 or not survey.is_headed)
        reason = "diagram" if is_ragged or not (survey.full or survey.is_headed) else ""
    else:
        reason = _other_text(survey, region, content) or _too_little(survey, grid, region)
        may_be_table = survey.is_orderly and (region.framed or _is_drawn_by_row(survey.filled))
        if reason and may_be_table and has_caption(region, sheet):
            reason = ""
    return reason or ("chart" if _is_chart(survey, grid, region, content) else "")


@cython.cfunc
def _is_boxed_list(grid: Grid, region: Region) -> cython.bint:
    """Whether a single column has four short rows or more, each between two rules as wide as itself."""
    rows = len(grid.ys) - 1
    boxed = [y for y in grid.ys if is_crossed(region.rules, y - 1, y + 1, grid.x0, grid.x1)]
    return len(region.walls) >= 2 and 4 <= rows < len(boxed) and len(region.strips) < 1.5 * rows


@cython.cfunc
def _other_text(survey: _Survey, region: Region, content: PageContent) -> str:
    """What else is set in columns."""
    if survey.aligned < MOST:
        return "ragged"
    if is_contents(region):
        return "contents"
    return "code" if _is_code(survey, content) else ""


@cython.cfunc
def _is_code(survey: _Survey, content: PageContent) -> cython.bint:
    """Whether the cells are in a typewriter font, and are not the numbers of a page that is all in one."""
    texts = typed = 0
    phrase: Phrase
    for cell in survey.filled:
        for phrase in cell.phrases:
            if cell.col or not phrase.figure:  # A listing's line numbers are in any font.
                texts, typed = texts + 1, typed + phrase.line.style.mono
    return typed > MOST * texts and not (survey.figures > 0.4 and _is_typewritten(content.words))


@cython.cfunc
def _too_little(survey: _Survey, grid: Grid, region: Region) -> str:
    """What text that lines up is, if it has too little of a table."""
    filled, full = survey.filled, survey.full
    is_bold = survey.is_headed and filled[0].lead.bold and filled[1].lead.bold and not filled[-1].lead.bold
    if region.framed and (full >= 2 or survey.is_headed) and (is_bold or len(region.rules) >= 3):
        return ""
    if survey.density < SPARSE:
        return "sparse"
    if survey.figures > NUMERIC:
        if region.framed and full and (survey.is_headed or full * 2 >= survey.rows):
            return ""
        is_enough = full >= 3 or (full >= 2 and survey.cols >= 3 and grid.header_rows)
        return "" if is_enough else "small"
    if has_long_labels(region.strips) or not _is_drawn_by_row(filled):
        return "columns of text"
    if not region.framed and is_justified(region.strips):
        return "justified"
    if not region.framed and sum([cell.lead.width < SYMBOL * cell.lead.size for cell in filled]) > MOST * len(filled):
        return "symbols"
    is_underlined = survey.is_headed and is_crossed(
        region.rules, grid.top, grid.ys[grid.header_rows] + 1, grid.x0, grid.x1
    )
    if survey.cols == 2:
        return "" if full >= 2 and (is_bold or is_underlined or region.framed) else "list"
    return "" if full + min(grid.header_rows, 1) >= 3 and survey.density > 0.7 and survey.aligned > 0.9 else "small"


@cython.cfunc
def _is_chart(survey: _Survey, grid: Grid, region: Region, content: PageContent) -> cython.bint:
    """Whether stray walls, curves or pictures lie across the cells. A regular grid is given more benefit of doubt."""
    stray = _stray_share(grid, region)
    if survey.density > MOST and survey.aligned > 0.85 and survey.stacked < 0.1:
        return stray > 0.4
    return stray > 0.2 or _drawn_share(grid, content.curves) + _drawn_share(grid, content.images) > 0.1


@cython.cfunc
def _stray_share(grid: Grid, region: Region) -> float:
    """The share of the walls' length that is no column's edge, as the sides of a chart's bars are not."""
    stray, total = 0.0, (grid.bottom - grid.top) / 2
    wall: Rule
    for wall in between(region.walls, grid.x0 + EDGE, grid.x1 - EDGE):
        length = min(wall.end, grid.bottom) - max(wall.start, grid.top)
        total += length
        if _is_between(wall.at - EDGE, wall.at + EDGE, grid.xs):
            stray += length
    return stray / total


@cython.cfunc
def _drawn_share(grid: Grid, shapes: list[Shape]) -> float:
    """The share of the grid that shapes cover, other than a backdrop to all of it or a picture in a cell."""
    area = (grid.x1 - grid.x0) * (grid.bottom - grid.top)
    covered = 0.0
    for shape in shapes:
        width = min(shape.x1, grid.x1) - max(shape.x0, grid.x0)
        height = min(shape.bottom, grid.bottom) - max(shape.top, grid.top)
        if width <= 0 or height <= 0 or width * height >= 0.9 * area:
            continue
        is_in_column = _is_between(shape.x0 + OVERLAP, shape.x1 - OVERLAP, grid.xs)
        if not (is_in_column and _is_between(shape.top + OVERLAP, shape.bottom - OVERLAP, grid.ys)):
            covered += width * height / area
    return covered


@cython.cfunc
def _is_between(start: float, end: float, edges: list[float]) -> cython.bint:
    """Whether an extent lies between two neighbouring edges."""
    return bisect_left(edges, start) >= bisect_left(edges, end)


@cython.cfunc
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
            ems = INDENT if cell.col == 0 else HANG if cell.lead.figure else FLUSH
            fits: cython.bint = misalignment(cell.lead, upper.lead) < ems * cell.lead.size
            pairs += fits or upper.row >= grid.header_rows
            aligned += fits
    return aligned / max(pairs, 1)


@cython.cfunc
def _is_typewritten(words: list[Word]) -> cython.bint:
    return sum([word.style.mono for word in words]) > 0.95 * len(words)


@cython.cfunc
def _is_drawn_by_row(filled: list[GridCell]) -> cython.bint:
    """Whether the file draws the cells row after row, as it does not draw columns of text."""
    steps_back: cython.int = 0
    for at in range(1, len(filled)):
        before: Word = filled[at - 1].lead.words[0]
        word: Word = filled[at].lead.words[0]
        steps_back += word.order < before.order
    return steps_back * 8 <= len(filled)
