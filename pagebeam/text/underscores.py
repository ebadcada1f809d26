# cython: infer_types=True, auto_cpdef=True
"""Underscores that are drawn as rules, as TeX draws them in fonts that have none."""

import cython
from cython.cimports.pagebeam.content.items import Shape, Word

from pagebeam.content.page import PageContent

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
    short: list[Shape] = [rule for rule in rules if 2 * (rule.bottom - rule.top) < rule.x1 - rule.x0 < _LONGEST]
    if not short or len(short) > _MAX_RULES:
        return
    by_level: dict[int, list[Shape]] = {}
    for rule in short:
        for level in (int(rule.bottom), int(rule.bottom) + 1):
            by_level.setdefault(level, []).append(rule)
    words: list[Word] = content.words
    taken: Shape | None = None
    for word in words:
        if level_rules := by_level.get(int(word.baseline + 0.5)):
            _prepend(word, level_rules, taken)
            taken = _append(word, level_rules)


def _prepend(word: Word, rules: list[Shape], taken: Shape | None) -> None:
    """A rule that the word before has `taken` joins the two."""
    for rule in reversed(rules):
        if _is_underscore(rule, word, word.x0 - rule.x1):
            if rule is taken:
                word.spaced = False
                return
            word.text, word.x0 = f"_{word.text}", rule.x0


def _append(word: Word, rules: list[Shape]) -> Shape | None:
    """Returns the last rule that the word took."""
    taken: Shape | None = None
    for rule in rules:
        if _is_underscore(rule, word, rule.x0 - word.x1) and word.text[-1] != "√":  # That rule is the root's bar.
            word.text, word.x1, taken = f"{word.text}_", rule.x1, rule
    return taken


def _is_underscore(rule: Shape, word: Word, gap: float) -> cython.bint:
    size: float = word.style.size
    if abs(rule.bottom - word.baseline) > _LEVEL * size or abs(gap) > _TOUCHING * size or word.turn:
        return False
    return _NARROWEST * size < rule.x1 - rule.x0 < _WIDEST * size and rule.bottom - rule.top < _THICKEST * size
