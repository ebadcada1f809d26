"""What kind of page this is, and whether it needs OCR, judged from its one parse."""

import re
from typing import TYPE_CHECKING

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape, Word
from msgspec import Struct

from pagebeam.content.page import PageContent
from pagebeam.ocr.glance import shows_letters, with_text
from pagebeam.ocr.junk import find_junk
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.options import OcrMode
from pagebeam.records.page import PageType

if TYPE_CHECKING:
    from pypdfium2 import PdfPage

    from pagebeam.pdf.page import PageHandle

JUNK_CONFIDENCE = 0.1
MARGIN = 0.1  # Of the page's sides: where stamps, page numbers and letterheads stand.
SCAN_AREA = 0.6  # Of the page, in one image or in touching tiles.
REGION_AREA = 0.1  # A smaller image is a logo or an illustration,
STRIP_WIDTH = 0.3  # unless it is shaped like lines of text: this share of the page's width,
STRIP_SHAPE = 2.5  # this many times as wide as high,
STRIP_HEIGHT = 10.0  # and these points high.
SMALLEST_IMAGES = 0.015  # Of a page that has next to no text, as with a receipt under a title; less is a logo.
MOST_REGIONS = 60  # More are judged as one, since each costs a pass over the page's words and images.
TILE_GAP = 1.5  # Points.
TILE_COVER = 0.9  # Of the box round them.
BACKDROP_COVER = 0.05  # An image with this share of it under native words is their background.
SLIDE_SHAPES = (4 / 3, 16 / 10, 16 / 9)  # No paper has these, so an image that fills such a page is its background.
LAYER_SHARE = 0.5  # Of a scan's words are invisible when it has been through OCR.
INVISIBLE = 3  # A rendering mode.
GLYPH_SEGMENTS = cython.declare(cython.int, 20)  # In the outline of an average letter.
TALLEST_OUTLINE = cython.declare(cython.double, 72.0)  # Points.
OUTLINED_GLYPHS = 100  # Beside native text, fewer are a logo or a chart's labels.
OUTLINED_GLYPHS_ALONE = 4
WORD_GLYPHS = 5  # In an average word.
STAMP_WORDS = 30  # A scan with no more native words than these is not a mixed page.
ARTICLE_WORDS = 100  # On a page with fewer, a figure may well hold most of the text.
CAPTION_GAP = cython.declare(cython.double, 4.0)  # In ems.
_FIGURE = re.compile(
    r"(?i)(?:fig(?:ure|ura|uur)?|abb(?:ildung)?|chart|graph|photo|foto|plate|рис(?:унок)?|[图圖図])(?![^\W\d])"
)


class Route(Struct):
    """`page_type` is what the page is called if OCR does not run."""

    page_type: PageType
    needs_ocr: bool = False
    regions: list[Shape] = []  # The images to read; none for the whole page.
    junk: list[Word] = []  # The native words that OCR is to replace.


def route(content: PageContent, mode: OcrMode, handle: "PageHandle") -> Route:
    """Classify a page. Junk words lose their confidence, and `content.errors` says what is wrong or left unread."""
    junk, unmapped = find_junk(content.words)
    found = _classify(content, junk)
    if junk or unmapped:
        _note_junk(content, junk, unmapped)
    if mode is OcrMode.ALWAYS:
        return Route(found.page_type, found.page_type is not PageType.BLANK, [], junk)
    if not found.needs_ocr:
        return found
    if mode is OcrMode.NEVER:
        if not found.regions:
            content.errors.append(Diagnostic(Code.OCR_SKIPPED, "The page needs OCR, which is off", Severity.WARNING))
        return Route(found.page_type)
    return _after_glance(found, handle.pdfium, content) if handle.pdfium else found


