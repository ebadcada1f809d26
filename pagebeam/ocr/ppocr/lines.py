"""Read lines with the tiny recogniser, and their doubtful words again with the small one, at five times the cost."""

import re
from itertools import groupby

import numpy as np

from pagebeam.content.writing_systems import is_cjk
from pagebeam.ocr.image.geometry import WHITE, Pixels
from pagebeam.ocr.lines.decoding import Steps, decode
from pagebeam.ocr.lines.strips import LineBox, Strip, Token, squeezed
from pagebeam.ocr.lines.vocabulary import Vocabulary
from pagebeam.ocr.lines.words import KNOWN_WORD, OcrLine, OcrWord, filter_words, words_of
from pagebeam.ocr.ppocr.models import SMALL, TINY
from pagebeam.ocr.ppocr.networks import HEIGHT, Network, network
from pagebeam.ocr.tesseract.word_lists import lexicon
from pagebeam.records.options import Options

STEP = 8  # A recogniser gives the likelihood of each character once in this many pixels.
WIDENING = 1.04  # With fewer steps to a letter, double letters are given once.
KEPT_PAPER = 0.17  # Of the strip's height, on each side of ink.
# A word with less confidence is read again. These are where about one in twenty turns out to be wrong.
SURE_WORD, SURE_UNKNOWN_WORD, SURE_OTHER = 0.7, 0.98, 0.8
# In heights of the strip: the most ink that characters have on average, and that a word may have beyond that.
HAN_WIDTH, LETTER_WIDTH, SIGN_WIDTH, SPARE_WIDTH = 1.1, 0.62, 0.35, 0.35
WORD_LENGTH = 8  # Characters. In a longer run, as Chinese has, one doubtful character counts for less.
UNKNOWN_WORD = KNOWN_WORD - 0.01  # The most confidence for a word that the language lacks, as in Tesseract.
BEYOND_TINY = 0.02  # If this share of a page's characters turn out to be unknown to it, as kana are, it is not trusted.
ASIAN_TEXT = 0.1  # With a smaller share of Chinese or Japanese, a page is in Latin letters.
_WORD = re.compile(r"\W*([^\W\d_]{2,})\W*")


def read_lines(image: Pixels, boxes: list[LineBox], options: Options) -> list[OcrLine]:
    words, strips = Vocabulary(lexicon(options.ocr_lang)), [Strip(image, box) for box in boxes]
    if not _read_with_tiny(strips, words, options):
        for strip in strips:
            strip.tokens = _read(strip, network(SMALL, options), words)
    for strip in strips:
        strip.tokens = [_rated(token, words) for token in strip.tokens]
    characters = sum(len(token.text) for strip in strips for token in strip.tokens)
    lines = [strip.line() for strip in strips if strip.tokens]
    if sum(_is_asian(word.text) * len(word.text) for word in words_of(lines)) < ASIAN_TEXT * characters:
        return filter_words(lines, [not _is_stray(word) for word in words_of(lines)])
    return lines


def _read_with_tiny(strips: list[Strip], words: Vocabulary, options: Options) -> bool:
    """False as soon as the page turns out to have characters that only the small recogniser knows."""
    tiny = network(TINY, options)
    known = set(tiny.alphabet.characters) - {"ă"}  # It comes with ș and ț, for which this one gives s and t.
    characters = unknown = 0
    for strip in sorted(strips, key=lambda strip: -strip.box.width):  # The longest show soonest what the script is.
        strip.tokens = _with_doubts_settled(strip, _read(strip, tiny, words), words, options)
        text = "".join(token.text for token in strip.tokens)
        characters, unknown = characters + len(text), unknown + sum(letter not in known for letter in text)
        if unknown > 1 + BEYOND_TINY * characters:
            return False
    return True


def _read(strip: Strip, recogniser: Network, words: Vocabulary, start: int = 0, end: int | None = None) -> list[Token]:
    if not (pixels := strip.pixels[:, start:end]).size:
        return []
    scaled, columns = squeezed(pixels, HEIGHT, STEP, WIDENING, KEPT_PAPER)
    steps = Steps(recogniser.run(scaled.astype(np.float32) * (2 / WHITE) - 1), columns)
    tokens = decode(steps, recogniser.alphabet, strip.inked[start:end], strip.box.height, words)
    return [_checked(token.moved(start), strip) for token in tokens]


def _checked(token: Token, strip: Strip) -> Token:
    """A recogniser leaves out the letters that it lacks, and is sure of the rest. The ink shows that."""
    room = sum(
        HAN_WIDTH if is_cjk(ord(letter)) else LETTER_WIDTH if letter.isalnum() else SIGN_WIDTH for letter in token.text
    )
    room, ink = (room + SPARE_WIDTH) * strip.box.height, np.count_nonzero(strip.lettered[token.start : token.end])
    return token._replace(confidence=token.confidence * (room / ink) ** 2) if ink > room else token


def _is_asian(text: str) -> bool:
    return all(is_cjk(ord(letter)) for letter in text)


def _is_stray(word: OcrWord) -> bool:
    """On a page in Latin letters, the recognisers make Chinese of blots, dashes and asterisks."""
    return _is_asian(word.text) and word.confidence < SURE_OTHER


def _with_doubts_settled(strip: Strip, first: list[Token], words: Vocabulary, options: Options) -> list[Token]:
    tokens: list[Token] = []
    for sure, group in groupby(first or [Token("", 0, strip.box.width, 0.0)], lambda token: _is_sure(token, words)):
        run = list(group)
        tokens += run if sure else _read(strip, network(SMALL, options), words, run[0].start, run[-1].end)
    return tokens


def _is_sure(token: Token, words: Vocabulary) -> bool:
    if token.confidence >= SURE_UNKNOWN_WORD:
        return True
    if word := _WORD.fullmatch(token.text):
        return token.confidence >= SURE_WORD and words.is_word(word[1])
    return token.confidence >= SURE_OTHER


def _rated(token: Token, words: Vocabulary) -> Token:
    word = _WORD.fullmatch(token.text)
    confidence = token.confidence ** min(WORD_LENGTH / len(token.text), 1)
    return token._replace(
        confidence=min(confidence, UNKNOWN_WORD) if word and not words.is_word(word[1]) else confidence
    )
