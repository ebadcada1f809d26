"""Reads the numbers that cells print: their sign, their unit, and their value under either decimal mark."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pagebeam.tables.currencies import CURRENCY

POINT, COMMA = ".", ","
MOST_DIGITS = 15  # A float holds no more, and a longer number is an account's or a card's.

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("−–—‒‐‑―﹣－", "-"),
        **dict.fromkeys("\xa0\u2009\u202f'’٬", " "),
        "（": "(",
        "）": ")",
        "％": "%",
        "٪": "%",
    }
)
_TO_FLOAT = {POINT: str.maketrans("", "", ", "), COMMA: str.maketrans(",", ".", ". ")}
_NOTE = re.compile(r"(?<=[^\s*∗†‡])\s?[*∗†‡⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾]{1,8}$")
_DIGITS = re.compile("0|[1-9][0-9]{0,13}")
_BARE = re.compile(r"[0-9][0-9.,]{0,13}(?<![.,])")
_POWER = re.compile(r"-?10[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_SIGNS = rf"(?:[-+()% ]|{CURRENCY}){{0,6}}"
_NUMBER = re.compile(rf"({_SIGNS})([.,]?\d(?:[\d.,٫ ]{{0,30}}\d)?)((?:[eE][-+]\d\d?|[.,]--?)?)({_SIGNS})")
_UNIT = re.compile(rf"%|{CURRENCY}")
_UNIT_OF_LABEL = re.compile(rf"(?<!\d)(?<!\d )%|(?<![^\W\d])(?:{CURRENCY})(?![^\W\d]| ?[1-9])")
# Thousands are in threes, or in India in twos before the last three.
_WHOLE = r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:(?: \d{3})+|(?:G\d{3})+)|[1-9]\d?(?:G\d\d)+G\d{3})"
_FORMS = {
    mark: re.compile(_WHOLE.replace("G", re.escape(group)) + rf"?(?:{re.escape(mark)}\d+)?")
    for mark, group in ((POINT, COMMA), (COMMA, POINT))
}


class Number(NamedTuple):
    """A printed number. It has a value under each decimal mark with which it is well formed."""

    values: dict[str, float]
    unit: str | None

    @property
    def mark(self) -> str | None:
        """The decimal mark that it proves."""
        return next(iter(self.values)) if len(self.values) == 1 else None

    @property
    def value(self) -> float | None:
        """None for a number such as 1.234, whose value depends on the mark."""
        possible = set(self.values.values())
        return possible.pop() if len(possible) == 1 else None


@lru_cache(1024)  # Tables repeat their numbers.
def read_number(text: str) -> Number | None:
    """The number that is a cell's whole text, apart from its signs and a footnote's mark."""
    if _DIGITS.fullmatch(text):
        return Number({POINT: (value := float(text)), COMMA: value}, None)
    if _BARE.fullmatch(text):  # As most are, which is quick to tell.
        values = _values(text, _FORMS, 1, "")
        return Number(values, None) if values else None
    if len(text) > 50 or _POWER.fullmatch(text := text.translate(_PLAIN).strip()):
        return None
    if not (found := _NUMBER.fullmatch(_NOTE.sub("", text))):
        return None
    before, digits, ending, after = found.groups()
    signs, units = before + after, _UNIT.findall(before + " " + after)
    if (before.count("("), after.count(")")) not in ((0, 0), (1, 1)) or ")" in before or "(" in after:
        return None
    if len(units) > 1 or signs.count("-") > 1 or "+" in after or _count_digits(digits) > MOST_DIGITS:
        return None
    if not digits.isascii():
        digits = "".join(str(int(char)) if char.isdecimal() else char for char in digits)
    marks = [POINT] if "٫" in digits else [ending[0]] if ending[:1] in _FORMS else list(_FORMS)
    digits, exponent = digits.replace("٫", POINT), "" if ending[:1] in _FORMS else ending
    sign = -1 if "-" in signs or "(" in signs else 1
    values = _values(digits, marks, sign, exponent)
    unit = units[0] if units else None
    if len(set(values.values())) > 1 and unit in ("$", "£") and COMMA in digits:
        del values[COMMA]
    return Number(values, unit) if values else None


def _values(digits: str, marks: Iterable[str], sign: int, exponent: str) -> dict[str, float]:
    return {
        mark: sign * float(digits.translate(_TO_FLOAT[mark]) + exponent) + 0.0  # Never -0.
        for mark in marks
        if _FORMS[mark].fullmatch(digits)
    }


def _count_digits(digits: str) -> int:
    return len(digits.translate(_TO_FLOAT[POINT]).replace(POINT, ""))


@lru_cache(256)
def unit_of_label(label: str) -> str | None:
    """The one unit that a column's label names, as "Amount (EUR)" and "% of sales" do."""
    units = set(_UNIT_OF_LABEL.findall(label))
    return units.pop() if len(units) == 1 else None
