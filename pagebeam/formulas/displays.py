"""Finds the formulas that are set on lines of their own, and joins the lines of each."""

from dataclasses import dataclass
from itertools import pairwise

from pagebeam.content.items import Shape
from pagebeam.formulas.groups import NUMBER, NUMBER_GAP
from pagebeam.formulas.inline import WIDEST, Setting, gap_between, is_prose
from pagebeam.formulas.nodes import Evidence, Kind, Node, combined
from pagebeam.formulas.rows import Term, main_node, row_of_terms, terms_of

# In ems.
INDENT = 1.9  # A paragraph's first line is indented by less.
CENTRED = 1.0
WIDEST_GAP = 4.5
LINE_GAP = 1.0  # Between the ink of two lines of one formula. Two formulas are further apart.
TALL_LINE_GAP = 1.6  # Unless they are aligned, or one ends or begins in an operator.
APART = 0.75  # Between a formula's ink and that of the prose. Two lines of prose are nearer.
ALIGNED = 0.1
RULE_REACH = 0.9  # A line as near to a long rule is a row of a table.
PROSE_WIDTH = 12.0

MAX_WORDS = 6
NEIGHBOURS = 12  # So many lines before and after show where the column's edges are.
_BINDING = (Kind.RELATION, Kind.OPERATOR)


@dataclass(slots=True)
class TextLine:
    """`terms` are without the equation's number, if it has one."""

    terms: list[Term]
    is_numbered: bool
    size: float
    x0: float
    x1: float
    top: float
    bottom: float
    words: int | None = None  # How many words of prose it has, if it could be a displayed formula.


def line_of(nodes: list[Node], setting: Setting) -> TextLine:
    size = main_node(nodes).size
    has_maths = any(node.evidence or node.in_maths_font or node.kind is Kind.RELATION for node in nodes)
    terms = terms_of(nodes) if has_maths else []
    body = _without_number(terms)
    if len(body) < len(terms):
        nodes = [node for base, scripts in body for node in (base, *scripts)]
    x0, x1 = min([node.x0 for node in nodes]), max([node.x1 for node in nodes])
    top, bottom = min([node.top for node in nodes]), max([node.bottom for node in nodes])
    line = TextLine(body, len(body) < len(terms), size, x0, x1, top, bottom)
    if body and sum(node.kind is Kind.WORD and len(node.text) > 3 for node in nodes) <= 2 * MAX_WORDS:
        line.words = _words_in_formula(body, setting)
    return line


def _without_number(terms: list[Term]) -> list[Term]:
    if terms and terms[-1][0].text == ")":
        for at in range(len(terms) - 3, max(0, len(terms) - 14), -1):
            if terms[at][0].text == "(":
                is_number = NUMBER.fullmatch("".join([node.text for node, _ in terms[at:]]))
                if is_number and gap_between(terms[at - 1], terms[at]) > NUMBER_GAP:
                    return terms[:at]
                break
    if terms and terms[0][0].text == "(":
        for at in range(3, min(len(terms), 14)):
            if NUMBER.fullmatch("".join([node.text for node, _ in terms[:at]])):
                return terms[at:] if gap_between(terms[at - 1], terms[at]) > 2 * NUMBER_GAP else terms
    return terms


def _words_in_formula(terms: list[Term], setting: Setting) -> int | None:
    """None if the line is prose, a row of a table, or has no variable."""
    prose = [at for at in range(len(terms)) if is_prose(terms, at, setting)]
    if len(prose) > MAX_WORDS or 2 * len(prose) >= len(terms):
        return None
    if any(terms[at][0].kind is Kind.FOREIGN and terms[at][0].text in "$€£¥•" for at in prose):
        return None
    nodes = [node for base, scripts in terms for node in (base, *scripts)]
    kinds = {base.kind for base, _ in terms}
    evidence = max([node.evidence for node in nodes])
    has_signs = setting.has_maths_fonts or any(node.in_maths_font for node in nodes)
    if evidence < Evidence.STRONG:
        is_indexed = any(base.evidence and scripts for base, scripts in terms) and not prose
        is_equation = Kind.RELATION in kinds and (evidence or (setting.has_maths_fonts and not prose))
        if not (has_signs and (is_equation or is_indexed)):
            return None
    return None if _is_row_of_cells(terms) else len(prose)


def _is_row_of_cells(terms: list[Term]) -> bool:
    """In a formula, wide gaps are few, and each part between them has a letter."""
    parts = [[terms[0][0]]]
    for left, right in pairwise(terms):
        if (gap := gap_between(left, right)) > WIDEST_GAP:
            return True
        if gap > WIDEST:
            parts.append([])
        parts[-1].append(right[0])
    if len(parts) == 1:
        return False
    relations = sum(node.kind is Kind.RELATION for part in parts for node in part[1:])
    commas = sum(part[-1].text == "," for part in parts)
    has_number = any(any(node.text.isdigit() for node in part) and not any(map(_is_letter, part)) for part in parts)
    return has_number or len(parts) - 1 > 2 * relations + commas


def _is_letter(node: Node) -> bool:
    return bool(node.evidence) or node.kind in (Kind.WORD, Kind.FUNCTION)


