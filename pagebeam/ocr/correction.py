"""Correct OCR's typical mistakes, where the image or the languages' word lists show them."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.image.components import darker, find_blobs
from pagebeam.ocr.image.geometry import Pixels
from pagebeam.ocr.lines.words import KNOWN_WORD, IsWord, OcrLine, OcrWord, words_of

INK = 145  # A darker pixel is part of a letter.
FAINT_INK = 190  # Blur leaves a dot lighter.
BULLET_SIDES = (0.15, 0.9)  # Of a line's height.
BULLET_LIFT = 0.3  # A bullet's foot is less than this share of a line's height above the baseline.
BULLET_INK = 0.72  # Of its box; a disc fills 0.79, and a bold letter 0.6.
TIGHT_SPACE = 0.14  # The narrowest space, as a share of a line's height.
LETTER_GAP = 0.8  # No gap between letters is wider than this share of the space.
FALSE_SPACE = 0.6  # A gap under this share of the usual space may be only the room round a narrow letter.
LONG_PART = 5  # Letters. Word lists hold most shorter syllables.
POINT_SIDES = (0.08, 0.25)  # The least and greatest size of a decimal point, in line heights.
POINT_REACH = 0.25  # Its greatest distance from the digit.
POINT_ROOM = 1.0  # The blank paper before it, which a full stop or the last dot of a leader lacks.
_WORD = re.compile(r"\W*([^\W\d_]+)\W*")
_WIDTHS = dict.fromkeys("ijl.,;:'‘’!", 0.55) | dict.fromkeys("frst", 0.75) | dict.fromkeys("mwMW", 1.55)


def correct(lines: list[OcrLine], image: Pixels, is_word: IsWord) -> None:
    """Engines misread bullets, take I for a bar and a tab for an underscore, and miss spaces and points."""
    usual = {word.text.lower() for word in words_of(lines) if word.confidence >= KNOWN_WORD and word.text[1:]}
    page_gaps = [gap for line in lines for gap in _gaps(line.words)]
    space = median(page_gaps or [0])
    for line in lines:
        if line.turn:
            continue
        for word, after in pairwise(line.words):
            if word is line.words[0] and len(word.text) <= 3 and _is_bullet(word, line.height, image):
                word.text, word.confidence = "•", after.confidence
            elif word.text == "|" and after.text[0].islower() and word.bottom - word.baseline < line.height / 10:
                word.text = "I"
            elif word.confidence < KNOWN_WORD:
                word.text = word.text.rstrip("_") or word.text
        line.words = _joined(line.words, space, is_word)
        line.words = [part for word in line.words for part in _split(word, line.height, image, usual, is_word)]
        for word in line.words:
            if word.text.rstrip("%").isdigit() and _has_point(word, line.height, image):
                word.text = f".{word.text}"


def _ink(word: OcrWord, image: Pixels) -> NDArray[np.bool_]:
    return np.asarray(image[int(word.top) : int(word.bottom), int(word.x0) : int(word.x1)] < INK)


def _is_bullet(word: OcrWord, line_height: float, image: Pixels) -> bool:
    """Whether it is one solid dot or square, lower than a quotation mark."""
    ink = _ink(word, image)
    solid = ink[ink.any(axis=1)][:, ink.any(axis=0)]
    short, long = sorted(solid.shape)
    sized = BULLET_SIDES[0] <= long / line_height <= BULLET_SIDES[1]
    low = word.baseline - word.bottom < BULLET_LIFT * line_height
    return sized and low and long - short <= 1 + short / 5 and bool(solid.mean() >= BULLET_INK)


def _gaps(words: list[OcrWord]) -> list[float]:
    return [after.x0 - word.x1 for word, after in pairwise(words)]


def _joined(words: list[OcrWord], page_space: float, is_word: IsWord) -> list[OcrWord]:
    """The words of a line, with the halves joined that a narrow gap parts, as typewriter fonts have."""
    gaps = _gaps(words)
    space = min(median(gaps), page_space) if len(gaps) > 2 else page_space
    joined = words[:1]
    for word, gap in zip(words[1:], gaps, strict=True):
        last = joined[-1]
        whole, head, tail = (_WORD.fullmatch(text) for text in (last.text + word.text, last.text, word.text))
        narrow = gap < FALSE_SPACE * space
        if narrow and whole and head and tail and is_word(whole[1]) and not (is_word(head[1]) and is_word(tail[1])):
            top, bottom = min(last.top, word.top), max(last.bottom, word.bottom)
            confidence = min(last.confidence, word.confidence)
            joined[-1] = OcrWord(whole[0], last.x0, top, word.x1, bottom, last.baseline, confidence)
        else:
            joined.append(word)
    return joined


def _split(word: OcrWord, line_height: float, image: Pixels, usual: set[str], is_word: IsWord) -> list[OcrWord]:
    """A doubtful word is two, if its widest gap parts one of the page's `usual` words from another word."""
    match = _WORD.fullmatch(word.text)
    if word.confidence >= KNOWN_WORD or not match or match[1].lower() in usual or not match[1][1:].islower():
        return [word]
    inked = np.flatnonzero(_ink(word, image).any(axis=0))
    gaps = np.diff(inked) - 1
    *_, second, widest = 0, 0, *np.sort(gaps)
    if widest < TIGHT_SPACE * line_height:
        return [word]
    before = int(inked[gaps.argmax()]) + 1
    ends = np.cumsum([_WIDTHS.get(letter, 1.3 if letter.isupper() else 1.0) for letter in word.text])
    at = 1 + int(np.abs(ends / ends[-1] - before / (len(gaps) + gaps.sum() - widest + 1)).argmin())
    parts = word.text[match.start(1) : at], word.text[at : match.end(1)]
    on_page = [part.lower() in usual for part in parts]
    plain = all(on_page) and second <= LETTER_GAP * widest  # Word lists hold many a pair that ran together.
    likely = (any(on_page) or min(map(len, parts)) >= LONG_PART) and all(map(is_word, parts))
    if not plain and (not likely or is_word(match[1])):
        return [word]
    return [
        replace(word, text=word.text[:at], x1=word.x0 + before),
        replace(word, text=word.text[at:], x0=word.x0 + before + int(widest)),
    ]


def _has_point(word: OcrWord, line_height: float, image: Pixels) -> bool:
    """Whether a number starts with a dot on its baseline, close to its first digit."""
    left = max(round(word.x0 - POINT_ROOM * line_height), 0)
    area = image[int(word.top) : int(word.bottom) + 1, left : int(word.x1)]
    if not area.size or len(blobs := find_blobs(darker(area, FAINT_INK))) < 2:
        return False
    (x0, top, x1, bottom), digit = blobs[blobs[:, 0].argsort()[:2]]
    small = all(POINT_SIDES[0] <= side / line_height <= POINT_SIDES[1] for side in (x1 - x0, bottom - top))
    beside = digit[0] - x1 <= POINT_REACH * line_height and abs(bottom - digit[3]) <= 1
    return bool(small and beside and digit[3] - digit[1] > line_height / 2)
