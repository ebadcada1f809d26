"""Read a few lines of a page, to learn for little cost whether the rest can be read, and which way up."""

from typing import NamedTuple

import numpy as np

from pagebeam.ocr.engines import engine_for
from pagebeam.ocr.image.geometry import Pixels, centred_in, heights, widths
from pagebeam.ocr.image.orientation import X_HEIGHT
from pagebeam.ocr.image.segmentation import Segmentation, strip_of
from pagebeam.ocr.lines.words import GOOD_READING
from pagebeam.records.options import Options

LINES = 6  # The most that are read.
WIDEST = 24 * X_HEIGHT  # Of each: about 25 letters.
LONG = 12 * X_HEIGHT  # The marks in a picture seldom form so long a phrase.
LINE_HEIGHTS = (0.9 * X_HEIGHT, 4 * X_HEIGHT)  # A lower phrase is a dashed rule, and a taller one several lines.
UPRIGHT = 0.65  # Text that is upside down gets less confidence than this.
FLIPPED = 0.55  # The least confidence that a page needs when it is turned over.
FLIP_GAIN = 0.1  # The gain in confidence for which a page is taken to be upside down.
HOPELESS = 0.28  # With a lower mean confidence, the rest of the page would only be thrown away.


class Sample(NamedTuple):
    """Strips with the start of a line in each, spread over the page."""

    strips: list[Pixels]
    typical: bool  # The page has so many long lines that these can speak for it.


class Trial(NamedTuple):
    confidence: float  # The mean over the strips.
    flipped: bool
    hopeless: bool


def sample_of(image: Pixels, segments: Segmentation) -> Sample:
    phrases = segments.phrases[~centred_in(segments.phrases, segments.pictures)]
    phrases = phrases[(heights(phrases) >= LINE_HEIGHTS[0]) & (heights(phrases) <= LINE_HEIGHTS[1])]
    count = int(np.count_nonzero(widths(phrases) >= LONG))
    longest = phrases[np.argsort(-widths(phrases), kind="stable")[: max(count, LINES)]]
    longest = longest[np.argsort(longest[:, 1], kind="stable")]
    chosen = np.array([part[len(part) // 2] for part in np.array_split(longest, LINES) if len(part)]).reshape(-1, 4)
    chosen[:, 2] = np.minimum(chosen[:, 2], chosen[:, 0] + WIDEST)
    strips = [strip_of(image, box)[0] for box in chosen]
    return Sample(strips[1::3] + strips[::3] + strips[2::3], count >= 2 * LINES)


def try_sample(sample: Sample, options: Options) -> Trial:
    """How well it reads, the better way up."""
    upright = _confidences(sample.strips, options)
    flipped = _confidences([strip[::-1, ::-1] for strip in sample.strips], options) if _mean(upright) < UPRIGHT else []
    flip = _mean(flipped) > max(_mean(upright) + FLIP_GAIN, FLIPPED)
    best = flipped if flip else upright
    return Trial(_mean(best), flip, sample.typical and _mean(best) < HOPELESS and max(best) < GOOD_READING)


def _confidences(strips: list[Pixels], options: Options) -> list[float]:
    """Of the first two, if they read well; else of all."""
    found = engine_for(options).rate(strips[:2], options)
    return found if _mean(found) >= UPRIGHT + FLIP_GAIN else found + engine_for(options).rate(strips[2:], options)


def _mean(confidences: list[float]) -> float:
    return sum(confidences) / max(len(confidences), 1)
