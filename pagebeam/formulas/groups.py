# cython: infer_types=True
"""What stands over and under an operator, and what stands between tall delimiters."""

import re
from bisect import bisect_left

import cython
from cython.cimports.pagebeam.formulas.nodes import (
    BAR,
    BINDING,
    CLOSING,
    FUNCTION,
    LARGE_OPERATOR,
    OPENING,
    OPERAND,
    RELATION,
    SMALLER,
    STRONG,
    WORD,
    Node,
    box_of,
    centre,
    combined,
    middle,
    reach,
    text_of,
)
from cython.cimports.pagebeam.formulas.rows import (
    SAME_LINE,
    lines_of,
    main_node,
    row_of,
    row_of_terms,
    scripted,
    terms_of,
)

from pagebeam.formulas.symbols import INTEGRALS, WITH_LIMITS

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


def group(nodes: list[Node]) -> None:
    """Among nodes in drawing order, makes limits and then fenced groups one node each."""
    at: cython.Py_ssize_t = 0
    while at < len(nodes):
        node = nodes[at]
        if node.kind & (LARGE_OPERATOR | RELATION) or (node.kind & (FUNCTION | WORD) and node.text in WITH_LIMITS):
            at = _take_limits(nodes, at)
        at += 1
    for at in range(len(nodes) - 1, -1, -1):  # Backwards, so that inner groups come first.
        node = nodes[at]
        if node.is_stretched and node.kind & (OPENING | BAR) and node.bottom - node.top > FENCE_HEIGHT * node.size:
            _take_fenced(nodes, at)


def formula_of(nodes: list[Node], depth: cython.int) -> Node:
    """Nodes that should make one line, such as a numerator."""
    group(nodes)
    row = row_of(nodes, depth)
    row.is_doubtful |= len(nodes) > 1 and len(_levels(nodes)) > 1
    return row


