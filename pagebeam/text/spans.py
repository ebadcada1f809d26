# cython: infer_types=True, auto_cpdef=True
"""Words to the spans of a page frame, and boxes to the upright page."""

from itertools import product

import cython
from cython.cimports.libc.math import cos, rint, sin
from cython.cimports.pagebeam.content.bidi import reads_leftwards
from cython.cimports.pagebeam.content.items import Rect, Style, Word
from cython.cimports.pagebeam.text.joining import line_text

from pagebeam.content.page import PageContent
from pagebeam.formulas.style import DOUBTFUL, FormulaStyle
from pagebeam.records.page import Box, Span, SpanFlag

_MAX_GAP = cython.declare(float, 3.0)  # In ems. A wider gap ends a span, so that its box holds little blank space.
_DOUBTFUL = cython.declare(float, 0.8)  # A word of less confidence gets a span apart from the sure ones.

# JSON leaves out a string or a float only if it is the very object that is its default.
_DEFAULTS = Span("", (0, 0, 0, 0), "", 0)
_BLACK = cython.declare(str, _DEFAULTS.color)
_SURE = _DEFAULTS.confidence

# Each combination of flags, at the index that `_span` works out.
_FLAGS = cython.declare(list[tuple[SpanFlag, ...]])
_FLAGS = [
    tuple(flag for flag in (bold, italic, smallcaps, script, struck) if flag)
    for struck, script, smallcaps, italic, bold in product(
        (None, SpanFlag.STRUCK),
        (SpanFlag.SUBSCRIPT, None, SpanFlag.SUPERSCRIPT),
        (None, SpanFlag.SMALLCAPS),
        (None, SpanFlag.ITALIC),
        (None, SpanFlag.BOLD),
    )
]


@cython.cclass
class PageTransform:
    """How a page's reading space lies on the upright page, and its words' marks. spans.pxd types its fields."""

    def __init__(self, content: PageContent) -> None:
        self.width, self.height, self.skew = content.width, content.height, content.skew
        self.lowest_confidence = 1.0  # Of the spans placed on it since this was last set.
        self.struck, self.links = content.struck, content.links


def add_spans(spans: list[Span], words: list[Word], transform: PageTransform, text: str | None = None) -> None:
    """Appends the spans of one line's words in reading order. `text` is their `line_text`, if that is at hand."""
    first = len(spans)
    count: cython.int = len(words)
    start: cython.int = 0
    for end in range(1, count + 1):
        if end == count or not _continues(words[end - 1], words[end], transform):
            spans.append(
                _span(words, text, transform) if end - start == count else _span(words[start:end], None, transform)
            )
            start = end
    if len(spans) > first + 1 and not (text and text.isascii()) and reads_leftwards(words):
        spans[first:] = spans[first:][::-1]


def indices_from(first: cython.Py_ssize_t, spans: list[Span]) -> list[int]:
    """Those of the spans that were added since there were so many."""
    return [index for index in range(first, len(spans))]  # noqa: C416 - `list` would make a range and an iterator.


def page_box(rect: Rect, transform: PageTransform) -> Box:
    """A box in reading space, on the upright page from its bottom-left corner, to a hundredth of a point."""
    return box_on_page(rect.x0, rect.top, rect.x1, rect.bottom, transform)


@cython.cfunc
def _continues(last: Word, word: Word, transform: PageTransform) -> cython.bint:
    if word.style is not last.style or word.script != last.script or word.turn != last.turn:
        return False
    if transform.struck and (last in transform.struck) != (word in transform.struck):
        return False
    if transform.links and transform.links.get(last) != transform.links.get(word):
        return False
    gap: float = max(word.x0 - last.x1, last.x0 - word.x1, word.top - last.bottom, last.top - word.bottom)
    return gap < _MAX_GAP * word.style.size and (word.confidence < _DOUBTFUL) == (last.confidence < _DOUBTFUL)


def _span(words: list[Word], text: str | None, transform: PageTransform) -> Span:
    first: Word = words[0]
    style: Style = first.style
    x0, top, x1, bottom = first.x0, first.top, first.x1, first.bottom
    is_sure: cython.bint = True
    for word in words:
        x0, top, x1, bottom = min(x0, word.x0), min(top, word.top), max(x1, word.x1), max(bottom, word.bottom)
        is_sure = is_sure and word.confidence == 1
    confidence: float = 1.0 if is_sure else _mean_confidence(words)
    latex: str | None = None
    if type(style) is not Style and isinstance(style, FormulaStyle) and (latex := style.latex) is None:
        is_sure, confidence = False, DOUBTFUL
    transform.lowest_confidence = min(transform.lowest_confidence, confidence)
    is_struck: cython.bint = len(transform.struck) > 0 and first in transform.struck
    return Span(
        text or line_text(words),
        box_on_page(x0, top, x1, bottom, transform),
        style.font,
        _rounded(style.size),
        _BLACK if style.color == _BLACK else style.color,
        style.rendering_mode,
        _SURE if is_sure else confidence,
        style.source,
        style.lang,
        _FLAGS[24 * is_struck + 8 * (first.script + 1) + 4 * style.smallcaps + 2 * style.italic + style.bold],
        transform.links.get(first) if transform.links else None,
        latex,
    )


def _mean_confidence(words: list[Word]) -> float:
    letters: float = 0
    sure: float = 0
    for word in words:
        letters += len(word.text)
        sure += len(word.text) * word.confidence
    return _rounded(sure / letters)


def box_on_page(x0: float, top: float, x1: float, bottom: float, transform: PageTransform) -> Box:
    """`page_box` of a box given by its edges."""
    width, height, skew = transform.width, transform.height, transform.skew
    if skew:
        dx: float = (x0 + x1 - width) / 2
        dy: float = (top + bottom - height) / 2
        x: float = width / 2 + dx * cos(skew) - dy * sin(skew)
        y: float = height / 2 + dx * sin(skew) + dy * cos(skew)
        reach_x: float = ((x1 - x0) * cos(skew) + (bottom - top) * abs(sin(skew))) / 2
        reach_y: float = ((x1 - x0) * abs(sin(skew)) + (bottom - top) * cos(skew)) / 2
        x0, top, x1, bottom = x - reach_x, y - reach_y, x + reach_x, y + reach_y
    x0, x1 = min(max(x0, 0.0), width), min(max(x1, 0.0), width)
    top, bottom = min(max(top, 0.0), height), min(max(bottom, 0.0), height)
    return _rounded(x0), _rounded(height - bottom), _rounded(x1), _rounded(height - top)


@cython.cfunc
def _rounded(value: float) -> float:
    hundredths: float = rint(value * 100)
    return hundredths / 100
