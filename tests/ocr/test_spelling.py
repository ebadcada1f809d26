"""Decoding, on likelihoods that are made up, so that each case has one doubt."""

import string

import numpy as np
import pytest

from pagebeam.ocr.lines.decoding import Alphabet, Steps, decode
from pagebeam.ocr.lines.vocabulary import Vocabulary

ALPHABET = Alphabet(["", " ", *string.ascii_letters, *string.digits, *"é-,"], 0, 1, [(0.0, 0.5)])
HEIGHT, STEP = 40, 6


def decoded(line, doubts=(), earlier=(), listed=()):
    """Each character has a step, and a blank one after it. A doubt is a step, another character and its likelihood."""
    chances = np.zeros((2 * len(line), len(ALPHABET.characters)), np.float32)
    chances[np.arange(0, len(chances), 2), list(map(ALPHABET.characters.index, line))] = chances[1::2, 0] = 1
    for step, character, chance in doubts:
        chances[step] *= 1 - chance
        chances[step, ALPHABET.characters.index(character)] = chance
    words = Vocabulary(lambda word: word in listed)
    for other in earlier:
        words.learn(other.split())
    steps, inked = Steps(chances, STEP * np.arange(len(chances))), np.ones(STEP * len(chances), np.bool_)
    return " ".join(token.text for token in decode(steps, ALPHABET, inked, HEIGHT, words))


@pytest.mark.parametrize(
    ("seen", "doubts", "spelt"),
    [
        ("scems,", [(2, "e", 0.001)], "seems,"),
        ("hy", [(0, "b", 0.1)], "by"),
        ("Demoeratie", [(8, "c", 0.1), (18, "c", 0.1)], "Democratic"),
        ("wich", [(1, "h", 0.2)], "which"),
        ("hhis", [(0, "", 0.4)], "his"),
        ("tlhe", [(2, "", 0.005)], "the"),
        ("beatén", [(8, "e", 0.3)], "beaten"),
        ("INVOTCE", [(8, "I", 0.1)], "INVOICE"),
        ("Tota1", [(8, "l", 0.1)], "Total"),
        ("iS", [(2, "s", 0.1)], "is"),
        ("theharbour", [(5, " ", 0.01)], "the harbour"),
    ],
)
def test_a_rare_word_gives_way_to_a_common_one_that_was_nearly_seen(seen, doubts, spelt):
    assert decoded(seen, doubts) == spelt


@pytest.mark.parametrize(
    ("seen", "doubts"),
    [
        ("scems", []),
        ("form", [(4, "a", 0.4)]),
        ("anklets", [(10, "", 0.001)]),
        ("50th", [(0, "s", 0.3), (2, "o", 0.3)]),
        ("10", [(0, "t", 0.3), (2, "o", 0.3)]),
        ("Constantino-", [(20, "e", 0.3)]),
        ("trainloads", []),
    ],
    ids=["no doubt", "common enough", "a clear letter", "a code", "a number", "half a word", "a compound"],
)
def test_what_may_be_right_stays(seen, doubts):
    assert decoded(seen, doubts) == seen


@pytest.mark.parametrize(
    ("seen", "doubts"),
    [
        ("FOB", [(4, "R", 0.001)]),
        ("HRS", [(2, "A", 0.1)]),
        ("NQT", [(2, "O", 0.005)]),
        ("2nd", [(0, "a", 0.1)]),
        ("Fromm", [(8, "", 0.02)]),
        ("rales", [(4, "t", 0.005)]),
        ("GitHub", [(6, "h", 0.1)]),
        ("iPhone", [(2, "p", 0.1)]),
        ("getValue", [(5, " ", 0.03)]),
        ("carryforward", [(9, " ", 0.002)]),
    ],
)
def test_abbreviations_names_and_terms_outweigh_a_faint_doubt(seen, doubts):
    assert decoded(seen, doubts, listed={"FOB", "HRS", "Fromm", "rales"}) == seen


def test_a_misreading_that_a_word_list_holds_is_mended():
    assert decoded("tlhe", [(2, "", 0.005)], listed={"tlhe"}) == "the"


def test_the_end_of_a_cut_word_is_judged_with_its_start():
    assert decoded("ficance", [(0, "", 0.01), (4, "n", 0.1)]) == "finance"
    assert decoded("ficance", [(0, "", 0.01), (4, "n", 0.1)], ["of no signi-"]) == "ficance"


def test_words_are_weighed_in_the_language_of_the_page():
    assert decoded("une", [(0, "o", 0.2)]) == "one"
    assert decoded("une", [(0, "o", 0.2)], ["le port est ouvert et les bateaux sont dans la baie pour nous"]) == "une"
