"""A small rendering of part of a page, which shows what a text leaves on it."""

from collections.abc import Iterable
from math import ceil

from pypdfium2 import PdfBitmap, raw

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
        lefts, tops, rights, bottoms = zip(*[self._cells(box) for box in boxes], strict=True)
        self._left, self._top = min(lefts), min(tops)
        width, height = max(rights) - self._left, max(bottoms) - self._top
        self._stride = PIXEL_BYTES * width
        bitmap = PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRA)
        raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, background)
        raw.FPDF_RenderPageBitmap(bitmap, page, -self._left, -self._top, self._columns, self._rows, 0, 0)
        self._pixels = bytes(bitmap.buffer).translate(_PAPER_AS_WHITE)

    def is_all(self, level: int) -> bool:
        return self._pixels.count(level) == len(self._pixels)

    def crop(self, box: Rect) -> list[bytes]:
        """The rows of pixels of one of the boxes."""
        left, top, right, bottom = self._cells(box)
        first = PIXEL_BYTES * (left - self._left)
        starts = (row * self._stride + first for row in range(top - self._top, bottom - self._top))
        return [self._pixels[start : start + PIXEL_BYTES * (right - left)] for start in starts]

    def levels(self, box: Rect) -> bytes:
        """The brightness of each of a box's pixels, for which their green stands."""
        return b"".join(self.crop(box))[1::PIXEL_BYTES]

    def uneven_rows(self, box: Rect) -> int:
        """How many different rows of a box are not all of one colour."""
        return len({row for row in self.crop(box) if row[PIXEL_BYTES:] != row[:-PIXEL_BYTES]})

    def _cells(self, box: Rect) -> tuple[int, int, int, int]:
        left, right = self._cell(box.x0, self._columns), self._cell(box.x1, self._columns)
        return left, self._cell(box.top, self._rows), right + 1, self._cell(box.bottom, self._rows) + 1

    def _cell(self, points: float, most: int) -> int:
        return int(min(most, max(0.0, points * self._scale)))
