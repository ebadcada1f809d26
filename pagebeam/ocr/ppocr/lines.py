"""Read lines with the tiny recogniser, and their doubtful words again with the small one, at five times the cost."""

import re
from itertools import groupby

import cv2
import numpy as np
from numpy.typing import NDArray

from pagebeam.content.writing_systems import is_cjk
from pagebeam.ocr.components import find_blobs
from pagebeam.ocr.geometry import WHITE, Boxes, Pixels, heights, mapped
from pagebeam.ocr.ppocr.decoding import Token, read_strip
from pagebeam.ocr.ppocr.detection import LineBox
from pagebeam.ocr.ppocr.models import SMALL, TINY
from pagebeam.ocr.ppocr.networks import Network, network
from pagebeam.ocr.tesseract.word_lists import IsWord, lexicon
from pagebeam.ocr.words import KNOWN_WORD, OcrLine, OcrWord, filter_words, words_of
from pagebeam.records.options import Options

# A word with less confidence is read again. These are where about one in twenty turns out to be wrong.
SURE_WORD, SURE_UNKNOWN_WORD, SURE_OTHER = 0.7, 0.98, 0.8
# In heights of the strip: the most ink that characters have on average, and that a word may have beyond that.
HAN_WIDTH, LETTER_WIDTH, SIGN_WIDTH, SPARE_WIDTH = 1.1, 0.62, 0.35, 0.35
WORD_LENGTH = 8  # Characters. In a longer run, as Chinese has, one doubtful character counts for less.
UNKNOWN_WORD = KNOWN_WORD - 0.01  # The most confidence for a word that the language lacks, as in Tesseract.
BEYOND_TINY = 0.02  # If this share of a page's characters turn out to be unknown to it, as kana are, it is not trusted.
ASIAN_TEXT = 0.1  # With a smaller share of Chinese or Japanese, a page is in Latin letters.
OWN_BAND = (0.1, 0.9)  # Of a strip's height. A blob whose middle is outside belongs to the line above or below.
LETTER = 0.25  # Of a strip's height. A lower blob is punctuation, and does not show the baseline.
BASELINE = 0.75  # Of a strip's height, where no letter shows it.
_WORD = re.compile(r"\W*([^\W\d_]{2,})\W*")


class Strip:
    """One line, cut out, and the words that have been read in it."""

    def __init__(self, image: Pixels, box: LineBox) -> None:
        self.box, self.pixels = box, box.cut_from(image)
        blobs = find_blobs(cv2.threshold(self.pixels, 0, WHITE, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1])
        middles = (blobs[:, 1] + blobs[:, 3]) / (2 * box.height)
        self.blobs = blobs[(OWN_BAND[0] < middles) & (middles < OWN_BAND[1])]
        self.letters = self.blobs[heights(self.blobs) >= LETTER * box.height]
        self.inked, self.lettered = _columns(self.blobs, box.width), _columns(self.letters, box.width)
        self.tokens: list[Token] = []

    def read(self, recogniser: Network, start: int = 0, end: int | None = None) -> list[Token]:
        tokens = read_strip(self.pixels[:, start:end], self.inked[start:end], recogniser)
        return [self._checked(token._replace(start=start + token.start, end=start + token.end)) for token in tokens]

    def _checked(self, token: Token) -> Token:
        """A recogniser leaves out the letters that it lacks, and is sure of the rest. The ink shows that."""
        room = sum(
            HAN_WIDTH if is_cjk(ord(letter)) else LETTER_WIDTH if letter.isalnum() else SIGN_WIDTH
            for letter in token.text
        )
        room, ink = (room + SPARE_WIDTH) * self.box.height, np.count_nonzero(self.lettered[token.start : token.end])
        return token._replace(confidence=token.confidence * (room / ink) ** 2) if ink > room else token

    def line(self) -> OcrLine:
        """The words in the image's pixels, each in the box round its ink."""
        baseline = float(np.median(self.letters[:, 3])) if len(self.letters) else BASELINE * self.box.height
        blobs, whole, bounds = self.blobs.tolist(), [0, 0, self.box.width, self.box.height], []
        for token in self.tokens:
            own = [blob for blob in blobs if blob[2] > token.start and blob[0] < token.end] or [whole]
            x0, top, x1, bottom = zip(*own, strict=True)
            bounds.append((max(min(x0), token.start), min(top), min(max(x1), token.end), max(bottom)))
        level = np.array(bounds, float)
        placed = mapped(level, self.box.to_image)
        feet = (placed[:, 1] + placed[:, 3] - level[:, 1] - level[:, 3]) / 2 + baseline
        words = [
            OcrWord(token.text, x0, top, x1, bottom, foot, token.confidence, token.choices)
            for token, (x0, top, x1, bottom), foot in zip(self.tokens, placed.tolist(), feet.tolist(), strict=True)
        ]
        return OcrLine(words, self.box.height)


def _columns(blobs: Boxes, width: int) -> NDArray[np.bool_]:
    covered = np.zeros(width, np.bool_)
    for x0, _, x1, _ in blobs.tolist():
        covered[x0:x1] = True
    return covered


def read_lines(image: Pixels, boxes: list[LineBox], options: Options) -> list[OcrLine]:
    tiny, is_word = network(TINY, options), lexicon(options.ocr_lang)
    strips, known = [Strip(image, box) for box in boxes], set(tiny.alphabet)
    characters = unknown = 0
    for strip in sorted(strips, key=lambda strip: -strip.box.width):  # The longest show soonest what the script is.
        if unknown > 1 + BEYOND_TINY * characters:
            strip.tokens = strip.read(network(SMALL, options))
        else:
            strip.tokens = _with_doubts_settled(strip, strip.read(tiny), is_word, options)
        strip.tokens = [_rated(token, is_word) for token in strip.tokens]
        text = "".join(token.text for token in strip.tokens)
        characters, unknown = characters + len(text), unknown + sum(letter not in known for letter in text)
    lines = [strip.line() for strip in strips if strip.tokens]
    if sum(_is_asian(word.text) * len(word.text) for word in words_of(lines)) < ASIAN_TEXT * characters:
        return filter_words(lines, [not _is_stray(word) for word in words_of(lines)])
    return lines


def _is_asian(text: str) -> bool:
    return all(is_cjk(ord(letter)) for letter in text)


def _is_stray(word: OcrWord) -> bool:
    """On a page in Latin letters, the recognisers make Chinese of blots, dashes and asterisks."""
    return _is_asian(word.text) and word.confidence < SURE_OTHER


def _with_doubts_settled(strip: Strip, first: list[Token], is_word: IsWord, options: Options) -> list[Token]:
    tokens: list[Token] = []
    for sure, group in groupby(first or [Token("", 0, strip.box.width, 0.0)], lambda token: _is_sure(token, is_word)):
        run = list(group)
        tokens += run if sure else strip.read(network(SMALL, options), run[0].start, run[-1].end)
    return tokens


def _is_sure(token: Token, is_word: IsWord) -> bool:
    if token.confidence >= SURE_UNKNOWN_WORD:
        return True
    if word := _WORD.fullmatch(token.text):
        return token.confidence >= SURE_WORD and is_word(word[1])
    return token.confidence >= SURE_OTHER


def _rated(token: Token, is_word: IsWord) -> Token:
    word = _WORD.fullmatch(token.text)
    confidence = token.confidence ** min(WORD_LENGTH / len(token.text), 1)
    return token._replace(confidence=min(confidence, UNKNOWN_WORD) if word and not is_word(word[1]) else confidence)
