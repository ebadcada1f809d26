# cython: infer_types=True
"""Finds the formulas in a line of prose."""

import cython
from cython.cimports.pagebeam.formulas.nodes import (
    BAR,
    BINDING,
    CLOSING,
    FOREIGN,
    FUNCTION,
    LARGE_OPERATOR,
    OPENING,
    OPERATOR,
    PUNCTUATION,
    RELATION,
    STRONG,
    WORD,
    Node,
    evidence_of,
    has_maths_font,
    kinds_of,
    reach,
)

from pagebeam.formulas.symbols import SHORT_WORDS

# In ems.
TOUCHING = 0.1
KERNED = 0.16
THIN = 0.2  # A thin space is a sixth. Spaces between words are wider.
SPACE = 0.45
WIDEST = 0.8  # The columns of a table are further apart.

SHARE_OF_SPACE = 0.9
_LINKING = cython.declare(cython.int, BINDING | LARGE_OPERATOR)


@cython.final
@cython.cclass
class Setting:
    """How a page sets its mathematics."""

    def __init__(self, atoms: list[Node]) -> None:
        self.has_maths_italic = False  # If not, its variables are in the italic of its text.
        self.has_maths_fonts = False  # Beyond a font of symbols, which prose uses too.
        for atom in atoms:
            self.has_maths_fonts |= atom.in_maths_font and not atom.in_symbol_font
            if not self.has_maths_italic and atom.evidence == STRONG:
                self.has_maths_italic = atom.latex.isalpha() and not atom.alphabet


def gap_between(left: Node, right: Node) -> float:
    """Of two terms, in ems."""
    return (right.x0 - reach(left)) / max(left.size, right.size)


def is_prose(terms: list[Node], at: cython.Py_ssize_t, setting: Setting) -> bool:
    """Whether the term is a word or a sign of the text round a formula, and no name within it."""
    node = terms[at]
    if node.kind != WORD:
        return node.kind == FOREIGN
    text = node.text
    if node.alphabet == r"\text":
        return True
    if len(text) == 1 and text not in ("a", "A", "I"):
        return False
    for script in node.scripts:
        if script.evidence or (script.axis > node.axis and len(text) < 5):
            return False
    before = gap_between(terms[at - 1], node) if at else WIDEST
    after = gap_between(node, terms[at + 1]) if at + 1 < len(terms) else WIDEST
    if after < TOUCHING and (terms[at + 1].kind == OPENING or terms[at + 1].text.startswith("(")):
        return not evidence_of(terms[at + 1 : at + 4])
    # The kinds of its neighbours, if they are near.
    previous: cython.int = terms[at - 1].kind if before < SPACE else 0
    following: cython.int = terms[at + 1].kind if after < SPACE else 0
    is_italic = not node.alphabet and not setting.has_maths_italic
    is_letters = (is_italic or node.alphabet == r"\mathbf") and len(text) <= 4 and text.lower() not in SHORT_WORDS
    if len(text) == 1 or is_letters:
        near = KERNED if is_letters else TOUCHING
        touching: cython.int = (previous if before < near else 0) | (following if after < near else 0)
        if touching & ~(PUNCTUATION | FOREIGN) or (len(text) == 1 and node.evidence and (text != "a" or node.scripts)):
            return False
    if not ((previous & _LINKING and at > 1) or following & _LINKING):
        return True
    return text[1:].islower() and not (is_italic and len(text) <= 3 and text not in SHORT_WORDS)


def inline_formulas(terms: list[Node], setting: Setting, is_continued: cython.bint) -> list[list[Node]]:
    """The terms of each. `is_continued` says that the line before ended in a formula's operator."""
    formulas: list[list[Node]] = []
    space = _word_space(terms)
    end: cython.Py_ssize_t = 0
    while end < len(terms):
        start, end = end, _end_of_run(terms, end, space)
        if start == end:
            end += 1
            continue
        goes_on = is_continued and start == 0
        run = _trimmed(terms, start, end, goes_on)
        before = terms[start - 1] if start else None
        after = terms[end] if end < len(terms) else None
        if run and (goes_on or _is_formula(run, setting)) and not _is_quantity(run, before, after):
            formulas.append(run)
    return formulas


@cython.cfunc
def _end_of_run(terms: list[Node], start: cython.Py_ssize_t, space: float) -> cython.Py_ssize_t:
    """Where the terms end that may be one formula."""
    depth: cython.int = 0
    for at in range(start, len(terms)):
        term = terms[at]
        if term.is_prose and not (depth and term.kind == WORD and _is_in_braces(terms, start, at)):
            return at
        if at > start and not _are_linked(terms, at, depth, space):
            return at
        depth = max(0, depth + _nesting(term))
    return len(terms)


@cython.cfunc
def _nesting(term: Node) -> cython.int:
    return 1 if term.kind == OPENING else -1 if term.kind == CLOSING else 0


@cython.cfunc
def _is_in_braces(terms: list[Node], start: cython.Py_ssize_t, at: cython.Py_ssize_t) -> cython.bint:
    """Whether a word is part of a set's definition."""
    before: list[Node] = terms[start:at]
    after: list[Node] = terms[at:]
    opened = [term for term in before if term.text == "{" and term.in_maths_font]
    return len(opened) > 0 and evidence_of(before) > 0 and "}" in [term.text for term in after]


