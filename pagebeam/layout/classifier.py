# cython: infer_types=True
"""The classifier: for each kind of block, a forest of small decision trees whose leaves add up to a score.

A score is the log of the odds that the block is of that kind, so 0 is even. `make classifier` writes classifier.json.
"""

from functools import cache
from pathlib import Path

import cython
from cython.cimports.pagebeam.layout.features import Features
from msgspec import Struct, json
from msgspec.structs import astuple

from pagebeam.records.page import BlockKind

MODEL = Path(__file__).with_name("classifier.json")
DEPTH = 5
CUE_WORDS = 8  # How many of a block's first words are looked up.
Scores = dict[BlockKind, float]
_DEPTH = cython.declare(cython.int, DEPTH)
_CUE_WORDS = cython.declare(cython.int, CUE_WORDS)


class Forest(Struct):
    """Complete trees of `DEPTH` levels, one after another. In each, node n has children 2n + 1 and 2n + 2."""

    cues: dict[str, int]  # Words that speak for this kind, or against it.
    features: bytes  # A node leads to its second child if this feature
    thresholds: bytes  # is over this. These and the leaves are 32-bit floats.
    leaves: bytes


class Model(Struct):
    """`HEADER` stands for all running text, and `FIGURE` for a figure's label."""

    features: list[str]
    forests: dict[BlockKind, Forest]


@cython.cclass
class Classifier:
    """Scores what `Features` has measured. Training puts a subclass in its place, to collect examples."""

    def __init__(self, model: Model) -> None:
        self.forests = {kind: astuple(forest) for kind, forest in model.forests.items()}

    def score(self, kind: BlockKind, features: Features) -> float:
        """Only comparisons and additions in a fixed order, so that every machine gets the same."""
        cues: dict[str, int]
        asked: bytes
        packed_thresholds: bytes
        packed_leaves: bytes
        cues, asked, packed_thresholds, packed_leaves = self.forests[kind]
        features.values[0] = 0
        for word in features.block.rows[0].words[: _CUE_WORDS if cues else 0]:
            features.values[0] += cues.get(word.text.lower(), 0)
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


@cache
def trained() -> Classifier:
    """The classifier that comes with Pagebeam."""
    return Classifier(json.decode(MODEL.read_bytes(), type=Model))
