"""The adapter for the Tesseract program. pytesseract is slow to import, so only reading an image imports it."""

import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pagebeam.records.diagnostics import Code, ExtractionError, UsageError
from pagebeam.records.options import OcrMode, Options

if TYPE_CHECKING:
    from cv2.typing import MatLike
    from PIL.Image import Image

_PROGRAM = "tesseract"
_DPI = 200  # Images are scaled until their text is as large as body text at this resolution.
_SETTINGS = "-c tessedit_do_invert=0 -c textord_all_prop=1 -c lstm_choice_mode=2"  # The last lists second choices.
_SCRIPT_CHARACTERS = 20
_SCRIPT_CONFIDENCE = 0.5
_INSTALL = "Install it with `apt-get install tesseract-ocr` or `brew install tesseract`."


def version() -> str | None:
    """Tesseract's version, or None if it is not installed."""
    words = _ask("--version").split()
    return words[1] if len(words) > 1 else None


def check_languages(options: Options) -> None:
    """Raise a UsageError that names what to install if Tesseract lacks one of the languages."""
    if options.ocr is OcrMode.NEVER or not shutil.which(_PROGRAM):
        return
    if problem := _missing_languages(options.ocr_lang):
        raise UsageError(f"ocr_lang: {problem.message}. {problem.hint}")


def require(languages: str) -> None:
    """Raise OCR_UNAVAILABLE unless this machine, which may not be the one that started the job, can do OCR."""
    if not shutil.which(_PROGRAM):
        raise ExtractionError(Code.OCR_UNAVAILABLE, "The page needs OCR, and Tesseract is not installed", _INSTALL)
    if problem := _missing_languages(languages):
        raise problem


def language_files(languages: str) -> list[Path]:
    """The languages' data, if Tesseract says where it is, as it does from version 5."""
    folders = _ask("--list-langs").split('"')[1:2]
    return [Path(folder, f"{language}.traineddata") for folder in folders for language in languages.split("+")]


def read_hocr(image: "MatLike", languages: str, *, rows: bool) -> bytes:
    """The text of an upright image, dark on light, as hOCR. `rows` says that it is one line under another."""
    import pytesseract

    config = f"--dpi {_DPI} --psm {6 if rows else 3} {_SETTINGS}"
    try:
        return bytes(pytesseract.image_to_pdf_or_hocr(_uncompressed(image), languages, config, extension="hocr"))
    except (pytesseract.TesseractError, OSError) as error:
        raise ExtractionError(Code.OCR_FAILED, f"Tesseract failed: {error}") from error


def detect_script(image: "MatLike") -> str | None:
    """The script of most of an image's text, if there is enough to tell."""
    import pytesseract

    config = f"--dpi {_DPI} -c min_characters_to_try={_SCRIPT_CHARACTERS}"
    try:
        found = pytesseract.image_to_osd(_uncompressed(image), config=config, output_type=pytesseract.Output.DICT)
    except pytesseract.TesseractError:  # Too few characters, or no data for scripts.
        return None
    return str(found["script"]) if found["script_conf"] >= _SCRIPT_CONFIDENCE else None


def _uncompressed(pixels: "MatLike") -> "Image":
    from PIL.Image import fromarray

    image = fromarray(pixels)
    image.format = "PPM"  # pytesseract would otherwise compress it, only for Tesseract to expand it.
    return image


def _missing_languages(languages: str) -> ExtractionError | None:
    installed = _ask("--list-langs").splitlines()[1:]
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


def _ask(flag: str) -> str:
    program = shutil.which(_PROGRAM)
    return _answer(program, flag) if program else ""


@cache
def _answer(program: str, flag: str) -> str:
    return subprocess.run([program, flag], capture_output=True, text=True, check=False).stdout
