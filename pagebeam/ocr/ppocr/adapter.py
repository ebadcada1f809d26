"""PP-OCRv6 on onnxruntime. Every job imports this module, so slow imports wait until an image is read."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from pagebeam.ocr.ppocr.models import DETECTOR, DIGESTS, cache_folder, model_file
from pagebeam.ocr.words import OcrLine
from pagebeam.records.diagnostics import Code, ExtractionError, UsageError
from pagebeam.records.options import Options

if TYPE_CHECKING:
    from pagebeam.ocr.geometry import Pixels
    from pagebeam.ocr.segmentation import Segmentation

_SCRIPTS = {"Latin", "Fraktur", "Han", "Japanese", "Hiragana", "Katakana"}
_checked: set[str] = set()  # Places that were found to hold the models, since a program may check for each document.


def version() -> str:
    return "PP-OCRv6" if find_spec("onnxruntime") else ""


def check(options: Options) -> None:
    """This also fills the cache, so that the children do not each fetch the models."""
    try:
        _require_runtime()
        if (place := options.ocr_models or str(cache_folder())) not in _checked:
            for name in DIGESTS:
                model_file(name, options)
            _checked.add(place)
    except ExtractionError as problem:
        raise UsageError(f"ocr_engine: {problem.message}. {problem.hint}") from None


def read(image: "Pixels", segmentation: "Segmentation", options: Options) -> list[OcrLine]:
    _require_runtime()
    from pagebeam.ocr.ppocr.detection import find_line_boxes
    from pagebeam.ocr.ppocr.lines import read_lines
    from pagebeam.ocr.ppocr.networks import network

    return read_lines(image, find_line_boxes(image, segmentation, network(DETECTOR, options)), options)


def read_line(strip: "Pixels", options: Options) -> list[OcrLine]:
    _require_runtime()
    from pagebeam.ocr.ppocr.detection import LineBox
    from pagebeam.ocr.ppocr.lines import read_lines
    from pagebeam.ocr.segmentation import STRIP_MARGIN

    rows, columns = strip.shape
    return read_lines(strip, [LineBox(columns / 2, rows / 2, columns - STRIP_MARGIN, rows - 2 * STRIP_MARGIN)], options)


def covers(script: str, _options: Options) -> bool:
    return script in _SCRIPTS


def _require_runtime() -> None:
    if not version():
        hint = "In Pagebeam's clone, run pip install '.[ppocr]'."
        raise ExtractionError(Code.OCR_UNAVAILABLE, "The engine ppocr needs onnxruntime, which is not installed", hint)
