import random
from array import array

import msgspec
import pytest

from pagebeam.content.items import Shape, Style, Word
from pagebeam.content.page import PageContent
from pagebeam.layout.classifier import DEPTH, MODEL, Classifier, Forest, Model
from pagebeam.layout.page import lay_out
from pagebeam.records.page import BlockKind
from training.examples import feature_names

PROSE = "Plain words that run on for long enough to be taken for the body of the page"


def page():
    """A large title under an icon, prose, and a page number."""
    body, words = Style("Times", 10), []
    lines = [("Methods", 200, Style("Times", 16)), *((PROSE, y, body) for y in range(220, 280, 12)), ("7", 770, body)]
    for text, baseline, style in lines:
        x = 72
        for spelled in text.split():
            word = Word(spelled, x, baseline - style.size, x + len(spelled) * style.size / 2, baseline, style)
            word.order, x = len(words), word.x1 + 3
            words.append(word)
    return PageContent(612, 792, words=words, images=[Shape(72, 150, 90, 170)])


def kinds(classifier=None):
    return [block.kind for block in lay_out(page(), 0, classifier).blocks]


@pytest.fixture(scope="module")
def model():
    return msgspec.json.decode(MODEL.read_bytes(), type=Model)


def test_the_model_is_small_and_was_trained_on_todays_features(model):
    assert MODEL.stat().st_size < 500_000
    assert model.features == feature_names()


def test_the_model_names_a_plain_page():
    assert kinds() == ["heading", "paragraph", "footer"]


@pytest.mark.parametrize("kind", ["heading", "caption", "figure"])
def test_the_best_score_names_a_block(model, kind):
    class Partial(Classifier):
        def score(self, asked, features):
            return 5.0 if asked == kind and features.block.text == "Methods" else -5.0

    assert kinds(Partial(model)) == [kind, "paragraph", "paragraph"]


@pytest.mark.parametrize("seed", range(5))
def test_a_score_is_the_sum_of_the_leaves_that_the_features_lead_to(model, seed):
    dice, nodes, trees = random.Random(seed), 2**DEPTH - 1, 7
    asked = bytes(dice.randrange(len(model.features)) for _ in range(trees * nodes))
    thresholds = array("f", [dice.choice([-0.5, 0.5, 2.5]) for _ in asked])
    leaves = array("f", [dice.randrange(-8, 8) / 4 for _ in range(trees * (nodes + 1))])
    forest = Forest({"methods": 1}, asked, thresholds.tobytes(), leaves.tobytes())
    checked = []

    class Checked(Classifier):
        def score(self, kind, features):
            score, values, expected = super().score(BlockKind.HEADING, features), features.as_list(), 0
            for tree in range(trees):
                node = 0
                while node < nodes:
                    at = tree * nodes + node
                    node = 2 * node + (2 if values[asked[at]] > thresholds[at] else 1)
                expected += leaves[tree * (nodes + 1) + node - nodes]
            checked.append((score, values[0]) == (expected, features.block.text == "Methods"))
            return -9.0

    kinds(Checked(Model([], {BlockKind.HEADING: forest})))
    assert set(checked) == {True}
