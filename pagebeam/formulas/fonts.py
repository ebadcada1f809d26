"""What a font's name says of its part in mathematics."""

import re
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import lru_cache


class Role(Enum):
    TEXT = auto()
    ITALIC = auto()  # Its letters are variables.
    CALLIGRAPHIC = auto()  # TeX's fonts of signs have these capitals.
    BLACKBOARD = auto()
    FRAKTUR = auto()
    EXTENSION = auto()  # Large operators and delimiters.
    UNICODE = auto()  # OpenType maths, where a letter's code gives its alphabet.
    SYMBOL = auto()  # Equation editors take their signs from it, and word processors their bullets.


_NAMES = {
    Role.EXTENSION: r"^cmex|^euex|math.*extension|[tp]xex|^mt2?ex|-m-ex|^esint",
    Role.BLACKBOARD: r"^msbm|^dsrom|^bbm|^bbold|[tp]xsyb|-m-syb|mathdesignsymbola|mathbb|mathblackboard",
    Role.FRAKTUR: r"^euf[mb]|[tp]xb?mia|mathfrak",
    Role.ITALIC: r"^cmmi|math-?italic|[tp]xb?mi|mt2?mi|-m-\w*italic|^eur[mb]|mathmi\b|math-letters",
    Role.CALLIGRAPHIC: r"^cmb?sy|math.*symbol|[tp]xb?sy|^mt2?sy|-m-sy|^eus[mb]|^rsfs|math(?:callig|script)|^msam",
    Role.UNICODE: r"math(?!ilde)|^kp--m",
    Role.SYMBOL: r"^(?:open|standard)?sym(?:bol|l)|^mt-?extra",
}
_PATTERNS = {role: re.compile(pattern, re.IGNORECASE) for role, pattern in _NAMES.items()}
# Signs that no list uses for a bullet. Symbol's own codes for them are in the private use area.
_EDITORS_SIGNS = frozenset(map(ord, "=+−∑∫∏√∂∈∞\uf03d\uf02b\uf0e5\uf0f2\uf0d6\uf0b6\uf0ce"))


@lru_cache(maxsize=1024)
def role_of(font: str) -> Role:
    name = font.rpartition("+")[2] if font[6:7] == "+" else font
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(name)), Role.TEXT)


@lru_cache(maxsize=1024)
def is_maths_font(font: str) -> bool:
    return role_of(font) is not Role.TEXT


def may_have_formulas(fonts: Iterable[str], codes_in: Callable[[set[str]], set[int]]) -> bool:
    """Whether a page with these fonts is worth a search. `codes_in` gives the characters that it has in some fonts."""
    special = {font for font in fonts if is_maths_font(font)}
    if not special:
        return False
    if any(role_of(font) not in (Role.SYMBOL, Role.CALLIGRAPHIC) for font in special):
        return True
    return not _EDITORS_SIGNS.isdisjoint(codes_in(special))  # Those fonts also give bullets and footnote marks.
