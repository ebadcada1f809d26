# cython: infer_types=True
"""Reads a region as a grid: its columns, its rows, and the cells that are merged."""

from itertools import accumulate

import cython
from cython.cimports.pagebeam.tables.borders import fences
from cython.cimports.pagebeam.tables.grid import Band, Column, Grid, GridCell, add_phrase, make_cell
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.regions import Region
from cython.cimports.pagebeam.tables.rules import Rule, between
from cython.cimports.pagebeam.tables.strips import Strip, extent

from pagebeam.tables.columns import find_columns
from pagebeam.tables.header import header_depth
from pagebeam.tables.labels import header_cells
from pagebeam.tables.rows import find_rows, tie_strips, wrap_evidence

# A table is walled if walls run along this share of its gutters, and twice this share of one.
WALLED = cython.declare(cython.double, 0.2)
SPARSEST = cython.declare(cython.int, 100)  # Cells for each phrase. More would let a grid outgrow its page's text.
SHORTEST_WALL = cython.declare(cython.double, 0.8)  # Ems. A shorter one is part of a glyph or a tick.


def read_grid(region: Region) -> Grid | None:
    """The grid of a region that has two strips or more, unless its text is only scattered."""
    strips: list[Strip] = region.strips
    left, right = extent(strips)
    walls: list[Rule] = between(region.walls, left, right)
    walls = [wall for wall in walls if _passes_text(wall, strips)]
    lanes = [walls[at] for at in range(len(walls)) if not at or walls[at].at > walls[at - 1].at]
    tie_strips(strips)
    depth: cython.int = header_depth(strips, region.rules)
    columns: list[Column] = find_columns(strips, depth, lanes)
    if len(strips) * len(columns) > SPARSEST * sum([len(strip.phrases) for strip in strips]):
        return None
    length: float = sum([wall.end - wall.start for wall in walls])
    walled = length > WALLED * (region.bottom - region.top) * max(2, len(columns) - 1)

    labels, ys = header_cells(strips[:depth], columns, region)
    header_rows: cython.int = len(ys)
    bands: list[Band]
    bands, by_rule = find_rows(strips[depth:], columns, region.rules, walled)
    rows: list[list[GridCell]] = []
    above = strips[depth - 1]
    for band in bands:
        ys.append(max(ys[-1], _edge_between(above, band.first, region.rules)) if ys else region.top)
        above = band.strips[-1]
        row = _row_cells(band.strips, len(ys) - 1, len(columns))
        if walled:
            row = _merge_across(row, columns, fences((band.first.middle + above.middle) / 2, columns, walls))
        rows.append(row)
    cells: list[GridCell] = _with_blanks(labels, header_rows, len(columns))
    cells += _merge_down(rows, bands, columns, walled) if by_rule else [cell for row in rows for cell in row]
    xs = [
        min(left, region.x0),
        *[_edge(columns[at - 1], columns[at]) for at in range(1, len(columns))],
        max(right, region.x1),
    ]
    ys.append(max(ys[-1], region.bottom))
    return _compact(xs, ys, cells, header_rows, region.framed or by_rule, walled)


@cython.cfunc
def _passes_text(wall: Rule, strips: list[Strip]) -> cython.bint:
    is_tall = wall.end - wall.start > SHORTEST_WALL * strips[0].size
    return is_tall and wall.start < strips[-1].middle and wall.end > strips[0].middle


@cython.cfunc
def _edge(left: Column, right: Column) -> float:
    return right.wall if right.wall >= 0 else (left.x1 + right.x0) / 2


@cython.cfunc
def _edge_between(above: Strip, below: Strip, rules: list[Rule]) -> float:
    drawn: list[Rule] = between(rules, above.middle, below.middle)
    return drawn[-1].at if drawn else (above.middle + below.middle) / 2


