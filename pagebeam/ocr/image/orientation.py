"""Find the turn, skew and size of an image's text, and put the image upright at the size that OCR reads best."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.image.components import chain, find_runs, is_bilevel
from pagebeam.ocr.image.geometry import (
    WHITE,
    Boxes,
    Matrix,
    Pixels,
    heights,
    mapped,
    rotation,
    scaling,
    shift,
    transposed,
    widths,
)

X_HEIGHT = 12  # Pixels. Tesseract is no more accurate on larger text, only slower.
DETECTION_HEIGHT = 6.6  # The x-height in pixels at which `find_lines` sees lines best.
X_SHARE = 0.7  # An x's height as a share of a digit's or capital's. A page of figures has no x to measure.
WORD_SHARE = 0.6  # An x's usual share of a word's height.
FRAGMENT_SHARE = 0.5  # Blobs with less are pieces of broken, dotted or Chinese letters.
MAX_ENLARGEMENT = 3.0
SMOOTHING = 0.6  # Pixels of the result: Tesseract's models were trained on grey, not on jagged edges.
SCAN_BLUR = 0.45  # Pixels. A grey scan has so much already.
MARGIN = X_HEIGHT  # Tesseract misses letters that touch the image's edge.
SIDEWAYS = 1.3  # Text is sideways when this many times as many blobs stand in columns as in rows.
CLOSE = 0.1  # In heights, to each side: it bridges letters, and not even the closest lines.
MAX_SKEW = math.radians(20)
SKEW_STEPS = (math.radians(0.4), math.radians(0.04))
SKEW_GAIN = 1.05  # How much sharper the lines must get for a page to count as skewed.
SKEW_GLYPHS = 12  # Fewer do not show a direction.
PAGE_GLYPHS = 100  # Two facing pages have at least this many letters.
GUTTER = 4  # The narrowest gap between facing pages, in x-heights.
OTHER_SKEW = math.radians(0.8)  # Facing pages are read one by one if their skews differ by this angle.
CLEAR_BASELINE = 1.15  # Letters' feet line up this much better than their heads, in most alphabets.


class Orientation(NamedTuple):
    """Text lies turned clockwise by `turn` quarters and `skew` radians. `x_height` is in pixels."""

    turn: int
    skew: float
    x_height: float
    glyphs: Boxes  # The blobs that look like text.
    sure: bool = False  # That it is not upside down.


def find_orientation(blobs: Boxes) -> Orientation | None:
    """The orientation of most of the text, or None if nothing looks like text."""
    across, down = (find_runs(boxes, math.tan(MAX_SKEW)) for boxes in (blobs, transposed(blobs)))
    sideways = len(down.glyphs) > SIDEWAYS * len(across.glyphs)
    if not sideways and SIDEWAYS * len(down.glyphs) > len(across.glyphs):  # Chinese characters stand in a grid.
        rows, columns = (len(chain(boxes, CLOSE)[0]) for boxes in (across.glyphs, transposed(across.glyphs)))
        sideways = rows > SIDEWAYS * columns
    words, glyphs = down if sideways else across
    if not len(glyphs):
        return None
    # Whole words that are lower than the usual x are small print, which must stay legible.
    low, tall = np.percentile(heights(glyphs), [35, 90])
    small_print, usual = np.percentile(np.repeat(heights(words), widths(words)), [10, 50])
    x_height = float(min(low if low >= FRAGMENT_SHARE * usual else WORD_SHARE * usual, X_SHARE * tall, small_print))
    x, top, bottom = (glyphs[:, 0] + glyphs[:, 2]) / 2, glyphs[:, 1], glyphs[:, 3]

    def sharpness(y: NDArray[np.int32], angle: float) -> float:
        """How well the points line up at this angle."""
        rows = (y * math.cos(angle) - x * math.sin(angle)) / max(x_height / 12, 1)
        counts = np.convolve(np.bincount(np.rint(rows - rows.min()).astype(np.intp)), [1, 2, 1])
        return float(counts @ counts)

    def straightness(angle: float) -> float:
        return sharpness(top, angle) + sharpness(bottom, angle)

    skew, reach = 0.0, MAX_SKEW
    for step in SKEW_STEPS:
        skew, reach = max((skew + np.arange(-reach, reach, step)).tolist(), key=straightness), step
    if len(glyphs) < SKEW_GLYPHS or straightness(skew) < SKEW_GAIN * straightness(0.0):
        skew = 0.0
    feet = sharpness(bottom, skew) / sharpness(top, skew)
    if sideways:  # Transposing mirrors the page: feet that point down now pointed right.
        sure = max(feet, 1 / feet) > CLEAR_BASELINE
        return Orientation(3 if feet > 1 else 1, -skew, x_height, transposed(glyphs), sure)
    return Orientation(2 if feet < 1 / CLEAR_BASELINE else 0, skew, x_height, glyphs, feet > CLEAR_BASELINE)


def known_orientation(blobs: Boxes, turn: int) -> Orientation:
    """The orientation of blobs that are known to be text in this turn, but are too few to stand in a run."""
    return Orientation(turn, 0.0, float(np.median(heights(blobs))), blobs, sure=True)


def facing_pages(image: Pixels, orientation: Orientation) -> list[tuple[Pixels, Orientation]]:
    """The two pages of an open book, each alone in the image, if they are skewed differently. Else the whole."""
    axis = orientation.turn % 2
    centres = orientation.glyphs[:, axis::2].mean(axis=1)
    middle = np.sort(centres)[len(centres) // 8 : -len(centres) // 8]
    if len(middle) < PAGE_GLYPHS or np.diff(middle).max() < GUTTER * orientation.x_height:
        return [(image, orientation)]
    fold = round(middle[np.diff(middle).argmax() :][:2].mean())
    first, second = (find_orientation(orientation.glyphs[side]) for side in (centres < fold, centres >= fold))
    if not (first and second) or abs(first.skew - second.skew) < OTHER_SKEW:
        return [(image, orientation)]
    before, after = image.copy(), image.copy()
    before.swapaxes(1, 1 - axis)[:, fold:] = after.swapaxes(1, 1 - axis)[:, :fold] = WHITE
    pages = [(before, orientation._replace(skew=first.skew)), (after, orientation._replace(skew=second.skew))]
    return pages if orientation.turn < 2 else pages[::-1]


def straighten(image: Pixels, orientation: Orientation, max_pixels: float) -> tuple[Pixels, Matrix]:
    """The image with its text upright and X_HEIGHT high, and the map from the old pixels to the new."""
    unturn = rotation(-(orientation.turn * math.pi / 2 + orientation.skew))
    x0, top, x1, bottom = mapped(np.array([[0, 0, *image.shape[::-1]]]), unturn)[0]
    scale = min(X_HEIGHT / orientation.x_height, MAX_ENLARGEMENT, math.sqrt(max_pixels / ((x1 - x0) * (bottom - top))))
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    own_blur = 0 if is_bilevel(image) else SCAN_BLUR if scale < 1 else SMOOTHING
    if (lacking := (SMOOTHING / min(scale, 1)) ** 2 - own_blur**2) > 0:
        image = cv2.GaussianBlur(image, (0, 0), math.sqrt(lacking))
    image = cv2.resize(image, size, interpolation=cv2.INTER_LINEAR if scale < 1 else cv2.INTER_CUBIC)
    turning = shift(MARGIN - round(x0 * scale), MARGIN - round(top * scale)) @ unturn
    canvas = round((x1 - x0) * scale) + 2 * MARGIN, round((bottom - top) * scale) + 2 * MARGIN
    upright = cv2.warpAffine(image, turning[:2], canvas, flags=cv2.INTER_CUBIC, borderValue=(WHITE,))
    return upright, turning @ scaling(scale)
