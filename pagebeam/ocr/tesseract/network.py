"""Runs a language's own network on all the lines of a page at once.

Tesseract's library takes one column of one line at a time. With many side by side, the same sums are products of large
matrices, at a fraction of the cost. Arrays are indexed by step, feature and lane; a lane holds lines end to end.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pagebeam.ocr.image.geometry import WHITE, Pixels
from pagebeam.ocr.lines.decoding import Alphabet
from pagebeam.ocr.tesseract.traineddata import Layer, Part, Weights, codes_of, layers_of, letters_of, parts_of

Floats = NDArray[np.float32]

# The layers of Tesseract's published models: a convolution, an LSTM down each column, and three LSTMs along the line.
DESIGN = "Series Input Series Convolve Tanh Maxpool XYTranspose SummLSTM LSTM RTLReversed LSTM LSTM Softmax"
SIZES = {"Convolve": (1, 1), "Maxpool": (3, 3)}
SCRIPTS = ("LATIN", "GREEK", "CYRILLIC")  # Their letters stand on a baseline, from left to right.
STEP = 3  # Pixels each way that are pooled. It is also the side of the convolution.
# Tesseract fills the rows above and below a strip with noise. Its networks were trained so, and with paper there they
# lose decimal points, among other things. This pattern gives the convolution's filters the noise's mean effect.
BORDER = (0.0, -0.5, 0.5)
COLUMNS_AT_ONCE = 256  # Their sums fit in the processor's cache.
SPACES = ((0.0, 0.5), (0.11, 0.2), (0.2, 0.03), (0.4, 0.0))  # See `Alphabet.spaces`.
STEPS_AT_ONCE = 30_000  # About a dense page, in some 60 MB.


class Lstm:
    def __init__(self, layer: Layer) -> None:
        cell, *gates = map(_matrix, layer.weights)
        self._size = len(cell)
        # With these factors, one exponential of the sums serves both tanh and the gates' sigmoids.
        self._weights = -np.vstack([2 * cell, *gates])

    def run(self, inputs: Floats, inside: Floats | None = None) -> Floats:
        """The outputs at each step. A lane starts afresh after each step at which `inside` is 0."""
        steps, features, lanes = inputs.shape
        outputs, state = np.empty((steps, self._size, lanes), np.float32), np.zeros((self._size, lanes), np.float32)
        source, sums = np.zeros((self._weights.shape[1], lanes), np.float32), np.empty((4, *state.shape), np.float32)
        source[-1], last, flat = 1, source[features:-1], sums.reshape(-1, lanes)
        cell, admit, forget, emit = sums  # Each comes to hold 1 over its sigmoid.
        for step in range(steps):
            source[:features] = inputs[step]
            _one_plus_exp(np.matmul(self._weights, source, out=flat))
            state /= forget
            state += _gated_tanh(cell, admit)
            if inside is not None:
                state *= inside[step]
            outputs[step] = last[:] = _gated_tanh(_one_plus_exp(np.multiply(state, -2, out=cell)), emit)
        return outputs


def _one_plus_exp(values: Floats) -> Floats:
    cv2.exp(values, values)  # It is three times as fast as NumPy's, and seven times as fast as tanh.
    values += 1
    return values


def _gated_tanh(values: Floats, gate: Floats | float) -> Floats:
    """tanh(x) / gate, in place of 1 + exp(-2x)."""
    np.divide(2, values, out=values)
    values -= 1
    values /= gate
    return values


class Network:
    def __init__(self, layers: list[Layer], alphabet: Alphabet) -> None:
        convolution, columns, forth, back, again, softmax = (layer for layer in layers if layer.weights)
        self.height, self.alphabet = layers[1].sizes[1], alphabet
        self._filters = _shifted_filters(_matrix(*convolution.weights))
        self._columns, self._forth, self._back, self._again = map(Lstm, (columns, forth, back, again))
        self._softmax = _matrix(*softmax.weights)

    def run(self, strips: list[Pixels]) -> Iterator[Floats]:
        """For each strip of its `height`, the likelihood of each of the alphabet at every STEP pixels."""
        batches = np.cumsum([strip.shape[1] for strip in strips]) // (STEP * STEPS_AT_ONCE)
        for _, batch in groupby(zip(batches, strips, strict=True), itemgetter(0)):
            yield from self._run_batch([strip for _, strip in batch])

    def _run_batch(self, strips: list[Pixels]) -> Iterator[Floats]:
        lengths = [strip.shape[1] // STEP for strip in strips]
        joined = np.hstack([_normalised(strip[:, : STEP * n]) for strip, n in zip(strips, lengths, strict=True)])
        columns = np.split(self._column_features(joined), np.cumsum(lengths[:-1], dtype=int))
        places = _packed(lengths)
        shape = max(lengths), max(lane for _, lane in places) + 1
        values, inside = np.zeros((shape[0], columns[0].shape[1], shape[1]), np.float32), np.zeros(shape, np.float32)
        for (steps, lane), own in zip(places, columns, strict=True):
            values[steps, :, lane], inside[steps, lane] = own, 1
        values = self._back.run(self._forth.run(values, inside)[::-1], inside[::-1])[::-1]
        scores = self._softmax[:, :-1] @ self._again.run(values, inside) + self._softmax[:, -1:]
        scores -= scores.max(axis=1, keepdims=True)
        for steps, lane in places:
            chances = cv2.exp(np.ascontiguousarray(scores[steps, :, lane]))
            yield chances / chances.sum(axis=1, keepdims=True)

    def _column_features(self, image: Floats) -> Floats:
        """What the layers up to the first LSTM make of each STEP columns. All blank ones give the same."""
        padded = np.pad(image, 1, mode="edge")
        padded[[0, -1]] = np.tile(BORDER, padded.shape[1])[: padded.shape[1]]
        windows = sliding_window_view(padded, (STEP + 2, STEP + 2))[::STEP, ::STEP]
        darkest = cv2.erode(image.min(axis=0), np.ones(STEP + 2, np.uint8)).ravel()[1::STEP]
        blank = darkest >= 1
        sources = np.where(blank, blank.argmax(), np.arange(len(blank)))
        wanted, copies = np.unique(sources, return_inverse=True)
        found = []
        for chosen in np.array_split(wanted, len(wanted) // COLUMNS_AT_ONCE + 1):
            patches = windows[:, chosen].transpose(0, 2, 3, 1).reshape(len(windows), -1, len(chosen))
            sums = [(self._filters[:, :-1] @ row).reshape(STEP**2, -1, len(chosen)).max(axis=0) for row in patches]
            pooled = np.array(sums) + self._filters[: len(sums[0]), -1:]
            features = _gated_tanh(_one_plus_exp(-2 * pooled.reshape(-1, len(chosen))), 1)
            found.append(self._columns.run(features.reshape(pooled.shape))[-1].T)
        return np.vstack(found)[copies]


def _normalised(strip: Pixels) -> Floats:
    """From -1 for the usual ink to 1 for the usual paper, as Tesseract takes them from the middle row."""
    row = strip[len(strip) // 2]
    before, level, after = row[:-2], row[1:-1], row[2:]
    low, high = np.minimum(before, after), np.maximum(before, after)
    inks, papers = np.sort(level[(level <= low) & (level < high)]), np.sort(level[(level >= high) & (level > low)])
    black = float(inks[len(inks) // 4] if len(inks) else 0)
    white = float(papers[-1 - len(papers) // 4] if len(papers) else WHITE)
    return ((strip.astype(np.float32) - black) * (2 / max(white - black, 1)) - 1).clip(-1, 1)


def _packed(lengths: list[int]) -> list[tuple[slice, int]]:
    """The steps and the lane of each line, in few lanes as long as the longest, with a step between two lines."""
    places, used, room = {}, [0], max(lengths)
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        lane = next((lane for lane, taken in enumerate(used) if taken + lengths[index] <= room), len(used))
        used += [0] * (lane == len(used))
        places[index] = slice(used[lane], used[lane] + lengths[index]), lane
        used[lane] += lengths[index] + 1
    return [places[index] for index in range(len(lengths))]


def _matrix(weights: Weights) -> Floats:
    numbers = np.frombuffer(weights.numbers, np.int8 if weights.scales else np.float64).reshape(weights.rows, -1)
    scales = np.frombuffer(weights.scales)[:, None] if weights.scales else 1
    return (numbers.astype(np.float64) * scales).astype(np.float32)


def _shifted_filters(filters: Floats) -> Floats:
    """The filters at each of the places that are pooled, over the one window that holds them all."""
    kernels = filters[:, :-1].reshape(-1, STEP, STEP).transpose(0, 2, 1)
    shifted = [np.pad(kernels, ((0, 0), (y, 2 - y), (x, 2 - x))) for y in range(STEP) for x in range(STEP)]
    return np.hstack([np.reshape(shifted, (STEP**2 * len(filters), -1)), np.tile(filters[:, -1:], (STEP**2, 1))])


@lru_cache(maxsize=8)
def network_of(file: Path) -> Network | None:
    """None unless it has the usual design, and an output for each letter of one of the SCRIPTS."""
    parts = parts_of(file)
    layers = layers_of(parts.get(Part.NETWORK, b""))
    usual = all(layer.sizes == SIZES.get(layer.kind, layer.sizes) for layer in layers)
    if not usual or " ".join(layer.kind for layer in layers) != DESIGN or Part.CODES not in parts:
        return None
    letters, codes = letters_of(parts[Part.ALPHABET]), codes_of(parts[Part.CODES])
    names = [unicodedata.name(letter[0], "") for letter in letters if letter.isalpha()]
    if any(len(code) != 1 for code in codes) or 2 * sum(name.startswith(SCRIPTS) for name in names) < len(names):
        return None
    spelt = {code: letter for (code,), letter in zip(codes[3:], letters[3:], strict=True)} | {0: " "}
    if "μ" in letters:  # Greek has the sign for micro too, which looks the same.
        spelt = {code: letter.replace("\N{MICRO SIGN}", "μ") for code, letter in spelt.items()}
    characters = [spelt.get(code, "") for code in range(layers[-1].weights[0].rows)]
    return Network(layers, Alphabet(characters, characters.index(""), 0, SPACES))