def find_displays(lines: list[TextLine], rules: list[Shape]) -> list[list[TextLine]]:
    """The lines of each displayed formula. `rules` are those that no formula has taken."""
    displays: list[list[TextLine]] = []
    at = 0
    while at < len(lines):
        end = at + 1
        if lines[at].words is not None:
            while end < len(lines) and _goes_on(lines[at:end], lines[end]):
                end += 1
            if _is_displayed(lines, at, end) and not _is_in_table(lines[at:end], rules):
                displays.append(lines[at:end])
            else:
                end = at + 1
        at = end
    return displays


def _goes_on(group: list[TextLine], line: TextLine) -> bool:
    last = group[-1]
    if line.words is None or line.x0 > last.x1 + INDENT * line.size or line.x1 < last.x0:
        return False
    if not -line.size / 2 < line.top - last.bottom < TALL_LINE_GAP * line.size:
        return False
    is_cut = line.terms[0][0].kind in _BINDING or last.terms[-1][0].kind in _BINDING
    if any(each.is_numbered for each in group) and (line.is_numbered or not is_cut):
        return False
    if is_cut:
        return True
    is_near = line.top - last.bottom < LINE_GAP * line.size
    is_centred = abs(line.x0 + line.x1 - last.x0 - last.x1) < CENTRED / 2 * line.size
    if _alignment([last, line]) is not None:
        return is_near or not is_centred
    return is_near and is_centred and not (line.words or last.words)


def _is_displayed(lines: list[TextLine], start: int, end: int) -> bool:
    group, em = lines[start:end], lines[start].size
    x0, x1 = min([line.x0 for line in group]), max([line.x1 for line in group])
    top, bottom = group[0].top, group[-1].bottom
    if any(line.is_numbered for line in group):
        return True
    others = lines[max(0, start - NEIGHBOURS) : start] + lines[end : end + NEIGHBOURS]
    level = [line for line in others if line.top < bottom and line.bottom > top]
    if any(-em < max(line.x0 - x1, x0 - line.x1) < em for line in level):
        return False  # It is part of a longer line.
    column = [line for line in others if line.x0 < x1 and line.x1 > x0]
    clearance = min([max(line.top - bottom, top - line.bottom) for line in column], default=2 * em)
    prose = [line for line in column if line.words is None and line.x1 - line.x0 > PROSE_WIDTH * em]
    has_words = any(line.words for line in group)
    is_short = sum(len(base.glyphs) + len(scripts) for line in group for base, scripts in line.terms) < 3
    if not prose:
        return clearance > APART * em and not (has_words or is_short)
    nearest = sorted(prose, key=lambda line: abs(line.top - top))[:4]
    left, right = x0 - min([line.x0 for line in nearest]), max([line.x1 for line in nearest]) - x1
    if abs(left - right) < CENTRED * em and left > INDENT * em:
        return not is_short or clearance > APART * em
    if has_words or is_short:
        return False
    if left > INDENT * em:
        return clearance > APART * em / 2 or left > 2 * INDENT * em or len(group) > 1
    return clearance > LINE_GAP * em or (len(group) > 1 and left > em / 2)


def _is_in_table(group: list[TextLine], rules: list[Shape]) -> bool:
    em = group[0].size
    top, bottom = group[0].top - RULE_REACH * em, group[-1].bottom + RULE_REACH * em
    x0, x1 = group[0].x0, group[0].x1
    is_ruled = any(top < rule.top < bottom and rule.x0 < x0 and rule.x1 > x1 for rule in rules)
    return is_ruled and not any(line.is_numbered for line in group)


def _alignment(group: list[TextLine]) -> float | None:
    """Where the lines' relations stand under one another."""
    places = [[base.x0 for base, _ in line.terms if base.kind is Kind.RELATION] for line in group]
    slack = ALIGNED * group[0].size
    for x in places[0]:
        if all(
            any(abs(x - other) < slack for other in its) or (line.x0 > x and line.terms[0][0].kind in _BINDING)
            for line, its in zip(group, places, strict=True)
        ):
            return x - slack
    return None


def display_of(group: list[TextLine]) -> Node:
    """The lines as one node."""
    rows = [row_of_terms(line.terms) for line in group]
    if len(rows) == 1:
        return rows[0]
    x = _alignment(group)
    if x is None and not any(line.terms[0][0].kind in _BINDING for line in group[1:]):
        name, lines = "gathered", [row.latex for row in rows]
    else:
        name, lines = "aligned", [_aligned(line.terms, x or 0.0) for line in group]
    body = r" \\ ".join(["{}" + line if line.startswith("[") else line for line in lines])
    text = rows[0].text
    for (last, _), (line, row) in pairwise(zip(group, rows, strict=True)):
        is_cut = line.terms[0][0].kind in _BINDING or last.terms[-1][0].kind in (*_BINDING, Kind.PUNCTUATION)
        text += (" " if is_cut else "; ") + row.text
    return combined(rows, rows[0], rf"\begin{{{name}}} {body} \end{{{name}}}", text)


def _aligned(terms: list[Term], x: float) -> str:
    halves = [term for term in terms if term[0].x0 < x], [term for term in terms if term[0].x0 >= x]
    return " &".join([row_of_terms(half).latex if half else "" for half in halves]).strip()
