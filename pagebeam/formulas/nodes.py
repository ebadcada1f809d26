# cython: infer_types=True
"""The parts of a formula: a symbol, a run of letters, or a structure that has been built from others."""

from __future__ import annotations

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape
from cython.cimports.pagebeam.text.sorting import left_edge, sorted_by

AXIS = 0.25  # In ems: how far above the baseline a fraction's bar, a minus and a delimiter's middle lie.
SMALLER = 0.88  # A script's size is under this share of its base's.

# The kinds of node. Each is a bit, so that `&` tests for several.
WORD = 1 << 0  # Letters in a text font.
FUNCTION = 1 << 1
OPERAND = 1 << 2
RELATION = 1 << 3
OPERATOR = 1 << 4
LARGE_OPERATOR = 1 << 5
OPENING = 1 << 6
CLOSING = 1 << 7
BAR = 1 << 8
PUNCTUATION = 1 << 9
ACCENT = 1 << 10
FOREIGN = 1 << 11  # A quotation mark, a currency sign or the like, or a glyph that nobody could name.
BINDING = RELATION | OPERATOR
STRETCHABLE = OPENING | CLOSING | BAR | LARGE_OPERATOR

# The evidence that a node is mathematics, if there is any.
WEAK = 1  # An italic, bold or Greek letter of a text font.
STRONG = 2  # A letter of a maths font, or a structure that only formulas have.

NO_NODES = []  # type: list[Node]  # Shared by all that have no parts or scripts, so it must stay empty.


@cython.final
@cython.no_gc
@cython.cclass
class Node(Rect):
    """Its box is on the displayed page, with y downwards, and is as high as its ink.

    An atom is a node without parts. A term is a node that stands on a line, with the scripts that follow it.
    """

    kind: int
    text: str  # Its linear form.
    latex: str
    alphabet: str  # The command that gives its letters their look.
    axis: float
    size: float
    evidence: int
    parts: list[Node]
    scripts: list[Node]
    bar: Shape | None  # The rule of a fraction, a root or an overline.
    first_glyph: int  # An atom's place among the page's glyphs.
    glyph_count: int
    in_maths_font: bool
    in_symbol_font: bool
    is_stretched: bool  # Centred on the axis, so that its size and baseline say little.
    is_compound: bool  # Its text needs brackets to serve as a base or a factor.
    is_doubtful: bool
    is_prose: bool  # Of a term: it belongs to the text round a formula.


def new_node(kind: cython.int, text: str, axis: float, size: float) -> Node:
    node: Node = Node.__new__(Node)
    node.kind, node.text, node.axis, node.size = kind, text, axis, size
    node.latex = node.alphabet = ""
    node.parts = node.scripts = NO_NODES
    return node


def combined(parts: list[Node], main: Node, latex: str, text: str, kind: cython.int) -> Node:
    """One node in place of these parts, on the line of `main`. It keeps the list."""
    node = new_node(kind, text, main.axis, main.size)
    node.x0, node.top, node.x1, node.bottom = main.x0, main.top, main.x1, main.bottom
    node.latex, node.parts = latex, parts
    node.is_stretched, node.in_symbol_font = main.is_stretched, main.in_symbol_font
    for part in parts:
        _grow(node, part)
        node.evidence = max(node.evidence, part.evidence)
        node.in_maths_font |= part.in_maths_font
        node.is_doubtful |= part.is_doubtful
        node.glyph_count += part.glyph_count
    return node


@cython.cfunc
@cython.inline
def _grow(box: Rect, other: Rect) -> None:
    box.x0, box.x1 = min(box.x0, other.x0), max(box.x1, other.x1)
    box.top, box.bottom = min(box.top, other.top), max(box.bottom, other.bottom)


def centre(box: Rect) -> float:
    return (box.x0 + box.x1) / 2


def middle(box: Rect) -> float:
    return (box.top + box.bottom) / 2


def baseline(node: Node) -> float:
    return node.axis + AXIS * node.size


def reach(term: Node) -> float:
    """Where it ends, with its scripts."""
    end = term.x1
    for script in term.scripts:
        end = max(end, script.x1)
    return end


def bracketed(node: Node) -> str:
    """Its text as one term."""
    return f"({node.text})" if node.is_compound else node.text


def box_of(nodes: list[Node]) -> Rect:
    box: Rect = Rect.__new__(Rect)
    first = nodes[0]
    box.x0, box.top, box.x1, box.bottom = first.x0, first.top, first.x1, first.bottom
    for node in nodes:
        _grow(box, node)
    return box


def largest(nodes: list[Node]) -> Node:
    """The first of those in the largest type."""
    best = nodes[0]
    for node in nodes:
        if node.size > best.size:
            best = node
    return best


def kinds_of(nodes: list[Node]) -> int:
    kinds: cython.int = 0
    for node in nodes:
        kinds |= node.kind
    return kinds


def evidence_of(nodes: list[Node]) -> int:
    """The strongest."""
    evidence: cython.int = 0
    for node in nodes:
        evidence = max(evidence, node.evidence)
    return evidence


def has_maths_font(nodes: list[Node]) -> bool:
    found: cython.bint = False
    for node in nodes:
        found |= node.in_maths_font
    return found


def text_of(nodes: list[Node]) -> str:
    return "".join([node.text for node in nodes])


def from_left(nodes: list[Node]) -> list[Node]:
    """The same list if it is in that order, as most are."""
    x = nodes[0].x0
    for node in nodes:
        if node.x0 < x:
            return sorted_by(nodes, left_edge)
        x = node.x0
    return nodes
