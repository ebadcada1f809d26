"""Read a page by OCR, and decide how far to believe the result."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pypdfium2

from pagebeam.content.items import Word
from pagebeam.content.page import PageContent
from pagebeam.ocr import tesseract
from pagebeam.ocr.faint import FEWEST_GLYPHS, deepened
from pagebeam.ocr.junk import has_unmapped
from pagebeam.ocr.lettering import lettering
from pagebeam.ocr.marks import Image, ink_of, is_blank, patches
from pagebeam.ocr.paper import descreened, is_grain, is_photograph, whiten
from pagebeam.ocr.placing import place, with_native_graphics
from pagebeam.ocr.pose import find_pose, plain_pose
from pagebeam.ocr.raster import draw, resolution
from pagebeam.ocr.render import POINTS_PER_INCH, hidden, texts_of
from pagebeam.ocr.routing import INVISIBLE, STAMP_WORDS, Route
from pagebeam.ocr.scripts import missing_language
from pagebeam.ocr.sheet import GOOD_READING, SETTLED, Reading, read_image
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.options import OcrMode, Options
from pagebeam.records.page import PageType

LEGIBLE = 0.5  # Mean confidence below which a reading is more junk than text.
FOREIGN = 0.3  # Less of a text in another script is read with confidence. Charts mislead script detection.
AGREEMENT = 0.5  # Of the suspect text's letter triples that OCR reads too, when the font was sound after all.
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
    dpi: int | None = None  # None if the page held nothing for Tesseract to read.


def recognise(page: pypdfium2.PdfPage, content: PageContent, route: Route, options: Options) -> Recognised:
    """The page with the text that OCR finds. Raises OCR_UNAVAILABLE or OCR_FAILED before it changes `content`."""
    # Sound native text is not drawn, so that OCR neither reads it again nor trips over a stamp.
    with hidden([] if options.ocr is OcrMode.ALWAYS or route.junk else texts_of(page)):
        scale = resolution(page, content, vector=route.page_type not in (PageType.SCANNED, PageType.MIXED))
        raster = draw(page, content, route.regions, scale, options.max_megapixels * 1e6)
    reading = _read_print(raster.image, content, route, options) or _read_lettering(raster.image, options)
    if reading is None:
        return _without_text(content, route, raster.image)
    if reading.paper.faint and not route.junk and reading.confidence < SETTLED:
        return _without_text(replace(content, errors=[*content.errors, _UNREAD]), route, raster.image)
    dpi = round(POINTS_PER_INCH * np.hypot(*reading.sheets[0].from_raster[0, :2]) / raster.to_page[0, 0])
    doubt = _doubt(reading, options.ocr_lang)
    if doubt and doubt.severity is Severity.ERROR:
        return Recognised(replace(content, errors=[*content.errors, doubt]), route.page_type, dpi)
    errors = [error for error in content.errors if not (route.junk and error.code is Code.GLYPH_UNMAPPED)]
    if options.ocr is OcrMode.ALWAYS:
        native = []
    elif route.junk and _agrees(reading, route.junk):
        for word in route.junk:
            word.confidence = 1.0
        scanned = route.page_type is PageType.SCANNED
        return Recognised(replace(content, errors=errors), PageType.SCANNED if scanned else PageType.TEXT, dpi)
    else:
        junk = set(route.junk)
        native = [word for word in content.words if word not in junk and word.style.rendering_mode != INVISIBLE]
    read = place(reading, raster.to_page, content, native)
    if route.regions:
        read = with_native_graphics(read, content)
    read.errors = [*errors, doubt] if doubt else errors
    mixed = route.page_type is PageType.MIXED or len(native) > STAMP_WORDS
    return Recognised(read, PageType.MIXED if mixed else PageType.SCANNED, dpi)


def _read_print(image: Image, content: PageContent, route: Route, options: Options) -> Reading | None:
    """The print on the drawn page, or None if it has none."""
    # Where nothing has shown yet that there is text, a photograph is not worth a run of Tesseract.
    expected = options.ocr is OcrMode.ALWAYS or route.regions or route.junk or route.page_type is PageType.BROKEN_VECTOR
    if not expected and is_photograph(image):
        return None
    paper = whiten(descreened(image))
    marks = patches(ink_of(paper.image))
    pose = find_pose(marks) or (plain_pose(marks, content.turn) if route.junk and len(marks) else None)
    if (pose is None or len(pose.glyphs) < FEWEST_GLYPHS) and (deep := deepened(paper.image)):
        paper, pose = deep[0]._replace(tints=paper.tints), deep[1]
    if pose is None or (not expected and is_grain(image, paper.image, pose)):
        return None
    reading = read_image(paper, pose, options)
    return None if reading.textless and not route.junk else reading


def _read_lettering(image: Image, options: Options) -> Reading | None:
    found = lettering(image)
    reading = read_image(*found, options) if found else None
    return reading if reading and reading.words else None


def _without_text(content: PageContent, route: Route, image: Image) -> Recognised:
    if route.junk:
        return Recognised(content, route.page_type)
    if content.words:
        return Recognised(content, PageType.TEXT)
    if is_blank(image):
        return Recognised(replace(content, images=[]), PageType.BLANK)
    return Recognised(content, PageType.FIGURE_ONLY)


def _doubt(reading: Reading, languages: str) -> Diagnostic | None:
    """What is wrong with a poor reading. An error means that it must not be used."""
    if reading.confidence >= GOOD_READING:
        return _UNREAD if any(sheet.incomplete for sheet in reading.sheets) else None
    script = tesseract.detect_script(reading.sheets[0].image) if reading.sure_share <= FOREIGN else None
    if script and (language := missing_language(script, languages)):
        message = f"The page seems to be in {script} script, which OCR in {languages} cannot read"
        hint = f"Add its language, such as --ocr-lang {languages}+{language}."
        return Diagnostic(Code.OCR_SCRIPT_UNSUPPORTED, message, Severity.ERROR, hint=hint)
    legible = reading.confidence >= LEGIBLE
    outcome = "expect wrong words" if legible else "its text was left out"
    message = f"OCR's mean confidence is {reading.confidence:.2f}; {outcome}"
    hint = "The page may be handwritten, badly scanned, or in a language that --ocr-lang does not name."
    return Diagnostic(Code.OCR_LOW_CONFIDENCE, message, Severity.WARNING if legible else Severity.ERROR, hint=hint)


def _agrees(reading: Reading, suspects: list[Word]) -> bool:
    """Whether the page really shows the text that looked like junk, as a cipher or a hash does."""
    native, read = (_DIGITS.sub("", "".join(w.text for w in words)) for words in (suspects, reading.words))
    triples = {read[start : start + 3] for start in range(len(read))}
    agreeing = sum(native[start : start + 3] in triples for start in range(len(native)))
    return not any(map(has_unmapped, suspects)) and agreeing > AGREEMENT * len(native)
