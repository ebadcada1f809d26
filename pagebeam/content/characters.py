"""The characters that a font names, as the text that a reader means."""

import re
import unicodedata
from functools import lru_cache

from pagebeam.content.items import Word
from pagebeam.content.symbol_fonts import ADOBE_PRIVATE, SYMBOL_AREA, is_dingbats, symbol_table

REPLACEMENT = "\ufffd"
MIN_LEADING_VOWELS = 0.1  # Of the words with such a vowel. In drawing order, over a third start with it.

_Table = dict[int, str | None]


def _expansions(first: int, last: int) -> _Table:
    return {code: unicodedata.normalize("NFKC", chr(code)).strip() for code in range(first, last + 1)}


# Windows puts these bullets of Symbol and Wingdings in other fonts too.
_BULLETS = {SYMBOL_AREA + code: bullet for code, bullet in zip(b"\xb7\xa7\xd8\xfc", "•▪➢✓", strict=True)}
_USUAL_DINGBATS = b" lnoqv\x9f\xa7\xa8\xd8\xfc\xfd\xfe"
# Thai AM is drawn as a ring and a vowel, with any tone mark between them.
_SPLIT_AM = re.compile("[\u0e4d\u0e33]([\u0e48-\u0e4b]?)[\u0e32\u0e33]")
# The Indic scripts share one layout, each in its own block of 128 codes.
_INDIC_BLOCKS = range(0x900, 0xD80, 0x80)
_CONSONANT = "[{}][{}]?".format(
    "".join(f"{block + 0x15:c}-{block + 0x39:c}{block + 0x58:c}-{block + 0x5F:c}" for block in _INDIC_BLOCKS),
    "".join(chr(block + 0x3C) for block in _INDIC_BLOCKS),
)
_VIRAMA = "[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0d4d]"  # Tamil's joins no consonants.
_LEFT_VOWELS = "\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6\u0bc7\u0bc8\u0d46\u0d47\u0d48"
_LEFT_VOWEL_FIRST = f"([{_LEFT_VOWELS}])((?:{_CONSONANT}{_VIRAMA})*{_CONSONANT})"


@lru_cache(maxsize=1)
def _common() -> _Table:
    return {
        **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF], REPLACEMENT),
        # Codes that PDF writers took from Windows-1252 without translating them.
        **dict(zip(b"\x85\x91\x92\x93\x94\x95\x96\x97", "…‘’“”•–—", strict=True)),
        **dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]),
        **_expansions(0x2F00, 0x2FD5),  # Radicals, which share their glyphs with ordinary ideographs.
        **_expansions(0xFB00, 0xFDFF),  # Ligatures, and the positional forms of Arabic.
        **_expansions(0xFE10, 0xFE19),  # Punctuation for vertical writing.
        **_expansions(0xFE70, 0xFEFC),
        **ADOBE_PRIVATE,
    }


def is_lost(code: int) -> bool:
    """Whether a font's map that gives this code has said nothing: it is private, a control, or U+FFFD."""
    if code < 0xE000:
        return (code < 0x20 or 0x7F <= code < 0xA0) and code not in b"\t\n\r" and _common()[code] == REPLACEMENT
    return (code < 0xF900 and code not in ADOBE_PRIVATE) or 0xFFFD <= code <= 0xFFFF or code >= 0xF0000


def is_named(code: int, font: str) -> bool:
    """Whether `clean_text` knows what this code is in this font."""
    if is_dingbats(font) and code in symbol_table(font):  # Some maps give a glyph's number in place of its code.
        return code & 0xFF in _USUAL_DINGBATS
    return not is_lost(code) or code in symbol_table(font) or code in (SYMBOL_AREA + 0xB7, SYMBOL_AREA + 0xA7)


@lru_cache(maxsize=1024)
def clean_text(text: str, font: str) -> str:
    """A word with symbols named, ligatures expanded, accents composed and no control characters."""
    text = text.translate(symbol_table(font) or (_BULLETS if len(text) == 1 else {})).replace("↦→", "↦").strip(" ")
    return unicodedata.normalize("NFC", _SPLIT_AM.sub(_joined_am, text.translate(_common())))


def order_vowels(words: list[Word]) -> None:
    """Moves the Indic vowel signs that are drawn left of their consonants behind them, if the file has not.

    Only a word in drawing order can start with one.
    """
    places = [found.start() for word in words if (found := re.search(_LEFT_VOWEL_FIRST, word.text))]
    if places.count(0) > MIN_LEADING_VOWELS * len(places):
        for word in words:
            word.text = unicodedata.normalize("NFC", re.sub(_LEFT_VOWEL_FIRST, r"\2\1", word.text))


def _joined_am(parts: re.Match[str]) -> str:
    return parts[1] + "\u0e33"
