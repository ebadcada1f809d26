# cython: infer_types=True
"""Where a block's or a cell's text is struck out, a formula, linked, bold or italic.

Spans say how text looks, but a user may have edited the block's text and not its spans. So spans only ever mark a
stretch of that text. None of their own is copied.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from enum import StrEnum
from functools import lru_cache
from unicodedata import category

import cython

from pagebeam.records.page import Span, SpanFlag
from pagebeam.text.joining import HYPHENS
from pagebeam.text.marks import LINKABLE

_SLACK = cython.declare(cython.int, 4)  # Characters that may lie between two spans, such as a drawn bullet.
_DISTINCT = cython.declare(cython.int, 8)  # A span this long is looked for further on too, past an edit.
_EDIT = cython.declare(cython.int, 200)
_HYPHENS = cython.declare(str, HYPHENS)
_JOINTS = ("", " ")  # What a line's end leaves between two spans.
_MATH_FONT = re.compile(r"(?i)math|cmmi|mtmi|[pt]xmi|cmsy|symbol")  # Its italics are not emphasis.
_TOKEN = r"[^\W\u2e80-\ud7ff]+|\S"  # Each CJK character is one. It is slow to compile, and seldom needed.
_REST_OF_WORD = re.compile(r"\S*")


class Look(StrEnum):
    STRUCK = "struck"
    FORMULA = "formula"
    LINK = "link"
    BOLD = "bold"
    ITALIC = "italic"
    BOLD_ITALIC = "bold italic"


@cython.no_gc
@cython.cclass
class Mark:
    """A stretch of a text. A text's marks are in order, and do not overlap. marks.pxd gives the fields C types."""

    start: int
    end: int
    look: Look
    address: str | None
    latex: str


def make_mark(start: cython.int, end: cython.int, look: Look, address: str | None, latex: str) -> Mark:
    mark: Mark = Mark.__new__(Mark)
    mark.start, mark.end, mark.look, mark.address, mark.latex = start, end, look, address, latex
    return mark


_STRUCK, _LINK, _FORMULA = Look.STRUCK, Look.LINK, Look.FORMULA


def marks_of(text: str, indices: Sequence[int], page_spans: list[Span]) -> list[Mark]:
    """The marks of a text whose spans have these indices."""
    if not _is_marked(indices, page_spans):
        return []
    spans = [page_spans[index] for index in indices if index < len(page_spans)]
    marks: list[Mark] = []
    missing: list[Span] = []
    cursor: cython.Py_ssize_t = 0
    slack: cython.Py_ssize_t = _SLACK
    for span in spans:
        flags, link, latex = span.flags, span.link, span.latex
        look = _look(flags, span.font, link) if flags or link else None
        whole: str = span.text
        piece: str = whole
        if whole and whole[-1] in _HYPHENS:  # The text may have lost a hyphen at the end of a line.
            piece = whole.rstrip(_HYPHENS) or whole
        reach: cython.Py_ssize_t = len(piece) + slack + _EDIT * (len(piece) >= _DISTINCT)
        start: cython.Py_ssize_t = text.find(piece, cursor, cursor + reach)
        if start < 0:
            missing.append(span)
            slack = min(slack + len(piece), _EDIT)
            continue
        cursor, slack = start + len(whole if piece is whole or text.startswith(whole, start) else piece), _SLACK
        if latex and look is not _STRUCK:
            if cursor - start == len(whole):
                _add_formula(marks, make_mark(start, cursor, _FORMULA, None, latex), text)
        elif look is not None:
            is_cut = piece is not whole and span is spans[-1]  # The rest of its word has come from the next block.
            end = _REST_OF_WORD.match(text, cursor).end() if is_cut else cursor  # type: ignore[union-attr]
            _add(marks, make_mark(start, end, look, link if look is _LINK else None, ""), text)
    if not missing:
        return marks
    if True in [SpanFlag.STRUCK in span.flags for span in spans]:
        return _struck_by_words(text, spans)
    edited = {span.link for span in missing} - {None}  # An address may repeat the words that were taken out.
    return [mark for mark in marks if mark.address not in edited]


@cython.cfunc
def _is_marked(indices: Sequence[int], spans: list[Span]) -> cython.bint:
    index: cython.Py_ssize_t
    for index in indices:
        span = spans[index] if index < len(spans) else None
        if span is not None and (span.flags or span.link or span.latex):
            return True
    return False


