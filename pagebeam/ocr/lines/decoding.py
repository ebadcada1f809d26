"""Turn what a line's recogniser gives, the likelihood of each character at each step, into words (CTC decoding)."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from operator import itemgetter
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.lines.strips import Token
from pagebeam.ocr.lines.words import IsWord, is_known

FAINTEST = 0.003  # A character with less likelihood is no candidate.
BEAM = 12  # The spellings of a word that are followed at once.
SHORT_WORD, SHORT_ODDS = 4, 0.05  # Word lists hold most strings of so few letters, so one must be likelier.
HOPELESS = 0.1  # A word with a less likely character is not searched.
TIGHT_RATIO = 2.4  # A space that the recogniser missed is so many times the gap between letters.
MOST_TIGHT = 3  # In one word.
_RUN_TOGETHER = re.compile(r"\W*[^\W\d_]{4,}\W*")


class Alphabet(NamedTuple):
    """A recogniser's outputs."""

    characters: Sequence[str]
    blank: int  # It stands between characters.
    space: int
    # A gap is a space if it reaches one of these pairs: a share of the strip's height, and a space's likelihood.
    spaces: Sequence[tuple[float, float]]
    tight_space: float  # The least width of one that it missed, in the same unit.
    odds: float  # A known word replaces an unknown spelling if it has this share of that one's likelihood.


class Steps(NamedTuple):
    chances: NDArray[np.float32]  # By step and character.
    columns: NDArray[np.intp]  # The column of the strip in which each step lies.


class _Gap(NamedTuple):
    """Before a letter."""

    letter: int
    middle: int = 0  # A column of the strip.
    width: float = 0.0  # In heights of the strip.
    chance: float = 0.0  # That it is a space.


def decode(steps: Steps, alphabet: Alphabet, inked: NDArray[np.bool_], height: int, is_word: IsWord) -> list[Token]:
    """`inked` says which columns of the strip have ink. A word's confidence is that of its least likely character."""
    chances, best = steps.chances, steps.chances.argmax(axis=1)
    runs = np.flatnonzero(np.diff(best, prepend=-1))  # A character may be given in several steps running.
    is_letter = (best[runs] != alphabet.blank) & (best[runs] != alphabet.space)
    if not is_letter.any():
        return []
    starts, stops = runs[is_letter], np.append(runs[1:], len(best))[is_letter]
    codes = best[starts].tolist()
    # A letter's likelihood may be shared with the steps beside it.
    peaks = np.maximum.reduceat(chances[np.arange(len(best)), best], runs)[is_letter]
    peaks += chances[starts - 1, codes] * (starts > 0) + chances[stops % len(best), codes] * (stops < len(best))
    likelihoods = peaks.tolist()
    letters = [alphabet.characters[code] for code in codes]
    spaces = np.maximum.reduceat(chances[:, alphabet.space], starts).tolist()
    gaps = [_Gap(0), *_gaps(steps.columns[starts].tolist(), spaces, inked, height), _Gap(len(codes), len(inked))]
    inner = [gap for gap in gaps[1:-1] if any(gap.width >= w and gap.chance >= c for w, c in alphabet.spaces)]
    idle = 2 * chances[:, alphabet.space] + chances[:, alphabet.blank]

    def step_before(letter: int) -> int:
        """The one between two words that has least of either."""
        if letter in (0, len(codes)):
            return len(best) if letter else 0
        return int(stops[letter - 1] + idle[stops[letter - 1] : starts[letter] + 1].argmax())

    tokens = []
    for before, after in pairwise([gaps[0], *inner, gaps[-1]]):
        cuts = _tight_spaces(letters, gaps[before.letter : after.letter + 1], alphabet.tight_space, is_word)
        for (first, start, *_), (last, end, *_) in pairwise([before, *cuts, after]):
            own = chances[step_before(first) : step_before(last)]
            # A letter that was nearly seen, and left out, shows as a step whose likelihood goes to none of these.
            explained = own[:, [alphabet.blank, alphabet.space, *set(codes[first:last])]].sum(axis=1)
            token = Token(
                "".join(letters[first:last]), start, end, min(float(explained.min()), *likelihoods[first:last])
            )
            tokens.append(_respelt(token, own, alphabet, is_word))
    return tokens


