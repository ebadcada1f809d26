# cython: infer_types=True, auto_cpdef=True
"""Sub- and superscripts that a file draws apart from their lines, as browsers do."""

import cython
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.text.boxes import grow
from cython.cimports.pagebeam.text.gutters import first_from

# In ems of the line.
_MAX_SIZE = cython.declare(float, 0.9)
_MAX_RISE = cython.declare(float, 0.6)
_MAX_DROP = cython.declare(float, 0.4)
_MAX_GAP = cython.declare(float, 0.4)
_MAX_WIDTH = cython.declare(float, 4.0)
_TOUCHING = cython.declare(float, 0.15)

_NEARBY_ROWS = cython.declare(cython.int, 2)  # Another column's row may lie between.
_MAX_WORDS = cython.declare(cython.int, 4)


def attach_scripts(rows: list[list[Line]]) -> list[list[Line]]:
    """Moves each script into the run that it touches. Rows go from top to bottom, and their runs from left to right."""
    found: cython.bint = False
    for at in range(len(rows)):
        row: list[Line] = rows[at]
        for run in row:
            if len(run.words) <= _MAX_WORDS and _attach_nearby(rows, at, run):
                found = True
    if found:
        rows = [kept for row in rows if (kept := [run for run in row if run.words])]
    return rows


def _attach_nearby(rows: list[list[Line]], at: cython.int, script: Line) -> cython.bint:
    for other in range(max(0, at - _NEARBY_ROWS), min(len(rows), at + _NEARBY_ROWS + 1)):
        row: list[Line] = rows[other]
        if other == at or abs(row[0].baseline - script.baseline) > script.style.size:
            continue
        index = max(0, first_from(row, script.x0) - 1)
        if _attach(row[index], script) or (index + 1 < len(row) and _attach(row[index + 1], script)):
            return True
    return False


def _attach(run: Line, script: Line) -> cython.bint:
    size: float = run.style.size
    if script.style.size >= _MAX_SIZE * size or script.x1 - script.x0 > _MAX_WIDTH * size or not run.words:
        return False
    if not -_MAX_DROP * size < run.baseline - script.baseline < _MAX_RISE * size:
        return False
    if max(script.x0 - run.x1, run.x0 - script.x1) > _MAX_GAP * size:
        return False
    words: list[Word] = run.words
    index: cython.int = first_from(words, script.x0)
    before: float = script.x0 - words[index - 1].x1 if index else size
    after: float = words[index].x0 - script.x1 if index < len(words) else size
    if min(before, after) < -_TOUCHING * size:
        return False
    first: Word = script.words[0]
    first.spaced = before > _TOUCHING * size
    if index < len(words):
        words[index].spaced = after > _TOUCHING * size
    for first in script.words:
        first.order = words[max(index - 1, 0)].order
    words[index:index] = script.words
    script.words = []
    grow(run, script)
    return True
