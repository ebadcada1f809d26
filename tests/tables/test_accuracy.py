"""Fails when a score of the tables drops. Raise a floor whenever its score rises. tests/layout holds ICDAR's."""

import pytest

from benchmarks.accuracy import pdfs_of, score, write_markdown
from benchmarks.table_confidence import caught

FLOORS = {
    "filings": {"held-out": {"whole_tables": 0.94}, "whole": {"rows": 0.975, "whole_tables": 0.96}},
    "papers": {"held-out": {"rows": 0.95}, "whole": {"rows": 0.97, "whole_tables": 0.92}},
    "office": {"held-out": {"tables": 0.53}, "whole": {"tables": 0.655}},
}


@pytest.mark.parametrize("name", FLOORS)
def test_no_score_drops(corpus, tmp_path, name):
    folder = corpus.resolve() / name
    write_markdown(pdfs_of(folder, "whole"), tmp_path)
    for part, floors in FLOORS[name].items():
        scores = score(folder, part, tmp_path)
        assert {metric: scores[metric] for metric, floor in floors.items() if scores[metric] < floor} == {}, part


def test_most_wrong_tables_are_among_the_least_confident(corpus):
    counts = caught(corpus.resolve(), "whole")
    assert counts["caught"] >= 0.75 * counts["wrong"]
