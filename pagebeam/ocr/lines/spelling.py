"""Mend a rare word, by weighing what the recogniser nearly saw against how common the other spellings are.

Odds here are logarithms to the base 10, as frequencies are, so the two can be added.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.lines.strips import Token
from pagebeam.ocr.lines.vocabulary import ALL_WORDS, CAMEL_CASE, ORDINARY, UNLISTED, Vocabulary

MARGIN = 1.2  # Another spelling must be so much commoner, since the word may be a rare one that was read well.
WEIGHT = 2.0  # Of frequency, against the recognisers' odds: they are far too sure of a wrong letter.
SHORT_WORD, COMMONEST, COMMONEST_LONG = 4, 7.5, 6.4  # The frequencies of the commonest short and longer words.
FAINTEST = 1e-4  # The recognisers give nearly this chance to any letter, so a fainter one is no evidence.
REAL_DOUBT = -1.5  # The least odds that change a listed word, or one in capitals. Clean print leaves fainter doubts.
LISTED_MISTAKE = 6.0  # Lists come from scans too: a word that is so much rarer than another is a misreading of it.
HOPELESS = 0.1  # A word with a less likely character is not searched.
LOSS = 2.2  # The odds of leaving out a letter or an accent count so many times, since those are seldom imagined.
SINGLE_EDITS, PAIRED_EDITS = 24, 6  # So many of the likeliest edits are tried alone, and in twos.
SECOND_EDIT = -1.0  # The odds against making two.
FAINTEST_SPACE = -4.5  # A recogniser's odds of a space count as no less, since it gives about that to any gap.
NARROWEST_SPACE, SUSPECTED_SPACE = 0.075, 0.005  # A space has this width, in heights of the strip, or this chance.
PER_HEIGHT = 25  # The odds that a gap gains by being wider than its word's others, for each height of the strip.
WIDEST_TIGHT = 0.12  # More extra width than this counts for no more: an f or a capital may leave such a gap.
SPACE_MARGIN = 0.6  # The odds against adding a space at all.
MOST_GAIN = 4.0  # What frequency can add to the odds of one space. Word lists lack many a compound.
MOST_SPACES = 3  # In one word.
_RUN_TOGETHER = re.compile(r"\W*[^\W\d_]{3,}\W*")
_LONE_LETTER = re.compile(r"\W*[^\WaAI]\W*")
# A number, a code or half a word. No word list can judge it.
_NO_WORD = re.compile(r"^[\W\d_]*$|\d.*\d|^\W*(?=\w*\d)\w{,3}\W*$|-$")
_ABBREVIATION = re.compile(r"\W*[A-Z]{2,3}\W*")


class Gap(NamedTuple):
    """The paper before a letter."""

    letter: int
    middle: int = 0  # A column of the strip.
    width: float = 0.0  # In heights of the strip.
    chance: float = 0.0  # That it is a space.


class Evidence(NamedTuple):
    """What a recogniser gave for one word."""

    chances: NDArray[np.float32]  # By step and output.
    runs: list[tuple[int, int, int]]  # For each letter: its first step, the step after its last, and its output.
    characters: Sequence[str]  # By output.
    blank: int  # The output that stands between characters.


class _Edit(NamedTuple):
    """Put this character, which may be empty, in place of the letters from `start` up to `end`."""

    odds: float
    start: int
    end: int
    character: str


def missed_spaces(letters: list[str], gaps: list[Gap], words: Vocabulary) -> list[Gap]:
    """Of the gaps round and in one word of a line's `letters`, those that are likely to part it into commoner ones."""
    first, *inner, last = gaps
    text = "".join(letters[first.letter : last.letter])
    if not _RUN_TOGETHER.fullmatch(text) or CAMEL_CASE.search(text):
        return []
    if (whole := words.frequency(text, starts_line=not first.letter)) > ORDINARY:
        return []
    if text[1:].islower() and words.listed(text, starts_line=not first.letter) < 0:
        whole += min(UNLISTED - len(text), 0)  # The longer it is, the likelier to be several words.
    usual = median(gap.width for gap in inner)
    possible = [gap for gap in inner if gap.width >= NARROWEST_SPACE or gap.chance >= SUSPECTED_SPACE]
    odds = {gap: _space_odds(gap, usual) for gap in possible}
    tight = sorted((gap for gap in possible if odds[gap] > -MOST_GAIN), key=lambda gap: -odds[gap])[: MOST_SPACES + 2]
    found: list[tuple[float, list[Gap]]] = [(0.0, [])]
    for count in range(1, MOST_SPACES + 1):
        for cuts in map(sorted, combinations(tight, count)):
            parts = ["".join(letters[a.letter : b.letter]) for a, b in pairwise([first, *cuts, last])]
            if len({cut.middle for cut in cuts}) == count and not any(map(_LONE_LETTER.fullmatch, parts)):
                gain = sum(map(words.listed, parts)) - ALL_WORDS * count - whole
                found.append((min(gain, MOST_GAIN * count) + sum(odds[cut] for cut in cuts), cuts))
    return max(found)[1]


