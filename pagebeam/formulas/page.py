# cython: infer_types=True
"""Turns a page's glyphs into words, with each formula as one word."""

from unicodedata import normalize

import cython
from cython.cimports.pagebeam.content.glyphs import Glyph, Pen
from cython.cimports.pagebeam.content.items import Rect, Shape, Style, Word
from cython.cimports.pagebeam.formulas.atoms import atoms_of
from cython.cimports.pagebeam.formulas.bars import take_bars
from cython.cimports.pagebeam.formulas.displays import TextLine, take_displays
from cython.cimports.pagebeam.formulas.editors import unshuffle
from cython.cimports.pagebeam.formulas.groups import group
from cython.cimports.pagebeam.formulas.inline import Setting, inline_formulas
from cython.cimports.pagebeam.formulas.nodes import BINDING, STRONG, Node, baseline
from cython.cimports.pagebeam.formulas.rows import SPACE, lines_of, row_of_terms
from cython.cimports.pagebeam.formulas.signs import join_signs

from pagebeam.content.characters import REPLACEMENT
from pagebeam.content.page import PageContent
from pagebeam.content.words import build_words
from pagebeam.formulas.fonts import is_maths_font
from pagebeam.formulas.style import DisplayStyle, FormulaStyle

MAX_GLYPHS = 30_000  # A page of dense mathematics has a fifth as many. More is a plot's markers or a poster.


@cython.final
@cython.no_gc
@cython.cclass
class _Formula:
    node: Node
    is_display: cython.bint
    places: list[int]  # Of its glyphs among the page's, in order.
    bars: list[Shape]

    def __init__(self, node: Node, is_display: bool) -> None:
        self.node, self.is_display, self.places, self.bars = node, is_display, [], []
        parts: list[Node] = [node]
        for part in parts:
            if part.bar is not None:
                self.bars.append(part.bar)
            if part.parts:
                parts.extend(part.parts)
            else:
                for place in range(part.first_glyph, part.first_glyph + part.glyph_count):
                    self.places.append(place)
        self.places.sort()


def words_with_formulas(glyphs: list[Glyph], inks: dict[Glyph, Rect], content: PageContent) -> list[Word]:
    """`inks` are the boxes of the glyphs other than plain letters. The formulas' bars leave the page's rules."""
    found: list[_Formula] = _formulas(glyphs, inks, content) if len(glyphs) <= MAX_GLYPHS else []
    if not found:
        return build_words(glyphs)
    taken = {bar for formula in found for bar in formula.bars}
    rules = content.rules = [rule for rule in content.rules if rule not in taken]
    kept: list[Glyph | None] = list(glyphs)
    nodes: dict[Style, Node] = {}
    for formula in found:
        node, own = formula.node, [glyphs[place] for place in formula.places]
        is_doubtful = node.is_doubtful or _is_crossed(node, rules)
        if is_doubtful:
            node.text = _flat_text(own, node.size)
            if REPLACEMENT in node.text or not (formula.is_display or node.evidence == STRONG):
                continue
        style = _style(node, own, formula.is_display, None if is_doubtful else node.latex)
        nodes[style] = node
        _stand_in(formula, style, glyphs, kept)
    words: list[Word] = build_words([glyph for glyph in kept if glyph is not None])
    for word in words:
        if type(word.style) is not Style and word.style in nodes:
            node = nodes[word.style]
            word.text = normalize("NFC", node.text)
            if type(word.style) is DisplayStyle:
                word.top, word.bottom = min(word.top, node.top), max(word.bottom, node.bottom)
    return words


@cython.cfunc
def _formulas(glyphs: list[Glyph], inks: dict[Glyph, Rect], content: PageContent) -> list[_Formula]:
    atoms, rules = atoms_of(glyphs, inks), content.rules
    if not atoms:
        return []
    setting = Setting(atoms)
    unshuffle(atoms, rules, content.curves)
    nodes = join_signs(atoms)
    taken = take_bars(nodes, rules)
    group(nodes)
    lines: list[TextLine] = [TextLine(its_nodes, setting) for its_nodes in lines_of(nodes)]
    found: list[_Formula] = [
        _Formula(node, True) for node in take_displays(lines, [rule for rule in rules if rule not in taken])
    ]
    is_continued: cython.bint = False
    run: list[Node]
    for line in lines:
        runs = [] if line.is_displayed else inline_formulas(line.terms, setting, is_continued)
        is_continued = False
        for run in runs:
            found.append(_Formula(row_of_terms(run, 0), False))
            is_continued = run[-1] is line.terms[-1] and run[-1].kind & BINDING != 0
    return [formula for formula in found if formula.places and formula.node.text]


@cython.cfunc
def _stand_in(formula: _Formula, style: Style, glyphs: list[Glyph], kept: list[Glyph | None]) -> None:
    """Puts one glyph in place of a formula's glyphs and the spaces among them, while words are built."""
    node = formula.node
    first: cython.Py_ssize_t = formula.places[0]
    at: cython.Py_ssize_t
    for at in range(first, formula.places[-1]):
        if glyphs[at].code == ord(" "):
            kept[at] = None
    for at in formula.places:
        kept[at] = None
    pen = Pen(style, 1, 0, glyphs[first].pen.mcid)
    kept[first] = Glyph(ord("#"), node.x0, baseline(node), node.x1 - node.x0, pen)


@cython.cfunc
def _is_crossed(node: Node, rules: list[Shape]) -> cython.bint:
    """Whether a rule that could not be explained lies within the formula."""
    x0, x1, top, bottom = node.x0 - 1, node.x1 + 1, node.top - node.size / 4, node.bottom + node.size / 4
    return (
        len([rule for rule in rules if x0 < rule.x0 and rule.x1 < x1 and top < rule.top and rule.bottom < bottom]) > 0
    )


@cython.cfunc
def _style(node: Node, glyphs: list[Glyph], is_display: cython.bint, latex: str | None) -> Style:
    model = glyphs[0].pen.style
    for glyph in glyphs:
        if is_maths_font(glyph.pen.style.font):
            model = glyph.pen.style
            break
    made = (DisplayStyle if is_display else FormulaStyle)(model.font, node.size)
    made.latex = latex
    style: Style = made
    style.color, style.rendering_mode, style.bold = model.color, model.rendering_mode, not is_display
    for glyph in glyphs:
        style.bold &= glyph.pen.style.bold
    return style


@cython.cfunc
def _flat_text(glyphs: list[Glyph], em: float) -> str:
    """The characters as they are drawn, with a space at each gap and each step back."""
    atoms = atoms_of(glyphs, {})
    pieces = [atoms[0].text]
    for at in range(1, len(atoms)):
        last, atom = atoms[at - 1], atoms[at]
        is_apart = abs(atom.x0 - last.x1) > SPACE * em or (atom.axis != last.axis and atom.text[0].isdigit())
        pieces.append(" " + atom.text if is_apart else atom.text)
    return "".join(pieces)
