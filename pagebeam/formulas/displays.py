# cython: infer_types=True
"""Finds the formulas that are set on lines of their own, and joins the lines of each."""

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape
from cython.cimports.pagebeam.formulas.groups import NUMBER, NUMBER_GAP
from cython.cimports.pagebeam.formulas.inline import WIDEST, Setting, gap_between, is_prose
from cython.cimports.pagebeam.formulas.nodes import (
    BINDING,
    FOREIGN,
    FUNCTION,
    OPERAND,
    PUNCTUATION,
    RELATION,
    STRONG,
    WORD,
    Node,
    box_of,
    combined,
    evidence_of,
    has_maths_font,
    kinds_of,
    text_of,
)
from cython.cimports.pagebeam.formulas.rows import main_node, row_of_terms, terms_of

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


@cython.final
@cython.no_gc
@cython.cclass
class TextLine(Rect):
    """Its box and its `terms` are without the equation's number. A line with no sign of mathematics gets no terms."""

    def __init__(self, nodes: list[Node], setting: Setting) -> None:
        self.size = main_node(nodes).size
        has_maths = evidence_of(nodes) > 0 or has_maths_font(nodes) or kinds_of(nodes) & RELATION != 0
        terms: list[Node] = terms_of(nodes) if has_maths else []
        self.terms: list[Node] = _without_number(terms)
        self.is_numbered = len(self.terms) < len(terms)
        if self.is_numbered:
            nodes = self.terms + [script for term in self.terms for script in term.scripts]
        box = box_of(nodes)
        self.x0, self.top, self.x1, self.bottom = box.x0, box.top, box.x1, box.bottom
        self.words = 0  # Of prose.
        for at in range(len(self.terms)):
            self.terms[at].is_prose = is_prose(self.terms, at, setting)
            self.words += self.terms[at].is_prose
        is_sparse = self.words <= MAX_WORDS and 2 * self.words < len(self.terms)
        self.is_mathematical = is_sparse and _could_be_displayed(self, nodes, setting)
        self.is_displayed = False


@cython.cfunc
def _without_number(terms: list[Node]) -> list[Node]:
    if terms and terms[-1].text == ")":
        for at in range(len(terms) - 3, max(0, len(terms) - 14), -1):
            if terms[at].text == "(":
                if gap_between(terms[at - 1], terms[at]) > NUMBER_GAP and NUMBER.fullmatch(text_of(terms[at:])):
                    return terms[:at]
                break
    if terms and terms[0].text == "(":
        for at in range(3, min(len(terms), 14)):
            if gap_between(terms[at - 1], terms[at]) > 2 * NUMBER_GAP and NUMBER.fullmatch(text_of(terms[:at])):
                return terms[at:]
    return terms


@cython.cfunc
def _could_be_displayed(line: TextLine, nodes: list[Node], setting: Setting) -> cython.bint:
    """Not if it is prose, a row of a table, or has no variable."""
    long_words: cython.int = 0
    for node in nodes:
        long_words += node.kind == WORD and len(node.text) > 3
    is_indexed: cython.bint = False
    for term in line.terms:
        if term.kind == FOREIGN and term.text in "$€£¥•":
            return False
        is_indexed |= term.evidence > 0 and len(term.scripts) > 0 and not line.words
    evidence = evidence_of(nodes)
    has_sides = evidence > 0 or (setting.has_maths_fonts and not line.words)
    is_equation = has_sides and kinds_of(line.terms) & RELATION != 0
    has_signs = setting.has_maths_fonts or has_maths_font(nodes)
    is_formula = evidence == STRONG or (has_signs and (is_equation or is_indexed))
    return is_formula and long_words <= 2 * MAX_WORDS and not _is_row_of_cells(line.terms)


@cython.cfunc
def _is_row_of_cells(terms: list[Node]) -> cython.bint:
    """In a formula, wide gaps are few, and each part between them has a letter."""
    starts = [0]
    for at in range(1, len(terms)):
        if (gap := gap_between(terms[at - 1], terms[at])) > WIDEST_GAP:
            return True
        if gap > WIDEST:
            starts.append(at)
    if len(starts) == 1:
        return False
    unexplained = len(starts) - 1
    for start, end in zip(starts, [*starts[1:], len(terms)], strict=True):
        part: list[Node] = terms[start:end]
        has_letter = evidence_of(part) > 0 or kinds_of(part) & (WORD | FUNCTION) != 0
        if not has_letter and [term for term in part if term.text.isdigit()]:
            return True
        relations = len([term for term in part if term.kind == RELATION and term is not part[0]])
        unexplained -= 2 * relations + (part[-1].text == ",")
    return unexplained > 0


def take_displays(lines: list[TextLine], rules: list[Shape]) -> list[Node]:
    """Each displayed formula, whose lines are marked. `rules` are those that no formula has taken."""
    displays: list[Node] = []
    for at in range(len(lines)):
        if lines[at].is_displayed or not lines[at].is_mathematical:
            continue
        end, is_numbered = at + 1, lines[at].is_numbered
        while end < len(lines) and _goes_on(lines[end - 1], lines[end], is_numbered):
            end, is_numbered = end + 1, is_numbered or lines[end].is_numbered
        group: list[TextLine] = lines[at:end]
        others = lines[max(0, at - NEIGHBOURS) : at] + lines[end : end + NEIGHBOURS]
        if is_numbered or (_stands_apart(group, others) and not _is_in_table(group, rules)):
            displays.append(_display_of(group))
            for line in group:
                line.is_displayed = True
    return displays


