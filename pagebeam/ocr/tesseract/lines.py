"""Read lines with the networks of Tesseract's languages, and their doubtful words again in other ways."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

import cv2
import numpy as np

from pagebeam.ocr.image.geometry import WHITE, Pixels
from pagebeam.ocr.image.orientation import X_HEIGHT
from pagebeam.ocr.lines.decoding import Steps, decode
from pagebeam.ocr.lines.finding import TextLine, line_in
from pagebeam.ocr.lines.strips import LineBox, Strip, Token, squeezed
from pagebeam.ocr.lines.vocabulary import Vocabulary
from pagebeam.ocr.lines.words import OcrLine, confidence_of, is_known
from pagebeam.ocr.tesseract.network import STEP, Network

ABOVE, BELOW, BESIDE = 0.55, 0.7, 0.15  # The paper round a line, in ascents. The networks were trained on close cuts.
NEIGHBOURS = 0.18  # The share of that strip's height, at each edge, where only other lines reach.
LEAST_ASCENT = 0.9 * X_HEIGHT
LINE_HEIGHT = 1.3  # In ascents.
KEPT_PAPER = 0.18  # Of a strip's height, on each side of ink. The networks make dashes of wider gaps.
DOUBTFUL = 0.85  # A word with less confidence is read again, with its neighbours.
SHORT_LINE = 3  # Characters. So is a line of no more, since its size is unsure.
NOISE = 0.3  # A line with less confidence is not worth reading again.
SPECKS = 0.5  # A line that is lower than LEAST_ASCENT and has less confidence is dirt, or a row of dashes.
LARGE_ASCENT, SHAPE_LETTERS = 2.2 * X_HEIGHT, 5  # So large and short a line is a shape in a drawing, if it is doubtful.
KNOWN_GAIN, VOTE = 0.3, 0.4  # What it is worth in confidence that a reading is known words, and that another agrees.
# Tesseract's scale of confidence, for a known word and for another: the most, and the factor of the log-likelihood.
KNOWN_SCALE, UNKNOWN_SCALE = (0.97, 0.35), (0.933, 0.79)


def _darkened(strip: Pixels) -> Pixels:
    return cv2.multiply(strip, strip, scale=1 / WHITE)


def _sharpened(strip: Pixels) -> Pixels:
    return _darkened(cv2.addWeighted(strip, 2, cv2.GaussianBlur(strip, (0, 0), 1), -1, 0))


def _padded(strip: Pixels) -> Pixels:
    return _darkened(np.pad(strip, ((len(strip) // 8,) * 2, (0, 0)), constant_values=WHITE))


def _cropped(strip: Pixels) -> Pixels:
    return strip[len(strip) // 8 : -len(strip) // 8]


class View(NamedTuple):
    """A way of showing a strip to a network."""

    change: Callable[[Pixels], Pixels]
    widening: float = 1.0


FIRST = View(_sharpened, 1.05)
OTHERS = (View(_darkened, 1.4), View(_cropped), View(_padded, 1.2))


class Stretch(NamedTuple):
    """Some columns of a strip."""

    strip: Strip
    start: int
    end: int


def read_lines(image: Pixels, lines: list[TextLine], networks: Sequence[Network], words: Vocabulary) -> list[OcrLine]:
    strips = [Strip(image, _box_round(line), NEIGHBOURS) for line in lines]
    first = _first_readings(strips, networks, words)
    runs = [(strip, *run) for strip, tokens in zip(strips, first, strict=True) for run in _runs(tokens)]
    doubted = [Stretch(strip, tokens[0].start, tokens[-1].end) for strip, doubtful, tokens in runs if doubtful]
    again = iter(_readings(doubted, networks, OTHERS, words))
    for strip, doubtful, tokens in runs:
        strip.tokens += _voted(strip, [tokens, *next(again)], words) if doubtful else tokens
    return [
        replace(strip.line(), height=LINE_HEIGHT * line.ascent)
        for strip, line in zip(strips, lines, strict=True)
        if strip.tokens and _is_text(line, strip.tokens)
    ]


def _is_text(line: TextLine, tokens: list[Token]) -> bool:
    if line.ascent >= LARGE_ASCENT and sum(len(token.text) for token in tokens) <= SHAPE_LETTERS:
        return confidence_of(tokens) >= DOUBTFUL
    return line.ascent >= LEAST_ASCENT or confidence_of(tokens) >= SPECKS


def rate_strips(images: list[Pixels], networks: Sequence[Network], words: Vocabulary) -> list[float]:
    strips = [Strip(image, _box_round(line_in(image)), NEIGHBOURS) for image in images]
    return list(map(confidence_of, _first_readings(strips, networks, words)))


def _first_readings(strips: list[Strip], networks: Sequence[Network], words: Vocabulary) -> list[list[Token]]:
    """Each line in the language that reads it best, since most lines are in one."""
    readings = _readings([Stretch(strip, 0, strip.box.width) for strip in strips], networks, [FIRST], words)
    return [max(own, key=confidence_of) for own in readings]


def _box_round(line: TextLine) -> LineBox:
    ascent = max(line.ascent, LEAST_ASCENT)
    top, bottom = round(line.baseline - (1 + ABOVE) * ascent), round(line.baseline + BELOW * ascent)
    width = line.x1 - line.x0 + 2 * round(BESIDE * ascent)
    return LineBox((line.x0 + line.x1) / 2, (top + bottom) / 2, width, bottom - top, math.atan(line.slope))


def _runs(tokens: list[Token]) -> list[tuple[bool, list[Token]]]:
    """Each run of words, and whether it is to be read again."""
    worth = confidence_of(tokens) >= NOISE and all(token.start < token.end for token in tokens)
    short = sum(len(token.text) for token in tokens) <= SHORT_LINE
    poor = [short or (worth and token.confidence < DOUBTFUL) for token in tokens]
    groups = groupby(enumerate(tokens), lambda pair: any(poor[max(pair[0] - 1, 0) : pair[0] + 2]))
    return [(doubtful, [token for _, token in group]) for doubtful, group in groups]


def _readings(
    stretches: list[Stretch], networks: Sequence[Network], views: Sequence[View], words: Vocabulary
) -> list[list[list[Token]]]:
    """For each stretch, its words as each network reads them in each view."""
    readings: list[list[list[Token]]] = [[] for _ in stretches]
    for network in networks:
        shown = [
            (index, *squeezed(view.change(strip.pixels[:, start:end]), network.height, STEP, view.widening, KEPT_PAPER))
            for index, (strip, start, end) in enumerate(stretches)
            for view in views
        ]
        for (index, _, columns), chances in zip(shown, network.run([pixels for _, pixels, _ in shown]), strict=True):
            strip, start, end = stretches[index]
            steps = Steps(chances, columns)
            tokens = decode(steps, network.alphabet, strip.inked[start:end], strip.box.height, words)
            readings[index].append([_rated(token.moved(start), words) for token in tokens])
    return readings


def _rated(token: Token, words: Vocabulary) -> Token:
    """With the confidence that Tesseract gives such a word."""
    most, slope = KNOWN_SCALE if is_known(token.text, words.is_word) else UNKNOWN_SCALE
    return token._replace(confidence=max(most + slope * math.log(max(token.confidence, 1e-9)), 0))


def _voted(strip: Strip, readings: list[list[Token]], words: Vocabulary) -> list[Token]:
    """Of several readings of a stretch, the best for each part between the spaces that all have."""
    if len(readings := [reading for reading in readings if reading]) < 2:
        return readings[0] if readings else []
    ink = [0, *np.cumsum(strip.inked).tolist()]  # All columns of one gap have the same ink before them.
    cuts = sorted(set.intersection(*({ink[token.end] for token in reading} for reading in readings)))
    tokens: list[Token] = []
    for start, end in pairwise([-1, *cuts]):
        rivals = [[token for token in reading if start < ink[token.end] <= end] for reading in readings]
        tokens += max(rivals, key=partial(_merit, rivals=rivals, words=words))
    return tokens


def _merit(tokens: list[Token], rivals: list[list[Token]], words: Vocabulary) -> float:
    texts = [token.text for token in tokens]
    votes = sum(confidence_of(rival) for rival in rivals if [token.text for token in rival] == texts)
    lettered = [token for token in tokens if any(map(str.isalnum, token.text))]
    known = all(words.listed(token.text, starts_line=not token.start) > 0 for token in lettered)
    return confidence_of(tokens) + VOTE * votes + KNOWN_GAIN * known
