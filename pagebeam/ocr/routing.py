"""What kind of page this is, and whether it needs OCR, judged from its one parse."""

from msgspec import Struct

from pagebeam.content.items import Shape, Word
from pagebeam.content.page import PageContent
from pagebeam.ocr import features
from pagebeam.ocr.features import MARGIN, OUTLINED_GLYPHS_ALONE, area_of
from pagebeam.ocr.garbled_fonts import find_garbled
from pagebeam.pdf.page import PageHandle
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.options import OcrMode, Options
from pagebeam.records.page import PageType

GARBLED_CONFIDENCE = 0.1
SCAN_AREA = 0.6  # Of the page, in one image or in touching tiles.
REGION_AREA = 0.1  # Share of the page. A smaller image is a logo or an illustration, unless it is a strip.
STRIP_WIDTH = 0.3  # A strip is an image shaped like lines of text. This is its least share of the page's width.
STRIP_SHAPE = 2.5  # Its least ratio of width to height.
STRIP_HEIGHT = 10.0  # Its least height in points.
SMALLEST_IMAGES = 0.015  # It replaces REGION_AREA on a page with next to no text, as with a receipt under a title.
MOST_REGIONS = 60  # More are judged as one, since each costs a pass over the page's words and images.
BACKDROP_COVER = 0.05  # An image with this share of it under native words is their background.
SLIDE_SHAPES = (4 / 3, 16 / 10, 16 / 9)  # No paper has these, so an image that fills such a page is its background.
LAYER_SHARE = 0.5  # A scan has an OCR layer if more than this share of its words are invisible.
INVISIBLE = 3  # A rendering mode.
OUTLINED_GLYPHS = 100  # Beside native text, fewer are a logo or a chart's labels.
WORD_GLYPHS = 5  # In an average word.
STAMP_WORDS = 30  # A scan with no more native words than these is not a mixed page.
ARTICLE_WORDS = 100  # On a page with fewer, a figure may well hold most of the text.
POOR_LAYER = Diagnostic(
    Code.OCR_LOW_CONFIDENCE,
    "The page's text comes from an earlier OCR, and has many wrong words",
    Severity.WARNING,
    hint="Unless --ocr is never, the page was read again and came out no better. Check --ocr-lang and the scan.",
)


class Route(Struct):
    """`page_type` is what the page is called if OCR does not run."""

    page_type: PageType
    needs_ocr: bool = False
    regions: list[Shape] = []  # The images to read; none for the whole page.
    garbled: list[Word] = []  # The native words that OCR is to replace.
    layer: list[Word] = []  # The words that an earlier OCR left over the scan.
    is_cover: bool = False  # It has few native words, on a picture that may have a title of its own.


def route(content: PageContent, options: Options, handle: PageHandle) -> Route:
    """Classify a page. Garbled words lose their confidence, and `content.errors` says what is wrong or left unread."""
    garbled, unmapped = find_garbled(content.words)
    found, mode = _classify(content, garbled), options.ocr
    if found.layer:
        found.needs_ocr = _rate(found.layer, content, options)
    for word in garbled:
        word.confidence = GARBLED_CONFIDENCE
    if garbled:
        message = "The page's text is junk: its fonts have no Unicode map, or a wrong one"
        hint = "OCR can read it, given the page's language in --ocr-lang."
        content.errors.append(Diagnostic(Code.GLYPH_UNMAPPED, message, Severity.WARNING, hint=hint))
    elif unmapped:
        message = f"Glyphs with no Unicode value: {unmapped}"
        content.errors.append(Diagnostic(Code.GLYPH_UNMAPPED, message, Severity.INFO))
    if mode is OcrMode.ALWAYS:
        return Route(found.page_type, found.page_type is not PageType.BLANK, [], garbled)
    if mode is OcrMode.NEVER:
        if found.needs_ocr and not (found.regions or found.layer):
            content.errors.append(Diagnostic(Code.OCR_SKIPPED, "The page needs OCR, which is off", Severity.WARNING))
        return Route(found.page_type)
    if found.layer or not handle.pdfium or not (found.needs_ocr or found.is_cover):
        return found
    from pagebeam.ocr.text_detection import regions_with_text, shows_letters, shows_title  # Pillow is slow to import.

    # Leave out the images that plainly hold no text. A scan with no native words is always read.
    plain = Route(PageType.TEXT if content.words else PageType.FIGURE_ONLY)
    if found.regions and (regions := regions_with_text(handle.pdfium, content, found.regions)):
        return Route(found.page_type, True, regions)
    if found.regions or found.is_cover:
        return Route(plain.page_type, found.is_cover and shows_title(handle.pdfium, content), is_cover=found.is_cover)
    return plain if found.page_type is plain.page_type and not shows_letters(handle.pdfium, content) else found


