# cython: infer_types=True, auto_cpdef=True
"""Reads the tables that a tagged file declares, where the page bears them out."""

from operator import attrgetter

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.pagebeam.content.items import Rect, Word
from cython.cimports.pagebeam.tables.grid import Grid, GridCell, add_phrase, make_cell
from cython.cimports.pagebeam.tables.phrases import Phrase, make_phrase
from cython.cimports.pagebeam.tables.strips import make_strips
from cython.cimports.pagebeam.text.boxes import grow, x_overlap, y_overlap

from pagebeam.content.page import PageContent, TaggedRows
from pagebeam.tables.cells import compact
from pagebeam.tables.confidence import confidence

# PDFium takes longer to read a larger tree than to read its page. That is only worth it for a doubtful table.
QUICK = cython.declare(cython.int, 250)  # Pieces of marked content.
DOUBTFUL = cython.declare(cython.double, 0.7)
SLACK = cython.declare(cython.double, 3.0)  # Points by which the text of neighbouring cells may overlap.
LONGEST_CELL = cython.declare(cython.int, 20)  # Lines. A table with more in one cell only lays out the page.
SPARSEST = cython.declare(cython.int, 100)  # Cells for each phrase, as for any grid.
_BASELINE = attrgetter("baseline")


def prefer_tags(grids: list[Grid], phrases: list[Phrase], content: PageContent) -> tuple[list[Grid], list[Phrase]]:
    """The page's grids and phrases, once each sound tagged table has replaced the grids that were read in its place."""
    tables = content.tagged_tables() if _is_worth_reading(grids, phrases) else []
    if not tables:
        return grids, phrases
    phrases = _cut_at_cells(phrases, tables)
    texts: dict[int, list[Phrase]] = {}
    for phrase in phrases:
        texts.setdefault(phrase.words[0].mcid, []).append(phrase)
    for rows in tables:
        own: list[Phrase] = [
            phrase for row in rows for *_, mcids in row for id_ in mcids for phrase in texts.get(id_, ())
        ]
        grid: Grid | None = _read(rows, texts, len(own), grids) if len(own) > 2 else None
        if grid is None:
            continue
        rivals: list[Grid] = [other for other in grids if min(x_overlap(grid, other), y_overlap(grid, other)) > SLACK]
        held = set(own)
        # Tags that leave out some of the text in their box, or of a table that it overlaps, are incomplete.
        if not [phrase for phrase in phrases if phrase not in held and _is_in(phrase, [grid, *rivals])]:
            grids = [other for other in grids if other not in rivals] + [grid]
            for phrase in own:
                phrase.taken = True
    return grids, phrases


def _is_worth_reading(grids: list[Grid], phrases: list[Phrase]) -> cython.bint:
    """Whether the page has tags that may be sound, and they are few or a table is doubtful."""
    last: cython.int = -1
    for phrase in phrases:
        last = max(last, phrase.words[0].mcid)
    if last < 3:
        return False
    for grid in grids:
        for cell in grid.cells:
            if cell.phrases and cell.lead.is_numeric and cell.lead.words[0].mcid != cell.lead.words[-1].mcid:
                is_sign_apart = cell.lead.words[1].x0 - cell.lead.words[0].x1 > cell.lead.size
                if is_sign_apart and len(cell.lead.opening) == 1:  # The tags give the sign a cell of its own.
                    return False
    return last < QUICK or True in [confidence(grid) < DOUBTFUL for grid in grids]


def _is_in(phrase: Phrase, grids: list[Grid]) -> cython.bint:
    return True in [grid.x0 < phrase.centre < grid.x1 and grid.top < phrase.middle < grid.bottom for grid in grids]


def _cut_at_cells(phrases: list[Phrase], tables: list[TaggedRows]) -> list[Phrase]:
    owners = {mcid: mcids[0] for rows in tables for row in rows for *_, mcids in row for mcid in mcids}
    pieces: list[Phrase] = []
    for phrase in phrases:
        words: list[Word] = phrase.words
        start = 0
        for end in range(1, len(words) + 1):
            if end == len(words) or owners.get(words[end].mcid) != owners.get(words[start].mcid):
                piece = phrase if end - start == len(words) else make_phrase(words[start:end], phrase.line)
                piece.taken = phrase.taken
                pieces.append(piece)
                start = end
    return pieces


