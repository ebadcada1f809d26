"""Fits a forest for each kind to the examples, with LightGBM, and writes it in the form that Pagebeam reads."""

from collections import Counter, defaultdict

import lightgbm
import numpy as np

from pagebeam.layout.classifier import DEPTH, Forest
from pagebeam.records.page import BlockKind
from training.examples import Example, feature_names

TREES = {
    BlockKind.HEADING: 140,
    BlockKind.HEADER: 100,
    BlockKind.CAPTION: 30,
    BlockKind.FOOTNOTE: 20,
    BlockKind.FIGURE: 30,
}
LEARNING = 14  # The learning rate, times the number of trees.
# The corpus is the smallest source, and the most like what users bring.
WEIGHTS = {"debian": 1, "invented": 0.5, "layout": 5, "documents": 3, "office": 2, "tables": 3, "filings": 3}
MOST_PER_DOCUMENT = 60  # Examples. A document with more weighs no more.
CUE_TEMPLATES = 5  # A cue word is found in blocks of its kind in so many templates.
# What can only raise a score, or only lower it. This keeps a forest from learning the accidents of its examples.
TRENDS = {
    BlockKind.HEADING: {"cue words": 1, "size": 1, "bold": 1, "own font": 1, "own colour": 1, "uniform": 1}
    | {"section depth": 1, "division": 1, "space above": 1, "commas": -1, "symbols": -1, "share alike": -1}
    | {"larger rows": -1, "size by largest": 1, "after size": -1, "lower-case words": -1, "rows beside": -1},
    BlockKind.HEADER: {"cue words": 1, "depth": -1, "size": -1, "after gap": 1, "separators": 1, "opening script": -1},
}


def find_cues(kind: BlockKind, examples: list[Example]) -> list[str]:
    """The words that many templates have in blocks of this kind, and few in other blocks."""
    templates: dict[bool, dict[str, set[str]]] = {True: defaultdict(set), False: defaultdict(set)}
    for example in examples:
        for word in example.words:
            if (word.isalpha() and len(word) > 2) or (len(word) == 1 and not word.isalnum()):
                templates[example.verdicts[kind]][word].add(example.document.template)
    inside, outside = templates[True], templates[False]
    real = {example.document.template for example in examples if example.document.origin != "invented"}
    return sorted(
        word
        for word, found in inside.items()
        if len(found & real) >= CUE_TEMPLATES and len(found) > 1.5 * len(outside[word])
    )


def matrix(examples: list[Example], cues: list[str]) -> np.ndarray:
    features = np.array([example.features for example in examples], dtype=np.float32)
    known = set(cues)
    features[:, 0] = [len(known.intersection(example.words)) for example in examples]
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


def as_forest(booster: lightgbm.Booster, cues: list[str]) -> Forest:
    """A leaf above the last level is copied into both halves of a node that asks nothing."""
    forest = Forest(cues, [], [], [])
    for tree in booster.dump_model()["tree_info"]:
        level = [tree["tree_structure"]]
        for _ in range(DEPTH):
            forest.features += [node.get("split_feature", 0) for node in level]
            forest.thresholds += [float(f"{round(node.get('threshold', 0), 6):.4g}") for node in level]
            level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
        forest.leaves += [round(node["leaf_value"], 3) for node in level]
    return forest
