"""Runs the Tesseract program. Every job imports this module, so slow imports wait until an image is read."""

import shutil
import subprocess
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pagebeam.ocr.tesseract.hocr import parse_lines
from pagebeam.ocr.tesseract.scripts import missing_language
from pagebeam.ocr.tesseract.word_lists import is_word
from pagebeam.ocr.words import GOOD_READING, OcrLine, confidence_of
from pagebeam.records.diagnostics import Code, ExtractionError, UsageError
from pagebeam.records.options import Options

if TYPE_CHECKING:
    from PIL.Image import Image

    from pagebeam.ocr.geometry import Pixels
    from pagebeam.ocr.segmentation import Segmentation

_PROGRAM = "tesseract"
_DPI = 200  # Images are scaled until their text is as large as body text at this resolution.
_SETTINGS = "-c tessedit_do_invert=0 -c textord_all_prop=1 -c lstm_choice_mode=2"  # The last lists second choices.
_SCRIPT_CHARACTERS = 20
_SCRIPT_CONFIDENCE = 0.5
_INSTALL = "Install it with `apt-get install tesseract-ocr` or `brew install tesseract`."


def version() -> str:
    return "".join(_ask(shutil.which(_PROGRAM), "--version").split()[1:2])


def check(options: Options) -> None:
    if shutil.which(_PROGRAM) and (problem := _missing_languages(options.ocr_lang)):
        raise UsageError(f"ocr_lang: {problem.message}. {problem.hint}")


def read(image: "Pixels", segmentation: "Segmentation", options: Options) -> list[OcrLine]:
    """Read the image, then once more the phrases that came out badly, and correct Tesseract's typical mistakes."""
    from pagebeam.ocr.second_pass import with_second_pass
    from pagebeam.ocr.tesseract.correction import correct

    if not shutil.which(_PROGRAM):  # This may not be the machine that checked the options.
        raise ExtractionError(Code.OCR_UNAVAILABLE, "The page needs OCR, and Tesseract is not installed", _INSTALL)
    if problem := _missing_languages(options.ocr_lang):
        raise problem
    # Tesseract takes a column of single digits for one sideways line, which would keep them from being read again.
    lines = [line for line in _run(image, options) if not line.turn or confidence_of(line.words) >= GOOD_READING]
    lines = with_second_pass(image, lines, segmentation, partial(_run, options=options, rows=True))
    correct(lines, image, partial(is_word, files=language_files(options.ocr_lang)))
    return lines


def language_files(languages: str) -> list[Path]:
    """The languages' data, if Tesseract says where it is, as it does from version 5."""
    folders = _ask(shutil.which(_PROGRAM), "--list-langs").split('"')[1:2]
    return [Path(folder, f"{language}.traineddata") for folder in folders for language in languages.split("+")]


def missing_script(image: "Pixels", options: Options) -> tuple[str, str] | None:
    import pytesseract

    config = f"--dpi {_DPI} -c min_characters_to_try={_SCRIPT_CHARACTERS}"
    try:
        found = pytesseract.image_to_osd(_uncompressed(image), config=config, output_type=pytesseract.Output.DICT)
    except pytesseract.TesseractError:  # Too few characters, or no data for scripts.
        return None
    language = missing_language(found["script"], options.ocr_lang)
    return (found["script"], language) if language and found["script_conf"] >= _SCRIPT_CONFIDENCE else None


def _run(image: "Pixels", options: Options, *, rows: bool = False) -> list[OcrLine]:
    """One run of the program. `rows` says that the image has one line under another, and no columns."""
    import pytesseract

    config = f"--dpi {_DPI} --psm {6 if rows else 3} {_SETTINGS}"
    try:
        hocr = pytesseract.image_to_pdf_or_hocr(_uncompressed(image), options.ocr_lang, config, extension="hocr")
    except (pytesseract.TesseractError, OSError) as error:
        raise ExtractionError(Code.OCR_FAILED, f"Tesseract failed: {error}") from error
    return parse_lines(hocr)


def _uncompressed(pixels: "Pixels") -> "Image":
    from PIL.Image import fromarray

    image = fromarray(pixels)
    image.format = "PPM"  # pytesseract would otherwise compress it, only for Tesseract to expand it.
    return image


def _missing_languages(languages: str) -> ExtractionError | None:
    installed = _ask(shutil.which(_PROGRAM), "--list-langs").splitlines()[1:]
    missing = [language for language in languages.split("+") if language not in installed]
    if not missing:
        return None
    packages = " ".join(f"tesseract-ocr-{language.lower().replace('_', '-')}" for language in missing)
    return ExtractionError(
        Code.OCR_UNAVAILABLE,
        f"Tesseract has no data for {', '.join(map(repr, missing))}; it has {', '.join(installed)}",
        "Its names are three letters, such as deu or chi_sim, joined by +. "
        f"Install it with `apt-get install {packages}` or `brew install tesseract-lang`.",
    )


@cache
def _ask(program: str | None, flag: str) -> str:
    return subprocess.run([program, flag], capture_output=True, text=True, check=False).stdout if program else ""
