"""Which character a glyph's picture shows, by a small neural network that scripts/train_glyphs.py trains.

It sees the directions of the ink's edges on a coarse grid, and how the glyph stands on the baseline.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pagebeam.content.glyph_image import EM, GlyphImage

MODEL = Path(__file__).with_name("glyph_classifier.npz")
OTHER = ""  # The class of icons, and of the scripts that it does not know.
SIDE = 28  # Of the square into which a glyph is scaled, in pixels.
MARGIN = 2
DIRECTIONS = 8
EDGE_GRID, INK_GRID = 6, 8
FAINT = 0.2  # Of the darkest ink. Fainter pixels do not count towards a glyph's box.
LEAST_CHANCE = 1e-5  # Less likely classes are left out of a result.
REMEMBERED = 4096

Floats = NDArray[np.float32]
Chances = dict[str, float]

_seen: dict[GlyphImage, Chances] = {}  # A font's glyphs come again on each page.


def classify(images: Sequence[GlyphImage]) -> list[Chances]:
    """For each picture, which must have ink, the chance of each class, as if all were equally common."""
    if len(_seen) > REMEMBERED:
        _seen.clear()
    if new := [image for image in images if image not in _seen]:
        classes, layers = _model()
        # Double precision keeps a result from depending on the processor, or on what else is in the batch.
        values = features(new, np.float64)
        for weights, biases in layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        scores = values @ layers[-1][0] + layers[-1][1]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        for image, chances in zip(new, odds / odds.sum(axis=1, keepdims=True), strict=True):
            _seen[image] = {classes[at]: float(chances[at]) for at in np.flatnonzero(chances > LEAST_CHANCE)}
    return [_seen[image] for image in images]


def features(images: Sequence[GlyphImage], precision: type = np.float32) -> Floats:
    squares, boxes = zip(*map(_normalised, images), strict=True)
    ink: Floats = np.array(squares, precision)
    down, across = np.gradient(ink, axis=(1, 2))
    strength, angle = np.hypot(across, down), np.arctan2(down, across) * (DIRECTIONS / (2 * np.pi))
    parts = [_pooled(ink, INK_GRID)]
    for direction in range(DIRECTIONS):
        turns = (angle - direction) / DIRECTIONS
        share = np.maximum(1 - DIRECTIONS * np.abs(turns - np.rint(turns)), 0)
        parts.append(3 * np.sqrt(_pooled(strength * share, EDGE_GRID)))
    top, bottom, width, height = np.array(boxes, precision).T
    parts += [_binned(top, -0.1, 1.1, 13), _binned(bottom, -0.5, 0.7, 13), _binned(np.log(width / height), -3, 3, 10)]
    parts += [_binned(np.log(width), -2.8, 0.5, 10), _binned(np.log(height), -2.8, 1.1, 10)]
    return np.hstack(parts).astype(precision)


def _normalised(image: GlyphImage) -> tuple[Floats, tuple[float, ...]]:
    """The ink, scaled into a square so that a narrow glyph stays somewhat narrow; and its box in ems."""
    ink = np.frombuffer(image.ink, np.uint8).reshape(-1, image.width)
    darkest = ink.max()
    rows, columns = (np.flatnonzero(ink.max(axis=axis) > FAINT * darkest) for axis in (1, 0))
    top, height, width = int(rows[0]), int(rows[-1] - rows[0]) + 1, int(columns[-1] - columns[0]) + 1
    tall, wide = (round((SIDE - 2 * MARGIN) * (side / max(height, width)) ** 0.4) for side in (height, width))
    ink = ink[top : top + height, columns[0] : columns[0] + width]
    square = _scaling(height, tall) @ ink @ _scaling(width, wide).T / darkest
    return square, ((image.top - top) / EM, (image.top - top - height) / EM, width / EM, height / EM)


@lru_cache(maxsize=1024)
def _scaling(length: int, scaled: int) -> Floats:
    """The matrix that takes a row of this length to the middle of the square, and blurs it a little."""
    step = scaled / length
    centres = (SIDE - scaled) / 2 + (np.arange(length) + 0.5) * step
    spread = 0.6 * max(1, step)
    weights = np.exp(-0.5 * ((np.arange(SIDE)[:, None] + 0.5 - centres) / spread) ** 2)
    return np.asarray(weights * step / (spread * np.sqrt(2 * np.pi)))


def _pooled(planes: Floats, grid: int) -> Floats:
    weights = _pooling(grid, planes.dtype)
    return np.asarray(weights @ planes @ weights.T).reshape(len(planes), -1)


@cache
def _pooling(grid: int, precision: np.dtype[np.float32]) -> Floats:
    """The matrix that averages a row of the square into so many cells."""
    cell = (SIDE - MARGIN) / grid
    centres = MARGIN / 2 + (np.arange(grid)[:, None] + 0.5) * cell
    weights = np.exp(-2.5 * ((np.arange(SIDE) + 0.5 - centres) / cell) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), precision)


def _binned(values: Floats, low: float, high: float, bins: int) -> Floats:
    places = (np.clip(values, low, high) - low) / (high - low) * (bins - 1)
    return np.asarray(2 * np.maximum(1 - np.abs(places[:, None] - np.arange(bins)), 0))


@cache
def _model() -> tuple[list[str], list[tuple[Floats, Floats]]]:
    """The classes, and each layer's weights and biases. Weights are stored as bytes, with a scale for each column."""
    with np.load(MODEL) as stored:
        count = sum(name.startswith("weights") for name in stored)
        layers = [
            (stored[f"weights{n}"] * stored[f"scales{n}"].astype(float), stored[f"biases{n}"]) for n in range(count)
        ]
        return stored["classes"].tolist(), layers
