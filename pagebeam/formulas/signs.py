# cython: infer_types=True
"""Signs that are drawn as several glyphs: accented letters, long arrows, dots, and delimiters built of pieces."""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.formulas.nodes import (
    ACCENT,
    BAR,
    FOREIGN,
    FUNCTION,
    OPERAND,
    RELATION,
    STRETCHABLE,
    WORD,
    Node,
    centre,
    combined,
    middle,
)
from cython.cimports.pagebeam.formulas.rows import row_of

from pagebeam.formulas import symbols

# In ems.
SAME_PLACE = 0.12
DOT_GAP = 0.4
ACCENT_REACH = 0.55  # From an accent down to its letter.
WIDE_ACCENT = 0.62
NAME_GAP = 0.25

OVERSIZED = 1.15  # Equation editors enlarge an ordinary glyph to make a tall delimiter or a large operator.
NEARBY = 8  # An accent is drawn within so many nodes of its letter.
_BOTTOM = attrgetter("bottom")


def join_signs(atoms: list[Node]) -> list[Node]:
    """The atoms, with each such sign made one node."""
    nodes: list[Node] = []
    for atom in atoms:
        if nodes and (atom.kind != WORD or atom.text == "h") and (joined := _joined(nodes[-1], atom)) is not None:
            nodes[-1] = joined
        elif atom.text in (".", "·", "⋅") and len(nodes) > 1 and (dots := _ellipsis(nodes[-2], nodes[-1], atom)):
            nodes[-2:] = [dots]
        else:
            nodes.append(atom)
    accents: list[Node] = []
    for at in range(len(nodes)):
        node = nodes[at]
        if node.kind == ACCENT:
            accents.append(node)
        elif _may_be_enlarged(node):
            node.text = symbols.PIECES.get(node.text, node.text)
            if node.is_stretched or node.in_symbol_font:
                _settle_size(node, _around(nodes, at))
    for accent in sorted(accents, key=_BOTTOM, reverse=True):  # The lower of two comes first.
        _attach(accent, nodes)
    return nodes


@cython.cfunc
def _around(nodes: list[Node], at: cython.Py_ssize_t) -> list[Node]:
    return nodes[max(0, at - NEARBY) : at + NEARBY]


@cython.cfunc
def _joined(first: Node, second: Node) -> Node | None:
    em = first.size
    if first.kind == FUNCTION and 0 < second.x0 - first.x1 < NAME_GAP * em:
        name = first.text + second.text
        if name in symbols.WITH_LIMITS:
            return combined([first, second], first, symbols.NAMED.get(name, "\\" + name), name, FUNCTION)
    if second.x0 > first.x1 + SAME_PLACE * em or max(second.top - first.bottom, first.top - second.bottom) > em / 2:
        return None
    if abs(first.x0 - second.x0) < SAME_PLACE * em and _is_piece(first) and _is_piece(second):
        shaped = second if first.kind == BAR else first
        node = combined([first, second], first, shaped.latex, shaped.text, shaped.kind)
        node.axis, node.is_stretched = middle(node), True
        return node
    if (
        second.text == "h" and first.text in ("ħ", "ℏ") and second.x0 < centre(first)
    ):  # Some fonts have only the stroke.
        return combined([first, second], second, first.latex, "ℏ", OPERAND)
    is_negation = first.text == "\u0338"
    overlaps = first.x0 - em < second.x0 < first.x1 - SAME_PLACE * em or is_negation or first.text in ("↦", "↪")
    if overlaps and abs(first.axis - second.axis) < em / 2 and (sign := symbols.OVERLAID.get(first.text + second.text)):
        lower = second if second.axis > first.axis else first
        node = combined([first, second], lower, symbols.RELATIONS.get(sign, "-"), sign, RELATION)
    elif is_negation and second.kind == RELATION:
        node = combined([first, second], second, rf"\not{second.latex}", second.text + first.text, RELATION)
    else:
        return None
    node.is_doubtful = False  # A slash alone has no LaTeX.
    return node


