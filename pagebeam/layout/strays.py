"""Sub- and superscripts that a file draws apart from their lines, as browsers do."""

import cython
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.layout.gutters import first_from
from cython.cimports.pagebeam.layout.parts import grow

# In ems of the line.
_MAX_SIZE = cython.declare(float, 0.9)
_MAX_RISE = cython.declare(float, 0.6)
_MAX_DROP = cython.declare(float, 0.4)
_MAX_GAP = cython.declare(float, 0.4)
_MAX_WIDTH = cython.declare(float, 4.0)
_TOUCHING = cython.declare(float, 0.15)

_NEARBY_ROWS = cython.declare(cython.int, 2)  # Another column's row may lie between.
_MAX_WORDS = cython.declare(cython.int, 4)


def adopt_strays(rows: list[list[Line]]) -> list[list[Line]]:
    """Moves each stray into the run that it touches. Rows go from top to bottom, and their runs from left to right."""
    found: cython.bint = False
    at: cython.Py_ssize_t
    for at in range(len(rows)):
        row: list[Line] = rows[at]
        for run in row:
            if len(run.words) <= _MAX_WORDS and _adopt_nearby(rows, at, run):
                found = True
    if found:
        rows = [kept for row in rows if (kept := [run for run in row if run.words])]
    return rows


@cython.cfunc
def _adopt_nearby(rows: list[list[Line]], at: cython.Py_ssize_t, stray: Line) -> cython.bint:
    other: cython.Py_ssize_t
    index: cython.Py_ssize_t
    for other in range(max(0, at - _NEARBY_ROWS), min(len(rows), at + _NEARBY_ROWS + 1)):
        row: list[Line] = rows[other]
        if other == at or abs(row[0].baseline - stray.baseline) > stray.style.size:
            continue
        index = max(0, first_from(row, stray.x0) - 1)
        if _adopt(row[index], stray) or (index + 1 < len(row) and _adopt(row[index + 1], stray)):
            return True
    return False


@cython.cfunc
def _adopt(run: Line, stray: Line) -> cython.bint:
    size: float = run.style.size
    if stray.style.size >= _MAX_SIZE * size or stray.x1 - stray.x0 > _MAX_WIDTH * size or not run.words:
        return False
    if not -_MAX_DROP * size < run.baseline - stray.baseline < _MAX_RISE * size:
        return False
    if max(stray.x0 - run.x1, run.x0 - stray.x1) > _MAX_GAP * size:
        return False
    words: list[Word] = run.words
    index: cython.Py_ssize_t = first_from(words, stray.x0)
    before: float = stray.x0 - words[index - 1].x1 if index else size
    after: float = words[index].x0 - stray.x1 if index < len(words) else size
    if min(before, after) < -_TOUCHING * size:
        return False
    first: Word = stray.words[0]
    first.spaced = before > _TOUCHING * size
    if index < len(words):
        words[index].spaced = after > _TOUCHING * size
    for first in stray.words:
        first.order = words[max(index - 1, 0)].order
    words[index:index] = stray.words
    stray.words = []
    grow(run, stray)
    return True
