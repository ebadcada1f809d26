"""Tesseract as an OCR engine. Every job imports this module, so slow imports wait until an image is read."""

from functools import partial
from typing import TYPE_CHECKING

from pagebeam.ocr.lines.words import GOOD_READING, OcrLine, confidence_of, words_of
from pagebeam.ocr.tesseract import scripts
from pagebeam.ocr.tesseract.hocr import parse_lines
from pagebeam.ocr.tesseract.installation import installed_languages, language_files, program, require
from pagebeam.ocr.tesseract.word_lists import lexicon
from pagebeam.records.diagnostics import ExtractionError, UsageError
from pagebeam.records.options import Options

if TYPE_CHECKING:
    from pagebeam.ocr.image.geometry import Pixels
    from pagebeam.ocr.image.segmentation import Segmentation
    from pagebeam.ocr.tesseract.network import Network

_SCRIPT_SCORE = 0.5


def check(options: Options) -> None:
    """Without Tesseract a job can still read its text pages, so only a missing language stops it."""
    try:
        if program():
            require(options.ocr_lang)
    except ExtractionError as problem:
        raise UsageError(f"ocr_lang: {problem.message}. {problem.hint}") from None


def read(image: "Pixels", segmentation: "Segmentation", options: Options) -> list[OcrLine]:
    from pagebeam.ocr.lines.finding import find_text_lines
    from pagebeam.ocr.lines.vocabulary import Vocabulary
    from pagebeam.ocr.tesseract.lines import read_lines

    if networks := _networks(options):
        return read_lines(image, find_text_lines(image, segmentation), networks, Vocabulary(lexicon(options.ocr_lang)))
    return _read_by_library(image, segmentation, options)


def rate(strips: list["Pixels"], options: Options) -> list[float]:
    from pagebeam.ocr.lines.vocabulary import Vocabulary
    from pagebeam.ocr.tesseract.lines import rate_strips

    if networks := _networks(options):
        return rate_strips(strips, networks, Vocabulary(lexicon(options.ocr_lang)))
    return [confidence_of(words_of(_read_line(strip, options))) for strip in strips]


def _networks(options: Options) -> list["Network"]:
    """Those of the languages, or none if any needs Tesseract's library."""
    from pagebeam.ocr.tesseract.network import network_of

    require(options.ocr_lang)  # This may not be the machine that checked the options.
    networks = list(map(network_of, language_files(options.ocr_lang)))
    return [] if None in networks else list(filter(None, networks))


def _read_by_library(image: "Pixels", segmentation: "Segmentation", options: Options) -> list[OcrLine]:
    """Read the image, and then once more the phrases that came out badly."""
    from pagebeam.ocr.tesseract.library import Layout, loaded
    from pagebeam.ocr.tesseract.second_pass import with_second_pass

    lines = parse_lines(loaded(options.ocr_lang).hocr(image, Layout.PAGE))
    # Tesseract takes a column of single digits for one sideways line, which would keep them from being read again.
    lines = [line for line in lines if not line.turn or confidence_of(line.words) >= GOOD_READING]
    return with_second_pass(image, lines, segmentation, partial(_read_line, options=options), lexicon(options.ocr_lang))


def _read_line(strip: "Pixels", options: Options) -> list[OcrLine]:
    from pagebeam.ocr.tesseract.library import Layout, loaded

    return parse_lines(loaded(options.ocr_lang).hocr(strip, Layout.LINE))


def covers(script: str, options: Options) -> bool:
    return scripts.covers(script, options.ocr_lang)


def detect_script(image: "Pixels") -> tuple[str, bool]:
    """The likeliest script of most of the text, and whether that is clear. Without Tesseract's data it is empty."""
    from pagebeam.ocr.tesseract.library import loaded

    script, score = loaded("osd").script(image) if "osd" in installed_languages() else ("", 0.0)
    return script, score >= _SCRIPT_SCORE
