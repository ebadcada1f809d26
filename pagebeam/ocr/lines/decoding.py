"""Turn what a line's recogniser gives, the likelihood of each character at each step, into words (CTC decoding)."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pagebeam.ocr.lines.spelling import Evidence, Gap, missed_spaces, respelt
from pagebeam.ocr.lines.strips import Token
from pagebeam.ocr.lines.vocabulary import Vocabulary


class Alphabet(NamedTuple):
    """A recogniser's outputs."""

    characters: Sequence[str]
    blank: int  # It stands between characters.
    space: int
    # A gap is a space if it reaches one of these pairs: a share of the strip's height, and a space's likelihood.
    spaces: Sequence[tuple[float, float]]


class Steps(NamedTuple):
    chances: NDArray[np.float32]  # By step and character.
    columns: NDArray[np.intp]  # The column of the strip in which each step lies.


def decode(steps: Steps, alphabet: Alphabet, inked: NDArray[np.bool_], height: int, words: Vocabulary) -> list[Token]:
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
    likelihoods, places = peaks.tolist(), list(zip(starts.tolist(), stops.tolist(), codes, strict=True))
    letters = [alphabet.characters[code] for code in codes]
    spaces = np.maximum.reduceat(chances[:, alphabet.space], starts).tolist()
    gaps = [Gap(0), *_gaps(steps.columns[starts].tolist(), spaces, inked, height), Gap(len(codes), len(inked))]
    idle = 2 * chances[:, alphabet.space] + chances[:, alphabet.blank]

    def step_before(letter: int) -> int:
        """The one between two words that has least of either."""
        if letter in (0, len(codes)):
            return len(best) if letter else 0
        return int(stops[letter - 1] + idle[stops[letter - 1] : starts[letter] + 1].argmax())

    bounds = [(gap, step_before(gap.letter)) for gap in _word_bounds(letters, gaps, alphabet, words)]
    tokens = []
    for ((first, left, *_), begin), ((last, right, *_), end) in pairwise(bounds):
        own = chances[begin:end]
        # A letter that was nearly seen, and left out, shows as a step whose likelihood goes to none of these.
        explained = own[:, [alphabet.blank, alphabet.space, *set(codes[first:last])]].sum(axis=1)
        token = Token("".join(letters[first:last]), left, right, min(float(explained.min()), *likelihoods[first:last]))
        own_runs = [(start - begin, stop - begin, code) for start, stop, code in places[first:last]]
        evidence = Evidence(own, own_runs, alphabet.characters, alphabet.blank)
        tokens.append(respelt(token, evidence, words, starts_line=not first))
    words.learn([token.text for token in tokens])
    return tokens


def _gaps(places: list[int], chances: list[float], inked: NDArray[np.bool_], height: int) -> list[Gap]:
    """The widest stretch of paper between each two letters, given their columns."""
    every = np.arange(len(inked))
    paper = (every - np.maximum.accumulate(np.where(inked, every, 0))).tolist()  # The width of the gap up to there.
    gaps = []
    for index, (before, after) in enumerate(pairwise(places)):
        end = paper.index(max(paper[before : after + 1]), before)
        width = min(paper[end], after - before)
        middle = max(end - width // 2, before + 1) if width else (before + after + 1) // 2
        gaps.append(Gap(index + 1, middle, width / height, chances[index]))
    return gaps


def _word_bounds(letters: list[str], gaps: list[Gap], alphabet: Alphabet, words: Vocabulary) -> list[Gap]:
    """The line's two ends, and the gaps between them that are spaces."""
    likely = {gap for least, chance in alphabet.spaces for gap in gaps if gap.chance >= chance and gap.width >= least}
    seen = sorted({gaps[0], *likely, gaps[-1]})
    missed = [missed_spaces(letters, gaps[before.letter : after.letter + 1], words) for before, after in pairwise(seen)]
    return sorted([*seen, *(gap for own in missed for gap in own)])
