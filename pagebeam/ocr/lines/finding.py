"""Join an upright image's blobs into lines, and find each line's baseline and the height of its letters."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.image.components import chain, darker, find_blobs
from pagebeam.ocr.image.geometry import WHITE, Boxes, Pixels, heights, owners, widths
from pagebeam.ocr.image.orientation import X_HEIGHT
from pagebeam.ocr.image.segmentation import WORD_REACH, Segmentation

USUAL_ASCENT = 1.4 * X_HEIGHT
LOWEST_ASCENT = 0.6 * X_HEIGHT  # A lower line is a dashed rule.
DESCENT = 0.6 * X_HEIGHT  # No more, even for a large heading: small print may stand close below it.
# In usual heights of a phrase's blobs. A taller blob is a drop capital, or letters of two lines that touch.
TALLEST_PHRASE, TALLEST_LETTER = 2.4, 1.8
END_LETTERS = 8  # So many show where a phrase's end lies, even if it slopes.
WIDEST_SPACE = 1.5  # In heights of a line. A gutter is wider.
SAME_ROW = 0.6  # Two phrases of a line share this much of the lower one's height.
SAME_SIZE = 2.2  # The greatest ratio of their heights.
FADED = 0.4  # A phrase runs on over dots and faded letters that have this share of its darkness.
NEAR, FURTHEST = 0.9, 12  # In its heights: the widest gap that it crosses to reach them, and how far it may run on.
SLOPED = 14  # The fewest letters that show a line's slope.
FEET, HEADS = 0.45, 0.9  # The quantiles of its letters' ends at which a line has its baseline and its ascenders.

_Box = tuple[int, int, int, int]


class TextLine(NamedTuple):
    x0: int
    x1: int
    baseline: float  # In the middle.
    slope: float
    ascent: float  # The height of its capitals and ascenders.

    @property
    def middle(self) -> float:
        """It shows the line's row better than the baseline, which old-style figures hang below."""
        return self.baseline - self.ascent / 2


def find_text_lines(image: Pixels, segments: Segmentation) -> list[TextLine]:
    """They come row by row."""
    lines = [line for line in _joined(image, list(_phrases(segments.glyphs))) if line.ascent >= LOWEST_ASCENT]
    lines = sorted(_without_parts(lines), key=lambda line: line.middle)
    rows = np.cumsum(np.diff([line.middle for line in lines], prepend=0) > X_HEIGHT / 2)
    return [line for _, line in sorted(zip(rows.tolist(), lines, strict=True))]


def line_in(strip: Pixels) -> TextLine:
    """The line of an image that holds only one."""
    blobs = find_blobs(darker(strip, (int(strip.min()) + WHITE) / 2))
    glyphs = blobs if len(blobs) else np.array([[0, 0, *strip.shape[::-1]]])
    return _measured(glyphs, int(glyphs[:, 0].min()), int(glyphs[:, 2].max()))


