"""How a page is displayed: cropped, turned and scaled."""

import cython
from cython.cimports.libc.math import rint
from cython.cimports.pagebeam.pdf.file.node import Node

from pagebeam.records.page import Box

LETTER = (0.0, 0.0, 612.0, 792.0)  # What viewers take a page without a valid size to be.
MAX_USER_UNIT = 75_000  # Acrobat's limit.


class Viewport:
    """`matrix` maps the page's own space to the displayed page, in points from its top-left corner.

    `turn` adds quarter turns clockwise to those that the page asks for.
    """

    def __init__(self, page: Node, turn: int = 0) -> None:
        self._page = page
        media = _area(page, "MediaBox") or LETTER
        crop = _area(page, "CropBox") or media
        stated = page.numbers("UserUnit")
        self.unit = unit = stated[0] if stated and 0 < stated[0] <= MAX_USER_UNIT else 1.0
        left, bottom = max(media[0], crop[0]) * unit, max(media[1], crop[1]) * unit
        right, top = min(media[2], crop[2]) * unit, min(media[3], crop[3]) * unit
        turns = int(page.holder("Rotate").integer("Rotate") / 90)
        turns = (turns + turn) % 4
        self.rotation = turns * 90
        self.width, self.height = (top - bottom, right - left) if turns % 2 else (right - left, top - bottom)
        self.matrix = (
            (unit, 0.0, 0.0, -unit, -left, top),
            (0.0, unit, unit, 0.0, -bottom, -left),
            (-unit, 0.0, 0.0, unit, right, -bottom),
            (0.0, -unit, -unit, 0.0, top, right),
        )[turns]

    def turned(self, turn: int) -> "Viewport":
        return Viewport(self._page, turn)

    def box(self, corners: list[float]) -> Box:
        """A rectangle of the page's own space as records hold it. One that is not valid is empty."""
        if len(corners) < 4:
            return 0.0, 0.0, 0.0, 0.0
        a, b, c, d, e, f = self.matrix
        u0, v0, u1, v1 = corners[:4]
        x0, y0 = _rounded(u0 * a + v0 * c + e), _rounded(self.height - (u0 * b + v0 * d + f))
        x1, y1 = _rounded(u1 * a + v1 * c + e), _rounded(self.height - (u1 * b + v1 * d + f))
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


@cython.cfunc
def _rounded(value: float) -> cython.double:
    hundredths: float = rint(value * 100)
    return hundredths / 100 + 0.0  # Adding 0 turns -0 into 0.


@cython.cfunc
def _area(page: Node, key: str) -> Box | None:
    corners = page.holder(key).numbers(key)
    if len(corners) < 4 or corners[0] == corners[2] or corners[1] == corners[3]:
        return None
    x0, y0, x1, y1 = corners[:4]
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
