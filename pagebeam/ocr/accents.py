"""Notice that a page has accents which its reading lacks.

An engine gives the nearest letter that it has, or none, and is sure of it. Detecting the script cannot tell.
"""

import re
from collections import Counter
from enum import Enum, auto
from unicodedata import combining, normalize

import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.image.components import darker, find_blobs
from pagebeam.ocr.image.geometry import Pixels, boxes_of, heights, owners, widths
from pagebeam.ocr.image.orientation import X_HEIGHT
from pagebeam.ocr.lines.words import IsWord, OcrLine, OcrWord, words_of
from pagebeam.text.lexicon import language_votes, lexicon_of

FOREIGN = 0.15  # A page with a smaller share of unknown words is in the language that it was read in.
FEWEST, SHARE = 3, 0.04  # On a foreign page, so many words without their accents make another language worth trying.
FEWEST_VOTES, VOTING = 3, 0.08  # So many of a page's words must be among a language's commonest.
RARE_NAME = 4.3  # A Zipf value. A commoner word with a capital is an ordinary word.
DIRT = 5  # Words that may have accents must show unread marks so many times as often as the others do.
CLEANEST = 0.1  # Added to the count of those others' marks, since a few clean words do not prove the page clean.
INK = 135  # At a lighter grey, an accent joins its letter.
TALLEST_MARK, SMALLEST_MARK = 0.7 * X_HEIGHT, 0.35 * X_HEIGHT  # The second is of its width and height together.
DOWN = np.array([0, 1, 0, 1], np.int32) * (2 * X_HEIGHT // 3)  # From an accent into its letter.
SMALL_LETTER = 0.25 * X_HEIGHT  # Its top is so near to the usual x-height.
CAPITAL = 0.75 * X_HEIGHT  # Few are narrower.
_ACCENTED = {  # Tesseract's names for the languages of `pagebeam.text.lexicon` that have accents.
    "cs": "ces",
    "da": "dan",
    "de": "deu",
    "es": "spa",
    "fr": "fra",
    "it": "ita",
    "nb": "nor",
    "pl": "pol",
    "pt": "por",
    "sv": "swe",
}
_DOTS = {"i": 1, "j": 1, "\N{COMBINING DIAERESIS}": 2, "\N{COMBINING DOUBLE ACUTE ACCENT}": 2}
_WORD = re.compile(r"(?=.*[a-z])[^\W\d_]+[.,]?")  # With small Latin letters, and no quotation mark.


class LostAccents(Enum):
    FEW = auto()  # As in the names on an English page.
    MANY = auto()  # The page is in another language.


def lost_accents(lines: list[OcrLine], image: Pixels, is_word: IsWord) -> LostAccents | None:
    """Whether words have more marks over them than their letters explain, and than dirt does."""
    if not (words := [word for word in words_of(lines) if _WORD.fullmatch(word.text)]):
        return None
    texts = [word.text.rstrip(".,") for word in words]
    marked = _marks_seen(words, image) > list(map(_marks_read, texts))
    small, known = np.array(list(map(str.islower, texts))), np.array(list(map(is_word, texts)))
    # A word of the language has no accent to lose, so its marks show how dirty the page is. Names are listed too.
    plain = known & (small | [lexicon_of("en").zipf.get(text.lower(), 0) > RARE_NAME for text in texts])
    foreign = (small & ~known).sum() >= FOREIGN * small.sum()
    if foreign and (marked & small & ~known).sum() >= max(FEWEST, SHARE * len(words)):
        return LostAccents.MANY
    dirt = ((marked & plain).sum() + CLEANEST) / (plain.sum() + 1)
    return LostAccents.FEW if (marked & ~plain).sum() > DIRT * dirt * (~plain).sum() else None


def accented_language(lines: list[OcrLine]) -> str | None:
    """Tesseract's name for the page's language, if its commonest words show that it is one with accents."""
    votes = Counter(language_votes(word.text for word in words_of(lines)))
    for language, count in votes.most_common(1):
        if count >= max(FEWEST_VOTES, VOTING * len(words_of(lines))):
            return _ACCENTED.get(language)
    return None


def _marks_seen(words: list[OcrWord], image: Pixels) -> NDArray[np.intp]:
    """For each word, the dots and accents over its small letters."""
    blobs = find_blobs(darker(image, INK))
    width, height = widths(blobs), heights(blobs)
    letters = blobs[(height > TALLEST_MARK) & (height < 2 * X_HEIGHT)]
    marks = blobs[(height <= TALLEST_MARK) & (width <= X_HEIGHT) & (height + width >= SMALLEST_MARK)]
    under = owners(marks + DOWN, letters)
    marks, letters = marks[under >= 0], letters[under[under >= 0]]
    owner = owners(letters, boxes_of(words))
    baselines = np.array([word.baseline for word in words])[owner]
    over = (marks[:, 3] < letters[:, 1]) & (abs(baselines - letters[:, 1] - X_HEIGHT) <= SMALL_LETTER)
    # The arm of a broken K stands over its leg, as an accent would.
    after_capital = letters[:, 0] >= np.array([word.x0 + CAPITAL * word.text[0].isupper() for word in words])[owner]
    return np.bincount(owner[(owner >= 0) & over & after_capital], minlength=len(words))


def _marks_read(text: str) -> int:
    return sum(_DOTS.get(letter, bool(combining(letter))) for letter in normalize("NFD", text))
