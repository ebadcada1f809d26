# cython: infer_types=True, cdivision=True
"""Which character a glyph's picture shows, by a small neural network that scripts/train_glyphs.py trains.

It sees the directions of the ink's edges on a coarse grid, and how the glyph stands on the baseline. The sums are
loops of its own, because NumPy takes as long to import as these take for hundreds of glyphs.
"""

from functools import cache, lru_cache
from pathlib import Path

import cython
from cython.cimports.libc.math import atan2, exp, log, pi, sqrt
from msgspec import Struct, msgpack

from pagebeam.content.glyph_image import EM, GlyphImage

MODEL = Path(__file__).with_name("glyph_classifier.msgpack")
SIDE = cython.declare(cython.int, 28)  # Of the square into which a glyph is scaled, in pixels.
MARGIN = 2
DIRECTIONS = cython.declare(cython.int, 8)
EDGE_GRID, INK_GRID = 6, 8
FAINT = 0.2  # Of the darkest ink. Fainter pixels do not count towards a glyph's box.
BELL_REACH = 6
FLAT = cython.declare(cython.double, 1e-6)  # A slope that is not worth its angle.
LEAST_CHANCE = cython.declare(cython.double, 1e-5)  # Less likely classes are left out of a result.


class Layer(Struct):
    weights: bytes  # Signed, with a row for each input.
    scales: list[float]  # Of each column.
    biases: list[float]


class Model(Struct):
    classes: list[str]
    layers: list[Layer]


@cython.final
@cython.cclass
class _Matrix:
    rows: cython.int
    columns: cython.int
    cells: cython.p_float  # Row by row.
    memory: bytearray

    def __init__(self, rows: cython.int, columns: cython.int) -> None:
        self.rows, self.columns = rows, columns
        self.memory = bytearray(rows * columns * cython.sizeof(cython.float))
        self.cells = cython.cast(cython.p_float, cython.cast(cython.p_char, self.memory))

    @cython.cfunc
    def values(self) -> list[float]:
        return [self.cells[at] for at in range(self.rows * self.columns)]


@lru_cache(maxsize=4096)  # A font's glyphs come again on each page.
def classify(image: GlyphImage) -> dict[str, float]:
    """The chance of each class, as if all were equally common. The picture must have ink."""
    model, scores = _model(), features(image)
    for layer in model.layers:
        scores = _outputs(layer, scores, layer is not model.layers[-1])
    best: float = max(scores)
    odds = [exp(score - best) for score in scores]
    total: float = sum(odds)
    return {model.classes[at]: odds[at] / total for at in range(len(odds)) if odds[at] > LEAST_CHANCE * total}


@cache
def _model() -> Model:
    return msgpack.decode(MODEL.read_bytes(), type=Model)


@cython.cfunc
def _outputs(layer: Layer, inputs: list[float], is_hidden: cython.bint) -> list[float]:
    scales: list[float] = layer.scales
    biases: list[float] = layer.biases
    packed: bytes = layer.weights
    count, result = len(scales), _Matrix(1, len(scales))
    weights, sums = cython.cast(cython.p_schar, cython.cast(cython.p_char, packed)), result.cells
    for row in range(len(inputs)):
        value: cython.float = inputs[row]
        for at in range(count if value else 0):
            sums[at] += value * weights[row * count + at]
    for at in range(count):
        value = sums[at] * cython.cast(cython.double, scales[at]) + cython.cast(cython.double, biases[at])
        sums[at] = 0 if is_hidden and value < 0 else value
    return result.values()


def features(image: GlyphImage) -> list[float]:
    ink: _Matrix
    ink, first_row = _cropped(image)
    longest = max(ink.rows, ink.columns)
    square = _resampled(ink, _scaling(ink.rows, longest), _scaling(ink.columns, longest))
    values = _resampled(square, _pooling(INK_GRID), _pooling(INK_GRID)).values()
    for edges in _edges(square):
        values += [3 * sqrt(value) for value in _resampled(edges, _pooling(EDGE_GRID), _pooling(EDGE_GRID)).values()]
    top, bottom = (image.top - first_row) / EM, (image.top - first_row - ink.rows) / EM
    width, height = ink.columns / EM, ink.rows / EM
    values += _binned(top, -0.1, 1.1, 13) + _binned(bottom, -0.5, 0.7, 13) + _binned(log(width / height), -3, 3, 10)
    return values + _binned(log(width), -2.8, 0.5, 10) + _binned(log(height), -2.8, 1.1, 10)


