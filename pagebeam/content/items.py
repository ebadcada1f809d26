"""The things on a page that layout works with. items.pxd gives their fields C types."""

import cython

from pagebeam.records.page import ConfidenceSource


@cython.no_gc
@cython.freelist(8)  # type: ignore[no-untyped-call]
@cython.cclass
class Rect:
    """A box in reading space."""

    def __init__(self, x0: float, top: float, x1: float, bottom: float) -> None:
        self.x0 = x0
        self.top = top
        self.x1 = x1
        self.bottom = bottom


@cython.no_gc
@cython.cclass
class Style:
    """How text looks. Words of a page that look alike share one Style, so `is` compares them."""

    def __init__(self, font: str, size: float, source: ConfidenceSource = ConfidenceSource.NATIVE) -> None:
        self.font = font
        self.size = size
        self.source = source
        self.bold = self.italic = self.mono = self.smallcaps = False
        self.symbolic = False  # Its font shows pictures, though its codes may be those of letters.
        self.unmapped = False  # Some of its glyphs could not be read, and stand as the codes that the font gives them.
        self.color = "#000000"
        self.rendering_mode = 0
        self.lang: str | None = None


@cython.no_gc
@cython.cclass
class Word(Rect):
    """Glyphs in one style with no space between them. Its box is one em high, a fifth of it below the baseline."""

    def __init__(self, text: str, x0: float, top: float, x1: float, bottom: float, style: Style) -> None:
        self.text = text
        self.x0 = x0
        self.top = top
        self.x1 = x1
        self.bottom = bottom
        self.style = style
        self.baseline = bottom
        self.confidence = 1.0
        self.spaced = True  # False when it continues the word before it, in another style.
        self.is_cut = False  # A clip cuts off its end, so it ends a cell however near the next word is.
        self.script = 0  # 1 for a superscript, -1 for a subscript.
        self.turn = 0  # Quarter turns clockwise from upright.
        self.slanted = False  # Set at an angle between quarter turns, as watermarks are.
        self.rtl_pull = 0  # How strongly its line's surroundings suggest right to left, or if negative the reverse.
        self.order = 0  # Its place in the order in which the file draws its text.
        self.mcid = -1  # Its marked content in a tagged file.


@cython.no_gc
@cython.cclass
class Line(Rect):
    """Words on one baseline, up to a gap wide enough to part columns. `style` is that of most of its text.

    The words stand from left to right (when upright), also in Arabic and Hebrew.
    """

    def __init__(self, words: list[Word], x0: float, top: float, x1: float, bottom: float, style: Style) -> None:
        self.words = words
        self.x0 = x0
        self.top = top
        self.x1 = x1
        self.bottom = bottom
        self.style = style
        self.baseline = bottom
        self.turn = 0
        self.slanted = False
        self.order = 0  # That of its first-drawn word.


@cython.no_gc
@cython.cclass
class Shape(Rect):
    """A drawn thing that is not text. `color` is 0xRRGGBB."""

    def __init__(self, x0: float, top: float, x1: float, bottom: float, color: int = 0) -> None:
        self.x0 = x0
        self.top = top
        self.x1 = x1
        self.bottom = bottom
        self.color = color
        self.segments = 0  # Of a filled curve. Text drawn as outlines has many.


@cython.no_gc
@cython.cclass
class Square(Shape):
    """A small square. `color` is that of its outline, or else of its fill."""

    def __init__(self, box: Rect, color: int, fill: int, is_rounded: bool = False) -> None:
        Shape.__init__(self, box.x0, box.top, box.x1, box.bottom, color)
        self.fill = fill  # -1 for none.
        self.is_rounded = is_rounded  # Then its outline is among the page's curves too.