def _note_junk(content: PageContent, junk: list[Word], unmapped: int) -> None:
    for word in junk:
        word.confidence = JUNK_CONFIDENCE
    if junk:
        message = "The page's text is junk: its fonts have no Unicode map, or a wrong one"
        hint = "OCR can read it, given the page's language in --ocr-lang."
        content.errors.append(Diagnostic(Code.GLYPH_UNMAPPED, message, Severity.WARNING, hint=hint))
    else:
        message = f"Glyphs with no Unicode value: {unmapped}"
        content.errors.append(Diagnostic(Code.GLYPH_UNMAPPED, message, Severity.INFO))


@cython.cfunc
def _after_glance(found: Route, page: "PdfPage", content: PageContent) -> Route:
    """The route without the images that plainly hold no text. A scan with no native words is always read."""
    plain = Route(PageType.TEXT if content.words else PageType.FIGURE_ONLY)
    if found.regions:
        found.regions = with_text(page, content, found.regions)
        return found if found.regions else plain
    return plain if found.page_type is plain.page_type and not shows_letters(page, content) else found


@cython.cfunc
def _classify(content: PageContent, junk: list[Word]) -> Route:
    words: list[Word] = content.words
    area: float = content.width * content.height
    images = _whole_images(content.images) if content.images else []
    scans = [image for image in images if _area(image) >= SCAN_AREA * area]
    if junk:
        return Route(PageType.SCANNED if scans else PageType.BROKEN_VECTOR, True, [], junk)
    plain = PageType.TEXT if words else PageType.FIGURE_ONLY if images or content.curves else PageType.BLANK
    outlined = _outlined_glyphs(content.curves)
    if not images and outlined < OUTLINED_GLYPHS_ALONE:
        return Route(plain)
    body = _body_words(content)
    if images and len([word for word in body if word.style.rendering_mode == INVISIBLE]) > LAYER_SHARE * len(body):
        for word in words:
            word.style.mono = False  # OCR programs use a font of even widths, which would make it all code.
        return Route(PageType.SCANNED)
    if outlined >= (max(OUTLINED_GLYPHS, WORD_GLYPHS * len(body)) if body else OUTLINED_GLYPHS_ALONE):
        return Route(PageType.BROKEN_VECTOR, True)
    if not body and sum([_area(image) for image in images]) >= (REGION_AREA if words else SMALLEST_IMAGES) * area:
        return Route(PageType.SCANNED if scans else plain, True)
    if any(_is_backdrop(scan, body, content) for scan in scans):  # Then the images on it are not its layers.
        images, scans = _whole_images([image for image in content.images if _area(image) < SCAN_AREA * area]), []
    if not (regions := _regions(images, body, content)):
        return Route(plain)
    return Route(PageType.SCANNED if scans and len(words) <= STAMP_WORDS else PageType.MIXED, True, regions)


@cython.cfunc
def _regions(images: list[Shape], body: list[Word], content: PageContent) -> list[Shape]:
    """The images beside native text that are worth a glance."""
    smallest: float = SMALLEST_IMAGES if len(body) <= STAMP_WORDS and not _is_slide(content) else REGION_AREA
    regions = [image for image in images if _may_hold_text(image, smallest, content)]
    if len(regions) > MOST_REGIONS:
        return [Shape(0, 0, content.width, content.height)]
    if len(body) >= ARTICLE_WORDS:
        regions = [image for image in regions if not _is_figure(image, content.words)]
    return [image for image in regions if not _is_backdrop(image, body, content)]


@cython.cfunc
def _area(box: Rect) -> float:
    return (box.x1 - box.x0) * (box.bottom - box.top)


def _whole_images(images: list[Shape]) -> list[Shape]:
    """Scanners and printer drivers cut an image into tiles or layers, which most draw one after another."""
    in_rows = sorted(images, key=lambda tile: (round(tile.top), tile.x0))
    return min(_join_tiles(images), _join_tiles(in_rows), key=len)


