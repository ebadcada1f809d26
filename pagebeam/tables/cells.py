# cython: infer_types=True, auto_cpdef=True
"""Reads a region as a grid: its columns, its rows, and the cells that are merged."""

from itertools import accumulate
from operator import attrgetter

import cython
from cython.cimports.pagebeam.tables.borders import closed_sides
from cython.cimports.pagebeam.tables.grid import Column, Grid, GridCell, RowBand, add_phrase, make_cell
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.regions import Region
from cython.cimports.pagebeam.tables.rules import Rule, between
from cython.cimports.pagebeam.tables.strips import Strip, extent

from pagebeam.tables.columns import find_columns
from pagebeam.tables.header_cells import header_cells
from pagebeam.tables.header_depth import header_depth
from pagebeam.tables.row_groups import span_groups
from pagebeam.tables.rows import find_rows, tie_strips, wrap_evidence

# A table `has_verticals` if they run along this share of its gutters, and twice this share of one.
VERTICAL_SHARE = cython.declare(cython.double, 0.2)
SPARSEST = cython.declare(cython.int, 100)  # Cells for each phrase. More would let a grid outgrow its page's text.
SHORTEST_VERTICAL = cython.declare(cython.double, 0.8)  # Ems. A shorter one is part of a glyph or a tick.
_PLACE = attrgetter("row", "col")


def read_grid(region: Region) -> Grid | None:
    """The grid of a region that has two strips or more, unless its text is only scattered."""
    strips: list[Strip] = region.strips
    left, right = extent(strips)
    verticals: list[Rule] = between(region.verticals, left, right)
    verticals = [vertical for vertical in verticals if _passes_text(vertical, strips)]
    lanes = [verticals[at] for at in range(len(verticals)) if not at or verticals[at].at > verticals[at - 1].at]
    tie_strips(strips)
    depth: cython.int = header_depth(strips, region.rules)
    columns: list[Column] = find_columns(strips, depth, lanes)
    if len(strips) * len(columns) > SPARSEST * sum([len(strip.phrases) for strip in strips]):
        return None
    length: float = sum([vertical.end - vertical.start for vertical in verticals])
    has_verticals = length > VERTICAL_SHARE * (region.bottom - region.top) * max(2, len(columns) - 1)

    labels, ys = header_cells(strips[:depth], columns, region)
    header_rows: cython.int = len(ys)
    bands, by_rule = find_rows(strips[depth:], columns, region.rules, has_verticals)
    band: RowBand
    rows: list[list[GridCell]] = []
    above = strips[depth - 1]
    for band in bands:
        ys.append(max(ys[-1], _edge_between(above, band.first, region.rules)) if ys else region.top)
        above = band.strips[-1]
        row = _row_cells(band.strips, len(ys) - 1, len(columns))
        if has_verticals:
            row = _merge_across(row, columns, closed_sides((band.first.middle + above.middle) / 2, columns, verticals))
        rows.append(row)
    cells: list[GridCell] = _with_blanks(labels, header_rows, len(columns))
    body = _merge_down(rows, bands, columns, has_verticals) if by_rule else [cell for row in rows for cell in row]
    cells += span_groups(body, bands, len(columns))
    xs = [
        min(left, region.x0),
        *[_edge(columns[at - 1], columns[at]) for at in range(1, len(columns))],
        max(right, region.x1),
    ]
    ys.append(max(ys[-1], region.bottom))
    return compact(xs, ys, cells, header_rows, region.framed or by_rule, has_verticals)


def _passes_text(vertical: Rule, strips: list[Strip]) -> cython.bint:
    is_tall = vertical.end - vertical.start > SHORTEST_VERTICAL * strips[0].size
    return is_tall and vertical.start < strips[-1].middle and vertical.end > strips[0].middle


@cython.cfunc
def _edge(left: Column, right: Column) -> float:
    return right.rule_x if right.rule_x >= 0 else (left.x1 + right.x0) / 2


@cython.cfunc
def _edge_between(above: Strip, below: Strip, rules: list[Rule]) -> float:
    drawn: list[Rule] = between(rules, above.middle, below.middle)
    return drawn[-1].at if drawn else (above.middle + below.middle) / 2


