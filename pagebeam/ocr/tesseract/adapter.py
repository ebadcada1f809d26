"""Tesseract as an OCR engine. Every job imports this module, so slow imports wait until an image is read."""

from functools import partial
from typing import TYPE_CHECKING

from pagebeam.ocr.tesseract import scripts
from pagebeam.ocr.tesseract.hocr import parse_lines
from pagebeam.ocr.tesseract.installation import installed_languages, program, require
from pagebeam.ocr.tesseract.word_lists import lexicon
from pagebeam.ocr.words import GOOD_READING, OcrLine, confidence_of
from pagebeam.records.diagnostics import ExtractionError, UsageError
from pagebeam.records.options import Options

if TYPE_CHECKING:
    from pagebeam.ocr.geometry import Pixels
    from pagebeam.ocr.segmentation import Segmentation

_SCRIPT_SCORE = 0.5


def check(options: Options) -> None:
    """Without Tesseract a job can still read its text pages, so only a missing language stops it."""
    try:
        if program():
            require(options.ocr_lang)
    except ExtractionError as problem:
        raise UsageError(f"ocr_lang: {problem.message}. {problem.hint}") from None


def read(image: "Pixels", segmentation: "Segmentation", options: Options) -> list[OcrLine]:
    """Read the image, and then once more the phrases that came out badly."""
    from pagebeam.ocr.tesseract.library import Layout, loaded
    from pagebeam.ocr.tesseract.second_pass import with_second_pass

    require(options.ocr_lang)  # This may not be the machine that checked the options.
    lines = parse_lines(loaded(options.ocr_lang).hocr(image, Layout.PAGE))
    # Tesseract takes a column of single digits for one sideways line, which would keep them from being read again.
    lines = [line for line in lines if not line.turn or confidence_of(line.words) >= GOOD_READING]
    return with_second_pass(image, lines, segmentation, partial(read_line, options=options), lexicon(options.ocr_lang))


def read_line(strip: "Pixels", options: Options) -> list[OcrLine]:
    from pagebeam.ocr.tesseract.library import Layout, loaded

    require(options.ocr_lang)
    return parse_lines(loaded(options.ocr_lang).hocr(strip, Layout.LINE))


def covers(script: str, options: Options) -> bool:
    return scripts.covers(script, options.ocr_lang)


def detect_script(image: "Pixels") -> tuple[str, bool]:
    """The likeliest script of most of the text, and whether that is clear. Without Tesseract's data it is empty."""
    from pagebeam.ocr.tesseract.library import loaded

    script, score = loaded("osd").script(image) if "osd" in installed_languages() else ("", 0.0)
    return script, score >= _SCRIPT_SCORE
