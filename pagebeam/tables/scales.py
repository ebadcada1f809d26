"""Reads the notes that say in what multiples a table's amounts are, such as "(in millions)"."""

import re
from functools import lru_cache

from pagebeam.tables.currencies import CURRENCY

NOTE = 120  # Characters. In a longer text, only what is in brackets or ends it is about the table.

_WORDS = {
    1e3: "thousands?|tausend|tsd|milliers|migliaia|miles(?= de (?!mill))|milhares|duizenden",
    1e5: "lakhs?",
    1e6: "millions?|millionen|mio|milioni|millones|milhões|miljoenen|mln",
    1e7: "crores?",
    1e9: "billions?|milliarden|mrd|milliards|miliardi|miljarden",
}
_MONEY = rf"(?-i:{CURRENCY})"
# The word follows "in", a currency or a bracket. After a number it is part of an amount, as in "$5 million".
_LEAD = rf"(?:\b(?:in|en|em)\s+(?:{_MONEY}\s*)?|{_MONEY}\s*|\(\s*|^)"
_SHORT = {
    1e3: rf"(?:{_MONEY}|\(|\bin)\s?['’]?000['’]?s?(?![\d,.]?\d)|(?-i:\b[TkK](?:EUR|CHF|USD|SEK|€))|(?<!\d)千[円元]",
    1e4: r"(?<![\d百千])万[円元]",
    1e6: r"[$£€]\s?(?:m|mn|mm)\b|(?-i:\bM(?:EUR|CHF|USD|SEK|€))|(?<!\d)百万[円元]",
    1e8: r"(?<!\d)(?:億円|亿元)",
    1e9: r"[$£€]\s?bn\b",
}
_SCALES = [*_WORDS, *_SHORT]
# It takes longer to compile than a page to read, so that is left to its first use.
_SCALE = rf"(?i){_LEAD}(?:({')|('.join(_WORDS.values())}))\b|({')|('.join(_SHORT.values())})"
# Every match holds one of these, which are far quicker to look for.
_HINT = re.compile("thou|taus|tsd|mi[lgo]|duiz|lakh|mln|crore|bill|mrd|000|eur|chf|usd|sek|[$£€円元]")
_ASIDE = re.compile(r"\([^()]{3,200}\)(?=[^.]{0,200}\.?$)|\bin \w+:$")


@lru_cache(256)  # Columns repeat their labels.
def read_scale(text: str) -> float | None:
    """The first multiple that a note, a label or the last sentence of a paragraph names."""
    if len(text) > NOTE:
        text = " ".join(_ASIDE.findall(text[-4 * NOTE :]))
    found = _HINT.search(text.lower()) and re.search(_SCALE, text)
    return _SCALES[found.lastindex - 1] if found and found.lastindex else None
