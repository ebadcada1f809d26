"""Decides which glyphs lie hidden under the shapes and pictures that `hidden_text` found over them.

A cover may be see-through, masked or of any outline, so the page is drawn with those glyphs and without them.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from pypdfium2 import raw

from pagebeam.content.covering import area, around, body_of, grown, is_covered, is_scan, overlap
from pagebeam.content.glyphs import Glyph, substituted
from pagebeam.content.items import Rect, Shape
from pagebeam.content.page import PageContent
from pagebeam.content.shapes import touching
from pagebeam.pdf.pdfium.bitmaps import OPAQUE_WHITE, RegionBitmap
from pagebeam.pdf.pdfium.hidden_text import HiddenTextCandidates, set_active
from pagebeam.pdf.pdfium.visibility import MAX_BITMAPS

EDGE = 1.2  # In points. A cover's edge is blurred over a pixel, and a glyph may be drawn a pixel out of place.
MIN_REDRAWN = 0.9  # Of a text's hidden glyphs.
# A small scan is known by its print: dark marks on light paper, at nearly all of a few lines' glyphs.
MIN_SCANNED_GLYPHS, SAMPLED_GLYPHS = 50, 40
MIN_PRINTED = 0.8
MIN_PAPER, MIN_CONTRAST = 150, 40  # Grey levels.


class DrawnGlyph(NamedTuple):
    glyph: Glyph
    text: int  # The handle of its text object.
    box: Rect  # Of its ink, on the displayed page.


def covered_glyphs(
    page: raw.FPDF_PAGE,
    content: PageContent,
    candidates: HiddenTextCandidates,
    drawn: list[DrawnGlyph],
    glyphs: list[Glyph],
) -> set[Glyph]:
    """Those of `drawn` that a reader cannot see. `glyphs` are all of the page's."""
    covers = _without_scans(page, content, candidates, drawn, glyphs)
    groups: dict[Shape, list[DrawnGlyph]] = defaultdict(list)  # A text and the one that replaces it are never in one.
    for item in drawn:
        if item.glyph.code != 32 or item.glyph.pen.confidence == 0:
            over = touching(item.box, covers[item.text])
            if is_covered(body := body_of(item.glyph), over):
                groups[over[0]].append(item._replace(box=_inner(around([item.box, body]), over)))
    hidden: set[Glyph] = set()
    for group in islice(groups.values(), MAX_BITMAPS):
        hidden.update(_unseen(page, content, group, candidates))
    suspected = {item.glyph for group in groups.values() for item in group}
    for text in _texts(drawn) if hidden else ():
        left = [glyph for glyph in text if glyph in suspected and glyph not in hidden]
        if len(left) == 1 < sum(glyph in hidden for glyph in text):  # Only its rim shows, at a cover's edge.
            hidden.update(left)
    return hidden


def with_remainders(
    glyphs: list[Glyph], before: list[Glyph], removed: list[DrawnGlyph], hidden: set[Glyph]
) -> list[Glyph]:
    """Puts what shows of some removed texts back among a page's glyphs, where it stood before."""
    places = {_place(glyph): glyph for glyph in glyphs}
    kept: set[Glyph] = set()
    for text in _texts(removed):
        gone = [glyph for glyph in text if glyph in hidden]
        if any(glyph.code != 32 for glyph in text if glyph not in hidden):
            # A page that was flattened into tiles draws its text again on each. Whole copies are merged later.
            is_redrawn = sum(_place(glyph) in places for glyph in gone) >= MIN_REDRAWN * len(gone)
            spaces = {glyph for last, glyph in pairwise(text) if glyph.code == 32 and last in hidden}
            kept |= set(text) if is_redrawn else set(text) - hidden - spaces
    first: list[Glyph] = []
    following: dict[Glyph, list[Glyph]] = {}
    current = first
    old = {item.glyph for item in removed}
    for glyph in before:
        if glyph in kept:
            current.append(glyph)
        elif glyph not in old and (anchor := places.get(_place(glyph))):
            current = following.setdefault(anchor, [anchor])
    return first + substituted(glyphs, following)


def _texts(drawn: list[DrawnGlyph]) -> Iterator[list[Glyph]]:
    return ([item.glyph for item in items] for _, items in groupby(drawn, attrgetter("text")))


def _place(glyph: Glyph) -> tuple[int, int, int]:
    return glyph.code, round(glyph.x), round(glyph.y)


def _without_scans(
    page: raw.FPDF_PAGE,
    content: PageContent,
    candidates: HiddenTextCandidates,
    drawn: list[DrawnGlyph],
    glyphs: list[Glyph],
) -> dict[int, list[Shape]]:
    """Each text's covers, but for a scan of it and what lies between the two."""
    pictures, covers = candidates.pictures, candidates.covers
    over = {text: [cover for cover in shapes if cover in pictures] for text, shapes in covers.items()}
    under = [item for item in drawn if item.glyph.code != 32 and is_covered(body_of(item.glyph), over[item.text])]
    share = len(under) / sum(glyph.code != 32 for glyph in glyphs) if under else 0
    scanned = is_scan(pictures, share, content) or _is_printed(page, content, under)
    return {
        text: shapes[shapes.index(over[text][-1]) + 1 :]
        if over[text] and (scanned or text in candidates.unpainted)
        else shapes
        for text, shapes in covers.items()
    }


def _is_printed(page: raw.FPDF_PAGE, content: PageContent, under: list[DrawnGlyph]) -> bool:
    if len(under) < MIN_SCANNED_GLYPHS:
        return False
    boxes = [grown(item.box, item.glyph.pen.style.size / 4) for item in under[:: len(under) // SAMPLED_GLYPHS]]
    bitmap = RegionBitmap(page, content, boxes, OPAQUE_WHITE)
    levels = [bitmap.levels(box) for box in boxes]
    printed = sum(median(greys) >= max(MIN_PAPER, min(greys) + MIN_CONTRAST) for greys in levels)
    return printed >= MIN_PRINTED * len(levels)


def _inner(box: Rect, covers: list[Shape]) -> Rect:
    """The surroundings of a glyph's box, as far as they lie well inside its covers."""
    inside = overlap(grown(box, EDGE), grown(around(covers), -EDGE))
    return inside if area(inside) else box


def _unseen(
    page: raw.FPDF_PAGE, content: PageContent, group: list[DrawnGlyph], candidates: HiddenTextCandidates
) -> list[Glyph]:
    """An OCR layer changes no pixel anywhere, so its glyphs are hidden where the scan is blotted out."""
    boxes, texts = [item.box for item in group], {item.text for item in group}
    shown = RegionBitmap(page, content, boxes, OPAQUE_WHITE)
    set_active(texts, False)
    bare = RegionBitmap(page, content, boxes, OPAQUE_WHITE)
    set_active(texts, True)
    return [
        glyph
        for glyph, text, box in group
        if (len(set(shown.levels(box))) == 1 if text in candidates.unpainted else shown.is_same(bare, box))
    ]
