"""Nodes to lines, and a line to one node: its scripts are attached, and its LaTeX and text written."""

import re
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter

from pagebeam.formulas.nodes import AXIS, SMALLER, Kind, Node, bracketed, combined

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
_SPACED = (Kind.RELATION, Kind.OPERATOR)
_BEFORE_SIGN = (*_SPACED, Kind.OPENING, Kind.PUNCTUATION, Kind.LARGE_OPERATOR)  # After these a minus is a sign.
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")
_ONE_TERM = re.compile(r"[^\W_]\W?|[\d.]+|[^\W\d_]{3,}")
_NEEDS_SPACE = (Kind.FUNCTION, Kind.PUNCTUATION, Kind.LARGE_OPERATOR)
_CLINGING = (Kind.CLOSING, Kind.PUNCTUATION)
_LEFT, _ALPHABET = attrgetter("x0"), itemgetter(0)

Term = tuple[Node, list[Node]]
"""A node on the line, and the scripts that follow it."""


def lines_of(nodes: list[Node]) -> list[list[Node]]:
    """Cuts nodes that are in drawing order wherever a new line begins."""
    lines: list[list[Node]] = []
    main = base = nodes[0]  # The line's largest node, and the last that is level with it.
    right = 0.0
    for node in nodes:
        em = main.size if main.size > node.size else node.size
        is_level = abs(node.axis - main.axis) < SAME_LINE * em and node.x0 > base.x0 - em
        if lines and (is_level or _is_script(node, base, main, right)):
            lines[-1].append(node)
            right = node.x1 if node.x1 > right else right
            if node.size * SMALLER > main.size:
                main = base = node
            elif is_level and (node.is_stretched or node.size > SMALLER * main.size):
                base = node
        else:
            lines.append([node])
            main, base, right = node, node, node.x1
    return lines


def _is_script(node: Node, base: Node, main: Node, right: float) -> bool:
    em = max(main.size, node.size)
    if node.x0 < base.x0 or node.x0 - right > SCRIPT_GAP * em:
        return False
    apart = max(node.top - base.bottom, base.top - node.bottom)
    if node.size < SMALLER * main.size:
        return apart < SCRIPT_REACH * em
    return apart < ON_BASELINE * em and node.x0 > base.x1 - COLLISION * em


def main_node(line: list[Node]) -> Node:
    """The one that sets the line's size and axis."""
    least = SMALLER * max([node.size for node in line])
    first = next(node for node in line if node.size > least)
    if first.is_stretched:  # An ordinary glyph tells them better.
        level = (node for node in line if node.size > least and abs(node.axis - first.axis) < SAME_LINE * first.size)
        return next((node for node in level if not node.is_stretched), first)
    return first


def terms_of(line: list[Node]) -> list[Term]:
    """The line from left to right. Scripts before its first base get an empty one."""
    line = sorted(line, key=_LEFT)
    main = main_node(line)
    em, axis, baseline = main.size, main.axis, main.baseline
    terms: list[Term] = []
    for node in line:
        if node.is_stretched or main.is_stretched:
            is_base = abs(node.axis - axis) < (SAME_LINE if node.size > SMALLER * em else ON_AXIS) * em
        else:
            shift = abs(node.axis + AXIS * node.size - baseline)
            if node.size > SMALLER * em:
                is_base = shift < (ON_BASELINE if node.kind is Kind.OPERAND else ON_AXIS) * em
            else:
                is_base = shift < ON_BASELINE * em / 3 and not (terms and terms[-1][1])
        if is_base:
            terms.append((node, []))
        elif terms:
            terms[-1][1].append(node)
        else:
            terms.append((Node(Kind.OPERAND, "", (node.x0, main.top, node.x0, main.bottom), axis, em, []), [node]))
    return terms


def row_of(line: list[Node], depth: int = 0) -> Node:
    """A line as one node. `depth` counts the scripts that it is in."""
    if len(line) == 1:
        only = line[0]
        row = combined(line, only, _lettered(only.alphabet, only.latex), only.text)
        row.is_compound = only.is_compound
        return row
    return row_of_terms(terms_of(line), depth)


def row_of_terms(terms: list[Term], depth: int = 0) -> Node:
    items = [_with_scripts(base, scripts, depth) if scripts else base for base, scripts in terms]
    main = main_node([base for base, _ in terms])
    row = combined(items, main, *_written(items, main.size, is_tight=depth > 0))
    if len(items) == 1:
        row.is_compound = items[0].is_compound
    else:
        row.is_compound = not _ONE_TERM.fullmatch(row.text)
        if any(last.x1 - base.x0 > COLLISION * main.size for (last, _), (base, _) in pairwise(terms)):
            row.is_doubtful = True
    return row


def scripted(base: Node, below: Node | None, above: Node | None) -> Node:
    """The base with a subscript or lower limit, and a superscript or upper limit."""
    latex, text = _lettered(base.alphabet, base.latex) or "{}", bracketed(base)
    if "^" in latex or "_" in latex or "'" in latex:
        latex = latex if latex.startswith(r"\left") else f"{{{latex}}}"
    if above and not above.text.strip("′"):
        latex, text, primes, above = latex + "'" * len(above.text), text + above.text, [above], None
    else:
        primes = []
    for sign, script in (("_", below), ("^", above)):
        if script:
            written = script.latex.replace("'", r"\prime ") if script.text.startswith("′") else script.latex
            latex += f"{sign}{{{written}}}"
            text += "°" if sign + script.text in ("^◦", "^∘") else sign + bracketed(script)
    return combined([base, *primes, *filter(None, (below, above))], base, latex, text, base.kind)


