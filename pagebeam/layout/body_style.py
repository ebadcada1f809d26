# cython: infer_types=True, auto_cpdef=True
"""Finds how a page's ordinary text looks, against which the rest stands out."""

import cython
from cython.cimports.pagebeam.content.items import Line, Style
from cython.cimports.pagebeam.layout.blocks import BodyStyle, TextRow
from cython.cimports.pagebeam.text.markers import has_code_symbols

from pagebeam.records.page import ConfidenceSource

_BODY_SHARE = 0.2  # Notes and labels may outweigh the body, so a larger style with this share of the text wins,
_BODY_LENGTH = cython.declare(float, 200)  # if it has more characters than a title.
_LARGEST_USUAL = cython.declare(cython.double, 12.5)  # Points. Up to this size, half as many will do.
_TITLE_LENGTH = cython.declare(float, 120)  # So little of a bold style, or of the largest, is never the body,
_LABEL_LENGTH = cython.declare(float, 30)  # nor is so little of any large one.
_LINE_WEIGHT = cython.declare(float, 10.0)  # In characters: the weight of one line, even in a table,
_LINES_WEIGHT = cython.declare(float, 200.0)  # and of all together.
_INVISIBLE = cython.declare(cython.int, 3)  # The rendering mode of an OCR layer over a scan.
_CODE_WEIGHT = cython.declare(float, 0.1)  # Code is the body only on a page with little else.
_OCR = ConfidenceSource.OCR
_USUAL_SIZE = 10.0
_USUAL_LEADING = 1.25
_WIDEST_LEADING = cython.declare(float, 2.6)  # Double spacing.
_TOLERANCE = 1.04
_OCR_TOLERANCE = 1.2  # OCR guesses sizes from the height of the letters that a line happens to have.


def _main_style(weights: dict[Style, float]) -> Style:
    """The style with most of the text, apart from titles and labels, unless a larger one has enough."""
    style: Style | None = None
    other: Style
    weight: float
    most, total, largest = 0.0, 0.0, _LARGEST_USUAL
    for other, weight in weights.items():
        total, largest = total + weight, max(largest, other.size)
    for other, weight in weights.items():
        is_label = weight < _LABEL_LENGTH and other.size > _LARGEST_USUAL
        is_title = is_label or (weight < _TITLE_LENGTH and (other.bold or other.size == largest))
        if weight > most and not is_title:
            style, most = other, weight
    if style is None:
        return Style("", _USUAL_SIZE)
    for other, weight in weights.items():
        enough = _BODY_LENGTH if other.size > _LARGEST_USUAL else _BODY_LENGTH / 2
        if other.size > style.size and not other.bold and weight > max(_BODY_SHARE * total, enough):
            style = other
    return style


def find_body(rows: list[TextRow], lines: list[Line]) -> BodyStyle:
    """The page's body text, from its rows. Each line, even in a table, adds a little weight to its style."""
    weights: dict[Style, float] = {}
    each: float = min(_LINE_WEIGHT, _LINES_WEIGHT / max(len(lines), 1))
    run: float = 0  # Most lines have the style of the next, so they are added up in runs.
    for index in range(len(lines)):
        run += each * (_CODE_WEIGHT if lines[index].style.mono else 1)
        if index + 1 == len(lines) or lines[index + 1].style is not lines[index].style:
            weights[lines[index].style], run = weights.get(lines[index].style, 0.0) + run, 0
    for row in rows:
        weight: float = weights.get(row.style, 0.0)
        weights[row.style] = weight + len(row.text) * (_CODE_WEIGHT if row.mono else 1.0)
    style = _main_style(weights)
    recognised = style.source is _OCR or style.rendering_mode == _INVISIBLE
    tolerance = _OCR_TOLERANCE if recognised else _TOLERANCE
    # A listing reads like code, and has a header or the like in a font that no typewriter has.
    is_mixed = style.mono and False in [row.style.mono for row in rows if not row.turn]
    is_listing = is_mixed and has_code_symbols(" ".join([row.text for row in rows]))
    return BodyStyle(style, _leading(rows, style.size, tolerance), tolerance, style.mono and not is_listing)


def _leading(rows: list[TextRow], size: float, tolerance: float) -> float:
    """The lower quartile of the steps between body rows, since the wider steps are between paragraphs."""
    steps: list[float] = []
    for index in range(1, len(rows)):
        above, row = rows[index - 1], rows[index]
        step: float = (row.baseline - above.baseline) / size
        wraps = above.x1 - above.x0 > 0.8 * (row.x1 - row.x0) and above.text[-1] not in ".:"
        if 0.8 < step < _WIDEST_LEADING and wraps and max(row.size, size) < tolerance * min(row.size, size):
            steps.append(step)
    steps.sort()
    return steps[len(steps) // 4] if len(steps) > 1 else _USUAL_LEADING
