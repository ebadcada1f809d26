import random

import pytest

from pagebeam.content.items import Style, Word
from pagebeam.text.lines import build_lines


@pytest.mark.parametrize("count", [0, 1, 2, 300, 1500])  # The last is too many to sort by insertion.
def test_lines_come_in_drawing_order_and_equals_from_the_top(count):
    rng, style, words = random.Random(count), Style("Serif", 10), []
    for row in rng.sample(range(count), count):
        words.append(Word(str(row), 0, 20 * row, 30, 20 * row + 10, style))
        words[-1].order = rng.randrange(50)
    expected = sorted(words, key=lambda word: (word.order, word.baseline))
    assert [line.words for line in build_lines(words)] == [[word] for word in expected]
