# cython: infer_types=True
"""A page's glyphs as the smallest nodes: a symbol each, or a run of letters in a text font."""

import re
import unicodedata
from functools import lru_cache

import cython
from cython.cimports.pagebeam.content.glyphs import Glyph
from cython.cimports.pagebeam.content.items import Rect, Style
from cython.cimports.pagebeam.formulas.nodes import (
    ACCENT,
    AXIS,
    BAR,
    CLOSING,
    FOREIGN,
    FUNCTION,
    LARGE_OPERATOR,
    OPENING,
    OPERAND,
    OPERATOR,
    PUNCTUATION,
    RELATION,
    STRETCHABLE,
    STRONG,
    WEAK,
    WORD,
    Node,
    baseline,
    middle,
    new_node,
)

from pagebeam.content.characters import clean_text
from pagebeam.content.symbol_fonts import symbol_table
from pagebeam.formulas import symbols
from pagebeam.formulas.fonts import Role, role_of

# In ems.
LETTER_GAP = 0.12  # Kerning stays below, and a thin space is above.
ASCENT, X_HEIGHT, DESCENT = 0.7, 0.46, 0.2
TALL = 1.15  # An ordinary bracket is an em high.
HANGING = 0.25  # A glyph whose middle is so far from its own axis was placed by its ink.

MIN_CONFIDENCE = 0.8  # Of a glyph that was read by its shape.
_SHORT, _DESCENDING = frozenset("acegmnopqrsuvwxyz"), frozenset("fgjpqy")
_FUNCTIONS = cython.declare(frozenset[str], symbols.FUNCTIONS)
_GREEK = cython.declare(dict[str, str], symbols.GREEK)
_KINDS = (
    (RELATION, symbols.RELATIONS),
    (OPERATOR, symbols.OPERATORS),
    (LARGE_OPERATOR, symbols.LARGE_OPERATORS),
    (OPENING, symbols.OPENING),
    (CLOSING, symbols.CLOSING),
    (BAR, symbols.UPRIGHT_BARS),
    (PUNCTUATION, symbols.PUNCTUATION),
    (ACCENT, symbols.ACCENTS),
    (OPERAND, symbols.OTHERS),
    (FOREIGN, symbols.ONLY_IN_SCRIPTS),
)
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


@cython.final
@cython.cclass
class _Symbol:
    """What a character means."""

    kind: cython.int
    text: str
    latex: str
    evidence: cython.int
    alphabet: str
    is_short: cython.bint
    descends: cython.bint

    def __init__(self, kind: int, text: str, latex: str, evidence: int = 0, alphabet: str = "") -> None:
        self.kind, self.text, self.latex, self.evidence, self.alphabet = kind, text, latex, evidence, alphabet
        self.is_short, self.descends = _SHORT.issuperset(text), not _DESCENDING.isdisjoint(text)


