"""Reads the numbers that cells print: their sign, their unit, and their value under either decimal mark."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from pagebeam.tables.currencies import CURRENCY

POINT, COMMA = ".", ","
MOST_DIGITS = 15  # A float holds no more, and a longer number is an account's or a card's.
_LONGEST = 50  # Characters.

_GROUP = {POINT: COMMA, COMMA: POINT}  # What groups thousands beside each decimal mark.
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
_NOTE = re.compile(r"(?<=[^\s*∗†‡])\s?[*∗†‡⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾]{1,8}$")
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
    for mark, group in _GROUP.items()
}


class Number(Struct, frozen=True, gc=False):
    """A printed number. It has a value under each decimal mark with which it is well formed."""

    values: dict[str, float]
    value: float | None  # None for a number such as 1.234, whose value depends on the mark.
    mark: str | None  # The decimal mark that it proves.
    unit: str | None


@lru_cache(1024)  # Tables repeat their numbers.
def read_number(text: str) -> Number | None:
    """The number that is a cell's whole text, apart from its signs and a footnote's mark."""
    if _BARE.fullmatch(text):  # As most are, which is quick to tell.
        return _number(text, _FORMS, 1, "", None)
    if len(text) > _LONGEST:
        return None
    if not text.isascii() or "'" in text or "*" in text:
        if _POWER.fullmatch(text := text.translate(_PLAIN).strip()):
            return None
        text = _NOTE.sub("", text)
    if not (found := _NUMBER.fullmatch(text.strip())):
        return None
    before, digits, ending, after = found.groups()
    signs, units = before + after, _UNIT.findall(before + " " + after)
    if (before.count("("), after.count(")")) not in ((0, 0), (1, 1)) or ")" in before or "(" in after:
        return None
    if len(units) > 1 or signs.count("-") > 1 or "+" in after or sum(map(str.isdecimal, digits)) > MOST_DIGITS:
        return None
    marks = [POINT] if "٫" in digits else [ending[0]] if ending[:1] in _FORMS else list(_FORMS)
    if not digits.isascii():
        digits = "".join(str(int(char)) if char.isdecimal() else char for char in digits).replace("٫", POINT)
    sign = -1 if "-" in signs or "(" in signs else 1
    return _number(digits, marks, sign, "" if ending[:1] in _FORMS else ending, units[0] if units else None)


def _number(digits: str, marks: Iterable[str], sign: int, exponent: str, unit: str | None) -> Number | None:
    values = {}
    for mark in marks:
        if _FORMS[mark].fullmatch(digits):
            plain = digits.replace(_GROUP[mark], "").replace(" ", "").replace(COMMA, POINT)
            values[mark] = sign * float(plain + exponent) + 0.0  # Never -0.
    if len(values) == 2:
        if values[POINT] == values[COMMA]:
            return Number(values, values[POINT], None, unit)
        if not (unit in ("$", "£") and COMMA in digits):  # After these signs, a comma groups thousands.
            return Number(values, None, None, unit)
        del values[COMMA]
    for mark, value in values.items():
        return Number(values, value, mark, unit)
    return None


@lru_cache(256)
def unit_of_label(label: str) -> str | None:
    """The one unit that a column's label names, as "Amount (EUR)" and "% of sales" do."""
    units = set(_UNIT_OF_LABEL.findall(label))
    return units.pop() if len(units) == 1 else None