def _gaps(places: list[int], chances: list[float], inked: NDArray[np.bool_], height: int) -> list[_Gap]:
    """The widest stretch of paper between each two letters, given their columns."""
    every = np.arange(len(inked))
    paper = (every - np.maximum.accumulate(np.where(inked, every, 0))).tolist()  # The width of the gap up to there.
    gaps = []
    for index, (before, after) in enumerate(pairwise(places)):
        end = paper.index(max(paper[before : after + 1]), before)
        width = min(paper[end], after - before)
        middle = max(end - width // 2, before + 1) if width else (before + after + 1) // 2
        gaps.append(_Gap(index + 1, middle, width / height, chances[index]))
    return gaps


def _tight_spaces(letters: list[str], gaps: list[_Gap], narrowest: float, is_word: IsWord) -> list[_Gap]:
    """The widest gaps in an unknown word, if they part it into known ones."""
    text = "".join(letters[gaps[0].letter : gaps[-1].letter])
    if not _RUN_TOGETHER.fullmatch(text) or not text[1:].islower() or is_known(text, is_word):
        return []
    least = max(narrowest, TIGHT_RATIO * median(gap.width for gap in gaps[1:-1]))
    tight = sorted((gap for gap in gaps[1:-1] if gap.width >= least), key=lambda gap: -gap.width)[: MOST_TIGHT + 2]
    for count in range(1, MOST_TIGHT + 1):
        for cuts in map(sorted, combinations(tight, count)):
            parts = ["".join(letters[a.letter : b.letter]) for a, b in pairwise([gaps[0], *cuts, gaps[-1]])]
            if all(_is_part(part, is_word) for part in parts) and len({cut.middle for cut in cuts}) == count:
                return cuts
    return []


def _is_part(text: str, is_word: IsWord) -> bool:
    return text in ("a", "I") or (len(text) > 1 and (text.endswith("-") or is_known(text, is_word)))


def _respelt(token: Token, chances: NDArray[np.float32], alphabet: Alphabet, is_word: IsWord) -> Token:
    """For an unknown word, a known one that is nearly as likely."""
    if token.confidence < HOPELESS or is_known(token.text, is_word):
        return token
    odds = SHORT_ODDS if len(token.text) <= SHORT_WORD else alphabet.odds
    for text, share in _spellings(chances, alphabet, odds):
        if text and _accents(text) >= _accents(token.text) and is_known(text, is_word):
            return token._replace(text=text, confidence=token.confidence * share)
    return token


def _accents(text: str) -> int:
    """They are seldom imagined, and the page may be in a language whose words are not listed."""
    return sum(letter.isalpha() and not letter.isascii() for letter in text)


def _spellings(chances: NDArray[np.float32], alphabet: Alphabet, odds: float) -> list[tuple[str, float]]:
    """A word's likeliest spellings, each with its likelihood as a share of the first's, down to `odds`."""
    steps, codes = np.nonzero(chances > FAINTEST)
    candidates: defaultdict[int, list[tuple[int, str, float]]] = defaultdict(list)
    for step, code, chance in zip(steps.tolist(), codes.tolist(), chances[steps, codes].tolist(), strict=True):
        candidates[step].append((code, alphabet.characters[code].strip(), chance))
    paths = {("", alphabet.blank): 1.0}  # By their text and their last output, which is not spelt again if it repeats.
    for own in candidates.values():
        least = odds * max(paths.values()) * max(chance for *_, chance in own) / 2
        longer: defaultdict[tuple[str, int], float] = defaultdict(float)
        for (text, last), so_far in paths.items():
            for code, character, chance in own:
                if so_far * chance > least:
                    longer[text if code == last else text + character, code] += so_far * chance
        paths = dict(sorted(longer.items(), key=itemgetter(1))[-BEAM:])
    totals: defaultdict[str, float] = defaultdict(float)
    for (text, _), chance in paths.items():
        totals[text] += chance
    ranked = sorted(totals.items(), key=itemgetter(1), reverse=True)
    return [(text, chance / ranked[0][1]) for text, chance in ranked if chance >= odds * ranked[0][1]]
