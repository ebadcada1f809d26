# cython: infer_types=True, auto_cpdef=True
"""Reads a table that is still to be filled in: a row of labels over empty boxes."""

from bisect import bisect

import cython
from cython.cimports.pagebeam.tables.grid import Grid, GridCell, add_phrase, make_cell
from cython.cimports.pagebeam.tables.regions import Region, SearchSpace
from cython.cimports.pagebeam.tables.rules import SNAP
from cython.cimports.pagebeam.tables.strips import Strip, make_strips

LARGEST = cython.declare(cython.int, 2000)  # Cells. More would let a grid outgrow its page's text.


def blank_form(lattice: Region, space: SearchSpace) -> Grid | None:
    """The grid of a lattice whose first row has labels, and whose other rows have room for text but hold none."""
    xs = [rule.at for rule in lattice.verticals if rule.end - rule.start > lattice.bottom - lattice.top - 2 * SNAP]
    ys = [rule.at for rule in lattice.rules if rule.end - rule.start > lattice.x1 - lattice.x0 - 2 * SNAP]
    rows, cols = len(ys) - 1, len(xs) - 1
    if rows < 3 or cols < 2 or rows * cols > LARGEST or space.within(xs[0], ys[1], xs[-1], ys[-1]):
        return None
    strips: list[Strip] = make_strips(space.within(xs[0], ys[0], xs[-1], ys[1]), lattice.verticals)
    if not strips or min([ys[row + 1] - ys[row] for row in range(rows)]) < strips[0].size:
        return None
    cells: list[GridCell] = [make_cell(row, col) for row in range(rows) for col in range(cols)]
    for strip in strips:
        for phrase in strip.phrases:
            add_phrase(cells[bisect(xs, phrase.centre, 1, cols) - 1], phrase)
    labels = [cell for cell in cells[:cols] if cell.phrases]
    return Grid(xs, ys, cells, 1, True, True) if len(labels) >= max(2, cols - 1) else None
