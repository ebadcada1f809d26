"""What a horizontal rule makes of the nodes by it: a fraction, a root or an overline."""

from bisect import bisect_left
from itertools import accumulate
from operator import attrgetter

from pagebeam.content.items import Shape
from pagebeam.formulas.groups import formula_of
from pagebeam.formulas.nodes import SMALLER, Evidence, Kind, Node, bracketed, combined, extent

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
_BINDING = (Kind.RELATION, Kind.OPERATOR, Kind.OPENING, Kind.CLOSING, Kind.FUNCTION, Kind.LARGE_OPERATOR)
MAX_BARS = 400  # A page with more is a chart or a form. The shortest are tried.


def with_bars(nodes: list[Node], rules: list[Shape]) -> list[Node]:
    """The nodes, in drawing order, with those that a bar binds made one. Shorter bars lie inside longer ones."""
    bars = [rule for rule in rules if rule.bottom - rule.top < min(MAX_THICKNESS, rule.x1 - rule.x0)]
    for bar in sorted(_flush_with_nodes(bars, nodes), key=lambda bar: bar.x1 - bar.x0)[:MAX_BARS]:
        y = (bar.top + bar.bottom) / 2
        near = [
            at
            for at, node in enumerate(nodes)
            if node.top - node.size < y < node.bottom + node.size and node.x0 < bar.x1
        ]
        if near and (found := _root(nodes, near, bar, y) or _fraction_or_overline(nodes, near, bar, y)):
            start, end, node = found
            node.bars = [*node.bars, bar]
            node.x0, node.x1, node.top = min(node.x0, bar.x0), max(node.x1, bar.x1), min(node.top, bar.top)
            nodes[start:end] = [node]
    return nodes


def _flush_with_nodes(bars: list[Shape], nodes: list[Node]) -> list[Shape]:
    """The bars that begin where a node by them does. That spares a search for most rules of tables and charts."""
    if not bars:
        return bars
    by_left = sorted(nodes, key=attrgetter("x0"))
    lefts = [node.x0 for node in by_left]
    return [
        bar
        for bar in bars
        if any(
            abs(node.x0 - bar.x0) < FIT * node.size and node.top - 2 * node.size < bar.top < node.bottom + 2 * node.size
            for node in by_left[bisect_left(lefts, bar.x0 - MAX_INSET) : bisect_left(lefts, bar.x0 + MAX_INSET)]
        )
    ]


def _is_spanned(node: Node, bar: Shape) -> bool:
    slack = OVERHANG * node.size
    return node.x0 > bar.x0 - slack and node.x1 < bar.x1 + slack and bar.x0 < node.centre < bar.x1


def _root(nodes: list[Node], near: list[int], bar: Shape, y: float) -> tuple[int, int, Node] | None:
    for at in near:
        sign = nodes[at]
        if sign.text == "√" and max(abs(sign.x1 - bar.x0), abs(sign.top - y)) < CENTRED * sign.size:
            break
    else:
        return None

    def is_inside(node: Node) -> bool:
        return _is_spanned(node, bar) and y < node.middle < sign.bottom

    def is_index(node: Node) -> bool:
        is_in_crook = node.x1 > sign.x0 and node.centre < sign.x1 and sign.top - sign.size / 2 < node.top
        return is_in_crook and node.size < SMALLER * sign.size and node.bottom < sign.middle + CENTRED * sign.size

    start, end = at, at + 1
    while start and (is_inside(nodes[start - 1]) or is_index(nodes[start - 1])):
        start -= 1
    while end < len(nodes) and (is_inside(nodes[end]) or is_index(nodes[end])):
        end += 1
    others = nodes[start:at] + nodes[at + 1 : end]
    inside, index = [node for node in others if is_inside(node)], [node for node in others if not is_inside(node)]
    if not inside:
        return None
    radicand, degree = formula_of(inside), formula_of(index, 1) if index else None
    if degree:
        latex, text = rf"\sqrt[{degree.latex}]{{{radicand.latex}}}", f"root({degree.text}, {radicand.text})"
    else:
        latex, text = rf"\sqrt{{{radicand.latex}}}", "√" + bracketed(radicand)
    node = combined([sign, radicand, *([degree] if degree else [])], radicand, latex, text)
    node.evidence = Evidence.STRONG
    return start, end, node


