"""One line of text, cut out level, and the places of the words that a recogniser reads in it."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.image.components import find_blobs
from pagebeam.ocr.image.geometry import WHITE, Boxes, Matrix, Pixels, grown, heights, mapped, paint, rotation, shift
from pagebeam.ocr.lines.words import OcrLine, OcrWord

OWN_BAND = (0.1, 0.9)  # Of a strip's height. A blob whose middle is outside belongs to the line above or below.
LETTER = 0.24  # Of a strip's height. A lower blob is punctuation, and does not show the baseline.
FAINT = 0.2  # Of a strip's range of greys. A column with nothing darker is blank.
BASELINE = 0.75  # Of a strip's height, where no letter shows it.


class LineBox(NamedTuple):
    """A rectangle round (x, y), turned clockwise by `angle` radians."""

    x: float
    y: float
    width: int
    height: int
    angle: float = 0.0

    @property
    def to_image(self) -> Matrix:
        return shift(self.x, self.y) @ rotation(self.angle) @ shift(-self.width / 2, -self.height / 2)

    def cut_from(self, image: Pixels) -> Pixels:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, self.to_image[:2], (self.width, self.height), flags=flags, borderValue=(WHITE,))


class Token(NamedTuple):
    """A word, and the columns of the strip from the middle of the gap before it to that of the gap after it."""

    text: str
    start: int
    end: int
    confidence: float

    def moved(self, by: int) -> "Token":
        return self._replace(start=self.start + by, end=self.end + by)


class Strip:
    """A line's pixels and ink, and the words that have been read in it."""

    def __init__(self, image: Pixels, box: LineBox, margin: float = 0.0) -> None:
        """A blob that the edge cuts is erased if its middle is within this `margin`, a share of the height."""
        self.box, self.pixels = box, box.cut_from(image)
        blobs = find_blobs(cv2.threshold(self.pixels, 0, WHITE, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1])
        middles = (blobs[:, 1] + blobs[:, 3]) / (2 * box.height)
        cut = ((blobs[:, 1] == 0) | (blobs[:, 3] == box.height)) & (abs(middles - 0.5) > 0.5 - margin)
        self.blobs = blobs[(OWN_BAND[0] < middles) & (middles < OWN_BAND[1]) & ~cut]
        paint(self.pixels, grown(blobs[cut], 1), int(self.pixels.max()))
        self.letters = self.blobs[heights(self.blobs) >= LETTER * box.height]
        self.inked, self.lettered = _columns(self.blobs, box.width), _columns(self.letters, box.width)
        self.tokens: list[Token] = []

    def line(self) -> OcrLine:
        """The words in the image's pixels, each in the box round its ink."""
        baseline = float(np.median(self.letters[:, 3])) if len(self.letters) else BASELINE * self.box.height
        blobs, whole, bounds = self.blobs.tolist(), [0, 0, self.box.width, self.box.height], []
        for _, start, end, _ in self.tokens:
            own = [blob for blob in blobs if blob[2] > start and blob[0] < end] or [whole]
            x0, top, x1, bottom = zip(*own, strict=True)
            bounds.append((max(min(x0), start), min(top), min(max(x1), end), max(bottom)))
        level = np.array(bounds, float)
        placed = mapped(level, self.box.to_image)
        feet = (placed[:, 1] + placed[:, 3] - level[:, 1] - level[:, 3]) / 2 + baseline
        words = [
            OcrWord(token.text, x0, top, x1, bottom, foot, token.confidence)
            for token, (x0, top, x1, bottom), foot in zip(self.tokens, placed.tolist(), feet.tolist(), strict=True)
        ]
        return OcrLine(words, self.box.height)


def squeezed(strip: Pixels, height: int, step: int, stretch: float, paper: float) -> tuple[Pixels, NDArray[np.intp]]:
    """The strip as a recogniser's input, and the strip's column at each `step` of that.

    The cost follows the width, so only `paper` heights of blank are kept on each side of ink.
    """
    rows = len(strip)
    darkest = strip[rows // 6 : rows - rows // 5].min(axis=0)
    marked = darkest <= strip.max() - FAINT * (strip.max() - darkest.min())
    kept = np.flatnonzero(cv2.dilate(marked.view(np.uint8), np.ones(2 * round(paper * rows) + 1, np.uint8)))
    steps = max(round(len(kept) * height / rows * stretch / step), 3)
    method = cv2.INTER_AREA if rows > 1.3 * height else cv2.INTER_CUBIC
    scaled = cv2.resize(strip[:, kept], (steps * step, height), interpolation=method)
    return scaled, kept[((np.arange(steps) + 0.5) * len(kept) / steps).astype(np.intp)]


def _columns(blobs: Boxes, width: int) -> NDArray[np.bool_]:
    covered = np.zeros(width, np.bool_)
    for x0, _, x1, _ in blobs.tolist():
        covered[x0:x1] = True
    return covered
