# cython: infer_types=True
"""The classifier: for each kind of block, a forest of small decision trees whose leaves add up to a score.

A score is the log of the odds that the block is of that kind, so 0 is even. `make classifier` writes classifier.json.
"""

from array import array
from functools import cache
from pathlib import Path

import cython
from cython.cimports.pagebeam.layout.features import Features
from msgspec import Struct, json

from pagebeam.records.page import BlockKind

MODEL = Path(__file__).with_name("classifier.json")
DEPTH = 5
Scores = dict[BlockKind, float]
_DEPTH = cython.declare(cython.int, DEPTH)


class Forest(Struct):
    """Complete trees of `DEPTH` levels, one after another. In each, node n has children 2n + 1 and 2n + 2."""

    cues: list[str]  # Words that are mostly found in blocks of this kind.
    features: list[int]  # A node leads to its second child if this feature
    thresholds: list[float]  # is over this.
    leaves: list[float]


class Model(Struct):
    """`HEADER` stands for all running text, and `FIGURE` for a figure's label."""

    features: list[str]
    forests: dict[BlockKind, Forest]


@cython.cclass
class Classifier:
    """Scores what `Features` has measured. Training puts a subclass in its place, to collect examples."""

    def __init__(self, model: Model) -> None:
        self.forests = {
            kind: (frozenset(trees.cues), bytes(trees.features), _packed(trees.thresholds), _packed(trees.leaves))
            for kind, trees in model.forests.items()
        }

    def score(self, kind: BlockKind, features: Features) -> float:
        """Only comparisons and additions in a fixed order, so that every machine gets the same."""
        cues: frozenset[str]
        asked: bytes
        packed_thresholds: bytes
        packed_leaves: bytes
        cues, asked, packed_thresholds, packed_leaves = self.forests[kind]
        features.values[0] = len(cues.intersection(features.words))
        feature = cython.cast(cython.p_uchar, asked)
        threshold = cython.cast(cython.p_float, cython.cast(cython.p_char, packed_thresholds))
        leaf = cython.cast(cython.p_float, cython.cast(cython.p_char, packed_leaves))
        nodes: cython.int = (1 << _DEPTH) - 1
        total: cython.double = 0
        tree: cython.int
        for tree in range(len(asked) // nodes):
            root: cython.int = tree * nodes
            node: cython.int = 0
            for _ in range(_DEPTH):
                node = 2 * node + 1 + (features.values[feature[root + node]] > threshold[root + node])
            total += leaf[root + tree + node - nodes]
        return total


def _packed(numbers: list[float]) -> bytes:
    return array("f", numbers).tobytes()


@cache
def trained() -> Classifier:
    """The classifier that comes with Pagebeam."""
    return Classifier(json.decode(MODEL.read_bytes(), type=Model))