def _phrases(glyphs: Boxes) -> Iterator[Boxes]:
    """The blobs of each phrase, from left to right. Rows that a tall blob links are parted."""
    for own in _chained(glyphs):
        usual = np.sort(heights(own))[len(own) // 2]
        if own[:, 3].max() - own[:, 1].min() > TALLEST_PHRASE * usual:
            yield from _chained(own[heights(own) <= TALLEST_LETTER * usual])
        else:
            yield own


def _chained(glyphs: Boxes) -> list[Boxes]:
    _, groups = chain(glyphs, WORD_REACH)
    order = np.lexsort((glyphs[:, 0], groups))
    return np.split(glyphs[order], np.flatnonzero(np.diff(groups[order])) + 1) if len(glyphs) else []


def _joined(image: Pixels, phrases: list[Boxes]) -> list[TextLine]:
    members: list[list[Boxes]] = []
    starts, ends = [], np.zeros((len(phrases), 4), np.int32)  # For each line, its left edge and its last few letters.
    for glyphs in sorted(phrases, key=lambda glyphs: glyphs[0, 0]):
        first, last = _ends(image, glyphs)
        if (at := _continued(ends[: len(members)], first)) is None:
            at = len(members)
            members.append([])
            starts.append(first[0])
        members[at].append(glyphs)
        if last[2] >= ends[at, 2]:
            ends[at] = last
    return list(map(_measured, map(np.vstack, members), starts, ends[:, 2].tolist()))


def _continued(ends: Boxes, start: _Box) -> int | None:
    """Which of the lines with these ends runs on into a phrase with this start."""
    x0, top, _, bottom = start
    lower, taller = np.minimum(heights(ends), bottom - top), np.maximum(heights(ends), bottom - top)
    shared = np.minimum(ends[:, 3], bottom) - np.maximum(ends[:, 1], top)
    near = x0 - ends[:, 2] <= WIDEST_SPACE * np.maximum(taller, USUAL_ASCENT)
    fits = near & (shared >= SAME_ROW * lower) & (taller <= SAME_SIZE * lower)
    return int((shared * fits).argmax()) if fits.any() else None


def _ends(image: Pixels, glyphs: Boxes) -> tuple[_Box, _Box]:
    """The boxes of a phrase's first and last letters, with the ink that runs on from them."""
    x0, top, x1, bottom = _bounds(glyphs[:END_LETTERS])
    first = x1 - _inked_width(image[top:bottom, :x1][:, ::-1], x1 - x0), top, x1, bottom
    x0, top, x1, bottom = _bounds(glyphs[-END_LETTERS:])
    return first, (x0, top, x0 + _inked_width(image[top:bottom, x0:], x1 - x0), bottom)


def _bounds(glyphs: Boxes) -> _Box:
    x0, top, x1, bottom = zip(*glyphs.tolist(), strict=True)
    return min(x0), min(top), max(x1), max(bottom)


def _inked_width(band: Pixels, lettered: int) -> int:
    """The columns before the first wide gap, in a band whose first columns are `lettered`."""
    darkness = WHITE - band[:, : lettered + FURTHEST * len(band)].min(axis=0)
    width, gap = lettered, NEAR * max(len(band), USUAL_ASCENT)
    for column in (lettered + np.flatnonzero(darkness[lettered:] > FADED * darkness[:lettered].max())).tolist():
        if column - width >= gap:
            break
        width = column + 1
    return width


def _measured(glyphs: Boxes, x0: int, x1: int) -> TextLine:
    x, slope = (glyphs[:, 0] + glyphs[:, 2] - x0 - x1) / 2, 0.0
    if len(glyphs) >= SLOPED:
        order, half = np.argsort(x), len(x) // 2
        left, right = order[:half], order[-half:]
        slope = float(np.sort((glyphs[right, 3] - glyphs[left, 3]) / np.maximum(x[right] - x[left], 1))[half // 2])
    sizes = heights(glyphs) * np.minimum(widths(glyphs), heights(glyphs))  # Pieces of broken letters count for little.
    baseline = _quantile(glyphs[:, 3] - slope * x, sizes, FEET)
    return TextLine(x0, x1, baseline, slope, _quantile(baseline + slope * x - glyphs[:, 1], sizes, HEADS))


def _quantile(values: NDArray[Any], weights: NDArray[Any], share: float) -> float:
    order = np.argsort(values)
    below = np.cumsum(weights[order])
    return float(values[order[below.searchsorted(share * below[-1])]])


def _without_parts(lines: list[TextLine]) -> list[TextLine]:
    """Leave out the lines whose middle lies in a longer one, as a row of its accents or broken descenders does."""
    lines = sorted(lines, key=lambda line: line.x1 - line.x0)
    edges = [(x0, baseline - ascent, x1, baseline + DESCENT) for x0, x1, baseline, _, ascent in lines]
    boxes = np.array(edges, np.int32).reshape(-1, 4).clip(0)
    return [line for index, (line, owner) in enumerate(zip(lines, owners(boxes, boxes), strict=True)) if owner <= index]
