"""Decides which of the second engine's glyphs a reader sees. It cannot draw a page, so it goes by boxes and colours."""

from typing import NamedTuple

from pagebeam.content.covering import area, around, body_of, is_covered, is_scan, overlap
from pagebeam.content.glyphs import Glyph
from pagebeam.content.items import Rect, Shape
from pagebeam.content.page import PageContent
from pagebeam.content.shapes import MAX_COMPARISONS, MIN_OUTLINE_SEGMENTS, NO_PAINT, is_paper, touching

UNKNOWN = -2  # The colour of a picture, a pattern, a gradient, or of what is blended with its backdrop.


class Paint(NamedTuple):
    """A filled shape or a picture."""

    shape: Shape
    color: int
    is_opaque: bool  # Throughout its box.
    is_picture: bool


class Text(NamedTuple):
    glyphs: list[Glyph]
    color: int  # NO_PAINT if it is invisible.
    after: int  # How many paints were drawn before it.


def visible_glyphs(texts: list[Text], paints: list[Paint], content: PageContent) -> list[Glyph]:
    if len(texts) * len(paints) > MAX_COMPARISONS:
        return [glyph for text in texts for glyph in text.glyphs]
    shapes = [paint.shape for paint in paints]
    places = {shape: place for place, shape in enumerate(shapes)}
    bodies = {glyph: body_of(glyph) for text in texts for glyph in text.glyphs}
    boxes = [around([bodies[glyph] for glyph in text.glyphs]) for text in texts]
    near = [[places[shape] for shape in touching(box, shapes)] for box in boxes]
    over = [[paints[at] for at in found if at >= text.after] for text, found in zip(texts, near, strict=True)]
    pictures = [[paint.shape for paint in later if paint.is_picture] for later in over]
    under = sum(
        is_covered(bodies[glyph], found) for text, found in zip(texts, pictures, strict=True) for glyph in text.glyphs
    )
    scanned = is_scan({shape for found in pictures for shape in found}, under / max(1, len(bodies)), content)
    inked = [
        box for text, box in zip(texts, boxes, strict=True) if text.color != NO_PAINT and not _is_white(text.color)
    ]
    glyphs = []
    for text, box, found, later in zip(texts, boxes, near, over, strict=True):
        while (scanned or text.color == NO_PAINT) and any(paint.is_picture for paint in later):
            later = later[1:]
        if text.color == NO_PAINT:
            is_shown = any(_may_show_letters(paints[at]) for at in found)
        else:
            earlier = [paints[at] for at in found if at < text.after]
            is_shown = _stands_out(text.color, box, earlier) or bool(
                _is_white(text.color) and _lies_on_glyph(box, inked)
            )
        if is_shown:
            covers = [paint.shape for paint in later if paint.is_opaque]
            glyphs += [glyph for glyph in text.glyphs if not is_covered(bodies[glyph], covers)]
    return glyphs


def _may_show_letters(paint: Paint) -> bool:
    return paint.color == UNKNOWN or paint.shape.segments >= MIN_OUTLINE_SEGMENTS


def _stands_out(color: int, box: Rect, backdrops: list[Paint]) -> bool:
    """Whether any of what lies under a text, down to the paper, has another colour."""
    for paint in reversed(backdrops):
        if color == UNKNOWN or not (paint.color == color or (_is_white(color) and _is_white(paint.color))):
            return True
        if paint.is_opaque and area(overlap(box, paint.shape)) >= area(box):
            return False
    return not _is_white(color)


def _lies_on_glyph(box: Rect, inked: list[Rect]) -> bool:
    """As a number does on a dark dot. A white text of the same extent as another is only its halo."""
    return any(area(other) > 2 * area(box) for other in touching(box, inked))


def _is_white(color: int) -> bool:
    return color >= 0 and is_paper(color)
