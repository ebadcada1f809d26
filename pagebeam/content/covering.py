"""When a shape or a picture covers text that was drawn before it, for any engine."""

from collections.abc import Iterable, Sequence

from pagebeam.content.glyphs import Glyph
from pagebeam.content.items import Rect
from pagebeam.content.page import PageContent

MIN_COVERED = 0.75  # Of a glyph's body. With less, enough of it shows to be read.
BODY_HEIGHT, MIN_ADVANCE = 0.55, 0.1  # In ems.
# Pictures over text are a scan of that text if they hide nearly all of it, or much of it and of the page.
NEARLY_ALL, MUCH = 0.9, 0.5


def overlap(box: Rect, other: Rect) -> Rect:
    """What two boxes share. If that is nothing, it has no area."""
    x0, top = max(box.x0, other.x0), max(box.top, other.top)
    return Rect(x0, top, max(x0, min(box.x1, other.x1)), max(top, min(box.bottom, other.bottom)))


def area(box: Rect) -> float:
    return (box.x1 - box.x0) * (box.bottom - box.top)


def around(boxes: Sequence[Rect]) -> Rect:
    x0, top = min(box.x0 for box in boxes), min(box.top for box in boxes)
    return Rect(x0, top, max(box.x1 for box in boxes), max(box.bottom for box in boxes))


def grown(box: Rect, margin: float) -> Rect:
    return Rect(box.x0 - margin, box.top - margin, box.x1 + margin, box.bottom + margin)


def body_of(glyph: Glyph) -> Rect:
    """The box that a small letter would fill in a glyph's place. By it, all of a line's glyphs are covered alike."""
    pen = glyph.pen
    height = BODY_HEIGHT * pen.style.size
    length = max(glyph.advance, MIN_ADVANCE * pen.style.size)
    xs = glyph.x, glyph.x + length * pen.dx + height * pen.dy
    ys = glyph.y, glyph.y + length * pen.dy - height * pen.dx
    return Rect(min(xs), min(ys), max(xs), max(ys))


def is_covered(box: Rect, covers: Iterable[Rect]) -> bool:
    return sum(area(overlap(box, cover)) for cover in covers) > MIN_COVERED * area(box)


def is_scan(pictures: Iterable[Rect], share_of_text: float, content: PageContent) -> bool:
    """Whether the text under these pictures is their OCR layer."""
    is_large = sum(map(area, pictures)) >= MUCH * content.width * content.height
    return share_of_text >= (MUCH if is_large else NEARLY_ALL)
