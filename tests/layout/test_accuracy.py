"""Fails when a score on the corpus drops. Raise a floor whenever its score rises."""

import pytest

from benchmarks.accuracy import pdfs_of, score, write_markdown

FLOORS = {
    "layout": {"overall": 0.929, "order": 0.941, "tables": 0.963, "headings": 0.898},
    "tables": {"f1": 0.988},
    "documents": {"overall": 0.905, "order": 0.935, "headings": 0.875},
}


@pytest.mark.parametrize("name", FLOORS)
def test_no_score_drops(corpus, tmp_path, name):
    folder = corpus.resolve() / name
    write_markdown(pdfs_of(folder, "whole"), tmp_path)
    scores = score(folder, "whole", tmp_path)
    assert {metric: scores[metric] for metric, floor in FLOORS[name].items() if scores[metric] < floor} == {}