def _with_scripts(base: Node, scripts: list[Node], depth: int) -> Node:
    """The largest scripts are above or below by their own height. Smaller ones belong to one of those."""
    if depth > MAX_DEPTH:
        node = combined([base, *scripts], base, "", "")
        node.is_doubtful = True
        return node
    least = SMALLER * max([script.size for script in scripts])
    sides: tuple[list[Node], list[Node]] = [], []
    leaders: dict[bool, Node] = {}
    for script in scripts:
        is_above = script.axis < base.axis
        if script.size > least:
            leaders[is_above] = script
        elif before := [side for side, leader in leaders.items() if leader.centre < script.x0]:
            is_above = min(before, key=lambda side: abs(leaders[side].axis - script.axis))
        sides[is_above].append(script)
    below, above = (row_of(side, depth + 1) if side else None for side in sides)
    node = scripted(base, below, above)
    em = base.size
    # A script is smaller than its base, or both are as small as type gets. It starts where the base ends.
    is_large = least > SMALLER * FULL_SIZE * em and em > SMALLEST_TYPE and not (depth or base.is_stretched)
    is_astray = any(side and not base.centre - ON_AXIS * em < side.x0 < base.x1 + QUAD * em for side in (below, above))
    is_prescript = not base.text and (depth > 0 or not all(script.text.isdigit() for script in scripts))
    node.is_doubtful |= is_large or is_astray or is_prescript
    return node


def _lettered(alphabet: str, latex: str) -> str:
    return f"{alphabet}{{{latex}}}" if alphabet else latex


def _written(items: list[Node], em: float, is_tight: bool) -> tuple[str, str]:
    """The LaTeX and the text of items that stand side by side. Scripts are set tight."""
    pieces: list[tuple[str, str]] = []  # Each with its alphabet.
    text, last, is_last_spaced = "", None, False
    for item in items:
        latex, is_spaced = item.latex, item.kind is Kind.RELATION and not is_tight
        if last is not None:
            gap = (item.x0 - last.x1) / em
            if item.kind is Kind.BAR and gap > SPACE and latex == r"\vert" and _is_spaced_after(items, item):
                latex, is_spaced = r"\mid", True
            is_spaced |= item.kind is Kind.RELATION or (item.text == ":" and gap > SPACE)
            is_spaced |= item.kind is Kind.OPERATOR and last.kind not in _BEFORE_SIGN
            is_spaced &= not is_tight
            has_word = _is_word(item) or _is_word(last)
            if gap > QUAD:
                pieces.append(("", r" \quad "))
            elif last.text + item.text == ":=":
                is_last_spaced = False
            elif is_spaced or is_last_spaced or (last.text == "," and gap > ON_BASELINE):
                pieces.append(("", " "))
            elif gap > SPACE and (has_word or last.text[-1:].isdigit()):
                pieces.append((item.alphabet if item.alphabet == last.alphabet else "", "\\ "))
            elif last.text.endswith("]") and item.text.startswith("("):  # Or Markdown would see a link.
                pieces.append(("", " "))
            is_apart = gap > SPACE or is_spaced or is_last_spaced or last.is_compound or item.is_compound
            is_apart |= gap > ON_BASELINE and (has_word or last.kind in _NEEDS_SPACE or item.kind is Kind.FUNCTION)
            is_apart |= ("^" in last.text or "_" in last.text) and item.text[:1].isalnum()
            if is_apart and last.text + item.text != ":=" and last.kind is not Kind.OPENING:
                text += "" if item.kind in _CLINGING and gap < SPACE else " "
        pieces.append((item.alphabet, latex))
        is_factor = item.is_compound and len(items) > 1 and _has_factor_beside(items, item)
        text += bracketed(item) if is_factor else item.text
        last, is_last_spaced = item, is_spaced
    runs = [_lettered(alphabet, _joined([latex for _, latex in run])) for alphabet, run in groupby(pieces, _ALPHABET)]
    return _joined(runs), text


def _is_spaced_after(items: list[Node], bar: Node) -> bool:
    following = items[items.index(bar) + 1 :][:1]
    return any(node.x0 - bar.x1 > SPACE * bar.size and node.kind not in _SPACED for node in following)


def _has_factor_beside(items: list[Node], fraction: Node) -> bool:
    """Whether a fraction needs brackets, lest what touches it be read as part of it."""
    at = items.index(fraction)
    before = at > 0 and items[at - 1].kind is Kind.OPERAND and items[at - 1].text[-1:] in "0123456789/"
    return before or (at + 1 < len(items) and items[at + 1].kind not in (*_SPACED, *_CLINGING))


def _is_word(node: Node) -> bool:
    return node.kind is Kind.WORD and node.alphabet in (r"\mathrm", r"\text")


def _joined(pieces: list[str]) -> str:
    """With a space wherever a letter would otherwise lengthen a command's name."""
    latex = last = ""
    for piece in pieces:
        if piece:
            latex += " " + piece if piece[0].isalnum() and "\\" in last and _ENDS_IN_COMMAND.search(last) else piece
            last = piece
    return latex