@cython.cfunc
def _goes_on(last: TextLine, line: TextLine, is_numbered: cython.bint) -> cython.bint:
    """`is_numbered` says that the formula has its number already."""
    if not line.is_mathematical or line.x0 > last.x1 + INDENT * line.size or line.x1 < last.x0:
        return False
    if not -line.size / 2 < line.top - last.bottom < TALL_LINE_GAP * line.size:
        return False
    is_cut = (line.terms[0].kind | last.terms[-1].kind) & BINDING != 0
    if is_cut or is_numbered:
        return is_cut and not (is_numbered and line.is_numbered)
    is_near = line.top - last.bottom < LINE_GAP * line.size
    is_centred = abs(line.x0 + line.x1 - last.x0 - last.x1) < CENTRED / 2 * line.size
    if _alignment([last, line]) is not None:
        return is_near or not is_centred
    return is_near and is_centred and not (line.words or last.words)


@cython.cfunc
def _stands_apart(group: list[TextLine], others: list[TextLine]) -> cython.bint:
    em, x0, x1, top, bottom = group[0].size, group[0].x0, group[0].x1, group[0].top, group[-1].bottom
    words: cython.int = 0
    length: cython.Py_ssize_t = 0
    for line in group:
        x0, x1, words = min(x0, line.x0), max(x1, line.x1), words + line.words
        for term in line.terms:
            length += term.glyph_count + len(term.scripts)
    is_short, clearance = length < 3, 2 * em
    prose: list[tuple[float, int, float, float]] = []
    for line in others:
        if line.top < bottom and line.bottom > top and abs(max(line.x0 - x1, x0 - line.x1)) < em:
            return False  # It is part of a longer line.
        if line.x0 < x1 and line.x1 > x0:
            clearance = min(clearance, max(line.top - bottom, top - line.bottom))
            if not line.is_mathematical and line.x1 - line.x0 > PROSE_WIDTH * em:
                prose.append((abs(line.top - top), len(prose), line.x0, line.x1))
    if not prose:
        return clearance > APART * em and not (words or is_short)
    nearest = sorted(prose)[:4]
    left: float = x0 - min([each[2] for each in nearest])
    right: float = max([each[3] for each in nearest]) - x1
    if abs(left - right) < CENTRED * em and left > INDENT * em:
        return not is_short or clearance > APART * em
    if words or is_short:
        return False
    if left > INDENT * em:
        return clearance > APART * em / 2 or left > 2 * INDENT * em or len(group) > 1
    return clearance > LINE_GAP * em or (len(group) > 1 and left > em / 2)


@cython.cfunc
def _is_in_table(group: list[TextLine], rules: list[Shape]) -> cython.bint:
    first = group[0]
    top, bottom = first.top - RULE_REACH * first.size, group[-1].bottom + RULE_REACH * first.size
    return len([rule for rule in rules if top < rule.top < bottom and rule.x0 < first.x0 and rule.x1 > first.x1]) > 0


@cython.cfunc
def _alignment(group: list[TextLine]) -> float | None:
    """Where the lines' relations stand under one another, if they do."""
    slack = ALIGNED * group[0].size
    for relation in group[0].terms:
        if relation.kind == RELATION and not [line for line in group if not _is_aligned(line, relation.x0, slack)]:
            return relation.x0 - slack
    return None


@cython.cfunc
def _is_aligned(line: TextLine, x: float, slack: float) -> cython.bint:
    for term in line.terms:
        if term.kind == RELATION and abs(x - term.x0) < slack:
            return True
    return line.x0 > x and line.terms[0].kind & BINDING != 0


@cython.cfunc
def _display_of(group: list[TextLine]) -> Node:
    """The lines as one node."""
    rows: list[Node] = [row_of_terms(line.terms, 0) for line in group]
    if len(rows) == 1:
        return rows[0]
    x, text = _alignment(group), rows[0].text
    is_aligned = x is not None
    for at in range(1, len(group)):
        goes_on = group[at].terms[0].kind & BINDING != 0
        is_aligned |= goes_on
        text += (" " if goes_on or group[at - 1].terms[-1].kind & (BINDING | PUNCTUATION) else "; ") + rows[at].text
    if is_aligned:
        name, lines = "aligned", [_aligned(line.terms, x or 0.0) for line in group]
    else:
        name, lines = "gathered", [row.latex for row in rows]
    body = r" \\ ".join(["{}" + latex if latex.startswith("[") else latex for latex in lines])
    return combined(rows, rows[0], rf"\begin{{{name}}} {body} \end{{{name}}}", text, OPERAND)


@cython.cfunc
def _aligned(terms: list[Node], x: float) -> str:
    halves = [term for term in terms if term.x0 < x], [term for term in terms if term.x0 >= x]
    return " &".join([row_of_terms(half, 0).latex if half else "" for half in halves]).strip()