def _space_odds(gap: Gap, usual_width: float) -> float:
    seen = math.log10(max(gap.chance, 10**FAINTEST_SPACE))
    return seen + PER_HEIGHT * min(gap.width - usual_width, WIDEST_TIGHT) - SPACE_MARGIN


def respelt(token: Token, evidence: Evidence, words: Vocabulary, *, starts_line: bool) -> Token:
    """The word in its likeliest spelling."""
    needed = words.frequency(token.text, starts_line=starts_line) + MARGIN
    commonest = COMMONEST if len(token.text) <= SHORT_WORD else COMMONEST_LONG
    least = max(10 ** min(WEIGHT * (needed - commonest), 0), FAINTEST)  # No fainter edit could win.
    sure = least > max(1 - token.confidence, FAINTEST)
    if sure or token.confidence < HOPELESS or _NO_WORD.search(token.text):
        return token
    own = words.listed(token.text, starts_line=starts_line)
    if own > 0 and _ABBREVIATION.fullmatch(token.text):  # Most are one letter from a far commoner word.
        return token
    letters = [evidence.characters[output] for *_, output in evidence.runs]
    weighed = []
    for text, odds in _spellings(letters, _edits(evidence, least)):
        frequency = words.listed(text, starts_line=starts_line, rare=False)
        may_be_right = token.text.isupper() or own > max(frequency - LISTED_MISTAKE, 0)
        if odds > REAL_DOUBT or not may_be_right:
            weighed.append((odds + WEIGHT * (frequency - needed), text))
    odds, text = max(weighed, default=(0, ""))
    return token._replace(text=text, confidence=token.confidence / (1 + 10**-odds)) if odds > 0 else token


def _edits(evidence: Evidence, least: float) -> list[_Edit]:
    """Those with a greater chance than the `least`, the likeliest first."""
    chances, runs, characters, blank = evidence
    edges = [0, *(edge for start, stop, _ in runs for edge in (start, stop))]
    # Each output's best chance in each letter's steps (the odd rows), and in the steps between letters (the even ones).
    peaks = np.maximum.reduceat(chances, np.minimum(edges, len(chances) - 1))
    peaks[np.diff(edges, append=len(chances)) == 0] = peaks[::2, blank] = 0
    for index, (start, stop, output) in enumerate(runs):
        peaks[2 * index + 1, blank] = chances[start:stop, blank].min()
        peaks[2 * index : 2 * index + 3, output] = 0
    rows, outputs = np.nonzero(peaks > least)
    edits = []
    for chance, row, output in zip(peaks[rows, outputs].tolist(), rows.tolist(), outputs.tolist(), strict=True):
        if (new := characters[output]).isalnum() or output == blank:
            old = characters[runs[row // 2][2]] if row % 2 else ""
            loses = not new or (new.isascii() and old.isalpha() and not old.isascii())
            edits.append(_Edit(math.log10(chance) * (LOSS if loses else 1), row // 2, (row + 1) // 2, new))
    return sorted(edits, reverse=True)[:SINGLE_EDITS]


def _spellings(letters: list[str], edits: list[_Edit]) -> Iterator[tuple[str, float]]:
    """The word after each edit, and after each two of the likeliest, with the odds of that."""
    for odds, start, end, character in edits:
        yield "".join([*letters[:start], character, *letters[end:]]), odds
    for one, other in combinations(sorted(edits[:PAIRED_EDITS], key=lambda edit: (edit.start, edit.end)), 2):
        if one.end <= other.start:
            between = letters[one.end : other.start]
            spelt = [*letters[: one.start], one.character, *between, other.character, *letters[other.end :]]
            yield "".join(spelt), one.odds + other.odds + SECOND_EDIT
