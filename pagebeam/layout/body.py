"""Finds how a page's ordinary text looks, against which the rest stands out."""

import cython
from cython.cimports.pagebeam.content.items import Line, Style
from cython.cimports.pagebeam.layout.markers import has_code_symbols
from cython.cimports.pagebeam.layout.parts import Body, Row

from pagebeam.records.page import ConfidenceSource

_BODY_SHARE = 0.2  # Notes and labels may outweigh the body, so a larger style with this share of the text wins,
_BODY_LENGTH = cython.declare(float, 200)  # if it has more characters than a title.
_LARGEST_USUAL = cython.declare(float, 12.5)  # Points. Up to this size, half as many will do.
_TITLE_LENGTH = cython.declare(float, 120)  # So little of a bold style, or of the largest, is never the body,
_LABEL_LENGTH = cython.declare(float, 30)  # nor is so little of any large one.
_LINE_WEIGHT = cython.declare(float, 10.0)  # In characters: the say of one line, wherever it is,
_LINES_WEIGHT = cython.declare(float, 200.0)  # and of all together.
_INVISIBLE = 3  # The rendering mode of an OCR layer over a scan.
_CODE_WEIGHT = cython.declare(float, 0.1)  # Code is the body only on a page with little else.
_OCR = ConfidenceSource.OCR
_USUAL_SIZE = 10.0
_USUAL_LEADING = 1.25
_WIDEST_LEADING = cython.declare(float, 2.6)  # Double spacing.
_TOLERANCE = 1.04
_OCR_TOLERANCE = 1.2  # OCR guesses sizes from the height of the letters that a line happens to have.


@cython.final
@cython.cclass
class _Weights:
    """How much of a page's text is in each style."""

    of_style: dict[Style, float]
    total: float
    style: Style | None  # That of the latest text,
    run: float  # and its weight that is not yet in `of_style`.

    def __init__(self) -> None:
        self.of_style = {}

    @cython.cfunc
    def add(self, style: Style | None, weight: float) -> None:
        if style is not self.style:
            if self.style is not None:
                self.of_style[self.style] = self.of_style.get(self.style, 0.0) + self.run
            self.style, self.run = style, 0
        self.run += weight
        self.total += weight

    @cython.cfunc
    def body_style(self) -> Style:
        self.add(None, 0)
        style: Style | None = None
        other: Style
        weight: float
        most: float = 0
        largest: float = _LARGEST_USUAL
        for other in self.of_style:
            largest = max(largest, other.size)
        for other, weight in self.of_style.items():
            is_label: cython.bint = weight < _LABEL_LENGTH and other.size > _LARGEST_USUAL
            is_title: cython.bint = is_label or (weight < _TITLE_LENGTH and (other.bold or other.size == largest))
            if weight > most and not is_title:
                style, most = other, weight
        if style is None:
            return Style("", _USUAL_SIZE)
        for other, weight in self.of_style.items():
            enough = _BODY_LENGTH if other.size > _LARGEST_USUAL else _BODY_LENGTH / 2
            if other.size > style.size and not other.bold and weight > max(_BODY_SHARE * self.total, enough):
                style = other
        return style


def find_body(rows: list[Row], lines: list[Line]) -> Body:
    """The page's body text, from its rows. All its lines, with those of tables, have a small say."""
    weights = _Weights()
    for line in lines:
        weights.add(
            line.style, min(_LINE_WEIGHT, _LINES_WEIGHT / len(lines)) * (_CODE_WEIGHT if line.style.mono else 1)
        )
    for row in rows:
        weights.add(row.style, len(row.text) * (_CODE_WEIGHT if row.mono else 1.0))
    style = weights.body_style()
    recognised = style.source is _OCR or style.rendering_mode == _INVISIBLE
    tolerance = _OCR_TOLERANCE if recognised else _TOLERANCE
    return Body(style, _leading(rows, style.size, tolerance), tolerance, style.mono and not _is_listing(rows))


@cython.cfunc
def _is_listing(rows: list[Row]) -> cython.bint:
    """Whether a monospaced page reads like code, and has a header or the like in a font that no typewriter has."""
    typeset = [row for row in rows if not row.style.mono]
    return len(typeset) > 0 and has_code_symbols(" ".join([row.text for row in rows]))


@cython.cfunc
def _leading(rows: list[Row], size: float, tolerance: float) -> float:
    """The lower quartile of the steps between body rows, since the wider steps are between paragraphs."""
    steps: list[float] = []
    above: Row
    row: Row
    index: cython.Py_ssize_t
    for index in range(1, len(rows)):
        above, row = rows[index - 1], rows[index]
        step: float = (row.baseline - above.baseline) / size
        wraps = above.x1 - above.x0 > 0.8 * (row.x1 - row.x0) and above.text[-1] not in ".:"
        if 0.8 < step < _WIDEST_LEADING and wraps and max(row.size, size) < tolerance * min(row.size, size):
            steps.append(step)
    steps.sort()
    return steps[len(steps) // 4] if len(steps) > 1 else _USUAL_LEADING
