"""Finds the formulas in a line of prose."""

from typing import NamedTuple

from pagebeam.formulas.nodes import Evidence, Kind, Node
from pagebeam.formulas.rows import Term

# In ems.
TOUCHING = 0.1
KERNED = 0.16
THIN = 0.2  # A thin space is a sixth. Spaces between words are wider.
SPACE = 0.45
WIDEST = 0.8  # The columns of a table are further apart.

SHARE_OF_SPACE = 0.9
_BINDING = (Kind.RELATION, Kind.OPERATOR, Kind.LARGE_OPERATOR)
_SHORT_WORDS = frozenset(
    [
        "a",
        "an",
        "as",
        "at",
        "be",
        "by",
        "do",
        "if",
        "in",
        "is",
        "it",
        "no",
        "of",
        "on",
        "or",
        "so",
        "to",
        "up",
        "we",
        "al",
        "et",
        "cf",
        "eg",
        "ie",
        "vs",
        "all",
        "and",
        "any",
        "are",
        "but",
        "can",
        "for",
        "has",
        "its",
        "let",
        "not",
        "one",
        "per",
        "see",
        "set",
        "the",
        "two",
        "via",
        "was",
        "de",
        "du",
        "en",
        "la",
        "le",
        "un",
        "el",
        "es",
        "der",
        "die",
        "das",
        "ist",
        "und",
        "les",
        "des",
        "est",
        "que",
    ]
)
_UNIT_LETTERS = frozenset("µμΩ\u2126")


class Setting(NamedTuple):
    """How a page sets its mathematics."""

    has_maths_italic: bool  # If not, its variables are in the italic of its text.
    has_maths_fonts: bool  # Beyond a font of symbols, which prose uses too.


def gap_between(left: Term, right: Term) -> float:
    """In ems."""
    base, scripts = left
    end = max([base.x1, *(script.x1 for script in scripts)]) if scripts else base.x1
    return (right[0].x0 - end) / max(base.size, right[0].size)


def is_prose(terms: list[Term], at: int, setting: Setting) -> bool:
    """Whether the term is a word or a sign of the text round a formula, and no name within it."""
    node, scripts = terms[at]
    if node.kind is not Kind.WORD:
        return node.kind is Kind.FOREIGN
    text = node.text
    if node.alphabet == r"\text":
        return True
    if len(text) == 1 and text not in "aAI":
        return False
    if scripts and any(script.evidence or (script.axis > node.axis and len(text) < 5) for script in scripts):
        return False
    following = terms[at + 1][0] if at + 1 < len(terms) else None
    after = gap_between(terms[at], terms[at + 1]) if following else WIDEST
    if following and after < TOUCHING and (following.kind is Kind.OPENING or following.text.startswith("(")):
        return not any(base.evidence for base, _ in terms[at + 1 : at + 4])
    before = gap_between(terms[at - 1], terms[at]) if at else WIDEST
    previous = terms[at - 1][0] if before < SPACE else None
    is_italic = not node.alphabet and not setting.has_maths_italic
    is_letters = (is_italic or node.alphabet == r"\mathbf") and len(text) <= 4 and text.lower() not in _SHORT_WORDS
    if len(text) == 1 or is_letters:
        if any(
            other and other.kind not in (Kind.PUNCTUATION, Kind.FOREIGN) and gap < (KERNED if is_letters else TOUCHING)
            for other, gap in ((previous, before), (following, after))
        ):
            return False
        if len(text) == 1 and node.evidence and (text != "a" or scripts):
            return False
    is_bound = bool(previous and previous.kind in _BINDING and at > 1) or bool(
        following and following.kind in _BINDING and after < SPACE
    )
    is_name = not text[1:].islower() or (is_italic and len(text) <= 3 and text not in _SHORT_WORDS)
    return not (is_bound and is_name)


def inline_formulas(terms: list[Term], setting: Setting, is_continued: bool) -> list[list[Term]]:
    """`is_continued` says that the line before ended in a formula's operator."""
    runs: list[tuple[int, int]] = []
    start: int | None = None
    depth = 0
    are_prose = [is_prose(terms, at, setting) for at in range(len(terms))]
    space = _word_space(terms, are_prose)
    for at, term in enumerate(terms):
        node = term[0]
        prose = are_prose[at]
        if prose and depth and start is not None and node.kind is Kind.WORD:
            prose = not _is_in_braces(terms, start, at)
        if start is not None and (prose or not _are_linked(terms, at, depth, space)):
            runs.append((start, at))
            start = None
        if not prose:
            if start is None:
                start, depth = at, 0
            depth = max(0, depth + (node.kind is Kind.OPENING) - (node.kind is Kind.CLOSING))
    if start is not None:
        runs.append((start, len(terms)))

    formulas = []
    for start, end in runs:
        goes_on = is_continued and start == 0
        is_cut = end == len(terms) and terms[-1][0].kind in _BINDING
        run = _trimmed(terms[start:end], goes_on, is_cut)
        following = terms[end] if end < len(terms) else None
        if (
            run
            and (goes_on or _is_formula(run, setting))
            and not _is_quantity(run, terms[start - 1 : start], following)
        ):
            formulas.append(run)
    return formulas


def _is_in_braces(terms: list[Term], start: int, at: int) -> bool:
    """Whether a word is part of a set's definition."""
    opened = any(node.text == "{" and node.in_maths_font for node, _ in terms[start:at])
    return (
        opened and any(node.evidence for node, _ in terms[start:at]) and any(node.text == "}" for node, _ in terms[at:])
    )


