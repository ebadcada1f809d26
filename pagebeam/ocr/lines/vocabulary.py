"""How common a word is in the language of the page that is being read."""

import re
from collections import Counter
from collections.abc import Iterable
from math import inf

from pagebeam.ocr.lines.words import IsWord
from pagebeam.text.lexicon import language_votes, lexicon_of

# Frequencies are Zipf values: the logarithm of a word's count in a thousand million words. "the" has 7.7.
ALL_WORDS = 9.0
RARE = 1.5  # A word that only Tesseract's word lists have.
ORDINARY = 4.0  # A number, or the part of a word before a hyphen at a line's end.
UNLISTED = 6.5  # A word in no list has this, less 1 for each letter, since a short one may be an abbreviation.
CAPITAL = 1.5  # It has this much more if it starts with a capital, since it may be a name.
LONGEST_HEAD = 10  # Letters before such a hyphen. More are likelier to be words that ran together.
HEAD_START = 3  # The page counts as English until another language has so many more of its common words.
CAMEL_CASE = re.compile(r"(?=\w{5})[A-Za-z][a-z]*(?:[A-Z][a-z]+)+")  # In a shorter word, a capital is a misreading.
_PART = re.compile(r"[^\W_]+")
_CLITIC = re.compile(r"(?<=\w)['’][a-z]{1,2}\b")


class Vocabulary:
    """It learns the page's language, and the words that a hyphen cut, from the lines that have been read so far."""

    def __init__(self, is_word: IsWord) -> None:
        self.is_word = is_word
        self._votes: Counter[str] = Counter(en=HEAD_START)
        self._zipf = lexicon_of("en").zipf
        self._heads: set[str] = set()  # The first parts of the cut words.

    def learn(self, line: list[str]) -> None:
        self._votes.update(language_votes(line))
        self._zipf = lexicon_of(self._votes.most_common(1)[0][0]).zipf
        if line[-1].endswith("-"):
            self._heads.update(_PART.findall(line[-1])[-1:])

    def listed(self, text: str, *, starts_line: bool = False, rare: bool = True) -> float:
        """The frequency of the rarest word between its punctuation, or minus infinity if one is in no list.

        Without `rare`, Tesseract's lists, which are slow to search, are left out.
        """
        if text.isalnum() and not starts_line:
            return self._of_word(text, rare)
        return min((frequency for _, frequency in self._parts(text, starts_line, rare)), default=-inf)

    def frequency(self, text: str, *, starts_line: bool = False) -> float:
        """The same, with an estimate for the words that are in no list."""
        return min((max(own, _estimate(part)) for part, own in self._parts(text, starts_line, True)), default=inf)

    def _parts(self, text: str, starts_line: bool, rare: bool) -> Iterable[tuple[str, float]]:
        parts = [text] if text.isalnum() else _PART.findall(_CLITIC.sub("", text))
        frequencies = [self._of_word(part, rare) for part in parts]
        if starts_line and text[:1].isalpha() and text[0].islower():
            frequencies[0] = max([frequencies[0], *(self._of_word(head + parts[0], rare) for head in self._heads)])
        if parts and text.endswith("-") and len(parts[-1]) <= LONGEST_HEAD:
            frequencies[-1] = ORDINARY
        return zip(parts, frequencies, strict=True)

    def _of_word(self, word: str, rare: bool) -> float:
        if word.isdigit():
            return ORDINARY
        if not (word.isupper() or word[1:] == word[1:].lower() or CAMEL_CASE.fullmatch(word)):
            return -inf
        return self._zipf.get(word.casefold()) or (RARE if rare and self.is_word(word) else -inf)


def _estimate(part: str) -> float:
    return max(UNLISTED - len(part), 0) + CAPITAL * part.istitle()
