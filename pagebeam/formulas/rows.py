# cython: infer_types=True
"""Nodes to lines, and a line to one node: its scripts are attached, and its LaTeX and text written."""

import re

import cython
from cython.cimports.pagebeam.formulas.nodes import (
    BAR,
    BINDING,
    CLOSING,
    FUNCTION,
    LARGE_OPERATOR,
    NO_NODES,
    OPENING,
    OPERAND,
    OPERATOR,
    PUNCTUATION,
    RELATION,
    SMALLER,
    WORD,
    Node,
    baseline,
    bracketed,
    centre,
    combined,
    from_left,
    largest,
    new_node,
    text_of,
)

# In ems.
ON_AXIS = 0.17
ON_BASELINE = 0.09
SAME_LINE = 0.3
SCRIPT_GAP = 0.5
SCRIPT_REACH = 0.55  # From a base's ink up or down to a script's.
COLLISION = 0.35  # Neighbours on a line that overlap by more are one sign that is not known here.
SPACE = 0.22
QUAD = 0.8

FULL_SIZE = 0.93
SMALLEST_TYPE = 7.5  # Points.
MAX_DEPTH = 8  # Of scripts in scripts.
LONGEST_COMMAND = 24  # Letters.
_ONE_TERM = re.compile(r"[^\W_]\W?|[\d.]+|[^\W\d_]{3,}")


def lines_of(nodes: list[Node]) -> list[list[Node]]:
    """Cuts nodes that are in drawing order wherever a new line begins."""
    main = base = nodes[0]  # The line's largest node, and the last that is level with it.
    line: list[Node] = []
    lines, right = [line], main.x1
    for node in nodes:
        em = max(main.size, node.size)
        is_level = abs(node.axis - main.axis) < SAME_LINE * em and node.x0 > base.x0 - em
        if not line or is_level or _is_script(node, base, main, right):
            line.append(node)
            right = max(right, node.x1)
            if node.size * SMALLER > main.size:
                main = base = node
            elif is_level and (node.is_stretched or node.size > SMALLER * main.size):
                base = node
        else:
            line = [node]
            lines.append(line)
            main, base, right = node, node, node.x1
    return lines


@cython.cfunc
def _is_script(node: Node, base: Node, main: Node, right: float) -> cython.bint:
    em = max(main.size, node.size)
    if node.x0 < base.x0 or node.x0 - right > SCRIPT_GAP * em:
        return False
    apart = max(node.top - base.bottom, base.top - node.bottom)
    if node.size < SMALLER * main.size:
        return apart < SCRIPT_REACH * em
    return apart < ON_BASELINE * em and node.x0 > base.x1 - COLLISION * em


def main_node(line: list[Node]) -> Node:
    """The one that sets the line's size and axis. An ordinary glyph tells them better than a stretched one."""
    least = SMALLER * largest(line).size
    first: Node | None = None
    for node in line:
        if node.size > least:
            first = node if first is None else first
            if not node.is_stretched and abs(node.axis - first.axis) < SAME_LINE * first.size:
                return node
    return line[0] if first is None else first


def terms_of(line: list[Node]) -> list[Node]:
    """The line from left to right. Scripts before its first base get an empty one."""
    line = from_left(line)
    main = main_node(line)
    em = main.size
    terms: list[Node] = []
    base: Node | None = None
    for node in line:
        node.scripts = NO_NODES
        shift = abs(baseline(node) - baseline(main))
        if node.is_stretched or main.is_stretched:
            is_base = abs(node.axis - main.axis) < (SAME_LINE if node.size > SMALLER * em else ON_AXIS) * em
        elif node.size > SMALLER * em:
            is_base = shift < (ON_BASELINE if node.kind == OPERAND else ON_AXIS) * em
        else:
            is_base = shift < ON_BASELINE * em / 3 and (base is None or not base.scripts)
        if is_base:
            base = node
            terms.append(base)
            continue
        if base is None:
            base = new_node(OPERAND, "", main.axis, em)
            base.x0, base.top, base.x1, base.bottom = node.x0, main.top, node.x0, main.bottom
            terms.append(base)
        if not base.scripts:
            base.scripts = []
        base.scripts.append(node)
    return terms


def row_of(line: list[Node], depth: cython.int) -> Node:
    """A line as one node. `depth` counts the scripts that it is in."""
    if len(line) > 1:
        return row_of_terms(terms_of(line), depth)
    only = line[0]
    row = combined(line, only, _lettered(only.alphabet, only.latex), only.text, OPERAND)
    row.is_compound = only.is_compound
    return row


