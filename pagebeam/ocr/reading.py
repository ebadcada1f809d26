"""Read a page by OCR, and decide whether its words are good enough to use."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pypdfium2

from pagebeam.content.items import Word
from pagebeam.content.page import PageContent
from pagebeam.ocr.background import descreened, has_lines, is_grain, is_photograph, remove_background
from pagebeam.ocr.components import find_blobs, ink_of, is_blank
from pagebeam.ocr.confidence import FRAGMENT_LETTERS
from pagebeam.ocr.engines import engine_for
from pagebeam.ocr.garbled_fonts import has_unmapped
from pagebeam.ocr.geometry import Pixels
from pagebeam.ocr.low_contrast import FEWEST_GLYPHS, isolate_title, stretch_contrast
from pagebeam.ocr.merging import merge
from pagebeam.ocr.orientation import DETECTION_HEIGHT, X_HEIGHT, find_orientation, known_orientation
from pagebeam.ocr.raster import draw, resolution
from pagebeam.ocr.recognition import SETTLED, OcrImage, read_image
from pagebeam.ocr.render import POINTS_PER_INCH, hidden, texts_of
from pagebeam.ocr.routing import INVISIBLE, STAMP_WORDS, Route
from pagebeam.ocr.words import GOOD_READING, OcrWord, confidence_of, words_of
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.options import OcrMode, Options
from pagebeam.records.page import PageType

LEGIBLE = 0.5  # Mean confidence below which more of a reading is wrong than right.
FOREIGN = 0.3  # With a larger share of well-read text, the script is not checked: charts mislead script detection.
AGREEMENT = 0.5  # A suspect font is sound if OCR reads this share of its letter triples too.
_DIGITS = re.compile(r"\d")  # They are often right in a font whose letters are not.
_UNREAD = Diagnostic(
    Code.OCR_LOW_CONFIDENCE,
    "Some of the page looks like text, and could not be read",
    Severity.WARNING,
    hint="It may be handwriting, formulas, another language, or print that shows through from the other side.",
)


class Recognised(NamedTuple):
    content: PageContent
    page_type: PageType
    dpi: int | None = None  # None if the page held nothing for the engine to read.


def recognise(page: pypdfium2.PdfPage, content: PageContent, route: Route, options: Options) -> Recognised:
    """The page with the text that OCR finds. Raises OCR_UNAVAILABLE or OCR_FAILED before it changes `content`."""
    # Sound native text is not drawn, so that OCR neither reads it again nor trips over a stamp.
    with hidden([] if options.ocr is OcrMode.ALWAYS or route.garbled else texts_of(page)):
        scale = resolution(page, content, vector=route.page_type not in (PageType.SCANNED, PageType.MIXED))
        image, to_page = draw(page, content, route.regions, scale, options.max_megapixels * 1e6)
    results = _read_print(image, content, route, options) or _read_title(image, options)
    if not results:
        return _without_text(content, route, image)
    if results[0].source.faint and not route.garbled and confidence_of(_words(results)) < SETTLED:
        return _without_text(replace(content, errors=[*content.errors, _UNREAD]), route, image)
    dpi = round(POINTS_PER_INCH * np.hypot(*results[0].from_raster[0, :2]) / to_page[0, 0])
    doubt = _diagnose(results, options)
    if doubt and doubt.severity is Severity.ERROR:
        return Recognised(replace(content, errors=[*content.errors, doubt]), route.page_type, dpi)
    errors = [error for error in content.errors if not (route.garbled and error.code is Code.GLYPH_UNMAPPED)]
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
    read = merge(results, to_page, content, native, keep_graphics=bool(route.regions))
    read.errors = [*errors, doubt] if doubt else errors
    mixed = route.page_type is PageType.MIXED or len(native) > STAMP_WORDS
    return Recognised(read, PageType.MIXED if mixed else PageType.SCANNED, dpi)


def _read_print(image: Pixels, content: PageContent, route: Route, options: Options) -> list[OcrImage]:
    """The print on the drawn page, if it has any."""
    # Where nothing has shown yet that there is text, a photograph is not worth a run of the engine.
    seen = route.regions or route.garbled or route.page_type is PageType.BROKEN_VECTOR
    expected = seen or options.ocr is OcrMode.ALWAYS
    if not expected and is_photograph(image):
        return []
    clean = remove_background(descreened(image))
    blobs = find_blobs(ink_of(clean.image))
    orientation = find_orientation(blobs)
    if orientation is None and route.garbled and len(blobs):
        orientation = known_orientation(blobs, content.turn)
    if (orientation is None or len(orientation.glyphs) < FEWEST_GLYPHS) and (deep := stretch_contrast(clean.image)):
        clean, orientation = deep[0]._replace(tints=clean.tints), deep[1]
    if orientation is None or (not expected and is_grain(image, clean.image, orientation)):
        return []
    results = read_image(clean, orientation, options)
    illegible = confidence_of(_words(results)) < GOOD_READING and not _sure_share(_words(results))
    if illegible and not route.garbled and not has_lines(results[0].image, DETECTION_HEIGHT / X_HEIGHT):
        return []  # What looked like text was only the grain of a picture.
    return results


def _read_title(image: Pixels, options: Options) -> list[OcrImage]:
    results = read_image(*found, options) if (found := isolate_title(image)) else []
    return results if _words(results) else []


def _words(results: list[OcrImage]) -> list[OcrWord]:
    return [word for result in results for word in words_of(result.lines)]


def _sure_share(words: list[OcrWord]) -> float:
    """The share of the characters that are in well-read words of some length."""
    sure = [word for word in words if word.confidence >= GOOD_READING and len(word.text) >= FRAGMENT_LETTERS]
    return sum(len(word.text) for word in sure) / max(sum(len(word.text) for word in words), 1)


def _without_text(content: PageContent, route: Route, image: Pixels) -> Recognised:
    if route.garbled:
        return Recognised(content, route.page_type)
    if content.words:
        return Recognised(content, PageType.TEXT)
    if is_blank(image):
        return Recognised(replace(content, images=[]), PageType.BLANK)
    return Recognised(content, PageType.FIGURE_ONLY)


def _diagnose(results: list[OcrImage], options: Options) -> Diagnostic | None:
    """What is wrong with a poor reading. An error means that it must not be used."""
    words, languages = _words(results), options.ocr_lang
    if (confidence := confidence_of(words)) >= GOOD_READING:
        return _UNREAD if any(result.incomplete for result in results) else None
    if _sure_share(words) <= FOREIGN and (missing := engine_for(options).missing_script(results[0].image, options)):
        script, language = missing
        message = f"The page seems to be in {script} script, which OCR in {languages} cannot read"
        hint = f"Add its language, such as --ocr-lang {languages}+{language}."
        return Diagnostic(Code.OCR_SCRIPT_UNSUPPORTED, message, Severity.ERROR, hint=hint)
    legible = confidence >= LEGIBLE
    outcome = "expect wrong words" if legible else "its text was left out"
    message = f"OCR's mean confidence is {confidence:.2f}; {outcome}"
    hint = "The page may be handwritten, badly scanned, or in a language that --ocr-lang does not name."
    return Diagnostic(Code.OCR_LOW_CONFIDENCE, message, Severity.WARNING if legible else Severity.ERROR, hint=hint)


def _agrees(seen: list[OcrWord], suspects: list[Word]) -> bool:
    """Whether the page really shows the text that looked garbled, as a cipher or a hash does."""
    native, read = (_DIGITS.sub("", "".join(w.text for w in words)) for words in (suspects, seen))
    triples = {read[start : start + 3] for start in range(len(read))}
    agreeing = sum(native[start : start + 3] in triples for start in range(len(native)))
    return not any(map(has_unmapped, suspects)) and agreeing > AGREEMENT * len(native)
