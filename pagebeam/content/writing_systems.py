"""Which writing system a character belongs to, where that changes how text is put together."""

import unicodedata

import cython
from cython.cimports.cpython.unicode import Py_UNICODE_ISALPHA


def is_rtl(code: cython.uint) -> cython.bint:
    """Hebrew, Arabic and their neighbours, but not their digits, which run from left to right."""
    if code < 0x590 or 0x660 <= code <= 0x66C or 0x6F0 <= code <= 0x6F9:
        return False
    return code < 0x900 or 0xFB1D <= code <= 0xFDFF or 0xFE70 <= code <= 0xFEFC


def is_cjk(code: cython.uint) -> cython.bint:
    """Chinese and Japanese, with their punctuation: written without spaces. Korean has spaces."""
    if code < 0x2E80 or 0x3130 <= code <= 0x318F:
        return False
    return (
        code < 0xA000
        or 0xF900 <= code <= 0xFAFF
        or 0xFE10 <= code <= 0xFE4F
        or 0xFF00 <= code <= 0xFF9F
        or 0x20000 <= code <= 0x3FFFF
    )


def is_unspaced(code: cython.uint) -> cython.bint:
    """Scripts whose lines break where no space stands: those of `is_cjk`, and Thai, Lao, Tibetan, Burmese and Khmer."""
    return 0xE00 <= code < 0x10A0 or 0x1780 <= code < 0x1800 or is_cjk(code)


def is_mark(code: cython.uint) -> cython.bint:
    """A sign that stands above or below the letter before it."""
    return (
        (0x300 <= code < 0x2000 or 0x20D0 <= code < 0x2100)
        and not is_letter(code)
        and unicodedata.category(chr(code)) == "Mn"
    )


def is_letter(code: cython.uint) -> cython.bint:
    return bool(Py_UNICODE_ISALPHA(code))