def _word_space(terms: list[Term], are_prose: list[bool]) -> float:
    """A gap that is narrower than this line's spaces between words."""
    gaps = [
        gap
        for at in range(1, len(terms))
        if are_prose[at - 1] and are_prose[at] and (gap := gap_between(terms[at - 1], terms[at])) > KERNED
    ]
    return min(SHARE_OF_SPACE * min(gaps), SPACE / 1.5) if gaps else THIN


def _are_linked(terms: list[Term], at: int, depth: int, space: float) -> bool:
    """Whether this term and the one before are in one formula, if either is. `depth` counts the open brackets."""
    gap, first, second = gap_between(terms[at - 1], terms[at]), terms[at - 1][0], terms[at][0]
    if gap < TOUCHING:
        return True
    if gap > WIDEST or (first.text == "." and not first.in_maths_font):
        return False
    if gap < space or depth or first.kind in _BINDING or second.kind in _BINDING:
        return True
    if second.text == "(" and at + 1 < len(terms) and terms[at + 1][0].text == "mod":
        return True
    if first.kind is Kind.FUNCTION and (terms[at - 1][1] or (at > 1 and terms[at - 2][0].kind in _BINDING)):
        return gap < SPACE
    if first.text == ":" and at > 1 and gap_between(terms[at - 2], terms[at - 1]) > THIN:
        return gap < SPACE
    if first.kind is Kind.PUNCTUATION:
        return first.in_maths_font or (first.text == ":" and gap < SPACE and bool(second.evidence))
    if second.text == ":" or Kind.BAR in (first.kind, second.kind) or "mod" in (first.text, second.text):
        return gap < SPACE
    return gap < SPACE and first.evidence == second.evidence == Evidence.STRONG


def _trimmed(run: list[Term], goes_on: bool, is_cut: bool) -> list[Term]:
    """Without the punctuation, the brackets and the bullet that belong to the sentence."""
    while run:
        (first, first_scripts), (last, last_scripts) = run[0], run[-1]
        excess = sum((node.kind is Kind.OPENING) - (node.kind is Kind.CLOSING) for node, _ in run)
        if (
            last.kind is Kind.PUNCTUATION
            or last.kind is Kind.OPENING
            or (last.kind is Kind.CLOSING and excess < 0 and not (goes_on or last_scripts or last.in_maths_font))
        ):
            run = run[:-1]
        elif (
            first.kind is Kind.PUNCTUATION
            or first.kind is Kind.CLOSING
            or (first.kind is Kind.OPENING and excess > 0 and not (is_cut or first.in_maths_font))
            or (len(run) > 1 and not goes_on and _is_label(first, first_scripts, gap_between(run[0], run[1])))
        ):
            run = run[1:]
        else:
            break
    return run


def _is_label(first: Node, scripts: list[Node], gap: float) -> bool:
    """A list's bullet, or the mark in front of a footnote."""
    if not first.text:
        return not any(script.evidence for script in scripts)
    return first.kind is Kind.OPERATOR and gap > 2 * THIN


def _is_formula(run: list[Term], setting: Setting) -> bool:
    evidence = max([node.evidence for node, _ in run])
    scripts = [script for _, its_scripts in run for script in its_scripts]
    kinds = [node.kind for node, _ in run]
    if evidence is Evidence.STRONG or (Kind.LARGE_OPERATOR in kinds and len(run) > 1):
        return True
    if not (setting.has_maths_fonts or any(node.in_maths_font for node, _ in run)):
        return False
    if any(script.evidence is Evidence.STRONG for script in scripts):  # Unless it is a note's letter.
        is_below = any(script.axis > node.axis for node, its_scripts in run for script in its_scripts)
        return is_below or len(run) > 1 or any(script.kind in _BINDING for script in scripts)
    inner = kinds[1:-1]
    if evidence:
        has_index = any(
            node.evidence and its_scripts and its_scripts[0].text not in "*∗†‡" for node, its_scripts in run
        )
        is_call = Kind.OPENING in kinds[1:] or (Kind.FUNCTION in kinds and len(run) > 1)
        is_tuple = kinds[0] is Kind.OPENING and sum(bool(node.evidence) for node, _ in run) > 1
        is_accented = any(node.evidence and len(node.glyphs) > 1 for node, _ in run)
        return has_index or is_call or is_tuple or is_accented or any(kind in _BINDING for kind in kinds[1:])
    has_words = any(node.kind is Kind.WORD and node.alphabet for node, _ in run)
    is_sum = Kind.RELATION in inner and (Kind.OPERATOR in inner or bool(scripts))
    return is_sum and not has_words and setting.has_maths_fonts and any(node.text in "=≡" for node, _ in run)


def _is_quantity(run: list[Term], before: list[Term], after: Term | None) -> bool:
    """Whether it is money, or its only letters are those of a unit, as in 5 µm."""
    if before and before[0][0].text in tuple("$€£¥") and gap_between(before[0], run[0]) < THIN:
        return True
    letters = [at for at, (node, _) in enumerate(run) if node.evidence]
    if not letters or any(run[at][0].text not in _UNIT_LETTERS or run[at][1] for at in letters):
        return False
    at = letters[-1]
    following = run[at + 1] if at + 1 < len(run) else after
    if following and following[0].kind is Kind.WORD and gap_between(run[at], following) < THIN:
        return True
    previous = run[at - 1] if at else next(iter(before), None)
    return at == len(run) - 1 and previous is not None and previous[0].text in tuple("0123456789kM")
