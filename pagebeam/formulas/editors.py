# cython: infer_types=True
"""Equation Editor and MathType draw an equation font by font and size by size. This puts it in reading order."""

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape
from cython.cimports.pagebeam.formulas.nodes import (
    BINDING,
    OPERAND,
    STRONG,
    WORD,
    Node,
    box_of,
    centre,
    from_left,
    middle,
    new_node,
)

from pagebeam.formulas.symbols import SHORT_WORDS

# In ems.
LEVEL = 0.15
BESIDE = 3.0  # From an operator to its operand.
DENOMINATOR = 1.0  # From the axis down to a denominator's.
HEIGHT = 3.5  # From an equation's axis to its furthest part.
TIER_GAP = 0.4  # Between the ink of its tiers. The next line is further away.

JOINT = 1.5  # In points: between the strokes of a radical.
NEARBY = 150  # An operator is drawn within so many nodes of its operands.
MAX_NODES = 400  # Of an equation, on each side of the operator that shows it.
MAX_LETTERS = 3  # A longer word is prose.


def unshuffle(atoms: list[Node], rules: list[Shape], curves: list[Shape]) -> None:
    """Reorders the atoms of each such equation, and adds a sign for each radical that it draws as strokes."""
    done: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t = 0
    while at < len(atoms):
        if atoms[at].in_symbol_font and atoms[at].kind & BINDING and _is_out_of_turn(atoms, at, done):
            start, end = _equation_around(atoms, at, done)
            nodes = _read(atoms[start:end], rules, curves)
            if start:
                _match_text(nodes, atoms[at], atoms[start - 1])
            atoms[start:end] = nodes
            at = done = start + len(nodes)
        else:
            at += 1


@cython.cfunc
def _is_out_of_turn(atoms: list[Node], at: cython.Py_ssize_t, first: cython.Py_ssize_t) -> cython.bint:
    """Whether an operator is drawn after what follows it on its line, or before what precedes it."""
    sign = atoms[at]
    for place in range(max(first, at - NEARBY), min(len(atoms), at + NEARBY)):
        node = atoms[place]
        gap = node.x0 - sign.x1 if place < at else sign.x0 - node.x1
        drop = (node.axis - sign.axis) / sign.size
        if -LEVEL * sign.size < gap < BESIDE * sign.size and -LEVEL < drop < (DENOMINATOR if place < at else LEVEL):
            return True
    return False


@cython.cfunc
def _equation_around(atoms: list[Node], at: cython.Py_ssize_t, first: cython.Py_ssize_t) -> tuple[int, int]:
    """The start and end of the atoms that are drawn with an operator, and reach it tier by tier."""
    sign, start, end = atoms[at], at, at + 1
    while start > max(first, at - MAX_NODES) and _may_belong(atoms[start - 1], sign):
        start -= 1
    while end < min(len(atoms), at + MAX_NODES) and _may_belong(atoms[end], sign):
        end += 1
    top, bottom, margin, height = sign.top, sign.bottom, TIER_GAP * sign.size, -1.0
    low, high = at, at
    while height < bottom - top:
        height = bottom - top
        for place in range(start, end):
            node = atoms[place]
            if node.bottom > top - margin and node.top < bottom + margin:
                top, bottom = min(top, node.top), max(bottom, node.bottom)
                low, high = min(low, place), max(high, place)
    return low, high + 1


@cython.cfunc
def _may_belong(node: Node, sign: Node) -> cython.bint:
    return abs(node.axis - sign.axis) < HEIGHT * sign.size and not _is_word(node)


@cython.cfunc
def _is_word(node: Node) -> cython.bint:
    return node.kind == WORD and (len(node.text) > MAX_LETTERS or (len(node.text) > 1 and node.text in SHORT_WORDS))


@cython.cfunc
def _read(nodes: list[Node], rules: list[Shape], curves: list[Shape]) -> list[Node]:
    """An equation's atoms in order. Its letters are variables, also if they are upright."""
    box, em = box_of(nodes), nodes[0].size
    for node in nodes:
        em = max(em, node.size)
        if node.kind == WORD and not _is_word(node):
            node.kind, node.evidence = OPERAND, STRONG
    bars: list[Shape] = [rule for rule in rules if _is_within(rule, box, em) and rule.bottom - rule.top < JOINT]
    strokes: list[Shape] = [curve for curve in curves if _is_within(curve, box, em)]
    for bar in bars:
        for stroke in strokes:
            if max(abs(stroke.x1 - bar.x0), abs(stroke.top - bar.top)) < JOINT and stroke.bottom - stroke.top > em / 2:
                radical = new_node(OPERAND, "√", middle(stroke), em)
                radical.x0, radical.top, radical.x1, radical.bottom = stroke.x0 - em / 4, bar.top, bar.x0, stroke.bottom
                nodes.append(radical)
                strokes = [other for other in strokes if not _is_within(other, radical, em)]
                break
    nodes = _in_order(from_left(nodes), bars[:MAX_NODES])
    for node in nodes:
        node.is_doubtful |= len(strokes) > 0
    return nodes


@cython.cfunc
def _match_text(nodes: list[Node], sign: Node, word: Node) -> None:
    """An equation in a line of text gets its size and axis. One that was shrunk or lowered would pass for a script."""
    scale, shift = max(1.0, word.size / sign.size), word.axis - sign.axis
    if _is_word(word) and abs(shift) < word.size / 2:
        for node in nodes:
            node.size, node.axis = node.size * scale, node.axis + shift


@cython.cfunc
def _is_within(shape: Rect, box: Rect, em: float) -> cython.bint:
    """A radical reaches out to the left and the top."""
    slack = TIER_GAP * em
    return box.x0 - em < shape.x0 and shape.x1 < box.x1 + slack and box.top - em < middle(shape) < box.bottom + slack


@cython.cfunc
def _in_order(nodes: list[Node], bars: list[Shape]) -> list[Node]:
    """Of nodes from left to right: what is left of the widest bar, over it, under it and right of it, each in order."""
    if not bars or len(nodes) < 2:
        return nodes
    bar = bars[0]
    for other in bars:
        if other.x1 - other.x0 > bar.x1 - bar.x0:
            bar = other
    ordered: list[Node] = []
    for side in range(4):
        its_bars = [other for other in bars if other is not bar and _side(other, bar) == side]
        ordered += _in_order([node for node in nodes if _side(node, bar) == side], its_bars)
    return ordered


@cython.cfunc
def _side(box: Rect, bar: Shape) -> cython.int:
    return 0 if centre(box) < bar.x0 else 3 if centre(box) > bar.x1 else 1 if middle(box) < bar.top else 2
