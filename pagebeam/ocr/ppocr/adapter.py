"""PP-OCRv6 on onnxruntime. Every job imports this module, so slow imports wait until an image is read."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from pagebeam.ocr.lines.words import OcrLine, confidence_of, words_of
from pagebeam.ocr.ppocr.models import DETECTOR, DIGESTS, cache_folder, model_file
from pagebeam.records.diagnostics import Code, ExtractionError, UsageError
from pagebeam.records.options import Options

if TYPE_CHECKING:
    from pagebeam.ocr.image.geometry import Pixels
    from pagebeam.ocr.image.segmentation import Segmentation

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


def rate(strips: list["Pixels"], options: Options) -> list[float]:
    _require_runtime()
    from pagebeam.ocr.image.segmentation import STRIP_MARGIN
    from pagebeam.ocr.lines.strips import LineBox
    from pagebeam.ocr.ppocr.lines import read_lines

    found = []
    for strip in strips:
        rows, columns = strip.shape
        box = LineBox(columns / 2, rows / 2, columns - STRIP_MARGIN, rows - 2 * STRIP_MARGIN)
        found.append(confidence_of(words_of(read_lines(strip, [box], options))))
    return found


def covers(script: str, _options: Options) -> bool:
    return script in _SCRIPTS


def _require_runtime() -> None:
    if not version():
        hint = "In Pagebeam's clone, run pip install '.[ppocr]'."
        raise ExtractionError(Code.OCR_UNAVAILABLE, "The engine ppocr needs onnxruntime, which is not installed", hint)
