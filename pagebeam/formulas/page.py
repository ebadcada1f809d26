"""Turns a page's glyphs into words, with each formula as one word."""

import unicodedata
from itertools import pairwise

from pagebeam.content.characters import REPLACEMENT
from pagebeam.content.glyphs import Glyph, Pen, substituted
from pagebeam.content.items import Rect, Shape, Word
from pagebeam.content.page import PageContent
from pagebeam.content.words import build_words
from pagebeam.formulas.atoms import atoms_of
from pagebeam.formulas.bars import with_bars
from pagebeam.formulas.displays import display_of, find_displays, line_of
from pagebeam.formulas.fonts import Role, role_of
from pagebeam.formulas.groups import grouped
from pagebeam.formulas.inline import Setting, inline_formulas
from pagebeam.formulas.nodes import Evidence, Kind, Node
from pagebeam.formulas.rows import SPACE, lines_of, row_of_terms
from pagebeam.formulas.signs import join_signs
from pagebeam.formulas.style import DisplayStyle, FormulaStyle

MAX_GLYPHS = 30_000  # A page of dense mathematics has a fifth as many. More is a plot's markers or a poster.
_STAND_IN = ord("#")  # Holds a formula's place while words are built.


def words_with_formulas(glyphs: list[Glyph], inks: dict[Glyph, Rect], content: PageContent) -> list[Word]:
    """`inks` are the boxes of the glyphs other than plain letters. The formulas' bars leave the page's rules."""
    found = _formulas(glyphs, inks, content.rules) if len(glyphs) <= MAX_GLYPHS else []
    if not found:
        return build_words(glyphs)
    places = {glyph: place for place, glyph in enumerate(glyphs)}
    changes: dict[Glyph, list[Glyph]] = {}
    formulas: dict[object, tuple[Node, str]] = {}
    taken = {bar for node, _ in found for bar in node.bars}
    content.rules[:] = [rule for rule in content.rules if rule not in taken]
    for node, is_display in found:
        own = sorted(node.glyphs, key=places.__getitem__)
        is_doubtful = node.is_doubtful or _is_crossed(node, content.rules)
        text = _flat_text(own, node.size) if is_doubtful else node.text
        if is_doubtful and (REPLACEMENT in text or not (is_display or node.evidence is Evidence.STRONG)):
            continue
        style = _style(node, own, is_display)
        style.latex = None if is_doubtful else node.latex
        formulas[style] = node, text
        stand_in = Glyph(_STAND_IN, node.x0, node.baseline, node.x1 - node.x0, Pen(style, 1, 0, own[0].pen.mcid))
        blanks = [glyph for glyph in glyphs[places[own[0]] : places[own[-1]]] if glyph.code == ord(" ")]
        changes |= {glyph: [] for glyph in own + blanks} | {own[0]: [stand_in]}
    words = build_words(substituted(glyphs, changes))
    for word in words:
        if word.style in formulas:
            node, text = formulas[word.style]
            word.text = unicodedata.normalize("NFC", text)
            if isinstance(word.style, DisplayStyle):
                word.top, word.bottom = min(word.top, node.top), max(word.bottom, node.bottom)
    return words


def _formulas(glyphs: list[Glyph], inks: dict[Glyph, Rect], rules: list[Shape]) -> list[tuple[Node, bool]]:
    """Each formula, and whether it is displayed."""
    atoms = atoms_of(glyphs, inks)
    if not atoms:
        return []
    fonts = {atom.glyphs[0].pen.style.font for atom in atoms if atom.in_maths_font}
    setting = Setting(
        any(atom.evidence is Evidence.STRONG and atom.latex.isalpha() and not atom.alphabet for atom in atoms),
        any(role_of(font) is not Role.SYMBOL for font in fonts),
    )
    nodes = grouped(with_bars(join_signs(atoms), rules))
    taken = {bar for node in nodes for bar in node.bars}
    lines = [line_of(line, setting) for line in lines_of(nodes)]
    displays = find_displays(lines, [rule for rule in rules if rule not in taken])
    found = [(display_of(group), True) for group in displays]
    displayed = {id(line) for group in displays for line in group}
    is_continued = False
    for line in lines:
        runs = [] if id(line) in displayed else inline_formulas(line.terms, setting, is_continued)
        found += [(row_of_terms(run), False) for run in runs]
        last = runs[-1][-1] if runs else None
        is_continued = last is not None and last is line.terms[-1] and last[0].kind in (Kind.RELATION, Kind.OPERATOR)
    return [(node, is_display) for node, is_display in found if node.glyphs and node.text]


def _is_crossed(node: Node, rules: list[Shape]) -> bool:
    """Whether a rule that could not be explained lies within the formula."""
    x0, x1, top, bottom = node.x0 - 1, node.x1 + 1, node.top - node.size / 4, node.bottom + node.size / 4
    return any(x0 < rule.x0 and rule.x1 < x1 and top < rule.top and rule.bottom < bottom for rule in rules)


def _style(node: Node, glyphs: list[Glyph], is_display: bool) -> FormulaStyle:
    looks = [glyph.pen.style for glyph in glyphs]
    model = next((look for look in looks if role_of(look.font) is not Role.TEXT), looks[0])
    style = (DisplayStyle if is_display else FormulaStyle)(model.font, node.size)
    style.color, style.rendering_mode = model.color, model.rendering_mode
    style.bold = not is_display and all(look.bold for look in looks)
    return style


def _flat_text(glyphs: list[Glyph], em: float) -> str:
    """The characters as they are drawn, with a space at each gap and each step back."""
    atoms = atoms_of(glyphs, {})
    pieces = [atoms[0].text]
    for last, atom in pairwise(atoms):
        is_apart = abs(atom.x0 - last.x1) > SPACE * em or (atom.axis != last.axis and atom.text[0].isdigit())
        pieces.append(" " * is_apart + atom.text)
    return "".join(pieces)
