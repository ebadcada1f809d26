"""The characters that a font names, as the text that a reader means."""

import re
import unicodedata
from functools import lru_cache

from pagebeam.content.items import Word

REPLACEMENT = "\ufffd"
MIN_LEADING_VOWELS = 0.1  # Of the words with such a vowel. In drawing order, over a third start with it.
_SYMBOL_AREA = 0xF000  # Windows puts a symbol font's codes in this private-use page.

_Table = dict[int, str | None]


def _table(codes: str, characters: str, offset: int = 0) -> _Table:
    return {ord(code) + offset: character for code, character in zip(codes, characters, strict=True)}


def _expansions(first: int, last: int) -> _Table:
    return {code: unicodedata.normalize("NFKC", chr(code)).strip() for code in range(first, last + 1)}


_WINGDINGS = ("lnopquv\x9f\xa1\xa7\xa8\xd8\xe0\xe8\xf0\xfb\xfc\xfd\xfe", "●■□□❑◆❖•○▪☐➢→➔⇨✗✓☒☑")
_SYMBOL = (
    "abcdefghijklmnopqrstuvwxyzDFGLPQSWXY-\xa2\xa3\xa5\xac\xae\xb0\xb1\xb3\xb4\xb6\xb7\xb8\xb9\xbb\xce\xd2\xd3\xd4\xd6\xd7"
    "\xde\xe2\xe3\xe4\xe5\xf2 !#%&()+,./0123456789:;<=>?[]{|}",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ−′≤∞←→°±≥×∂•÷≠≈∈®©™√⋅⇒®©™∑∫ !#%&()+,./0123456789:;<=>?[]{|}",
)
# TeX's font of large operators and delimiters, whose glyph names are in no standard list.
_TEX_EXTENSION = (
    "".join(map(chr, range(0x24))) + "&'()*+0123456789:;<=>?@ABCDEHIPQRSTXYZ[\\bcdefghijklmnopqrstuvz{|}",
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌈⌉{}⟨⟩⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪|⎝⎠⎜⎟⟨⟩∮∮∑∏∫⋃⋂∑∏∫⋃⋂^^^~~~[]⌊⌋⌈⌉{}√√√√√||⏟⏟⏟⏟",
)
# Where TeX's two text encodings keep their ligatures, quotes and dashes. Its bitmap fonts have neither a name nor a
# character map, and its fonts for mathematics have Greek letters here, so these count only inside words.
_TEX_TEXT: _Table = {
    **dict(zip(b"\x0b\x0c\x0d\x0e\x0f\x1b\x1c\x1d\x1e\x1f", ["ff", "fi", "fl", "ffi", "ffl"] * 2, strict=True)),
    **_table("\x10\x11\x15\x16", "“”–—"),
}
_TEX_BULLET = "\x88"
_DINGBAT_FONT = re.compile(r"(?i)w[ie][nb]g?dings")
_TEX_EXTENSION_FONT = re.compile(r"(?i)cmex|mathextension|[tp]xex$")
_ASCII_LETTERS = re.compile(r"[a-zA-Z]{2}")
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
        **_table("\x85\x91\x92\x93\x94\x95\x96\x97", "…‘’“”•–—"),
        **dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]),
        **_expansions(0x2F00, 0x2FD5),  # Radicals, which share their glyphs with ordinary ideographs.
        **_expansions(0xFB00, 0xFDFF),  # Ligatures, and the positional forms of Arabic.
        **_expansions(0xFE10, 0xFE19),  # Punctuation for vertical writing.
        **_expansions(0xFE70, 0xFEFC),
        **{0xF700 + code: chr(code) for code in b"0123456789abcdefghijklmnopqrstuvwxyz"},  # Old-style and small caps.
    }


def is_dingbats(font: str) -> bool:
    return _DINGBAT_FONT.search(font) is not None


@lru_cache(maxsize=256)
def _for_font(font: str, unmapped: bool) -> _Table:
    if is_dingbats(font):
        # The sister fonts differ in what each code shows, and nearly always serve as bullets.
        known = _table(*_WINGDINGS) if not font.rstrip("-Regular").endswith(("2", "3")) else {}
        return {code + offset: known.get(code, "•") for code in range(0x21, 0x100) for offset in (0, _SYMBOL_AREA)}
    if "symbol" in font.lower():
        return _table(*_SYMBOL, _SYMBOL_AREA)
    if unmapped and _TEX_EXTENSION_FONT.search(font):
        return _table(*_TEX_EXTENSION)
    return {}


_BULLETS = _table("\xb7\xa7\xd8\xfc", "•▪➢✓", _SYMBOL_AREA)


@lru_cache(maxsize=1024)
def clean_text(text: str, font: str, unmapped: bool) -> str:
    """A word with symbols named, ligatures expanded, accents composed and no control characters.

    `unmapped` says that the characters are only the font's own codes.
    """
    if unmapped and not font:
        if text == _TEX_BULLET:
            return "•"
        if _ASCII_LETTERS.search(text):
            text = text.translate(_TEX_TEXT)
    text = text.translate(_for_font(font, unmapped) or (_BULLETS if len(text) == 1 else {}))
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
