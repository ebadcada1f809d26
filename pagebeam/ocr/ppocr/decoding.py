"""Have a recogniser read a strip with one line of text, and part what it gives into words."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.geometry import WHITE, Pixels
from pagebeam.ocr.ppocr.networks import BLANK, SPACE, Network

HEIGHT = 48  # Pixels of a recogniser's input.
STEP = 8  # It gives the likelihood of each character once in this many of them.
# The cost follows the input's width, so letters are narrowed and blank paper is left out.
SQUEEZE = 0.78
KEPT_PAPER = 0.17  # Of the strip's height, on each side of ink.
FAINT = 0.2  # Of the strip's range of greys. A column with nothing darker is blank.
# The recognisers often skip a space. A gap is one if it is this share of the strip's height, and has this likelihood.
SPACES = ((0.0, 0.8), (0.15, 0.5), (0.27, 0.2), (0.45, 0.01), (0.7, 0.0))
FAINTEST_CHOICE = 0.02
CERTAIN = 1 - FAINTEST_CHOICE


class Token(NamedTuple):
    """A word, and the columns of the strip from the middle of the gap before it to that of the gap after it."""

    text: str
    start: int
    end: int
    confidence: float
    choices: Sequence[dict[str, float]] = ()


def read_strip(strip: Pixels, inked: NDArray[np.bool_], recogniser: Network) -> list[Token]:
    """`inked` says which columns have the line's own ink."""
    if not strip.size:
        return []
    chances, columns = _chances(strip, recogniser)
    best = chances.argmax(axis=1)
    runs = np.flatnonzero(np.diff(best, prepend=-1))  # A character may be given in several steps running.
    peaks = np.maximum.reduceat(chances[np.arange(len(best)), best], runs)
    is_letter = (best[runs] != BLANK) & (best[runs] != len(recogniser.alphabet) - 1)
    steps, peaks = runs[is_letter], peaks[is_letter]
    if not len(steps):
        return []
    spaces = np.maximum.reduceat(chances[:, SPACE], steps).tolist()
    cuts = [(0, 0), *_spaces(columns[steps].tolist(), spaces, inked, len(strip)), (len(steps), len(inked))]
    tokens = []
    for (first, start), (last, end) in pairwise(cuts):
        codes = best[steps[first:last]].tolist()
        # A letter that was nearly seen, and left out, shows as a step whose likelihood goes to none of these.
        explained = chances[slice(*columns.searchsorted([start, end])), [BLANK, SPACE, *set(codes)]].sum(axis=1)
        confidence = float(explained.min(initial=peaks[first:last].min()))
        choices = [_choices(chances[step], recogniser) for step in steps[first:last] if confidence < CERTAIN]
        tokens.append(Token("".join(recogniser.alphabet[code] for code in codes), start, end, confidence, choices))
    return tokens


def _chances(strip: Pixels, recogniser: Network) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """For each step, the likelihood of each character, and the column of the strip in which it lies."""
    rows = len(strip)
    darkest = strip[rows // 8 : rows - rows // 8].min(axis=0)
    marked = darkest <= strip.max() - FAINT * (strip.max() - darkest.min())
    kept = np.flatnonzero(cv2.dilate(marked.view(np.uint8), np.ones(2 * round(KEPT_PAPER * rows) + 1, np.uint8)))
    steps = max(round(len(kept) * HEIGHT / rows * SQUEEZE / STEP), 3)
    scaled = cv2.resize(strip[:, kept], (steps * STEP, HEIGHT), interpolation=cv2.INTER_CUBIC)
    middles = ((np.arange(steps) + 0.5) * len(kept) / steps).astype(np.intp)
    return recogniser.run(scaled.astype(np.float32) * (2 / WHITE) - 1), kept[middles]


def _spaces(places: list[int], chances: list[float], inked: NDArray[np.bool_], height: int) -> list[tuple[int, int]]:
    """For each space, the index of the letter after it and its middle column, given each letter's column."""
    every = np.arange(len(inked))
    paper = (every - np.maximum.accumulate(np.where(inked, every, 0))).tolist()  # The width of the gap up to there.
    found = []
    for index, (before, after) in enumerate(pairwise(places)):
        widest = max(range(before, after + 1), key=paper.__getitem__)
        gap = min(paper[widest], after - before)
        if any(gap >= width * height and chances[index] >= chance for width, chance in SPACES):
            found.append((index + 1, widest - gap // 2 if gap else (before + after) // 2))
    return found


def _choices(chances: NDArray[np.float32], recogniser: Network) -> dict[str, float]:
    """The recognisers are far too sure of their first choice. The root puts the others on Tesseract's scale."""
    return {recogniser.alphabet[code]: math.sqrt(chances[code]) for code in np.flatnonzero(chances > FAINTEST_CHOICE)}
