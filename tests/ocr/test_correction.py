import numpy as np
import pytest

from pagebeam.ocr.correction import correct
from pagebeam.ocr.lines.words import OcrLine, OcrWord

WORDS = {"one", "ocean", "future", "feature", "cafe", "tiers", "harbour", "office"}


def corrected(text, gap_after, elsewhere):
    """The word, drawn as a bar for each letter with one wider gap, on a page that has these other words."""
    image, x = np.full((30, 200), 255, np.uint8), 0
    for index in range(len(text)):
        image[8:20, x : x + 10] = 0
        x += 15 if index + 1 == gap_after else 12
    others = [OcrWord(other, 150, 8, 190, 20, 20, 0.96) for other in elsewhere]
    line = OcrLine([OcrWord(text, 0, 8, x - 2, 20, 20, 0.8), *others], 24)
    correct([line], image, WORDS.__contains__)
    return [word.text for word in line.words[: -len(others)]]


@pytest.mark.parametrize(
    ("gap_after", "elsewhere", "words"),
    [
        (3, ["one", "one"], ["one", "ocean"]),
        (3, ["two", "two"], ["oneocean"]),
        (5, ["one", "one"], ["oneocean"]),
        (0, ["one", "one"], ["oneocean"]),
    ],
    ids=["a tight space", "no part is known", "the gap is elsewhere", "no gap stands out"],
)
def test_words_that_ran_together_are_parted(gap_after, elsewhere, words):
    assert corrected("oneocean", gap_after, elsewhere) == words


def test_two_long_words_are_parted_though_the_page_has_neither():
    assert corrected("harbouroffice", 7, ["one"]) == ["harbour", "office"]


@pytest.mark.parametrize(("gap", "words"), [(4, ["future", "one"]), (12, ["fut", "ure", "one"])])
def test_a_word_that_a_narrow_gap_parts_is_joined(gap, words):
    places = [("fut", 0), ("ure", 30 + gap), ("one", 72 + gap), ("one", 114 + gap), ("one", 156 + gap)]
    line = OcrLine([OcrWord(text, x, 8, x + 30, 20, 20, 0.96) for text, x in places], 24)
    correct([line], np.full((30, 200), 255, np.uint8), WORDS.__contains__)
    assert [word.text for word in line.words[:-2]] == words


@pytest.mark.parametrize(("dot", "number"), [((25, 17), ".25"), ((25, 10), "25"), ((15, 17), "25")])
def test_a_lost_decimal_point_is_put_back(dot, number):
    image = np.full((30, 200), 255, np.uint8)
    image[4:20, 30:38] = image[4:20, 40:48] = image[dot[1] : dot[1] + 3, dot[0] : dot[0] + 3] = 0
    line = OcrLine([OcrWord("25", 30, 4, 48, 20, 20, 0.96)], 24)
    correct([line], image, WORDS.__contains__)
    assert line.words[0].text == number
