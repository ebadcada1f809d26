"""Notice that a page has accents which its reading lacks.

An engine gives the nearest letter that it has, or none, and is sure of it. Detecting the script cannot tell.
"""

from collections import Counter
from unicodedata import combining, normalize

import numpy as np

from pagebeam.ocr.image.components import darker, find_blobs
from pagebeam.ocr.image.geometry import Pixels, boxes_of, heights, owners, widths
from pagebeam.ocr.image.orientation import X_HEIGHT
from pagebeam.ocr.lines.words import IsWord, OcrLine, words_of

FOREIGN = 0.15  # A page with a smaller share of unknown words is in the language.
FEWEST, SHARE = 3, 0.08  # Words that lack an accent. Broken type and specks add marks to fewer.
SHORT = 3  # Letters. Word lists hold most strings of so few.
INK = 135  # At a lighter grey, an accent joins its letter.
TALLEST_MARK, SMALLEST_MARK = 0.7 * X_HEIGHT, 0.35 * X_HEIGHT  # The second is of its width and height together.
ABOVE = 0.9 * X_HEIGHT  # An accent's foot is so far above the baseline.
REACH = np.array([0, -1, 0, 1], np.int32) * (X_HEIGHT // 3)  # A word's box may leave out its accents.
_DOTS = {"i": 1, "j": 1, "\N{COMBINING DIAERESIS}": 2, "\N{COMBINING DOUBLE ACUTE ACCENT}": 2}


def lacks_accents(lines: list[OcrLine], image: Pixels, is_word: IsWord) -> bool:
    """Whether many words in small Latin letters have more marks above and below them than their letters explain."""
    words = [word for word in words_of(lines) if _is_small_latin(word.text)]
    if sum(not is_word(word.text) for word in words) < max(FOREIGN * len(words), 1):
        return False
    blobs = find_blobs(darker(image, INK))
    marks = blobs[(heights(blobs) <= TALLEST_MARK) & (heights(blobs) + widths(blobs) >= SMALLEST_MARK)]
    owner = owners(marks, boxes_of(words) + REACH)
    baselines = np.array([word.baseline for word in words])[owner]
    counts = Counter(owner[(owner >= 0) & ((marks[:, 3] < baselines - ABOVE) | (marks[:, 1] > baselines))].tolist())
    texts = [words[at].text for at, count in counts.items() if count > _marks(words[at].text)]
    return sum(len(text) <= SHORT or not is_word(text) for text in texts) >= max(FEWEST, SHARE * len(words))


def _is_small_latin(text: str) -> bool:
    return text.isalpha() and text.islower() and any(map(str.isascii, text))


def _marks(text: str) -> int:
    return sum(_DOTS.get(letter, bool(combining(letter))) for letter in normalize("NFD", text))
