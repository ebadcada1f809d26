"""Connected patches of ink, and those among them that stand in rows as letters do. Nothing here knows a script."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
"""Grey levels, or a mask of 0 and 255. OpenCV does not promise its results' type."""
Boxes = NDArray[np.int32]
"""A row of x0, top, x1, bottom for each box, in pixels."""

WHITE = 255
FAINTEST_INK = 215  # Anything lighter is the paper's grain, or print from its other side.
GREY_INK_MARGIN = 20  # Lifts Otsu's threshold, so that grey text beside black text is ink too.
DUST = 0.002  # Of a blank page,
DUST_CONTRAST = 40  # and this much darker than its paper.
JAGGED = 0.95  # Of the ink is black.
SMALLEST_GLYPH = 4  # Pixels; nothing smaller can be read.
WIDEST_GLYPH = 12  # In heights: in joined scripts and blurred print, a mark is a whole word.
NARROWEST_GLYPH = 0.07  # In heights: a sans-serif l.
REACH = 0.35  # In heights, to each side: it bridges letters, and not lines.
RUN_MARKS = 3  # Fewer marks stand side by side by chance,
RUN_LENGTH = 1.8  # and so do runs shorter than this many of their heights.
RUN_HEIGHT = 2.1  # From ascender to descender, in mean heights of the run's marks,
RUN_SLOPE = 0.1  # and this share of its length, for skew.
LARGEST_DOT = 7  # Pixels. A row of such marks, all alike, is a leader or a halftone.


class Runs(NamedTuple):
    """Words or phrases, and the marks that they are made of."""

    boxes: Boxes
    glyphs: Boxes


def ink_of(image: Image) -> Image:
    """The mask of what is printed on white paper."""
    level, _ = cv2.threshold(image[::2, ::2], 0, WHITE, cv2.THRESH_OTSU)
    return darker(image, min(level + GREY_INK_MARGIN, FAINTEST_INK))


def is_blank(image: Image) -> bool:
    marked = darker(image, float(np.percentile(image[::4, ::4], 99)) - DUST_CONTRAST)
    return cv2.countNonZero(marked) < DUST * image.size


def is_jagged(image: Image) -> bool:
    """Whether it is black and white, with no grey at the edges of its letters."""
    sample = image[::3, ::3]
    return cv2.countNonZero(darker(sample, 64)) > JAGGED * cv2.countNonZero(darker(sample, 192))


def darker(image: Image, level: float) -> Image:
    return cv2.threshold(image, level, WHITE, cv2.THRESH_BINARY_INV)[1]


def patches(mask: Image) -> Boxes:
    """The box of each connected part of a mask. Tracing outlines is four times as fast as labelling pixels."""
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = np.flatnonzero(family[0, :, 3] < 0).tolist() if outlines else ()  # The others are holes.
    boxes = np.array([cv2.boundingRect(outlines[index]) for index in outer], np.int32).reshape(-1, 4)
    boxes[:, 2:] += boxes[:, :2]
    return boxes


def widths(boxes: Boxes) -> NDArray[np.int32]:
    return boxes[:, 2] - boxes[:, 0]


def heights(boxes: Boxes) -> NDArray[np.int32]:
    return boxes[:, 3] - boxes[:, 1]


def grown(boxes: Boxes, by: int) -> Boxes:
    return boxes + np.array([-by, -by, by, by], np.int32)


def transposed(boxes: Boxes) -> Boxes:
    return boxes[:, [1, 0, 3, 2]]


def paint(image: Image, boxes: Boxes, level: int = WHITE) -> Image:
    for x0, top, x1, bottom in np.maximum(boxes, 0).tolist():
        image[top:bottom, x0:x1] = level
    return image


def owners(boxes: Boxes, others: Boxes) -> NDArray[np.int32]:
    """For each box, the index of the last of the others that holds its centre, or -1."""
    x, y = (boxes[:, 0] + boxes[:, 2]) // 2, (boxes[:, 1] + boxes[:, 3]) // 2
    owner = np.zeros((y.max(initial=0) + 1, x.max(initial=0) + 1), np.int32)
    for number, (x0, top, x1, bottom) in enumerate(np.maximum(others, 0).tolist(), 1):
        owner[top:bottom, x0:x1] = number
    return np.asarray(owner[y, x] - 1)


def centred_in(boxes: Boxes, others: Boxes) -> NDArray[np.bool_]:
    """Which boxes have their centre in one of the others."""
    return owners(boxes, others) >= 0


def chain(marks: Boxes, reach: float) -> tuple[Boxes, NDArray[np.intp]]:
    """Group marks whose middles touch when each is widened by `reach` heights: the groups' boxes, and each's group."""
    if not len(marks):
        return marks, np.zeros(0, np.intp)
    height = heights(marks)
    bands = (marks + np.outer(height, [-reach, 0.3, reach, -0.3])) / 2  # At half size, for a quarter of the work.
    bands[:, 2:] += 1
    mask = np.zeros((marks[:, 3].max() // 2 + 1, marks[:, 2].max() // 2 + 1), np.uint8)
    labels = cv2.connectedComponents(paint(mask, bands.astype(np.int32)), connectivity=4)[1]
    _, first, group = np.unique(
        labels[(marks[:, 1] + marks[:, 3]) // 4, marks[:, 0] // 2], return_index=True, return_inverse=True
    )
    boxes = marks[first]
    np.minimum.at(boxes[:, :2], group, marks[:, :2])
    np.maximum.at(boxes[:, 2:], group, marks[:, 2:])
    return boxes, group


def glyph_shaped(marks: Boxes) -> Boxes:
    width, height = widths(marks), heights(marks)
    return marks[(height >= SMALLEST_GLYPH) & (width <= WIDEST_GLYPH * height) & (width >= NARROWEST_GLYPH * height)]


def find_runs(marks: Boxes, slope: float = RUN_SLOPE) -> Runs:
    """The horizontal runs of text among the marks, whatever their size, that rise or fall by at most `slope`."""
    glyphs = _without_frames(glyph_shaped(marks))
    boxes, group = chain(glyphs, REACH)
    count = np.bincount(group)
    mean_height = np.bincount(group, heights(glyphs)) / count
    long = widths(boxes) >= RUN_LENGTH * heights(boxes)
    level = heights(boxes) <= RUN_HEIGHT * mean_height + slope * widths(boxes)
    dotted = (mean_height <= LARGEST_DOT) & (heights(boxes) <= mean_height + 1)
    text = (count >= RUN_MARKS) & long & level & ~dotted
    return Runs(boxes[text], glyphs[text[group]])


def _without_frames(marks: Boxes) -> Boxes:
    """Leave out grids, borders and drawings, which would swallow the text in and round them."""
    x, y = (marks[:, 0] + marks[:, 2]) // 2, (marks[:, 1] + marks[:, 3]) // 2
    centres = np.zeros((marks[:, 3].max(initial=0) // 2 + 1, marks[:, 2].max(initial=0) // 2 + 1), np.uint8)
    centres[y // 2, x // 2] = 1
    sums = cv2.integral(centres)
    x0, top, x1, bottom = (marks // 2).T
    return marks.compress(sums[bottom, x1] - sums[top, x1] - sums[bottom, x0] + sums[top, x0] <= RUN_MARKS, axis=0)