@cython.cfunc
def _is_piece(node: Node) -> cython.bint:
    return node.text in symbols.PIECES or (node.kind == BAR and (node.is_stretched or node.in_maths_font))


@cython.cfunc
def _ellipsis(first: Node, second: Node, third: Node) -> Node | None:
    if not first.text == second.text == third.text:
        return None
    em = first.size
    if max(second.x0 - first.x1, third.x0 - second.x1) > DOT_GAP * em or abs(third.axis - first.axis) > em:
        return None
    if abs(third.axis - first.axis) < SAME_PLACE * em:
        sign = "…" if first.text == "." else "⋯"
    else:
        sign = "⋮" if abs(third.x0 - first.x0) < SAME_PLACE * em else "⋱"
    node = combined([first, second, third], third, symbols.OTHERS[sign], sign, OPERAND)
    node.is_stretched = sign in "⋮⋱"
    return node


@cython.cfunc
def _may_be_enlarged(node: Node) -> cython.bint:
    return node.kind & STRETCHABLE != 0 or node.text == "√"


@cython.cfunc
def _settle_size(node: Node, neighbours: list[Node]) -> None:
    """Gives an enlarged glyph the size of the text round it."""
    plain: list[Node] = [other for other in neighbours if not _may_be_enlarged(other)]
    size = 0.0
    for other in plain:
        size = max(size, other.size)
    if node.in_symbol_font and 0 < OVERSIZED * size < node.size:
        node.size, node.axis, node.is_stretched = size, middle(node), True
    if node.is_stretched:  # TeX has one size of them, also for scripts.
        size = 0.0
        for other in plain:
            is_beside = max(other.x0 - node.x1, node.x0 - other.x1) < node.size
            if is_beside and abs(other.axis - node.axis) < SAME_PLACE * other.size:
                size = max(size, other.size)
        node.size = size or node.size


@cython.cfunc
def _attach(accent: Node, nodes: list[Node]) -> None:
    """Replaces an accent and what lies under it by one node."""
    at: cython.Py_ssize_t = nodes.index(accent)
    near: list[Node] = [other for other in _around(nodes, at) if _lies_under(other, accent)]
    if not near:
        accent.kind, accent.is_doubtful = FOREIGN, True
        return
    is_wide = accent.x1 - accent.x0 > WIDE_ACCENT * accent.size
    nearest = near[0]
    for other in near:
        if abs(centre(other) - centre(accent)) < abs(centre(nearest) - centre(accent)):
            nearest = other
    under: list[Node] = [other for other in near if is_wide and accent.x0 < centre(other) < accent.x1] or [nearest]
    base, command = row_of(under, 0), accent.latex
    if is_wide and command in (r"\hat", r"\tilde"):
        command = rf"\wide{command[1:]}"
    text = base.text + symbols.COMBINING[accent.latex]
    node = combined([accent, base], base, rf"{command}{{{base.latex}}}", text, OPERAND)
    node.x0, node.x1 = base.x0, base.x1
    if under[0].kind == WORD and not node.in_maths_font and _is_in_word(under[0], nodes[max(0, at - 2) : at + 3]):
        node.kind, node.evidence = FOREIGN, 0
    nodes[at] = node
    for other in under:
        nodes.remove(other)


@cython.cfunc
def _lies_under(node: Node, accent: Node) -> cython.bint:
    if node.kind == ACCENT or node.x1 < accent.x0 or node.x0 > accent.x1:
        return False
    return middle(accent) < middle(node) and node.top - accent.bottom < ACCENT_REACH * accent.size


@cython.cfunc
def _is_in_word(letters: Node, neighbours: list[Node]) -> cython.bint:
    """Whether an accent is one of spelling, as in Poincaré."""
    length = 0
    for node in neighbours:
        is_alike = node.kind == WORD and node.size == letters.size and node.alphabet == letters.alphabet
        if is_alike and max(node.x0 - letters.x1, letters.x0 - node.x1) < SAME_PLACE * node.size:
            length += len(node.text)
    return length > 2 or letters.alphabet == r"\text"
