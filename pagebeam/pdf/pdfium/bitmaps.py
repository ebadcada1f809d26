"""A small rendering of part of a page, which shows what a text leaves on it."""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import Self

from pypdfium2 import PdfBitmap, raw

from pagebeam.content.covering import around
from pagebeam.content.items import Rect
from pagebeam.content.page import PageContent
from pagebeam.content.shapes import PAPER_LEVEL

MAX_PIXELS = 1_000_000
OPAQUE_WHITE, TRANSPARENT = 0xFFFFFFFF, 0
PIXEL_BYTES = 4

_PAPER_AS_WHITE = bytes(range(PAPER_LEVEL)).ljust(256, b"\xff")


class RegionBitmap:
    """The region round some boxes of the displayed page, drawn over a background at about a pixel a point."""

    def __init__(self, page: raw.FPDF_PAGE, content: PageContent, boxes: Iterable[Rect], background: int) -> None:
        self._scale = min(1.0, (MAX_PIXELS / max(1.0, content.width * content.height)) ** 0.5)
        self._columns, self._rows = ceil(content.width * self._scale), ceil(content.height * self._scale)
        self._left, self._top, right, bottom = self._cells(around(list(boxes)))
        width, height = right - self._left, bottom - self._top
        self._stride = PIXEL_BYTES * width
        bitmap = PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRA)
        raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, background)
        raw.FPDF_RenderPageBitmap(bitmap, page, -self._left, -self._top, self._columns, self._rows, 0, 0)
        self._pixels = bytes(bitmap.buffer).translate(_PAPER_AS_WHITE)

    def is_all(self, level: int) -> bool:
        return self._pixels.count(level) == len(self._pixels)

    def is_same(self, other: Self, box: Rect) -> bool:
        """Whether another rendering of this region has the same pixels in one of the boxes."""
        ours, theirs = self._pixels, other._pixels
        return ours == theirs or all(ours[row] == theirs[row] for row in self._rows_of(box))

    def levels(self, box: Rect) -> bytes:
        """The brightness of each of a box's pixels, for which their green stands."""
        return b"".join([self._pixels[row] for row in self._rows_of(box)])[1::PIXEL_BYTES]

    def uneven_rows(self, box: Rect) -> int:
        """How many different rows of a box are not all of one colour."""
        rows = {self._pixels[row] for row in self._rows_of(box)}
        return sum(row[PIXEL_BYTES:] != row[:-PIXEL_BYTES] for row in rows)

    def _rows_of(self, box: Rect) -> Iterator[slice]:
        left, top, right, bottom = self._cells(box)
        for row in range(top - self._top, bottom - self._top):
            start = row * self._stride + PIXEL_BYTES * (left - self._left)
            yield slice(start, start + PIXEL_BYTES * (right - left))

    def _cells(self, box: Rect) -> tuple[int, int, int, int]:
        left, right = self._cell(box.x0, self._columns), self._cell(box.x1, self._columns)
        return left, self._cell(box.top, self._rows), right + 1, self._cell(box.bottom, self._rows) + 1

    def _cell(self, points: float, most: int) -> int:
        return int(min(most, max(0.0, points * self._scale)))
