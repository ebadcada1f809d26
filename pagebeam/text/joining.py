# cython: infer_types=True, auto_cpdef=True
"""The text of a line, and of lines that run on."""

import re

import cython
from cython.cimports.pagebeam.content.items import Word
from cython.cimports.pagebeam.content.scripts import is_rtl, is_unspaced

from pagebeam.content.bidi import logical_text
from pagebeam.text.markers import word_set

_EVIDENCE_LINES = 20  # How many lines before and after a hyphen are searched for another spelling of its word.
_LONGEST_WORD = 60
_MIN_PART = 4  # Two parts as long as this, which also stand alone nearby, make a compound.

_SCRIPTS = {1: str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"), -1: str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")}
_ENDS_IN_NUMBER = re.compile(r"[\d⁰¹²³⁴-⁹][.,]?$")
_NUMERIC = re.compile(r"[-+−]?\d|[-+−]$")
_REST_OF_ADDRESS = re.compile(r"(?!www\.)[\w~%#?-]+(?:/|[.=]\w)")  # Neither a word nor another address.
_FIRST_WORD = re.compile(r"[\w-]*")
# Words that start or end English compounds, and are seldom the syllable of a longer word.
_COMPOUND_HEADS = word_set(
    """cross cost english fine five four full half high large long low non one open post quasi real right self semi
    short small so state third three time two user well world year"""
)
_COMPOUND_TAILS = word_set(
    """art aware based bound called class defined dependent dimensional driven effective end free friendly grained hand
    income known level like looking making off order oriented owned party phase quality range related scale sector
    shaped sized specific stage step term time trained up world year"""
)
_PREFIXES = frozenset({"ar", "dis", "in", "out", "over", "pre", "re", "some", "un", "under"})  # As in "un-known".
_LINKS = frozenset({"date", "form", "old", "to"})  # Syllables of many words, but parts of "up-to-date", "six-year-old".
_NO_SYLLABLE = re.compile(r"[b-df-hjkmnpqstv-xz]+|.*\d.*|.")  # In Czech, l and r carry syllables.
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "och", "og"})  # As in "pre- and post-war".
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
    """Lines as running text: a word split by a hyphen is whole again, and no space is put between CJK lines."""
    parts: list[str] = []
    last: str = ""
    for index in range(len(texts)):
        text: str = texts[index]
        if not text:
            continue
        if len(last) > 1 and last[-1] in "-‐" and last[-2].isalnum():
            parts[-1] = last[:-1] + _hyphen(
                last, text, texts[max(0, index - _EVIDENCE_LINES) : index + _EVIDENCE_LINES]
            )
        elif last and not _runs_on(last, text):
            parts.append(" ")
        parts.append(text)
        last = text
    return "".join(parts)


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


def _hyphen(last: str, text: str, around: list[str]) -> str:
    """What a hyphen at the end of `last` becomes: nothing if the typesetter put it there, and else itself."""
    hyphen: str = last[-1]
    head: str = _FIRST_WORD.findall(last[-2:-_LONGEST_WORD:-1].partition(" ")[0])[0][::-1]
    tail: str = _FIRST_WORD.findall(text.partition(" ")[0])[0]
    if tail in _CONJUNCTIONS:
        return hyphen + " "
    if not (last[-2].isalpha() and text[0].isalpha()) or (text[0].isupper() and not (head + tail).isupper()):
        return hyphen
    stem: str = head.rpartition("-")[2].lower()
    ending: str = tail.partition("-")[0].lower()
    nearby: str = " ".join(around).lower()
    if stem + ending in nearby:
        return ""
    if _NO_SYLLABLE.fullmatch(stem) or f"{stem}-{ending}" in nearby or head.startswith("--"):
        return hyphen
    if (ending in _COMPOUND_TAILS and stem not in _PREFIXES) or (ending in _LINKS and "-" in head + tail):
        return hyphen
    if (head.isupper() and tail.islower()) or ("-" in head and "-" in tail):  # FAA-approved, out-of-the-box
        return hyphen
    if min(len(stem), len(ending)) >= _MIN_PART and f" {stem} " in nearby and nearby.count(f" {ending} ") > 1:
        return hyphen
    return hyphen if stem in _COMPOUND_HEADS and len(ending) > 4 else ""
