"""What stands over and under an operator, and what stands between tall delimiters."""

import re
from itertools import pairwise

from pagebeam.formulas import symbols
from pagebeam.formulas.nodes import SMALLER, Evidence, Kind, Node, combined, extent
from pagebeam.formulas.rows import SAME_LINE, Term, lines_of, main_node, row_of, row_of_terms, scripted, terms_of

# In ems.
LIMIT_REACH = 0.6  # From an operator to its limit.
TOUCHING = 0.12
CENTRED = 0.22
SLANT = 0.6  # An integral's limits follow its slant.
FENCE_HEIGHT = 0.95  # A lower bar is a piece of one.
CASES_HEIGHT = 1.9
COLUMN_GAP = 0.4
NUMBER_GAP = 0.9  # Before an equation's number.

MAX_LIMIT, MAX_FENCED = 60, 600  # Nodes.
NUMBER = re.compile(r"\((?:[A-Z]{1,3}[.-]?)?\d{1,3}(?:[.-]\d{1,3}){0,3}[a-z′']?\)")
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "{}": "Bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "∥∥": "Vmatrix"}
_BINDING = (Kind.RELATION, Kind.OPERATOR)


def grouped(nodes: list[Node]) -> list[Node]:
    """The nodes, in drawing order, with limits and then fenced groups made one node each."""
    nodes = list(nodes)
    at = 0
    while at < len(nodes):
        node = nodes[at]
        if node.kind is Kind.LARGE_OPERATOR or node.kind is Kind.RELATION or node.text in symbols.WITH_LIMITS:
            at = _take_limits(nodes, at)
        at += 1
    for at in range(len(nodes) - 1, -1, -1):  # Backwards, so that inner groups come first.
        node = nodes[at]
        if node.is_stretched and node.kind in (Kind.OPENING, Kind.BAR) and _is_tall(node):
            _take_fenced(nodes, at)
    return nodes


def formula_of(nodes: list[Node], depth: int = 0) -> Node:
    """Nodes that should make one line, such as a numerator."""
    nodes = grouped(nodes) if len(nodes) > 1 else nodes
    row = row_of(nodes, depth)
    if len(nodes) > 1 and len(_levels(nodes)) > 1:
        row.is_doubtful = True
    return row


def _take_limits(nodes: list[Node], at: int) -> int:
    """Returns the operator's new place. Its limits may be drawn before it, after it, or partly each."""
    base, start, end = nodes[at], at, at + 1
    while start > max(0, at - MAX_LIMIT) and _is_clear_of(nodes[start - 1], base):
        start -= 1
    while end < min(len(nodes), at + MAX_LIMIT) and _is_clear_of(nodes[end], base):
        end += 1
    if end - start == 1:
        return at
    near = nodes[start:at] + nodes[at + 1 : end]
    lower, upper = (
        _centred([node for node in near if (node.axis < base.axis) == side], base) for side in (False, True)
    )
    if not (lower or upper):
        return at
    below, above = _stacked(lower) if lower else None, _stacked(upper) if upper else None
    node = scripted(base, below, above)
    if base.kind is Kind.RELATION:
        node.latex = rf"\overset{{{above.latex}}}{{{base.latex}}}" if above else base.latex
        node.latex = rf"\underset{{{below.latex}}}{{{node.latex}}}" if below else node.latex
    kept = [node if each is base else each for each in nodes[start:end] if each not in lower and each not in upper]
    nodes[start:end] = kept
    return start + kept.index(node)


def _is_clear_of(node: Node, base: Node) -> bool:
    """Whether it is small, and wholly over or under the base's line."""
    em = base.size
    return node.size < SMALLER * em and -TOUCHING * em < _distance(node, base) < 3 * LIMIT_REACH * em


def _distance(node: Node, base: Node) -> float:
    return max(base.top - node.bottom, node.top - base.bottom)


def _centred(nodes: list[Node], base: Node) -> list[Node]:
    """The most of these nodes that are centred on the base and begin near it. The others are a neighbour's."""
    slack = (SLANT if base.text in symbols.INTEGRALS else CENTRED) * base.size
    while nodes and abs(offset := sum(extent(nodes)) / 2 - base.centre) > slack:
        outermost = max(nodes, key=lambda node: node.centre * offset)
        nodes = [node for node in nodes if node is not outermost]
    facing = [node for node in nodes if node.x0 < base.x1 and node.x1 > base.x0]
    return nodes if any(_distance(node, base) < LIMIT_REACH * base.size for node in facing) else []


def _stacked(nodes: list[Node]) -> Node:
    rows = [row_of(line, 1) for line in _levels(nodes)]
    if len(rows) == 1:
        return rows[0]
    latex = r" \\ ".join([row.latex for row in rows])
    node = combined(rows, rows[0], rf"\substack{{{latex}}}", ", ".join([row.text for row in rows]))
    node.is_compound = True
    return node