@cython.cfunc
def _word_space(terms: list[Node]) -> float:
    """A gap that is narrower than this line's spaces between words."""
    least = 0.0
    for at in range(1, len(terms)):
        if terms[at - 1].is_prose and terms[at].is_prose and (gap := gap_between(terms[at - 1], terms[at])) > KERNED:
            least = min(least, gap) if least else gap
    return min(SHARE_OF_SPACE * least, SPACE / 1.5) if least else THIN


@cython.cfunc
def _are_linked(terms: list[Node], at: cython.Py_ssize_t, depth: cython.int, space: float) -> cython.bint:
    """Whether this term and the one before are in one formula, if either is. `depth` counts the open brackets."""
    first, second = terms[at - 1], terms[at]
    gap, kinds = gap_between(first, second), first.kind | second.kind
    if gap < TOUCHING:
        return True
    if gap > WIDEST or (first.text == "." and not first.in_maths_font):
        return False
    if gap < space or depth or kinds & _LINKING:
        return True
    if second.text == "(" and at + 1 < len(terms) and terms[at + 1].text == "mod":
        return True
    if first.kind == FUNCTION and (first.scripts or (at > 1 and terms[at - 2].kind & _LINKING)):
        return gap < SPACE
    if first.text == ":" and at > 1 and gap_between(terms[at - 2], first) > THIN:
        return gap < SPACE
    if first.kind == PUNCTUATION:
        return first.in_maths_font or (first.text == ":" and gap < SPACE and second.evidence > 0)
    if second.text == ":" or kinds & BAR or "mod" in (first.text, second.text):
        return gap < SPACE
    return gap < SPACE and first.evidence == second.evidence == STRONG


@cython.cfunc
def _trimmed(terms: list[Node], start: cython.Py_ssize_t, end: cython.Py_ssize_t, goes_on: cython.bint) -> list[Node]:
    """A run without the punctuation, the brackets and the bullet that belong to the sentence."""
    is_cut = end == len(terms) and terms[-1].kind & _LINKING != 0
    excess: cython.int = 0  # Of opening brackets.
    for at in range(start, end):
        excess += _nesting(terms[at])
    while start < end:
        first, last = terms[start], terms[end - 1]
        if last.kind & (PUNCTUATION | OPENING) or (
            last.kind == CLOSING and excess < 0 and not (goes_on or last.scripts or last.in_maths_font)
        ):
            end, excess = end - 1, excess - _nesting(last)
        elif (
            first.kind & (PUNCTUATION | CLOSING)
            or (first.kind == OPENING and excess > 0 and not (is_cut or first.in_maths_font))
            or (first is not last and not goes_on and _is_label(first, terms[start + 1]))
        ):
            start, excess = start + 1, excess - _nesting(first)
        else:
            break
    return terms[start:end]


@cython.cfunc
def _is_label(first: Node, second: Node) -> cython.bint:
    """A list's bullet, or the mark in front of a footnote."""
    if not first.text:
        return not evidence_of(first.scripts)
    return first.kind == OPERATOR and gap_between(first, second) > 2 * THIN


@cython.cfunc
def _is_formula(run: list[Node], setting: Setting) -> cython.bint:
    evidence, kinds = evidence_of(run), kinds_of(run)
    if evidence == STRONG or (kinds & LARGE_OPERATOR and len(run) > 1):
        return True
    if not (setting.has_maths_fonts or has_maths_font(run)):
        return False
    scripts: list[Node] = [script for term in run for script in term.scripts]
    if evidence_of(scripts) == STRONG:  # Unless it is a note's letter.
        below = [script for term in run for script in term.scripts if script.axis > term.axis]
        return len(below) > 0 or len(run) > 1 or kinds_of(scripts) & _LINKING != 0
    if evidence:
        letters: list[Node] = [term for term in run if term.evidence]
        for term in letters:
            if term.glyph_count > 1 or (term.scripts and term.scripts[0].text not in "*∗†‡"):  # An accent or an index.
                return True
        is_call = kinds & FUNCTION != 0 and len(run) > 1
        is_tuple = run[0].kind == OPENING and len(letters) > 1
        return is_call or is_tuple or kinds_of(run[1:]) & (OPENING | _LINKING) != 0
    inner = kinds_of(run[1:-1]) if len(run) > 2 else 0
    if not (inner & RELATION and (inner & OPERATOR or scripts) and setting.has_maths_fonts):
        return False
    words = [term for term in run if term.kind == WORD and term.alphabet]
    return not words and len([term for term in run if term.text in "=≡"]) > 0


@cython.cfunc
def _is_quantity(run: list[Node], before: Node | None, after: Node | None) -> cython.bint:
    """Whether it is money, or its only letters are those of a unit, as in 5 µm."""
    if before is not None and before.text in ("$", "€", "£", "¥") and gap_between(before, run[0]) < THIN:
        return True
    last: cython.Py_ssize_t = -1
    for at in range(len(run)):
        if run[at].evidence:
            if run[at].text not in ("µ", "μ", "\u03a9", "\u2126") or run[at].scripts:
                return False
            last = at
    if last < 0:
        return False
    following = run[last + 1] if last + 1 < len(run) else after
    if following is not None and following.kind == WORD and gap_between(run[last], following) < THIN:
        return True
    previous = run[last - 1] if last else before
    return last == len(run) - 1 and previous is not None and previous.text in tuple("0123456789kM")