def _rate(layer: list[Word], content: PageContent, options: Options) -> bool:
    """Give the layer's words its confidence, and say whether it is plainly poor."""
    from pagebeam.ocr.layers import POOR, rate_layer

    confidence = rate_layer([word.text for word in layer], options.ocr_lang)
    for word in layer:
        word.confidence = min(word.confidence, confidence)
    if confidence < POOR:
        content.errors.append(POOR_LAYER)
    return confidence < POOR


def _classify(content: PageContent, garbled: list[Word]) -> Route:
    words = content.words
    area = content.width * content.height
    images = features.whole_images(content.images) if content.images else []
    scans = [image for image in images if area_of(image) >= SCAN_AREA * area]
    if garbled:
        return Route(PageType.SCANNED if scans else PageType.BROKEN_VECTOR, True, [], garbled)
    plain = PageType.TEXT if words else PageType.FIGURE_ONLY if images or content.curves else PageType.BLANK
    outlined = features.outlined_glyphs(content.curves)
    if not images and outlined < OUTLINED_GLYPHS_ALONE:
        return Route(plain)
    body = features.body_words(content)
    if images and len([word for word in body if word.style.rendering_mode == INVISIBLE]) > LAYER_SHARE * len(body):
        for word in words:
            word.style.mono = False  # OCR programs use a font of even widths, which would make it all code.
        return Route(PageType.SCANNED, layer=[word for word in words if word.style.rendering_mode == INVISIBLE])
    if outlined >= (max(OUTLINED_GLYPHS, WORD_GLYPHS * len(body)) if body else OUTLINED_GLYPHS_ALONE):
        return Route(PageType.BROKEN_VECTOR, True)
    if not body and sum(map(area_of, images)) >= (REGION_AREA if words else SMALLEST_IMAGES) * area:
        return Route(PageType.SCANNED if scans else plain, True)
    is_cover = bool(scans) and len(body) < ARTICLE_WORDS
    if any(_is_backdrop(scan, body, content) for scan in scans):  # Then the images on it are not its layers.
        images, scans = features.whole_images([item for item in content.images if area_of(item) < SCAN_AREA * area]), []
    if not (regions := _regions(images, body, content)):
        return Route(plain, is_cover=is_cover)
    page_type = PageType.SCANNED if scans and len(words) <= STAMP_WORDS else PageType.MIXED
    return Route(page_type, True, regions, is_cover=is_cover)


def _regions(images: list[Shape], body: list[Word], content: PageContent) -> list[Shape]:
    """The images beside native text that are worth checking for text."""
    smallest = SMALLEST_IMAGES if len(body) <= STAMP_WORDS and not _is_slide(content) else REGION_AREA
    regions = [image for image in images if _may_hold_text(image, smallest, content)]
    if len(regions) > MOST_REGIONS:
        return [Shape(0, 0, content.width, content.height)]
    if len(body) >= ARTICLE_WORDS:
        regions = [image for image in regions if not features.has_figure_caption(image, content.words)]
    return [image for image in regions if not _is_backdrop(image, body, content)]


def _may_hold_text(image: Shape, smallest: float, content: PageContent) -> bool:
    """Whether it is large; or in the body, and shaped like lines or at least the `smallest` share of the page."""
    width, height = image.x1 - image.x0, image.bottom - image.top
    if width * height >= REGION_AREA * content.width * content.height:
        return True
    in_body = MARGIN * content.height < (image.top + image.bottom) / 2 < (1 - MARGIN) * content.height
    strip = height >= STRIP_HEIGHT and width >= max(STRIP_WIDTH * content.width, STRIP_SHAPE * height)
    return in_body and (strip or width * height >= smallest * content.width * content.height)


def _is_backdrop(image: Shape, body: list[Word], content: PageContent) -> bool:
    """Whether the image is only the background of the native words."""
    covered = features.area_of_words_on(image, body) > BACKDROP_COVER * area_of(image)
    return covered and (len(body) > STAMP_WORDS or _is_slide(content))  # A watermark is large, but short.


def _is_slide(content: PageContent) -> bool:
    return any(abs(content.width / content.height - shape) < 0.01 for shape in SLIDE_SHAPES)
