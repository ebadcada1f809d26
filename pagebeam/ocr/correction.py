"""Correct OCR's typical mistakes, where the image or the languages' word lists show them."""

import re
from itertools import pairwise
from statistics import median

from pagebeam.ocr.image.components import darker, find_blobs
from pagebeam.ocr.image.geometry import Pixels
from pagebeam.ocr.lines.words import KNOWN_WORD, IsWord, OcrLine, OcrWord

INK = 145  # A darker pixel is part of a letter.
FAINT_INK = 190  # Blur leaves a dot lighter.
BULLET_SIDES = (0.15, 0.9)  # Of a line's height.
BULLET_LIFT = 0.3  # A bullet's foot is less than this share of a line's height above the baseline.
BULLET_INK = 0.72  # Of its box; a disc fills 0.79, and a bold letter 0.6.
FALSE_SPACE = 0.6  # A gap under this share of the usual space may be only the room round a narrow letter.
POINT_SIDES = (0.08, 0.25)  # The least and greatest size of a decimal point, in line heights.
POINT_REACH = 0.25  # Its greatest distance from the digit.
POINT_ROOM = 1.0  # The blank paper before it, which a full stop or the last dot of a leader lacks.
_WORD = re.compile(r"\W*([^\W\d_]+)\W*")


def correct(lines: list[OcrLine], image: Pixels, is_word: IsWord) -> None:
    """Engines misread bullets, take I for a bar and a tab for an underscore, part a word, and miss points."""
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
        for word in line.words:
            if word.text.rstrip("%").isdigit() and _has_point(word, line.height, image):
                word.text = f".{word.text}"


def _is_bullet(word: OcrWord, line_height: float, image: Pixels) -> bool:
    """Whether it is one solid dot or square, lower than a quotation mark."""
    ink = image[int(word.top) : int(word.bottom), int(word.x0) : int(word.x1)] < INK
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
