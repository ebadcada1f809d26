"""Fails when a score on the corpus's sets of rows drops. Raise a floor whenever its score rises."""

import pytest

from benchmarks.accuracy import pdfs_of, score, write_markdown

FLOORS = {"filings": {"rows": 0.975, "whole_tables": 0.96}, "papers": {"rows": 0.97, "whole_tables": 0.92}}


@pytest.mark.parametrize("name", FLOORS)
def test_no_score_drops(corpus, tmp_path, name):
    folder = corpus.resolve() / name
    write_markdown(pdfs_of(folder, "whole"), tmp_path)
    scores = score(folder, "whole", tmp_path)
    assert {metric: scores[metric] for metric, floor in FLOORS[name].items() if scores[metric] < floor} == {}
