# cython: infer_types=True, auto_cpdef=True
"""The text of a line, and of lines that run on."""

import re

import cython
from cython.cimports.pagebeam.content.items import Word
from cython.cimports.pagebeam.content.writing_systems import is_rtl, is_unspaced

from pagebeam.content.bidi import logical_text

HYPHENS = "-‐"

_SCRIPTS = {1: str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"), -1: str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")}
_ENDS_IN_NUMBER = re.compile(r"[\d⁰¹²³⁴-⁹][.,]?$")
_NUMERIC = re.compile(r"[-+−]?\d|[-+−]$")
_REST_OF_ADDRESS = re.compile(r"(?!www\.)[\w~%#?-]+(?:/|[.=]\w)")  # Neither a word nor another address.
# Korean lines may break inside a word. No word is one of these particles and endings alone.
_KOREAN_ENDING = re.compile(r"(?:[은는을를의에와]|에[서게는]|으?로|부터|까지|습?니다|[었았였]?다(?=\.))(?!\w)")


def line_text(words: list[Word]) -> str:
    """The text, in reading order, of words that stand from left to right on one line."""
    text: str = _joined(words)
    if not text.isascii():
        for word in words:
            if is_rtl(ord(word.text[0])):
                return logical_text(words)
    return text


def _joined(words: list[Word]) -> str:
    word: Word
    if len(words) == 1:
        return words[0].text
    spaced: cython.bint = True
    texts: list[str] = [""] * len(words)  # A list that grows is copied again and again.
    for index, word in enumerate(words):
        texts[index], spaced = word.text, spaced and word.spaced
    if spaced:
        return " ".join(texts)
    parts: list[str] = []
    last: Word | None = None
    for word in words:
        text: str = word.text
        if last is not None:
            if word.spaced:
                parts.append(" ")
            elif word.script or last.script:
                text = _beside_script(parts[-1], last, word, len(parts) == 1)
        parts.append(text)
        last = word
    return "".join(parts)


def _beside_script(before: str, last: Word, word: Word, at_start: cython.bint) -> str:
    """A word's text where it touches a sub- or superscript, or is one. A raised 1 after 1,234 must not make 1,2341."""
    if word.script == last.script:
        return word.text.translate(_SCRIPTS[word.script]) if before != last.text else word.text
    if word.script:
        if _ENDS_IN_NUMBER.search(before) and _NUMERIC.match(word.text):
            return word.text.translate(_SCRIPTS[word.script])
        return word.text
    is_label: cython.bint = at_start and word.text[0].isalnum()  # The number in front of a footnote.
    return " " + word.text if is_label or (before[-1].isdigit() and word.text[0].isdigit()) else word.text


def join_lines(texts: list[str]) -> str:
    """Lines as running text, with no space between CJK lines or after a hyphen.

    A hyphen between a letter and a small letter is dropped. That is a first guess, which `hyphens` corrects.
    """
    parts: list[str] = []
    last: str = ""
    for text in texts:
        if not text:
            continue
        if len(last) > 1 and last[-1] in HYPHENS and last[-2].isalnum():
            if last[-2].isalpha() and text[0].islower():
                parts[-1] = last[:-1]
        elif last and not _runs_on(last, text):
            parts.append(" ")
        parts.append(text)
        last = text
    return "".join(parts)


def gap_between(last: str, text: str) -> str:
    """What parts a line from the next, if no hyphen ends it: a space or nothing."""
    return "" if _runs_on(last, text) else " "


def _runs_on(last: str, text: str) -> cython.bint:
    if last[-1] in "—–" and len(last) > 1:
        return last[-2].isalnum() and text[0].isalnum()
    if last[-1] == "_":  # A name from a program.
        return len(last) > 1 and last[-2].isalnum() and text[0].isalnum()
    if last[-1] in "/.=" and not (last[-1] == "." and text[0].isupper()) and _is_cut_address(last, text):
        return True
    if ord("가") <= ord(last[-1]) <= ord("힣") and _KOREAN_ENDING.match(text):
        return True
    ends: cython.bint = is_unspaced(ord(last[-1]))
    starts: cython.bint = is_unspaced(ord(text[0]))
    return (ends and (starts or not text[0].isalpha())) or (starts and not last[-1].isalpha())


def _is_cut_address(last: str, text: str) -> cython.bint:
    head: str = last.rpartition(" ")[2]
    return ("://" in head or "www." in head) and _REST_OF_ADDRESS.match(text) is not None
