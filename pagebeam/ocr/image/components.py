"""Connected components of ink ("blobs"), and those that stand in rows as the letters of any script do."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.image.geometry import WHITE, Boxes, Pixels, heights, paint, widths

FAINTEST_INK = 215  # Anything lighter is the paper's grain, or print from its other side.
GREY_INK_MARGIN = 20  # Lifts Otsu's threshold, so that grey text beside black text is ink too.
DUST = 0.002  # A blank page may have this share of dark pixels.
DUST_CONTRAST = 40  # Grey levels below the paper's at which a pixel counts as dark.
BILEVEL = 0.95  # In a black and white image, this share of the ink is black.
SMALLEST_GLYPH = 4  # Pixels; nothing smaller can be read.
WIDEST_GLYPH = 12  # In heights: in joined scripts and blurred print, a blob is a whole word.
NARROWEST_GLYPH = 0.07  # In heights: a sans-serif l.
REACH = 0.35  # In heights, to each side: it bridges letters, and not lines.
RUN_BLOBS = 3  # Fewer blobs may stand side by side by chance.
RUN_LENGTH = 1.8  # The shortest run of text, in its own heights.
RUN_HEIGHT = 2.1  # The tallest run, from ascender to descender, in mean heights of its blobs.
RUN_SLOPE = 0.1  # A run may be taller by this share of its length, to allow for skew.
LARGEST_DOT = 7  # Pixels. A row of such blobs, all alike, is a leader or a halftone.


class TextRuns(NamedTuple):
    """Words or phrases, and the blobs that they are made of."""

    boxes: Boxes
    glyphs: Boxes


def ink_of(image: Pixels) -> Pixels:
    """The mask of what is printed on white paper."""
    level, _ = cv2.threshold(image[::2, ::2], 0, WHITE, cv2.THRESH_OTSU)
    return darker(image, min(level + GREY_INK_MARGIN, FAINTEST_INK))


def is_blank(image: Pixels) -> bool:
    marked = darker(image, float(np.percentile(image[::4, ::4], 99)) - DUST_CONTRAST)
    return cv2.countNonZero(marked) < DUST * image.size


def is_bilevel(image: Pixels) -> bool:
    """Whether it is black and white, with no grey at the edges of its letters."""
    sample = image[::3, ::3]
    return cv2.countNonZero(darker(sample, 64)) > BILEVEL * cv2.countNonZero(darker(sample, 192))


def darker(image: Pixels, level: float) -> Pixels:
    return cv2.threshold(image, level, WHITE, cv2.THRESH_BINARY_INV)[1]


def find_blobs(mask: Pixels) -> Boxes:
    """The box of each connected part of a mask. Tracing outlines is four times as fast as labelling pixels."""
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = np.flatnonzero(family[0, :, 3] < 0).tolist() if outlines else ()  # The others are holes.
    boxes = np.array([cv2.boundingRect(outlines[index]) for index in outer], np.int32).reshape(-1, 4)
    boxes[:, 2:] += boxes[:, :2]
    return boxes


def chain(blobs: Boxes, reach: float) -> tuple[Boxes, NDArray[np.intp]]:
    """Group blobs whose middles touch when each is widened by `reach` heights: the groups' boxes, and each's group."""
    if not len(blobs):
        return blobs, np.zeros(0, np.intp)
    height = heights(blobs)
    bands = (blobs + np.outer(height, [-reach, 0.3, reach, -0.3])) / 2  # At half size, for a quarter of the work.
    bands[:, 2:] += 1
    mask = np.zeros((blobs[:, 3].max() // 2 + 1, blobs[:, 2].max() // 2 + 1), np.uint8)
    labels = cv2.connectedComponents(paint(mask, bands.astype(np.int32)), connectivity=4)[1]
    _, first, group = np.unique(
        labels[(blobs[:, 1] + blobs[:, 3]) // 4, blobs[:, 0] // 2], return_index=True, return_inverse=True
    )
    boxes = blobs[first]
    np.minimum.at(boxes[:, :2], group, blobs[:, :2])
    np.maximum.at(boxes[:, 2:], group, blobs[:, 2:])
    return boxes, group


def glyph_shaped(blobs: Boxes) -> Boxes:
    width, height = widths(blobs), heights(blobs)
    return blobs[(height >= SMALLEST_GLYPH) & (width <= WIDEST_GLYPH * height) & (width >= NARROWEST_GLYPH * height)]


def find_runs(blobs: Boxes, slope: float = RUN_SLOPE) -> TextRuns:
    """The horizontal runs of text among the blobs, whatever their size, that rise or fall by at most `slope`."""
    glyphs = _without_frames(glyph_shaped(blobs))
    boxes, group = chain(glyphs, REACH)
    count = np.bincount(group)
    mean_height = np.bincount(group, heights(glyphs)) / count
    long = widths(boxes) >= RUN_LENGTH * heights(boxes)
    level = heights(boxes) <= RUN_HEIGHT * mean_height + slope * widths(boxes)
    dotted = (mean_height <= LARGEST_DOT) & (heights(boxes) <= mean_height + 1)
    text = (count >= RUN_BLOBS) & long & level & ~dotted
    return TextRuns(boxes[text], glyphs[text[group]])


def _without_frames(blobs: Boxes) -> Boxes:
    """Leave out grids, borders and drawings, which would swallow the text in and round them."""
    x, y = (blobs[:, 0] + blobs[:, 2]) // 2, (blobs[:, 1] + blobs[:, 3]) // 2
    centres = np.zeros((blobs[:, 3].max(initial=0) // 2 + 1, blobs[:, 2].max(initial=0) // 2 + 1), np.uint8)
    centres[y // 2, x // 2] = 1
    sums = cv2.integral(centres)
    x0, top, x1, bottom = (blobs // 2).T
    return blobs.compress(sums[bottom, x1] - sums[top, x1] - sums[bottom, x0] + sums[top, x0] <= RUN_BLOBS, axis=0)
