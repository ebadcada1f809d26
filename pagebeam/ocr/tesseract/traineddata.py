"""Reads the parts of a language's .traineddata file, as Tesseract 4 and 5 write them."""

import io
import struct
from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple


class Part(IntEnum):
    """Places in the file's table of contents."""

    NETWORK = 17
    WORDS = 19
    ALPHABET = 21
    CODES = 22


class Weights(NamedTuple):
    """A matrix with a row for each output, and the biases in its last column."""

    rows: int
    numbers: bytes  # Doubles; or if there are `scales`, signed bytes.
    scales: bytes  # A double for each row.


class Layer(NamedTuple):
    kind: str  # Tesseract's name for it.
    sizes: tuple[int, ...] = ()
    weights: tuple[Weights, ...] = ()


_CONTAINERS = {"Series", "XYTranspose", "RTLReversed"}
_SIZE_COUNTS = {"Input": 5, "Convolve": 2, "Maxpool": 2, "LSTM": 1, "SummLSTM": 1, "Tanh": 0, "Softmax": 0}
_MATRIX_COUNTS = {"LSTM": 4, "SummLSTM": 4, "Tanh": 1, "Softmax": 1}
_OWN_LEARNING_RATES = 64  # A container's flag.
_BYTES, _DOUBLES = 1, 128  # A matrix's flags.


def parts_of(file: Path) -> dict[int, bytes]:
    """Nothing if the file is not in the usual form, as when it is a zip archive."""
    data = file.read_bytes()
    try:
        starts = struct.unpack_from(f"<{struct.unpack_from('<I', data)[0]}q", data, 4)
    except struct.error:
        return {}
    places = [place for place, start in enumerate(starts) if start > 0]
    spans = pairwise([*(starts[place] for place in places), len(data)])
    return {place: data[start:end] for place, (start, end) in zip(places, spans, strict=True)}


def letters_of(alphabet: bytes) -> list[str]:
    """The first is the space, and the next two are no letters."""
    return [" ", *(line.split(" ")[0] for line in alphabet.decode().rstrip("\n").split("\n")[2:])]


def codes_of(codes: bytes) -> list[tuple[int, ...]]:
    """For each letter, the outputs of the network that spell it. Most alphabets have one for each."""
    stream = io.BytesIO(codes)
    return [_read(stream, f"{_read(stream, 'xI')[0]}i") for _ in range(_read(stream, "I")[0])]


def layers_of(network: bytes) -> list[Layer]:
    """In order, each container before its members. Empty if it has a layer that is not known here."""
    try:
        return list(_layers(io.BytesIO(network)))
    except (KeyError, ValueError, struct.error):
        return []


def _layers(stream: io.BytesIO) -> Iterator[Layer]:
    kind = stream.read(_read(stream, "xI")[0]).decode()
    flags, name_length = _read(stream, "2xI12xI")
    stream.read(name_length)
    if kind in _CONTAINERS:
        yield Layer(kind)
        for _ in range(_read(stream, "I")[0]):
            yield from _layers(stream)
        if flags & _OWN_LEARNING_RATES:
            stream.read(4 * _read(stream, "I")[0])
    else:
        sizes = _read(stream, f"{_SIZE_COUNTS[kind]}i")
        yield Layer(kind, sizes, tuple(_weights(stream) for _ in range(_MATRIX_COUNTS.get(kind, 0))))


def _weights(stream: io.BytesIO) -> Weights:
    flags, rows, columns = _read(stream, "BII")
    if not flags & _DOUBLES:
        raise ValueError("The matrix is in an older form")
    if flags & _BYTES:
        return Weights(rows, stream.read(1 + rows * columns)[1:], stream.read(8 * _read(stream, "I")[0]))
    return Weights(rows, stream.read(8 + 8 * rows * columns)[8:], b"")


def _read(stream: io.BytesIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack(f"<{layout}", stream.read(struct.calcsize(f"<{layout}")))