@lru_cache(maxsize=1024)
def _look(flags: tuple[SpanFlag, ...], font: str, link: str | None) -> Look | None:
    if SpanFlag.STRUCK in flags:
        return _STRUCK
    if link and LINKABLE.fullmatch(link):
        return _LINK
    if SpanFlag.SUBSCRIPT in flags or SpanFlag.SUPERSCRIPT in flags or _MATH_FONT.search(font):
        return None
    if SpanFlag.BOLD in flags:
        return Look.BOLD_ITALIC if SpanFlag.ITALIC in flags else Look.BOLD
    return Look.ITALIC if SpanFlag.ITALIC in flags else None


@cython.cfunc
def _add(marks: list[Mark], mark: Mark, text: str) -> None:
    last: Mark | None = marks[-1] if marks else None
    if last and last.look is mark.look and last.address == mark.address and text[last.end : mark.start] in _JOINTS:
        last.end = mark.end
    else:
        marks.append(mark)


@cython.cfunc
def _add_formula(marks: list[Mark], mark: Mark, text: str) -> None:
    """The halves of a formula that a line's end has cut after an operator are one."""
    last: Mark | None = marks[-1] if marks else None
    between = text[last.end : mark.start] if last and last.look is _FORMULA else None
    if last and between in _JOINTS and (not between or category(text[last.end - 1]) == "Sm"):
        last.end, last.latex = mark.end, f"{last.latex} {mark.latex}"
    else:
        marks.append(mark)


def _struck_by_words(text: str, spans: list[Span]) -> list[Mark]:
    """Struck text must not pass for live text after an edit, so a word that stands in for struck ones is struck."""
    printed = [(word, SpanFlag.STRUCK in span.flags) for span in spans for word in re.findall(_TOKEN, span.text)]
    tokens = list(re.finditer(_TOKEN, text))
    matcher = SequenceMatcher(None, [word for word, _ in printed], [token[0] for token in tokens])
    marks: list[Mark] = []
    for _, first, last, start, end in matcher.get_opcodes():
        struck = [is_struck for _, is_struck in printed[first:last] or printed[max(first - 1, 0) : first + 1]]
        if last - first != end - start:
            struck = [2 * sum(struck) > len(struck)] * (end - start)
        for token, is_struck in zip(tokens[start:end], struck, strict=True):
            if is_struck:
                _add(marks, make_mark(token.start(), token.end(), _STRUCK, None, ""), text)
    return marks


def without_struck(text: str, marks: list[Mark]) -> str:
    """The text less what is struck out and a space beside that. A bullet or a stop that is left alone goes too."""
    struck: list[Mark] = [mark for mark in marks if mark.look is _STRUCK]
    if not struck:
        return text
    live, start = "", 0
    for mark in struck:
        live, start = live + text[start : mark.start], mark.end
        following = text[start : start + 1]
        if following == " " and live[-1:] in ("", " ", "\t", "\n", "("):
            start += 1
        elif following in ".,;:!?)\t\n":
            live = live.removesuffix(" ")
    live += text[start:]
    return live if any(map(str.isalnum, live)) else ""


def with_latex(text: str, marks: list[Mark], fence: str) -> tuple[str, list[Mark]]:
    """The text with each formula as LaTeX between these dollar signs, and its struck-out stretches."""
    written, end = "", 0
    struck: list[Mark] = []
    for mark in marks:
        written, end = written + text[end : mark.start], mark.end
        if mark.look is _STRUCK:
            struck.append(make_mark(len(written), len(written) + end - mark.start, _STRUCK, None, ""))
        written += f"{fence}{mark.latex}{fence}" if mark.look is _FORMULA else text[mark.start : end]
    return written + text[end:], struck


def without_emphasis(marks: list[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.look is _STRUCK or mark.look is _LINK or mark.look is _FORMULA]


def moved(marks: list[Mark], by: cython.int) -> list[Mark]:
    """The marks of the text once it has gained that many characters at its start, or lost them."""
    kept: list[Mark] = [mark for mark in marks if mark.end > -by and (mark.start >= -by or not mark.latex)]
    return [make_mark(max(mark.start + by, 0), mark.end + by, mark.look, mark.address, mark.latex) for mark in kept]
