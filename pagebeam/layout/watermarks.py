# cython: infer_types=True, auto_cpdef=True
"""Sets watermarks aside, before they can cut through tables and columns."""

import cython
from cython.cimports.pagebeam.content.items import Line
from cython.cimports.pagebeam.text.boxes import x_overlap, y_overlap

from pagebeam.content.page import PageContent

_LARGE = cython.declare(cython.double, 28.0)  # Points.
_PALE = range(0x96, 0xF8)  # Of a colour's darkest channel. Paler is white, which is for text on a dark ground.
_SMALL_PRINT = cython.declare(cython.double, 12.0)  # Points: slanted text up to this size labels a chart.
_MAX_LARGE = 16  # A page with more large lines is a poster.


def split_watermarks(lines: list[Line], content: PageContent) -> tuple[list[Line], list[Line]]:
    """The watermarks, and the other lines. A watermark is two of: slanted, pale, and large across the page's text."""
    suspects = [line for line in lines if line.slanted or line.style.size >= _LARGE]
    if not suspects:
        return [], lines
    few = len(suspects) <= _MAX_LARGE
    marks: list[Line] = []
    for line in suspects:
        pale = min(bytes.fromhex(line.style.color[1:])) in _PALE and line.style.size > _SMALL_PRINT
        across = few and line.style.size >= _LARGE and _lies_across(line, lines, content)
        if int(line.slanted) + int(pale) + int(across) >= 2:
            marks.append(line)
    taken = set(marks)
    return marks, [line for line in lines if line not in taken]


def _lies_across(mark: Line, lines: list[Line], content: PageContent) -> cython.bint:
    if mark.slanted and mark.x0 < content.width / 2 < mark.x1 and mark.top < content.height / 2 < mark.bottom:
        return True
    smaller = (line for line in lines if 2 * line.style.size < mark.style.size)
    return any(min(x_overlap(mark, line), y_overlap(mark, line)) > 0.9 * line.style.size for line in smaller)
