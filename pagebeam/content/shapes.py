"""Paths and images to rules, fills and curves, for any engine."""

from typing import Any

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape, Square

from pagebeam.content.page import PageContent

NO_PAINT = -1
MAX_SHAPES = cython.declare(cython.int, 50_000)  # Of each kind. More is a map or a plot, and adds nothing to layout.
# In points.
MAX_RULE_WIDTH = cython.declare(cython.double, 3.0)  # A heavier stroke is a band of colour.
MIN_RULE_LENGTH = cython.declare(cython.double, 2.0)  # A shorter mark is a dot or a joint.
MIN_RULE_IN_CURVE = cython.declare(cython.double, 12.0)  # The side of a rounded frame, but not of a letter.
MAX_DRIFT = cython.declare(cython.double, 0.5)  # How far a straight edge may stray from its axis.
MIN_BOX_COVER = cython.declare(cython.double, 0.95)  # A shape that fills this share of its box is a rectangle.
MIN_SQUARE = cython.declare(cython.double, 5.0)  # The side of a check box.
MAX_SQUARE = cython.declare(cython.double, 24.0)
MAX_OBLONG = cython.declare(cython.double, 1.25)  # The ratio of a square's sides.
MIN_SQUARE_COVER = cython.declare(cython.double, 0.85)  # Its corners may be round,
MIN_SQUARE_EDGES = cython.declare(cython.double, 0.45)  # but this share of its outline is straight.

PALE = cython.declare(cython.int, 0xC8)  # Of each of red, green and blue: a tint, and no outline.

MAX_COMPARISONS = 20_000_000  # Of texts with shapes. Past that, hidden text stays in.
MIN_OUTLINE_SEGMENTS = 10  # A filled curve with fewer is no letter drawn as outlines.
PAPER_LEVEL = 0xFC  # From here up, a colour cannot be told from white.
_PAPER = cython.declare(cython.int, PAPER_LEVEL * 0x010101)


@cython.final
@cython.cclass
class Tracer:
    """Sorts what a page draws into its content's lists. Points are on the displayed page, from its top left.

    A path is `begin`, its segments and `end`. Colours are 0xRRGGBB or NO_PAINT. Shapes are cut to their `clip`.
    """

    def __init__(self, content: PageContent) -> None:
        self.rules = content.rules
        self.fills = content.fills
        self.curves = content.curves
        self.squares = content.squares
        self.images = content.images
        self.part = Rect(0, 0, 0, 0)  # The box of the subpath being traced.
        self.whole = Rect(0, 0, 0, 0)  # The box of the path's parts that are neither rules nor fills.

    def is_full(self) -> cython.bint:
        """Whether further paths are not worth tracing."""
        return max(len(self.rules), len(self.fills), len(self.curves)) >= MAX_SHAPES

    def begin(self, fill: cython.int, stroke: cython.int, width: float, clip: Rect) -> None:
        self.fill = fill
        self.stroke = stroke
        self.half_width = width / 2
        self.clip = clip
        self.segments = 0
        self.irregular = self.bent = self.straight = False

    def move_to(self, x: float, y: float) -> None:
        self._end_part()
        self.x = self.start_x = self.part.x0 = self.part.x1 = x
        self.y = self.start_y = self.part.top = self.part.bottom = y
        self.area = self.edges = 0.0

    def line_to(self, x: float, y: float) -> None:
        width: float = abs(x - self.x)
        height: float = abs(y - self.y)
        if min(width, height) > MAX_DRIFT:
            self.bent = True
        else:
            self.straight = True
            self.edges += width + height
            shortest: float = MIN_RULE_IN_CURVE if self.bent else MIN_RULE_LENGTH
            if self.stroke >= 0 and max(width, height) >= shortest:
                pad_x: float = self.half_width if width < height else 0.0
                pad_y: float = self.half_width - pad_x
                shapes = self.rules if 2 * self.half_width <= MAX_RULE_WIDTH else self.fills
                x0: float = min(x, self.x) - pad_x
                top: float = min(y, self.y) - pad_y
                self._add(shapes, x0, top, x0 + width + 2 * pad_x, top + height + 2 * pad_y, self.stroke)
        self._step(x, y)

    def curve_to(self, x: float, y: float) -> None:
        """One point of a Bezier curve, control points included."""
        self.bent = True
        self._step(x, y)

    def close(self) -> None:
        if self.x != self.start_x or self.y != self.start_y:
            self.line_to(self.start_x, self.start_y)

    def end(self) -> None:
        self._end_part()
        if self.irregular:
            color: cython.int = self.fill if self.fill >= 0 else self.stroke
            curve = self._add(self.curves, self.whole.x0, self.whole.top, self.whole.x1, self.whole.bottom, color)
            if self.fill >= 0:
                curve.segments = self.segments

    def add_image(self, box: Rect, clip: Rect) -> None:
        """Some writers draw rules as stretched images, and some scanners cut a page into strips: a thin one is both."""
        self.clip = clip
        self._add(self.images, box.x0, box.top, box.x1, box.bottom, 0)
        if _is_rule(box):
            self._add(self.rules, box.x0, box.top, box.x1, box.bottom, 0)

    def _step(self, x: float, y: float) -> None:
        self.area += ((self.x - self.start_x) * (y - self.start_y) - (x - self.start_x) * (self.y - self.start_y)) / 2
        self.x = x
        self.y = y
        self.segments += 1
        _include(self.part, x, y)

    def _end_part(self) -> None:
        if not (self.bent or self.straight):
            return
        part: Rect = self.part
        irregular: cython.bint = self.bent
        width: float = part.x1 - part.x0
        height: float = part.bottom - part.top
        is_boxy: cython.bint = abs(self.area) >= MIN_SQUARE_COVER * width * height
        if is_boxy and self.edges >= MIN_SQUARE_EDGES * 2 * (width + height) and is_square(part):
            self._add_square(part)
        if self.fill >= 0:
            if self.straight and _is_rule(part) and (not self.bent or max(width, height) >= MIN_RULE_IN_CURVE):
                irregular = False
                if self.stroke < 0:
                    self._add(self.rules, part.x0, part.top, part.x1, part.bottom, self.fill)
            elif self.straight and abs(self.area) >= MIN_BOX_COVER * width * height:
                irregular = False
                self._add(self.fills, part.x0, part.top, part.x1, part.bottom, self.fill)
            elif self.area != 0:
                irregular = True
        if irregular:
            if not self.irregular:
                self.whole.x0 = self.whole.x1 = part.x0
                self.whole.top = self.whole.bottom = part.top
            _include(self.whole, part.x0, part.top)
            _include(self.whole, part.x1, part.bottom)
            self.irregular = True
        self.bent = self.straight = False

    def _add_square(self, box: Rect) -> None:
        """A pale square counts only as the hole in the one before it. Tinted tables have hundreds of others."""
        color: cython.int = self.stroke if self.stroke >= 0 else max(0, self.fill)
        x: float = (box.x0 + box.x1) / 2
        y: float = (box.top + box.bottom) / 2
        if len(self.squares) >= MAX_SHAPES or not (
            self.clip.x0 < x < self.clip.x1 and self.clip.top < y < self.clip.bottom
        ):
            return
        if not is_pale(color) or (self.squares and touching(box, self.squares[-1:])):
            self.squares.append(Square(box, color, self.fill, self.bent))

    def _add(self, shapes: list[Shape], x0: float, top: float, x1: float, bottom: float, color: cython.int) -> Shape:
        shape: Shape = Shape.__new__(Shape)
        shape.x0 = max(x0, self.clip.x0)
        shape.top = max(top, self.clip.top)
        shape.x1 = min(x1, self.clip.x1)
        shape.bottom = min(bottom, self.clip.bottom)
        shape.color = color
        if shape.x0 <= shape.x1 and shape.top <= shape.bottom and len(shapes) < MAX_SHAPES:
            shapes.append(shape)
        return shape