@cython.cfunc
def _with_blanks(labels: list[GridCell], rows: cython.int, cols: cython.int) -> list[GridCell]:
    """A header's cells in order, with an empty one wherever there is no label."""
    free = [True] * (rows * cols)
    for cell in labels:
        for row in range(cell.row, cell.row + cell.rowspan):
            for col in range(cell.col, cell.col + cell.colspan):
                free[row * cols + col] = False
    blanks = [make_cell(at // cols, at % cols) for at in range(rows * cols) if free[at]]
    return sorted(labels + blanks, key=_place)


def _place(cell: GridCell) -> tuple[int, int]:
    return cell.row, cell.col


@cython.cfunc
def _row_cells(strips: list[Strip], row: cython.int, count: cython.int) -> list[GridCell]:
    """A row's cells, empty ones too. Phrases that share a column share a cell."""
    owners: list[GridCell] = [make_cell(row, col) for col in range(count)]
    phrase: Phrase
    for strip in strips:
        for phrase in strip.phrases:
            cell = owners[phrase.first]
            cell.colspan = max(cell.colspan, phrase.last + 1 - phrase.first)
    cells: list[GridCell] = []
    for col in range(count):
        if cells and cells[-1].col + cells[-1].colspan > col:
            cell = cells[-1]
            cell.colspan = max(cell.colspan, col + owners[col].colspan - cell.col)
            owners[col] = cell
        else:
            cells.append(owners[col])
    for strip in strips:
        for phrase in strip.phrases:
            add_phrase(owners[phrase.first], phrase)
    return cells


@cython.cfunc
def _merge_across(cells: list[GridCell], columns: list[Column], fenced: list[bool]) -> list[GridCell]:
    """Where walls are left out round one text or none, the cells are one."""
    if True not in fenced and sum([len(cell.phrases) > 0 for cell in cells]) != 1:
        return cells
    merged: list[GridCell] = []
    start = 0
    texts: cython.int = 0
    whole = cells[0]
    for end in range(1, len(cells) + 1):
        last = cells[end - 1]
        if last.phrases or end == start + 1:
            whole = last
        texts += len(last.phrases) > 0
        if end < len(cells) and not fenced[cells[end].col] and columns[cells[end].col].wall >= 0:
            continue
        if texts <= 1:
            whole.col, whole.colspan = cells[start].col, last.col + last.colspan - cells[start].col
            merged.append(whole)
        else:
            merged += cells[start:end]
        start, texts = end, 0
    return merged


@cython.cfunc
def _merge_down(
    rows: list[list[GridCell]], bands: list[Band], columns: list[Column], walled: cython.bint
) -> list[GridCell]:
    """Joins cells to those above them where a rule leaves their column out."""
    cells: list[GridCell] = []
    above: list[GridCell | None] = [None] * len(columns)
    for band in bands:
        for col in range(len(columns)):
            column = columns[col]
            column.has_rules = column.has_rules or band.ruled[col]
    for index in range(len(rows)):
        row: list[GridCell] = rows[index]
        band = bands[index]
        may_merge = band.is_closed and False in band.ruled
        for cell in row:
            upper: GridCell | None = above[cell.col]
            is_open = may_merge and not band.ruled[cell.col]
            if is_open and upper is not None and _is_one(upper, cell, band, columns[cell.col]):
                upper.rowspan += 1
                for phrase in cell.phrases:
                    add_phrase(upper, phrase)
            else:
                cells.append(cell)
                above[cell.col] = cell
    return cells


@cython.cfunc
def _is_one(upper: GridCell, lower: GridCell, band: Band, column: Column) -> cython.bint:
    """Whether two cells with no rule between them are one."""
    if upper.colspan != lower.colspan or upper.row + upper.rowspan != lower.row:
        return False
    if not (upper.phrases and lower.phrases):
        return column.has_rules or len(upper.phrases) > 0
    last: Phrase = upper.phrases[-1]
    if last.figure and lower.lead.figure:
        return False
    evidence: cython.int = wrap_evidence(last, lower.lead, column)
    return evidence > 0 or (column.has_rules and (evidence > -2 or len(band.strips) > 1))


@cython.cfunc
def _compact(
    xs: list[float],
    ys: list[float],
    cells: list[GridCell],
    header_rows: cython.int,
    ruled: cython.bint,
    walled: cython.bint,
) -> Grid:
    """Drops the rows and columns in which no text starts. They are only parts of merged cells."""
    rows, cols = [False] * (len(ys) - 1), [False] * (len(xs) - 1)
    rows[0] = cols[0] = True
    for cell in cells:
        if cell.phrases:
            rows[cell.row] = cols[cell.col] = True
    if False in rows or False in cols:
        above, before = list(accumulate(rows, initial=0)), list(accumulate(cols, initial=0))
        for cell in cells:
            cell.rowspan = above[cell.row + cell.rowspan] - above[cell.row]
            cell.colspan = before[cell.col + cell.colspan] - before[cell.col]
            cell.row, cell.col = above[cell.row], before[cell.col]
        cells = sorted([cell for cell in cells if cell.rowspan and cell.colspan], key=_place)
        header_rows = above[header_rows]
        xs = [xs[col] for col in range(len(cols)) if cols[col]] + xs[-1:]
        ys = [ys[row] for row in range(len(rows)) if rows[row]] + ys[-1:]
    return Grid(xs, ys, cells, header_rows, ruled, walled)
