"""Calls Tesseract's own library. Its program would load the languages anew for each image, a tenth of a second each."""

import ctypes
import os
import weakref
from ctypes import POINTER, c_char_p, c_float, c_int, c_void_p
from ctypes.util import find_library
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path

from pagebeam.ocr.image.geometry import Pixels
from pagebeam.ocr.tesseract.installation import INSTALL, data_folder, program
from pagebeam.records.diagnostics import Code, ExtractionError

_SETTINGS = {
    "user_defined_dpi": "200",  # Images are scaled until their text is as large as body text at this resolution.
    "tessedit_do_invert": "0",
    "textord_all_prop": "1",
    "min_characters_to_try": "20",  # For detecting the script.
    "debug_file": os.devnull,
}
_SIGNATURES = {  # From capi.h: the result, and then the arguments.
    "TessBaseAPICreate": (c_void_p,),
    "TessBaseAPIDelete": (None, c_void_p),
    "TessBaseAPIInit3": (c_int, c_void_p, c_char_p, c_char_p),
    "TessBaseAPISetVariable": (c_int, c_void_p, c_char_p, c_char_p),
    "TessBaseAPISetPageSegMode": (None, c_void_p, c_int),
    "TessBaseAPISetImage": (None, c_void_p, c_char_p, c_int, c_int, c_int, c_int),
    "TessBaseAPIGetHOCRText": (c_void_p, c_void_p, c_int),
    "TessBaseAPIDetectOrientationScript": (c_int, *[c_void_p] * 3, POINTER(c_char_p), POINTER(c_float)),
    "TessDeleteText": (None, c_void_p),
}


class Layout(IntEnum):
    """What an image holds, as Tesseract's page segmentation modes."""

    PAGE = 3
    LINE = 7


class Tesseract:
    """One set of languages, loaded."""

    def __init__(self, languages: str) -> None:
        self._library = library = _library()
        self._handle = library.TessBaseAPICreate()
        weakref.finalize(self, library.TessBaseAPIDelete, self._handle)
        folder = data_folder()
        if library.TessBaseAPIInit3(self._handle, folder and os.fsencode(folder), languages.encode()):
            raise ExtractionError(Code.OCR_FAILED, f"Tesseract could not load its data for {languages}")
        for name, value in _SETTINGS.items():
            library.TessBaseAPISetVariable(self._handle, name.encode(), value.encode())

    def hocr(self, image: Pixels, layout: Layout) -> bytes:
        self._library.TessBaseAPISetPageSegMode(self._handle, layout)
        self._show(image)
        if not (text := self._library.TessBaseAPIGetHOCRText(self._handle, 0)):
            raise ExtractionError(Code.OCR_FAILED, "Tesseract could not read the page's image")
        try:
            return ctypes.string_at(text)
        finally:
            self._library.TessDeleteText(text)

    def script(self, image: Pixels) -> tuple[str, float]:
        """The likeliest script and its score, which is 0 if there are too few letters. This needs the language osd."""
        self._show(image)
        name, score = c_char_p(b""), c_float(0)
        self._library.TessBaseAPIDetectOrientationScript(self._handle, None, None, name, score)
        return (name.value or b"").decode(), score.value

    def _show(self, image: Pixels) -> None:
        rows, columns = image.shape
        self._library.TessBaseAPISetImage(self._handle, image.tobytes(), columns, rows, 1, columns)


@lru_cache(maxsize=4)  # Each takes some tens of megabytes.
def loaded(languages: str) -> Tesseract:
    return Tesseract(languages)


@cache
def _library() -> ctypes.CDLL:
    """The one that was installed beside the program, as by Homebrew or conda, or else the system's."""
    folder = Path(program() or "").resolve().parent.parent / "lib"
    beside = [*folder.glob("libtesseract.so*"), *folder.glob("libtesseract*.dylib")]
    if not (path := str(beside[0]) if beside else find_library("tesseract")):
        raise ExtractionError(Code.OCR_UNAVAILABLE, "Tesseract was installed without its library", INSTALL)
    library = ctypes.CDLL(path)
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