def row_of_terms(terms: list[Node], depth: cython.int) -> Node:
    items: list[Node] = [_with_scripts(term, depth) if term.scripts else term for term in terms]
    row = combined(items, main_node(terms), "", "", OPERAND)
    _write(row, depth > 0)
    if len(items) == 1:
        row.is_compound = items[0].is_compound
    else:
        row.is_compound = not _ONE_TERM.fullmatch(row.text)
        for at in range(1, len(terms)):
            row.is_doubtful |= terms[at - 1].x1 - terms[at].x0 > COLLISION * row.size
    return row


def scripted(base: Node, below: Node | None, above: Node | None) -> Node:
    """The base with a subscript or lower limit, and a superscript or upper limit."""
    latex: str = _lettered(base.alphabet, base.latex) or "{}"
    text: str = bracketed(base)
    if ("^" in latex or "_" in latex or "'" in latex) and not latex.startswith(r"\left"):
        latex = f"{{{latex}}}"
    parts: list[Node] = [base]
    if above is not None and not above.text.strip("′"):
        parts.append(above)
        latex, text, above = latex + "'" * len(above.text), text + above.text, None
    if below is not None:
        parts.append(below)
        latex, text = f"{latex}_{{{_as_script(below)}}}", f"{text}_{bracketed(below)}"
    if above is not None:
        parts.append(above)
        latex = f"{latex}^{{{_as_script(above)}}}"
        text = text + "°" if above.text in ("◦", "∘") else f"{text}^{bracketed(above)}"
    return combined(parts, base, latex, text, base.kind)


@cython.cfunc
def _as_script(script: Node) -> str:
    return script.latex.replace("'", r"\prime ") if script.text.startswith("′") else script.latex


@cython.cfunc
def _with_scripts(base: Node, depth: cython.int) -> Node:
    """The largest scripts are above or below by their own height. Smaller ones belong to one of those."""
    if depth > MAX_DEPTH:
        node = combined([base, *base.scripts], base, "", "", OPERAND)
        node.is_doubtful = True
        return node
    least = SMALLER * largest(base.scripts).size
    lower: list[Node] = []
    upper: list[Node] = []
    low: Node | None = None  # The latest of the largest scripts, on each side.
    high: Node | None = None
    for script in base.scripts:
        is_above = script.axis < base.axis
        if script.size > least:
            low, high = (low, script) if is_above else (script, high)
        elif (to_low := _offset(script, low)) != (to_high := _offset(script, high)):
            is_above = to_high < to_low
        (upper if is_above else lower).append(script)
    below = row_of(lower, depth + 1) if lower else None
    above = row_of(upper, depth + 1) if upper else None
    node = scripted(base, below, above)
    em = base.size
    # A script is smaller than its base, or both are as small as type gets.
    is_large = least > SMALLER * FULL_SIZE * em and em > SMALLEST_TYPE and not (depth or base.is_stretched)
    is_prescript = not base.text and (depth > 0 or not text_of(base.scripts).isdigit())
    node.is_doubtful |= is_large or is_prescript or _is_astray(below, base) or _is_astray(above, base)
    return node


@cython.cfunc
def _offset(script: Node, leader: Node | None) -> float:
    """From a larger script's axis. Infinite unless it follows that one."""
    return abs(leader.axis - script.axis) if leader is not None and centre(leader) < script.x0 else float("inf")


@cython.cfunc
def _is_astray(script: Node | None, base: Node) -> cython.bint:
    """A script starts where its base ends."""
    return script is not None and not centre(base) - ON_AXIS * base.size < script.x0 < base.x1 + QUAD * base.size


@cython.cfunc
def _lettered(alphabet: str, latex: str) -> str:
    return f"{alphabet}{{{latex}}}" if alphabet else latex


@cython.final
@cython.no_gc
@cython.cclass
class _Latex:
    """Joins pieces of LaTeX, with one command round each run of them that has the same alphabet."""

    done: str
    run: str
    alphabet: str

    def __init__(self) -> None:
        self.done = self.run = self.alphabet = ""

    @cython.cfunc
    def add(self, alphabet: str, piece: str) -> None:
        if alphabet != self.alphabet:
            self.done, self.run, self.alphabet = self.whole(), "", alphabet
        self.run = _joined(self.run, piece)

    @cython.cfunc
    def whole(self) -> str:
        return _joined(self.done, _lettered(self.alphabet, self.run))