def _with_blanks(labels: list[GridCell], rows: cython.int, cols: cython.int) -> list[GridCell]:
    """A header's cells in order, with an empty one wherever there is no label."""
    free = [True] * (rows * cols)
    for cell in labels:
        for row in range(cell.row, cell.row + cell.rowspan):
            for col in range(cell.col, cell.col + cell.colspan):
                free[row * cols + col] = False
    blanks = [make_cell(at // cols, at % cols) for at in range(rows * cols) if free[at]]
    return sorted(labels + blanks, key=_PLACE)


def _row_cells(strips: list[Strip], row: cython.int, count: cython.int) -> list[GridCell]:
    """A row's cells, empty ones too. Phrases that share a column share a cell."""
    owners: list[GridCell] = [make_cell(row, col) for col in range(count)]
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


def _merge_across(cells: list[GridCell], columns: list[Column], closed: list[bool]) -> list[GridCell]:
    """Merges neighbouring cells that no vertical rule separates, if at most one of them has text."""
    if True not in closed and sum([len(cell.phrases) > 0 for cell in cells]) != 1:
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
        if end < len(cells) and not closed[cells[end].col] and columns[cells[end].col].rule_x >= 0:
            continue
        if texts <= 1:
            whole.col, whole.colspan = cells[start].col, last.col + last.colspan - cells[start].col
            merged.append(whole)
        else:
            merged += cells[start:end]
        start, texts = end, 0
    return merged


def _merge_down(
    rows: list[list[GridCell]], bands: list[RowBand], columns: list[Column], has_verticals: cython.bint
) -> list[GridCell]:
    """Joins cells to those above them where a rule leaves their column out."""
    cells: list[GridCell] = []
    above: list[GridCell | None] = [None] * len(columns)
    for col in range(len(columns)):
        columns[col].has_rules = True in [band.ruled[col] for band in bands]
    for index in range(len(rows)):
        row: list[GridCell] = rows[index]
        band = bands[index]
        may_merge = band.is_closed and False in band.ruled
        for cell in row:
            upper: GridCell | None = above[cell.col]
            is_open = may_merge and not band.ruled[cell.col]
            is_open = is_open and upper is not None and (has_verticals or len(upper.phrases) + len(cell.phrases) > 0)
            if is_open and upper is not None and _is_one(upper, cell, band, columns[cell.col]):
                upper.rowspan += 1
                for phrase in cell.phrases:
                    add_phrase(upper, phrase)
            else:
                cells.append(cell)
                above[cell.col] = cell
    return cells


def _is_one(upper: GridCell, lower: GridCell, band: RowBand, column: Column) -> cython.bint:
    """Whether two cells with no rule between them are one."""
    if upper.colspan != lower.colspan or upper.row + upper.rowspan != lower.row:
        return False
    if not (upper.phrases and lower.phrases):
        return column.has_rules or len(upper.phrases) > 0
    last: Phrase = upper.phrases[-1]
    if last.is_numeric and lower.lead.is_numeric:
        return False
    evidence: cython.int = wrap_evidence(last, lower.lead, column)
    is_next = lower.lead.words[0].order == last.words[-1].order + 1
    return evidence > 0 or (column.has_rules and is_next and (evidence > -2 or len(band.strips) > 1))


def compact(
    xs: list[float],
    ys: list[float],
    cells: list[GridCell],
    header_rows: cython.int,
    ruled: cython.bint,
    has_verticals: cython.bint,
) -> Grid:
    """Drops the rows and columns in which no text starts. They are only parts of merged cells."""
    rows, cols = [False] * (len(ys) - 1), [False] * (len(xs) - 1)
    for cell in cells:
        if cell.phrases:
            rows[cell.row] = cols[cell.col] = True
    if False in rows or False in cols:
        above, before = list(accumulate(rows, initial=0)), list(accumulate(cols, initial=0))
        for cell in cells:
            cell.rowspan = above[cell.row + cell.rowspan] - above[cell.row]
            cell.colspan = before[cell.col + cell.colspan] - before[cell.col]
            cell.row, cell.col = above[cell.row], before[cell.col]
        cells = sorted([cell for cell in cells if cell.rowspan and cell.colspan], key=_PLACE)
        header_rows = above[header_rows]
        xs = xs[:1] + [xs[col] for col in range(len(cols)) if cols[col]][1:] + xs[-1:]
        ys = ys[:1] + [ys[row] for row in range(len(rows)) if rows[row]][1:] + ys[-1:]
    return Grid(xs, ys, cells, header_rows, ruled, has_verticals)
