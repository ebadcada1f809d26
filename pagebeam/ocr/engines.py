"""The table of OCR engines. To add one, write the functions of an `OcrEngine` and list it in `ENGINES`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from pagebeam.ocr.ppocr import adapter as ppocr
from pagebeam.ocr.tesseract import adapter as tesseract
from pagebeam.ocr.tesseract import installation
from pagebeam.ocr.words import OcrLine
from pagebeam.records.options import OcrEngineName, OcrMode, Options

if TYPE_CHECKING:  # Every job imports this module, and most need neither NumPy nor OpenCV.
    from pagebeam.ocr.geometry import Pixels
    from pagebeam.ocr.segmentation import Segmentation


class OcrEngine(NamedTuple):
    # Empty if the engine is not installed.
    version: Callable[[], str]
    # Before a job starts: raises a UsageError that names what to install, such as a language.
    check: Callable[[Options], None]
    # The lines of an upright image, dark on light, in `options.ocr_lang`. Raises OCR_UNAVAILABLE or OCR_FAILED.
    read: Callable[["Pixels", "Segmentation", Options], list[OcrLine]]
    # The same for a strip of such an image, with one line in it.
    read_line: Callable[["Pixels", Options], list[OcrLine]]
    # Whether it reads a script, by Tesseract's name for that.
    covers: Callable[[str, Options], bool]


ENGINES = {
    OcrEngineName.TESSERACT: OcrEngine(
        installation.version, tesseract.check, tesseract.read, tesseract.read_line, tesseract.covers
    ),
    OcrEngineName.PPOCR: OcrEngine(ppocr.version, ppocr.check, ppocr.read, ppocr.read_line, ppocr.covers),
}


def engine_for(options: Options) -> OcrEngine:
    if "vie" in options.ocr_lang.split("+"):  # PP-OCR lacks most of its vowels, and detecting the script cannot tell.
        return ENGINES[OcrEngineName.TESSERACT]
    return ENGINES[options.ocr_engine]


def check_ocr(options: Options) -> None:
    """Raise a UsageError that names what to install if the engine cannot do what the options ask."""
    if options.ocr is not OcrMode.NEVER:
        tesseract.check(options)  # Any engine may need its languages.
        engine_for(options).check(options)


def installed_version(options: Options) -> str:
    """A text that changes when the engine is installed or upgraded, and is empty without it."""
    return engine_for(options).version()
