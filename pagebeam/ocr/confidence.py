"""Drop the words whose confidence is too low for where they stand. OCR finds letters in any picture or speck."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from pagebeam.ocr.image.geometry import boxes_of, centred_in
from pagebeam.ocr.image.orientation import X_HEIGHT
from pagebeam.ocr.image.segmentation import Segmentation
from pagebeam.ocr.lines.words import OcrLine, OcrWord, confidence_of, words_of

PHRASE_GAP = 2.5 * X_HEIGHT  # Wider than a space.
FRAGMENT_LETTERS = 3  # A phrase with fewer letters and digits is a fragment.
SCRAP_LETTERS = 6  # Beside all the clear text, a doubtful phrase with no more is a scrap of the facing page.
IN_PICTURE = 0.75  # The confidence that a phrase needs in a picture or among dirt.
STRAY = 0.5  # The confidence that it needs where segmentation found no text.
CHANCE, CHANCE_LETTERS = 0.2, 4  # Of what is read in grain, this share may pass by chance, in words so short.
SIGN = 0.85  # The confidence that a fragment needs without a digit or a capital, since dirt is read as such signs.
FRAGMENT = 0.4  # The confidence that a fragment needs: it may be a page number or a short cell, or only a speck.
_SENSE = re.compile(r"[^\W_]|[-–—•*$€£¥%+=<>&§✓]")  # Without one of these, a fragment is a speck or a piece of a rule.


def confident_lines(lines: list[OcrLine], segments: Segmentation) -> list[OcrLine]:
    """The lines without the words that OCR made of pictures and dirt."""
    boxes = boxes_of(words_of(lines))
    places = iter(np.transpose([centred_in(boxes, at) for at in (segments.text, segments.pictures, segments.clutter)]))
    body = [word for word in words_of(lines) if not _is_fragment([word]) and word.confidence >= IN_PICTURE]
    left, right = min((word.x0 for word in body), default=0), max((word.x1 for word in body), default=np.inf)
    kept = []
    for line in lines:
        words = []
        for phrase in _phrases(line.words):
            in_text, in_picture, in_clutter = np.array([next(places) for _ in phrase]).T
            text, confidence = "".join(word.text for word in phrase), confidence_of(phrase)
            in_dirt = in_clutter.any() and not in_text.any()
            aside = phrase[-1].x1 < left - PHRASE_GAP or phrase[0].x0 > right + PHRASE_GAP
            if _is_fragment(phrase) or (aside and len(text) <= SCRAP_LETTERS):
                numbered = text[0].isdigit() and confidence >= IN_PICTURE
                least = FRAGMENT if any(letter.isdigit() or letter.isupper() for letter in text) else SIGN
                if confidence >= least and not in_clutter.all() and _SENSE.search(text) and (numbered or not aside):
                    words += phrase
            elif confidence >= (IN_PICTURE if in_clutter.all() or in_dirt else 0 if in_text.any() else STRAY):
                words += [w for w, hit in zip(phrase, in_picture, strict=True) if not hit or w.confidence >= IN_PICTURE]
        if words:
            kept.append(replace(line, words=words))
    read, left_over = (sum(len(word.text) for word in words_of(own)) for own in (lines, kept))
    by_chance = left_over < CHANCE * read and all(len(word.text) <= CHANCE_LETTERS for word in words_of(kept))
    return [] if by_chance and confidence_of(words_of(lines)) < STRAY else kept


def _phrases(words: list[OcrWord]) -> Iterator[list[OcrWord]]:
    breaks = [index for index in range(1, len(words)) if words[index].x0 - words[index - 1].x1 > PHRASE_GAP]
    return (words[start:end] for start, end in pairwise([0, *breaks, len(words)]))


def _is_fragment(words: list[OcrWord]) -> bool:
    return sum(letter.isalnum() for word in words for letter in word.text) < FRAGMENT_LETTERS
