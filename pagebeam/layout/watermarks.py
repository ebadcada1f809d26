# cython: infer_types=True, auto_cpdef=True
"""Sets watermarks aside, before they can cut through tables and columns."""

import cython
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.text.boxes import x_overlap, y_overlap

from pagebeam.content.page import PageContent
from pagebeam.text.lines import build_lines

_LARGE = cython.declare(cython.double, 28.0)  # Points.
_PALE = range(0x96, 0xF8)  # Of a colour's darkest channel. Paler is white, which is for text on a dark ground.
_SMALL_PRINT = cython.declare(cython.double, 12.0)  # Points: slanted text up to this size labels a chart.
_MAX_LARGE = 16  # A page with more large lines is a poster.


def split_watermarks(content: PageContent) -> tuple[list[Line], list[Word]]:
    """The watermarks, and the other words. A watermark is two of: slanted, pale, and large across the page's text.

    Its line is built apart from the others, or it would take in the small words beside it.
    """
    words: list[Word] = content.words
    suspects: list[Line] = build_lines([word for word in words if word.slanted or word.style.size >= _LARGE])
    few = len(suspects) <= _MAX_LARGE
    marks: list[Line] = []
    for line in suspects:
        pale = min(bytes.fromhex(line.style.color[1:])) in _PALE and line.style.size > _SMALL_PRINT
        across = few and line.style.size >= _LARGE and _lies_across(line, words, content)
        if int(line.slanted) + int(pale) + int(across) >= 2:
            marks.append(line)
    taken = {word for line in marks for word in line.words}
    return marks, [word for word in words if word not in taken] if marks else words


def _lies_across(mark: Line, words: list[Word], content: PageContent) -> cython.bint:
    if mark.slanted and mark.x0 < content.width / 2 < mark.x1 and mark.top < content.height / 2 < mark.bottom:
        return True
    smaller = (word for word in words if 2 * word.style.size < mark.style.size)
    return any(min(x_overlap(mark, word), y_overlap(mark, word)) > 0.9 * word.style.size for word in smaller)