@cython.cfunc
def _joined(latex: str, piece: str) -> str:
    """With a space if a letter would otherwise lengthen a command's name."""
    if piece and piece[0].isalnum():
        for at in range(len(latex) - 1, max(-1, len(latex) - LONGEST_COMMAND), -1):
            if latex[at] == "\\" and at < len(latex) - 1:
                return f"{latex} {piece}"
            if not ord("a") <= ord(latex[at]) | 0x20 <= ord("z"):
                break
    return latex + piece


@cython.cfunc
def _write(row: Node, is_tight: cython.bint) -> None:
    """Gives a row the LaTeX and the text of its parts, which stand side by side. Scripts are set tight."""
    items, latex = row.parts, _Latex()
    text: str = ""
    is_last_spaced: cython.bint = False
    for at in range(len(items)):
        item, piece = items[at], items[at].latex
        is_spaced: cython.bint = item.kind == RELATION and not is_tight
        if at:
            last = items[at - 1]
            gap = (item.x0 - last.x1) / row.size
            if item.kind == BAR and gap > SPACE and piece == r"\vert" and _is_spaced_after(items, at):
                piece, is_spaced = r"\mid", True
            is_spaced |= item.text == ":" and gap > SPACE
            # After these a minus is a sign.
            is_spaced |= item.kind == OPERATOR and not last.kind & (BINDING | OPENING | PUNCTUATION | LARGE_OPERATOR)
            is_spaced &= not is_tight
            if gap > QUAD:
                latex.add("", r" \quad ")
            if last.text != ":" or item.text != "=":
                is_set_off = is_spaced or is_last_spaced
                if gap <= QUAD:
                    _add_space(latex, last, item, gap, is_set_off)
                if _is_apart(last, item, gap, is_set_off):
                    text += " "
        latex.add(item.alphabet, piece)
        text += bracketed(item) if item.is_compound and _has_factor_beside(items, at) else item.text
        is_last_spaced = is_spaced
    row.latex, row.text = latex.whole(), text


@cython.cfunc
def _add_space(latex: _Latex, last: Node, item: Node, gap: float, is_set_off: cython.bint) -> None:
    if is_set_off or (last.text == "," and gap > ON_BASELINE):
        latex.add("", " ")
    elif gap > SPACE and (_is_word(item) or _is_word(last) or last.text[-1:].isdigit()):
        latex.add(item.alphabet if item.alphabet == last.alphabet else "", "\\ ")
    elif last.text.endswith("]") and item.text.startswith("("):  # Or Markdown would see a link.
        latex.add("", " ")


@cython.cfunc
def _is_apart(last: Node, item: Node, gap: float, is_set_off: cython.bint) -> cython.bint:
    """Whether the plain text has a space between them."""
    if last.kind == OPENING or (item.kind & (CLOSING | PUNCTUATION) and gap < SPACE):
        return False
    if gap > SPACE or is_set_off or last.is_compound or item.is_compound:
        return True
    wants_space = last.kind & (FUNCTION | PUNCTUATION | LARGE_OPERATOR) or item.kind == FUNCTION
    if gap > ON_BASELINE and (wants_space or _is_word(item) or _is_word(last)):
        return True
    return len(last.text) > 1 and ("^" in last.text or "_" in last.text) and item.text[:1].isalnum()


@cython.cfunc
def _is_spaced_after(items: list[Node], at: cython.Py_ssize_t) -> cython.bint:
    if at + 1 == len(items):
        return False
    bar, following = items[at], items[at + 1]
    return following.x0 - bar.x1 > SPACE * bar.size and not following.kind & BINDING


@cython.cfunc
def _has_factor_beside(items: list[Node], at: cython.Py_ssize_t) -> cython.bint:
    """Whether a fraction needs brackets, lest what touches it be read as part of it."""
    if at > 0 and items[at - 1].kind == OPERAND and items[at - 1].text[-1:] in "0123456789/":
        return True
    return at + 1 < len(items) and not items[at + 1].kind & (BINDING | CLOSING | PUNCTUATION)


@cython.cfunc
def _is_word(node: Node) -> cython.bint:
    return node.kind == WORD and node.alphabet in (r"\mathrm", r"\text")
