"""Keeps PDFium from taking a text for a copy of its neighbour.

PDFium skips a text whose box overlaps that of one just before it, if they have the same glyphs and font size. That
reads overprinted text once. But where each glyph is a text of its own, it also drops the second f of an italic "ff",
and most double letters at a slant. So such a neighbour's size is changed, by too little to show.
"""

from typing import Any

import cython
from cython.cimports.libc.math import hypot
from cython.cimports.pagebeam.content.items import Rect
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.native import Handle, Matrix, PlacedText

LOOK_BACK = cython.declare(cython.int, 5)  # PDFium looks for a text's copy among so many before it.
SAME_SIDE = cython.declare(cython.double, 0.01)  # In points.
NUDGE = cython.declare(cython.double, 2.0**-22)  # The least share of a size that a 32-bit float surely keeps.
# In ems.
LEVEL = cython.declare(cython.double, 0.02)
MIN_ADVANCE = cython.declare(cython.double, 0.15)  # Of the narrowest letters. A level copy is nearer.
MAX_SHADOW = cython.declare(cython.double, 0.6)  # How far a shadow falls. The next line is further.


@cython.final
@cython.cclass
class Neighbours:
    """Takes a page's texts as they are drawn, with their boxes."""

    def __init__(self) -> None:
        self._latest: Any  # A ring of PlacedText.
        self._count = 0

    def note(self, text: Handle, box: Rect) -> None:
        size: float = 0
        index: cython.Py_ssize_t
        for index in range(max(0, self._count - LOOK_BACK), self._count):
            other: PlacedText = self._latest[index % LOOK_BACK]
            if _may_be_copy(box, other) and abs(_size(text) - _size(other.handle)) < abs(_size(text)) / 1000:
                if not _are_apart(text, other.handle):
                    size = _size(other.handle)  # A true copy, of a text that may have been changed.
                    break
                size = _size(text) * (1 + NUDGE * (1 + self._count % (LOOK_BACK + 1)))
        if size:
            native.FPDFTextObj_SetFontSize(text, size)
        self._latest[self._count % LOOK_BACK] = PlacedText(text, box.x0, box.top, box.x1, box.bottom)
        self._count += 1


@cython.cfunc
@cython.inline
def _may_be_copy(box: Rect, other: PlacedText) -> cython.bint:
    across: float = box.x0 - other.x0
    down: float = box.top - other.top
    is_alike: cython.bint = abs(box.x1 - other.x1 - across) + abs(box.bottom - other.bottom - down) < SAME_SIDE
    return is_alike and abs(across) < box.x1 - box.x0 and abs(down) < box.bottom - box.top


@cython.cfunc
def _size(text: Handle) -> float:
    size: cython.float = 0
    native.FPDFTextObj_GetFontSize(text, cython.address(size))
    return size


@cython.cfunc
def _are_apart(text: Handle, other: Handle) -> cython.bint:
    m = cython.declare(Matrix)
    n = cython.declare(Matrix)
    native.FPDFPageObj_GetMatrix(text, cython.address(m))
    native.FPDFPageObj_GetMatrix(other, cython.address(n))
    em: float = abs(_size(text) * (m.a * m.d - m.b * m.c))  # The other two measures are scaled alike.
    along: float = abs((m.e - n.e) * m.d - (m.f - n.f) * m.c)
    across: float = abs((m.f - n.f) * m.a - (m.e - n.e) * m.b)
    distance: float = hypot(along, across)
    return distance > (MIN_ADVANCE if across < LEVEL * em else MAX_SHADOW) * em