def _read(rows: TaggedRows, texts: dict[int, list[Phrase]], count: cython.int, grids: list[Grid]) -> Grid | None:
    """The grid of a table whose cells tile it, hold one value each, and lie on the page in their rows and columns."""
    cells: list[GridCell] = _place(rows, SPARSEST * count)
    if not cells:
        return None
    header_rows = len(rows)
    boxes: dict[GridCell, Rect] = {}
    cell: GridCell
    for cell, (is_header, _, _, mcids) in zip(cells, [tag for row in rows for tag in row], strict=True):
        phrases: list[Phrase] = sorted([phrase for mcid in mcids for phrase in texts.get(mcid, ())], key=_BASELINE)
        for strip in make_strips(phrases, []):
            box: Rect = boxes.setdefault(cell, Rect(strip.x0, strip.top, strip.x1, strip.bottom))
            grow(box, strip)
            for phrase in strip.phrases:
                add_phrase(cell, phrase)
        if phrases and not _is_one_value(cell):
            return None
        if phrases and not is_header:
            header_rows = min(header_rows, cell.row)
    width = max([cell.col + cell.colspan for cell in cells])
    xs = _edges([(cell.col, cell.colspan, box.x0, box.x1) for cell, box in boxes.items()], width)
    ys = _edges([(cell.row, cell.rowspan, box.top, box.bottom) for cell, box in boxes.items()], len(rows))
    if not (xs and ys):
        return None
    if header_rows in (0, len(rows)):  # Many files tag a header's cells as they do any other.
        header_rows = _rows_of_header(xs, ys, grids)
    grid: Grid = compact(xs, ys, cells, header_rows, True, True)
    grid.tagged = True
    return grid if len(grid.xs) > 2 and len(grid.ys) > 2 else None


def _place(rows: TaggedRows, limit: cython.int) -> list[GridCell]:
    """An empty cell for each tag, in the place that HTML would give it. There are none if they form no rectangle."""
    cells: list[GridCell] = []
    covered: set[tuple[int, int]] = set()
    width = area = 0
    for row in range(len(rows)):
        col = 0
        for _, rowspan, colspan, _ in rows[row]:
            while (row, col) in covered:
                col += 1
            cell = make_cell(row, col)
            cell.rowspan, cell.colspan = min(rowspan, len(rows) - row), colspan
            area += cell.rowspan * cell.colspan
            if area > limit:
                return []
            covered.update([(row + down, col + across) for down in range(cell.rowspan) for across in range(colspan)])
            cells.append(cell)
            width = max(width, col + cell.colspan)
    return cells if area == len(covered) == width * len(rows) else []


def _is_one_value(cell: GridCell) -> cython.bint:
    """Whether a cell is not a number's sign alone, a column of numbers, or a page's worth of text."""
    lines: list[Phrase] = cell.phrases
    if len(lines) == 1:
        return not (cell.lead.prefix or (cell.lead.single and cell.lead.opening in (")", ")%")))
    return len(lines) <= LONGEST_CELL and sum([line.amount for line in lines]) * 3 <= len(lines) * 2


def _edges(extents: list[tuple[int, int, float, float]], count: cython.int) -> list[float]:
    """The edges of `count` rows or columns, by each text's place, span, start and end. Empty if texts cross them."""
    starts, ends = [INFINITY] * (count + 1), [-INFINITY] * (count + 1)
    for place, span, start, end in extents:
        starts[place], ends[place + span] = min(starts[place], start), max(ends[place + span], end)
    for at in range(count):
        ends[at + 1] = max(ends[at + 1], ends[at])
        starts[count - at - 1] = min(starts[count - at - 1], starts[count - at])
    edges = []
    for at in range(count + 1):
        before, after = max(ends[at], starts[0]), min(starts[at], ends[count])
        if before > after + SLACK:
            return []
        edges.append((before + after) / 2)
    return edges


def _rows_of_header(xs: list[float], ys: list[float], grids: list[Grid]) -> cython.int:
    """How many rows lie in the header of the grid that the page's geometry gave."""
    for grid in grids:
        if grid.x0 < (xs[0] + xs[-1]) / 2 < grid.x1 and grid.top < (ys[0] + ys[1]) / 2 < grid.bottom:
            return len([at for at in range(len(ys) - 2) if (ys[at] + ys[at + 1]) / 2 < grid.ys[grid.header_rows]])
    return 0
