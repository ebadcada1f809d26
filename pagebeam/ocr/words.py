"""The lines and words that an OCR engine gives, in the pixels of the image that it read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf

GOOD_READING = 0.8  # Mean confidence. Clean print gives 0.9 or more, and text upside down under 0.6.
KNOWN_WORD = 0.94  # A word with less is doubtful. Tesseract gives as much only to a clear word in its dictionary.


@dataclass(slots=True)
class OcrWord:
    text: str
    x0: float
    top: float
    x1: float
    bottom: float
    baseline: float
    confidence: float  # From 0 to 1.
    choices: Sequence[dict[str, float]] = ()  # For each character of a doubtful word, its candidates' confidences.


@dataclass(slots=True)
class OcrLine:
    words: list[OcrWord]
    height: float  # From descenders to ascenders, whether or not the line has any.
    turn: int = 0  # Quarter turns clockwise.


def words_of(lines: list[OcrLine]) -> list[OcrWord]:
    return [word for line in lines for word in line.words]


def confidence_of(words: list[OcrWord]) -> float:
    """The mean over characters; 0 without any."""
    return sum(word.confidence * len(word.text) for word in words) / max(sum(len(word.text) for word in words), 1)


def better_words(first: list[OcrWord], second: list[OcrWord]) -> list[OcrWord]:
    """Of two readings of one line, the better for each stretch between the spaces that both have."""
    both = sorted([*((word, 0) for word in first), *((word, 1) for word in second)], key=lambda pair: pair[0].x0)
    stretches: list[tuple[list[OcrWord], list[OcrWord]]] = []
    reach = -inf
    for word, reading in both:
        if word.x0 >= reach:
            stretches.append(([], []))
        stretches[-1][reading].append(word)
        reach = max(reach, word.x1)
    return [word for stretch in stretches for word in max(stretch, key=confidence_of)]


def filter_words(lines: list[OcrLine], wanted: Iterable[bool]) -> list[OcrLine]:
    """The lines with the words that are `wanted`, one flag for each."""
    flags = iter(wanted)
    thinned = [replace(line, words=[word for word in line.words if next(flags)]) for line in lines]
    return [line for line in thinned if line.words]
