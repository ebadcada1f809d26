"""Drop the words whose confidence is too low for where they stand. OCR finds letters in any picture or speck."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.image.geometry import boxes_of, centred_in
from pagebeam.ocr.image.orientation import X_HEIGHT
from pagebeam.ocr.image.segmentation import Segmentation
from pagebeam.ocr.lines.words import OcrLine, OcrWord, confidence_of, filter_words, words_of

PHRASE_GAP = 2.5 * X_HEIGHT  # Wider than a space.
FRAGMENT_LETTERS = 3  # A phrase with fewer letters and digits is a fragment.
SCRAP_LETTERS = 6  # A phrase with no more, left or right of all the clear text, is a scrap: dirt, or the facing page.
DIRTY_MARGINS = 2  # With so many scraps that are no numbers, those that look like numbers are probably dirt too.
CHANCE, CHANCE_LETTERS = 0.2, 4  # Of what is read in grain, this share may pass by chance, in words so short.
# The confidence that is needed by:
CLEAR = 0.85  # A word that shows how far the text reaches, and a number in a dirty margin.
IN_PICTURE = 0.75  # A phrase in a picture or among dirt, and a number in a clean margin.
STRAY = 0.5  # A phrase where segmentation found no text.
FRAGMENT = 0.4  # A fragment with a digit or a capital. It may be a page number or a short cell, or only a speck.
SIGN = 0.85  # Any other fragment, since dirt is read as such signs.
_SENSE = re.compile(r"[^\W_]|[-–—•*$€£¥%+=<>&§✓]")  # Without one of these, a fragment is a speck or a piece of a rule.


class _Phrase(NamedTuple):
    """Words with no wide gap between them, and for each, whether segmentation puts it in text, a picture or dirt."""

    words: list[OcrWord]
    in_text: NDArray[np.bool_]
    in_picture: NDArray[np.bool_]
    in_clutter: NDArray[np.bool_]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)


def confident_lines(lines: list[OcrLine], segments: Segmentation) -> list[OcrLine]:
    """The lines without the words that OCR made of pictures and dirt."""
    words, phrases = words_of(lines), list(_phrases(lines, segments))
    clear = [word for word in words if not _is_fragment(word.text) and word.confidence >= CLEAR]
    left = min((word.x0 for word in clear), default=0) - PHRASE_GAP
    right = max((word.x1 for word in clear), default=np.inf) + PHRASE_GAP
    scraps = [len(p.text) <= SCRAP_LETTERS and (p.words[-1].x1 < left or p.words[0].x0 > right) for p in phrases]
    dirt = sum(is_scrap and not phrase.text[0].isdigit() for phrase, is_scrap in zip(phrases, scraps, strict=True))
    wanted: list[bool] = []
    for phrase, is_scrap in zip(phrases, scraps, strict=True):
        least = _least_for_scrap(phrase, dirty=dirt >= DIRTY_MARGINS) if is_scrap else _least_for(phrase)
        passes = confidence_of(phrase.words) >= least
        places = zip(phrase.words, phrase.in_picture, strict=True)
        wanted += [passes and (not in_picture or word.confidence >= IN_PICTURE) for word, in_picture in places]
    kept = filter_words(lines, wanted)
    return [] if _passed_by_chance(words_of(kept), words) else kept


def _phrases(lines: list[OcrLine], segments: Segmentation) -> Iterator[_Phrase]:
    boxes, done = boxes_of(words_of(lines)), 0
    places = np.array([centred_in(boxes, areas) for areas in (segments.text, segments.pictures, segments.clutter)])
    for words in (line.words for line in lines):
        breaks = [index for index in range(1, len(words)) if words[index].x0 - words[index - 1].x1 > PHRASE_GAP]
        for start, end in pairwise([0, *breaks, len(words)]):
            yield _Phrase(words[start:end], *places[:, done + start : done + end])
        done += len(words)


def _least_for_scrap(phrase: _Phrase, *, dirty: bool) -> float:
    """Only the number of a page or a line belongs in the margin."""
    if phrase.in_clutter.all() or not phrase.text[0].isdigit():
        return np.inf
    return CLEAR if dirty else IN_PICTURE


def _least_for(phrase: _Phrase) -> float:
    if _is_fragment(text := phrase.text):
        if phrase.in_clutter.all() or not _SENSE.search(text):
            return np.inf
        return FRAGMENT if any(letter.isdigit() or letter.isupper() for letter in text) else SIGN
    if phrase.in_clutter.all() or (phrase.in_clutter.any() and not phrase.in_text.any()):
        return IN_PICTURE
    return 0 if phrase.in_text.any() else STRAY


def _is_fragment(text: str) -> bool:
    return sum(map(str.isalnum, text)) < FRAGMENT_LETTERS


def _passed_by_chance(kept: list[OcrWord], read: list[OcrWord]) -> bool:
    """Whether only a few short words are left of a reading that is mostly noise."""
    few = sum(len(word.text) for word in kept) < CHANCE * sum(len(word.text) for word in read)
    return few and all(len(word.text) <= CHANCE_LETTERS for word in kept) and confidence_of(read) < STRAY