@cython.cfunc
def _join_tiles(images: list[Shape]) -> list[Shape]:
    """Each run of images that touch and make a rectangle, as one."""
    joined: list[Shape] = []
    last: Shape
    for image in images:
        box = Shape(image.x0, image.top, image.x1, image.bottom)
        while joined:
            last = joined[-1]
            if max(box.x0 - last.x1, last.x0 - box.x1, box.top - last.bottom, last.top - box.bottom) > TILE_GAP:
                break
            x0, top = min(box.x0, last.x0), min(box.top, last.top)
            both = Shape(x0, top, max(box.x1, last.x1), max(box.bottom, last.bottom))
            if _area(box) + _area(last) < TILE_COVER * _area(both):
                break
            box = both
            joined.pop()
        joined.append(box)
    return joined


@cython.cfunc
def _body_words(content: PageContent) -> list[Word]:
    """The words that are neither in the margins nor stamped across the page."""
    words: list[Word] = content.words
    left: float = MARGIN * content.width
    right: float = content.width - left
    top: float = MARGIN * content.height
    bottom: float = content.height - top
    return [w for w in words if w.x1 > left and w.x0 < right and w.bottom > top and w.top < bottom and not w.slanted]


@cython.cfunc
def _may_hold_text(image: Shape, smallest: float, content: PageContent) -> cython.bint:
    """Whether it is large; or in the body, and shaped like lines or at least the `smallest` share of the page."""
    width, height = image.x1 - image.x0, image.bottom - image.top
    if width * height >= REGION_AREA * content.width * content.height:
        return True
    in_body = MARGIN * content.height < (image.top + image.bottom) / 2 < (1 - MARGIN) * content.height
    strip = height >= STRIP_HEIGHT and width >= max(STRIP_WIDTH * content.width, STRIP_SHAPE * height)
    return in_body and (strip or width * height >= smallest * content.width * content.height)


@cython.cfunc
def _is_backdrop(image: Shape, body: list[Word], content: PageContent) -> cython.bint:
    """Whether the image is only the background of the native words."""
    cover: float = 0.0
    for word in body:
        if image.x0 < (word.x0 + word.x1) / 2 < image.x1 and image.top < (word.top + word.bottom) / 2 < image.bottom:
            cover += _area(word)
    covered: cython.bint = cover > BACKDROP_COVER * _area(image)
    if _is_slide(content):
        return covered or (cover > 0 and _area(image) >= SCAN_AREA * content.width * content.height)
    return covered and len(body) > STAMP_WORDS  # A watermark is large, but short.


@cython.cfunc
def _is_slide(content: PageContent) -> cython.bint:
    return min([abs(content.width / content.height - shape) for shape in SLIDE_SHAPES]) < 0.01


@cython.cfunc
def _is_figure(image: Shape, words: list[Word]) -> cython.bint:
    """Whether a caption just below or above the image calls it a figure, which is not worth even a glance."""
    before: Word = words[-1]
    for word in words:
        near: cython.bint = max(word.top - image.bottom, image.top - word.bottom) < CAPTION_GAP * word.style.size
        opens_line: cython.bint = word.x0 < before.x0 or abs(word.baseline - before.baseline) > word.style.size
        if near and opens_line and image.x0 - (image.x1 - image.x0) < word.x0 < image.x1 and _FIGURE.match(word.text):
            return True
        before = word
    return False


@cython.cfunc
def _outlined_glyphs(curves: list[Shape]) -> cython.int:
    """About how many letters are drawn as paths: unlike shapes that follow each other in a row, or one long path."""
    count: cython.int = 0
    last: Shape = Shape(0, 0, 0, 0)
    for curve in curves:
        if curve.segments == 0:
            continue
        width, height = curve.x1 - curve.x0, curve.bottom - curve.top
        size = min(width, height)
        longest = max(width, height)
        letters = curve.segments // GLYPH_SEGMENTS
        if letters >= OUTLINED_GLYPHS_ALONE:
            count += letters if longest > 2 * size or size > TALLEST_OUTLINE else 0  # Not one ornate letter or icon.
        elif longest < TALLEST_OUTLINE and curve.segments != last.segments:
            across = max(curve.x0 - last.x1, last.x0 - curve.x1)
            down = max(curve.top - last.bottom, last.top - curve.bottom)
            count += min(across, down) < -size / 2 and -size / 4 < max(across, down) < longest
        last = curve
    return count
