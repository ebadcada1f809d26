"""Underscores that are drawn as rules, as TeX draws them in fonts that have none."""

from typing import TYPE_CHECKING

import cython

from pagebeam.content.page import PageContent

if TYPE_CHECKING:
    from pagebeam.content.items import Shape, Word
else:
    from cython.cimports.pagebeam.content.items import Shape, Word

_MAX_RULES = 300  # A page with more short rules is a plot or a dashed grid.
_LONGEST = cython.declare(float, 12.0)  # In points.
# Lengths in ems.
_NARROWEST = cython.declare(float, 0.25)
_WIDEST = cython.declare(float, 0.6)
_THICKEST = cython.declare(float, 0.1)
_LEVEL = cython.declare(float, 0.06)  # It lies on the baseline. An underline lies lower, and a fraction's bar higher.
_TOUCHING = cython.declare(float, 0.2)


def spell_underscores(content: PageContent) -> None:
    """Make each short rule that lies on a word's baseline, and touches it, an underscore of that word."""
    rules: list[Shape] = content.rules
    short = [rule for rule in rules if 2 * (rule.bottom - rule.top) < rule.x1 - rule.x0 < _LONGEST]
    if not short or len(short) > _MAX_RULES:
        return
    leading = [rule for rule in short if not _append(rule, content.words)]
    for rule in reversed(leading):
        _prepend(rule, content.words)


@cython.cfunc
def _append(rule: Shape, words: list[Word]) -> cython.bint:
    index: cython.Py_ssize_t
    for index in range(len(words)):
        word: Word = words[index]
        if _is_underscore(rule, word, rule.x0 - word.x1) and word.text[-1] != "√":  # Its baseline is at its bar.
            word.text, word.x1 = f"{word.text}_", rule.x1
            if index + 1 < len(words) and _is_underscore(rule, words[index + 1], words[index + 1].x0 - rule.x1):
                words[index + 1].spaced = False
            return True
    return False


@cython.cfunc
def _prepend(rule: Shape, words: list[Word]) -> None:
    for word in words:
        if _is_underscore(rule, word, word.x0 - rule.x1):
            word.text, word.x0 = f"_{word.text}", rule.x0
            return


@cython.cfunc
def _is_underscore(rule: Shape, word: Word, gap: float) -> cython.bint:
    size: float = word.style.size
    if abs(rule.bottom - word.baseline) > _LEVEL * size or abs(gap) > _TOUCHING * size or word.turn:
        return False
    return _NARROWEST * size < rule.x1 - rule.x0 < _WIDEST * size and rule.bottom - rule.top < _THICKEST * size
