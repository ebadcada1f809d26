"""The lines and words that an OCR engine gives, in the pixels of the image that it read."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

IsWord = Callable[[str], bool]

GOOD_READING = 0.8  # Mean confidence. Clean print gives 0.9 or more, and text upside down under 0.6.
KNOWN_WORD = 0.94  # A word with less is doubtful. Tesseract gives as much only to a clear word in its dictionary.
_RUN = re.compile(r"[^\W_]+(?:['’][a-z]+)?")


class Reading(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def confidence(self) -> float: ...


@dataclass(slots=True)
class OcrWord:
    text: str
    x0: float
    top: float
    x1: float
    bottom: float
    baseline: float
    confidence: float  # From 0 to 1.


@dataclass(slots=True)
class OcrLine:
    words: list[OcrWord]
    height: float  # From descenders to ascenders, whether or not the line has any.
    turn: int = 0  # Quarter turns clockwise.


def words_of(lines: list[OcrLine]) -> list[OcrWord]:
    return [word for line in lines for word in line.words]


def confidence_of(words: Sequence[Reading]) -> float:
    """The mean over characters; 0 without any."""
    return sum(word.confidence * len(word.text) for word in words) / max(sum(len(word.text) for word in words), 1)


def is_known(text: str, is_word: IsWord) -> bool:
    """Whether all between its punctuation is numbers, and words of the language with their capitals in order."""
    runs = _RUN.findall(text.replace("’", "'"))
    return all(run.isdigit() or (is_word(run) and (run.isupper() or run[1:] == run[1:].lower())) for run in runs)


def filter_words(lines: list[OcrLine], wanted: Iterable[bool]) -> list[OcrLine]:
    """The lines with the words that are `wanted`, one flag for each."""
    flags = iter(wanted)
    thinned = [replace(line, words=[word for word in line.words if next(flags)]) for line in lines]
    return [line for line in thinned if line.words]
