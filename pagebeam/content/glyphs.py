"""Characters as an engine reports them, on the page as displayed: in points from its top-left corner."""

from __future__ import annotations

import cython
from cython.cimports.pagebeam.content.items import Style

MAX_SKEW = cython.declare(cython.double, 0.1)  # The sine of 6 degrees: a crooked scan's text is still upright.


@cython.final
@cython.no_gc
@cython.cclass
class Pen:
    """What the glyphs of one run share. (dx, dy) is the unit vector along their baseline, with y downwards."""

    def __init__(self, style: Style, dx: float, dy: float, mcid: cython.int) -> None:
        self.style = style
        self.dx = dx
        self.dy = dy
        self.mcid = mcid
        self.confidence = 1.0  # In the glyphs' characters. At 0 they are only the font's own codes.
        self.slanted = min(abs(dx), abs(dy)) > MAX_SKEW
        if abs(dx) >= abs(dy):
            self.turn = 0 if dx > 0 else 2
        else:
            self.turn = 1 if dy > 0 else 3

    def doubting(self, confidence: float) -> Pen:
        pen: Pen = Pen(self.style, self.dx, self.dy, self.mcid)
        pen.confidence = confidence
        return pen


@cython.final
@cython.no_gc
@cython.freelist(16384)  # type: ignore[no-untyped-call]  # So that an ordinary page allocates none.
@cython.cclass
class Glyph:
    """One code point, its origin on the baseline and its width. The letters of a ligature share one origin."""

    def __init__(self, code: int, x: float, y: float, advance: float, pen: Pen) -> None:
        self.code = code
        self.x = x
        self.y = y
        self.advance = advance
        self.pen = pen
        self.space_before = False  # As judged by the engine, which knows the font's metrics.
        self.follows_blank = False  # A space was drawn just before it, of which the engine gave no glyph.
        self.starts_word = False  # With or without a space.
        self.is_cut = False  # It is the last that shows of a text too long for its place, as in a spreadsheet's cell.

    def along(self, other: Glyph) -> float:
        """How far the other's origin lies ahead of this one's."""
        return (other.x - self.x) * self.pen.dx + (other.y - self.y) * self.pen.dy

    def across(self, other: Glyph) -> float:
        """How far the other's origin lies below this one's baseline."""
        return (other.y - self.y) * self.pen.dx - (other.x - self.x) * self.pen.dy


def substituted(glyphs: list[Glyph], changes: dict[Glyph, list[Glyph]]) -> list[Glyph]:
    """The glyphs, with each that is among the changes replaced by those that it is given."""
    result: list[Glyph] = []
    for glyph in glyphs:
        if (new := changes.get(glyph)) is None:
            result.append(glyph)
        else:
            result += new
    return result
