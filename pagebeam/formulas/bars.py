# cython: infer_types=True
"""What a horizontal rule makes of the nodes by it: a fraction, a root or an overline."""

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape
from cython.cimports.pagebeam.formulas.groups import formula_of
from cython.cimports.pagebeam.formulas.nodes import (
    BINDING,
    CLOSING,
    FUNCTION,
    LARGE_OPERATOR,
    OPENING,
    OPERAND,
    SMALLER,
    STRONG,
    WORD,
    Node,
    baseline,
    box_of,
    bracketed,
    centre,
    combined,
    evidence_of,
    from_left,
    largest,
    middle,
)
from cython.cimports.pagebeam.text.sorting import count_below, sorted_by, top_edge

# In ems.
OVERHANG = 0.25  # Of a glyph beyond its bar.
REACH = 0.9  # From a bar to the ink of a numerator or denominator.
CLEARANCE = 0.16  # An underline is nearer to the baseline than this, and a fraction's bar is not.
FIT = 0.7  # A bar is no more than this wider than what it spans. A table's rules are.
CENTRED = 0.3
OVERLINE_REACH = 0.35
TIER_GAP = 0.5  # Within a numerator, as from an operator to its limit.
WIDEST_GAP = 0.55  # Within a numerator. The headings under a table's short rule are further apart.

MAX_THICKNESS, MAX_INSET = 1.6, 6.0  # In points.
MAX_WORDS = 10  # In a fraction.
MAX_BARS = 400  # A page with more is a chart or a form. The shortest are tried.


def take_bars(nodes: list[Node], rules: list[Shape]) -> set[Shape]:
    """Among nodes in drawing order, makes those that a bar binds one, and returns such bars.

    Shorter bars come first, as they lie inside longer ones.
    """
    bars: list[Shape] = [rule for rule in rules if rule.bottom - rule.top < min(MAX_THICKNESS, rule.x1 - rule.x0)]
    bars = _flush_with_nodes(bars, nodes) if bars else bars
    taken = set()
    for _, at in sorted([(bars[place].x1 - bars[place].x0, place) for place in range(len(bars))])[:MAX_BARS]:
        if _take_root(nodes, bars[at]) or _take_fraction_or_overline(nodes, bars[at]):
            taken.add(bars[at])
    return taken


@cython.cfunc
def _flush_with_nodes(bars: list[Shape], nodes: list[Node]) -> list[Shape]:
    """The bars that begin where a node by them does. That spares a search for most rules of tables and charts."""
    by_top: list[Shape] = sorted_by(bars, top_edge)
    flush: set[Shape] = set()
    for node in nodes:
        at = count_below(by_top, node.top - 2 * node.size, top_edge)
        while at < len(by_top) and by_top[at].top < node.bottom + 2 * node.size:
            if abs(node.x0 - by_top[at].x0) < min(FIT * node.size, MAX_INSET):
                flush.add(by_top[at])
            at += 1
    return [bar for bar in bars if bar in flush]


@cython.cfunc
def _is_spanned(node: Node, bar: Shape) -> cython.bint:
    slack = OVERHANG * node.size
    return node.x0 > bar.x0 - slack and node.x1 < bar.x1 + slack and bar.x0 < centre(node) < bar.x1


@cython.cfunc
def _replace(nodes: list[Node], start: cython.Py_ssize_t, end: cython.Py_ssize_t, node: Node, bar: Shape) -> None:
    node.bar = bar
    node.x0, node.x1, node.top = min(node.x0, bar.x0), max(node.x1, bar.x1), min(node.top, bar.top)
    nodes[start:end] = [node]


@cython.cfunc
def _take_root(nodes: list[Node], bar: Shape) -> cython.bint:
    y = middle(bar)
    for at in range(len(nodes)):
        sign = nodes[at]
        if max(abs(sign.x1 - bar.x0), abs(sign.top - y)) < CENTRED * sign.size and sign.text == "√":
            break
    else:
        return False
    start, end = at, at + 1
    while start and (_is_radicand(nodes[start - 1], sign, bar) or _is_index(nodes[start - 1], sign)):
        start -= 1
    while end < len(nodes) and (_is_radicand(nodes[end], sign, bar) or _is_index(nodes[end], sign)):
        end += 1
    others: list[Node] = nodes[start:at] + nodes[at + 1 : end]
    inside = [other for other in others if _is_radicand(other, sign, bar)]
    index = [other for other in others if not _is_radicand(other, sign, bar)]
    if not inside:
        return False
    radicand = formula_of(inside, 0)
    if index:
        degree = formula_of(index, 1)
        latex, text = rf"\sqrt[{degree.latex}]{{{radicand.latex}}}", f"root({degree.text}, {radicand.text})"
        node = combined([sign, radicand, degree], radicand, latex, text, OPERAND)
    else:
        node = combined([sign, radicand], radicand, rf"\sqrt{{{radicand.latex}}}", "√" + bracketed(radicand), OPERAND)
    node.evidence = STRONG
    _replace(nodes, start, end, node, bar)
    return True


@cython.cfunc
def _is_radicand(node: Node, sign: Node, bar: Shape) -> cython.bint:
    return _is_spanned(node, bar) and middle(bar) < middle(node) < sign.bottom


@cython.cfunc
def _is_index(node: Node, sign: Node) -> cython.bint:
    is_in_crook = node.x1 > sign.x0 and centre(node) < sign.x1 and sign.top - sign.size / 2 < node.top
    return is_in_crook and node.size < SMALLER * sign.size and node.bottom < middle(sign) + CENTRED * sign.size


