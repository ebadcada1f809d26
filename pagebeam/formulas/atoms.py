"""A page's glyphs as the smallest nodes: a symbol each, or a run of letters in a text font."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from pagebeam.content.characters import clean_text
from pagebeam.content.glyphs import Glyph
from pagebeam.content.items import Rect, Style
from pagebeam.formulas import symbols
from pagebeam.formulas.fonts import Role, role_of
from pagebeam.formulas.nodes import AXIS, Evidence, Kind, Node

# In ems.
LETTER_GAP = 0.12  # Kerning stays below, and a thin space is above.
ASCENT, X_HEIGHT, DESCENT = 0.7, 0.46, 0.2
TALL = 1.15  # An ordinary bracket is an em high.
HANGING = 0.25  # A glyph whose middle is so far from its own axis was placed by its ink.

MIN_CONFIDENCE = 0.8  # Of a glyph that was read by its shape.
_SHORT, _DESCENDING = frozenset("acegmnopqrsuvwxyz"), frozenset("fgjpqy")
_KINDS = (
    (Kind.RELATION, symbols.RELATIONS),
    (Kind.OPERATOR, symbols.OPERATORS),
    (Kind.LARGE_OPERATOR, symbols.LARGE_OPERATORS),
    (Kind.OPENING, symbols.OPENING),
    (Kind.CLOSING, symbols.CLOSING),
    (Kind.BAR, symbols.UPRIGHT_BARS),
    (Kind.PUNCTUATION, symbols.PUNCTUATION),
    (Kind.ACCENT, symbols.ACCENTS),
    (Kind.OPERAND, symbols.OTHERS),
    (Kind.FOREIGN, symbols.ONLY_IN_SCRIPTS),
)
_STRETCHABLE = (Kind.OPENING, Kind.CLOSING, Kind.BAR, Kind.LARGE_OPERATOR)
_ALPHABET_OF_ROLE = {Role.CALLIGRAPHIC: r"\mathcal", Role.BLACKBOARD: r"\mathbb", Role.FRAKTUR: r"\mathfrak"}
# By the words in a letter's Unicode name.
_ALPHABET_OF_NAME = {
    "DOUBLE-STRUCK": r"\mathbb",
    "SCRIPT": r"\mathcal",
    "FRAKTUR": r"\mathfrak",
    "BLACK-LETTER": r"\mathfrak",
    "SANS-SERIF": r"\mathsf",
    "MONOSPACE": r"\mathtt",
    "BOLD ITALIC": r"\boldsymbol",
    "BOLD": r"\mathbf",
}
_BOLD_MATHS = re.compile(r"(?i)cmmib|xbmi|eurb|medium|bold")
_GREEK_VARIANTS = {"EPSILON": "ϵ", "THETA": "ϑ", "KAPPA": "ϰ", "PHI": "ϕ", "RHO": "ϱ", "PI": "ϖ"}


class Symbol(NamedTuple):
    kind: Kind
    text: str
    latex: str
    evidence: Evidence = Evidence.NONE
    alphabet: str = ""


def atoms_of(glyphs: list[Glyph], inks: dict[Glyph, Rect]) -> list[Node]:
    """In drawing order. Glyphs that are not upright are left out."""
    nodes: list[Node] = []
    pen = word = None
    reach = level = 0.0  # A letter that starts before `reach` on this baseline goes on with the word.
    for glyph in glyphs:
        if glyph.pen is not pen:
            pen = glyph.pen
            if word is not None and pen.style.size != word.size:
                word = None
            style, is_upright = pen.style, not (pen.turn or pen.slanted)
            known, slack = _symbols_of(style.font, style.bold, style.italic), LETTER_GAP * style.size
        symbol = known[glyph.code]
        if symbol is None or not is_upright:
            word = None
        elif symbol.kind is not Kind.WORD:
            word = None
            nodes.append(_atom(symbol, glyph, style, inks.get(glyph)))
        elif word is not None and word.x0 <= glyph.x < reach and glyph.y == level and symbol.alphabet == word.alphabet:
            word.text += symbol.text
            word.glyphs.append(glyph)
            word.x1 = glyph.x + glyph.advance
            reach = word.x1 + slack
        else:
            nodes.append(word := _atom(symbol, glyph, style, None))
            reach, level = word.x1 + slack, glyph.y
    for node in nodes:
        if node.kind is Kind.WORD:
            _finish_word(node)
    return nodes


def _atom(symbol: Symbol, glyph: Glyph, style: Style, ink: Rect | None) -> Node:
    x, y, size = glyph.x, glyph.y, style.size
    if ink is None or ink.bottom <= ink.top:
        top = y - (X_HEIGHT if symbol.text in _SHORT else ASCENT) * size
        box = x, top, x + glyph.advance, y + DESCENT * size * (symbol.text in _DESCENDING)
    elif symbol.kind is Kind.ACCENT or symbol.text == symbols.NEGATION:  # These may have no width of their own.
        box = ink.x0, ink.top, ink.x1, ink.bottom
    else:
        box = x, ink.top, x + glyph.advance, ink.bottom
    node = Node(symbol.kind, symbol.text, box, y - AXIS * size, size, [glyph])
    node.latex, node.evidence, node.alphabet = symbol.latex, symbol.evidence, symbol.alphabet
    if symbol.kind is Kind.WORD:
        return node
    if ink is not None and symbol.text in ("φ", "ϕ"):  # Fonts disagree on their codes. Only the stroked one is tall.
        node.latex = symbols.GREEK["ϕ" if y - ink.top > (ASCENT + X_HEIGHT) / 2 * size else "φ"]
    role = role_of(style.font)
    node.in_maths_font = role is not Role.TEXT
    node.is_doubtful = not symbol.latex or glyph.pen.confidence < MIN_CONFIDENCE
    if symbol.kind in _STRETCHABLE and (
        role is Role.EXTENSION or box[3] - box[1] > TALL * size or abs(node.middle - node.axis) > HANGING * size
    ):
        node.axis, node.is_stretched = node.middle, True
    return node


def _finish_word(word: Node) -> None:
    text, baseline = word.text, word.baseline
    if len(text) > 1:
        word.top = baseline - (X_HEIGHT if _SHORT.issuperset(text) else ASCENT) * word.size
        word.bottom = baseline if _DESCENDING.isdisjoint(text) else baseline + DESCENT * word.size
        word.evidence = Evidence.NONE
    if text in symbols.FUNCTIONS and word.alphabet:
        word.kind, word.alphabet = Kind.FUNCTION, ""
        word.latex = symbols.NAMED.get(text, "\\" + text)
    elif text in symbols.GREEK:
        word.kind, word.latex, word.alphabet, word.evidence = Kind.OPERAND, symbols.GREEK[text], "", Evidence.WEAK
    elif text.isascii():
        word.latex = text
    else:
        word.latex, word.alphabet, word.evidence = text, r"\text", Evidence.NONE


class _Symbols(dict[int, Symbol | None]):
    """What each code means in one font. A blank is None."""

    def __init__(self, font: str, bold: bool, italic: bool) -> None:
        self.font, self.role, self.italic = font, role_of(font), italic
        self.bold = bold or (self.role is Role.ITALIC and _BOLD_MATHS.search(font) is not None)

    def __missing__(self, code: int) -> Symbol | None:
        is_character = code < 0xD800 or 0xE000 <= code <= 0x10FFFF
        text = chr(code) if is_character else "\ufffd"
        text = "" if text.isspace() or "\u2061" <= text <= "\u2064" else clean_text(text, self.font)
        self[code] = symbol = self._read(text) if text else None
        return symbol

    def _read(self, text: str) -> Symbol:
        if text in symbols.LETTERLIKE and (self.role is not Role.TEXT or not text.isalpha()):
            return Symbol(Kind.OPERAND, text, symbols.LETTERLIKE[text], Evidence.STRONG)
        if len(text) == 1 and ("\U0001d400" <= text <= "\U0001d7ff" or "ℂ" <= text <= "ⅉ") and text not in "№™℃℉℠":
            return _styled_letter(text)
        if self.role is Role.SYMBOL and text in "-–":
            text = "−"
        text = text.replace("∶", ":")
        whole = symbols.PIECES.get(text, text)
        for kind, table in _KINDS:
            if whole in table:
                return Symbol(kind, text, table[whole], alphabet=r"\mathbf" * (self.bold and text.isdigit()))
        if text in symbols.GREEK and (self.role is not Role.TEXT or not text.isalpha()):
            evidence = Evidence.STRONG if self.role is Role.ITALIC else Evidence.WEAK
            return Symbol(Kind.OPERAND, text, symbols.GREEK[text], evidence, r"\boldsymbol" * self.bold)
        if not text.isalpha():
            return Symbol(Kind.FOREIGN, text, "")
        if text.isascii() and self.role is Role.ITALIC:
            return Symbol(Kind.OPERAND, text, text, Evidence.STRONG, r"\boldsymbol" * self.bold)
        if text.isascii() and self.role in _ALPHABET_OF_ROLE:
            return Symbol(Kind.OPERAND, text, text, Evidence.STRONG, _ALPHABET_OF_ROLE[self.role])
        alphabet = (r"\boldsymbol" if self.bold else "") if self.italic else r"\mathbf" if self.bold else r"\mathrm"
        return Symbol(Kind.WORD, text, text, Evidence.WEAK if self.bold or self.italic else Evidence.NONE, alphabet)


_symbols_of = lru_cache(maxsize=256)(_Symbols)


def _styled_letter(letter: str) -> Symbol:
    """One of Unicode's mathematical letters, as a plain one and its alphabet."""
    name, plain = unicodedata.name(letter, ""), unicodedata.normalize("NFKC", letter)
    if name.endswith(" SYMBOL"):
        plain = _GREEK_VARIANTS.get(name.split()[-2], plain)
    alphabet = next((command for words, command in _ALPHABET_OF_NAME.items() if words in name), "")
    if len(plain) == 1 and plain.isascii() and plain.isalnum():
        return Symbol(Kind.OPERAND, plain, plain, Evidence.STRONG, alphabet)
    if latex := symbols.GREEK.get(plain) or symbols.LETTERLIKE.get(plain):
        return Symbol(Kind.OPERAND, plain, latex, Evidence.STRONG, r"\boldsymbol" * ("BOLD" in name))
    return Symbol(Kind.FOREIGN, letter, "")
