import numpy as np
import pytest

from pagebeam.ocr.correction import correct
from pagebeam.ocr.lines.words import OcrLine, OcrWord

WORDS = {"one", "future"}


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
