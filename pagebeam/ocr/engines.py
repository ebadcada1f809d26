"""What the rest of Pagebeam asks about the OCR engine that a job's options choose."""

from pagebeam.ocr import tesseract
from pagebeam.records.options import Options


def check_ocr(options: Options) -> None:
    """Raise a UsageError that names what to install if the engine cannot do what the options ask."""
    tesseract.check_languages(options)


def installed_version(options: Options) -> str:
    """A text that changes when the engine is installed or upgraded, and is empty without it."""
    return tesseract.version() or ""
