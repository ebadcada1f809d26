"""Signs that are drawn as several glyphs: accented letters, long arrows, dots, and delimiters built of pieces."""

from pagebeam.formulas import symbols
from pagebeam.formulas.fonts import Role, role_of
from pagebeam.formulas.nodes import Evidence, Kind, Node, combined
from pagebeam.formulas.rows import row_of

# In ems.
SAME_PLACE = 0.12
DOT_GAP = 0.4
ACCENT_REACH = 0.55  # From an accent down to its letter.
WIDE_ACCENT = 0.62
NAME_GAP = 0.25

OVERSIZED = 1.15  # Equation editors enlarge an ordinary glyph to make a tall delimiter or a large operator.
NEARBY = 8  # An accent is drawn within so many nodes of its letter.
_ELLIPSES = {".": "…", "·": "⋯", "⋅": "⋯"}
_ENLARGED = (Kind.OPENING, Kind.CLOSING, Kind.BAR, Kind.LARGE_OPERATOR)


def join_signs(atoms: list[Node]) -> list[Node]:
    """The atoms, with each such sign made one node."""
    nodes: list[Node] = []
    for atom in atoms:
        if nodes and (atom.kind is not Kind.WORD or atom.text == "h") and (joined := _joined(nodes[-1], atom)):
            nodes[-1] = joined
        elif atom.text in _ELLIPSES and len(nodes) > 1 and (dots := _ellipsis(nodes[-2], nodes[-1], atom)):
            nodes[-2:] = [dots]
        else:
            nodes.append(atom)
    for at, node in enumerate(nodes):
        if node.kind in _ENLARGED or node.text == "√":
            _settle_size(node, nodes[max(0, at - NEARBY) : at + NEARBY])
    return _with_accents(nodes)


def _joined(first: Node, second: Node) -> Node | None:
    em, pair = first.size, first.text + second.text
    if first.kind is Kind.FUNCTION and pair in symbols.WITH_LIMITS and 0 < second.x0 - first.x1 < NAME_GAP * em:
        return combined([first, second], first, symbols.NAMED.get(pair, "\\" + pair), pair, Kind.FUNCTION)
    if second.x0 > first.x1 + SAME_PLACE * em or max(second.top - first.bottom, first.top - second.bottom) > em / 2:
        return None
    if _is_piece(first) and _is_piece(second) and abs(first.x0 - second.x0) < SAME_PLACE * em:
        shaped = second if first.kind is Kind.BAR else first
        node = combined([first, second], first, shaped.latex, shaped.text, shaped.kind)
        node.axis, node.is_stretched = node.middle, True
        return node
    if pair in ("ħh", "ℏh") and second.x0 < first.centre:  # Some fonts have only the stroke.
        return combined([first, second], second, first.latex, "ℏ")
    overlaps = first.x0 - em < second.x0 < first.x1 - SAME_PLACE * em or first.text in ("↦", "↪", symbols.NEGATION)
    if overlaps and (sign := symbols.OVERLAID.get(pair)) and abs(first.axis - second.axis) < em / 2:
        lower = max(first, second, key=lambda node: node.axis)
        node = combined([first, second], lower, symbols.RELATIONS.get(sign, "-"), sign, Kind.RELATION)
    elif first.text == symbols.NEGATION and second.kind is Kind.RELATION:
        node = combined([first, second], second, rf"\not{second.latex}", second.text + first.text, Kind.RELATION)
    else:
        return None
    node.is_doubtful = False  # A slash alone has no LaTeX.
    return node


def _is_piece(node: Node) -> bool:
    return node.text in symbols.PIECES or (node.kind is Kind.BAR and (node.is_stretched or node.in_maths_font))


def _ellipsis(first: Node, second: Node, third: Node) -> Node | None:
    if not first.text == second.text == third.text:
        return None
    dots, em = [first, second, third], first.size
    if max(second.x0 - first.x1, third.x0 - second.x1) > DOT_GAP * em or abs(third.axis - first.axis) > em:
        return None
    if abs(third.axis - first.axis) < SAME_PLACE * em:
        sign = _ELLIPSES[first.text]
    else:
        sign = "⋮" if abs(third.x0 - first.x0) < SAME_PLACE * em else "⋱"
    node = combined(dots, third, symbols.OTHERS[sign], sign)
    node.is_stretched = sign in "⋮⋱"
    return node


def _settle_size(node: Node, neighbours: list[Node]) -> None:
    """Gives an enlarged glyph the size of the text round it, and a built delimiter its character."""
    node.text = symbols.PIECES.get(node.text, node.text)
    plain = [other for other in neighbours if other.kind not in _ENLARGED and other.text != "√"]
    if not plain:
        return
    largest = max([other.size for other in plain])
    if node.size > OVERSIZED * largest and role_of(node.glyphs[0].pen.style.font) is Role.SYMBOL:
        node.size, node.axis, node.is_stretched = largest, node.middle, True
    if node.is_stretched:  # TeX has one size of them, also for scripts.
        beside = [other for other in plain if max(other.x0 - node.x1, node.x0 - other.x1) < node.size]
        level = [other.size for other in beside if abs(other.axis - node.axis) < SAME_PLACE * other.size]
        node.size = max(level, default=node.size)


def _with_accents(nodes: list[Node]) -> list[Node]:
    accents = [node for node in nodes if node.kind is Kind.ACCENT]
    for accent in sorted(accents, key=lambda node: -node.bottom):  # The lower of two comes first.
        at = nodes.index(accent)
        near = [node for node in nodes[max(0, at - NEARBY) : at + NEARBY] if _lies_under(node, accent)]
        if not near:
            accent.kind, accent.is_doubtful = Kind.FOREIGN, True
            continue
        is_wide = accent.x1 - accent.x0 > WIDE_ACCENT * accent.size
        under = [node for node in near if accent.x0 < node.centre < accent.x1] if is_wide else []
        under = under or [min(near, key=lambda node: abs(node.centre - accent.centre))]
        base, command = row_of(under), accent.latex
        if is_wide and command in (r"\hat", r"\tilde"):
            command = rf"\wide{command[1:]}"
        latex = rf"{command}{{{base.latex}}}"
        node = combined([accent, base], base, latex, base.text + symbols.COMBINING[accent.latex])
        node.x0, node.x1 = base.x0, base.x1
        if under[0].kind is Kind.WORD and not node.in_maths_font and _is_in_word(under[0], nodes, at):
            node.kind, node.evidence = Kind.FOREIGN, Evidence.NONE
        nodes[at] = node
        for covered in under:
            nodes.remove(covered)
    return nodes


def _lies_under(node: Node, accent: Node) -> bool:
    if node.kind is Kind.ACCENT or node.x1 < accent.x0 or node.x0 > accent.x1:
        return False
    return accent.middle < node.middle and node.top - accent.bottom < ACCENT_REACH * accent.size


def _is_in_word(letters: Node, nodes: list[Node], at: int) -> bool:
    """Whether an accent is one of spelling, as in Poincaré."""
    touching = [
        node
        for node in nodes[max(0, at - 2) : at + 3]
        if node.kind is Kind.WORD and node.size == letters.size and node.alphabet == letters.alphabet
        if max(node.x0 - letters.x1, letters.x0 - node.x1) < SAME_PLACE * node.size
    ]
    return sum(len(node.text) for node in touching) > 2 or letters.alphabet == r"\text"