@cython.cfunc
def _cropped(image: GlyphImage) -> tuple[_Matrix, int]:
    """The ink in the glyph's box, from 0 to 1, and the picture's row in which that begins."""
    pixels: bytes = image.ink
    width: cython.Py_ssize_t = image.width
    shades = cython.cast(cython.p_uchar, pixels)
    darkest = 0.0
    for at in range(len(pixels)):
        darkest = max(darkest, shades[at])
    faint: float = FAINT * darkest
    left, top, right, bottom = width, len(pixels), 0, 0
    for at in range(len(pixels)):
        if shades[at] > faint:
            left, right = min(left, at % width), max(right, at % width + 1)
            top, bottom = min(top, at // width), at // width + 1
    ink = _Matrix(bottom - top, right - left)
    for row in range(ink.rows):
        for column in range(ink.columns):
            ink.cells[row * ink.columns + column] = shades[(top + row) * width + left + column] / darkest
    return ink, top


@cython.cfunc
def _resampled(plane: _Matrix, down: _Matrix, across: _Matrix) -> _Matrix:
    """`down` has the share of each old row in each new one, and `across` the same for columns."""
    return _product(_product(down, plane, True), across, False)


@cython.cfunc
def _product(first: _Matrix, second: _Matrix, is_transposed: cython.bint) -> _Matrix:
    """The first, or its transpose, times the second."""
    result = _Matrix(first.columns if is_transposed else first.rows, second.columns)
    count = second.columns
    for row in range(result.rows):
        sums = cython.address(result.cells[row * count])
        for inner in range(second.rows):
            value = first.cells[inner * first.columns + row if is_transposed else row * first.columns + inner]
            factors = cython.address(second.cells[inner * count])
            for column in range(count if value else 0):
                sums[column] += value * factors[column]
    return result


@cython.cfunc
def _edges(square: _Matrix) -> list[_Matrix]:
    """For each direction, how steeply the ink rises that way. A slope is shared between the two nearest."""
    planes: list[_Matrix] = [_Matrix(SIDE, SIDE) for _ in range(DIRECTIONS)]
    for row in range(SIDE):
        for column in range(SIDE):
            at = row * SIDE + column
            down, across = _slope(square, at, row, SIDE), _slope(square, at, column, 1)
            strength: float = sqrt(down * down + across * across)
            if strength > FLAT:
                angle: float = DIRECTIONS * (1 + atan2(down, across) * (0.5 / pi))
                before = cython.cast(cython.int, angle)
                planes[before % DIRECTIONS].cells[at] = strength * (before + 1 - angle)
                planes[(before + 1) % DIRECTIONS].cells[at] = strength * (angle - before)
    return planes


@cython.cfunc
@cython.inline
def _slope(square: _Matrix, at: cython.int, place: cython.int, step: cython.int) -> float:
    """Along the row or column whose cells are `step` apart, and in which this one has that place."""
    before: cython.int = place > 0
    after: cython.int = place < SIDE - 1
    rise: float = square.cells[at + after * step] - square.cells[at - before * step]
    return rise / 2 if before and after else rise


@lru_cache(maxsize=1024)
def _scaling(length: int, longest: int) -> _Matrix:
    """Takes a side to the middle of the square, and blurs it a little. A narrow glyph stays somewhat narrow."""
    scaled: float = round((SIDE - 2 * MARGIN) * (length / longest) ** 0.4)
    step: float = scaled / length
    spread, weights = 0.6 * max(1.0, step), _Matrix(length, SIDE)
    for at in range(weights.rows * SIDE):
        distance = (at % SIDE + 0.5 - (SIDE - scaled) / 2 - (at // SIDE + 0.5) * step) / spread
        weights.cells[at] = _bell(distance) * step / (spread * sqrt(2 * pi))
    return weights


@cache
def _pooling(grid: int) -> _Matrix:
    """Averages a side of the square into so many cells."""
    cell, weights = (SIDE - MARGIN) / grid, _Matrix(SIDE, grid)
    for column in range(weights.columns):
        shares = [_bell(sqrt(5) * ((row + 0.5 - MARGIN / 2) / cell - column - 0.5)) for row in range(SIDE)]
        for row in range(SIDE):
            weights.cells[row * weights.columns + column] = shares[row] / sum(shares)
    return weights


@cython.cfunc
def _bell(deviations: float) -> float:
    """It ends at 0, since processors are slow on very small numbers."""
    height: float = exp(-0.5 * deviations * deviations) if abs(deviations) < BELL_REACH else 0
    return height


@cython.cfunc
def _binned(value: float, low: float, high: float, bins: cython.int) -> list[float]:
    place = (min(max(value, low), high) - low) / (high - low) * (bins - 1)
    return [2 * max(1 - abs(place - at), 0.0) for at in range(bins)]
