"""The table of OCR engines. To add one, write the functions of an `OcrEngine` and list it in `ENGINES`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from pagebeam.ocr.tesseract import adapter as tesseract
from pagebeam.ocr.words import OcrLine
from pagebeam.records.options import OcrMode, Options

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
    # For an image that was read badly: its script and a language to add, if the options do not cover that script.
    missing_script: Callable[["Pixels", Options], tuple[str, str] | None]


ENGINES = {"tesseract": OcrEngine(tesseract.version, tesseract.check, tesseract.read, tesseract.missing_script)}


def engine_for(options: Options) -> OcrEngine:
    return ENGINES["tesseract"]


def check_ocr(options: Options) -> None:
    """Raise a UsageError that names what to install if the engine cannot do what the options ask."""
    if options.ocr is not OcrMode.NEVER:
        engine_for(options).check(options)


def installed_version(options: Options) -> str:
    """A text that changes when the engine is installed or upgraded, and is empty without it."""
    return engine_for(options).version()
