"""The table of OCR engines. To add one, write the functions of an `OcrEngine` and list it in `ENGINES`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from pagebeam.ocr.lines.words import OcrLine
from pagebeam.ocr.ppocr import adapter as ppocr
from pagebeam.ocr.tesseract import adapter as tesseract
from pagebeam.ocr.tesseract import installation
from pagebeam.records.options import OcrEngineName, OcrMode, Options

if TYPE_CHECKING:  # Every job imports this module, and most need neither NumPy nor OpenCV.
    from pagebeam.ocr.image.geometry import Pixels
    from pagebeam.ocr.image.segmentation import Segmentation


class OcrEngine(NamedTuple):
    # Empty if the engine is not installed.
    version: Callable[[], str]
    # Before a job starts: raises a UsageError that names what to install, such as a language.
    check: Callable[[Options], None]
    # The lines of an upright image, dark on light, in `options.ocr_lang`. Raises OCR_UNAVAILABLE or OCR_FAILED.
    read: Callable[["Pixels", "Segmentation", Options], list[OcrLine]]
    # The confidence with which it reads each of some strips of such an image, with one line in each.
    rate: Callable[[list["Pixels"], Options], list[float]]
    # Whether it reads a script, by Tesseract's name for that.
    covers: Callable[[str, Options], bool]


ENGINES = {
    OcrEngineName.TESSERACT: OcrEngine(
        installation.version, tesseract.check, tesseract.read, tesseract.rate, tesseract.covers
    ),
    OcrEngineName.PPOCR: OcrEngine(ppocr.version, ppocr.check, ppocr.read, ppocr.rate, ppocr.covers),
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
