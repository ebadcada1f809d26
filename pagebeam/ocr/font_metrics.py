"""The size and weight of text that OCR read. Layout compares them between lines, so they must be steady."""

from collections import Counter
from statistics import fmean

import numpy as np

from pagebeam.ocr.image.geometry import WHITE, Pixels
from pagebeam.ocr.lines.words import OcrLine, OcrWord

ASCENT = 0.72  # Of capitals, digits and ascenders, in ems.
LINE_HEIGHT = 0.93  # From descenders to ascenders, in ems.
SAME_SIZE = 0.1  # Measured sizes that differ by a smaller share are one size.
SAME_SIZE_SHORT = 0.17  # The same for a short line, whose size is less certain.
FEW_WORDS = 2  # The most words in a short line.
BOLD = 1.17  # Bold stems are this many times as thick as those of the body text.
WEIGHT_GROWTH = 0.8  # Stems thicken with this power of the font's size.
THINNEST = 0.9  # Below this share of the body's size, stems get no thinner: small type is drawn sturdier.
STEM_EDGE = 0.4  # Of the line's darkest ink.


def measure_lines(lines: list[OcrLine], image: Pixels) -> list[tuple[float, bool]]:
    """Each line's size in pixels, and whether it is bold."""
    if not lines:
        return []
    sizes = _steady_sizes(lines)
    counts = [len(line.words) for line in lines]
    floor = THINNEST * np.median(np.repeat(sizes, counts))
    weights = [_stroke(line.words, image) for line in lines] / np.maximum(sizes, floor) ** WEIGHT_GROWTH
    usual = np.median(np.repeat(weights, counts))
    return [(size, bool(weight > BOLD * usual)) for size, weight in zip(sizes, weights, strict=True)]


def _steady_sizes(lines: list[OcrLine]) -> list[float]:
    """Each line's size, rounded to a more common size if one is near."""
    measured = [_size(line) for line in lines]
    use: Counter[int] = Counter()
    for line, size in zip(lines, measured, strict=True):
        use[round(size)] += sum(len(word.text) for word in line.words)
    sizes: list[float] = []
    for size in sorted(use, key=lambda size: -(use[size - 1] + 2 * use[size] + use[size + 1])):
        if all(abs(size - common) > SAME_SIZE * common for common in sizes):
            sizes.append(max(size, 1))
    steady = []
    for line, own in zip(lines, measured, strict=True):
        reach = SAME_SIZE_SHORT if len(line.words) <= FEW_WORDS else SAME_SIZE
        steady.append(next((size for size in sizes if abs(round(own) - size) <= reach * size), max(own, 1)))
    return steady


def _size(line: OcrLine) -> float:
    if line.turn % 2:
        return max(word.x1 - word.x0 for word in line.words)
    ascents = sorted(word.baseline - word.top for word in line.words if _is_tall(word.text))
    if not ascents:
        return line.height / LINE_HEIGHT
    quarter = (len(ascents) + 1) // 4
    return fmean(ascents[quarter : len(ascents) - quarter]) / ASCENT


def _is_tall(text: str) -> bool:
    return any(letter in "bdfhkl" or letter.isupper() or letter.isdigit() for letter in text)


def _stroke(words: list[OcrWord], image: Pixels) -> float:
    """The thickness of stems: the usual ink in one crossing of a stroke, which blur spreads but does not change."""
    areas = [image[max(int(w.top), 0) : int(w.bottom), max(int(w.x0) - 2, 0) : int(w.x1) + 2] for w in words]
    darkness = WHITE - np.concatenate([area.ravel() for area in areas])
    darkest = np.cumsum(np.bincount(darkness)).searchsorted(0.99 * len(darkness))
    ink = darkness / max(int(darkest), 1)  # Grey counts as black.
    valleys = 1 + np.flatnonzero((ink[1:-1] < STEM_EDGE) & (ink[1:-1] <= ink[:-2]) & (ink[1:-1] < ink[2:]))
    if not len(valleys):
        return 0.0
    crossings = np.add.reduceat(ink, valleys)[np.maximum.reduceat(ink, valleys) > STEM_EDGE]
    return float(np.median(crossings)) if len(crossings) else 0.0