@cython.final
@cython.cclass
class _Face:
    """All the fonts that give each code the same meaning. `font` is named only if it has a table of its own."""

    font: str
    role: object
    bold: cython.bint
    italic: cython.bint
    is_maths: cython.bint
    is_symbol: cython.bint
    is_extension: cython.bint
    known: dict[int, _Symbol]
    known_ascii: list[_Symbol | None]  # By code, which is quicker.

    def __init__(self, font: str, role: Role, bold: bool, italic: bool) -> None:
        self.font, self.role, self.bold, self.italic, self.known = font, role, bold, italic, {}
        self.known_ascii = [None] * 0x80
        self.is_maths = role is not Role.TEXT
        self.is_symbol, self.is_extension = role is Role.SYMBOL, role is Role.EXTENSION

    @cython.cfunc
    def symbol(self, code: cython.uint) -> _Symbol:
        """A blank has no kind."""
        found: _Symbol | None = self.known_ascii[code] if code < 0x80 else self.known.get(code)
        if found is None:
            text: str = chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"
            text = "" if text.isspace() or "\u2061" <= text <= "\u2064" else clean_text(text, self.font)
            found = self._read(text) if text else _Symbol(0, "", "")
            (self.known_ascii if code < 0x80 else self.known)[code] = found
        return found

    @cython.cfunc
    def _read(self, text: str) -> _Symbol:
        is_sign = self.is_maths or not text.isalpha()
        bold = r"\boldsymbol" if self.bold else ""
        if text in symbols.LETTERLIKE and is_sign:
            return _Symbol(OPERAND, text, symbols.LETTERLIKE[text], STRONG)
        if len(text) == 1 and ("\U0001d400" <= text <= "\U0001d7ff" or "ℂ" <= text <= "ⅉ") and text not in "№™℃℉℠":
            return _styled_letter(text)
        text = "−" if self.is_symbol and text in "-–" else text.replace("∶", ":")
        whole = symbols.PIECES.get(text, text)
        for kind, table in _KINDS:
            if whole in table:
                return _Symbol(kind, text, table[whole], 0, r"\mathbf" if bold and text.isdigit() else "")
        if text in _GREEK and is_sign:
            return _Symbol(OPERAND, text, _GREEK[text], STRONG if self.role is Role.ITALIC else WEAK, bold)
        if not text.isalpha():
            return _Symbol(FOREIGN, text, "")
        if text.isascii() and (self.role is Role.ITALIC or self.role in _ALPHABET_OF_ROLE):
            return _Symbol(OPERAND, text, text, STRONG, _ALPHABET_OF_ROLE.get(self.role, bold))
        alphabet = bold if self.italic else r"\mathbf" if bold else r"\mathrm"
        return _Symbol(WORD, text, text, WEAK if bold or self.italic else 0, alphabet)


_shared_face = lru_cache(maxsize=256)(_Face)


@lru_cache(maxsize=256)
def _face_of(font: str, bold: bool, italic: bool) -> _Face:
    role = role_of(font)
    bold = bold or (role is Role.ITALIC and _BOLD_MATHS.search(font) is not None)
    return _shared_face(font if symbol_table(font) else "", role, bold, italic)


@cython.cfunc
def _styled_letter(letter: str) -> _Symbol:
    """One of Unicode's mathematical letters, as a plain one and its alphabet."""
    name, plain = unicodedata.name(letter, ""), unicodedata.normalize("NFKC", letter)
    if name.endswith(" SYMBOL"):
        plain = _GREEK_VARIANTS.get(name.split()[-2], plain)
    if len(plain) == 1 and plain.isascii() and plain.isalnum():
        alphabets = [command for words, command in _ALPHABET_OF_NAME.items() if words in name]
        return _Symbol(OPERAND, plain, plain, STRONG, alphabets[0] if alphabets else "")
    if latex := _GREEK.get(plain) or symbols.LETTERLIKE.get(plain):
        return _Symbol(OPERAND, plain, latex, STRONG, r"\boldsymbol" if "BOLD" in name else "")
    return _Symbol(FOREIGN, letter, "")


def atoms_of(glyphs: list[Glyph], inks: dict[Glyph, Rect]) -> list[Node]:
    """In drawing order. Glyphs that are not upright are left out."""
    nodes: list[Node] = []
    faces: dict[Style, _Face] = {}
    style: Style | None = None
    face: _Face
    word: Node | None = None
    letters: list[str] = []  # Those of the word.
    is_short = descends = False
    level = 0.0
    for at in range(len(glyphs)):
        glyph = glyphs[at]
        if style is None or glyph.pen.style is not style:
            style = glyph.pen.style
            face = faces.get(style) or faces.setdefault(style, _face_of(style.font, style.bold, style.italic))
        symbol = face.symbol(glyph.code)
        kind: cython.int = 0 if glyph.pen.turn or glyph.pen.slanted else symbol.kind
        if word is not None:
            is_next = word.x0 <= glyph.x < word.x1 + LETTER_GAP * word.size and glyph.y == level
            if kind == WORD and is_next and style.size == word.size and symbol.alphabet == word.alphabet:
                word.x1 = glyph.x + glyph.advance
                letters.append(symbol.text)
                is_short, descends = is_short and symbol.is_short, descends or symbol.descends
                continue
            _finish_word(word, letters, is_short, descends)
            word = None
        if kind == WORD:
            word, level, letters = _atom(symbol, glyph, at), glyph.y, [symbol.text]
            is_short, descends = symbol.is_short, symbol.descends
            nodes.append(word)
        elif kind and glyph.code > 0xFFFF and nodes and _is_echo(glyph, glyphs[at - 1]):
            letter = nodes[-1]
            letter.glyph_count += 1
        elif kind:
            nodes.append(_sign(symbol, glyph, at, face, inks.get(glyph)))
    if word is not None:
        _finish_word(word, letters, is_short, descends)
    return nodes


