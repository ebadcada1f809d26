"""Read a page by OCR, and decide whether its words are good enough to use."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pypdfium2

from pagebeam.content.items import Word
from pagebeam.content.page import PageContent
from pagebeam.ocr.accents import LostAccents
from pagebeam.ocr.background import descreened, has_lines, is_grain, is_photograph, remove_background
from pagebeam.ocr.garbled_fonts import has_unmapped
from pagebeam.ocr.image.components import find_blobs, ink_of, is_blank
from pagebeam.ocr.image.geometry import Pixels
from pagebeam.ocr.image.orientation import DETECTION_HEIGHT, X_HEIGHT, find_orientation, known_orientation
from pagebeam.ocr.languages import is_in_language, missing_script, with_accents
from pagebeam.ocr.layers import rate_layer
from pagebeam.ocr.legibility import UNREAD, judged, sure_share
from pagebeam.ocr.lines.words import GOOD_READING, OcrWord, confidence_of, words_of
from pagebeam.ocr.low_contrast import FEWEST_GLYPHS, isolate_title, stretch_contrast
from pagebeam.ocr.merging import merge
from pagebeam.ocr.raster import draw, resolution
from pagebeam.ocr.recognition import SETTLED, OcrImage, read_image
from pagebeam.ocr.render import POINTS_PER_INCH, hidden, texts_of
from pagebeam.ocr.routing import INVISIBLE, POOR_LAYER, STAMP_WORDS, Route
from pagebeam.records.diagnostics import Code, Severity
from pagebeam.records.options import OcrMode, Options
from pagebeam.records.page import PageType

FOREIGN = 0.3  # With a larger share of well-read text, the script is not checked: charts mislead script detection.
AGREEMENT = 0.5  # A suspect font is sound if OCR reads this share of its letter triples too.
WHOLE = 0.7  # The share of a poor layer's characters that its replacement needs. Some of those are dirt.
_DIGITS = re.compile(r"\d")  # They are often right in a font whose letters are not.


class Recognised(NamedTuple):
    content: PageContent
    page_type: PageType
    dpi: int | None = None  # None if the page held nothing for the engine to read.


def recognise(page: pypdfium2.PdfPage, content: PageContent, route: Route, options: Options) -> Recognised:
    """The page with the text that OCR finds. Raises OCR_UNAVAILABLE or OCR_FAILED before it changes `content`."""
    # Sound native text is not drawn, so that OCR neither reads it again nor trips over a stamp.
    with hidden([] if options.ocr is OcrMode.ALWAYS or route.garbled else texts_of(page)):
        of_scan = route.is_cover or route.page_type in (PageType.SCANNED, PageType.MIXED)
        scale = resolution(page, content, vector=not of_scan)
        image, to_page = draw(page, content, route.regions, scale, options.max_megapixels * 1e6)
    results, script = _read_print(image, content, route, options)
    results = results or _read_title(image, options)
    if not results:
        return _without_text(content, route, image)
    if results[0].source.faint and not route.garbled and confidence_of(_words(results)) < SETTLED:
        return _without_text(replace(content, errors=[*content.errors, UNREAD]), route, image)
    dpi = round(POINTS_PER_INCH * np.hypot(*results[0].from_raster[0, :2]) / to_page[0, 0])
    results, doubt = judged(results, script, options)
    lost = doubt is not None and doubt.severity is Severity.ERROR
    if route.layer and (lost or not _is_better(_words(results), route.layer, options)):
        return Recognised(content, route.page_type)
    to_replace = content.words if options.ocr is OcrMode.ALWAYS else route.garbled
    if doubt and lost and (to_replace or not _words(results)):  # A few clear lines do not replace a page's text.
        return Recognised(replace(content, errors=[*content.errors, doubt]), route.page_type, dpi)
    errors = [error for error in content.errors if not (route.garbled and error.code is Code.GLYPH_UNMAPPED)]
    errors = [error for error in errors if error is not POOR_LAYER]
    if options.ocr is OcrMode.ALWAYS:
        native = []
    elif route.garbled and _agrees(_words(results), route.garbled):
        for word in route.garbled:
            word.confidence = 1.0
        scanned = route.page_type is PageType.SCANNED
        return Recognised(replace(content, errors=errors), PageType.SCANNED if scanned else PageType.TEXT, dpi)
    else:
        garbled = set(route.garbled)
        native = [word for word in content.words if word not in garbled and word.style.rendering_mode != INVISIBLE]
    keep_graphics = bool(route.regions) or route.page_type is PageType.TEXT
    read = merge(results, to_page, content, native, keep_graphics=keep_graphics)
    read.errors = [*errors, doubt] if doubt else errors
    mixed = route.page_type is PageType.MIXED or len(native) > STAMP_WORDS
    return Recognised(read, PageType.MIXED if mixed else PageType.SCANNED, dpi)


def _read_print(
    image: Pixels, content: PageContent, route: Route, options: Options
) -> tuple[list[OcrImage], str | None]:
    """The print on the drawn page, if it has any; and its script, if nothing that is installed or named reads that."""
    # Where nothing has shown yet that there is text, a photograph is not worth a run of the engine.
    seen = route.regions or route.garbled or route.layer or route.page_type is PageType.BROKEN_VECTOR
    expected = seen or options.ocr is OcrMode.ALWAYS
    if not expected and is_photograph(image):
        return [], None
    clean = remove_background(descreened(image))
    blobs = find_blobs(ink_of(clean.image))
    orientation = find_orientation(blobs)
    if orientation is None and route.garbled and len(blobs):
        orientation = known_orientation(blobs, content.turn)
    if (orientation is None or len(orientation.glyphs) < FEWEST_GLYPHS) and (deep := stretch_contrast(clean.image)):
        clean, orientation = deep[0]._replace(tints=clean.tints), deep[1]
    if orientation is None or (not expected and is_grain(image, clean.image, orientation)):
        return [], None
    results = read_image(clean, orientation, options)
    if results[0].lost_accents is LostAccents.MANY and (others := with_accents(results[0], options)):
        again = read_image(clean, orientation, others)
        if again[0].lost_accents is not LostAccents.MANY and is_in_language(again[0], others):
            return again, None
    if confidence_of(_words(results)) >= GOOD_READING or (sure := sure_share(_words(results))) > FOREIGN:
        return results, None
    if not (sure or route.garbled or has_lines(results[0].image, DETECTION_HEIGHT / X_HEIGHT)):
        return [], None  # What looked like text was only the grain of a picture.
    script, others = missing_script(results[0], options)
    again = read_image(clean, orientation, others) if others else []
    if confidence_of(_words(again)) >= max(confidence_of(_words(results)), SETTLED):
        return again, None
    return results, script


def _read_title(image: Pixels, options: Options) -> list[OcrImage]:
    results = read_image(*found, options) if (found := isolate_title(image)) else []
    return results if _words(results) else []


def _words(results: list[OcrImage]) -> list[OcrWord]:
    return [word for result in results for word in words_of(result.lines)]


def _without_text(content: PageContent, route: Route, image: Pixels) -> Recognised:
    if route.garbled or route.layer:
        return Recognised(content, route.page_type)
    if content.words:
        return Recognised(content, PageType.TEXT)
    if is_blank(image):
        return Recognised(replace(content, images=[]), PageType.BLANK)
    return Recognised(content, PageType.FIGURE_ONLY)


def _is_better(seen: list[OcrWord], layer: list[Word], options: Options) -> bool:
    """Whether a new reading has fewer mistakes than the page's old one, and leaves out little."""
    new, old = ([word.text for word in words] for words in (seen, layer))
    whole = sum(map(len, new)) >= WHOLE * sum(map(len, old))
    return whole and rate_layer(new, options.ocr_lang) > rate_layer(old, options.ocr_lang)


def _agrees(seen: list[OcrWord], suspects: list[Word]) -> bool:
    """Whether the page really shows the text that looked garbled, as a cipher or a hash does."""
    native, read = (_DIGITS.sub("", "".join(w.text for w in words)) for words in (suspects, seen))
    triples = {read[start : start + 3] for start in range(len(read))}
    agreeing = sum(native[start : start + 3] in triples for start in range(len(native)))
    return not any(map(has_unmapped, suspects)) and agreeing > AGREEMENT * len(native)
