"""Find the lines of text in an upright image."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.image.geometry import (
    WHITE,
    Boxes,
    Pixels,
    centred_in,
    grown,
    heights,
    mapped,
    widths,
)
from pagebeam.ocr.image.orientation import X_HEIGHT
from pagebeam.ocr.image.segmentation import Segmentation
from pagebeam.ocr.lines.strips import LineBox
from pagebeam.ocr.ppocr.networks import Network

SCALE = 6 / X_HEIGHT  # The detector finds lines as well at this x-height as at a larger one.
STRIDE = 32  # Its input's sides are multiples of this.
MOST_PIXELS = 1_500_000  # Of one input, which then takes about 300 MB. A larger image is seen in bands.
OVERLAP = 2 * STRIDE  # Rows beyond a band that the detector also sees.
# The makers' settings. The detector marks the core of each line, which is then widened.
MEAN, DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)[..., None, None] * WHITE
CORE, LINE_SCORE, WIDENING = 0.2, 0.4, 1.4
TRIM = 0.9  # A strip this much lower holds less of its neighbours, and is read better.
LONG_LINE = 4  # In its own heights. A shorter core does not show its slope.
TALL = 1.6  # A core with this ratio of height to width is no line: a column of digits, or text that lies another way.
NARROWEST = 0.3  # In its own heights. A narrower mark is a scratch or a piece of a rule, and would be read as 1.
PADDING = X_HEIGHT // 3  # Round a phrase that the detector missed.


def find_line_boxes(image: Pixels, segments: Segmentation, detector: Network) -> list[LineBox]:
    """The detector's lines, and the phrases that it missed, such as lone digits. They come row by row."""
    boxes = list(_detected(image, detector))
    bounds = np.array([mapped(np.array([[0, 0, box.width, box.height]]), box.to_image)[0] for box in boxes], np.int32)
    phrases = segments.phrases[heights(segments.phrases) >= X_HEIGHT]
    phrases = phrases[widths(phrases) >= NARROWEST * heights(phrases)]
    boxes += map(box_round, grown(phrases[~centred_in(phrases, bounds.reshape(-1, 4))], PADDING))
    boxes.sort(key=lambda box: box.y)
    rows = np.cumsum(np.diff([box.y for box in boxes], prepend=0) > X_HEIGHT / 2)
    return [box for _, box in sorted(zip(rows.tolist(), boxes, strict=True))]


def box_round(box: Boxes) -> LineBox:
    x0, top, x1, bottom = box.tolist()
    return LineBox((x0 + x1) / 2, (top + bottom) / 2, x1 - x0, bottom - top)


def _detected(image: Pixels, detector: Network) -> Iterator[LineBox]:
    scores = _scores(cv2.resize(image, None, fx=SCALE, fy=SCALE, interpolation=cv2.INTER_AREA), detector)
    outlines, _ = cv2.findContours((scores > CORE).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for outline in outlines:
        left, top, width, height = cv2.boundingRect(outline)
        core = cv2.drawContours(
            np.zeros((height, width), np.uint8), [outline], 0, (1,), cv2.FILLED, offset=(-left, -top)
        )
        score = cv2.mean(scores[top : top + height, left : left + width], core)[0]
        if score < LINE_SCORE or not 2 <= height <= TALL * width:
            continue
        shape = cv2.moments(core)
        thickness = shape["m00"] / width
        angle = math.atan(shape["mu11"] / shape["mu20"]) if width > LONG_LINE * thickness else 0.0
        margin = WIDENING * width * thickness / (width + thickness)
        x, y = left + width / 2, top + shape["m01"] / shape["m00"] + 0.5
        size = round((width / math.cos(angle) + margin) / SCALE), round(TRIM * (thickness + margin) / SCALE)
        yield LineBox(x / SCALE, y / SCALE, *size, angle)


def _scores(image: Pixels, detector: Network) -> NDArray[np.float32]:
    """For each pixel, how likely it is to be in the core of a line."""
    rows, columns = image.shape
    image = np.pad(image, ((0, -rows % STRIDE), (0, -columns % STRIDE)), constant_values=WHITE)
    step = max(MOST_PIXELS // image.shape[1] // STRIDE, 1) * STRIDE
    bands = []
    for top in range(0, rows, step):
        above = min(top, OVERLAP)
        bands.append(detector.run((image[top - above : top + step + OVERLAP] - MEAN) / DEVIATION)[0, above:][:step])
    return np.vstack(bands)