@cython.cfunc
def _take_fraction_or_overline(nodes: list[Node], bar: Shape) -> cython.bint:
    y, below = middle(bar), _tier(nodes, bar, 1)
    lower: list[Node] = nodes[below.start : below.stop]
    if not lower:
        return False
    above = _tier(nodes, bar, -1)
    upper: list[Node] = nodes[above.start : above.stop]
    start, end = min(above.start, below.start), max(above.stop, below.stop)
    is_adjacent = len(upper) > 0 and end - start == len(upper) + len(lower)
    if is_adjacent and _is_fraction(upper, lower, bar) and not _is_text(nodes, start, end, y):
        numerator, denominator = formula_of(upper, 0), formula_of(lower, 0)
        latex = rf"\frac{{{numerator.latex}}}{{{denominator.latex}}}"
        parts = [numerator, denominator]
        node = combined(parts, largest(parts), latex, f"{bracketed(numerator)}/{bracketed(denominator)}", OPERAND)
        node.axis, node.evidence, node.is_stretched, node.is_compound = y, STRONG, True, True
        _replace(nodes, start, end, node, bar)
        return True
    box, em = box_of(lower), largest(lower).size
    fits = max(abs(box.x0 - bar.x0), abs(box.x1 - bar.x1)) < OVERHANG * em and box.top - y < OVERLINE_REACH * em
    if not (fits and evidence_of(lower)) or _has_gap(lower, em / 2) or _long_words(lower):
        return False
    base = formula_of(lower, 0)
    text = base.text + "\u0305" if len(base.text) == 1 else f"overline({base.text})"
    _replace(nodes, below.start, below.stop, combined([base], base, rf"\overline{{{base.latex}}}", text, OPERAND), bar)
    return True


@cython.cfunc
def _distance(node: Node, bar: Shape, side: cython.int) -> float:
    return node.top - middle(bar) if side > 0 else middle(bar) - node.bottom


@cython.cfunc
def _is_on_side(node: Node, bar: Shape, side: cython.int) -> cython.bint:
    is_beyond = _is_spanned(node, bar) and side * (middle(node) - middle(bar)) > 0
    return is_beyond and _distance(node, bar, side) > -OVERHANG * node.size


@cython.cfunc
def _tier(nodes: list[Node], bar: Shape, side: cython.int) -> range:
    """The nodes, drawn one after another, of the line just under the bar (side 1) or over it (side -1)."""
    at: cython.Py_ssize_t
    first: cython.Py_ssize_t = -1
    y, reached = middle(bar), 0.0
    for at in range(len(nodes)):
        node = nodes[at]
        is_near = node.top - node.size < y < node.bottom + node.size
        if is_near and _is_on_side(node, bar, side) and (first < 0 or _distance(node, bar, side) < reached):
            first, reached = at, _distance(node, bar, side)
    if first < 0 or reached > REACH * nodes[first].size:
        return range(0)
    start, end = first, first + 1
    while start and _is_on_side(nodes[start - 1], bar, side):
        start -= 1
    while end < len(nodes) and _is_on_side(nodes[end], bar, side):
        end += 1
    tier, em = [], largest(nodes[start:end]).size
    has_line: cython.bint = False
    distance: float
    for distance, at in sorted([(_distance(nodes[place], bar, side), place) for place in range(start, end)]):
        node = nodes[at]
        is_line = node.size == em and node.kind & (OPERAND | WORD) != 0  # Else it may be a script or a sign.
        if distance - reached > (CLEARANCE if is_line and has_line else TIER_GAP) * em:
            break
        has_line |= is_line
        tier.append(at)
        reached = max(reached, distance + node.bottom - node.top)
    return range(min(tier), max(tier) + 1)


@cython.cfunc
def _is_fraction(upper: list[Node], lower: list[Node], bar: Shape) -> cython.bint:
    main = largest(upper)
    em = main.size
    if (
        middle(bar) - baseline(main) < CLEARANCE * em
        or _has_gap(upper, WIDEST_GAP * em)
        or _has_gap(lower, WIDEST_GAP * em)
    ):
        return False
    over: Rect = box_of(upper)
    under: Rect = box_of(lower)
    is_centred = max(abs(centre(over) - centre(bar)), abs(centre(under) - centre(bar))) < CENTRED * em
    return is_centred and max(over.x1 - over.x0, under.x1 - under.x0) > bar.x1 - bar.x0 - FIT * em


@cython.cfunc
def _is_text(nodes: list[Node], start: cython.Py_ssize_t, end: cython.Py_ssize_t, y: float) -> cython.bint:
    """Whether a rule only parts two lines of words, as in a table. A fraction of words stands by an operator."""
    if not (words := _long_words(nodes[start:end])):
        return False
    beside: list[Node] = nodes[max(0, start - 1) : start] + nodes[end : end + 1]
    kinds = BINDING | OPENING | CLOSING | FUNCTION | LARGE_OPERATOR
    return words > MAX_WORDS or not [
        node for node in beside if node.kind & kinds and abs(node.axis - y) < CENTRED * node.size
    ]


@cython.cfunc
def _long_words(nodes: list[Node]) -> cython.Py_ssize_t:
    return len([node for node in nodes if node.kind == WORD and node.alphabet and len(node.text) > 3])


@cython.cfunc
def _has_gap(nodes: list[Node], width: float) -> cython.bint:
    nodes = from_left(nodes)
    right = nodes[0].x1
    for node in nodes:
        if node.x0 - right > width:
            return True
        right = max(right, node.x1)
    return False