@cython.cfunc
def _is_echo(glyph: Glyph, last: Glyph) -> cython.bint:
    """A font's map may give each of Unicode's mathematical letters twice, as Word's do."""
    return glyph.code == last.code and glyph.x == last.x and glyph.y == last.y and glyph.pen is last.pen


@cython.cfunc
def _atom(symbol: _Symbol, glyph: Glyph, at: cython.int) -> Node:
    """With the box that such a letter usually has."""
    size = glyph.pen.style.size
    node = new_node(symbol.kind, symbol.text, glyph.y - AXIS * size, size)
    node.x0, node.x1 = glyph.x, glyph.x + glyph.advance
    _stand(node, glyph.y, symbol.is_short, symbol.descends)
    node.latex, node.evidence, node.alphabet = symbol.latex, symbol.evidence, symbol.alphabet
    node.first_glyph, node.glyph_count = at, 1
    return node


@cython.cfunc
def _stand(node: Node, y: float, is_short: cython.bint, descends: cython.bint) -> None:
    node.top = y - (X_HEIGHT if is_short else ASCENT) * node.size
    node.bottom = y + DESCENT * node.size if descends else y


@cython.cfunc
def _sign(symbol: _Symbol, glyph: Glyph, at: cython.int, face: _Face, ink: Rect | None) -> Node:
    node = _atom(symbol, glyph, at)
    size = node.size
    if ink is not None and ink.bottom > ink.top:
        node.top, node.bottom = ink.top, ink.bottom
        if node.kind == ACCENT or node.text == "\u0338":  # These and a negating slash may have no width of their own.
            node.x0, node.x1 = ink.x0, ink.x1
    if ink is not None and node.text in ("φ", "ϕ"):  # Fonts disagree on their codes. Only the stroked one is tall.
        node.latex = _GREEK["ϕ" if glyph.y - ink.top > (ASCENT + X_HEIGHT) / 2 * size else "φ"]
    node.in_maths_font, node.in_symbol_font = face.is_maths, face.is_symbol
    node.is_doubtful = not node.latex or glyph.pen.confidence < MIN_CONFIDENCE
    if node.kind & STRETCHABLE and (
        face.is_extension or node.bottom - node.top > TALL * size or abs(middle(node) - node.axis) > HANGING * size
    ):
        node.axis, node.is_stretched = middle(node), True
    return node


@cython.cfunc
def _finish_word(word: Node, letters: list[str], is_short: cython.bint, descends: cython.bint) -> None:
    text: str = "".join(letters) if len(letters) > 1 else word.text
    word.text, word.latex, word.glyph_count = text, text, len(letters)
    if len(text) > 1:
        _stand(word, baseline(word), is_short, descends)
        word.evidence = 0
    if word.alphabet and text in _FUNCTIONS:
        word.kind, word.latex, word.alphabet = FUNCTION, symbols.NAMED.get(text, "\\" + text), ""
    elif len(text) == 1 and text in _GREEK:
        word.kind, word.latex, word.alphabet, word.evidence = OPERAND, _GREEK[text], "", WEAK
    elif not text.isascii():
        word.alphabet, word.evidence = r"\text", 0
