"""What the installed Tesseract has, as its program tells."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from pagebeam.ocr.tesseract.scripts import package_of
from pagebeam.records.diagnostics import Code, ExtractionError

INSTALL = "Install it with `apt-get install tesseract-ocr` or `brew install tesseract`."


def program() -> str | None:
    return shutil.which("tesseract")


def version() -> str:
    return "".join(_ask("--version").split()[1:2])


def installed_languages() -> list[str]:
    return _ask("--list-langs").splitlines()[1:]


def data_folder() -> str | None:
    """Where the languages are, if Tesseract says so, as it does from version 5."""
    return next(iter(_ask("--list-langs").split('"')[1:2]), None)


def language_files(languages: str) -> list[Path]:
    """The data of those of the languages that are installed."""
    folder, installed = data_folder(), installed_languages()
    return [Path(folder, f"{name}.traineddata") for name in languages.split("+") if folder and name in installed]


def require(languages: str) -> None:
    """Raises OCR_UNAVAILABLE, naming what to install, unless Tesseract can read these languages."""
    if not program():
        raise ExtractionError(Code.OCR_UNAVAILABLE, "The page needs OCR, and Tesseract is not installed", INSTALL)
    installed = installed_languages()
    if missing := [language for language in languages.split("+") if language not in installed]:
        raise ExtractionError(
            Code.OCR_UNAVAILABLE,
            f"Tesseract has no data for {', '.join(map(repr, missing))}; it has {', '.join(installed)}",
            "Its names are three letters, such as deu or chi_sim, joined by +. "
            f"Install it with `apt-get install {' '.join(map(package_of, missing))}` or `brew install tesseract-lang`.",
        )


def _ask(flag: str) -> str:
    return _answer(program(), flag, os.environ.get("TESSDATA_PREFIX"))


@cache
def _answer(program: str | None, flag: str, _data: str | None) -> str:
    return subprocess.run([program, flag], capture_output=True, text=True, check=False).stdout if program else ""