def is_paper(color: cython.int) -> cython.bint:
    """Whether a colour, 0xRRGGBB or NO_PAINT, leaves white paper as it is."""
    return color & _PAPER == _PAPER


def is_pale(color: cython.int) -> cython.bint:
    return min(color >> 16, color >> 8 & 0xFF, color & 0xFF) >= PALE


def is_square(box: Rect) -> cython.bint:
    """Whether it has the size and the sides of a check box."""
    least: float = min(box.x1 - box.x0, box.bottom - box.top)
    most: float = max(box.x1 - box.x0, box.bottom - box.top)
    return least >= MIN_SQUARE and most <= min(MAX_SQUARE, MAX_OBLONG * least)


def square_tops(rules: list[Shape]) -> list[Shape]:
    """The level rules that may be the top or the bottom of a check box, since two short sides meet them."""
    sides: list[Shape] = [rule for rule in rules if MIN_SQUARE / 2 <= rule.bottom - rule.top <= MAX_SQUARE]
    tops: list[Shape] = [rule for rule in rules if MIN_SQUARE <= rule.x1 - rule.x0 <= MAX_SQUARE] if sides else []
    if len(tops) * len(sides) > MAX_COMPARISONS:
        return []
    return [top for top in tops if _meets_two(top, sides)]


@cython.cfunc
def _meets_two(top: Shape, sides: list[Shape]) -> cython.bint:
    count: cython.int = 0
    for side in sides:
        if side.top <= top.bottom + 1 and top.top - 1 <= side.bottom:
            count += side.x0 <= top.x1 + 1 and top.x0 - 1 <= side.x1
            if count == 2:
                return True
    return False


def touching(box: Rect, others: list[Any]) -> list[Any]:
    """Those of some boxes that overlap or touch this one."""
    found: list[Any] = []
    other: Rect
    for other in others:
        if other.x0 <= box.x1 and box.x0 <= other.x1 and other.top <= box.bottom and box.top <= other.bottom:
            found.append(other)
    return found


@cython.cfunc
def _is_rule(box: Rect) -> cython.bint:
    thickness: float = min(box.x1 - box.x0, box.bottom - box.top)
    length: float = max(box.x1 - box.x0, box.bottom - box.top)
    return thickness <= MAX_RULE_WIDTH and length >= max(MIN_RULE_LENGTH, 2 * thickness)


@cython.cfunc
def _include(box: Rect, x: float, y: float) -> None:
    box.x0 = min(box.x0, x)
    box.x1 = max(box.x1, x)
    box.top = min(box.top, y)
    box.bottom = max(box.bottom, y)
