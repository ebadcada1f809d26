"""Fits a forest for each kind to the examples, with LightGBM, and writes it in the form that Pagebeam reads."""

from collections import Counter, defaultdict

import lightgbm
import numpy as np

from pagebeam.layout.classifier import DEPTH, Forest
from pagebeam.records.page import BlockKind
from training.examples import Example, feature_names

TREES = {
    BlockKind.HEADING: 120,
    BlockKind.HEADER: 80,
    BlockKind.CAPTION: 20,
    BlockKind.FOOTNOTE: 10,
    BlockKind.FIGURE: 20,
}
LEARNING = 14  # The learning rate, times the number of trees.
# The corpus is the smallest source, and the most like what users bring.
WEIGHTS = {
    "debian": 1,
    "invented": 0.5,
    "layout": 5,
    "documents": 3,
    "office": 2,
    "tables": 3,
    "filings": 3,
    "awkward": 3,
}
MOST_PER_DOCUMENT = 60  # Examples. A document with more weighs no more.
CUE_TEMPLATES = 5  # A cue word is found in blocks of its kind in so many templates.
# What can only raise a score, or only lower it. This keeps a forest from learning the accidents of its examples.
TRENDS = {
    BlockKind.HEADING: {"cue words": 1, "size": 1, "bold": 1, "own font": 1, "own colour": 1, "uniform": 1}
    | {"section depth": 1, "division": 1, "space above": 1, "commas": -1, "symbols": -1, "share alike": -1}
    | {"larger rows": -1, "size by largest": 1, "after size": -1, "lower-case words": -1}
    | {"page's contents entries": -1, "tolerance": 1},
    BlockKind.HEADER: {"depth": -1, "size": -1, "after gap": 1, "separators": 1, "opening script": -1}
    | {"rule below": -1},
}


def find_cues(kind: BlockKind, examples: list[Example]) -> dict[str, int]:
    """The words that many real templates have in blocks of this kind and few in others, and the reverse."""
    templates: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for example in examples if kind is BlockKind.HEADING else ():
        for word in example.words if example.document.origin != "invented" else ():
            if (word.isalpha() and len(word) > 1) or (len(word) == 1 and not word.isalnum()):
                templates[word][example.verdicts[kind]].add(example.document.template)
    cues = {}
    for word, (outside, inside) in sorted(templates.items()):
        if len(inside) >= CUE_TEMPLATES and len(inside) > 1.5 * len(outside):
            cues[word] = 1
        elif len(outside) >= CUE_TEMPLATES * (1 + len(inside)):
            cues[word] = -1
    return cues


def matrix(examples: list[Example], cues: dict[str, int]) -> np.ndarray:
    features = np.array([example.features for example in examples], dtype=np.float32)
    features[:, 0] = [sum(cues.get(word, 0) for word in example.words) for example in examples]
    return features


def fit(kind: BlockKind, examples: list[Example]) -> Forest:
    examples = [example for example in examples if example.verdicts.get(kind) is not None]
    cues = find_cues(kind, examples)
    counts = Counter(example.document for example in examples)
    weights = [WEIGHTS[one.document.origin] * min(1, MOST_PER_DOCUMENT / counts[one.document]) for one in examples]
    settings = {
        "objective": "binary",
        "max_depth": DEPTH,
        "num_leaves": 1 << DEPTH,
        "learning_rate": min(0.3, LEARNING / TREES[kind]),
        "feature_fraction": 0.4,
        "min_data_in_leaf": 30,
        "lambda_l2": 10,
        "max_bin": 63,
        "monotone_constraints": [TRENDS.get(kind, {}).get(name, 0) for name in feature_names()],
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    data = lightgbm.Dataset(matrix(examples, cues), [one.verdicts[kind] for one in examples], weight=weights)
    return as_forest(lightgbm.train(settings, data, TREES[kind]), cues)


def as_forest(booster: lightgbm.Booster, cues: dict[str, int]) -> Forest:
    """A leaf above the last level is copied into both halves of a node that asks nothing."""
    nodes, leaves = [], []
    for tree in booster.dump_model()["tree_info"]:
        level = [tree["tree_structure"]]
        for _ in range(DEPTH):
            nodes += level
            level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
        leaves += [node["leaf_value"] for node in level]
    thresholds = np.array([node.get("threshold", 0) for node in nodes], "<f4")
    features = bytes(node.get("split_feature", 0) for node in nodes)
    return Forest(cues, features, thresholds.tobytes(), np.array(leaves, "<f4").tobytes())
