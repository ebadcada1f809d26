# cython: infer_types=True, auto_cpdef=True
"""Tells a gap that parts columns or cells from a wide space in justified prose, or after a bullet."""

import re
from typing import Any

import cython
from cython.cimports.pagebeam.content.items import Line, Rect, Word

# In ems.
_TOUCHING = cython.declare(float, 0.15)  # Runs this close are parts of one word.
_OVERPRINT = cython.declare(float, 0.5)  # Runs that overlap by more are separate texts.
_SPACE = cython.declare(float, 0.7)  # A gutter is wider than this.
_WIDE_SPACE = cython.declare(float, 1.35)  # A quad after a heading, or two typewriter spaces.
_STRETCHED_SPACE = cython.declare(float, 3.0)  # Justification in a narrow column goes this far.
_MARKER_GAP = cython.declare(float, 3.6)  # A half-inch tab after a bullet.
_NEIGHBOURHOOD = cython.declare(float, 3.2)  # How far up and down a gutter is followed.
_ALIGNED = cython.declare(float, 0.03)
_MAX_ROWS = cython.declare(cython.int, 6)

_MARKER = re.compile(r"[^\w\s$€£¥%(]|o|\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,5})[.)]|\[\d{1,3}\]|\d{1,2}(?:\.\d{1,2})+\.")
_PROSE = re.compile(r"\W*[^\W\d]")


def line_end(rows: list[list[Line]], at: cython.int, start: cython.int) -> cython.int:
    """Where the line ends that starts with this run of a row. Rows go downwards, and their runs from left to right."""
    row: list[Line] = rows[at]
    end: cython.int = start + 1
    while end < len(row) and _joins(rows, at, row[end - 1], row[end], end == start + 1):
        end += 1
    return end


def first_from(boxes: list[Any], x: float) -> cython.int:
    """The index of the first box that starts after x. `bisect` would make a float of each box that it tries."""
    low: cython.int = 0
    high: cython.int = len(boxes)
    while low < high:
        middle: cython.int = (low + high) // 2
        box: Rect = boxes[middle]
        if box.x0 <= x:
            low = middle + 1
        else:
            high = middle
    return low


def _joins(rows: list[list[Line]], at: cython.int, left: Line, right: Line, opening: cython.bint) -> cython.bint:
    """Whether two neighbouring runs are one line. `opening` says that the left one starts it."""
    last: Word = left.words[-1]
    first: Word = right.words[0]
    size: float = max(left.style.size, right.style.size)
    gap: float = (right.x0 - left.x1) / size
    if gap < -_OVERPRINT or gap > _MARKER_GAP:
        return False
    if gap <= _SPACE:
        if first.order != last.order + 1:
            first.spaced = gap > _TOUCHING or last.is_cut
        return True
    if opening and len(left.words) == 1 and _is_marker(last.text, first.text):
        return True
    if gap > _STRETCHED_SPACE:
        return False
    above: cython.int = _gutter_support(rows, at, -1, left, right)
    below: cython.int = _gutter_support(rows, at, 1, left, right)
    if max(above, 0) + max(below, 0) >= 2:
        return False
    if gap <= _WIDE_SPACE:
        return abs(first.order - last.order) == 1 or above < 0 or below < 0
    # Justification stretches all of a line's spaces alike, so its runs are single words.
    return (above < 0 or below < 0) and len(left.words) <= 2 and len(right.words) <= 2


def _is_marker(text: str, following: str) -> cython.bint:
    may_be = text[-1] in ".)]" or (len(text) == 1 and (text == "o" or not text[0].isalnum()))
    if following[0].isdecimal() or not may_be:  # As in most cells, and quick to tell.
        return False
    return _MARKER.fullmatch(text) is not None and _PROSE.match(following) is not None


@cython.cfunc
def _gutter_support(rows: list[list[Line]], at: cython.int, step: cython.int, left: Line, right: Line) -> cython.int:
    """How strongly the rows above or below show that the gap is part of a gutter, or -1 if text closes it at once.

    A row that leaves the gap open between texts counts once, and twice if one of them is aligned with the gap's edge.
    """
    size: float = max(left.style.size, right.style.size)
    x0: float = left.x1
    x1: float = right.x0
    support: cython.int = 0
    for _ in range(_MAX_ROWS):
        at += step
        if not 0 <= at < len(rows):
            break
        row: list[Line] = rows[at]
        if abs(row[0].baseline - left.baseline) > _NEIGHBOURHOOD * size:
            break
        index: cython.int = first_from(row, (x0 + x1) / 2)
        before: float = row[index - 1].x1 if index else -1e9
        after: float = row[index].x0 if index < len(row) else 1e9
        x0, x1 = max(x0, before), min(x1, after)
        if x1 - x0 < _SPACE * size:
            return support or -1
        if after - before < 2 * _MARKER_GAP * size:
            support += 1
        if min(abs(after - right.x0), abs(before - left.x1)) < _ALIGNED * size:
            support += 1
    return support