def _levels(nodes: list[Node]) -> list[list[Node]]:
    """The lines from top to bottom, also if they are drawn column by column."""
    levels: list[tuple[Node, list[Node]]] = []
    for main, line in sorted([(main_node(line), line) for line in lines_of(nodes)], key=lambda pair: pair[0].axis):
        if levels and main.axis - levels[-1][0].axis < SAME_LINE * main.size:
            levels[-1][1].extend(line)
        else:
            levels.append((main, line))
    return [line for _, line in levels]


def _is_tall(node: Node) -> bool:
    return node.bottom - node.top > FENCE_HEIGHT * node.size


def _take_fenced(nodes: list[Node], at: int) -> None:
    opening, closing, end = nodes[at], None, at + 1
    em, right = opening.size, opening.x1
    partner = Kind.BAR if opening.kind is Kind.BAR else Kind.CLOSING
    while end < min(len(nodes), at + MAX_FENCED):
        node = nodes[end]
        if node.kind is partner and abs(node.top - opening.top) + abs(node.bottom - opening.bottom) < SAME_LINE * em:
            closing = node
            break
        if not opening.top - em / 2 < node.middle < opening.bottom + em / 2 or node.x0 < opening.x0:
            break
        if node.x0 - right > NUMBER_GAP * em and NUMBER.match("".join([each.text for each in nodes[end : end + 12]])):
            break
        right, end = max(right, node.x1), end + 1
    inside = nodes[at + 1 : end]
    if not inside or not (closing or (opening.text == "{" and opening.bottom - opening.top > CASES_HEIGHT * em)):
        return
    lines = _levels(inside)
    if len(lines) > 1:
        group = _array(opening, lines, closing)
    elif closing:
        row = row_of(inside)
        latex = rf"\left{opening.latex} {row.latex} \right{closing.latex}"
        group = combined([opening, row, closing], opening, latex, opening.text + row.text + closing.text)
    else:
        return
    nodes[at : end + (closing is not None)] = [group]


def _array(opening: Node, lines: list[list[Node]], closing: Node | None) -> Node:
    """A matrix, a binomial coefficient, or cases."""
    rows = [terms_of(line) for line in lines]
    gutters = _gutters(rows, opening.size)[: None if closing else 1]
    cells = [[row_of_terms(cell) if cell else None for cell in _cut(row, gutters)] for row in rows]
    body = r" \\ ".join([" & ".join([cell.latex if cell else "" for cell in row]) for row in cells])
    text = "; ".join([", ".join([cell.text.rstrip(",") for cell in row if cell]) for row in cells])
    pair = opening.text + (closing.text if closing else "")
    if pair == "()" and len(rows) == 2 and not gutters and _is_binomial(opening, lines):
        latex = "\\binom" + "".join([f"{{{cell.latex}}}" for row in cells for cell in row if cell])
    elif name := _MATRICES.get(pair) if closing else "cases":
        latex = rf"\begin{{{name}}} {body} \end{{{name}}}"
    else:
        assert closing
        latex = rf"\left{opening.latex} \begin{{matrix}} {body} \end{{matrix}} \right{closing.latex}"
    parts = [opening, *(cell for row in cells for cell in row if cell), *([closing] if closing else [])]
    node = combined(parts, opening, latex, opening.text + text + (closing.text if closing else "}"))
    node.evidence = Evidence.STRONG
    return node


def _is_binomial(opening: Node, lines: list[list[Node]]) -> bool:
    """TeX sets its two parts as a fraction's, further apart than the rows of a matrix."""
    upper, lower = map(main_node, lines)
    if upper.size < SMALLER * opening.size:
        return True
    return 1.3 < (lower.axis - upper.axis) / upper.size < 1.5 and opening.bottom - opening.top < 2.7 * opening.size


def _right(term: Term) -> float:
    return max([term[0].x1, *(script.x1 for script in term[1])])


def _gutters(rows: list[list[Term]], em: float) -> list[float]:
    """Where no row has anything, and no operator's spacing explains that."""
    spans = []
    for row in rows:
        spans += [(term[0].x0, _right(term)) for term in row]
        for left, right in pairwise(row):
            is_bound = left[0].kind in _BINDING or right[0].kind in _BINDING
            if is_bound and right[0].x0 - _right(left) < COLUMN_GAP * em:
                spans.append((left[0].x0, right[0].x1))
    spans.sort()
    gutters, reach = [], spans[0][1]
    for start, end in spans:
        if start - reach > COLUMN_GAP * em:
            gutters.append((start + reach) / 2)
        reach = max(reach, end)
    return gutters


def _cut(row: list[Term], gutters: list[float]) -> list[list[Term]]:
    cells: list[list[Term]] = [[] for _ in range(len(gutters) + 1)]
    for term in row:
        cells[sum(gutter < term[0].x0 for gutter in gutters)].append(term)
    return cells