def _fraction_or_overline(nodes: list[Node], near: list[int], bar: Shape, y: float) -> tuple[int, int, Node] | None:
    spanned = [at for at in near if _is_spanned(nodes[at], bar)]
    below = _tier(nodes, spanned, bar, y, 1)
    if not below:
        return None
    above = _tier(nodes, spanned, bar, y, -1)
    lower, upper = nodes[below.start : below.stop], nodes[above.start : above.stop]
    start, end = min(above.start, below.start), max(above.stop, below.stop)
    is_adjacent = bool(above) and end - start == len(above) + len(below)
    if is_adjacent and _is_fraction(upper, lower, bar, y) and not _is_text(nodes, start, end, y):
        numerator, denominator = formula_of(upper), formula_of(lower)
        latex = rf"\frac{{{numerator.latex}}}{{{denominator.latex}}}"
        larger = max(numerator, denominator, key=lambda part: part.size)
        node = combined([numerator, denominator], larger, latex, f"{bracketed(numerator)}/{bracketed(denominator)}")
        node.axis, node.evidence, node.is_stretched, node.is_compound = y, Evidence.STRONG, True, True
        return start, end, node
    (x0, x1), em = extent(lower), max([node.size for node in lower])
    fits = max(abs(x0 - bar.x0), abs(x1 - bar.x1)) < OVERHANG * em and not _has_gap(lower, em / 2)
    fits = fits and not any(map(_is_long_word, lower))  # That is the rule over a line of text.
    if fits and min([node.top for node in lower]) - y < OVERLINE_REACH * em and any(node.evidence for node in lower):
        base = formula_of(lower)
        text = base.text + "\u0305" if len(base.text) == 1 else f"overline({base.text})"
        return below.start, below.stop, combined([base], base, rf"\overline{{{base.latex}}}", text)
    return None


def _tier(nodes: list[Node], spanned: list[int], bar: Shape, y: float, side: int) -> range:
    """The nodes, drawn one after another, of the line just under the bar (side 1) or over it (side -1)."""

    def distance(at: int) -> float:
        return nodes[at].top - y if side > 0 else y - nodes[at].bottom

    def is_on_side(at: int) -> bool:
        return side * (nodes[at].middle - y) > 0 and distance(at) > -OVERHANG * nodes[at].size

    first = min(filter(is_on_side, spanned), key=distance, default=None)
    if first is None or distance(first) > REACH * nodes[first].size:
        return range(0)
    start, end = first, first + 1
    while start and _is_spanned(nodes[start - 1], bar) and is_on_side(start - 1):
        start -= 1
    while end < len(nodes) and _is_spanned(nodes[end], bar) and is_on_side(end):
        end += 1
    tier, reach, em = [], distance(first), max([node.size for node in nodes[start:end]])
    has_line = False
    for at in sorted(range(start, end), key=distance):
        node = nodes[at]
        is_line = node.size == em and node.kind in (Kind.OPERAND, Kind.WORD)  # Else it may be a script or a sign.
        if distance(at) - reach > (CLEARANCE if is_line and has_line else TIER_GAP) * em:
            break
        has_line |= is_line
        tier.append(at)
        reach = max(reach, distance(at) + node.bottom - node.top)
    return range(min(tier), max(tier) + 1)


def _is_fraction(upper: list[Node], lower: list[Node], bar: Shape, y: float) -> bool:
    main = max(upper, key=lambda node: node.size)
    em, spans = main.size, (extent(upper), extent(lower))
    if y - main.baseline < CLEARANCE * em or _has_gap(upper, WIDEST_GAP * em) or _has_gap(lower, WIDEST_GAP * em):
        return False
    is_centred = all(abs(x0 + x1 - bar.x0 - bar.x1) / 2 < CENTRED * em for x0, x1 in spans)
    return is_centred and max([x1 - x0 for x0, x1 in spans]) > bar.x1 - bar.x0 - FIT * em


def _is_text(nodes: list[Node], start: int, end: int, y: float) -> bool:
    """Whether a rule only parts two lines of words, as in a table. A fraction of words stands by an operator."""
    words = [node for node in nodes[start:end] if _is_long_word(node)]
    if not words:
        return False
    beside = nodes[max(0, start - 1) : start] + nodes[end : end + 1]
    is_operand = any(node.kind in _BINDING and abs(node.axis - y) < CENTRED * node.size for node in beside)
    return len(words) > MAX_WORDS or not is_operand


def _is_long_word(node: Node) -> bool:
    return node.kind is Kind.WORD and bool(node.alphabet) and len(node.text) > 3


def _has_gap(nodes: list[Node], width: float) -> bool:
    nodes = sorted(nodes, key=lambda node: node.x0)
    reaches = accumulate([node.x1 for node in nodes], max)
    return any(node.x0 - reach > width for reach, node in zip(reaches, nodes[1:], strict=False))