@cython.cfunc
def _take_limits(nodes: list[Node], at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Returns the operator's new place. Its limits may be drawn before it, after it, or partly each."""
    base, start, end = nodes[at], at, at + 1
    while start > max(0, at - MAX_LIMIT) and _is_clear_of(nodes[start - 1], base):
        start -= 1
    while end < min(len(nodes), at + MAX_LIMIT) and _is_clear_of(nodes[end], base):
        end += 1
    if end - start == 1:
        return at
    near: list[Node] = nodes[start:end]
    lower = _centred([each for each in near if each is not base and each.axis >= base.axis], base)
    upper = _centred([each for each in near if each.axis < base.axis], base)
    if not (lower or upper):
        return at
    below: Node | None = _stacked(lower) if lower else None
    above: Node | None = _stacked(upper) if upper else None
    node = scripted(base, below, above)
    if base.kind == RELATION:
        node.latex = rf"\overset{{{above.latex}}}{{{base.latex}}}" if above else base.latex
        node.latex = rf"\underset{{{below.latex}}}{{{node.latex}}}" if below else node.latex
    kept = [node if each is base else each for each in near if each not in lower and each not in upper]
    nodes[start:end] = kept
    return start + kept.index(node)


@cython.cfunc
def _is_clear_of(node: Node, base: Node) -> cython.bint:
    """Whether it is small, and wholly over or under the base's line."""
    em = base.size
    return node.size < SMALLER * em and -TOUCHING * em < _distance(node, base) < 3 * LIMIT_REACH * em


@cython.cfunc
def _distance(node: Node, base: Node) -> float:
    return max(base.top - node.bottom, node.top - base.bottom)


@cython.cfunc
def _centred(nodes: list[Node], base: Node) -> list[Node]:
    """The most of these nodes that are centred on the base and begin near it. The others are a neighbour's."""
    slack = (SLANT if base.text in INTEGRALS else CENTRED) * base.size
    while nodes and abs(offset := centre(box_of(nodes)) - centre(base)) > slack:
        outermost = nodes[0]
        for node in nodes:
            if centre(node) * offset > centre(outermost) * offset:
                outermost = node
        nodes.remove(outermost)
    for node in nodes:
        if node.x0 < base.x1 and node.x1 > base.x0 and _distance(node, base) < LIMIT_REACH * base.size:
            return nodes
    return []


@cython.cfunc
def _stacked(nodes: list[Node]) -> Node:
    rows: list[Node] = [row_of(line, 1) for line in _levels(nodes)]
    if len(rows) == 1:
        return rows[0]
    latex = r" \\ ".join([row.latex for row in rows])
    node = combined(rows, rows[0], rf"\substack{{{latex}}}", ", ".join([row.text for row in rows]), OPERAND)
    node.is_compound = True
    return node


@cython.cfunc
def _levels(nodes: list[Node]) -> list[list[Node]]:
    """The lines from top to bottom, also if they are drawn column by column."""
    lines = lines_of(nodes)
    if len(lines) == 1:
        return lines
    levels: list[list[Node]] = []
    axis = 0.0
    for _, at in sorted([(main_node(lines[place]).axis, place) for place in range(len(lines))]):
        main = main_node(lines[at])
        if levels and main.axis - axis < SAME_LINE * main.size:
            levels[-1] += lines[at]
        else:
            axis = main.axis
            levels.append(lines[at])
    return levels


@cython.cfunc
def _take_fenced(nodes: list[Node], at: cython.Py_ssize_t) -> None:
    opening, end = nodes[at], at + 1
    closing: Node | None = None
    em, right = opening.size, opening.x1
    partner = BAR if opening.kind == BAR else CLOSING
    while end < min(len(nodes), at + MAX_FENCED):
        node = nodes[end]
        if node.kind == partner and abs(node.top - opening.top) + abs(node.bottom - opening.bottom) < SAME_LINE * em:
            closing = node
            break
        if not opening.top - em / 2 < middle(node) < opening.bottom + em / 2 or node.x0 < opening.x0:
            break
        if node.x0 - right > NUMBER_GAP * em and NUMBER.match(text_of(nodes[end : end + 12])):
            break
        right, end = max(right, node.x1), end + 1
    inside = nodes[at + 1 : end]
    if not inside or not (closing or (opening.text == "{" and opening.bottom - opening.top > CASES_HEIGHT * em)):
        return
    lines = _levels(inside)
    if len(lines) > 1:
        fenced = _array(opening, lines, closing)
    elif closing is not None:
        row = row_of(inside, 0)
        latex = rf"\left{opening.latex} {row.latex} \right{closing.latex}"
        fenced = combined([opening, row, closing], opening, latex, opening.text + row.text + closing.text, OPERAND)
    else:
        return
    nodes[at : end + (closing is not None)] = [fenced]


@cython.cfunc
def _array(opening: Node, lines: list[list[Node]], closing: Node | None) -> Node:
    """A matrix, a binomial coefficient, or cases."""
    rows = [terms_of(line) for line in lines]
    gutters = _gutters(rows, opening.size)
    gutters = gutters if closing else gutters[:1]
    parts: list[Node] = [opening]
    latex_rows, text_rows = [], []
    for row in rows:
        cells: list[Node | None] = [row_of_terms(terms, 0) if terms else None for terms in _cut(row, gutters)]
        latex_rows.append(" & ".join([cell.latex if cell else "" for cell in cells]))
        text_rows.append(", ".join([cell.text.rstrip(",") for cell in cells if cell]))
        parts += filter(None, cells)
    body, pair = r" \\ ".join(latex_rows), opening.text + (closing.text if closing else "")
    if closing is None:
        latex = rf"\begin{{cases}} {body} \end{{cases}}"
    elif pair == "()" and len(rows) == 2 and not gutters and _is_binomial(opening, lines):
        latex = rf"\binom{{{latex_rows[0]}}}{{{latex_rows[1]}}}"
    elif name := _MATRICES.get(pair):
        latex = rf"\begin{{{name}}} {body} \end{{{name}}}"
    else:
        latex = rf"\left{opening.latex} \begin{{matrix}} {body} \end{{matrix}} \right{closing.latex}"
    text = opening.text + "; ".join(text_rows) + (closing.text if closing else "}")
    node = combined([*parts, closing] if closing else parts, opening, latex, text, OPERAND)
    node.evidence = STRONG
    return node


@cython.cfunc
def _is_binomial(opening: Node, lines: list[list[Node]]) -> cython.bint:
    """TeX sets its two parts as a fraction's, further apart than the rows of a matrix."""
    upper, lower = main_node(lines[0]), main_node(lines[1])
    if upper.size < SMALLER * opening.size:
        return True
    return 1.3 < (lower.axis - upper.axis) / upper.size < 1.5 and opening.bottom - opening.top < 2.7 * opening.size


@cython.cfunc
def _gutters(rows: list[list[Node]], em: float) -> list[float]:
    """Where no row has anything, and no operator's spacing explains that."""
    spans: list[tuple[float, float]] = []
    for row in rows:
        last: Node | None = None
        for term in row:
            spans.append((term.x0, reach(term)))
            if last is not None and (last.kind | term.kind) & BINDING and term.x0 - reach(last) < COLUMN_GAP * em:
                spans.append((last.x0, term.x1))
            last = term
    spans.sort()
    gutters, right = [], spans[0][1]
    for start, end in spans:
        if start - right > COLUMN_GAP * em:
            gutters.append((start + right) / 2)
        right = max(right, end)
    return gutters


@cython.cfunc
def _cut(row: list[Node], gutters: list[float]) -> list[list[Node]]:
    cells: list[list[Node]] = [[] for _ in range(len(gutters) + 1)]
    for term in row:
        cells[bisect_left(gutters, term.x0)].append(term)
    return cells
