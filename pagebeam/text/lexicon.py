"""What is known of a language's words, and the odds that this gives a hyphen between two parts of being the word's own.

`scripts/build_lexicons.py` makes the files in `lexicons/`, whose NOTICE credits their sources.
"""

import gzip
import re
from collections.abc import Iterable
from functools import cache
from math import log1p
from operator import mul
from pathlib import Path

from msgspec import Struct, json

FOLDER = Path(__file__).with_name("lexicons")
BANDS_PER_ZIPF = 4
_KNOWN_COMPOUND = 4.0  # The least log odds of a pair that the training texts mostly write with a hyphen.
_LONG_PART = 6  # Letters. No syllable is longer.
_NO_VOWEL = re.compile(r"[b-df-hjkmnpqstv-xz]+")  # In Czech, l and r carry syllables.


class Cut(Struct, frozen=True, gc=False):
    """A word with a hyphen at a line's end. `stem` and `ending` are the letters that touch the hyphen, case-folded."""

    head: str
    tail: str
    stem: str
    ending: str


def cut_of(head: str, tail: str) -> Cut:
    """Each part is given as printed, with any other hyphens that it has."""
    return Cut(head, tail, head.rpartition("-")[2].casefold(), tail.partition("-")[0].casefold())


class Lexicon(Struct, dict=True):
    """One language. All words are case-folded."""

    bands: list[str]  # The words of each frequency, with spaces between them. Band n has a Zipf value of n / 4.
    compounds: set[str]  # Pairs such as "peut-être".
    # For a part: in how many compounds its own hyphen follows it, and in how many unlisted words another word does.
    stems: dict[str, tuple[int, int]]
    endings: dict[str, tuple[int, int]]  # The same, for what comes before it.
    # Of the features, from logistic regressions: where the parts together are no listed word, and where they are one.
    weights: list[list[float]]

    def __post_init__(self) -> None:
        self.zipf: dict[str, float] = {}  # The logarithm of a word's count in a thousand million words.
        for band, words in enumerate(self.bands):
            self.zipf.update(dict.fromkeys(words.split(), band / BANDS_PER_ZIPF))

    def is_word(self, cut: Cut) -> bool:
        return cut.stem + cut.ending in self.zipf

    def log_odds(self, cut: Cut) -> float:
        """That the hyphen is the word's own, in a text that is hyphenated."""
        features = self.features(cut, self.stems.get(cut.stem, (0, 0)), self.endings.get(cut.ending, (0, 0)))
        odds: float = sum(map(mul, self.weights[self.is_word(cut)], features))
        return max(odds, _KNOWN_COMPOUND) if f"{cut.stem}-{cut.ending}" in self.compounds else odds

    def features(self, cut: Cut, stem_uses: tuple[int, int], ending_uses: tuple[int, int]) -> tuple[float, ...]:
        head, tail, zipf = cut.head, cut.tail, self.zipf.get
        whole, stem, ending = zipf(cut.stem + cut.ending, 0.0), zipf(cut.stem, 0.0), zipf(cut.ending, 0.0)
        rarer, shorter = min(stem, ending), min(len(cut.stem), len(cut.ending), _LONG_PART)
        return (
            1.0,
            *(whole, stem, ending, rarer, not stem, not ending, rarer > 0 and shorter > 2),
            *(min(len(cut.stem), _LONG_PART), min(len(cut.ending), _LONG_PART), shorter == 1, shorter if rarer else 0),
            *map(log1p, stem_uses + ending_uses),
            *("-" in head, "-" in tail, head[0].isupper(), head.isupper() and tail.islower()),
            *(tail[0].isupper() and not head.isupper(), tail[0].isupper() and head.isupper() and not tail.isupper()),
            *(_NO_VOWEL.fullmatch(cut.stem) is not None, _NO_VOWEL.fullmatch(cut.ending) is not None),
        )


@cache
def lexicon_of(language: str) -> Lexicon:
    return json.decode(gzip.decompress((FOLDER / f"{language}.json.gz").read_bytes()), type=Lexicon)


@cache
def _common_words() -> dict[str, dict[str, float]]:
    """For each of the commonest words, how its uses are shared among the languages."""
    return json.decode((FOLDER / "common_words.json").read_bytes(), type=dict[str, dict[str, float]])


def language_votes(words: Iterable[str]) -> dict[str, float]:
    """About how many of these lower-case words speak for each language."""
    votes: dict[str, float] = {}
    for shares in filter(None, map(_common_words().get, words)):
        for language, share in shares.items():
            votes[language] = votes.get(language, 0.0) + share
    return votes
