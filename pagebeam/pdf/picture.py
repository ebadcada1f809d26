"""A small rendering of part of a page, which shows what a text leaves on it."""

import ctypes
from collections.abc import Iterable
from math import ceil

import cython
from cython.cimports.pagebeam.content.items import Rect
from pypdfium2 import raw

from pagebeam.content.page import PageContent
from pagebeam.pdf.doubts import PAPER_LEVEL

MAX_PIXELS = 1_000_000
OPAQUE_WHITE, TRANSPARENT = 0xFFFFFFFF, 0
PIXEL_BYTES = cython.declare(cython.int, 4)

_PAPER_AS_WHITE = bytes(range(PAPER_LEVEL)).ljust(256, b"\xff")


@cython.final
@cython.cclass
class Picture:
    """The region round some boxes of the displayed page, drawn over a background at about a pixel a point."""

    _scale: cython.double
    _columns: cython.int  # Of the whole page.
    _rows: cython.int
    _left: cython.int
    _top: cython.int
    _stride: cython.Py_ssize_t
    _pixels: bytes

    def __init__(self, page: raw.FPDF_PAGE, content: PageContent, boxes: Iterable[Rect], background: int) -> None:
        self._scale = min(1.0, (MAX_PIXELS / max(1.0, content.width * content.height)) ** 0.5)
        self._columns, self._rows = ceil(content.width * self._scale), ceil(content.height * self._scale)
        lefts, tops, rights, bottoms = zip(*[self._cells(box) for box in boxes], strict=True)
        self._left, self._top = min(lefts), min(tops)
        width, height = max(rights) - self._left, max(bottoms) - self._top
        self._stride = PIXEL_BYTES * width
        buffer = ctypes.create_string_buffer(self._stride * height)
        bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_BGRA, buffer, self._stride)
        try:
            raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, background)
            raw.FPDF_RenderPageBitmap(bitmap, page, -self._left, -self._top, self._columns, self._rows, 0, 0)
        finally:
            raw.FPDFBitmap_Destroy(bitmap)
        self._pixels = buffer.raw.translate(_PAPER_AS_WHITE)

    def is_all(self, level: int) -> bool:
        return self._pixels.count(level) == len(self._pixels)

    @cython.ccall
    def crop(self, box: Rect) -> list[bytes]:
        """The rows of pixels of one of the boxes."""
        left, top, right, bottom = self._cells(box)
        rows: list[bytes] = []
        row: cython.Py_ssize_t
        for row in range(top - self._top, bottom - self._top):
            start: cython.Py_ssize_t = row * self._stride + PIXEL_BYTES * (left - self._left)
            rows.append(self._pixels[start : start + PIXEL_BYTES * (right - left)])
        return rows

    def uneven_rows(self, box: Rect) -> int:
        """How many different rows of a box are not all of one colour."""
        return len({row for row in self.crop(box) if row[PIXEL_BYTES:] != row[:-PIXEL_BYTES]})

    @cython.cfunc
    def _cells(self, box: Rect) -> tuple[cython.int, cython.int, cython.int, cython.int]:
        left, right = self._cell(box.x0, self._columns), self._cell(box.x1, self._columns)
        return left, self._cell(box.top, self._rows), right + 1, self._cell(box.bottom, self._rows) + 1

    @cython.cfunc
    def _cell(self, points: float, most: cython.int) -> cython.int:
        return int(min(most, max(0.0, points * self._scale)))
