"""Fails when an accuracy figure of the manual drops. Raise a floor whenever its score rises. tests/ocr holds OCR's."""

from collections import Counter
from pathlib import Path

import pytest

import pagebeam
from benchmarks import glyphs, hyphens
from benchmarks.accuracy import pdfs_of, score, write_markdown
from benchmarks.table_confidence import caught
from training.evaluation import count_removed
from training.examples import documents

FLOORS = {
    "layout": {
        "tuned": {"overall": 0.933, "order": 0.94, "headings": 0.914, "tables": 0.96},
        "held-out": {"overall": 0.921, "order": 0.943, "headings": 0.86, "tables": 0.968},
    },
    "documents": {
        "tuned": {"overall": 0.925, "order": 0.94, "headings": 0.909},
        "held-out": {"overall": 0.858, "order": 0.922, "headings": 0.794},
    },
    "office": {
        "tuned": {"overall": 0.772, "headings": 0.548, "tables": 0.764},
        "held-out": {"overall": 0.715, "headings": 0.529, "tables": 0.532},
    },
    "tables": {"tuned": {"f1": 0.993}, "held-out": {"f1": 0.976}},
    "filings": {"tuned": {"rows": 0.99, "whole_tables": 0.975}, "held-out": {"rows": 0.94, "whole_tables": 0.94}},
    "papers": {"tuned": {"rows": 0.98, "whole_tables": 0.92}, "held-out": {"rows": 0.953}},
    "formulas": {"tuned": {"similarity": 0.945, "exact": 0.893}, "held-out": {"similarity": 0.934, "exact": 0.865}},
}


@pytest.mark.parametrize("name", FLOORS)
def test_no_score_drops(corpus, tmp_path, name):
    folder = corpus.resolve() / name
    write_markdown(pdfs_of(folder, "whole"), tmp_path)
    for part, floors in FLOORS[name].items():
        scores = score(folder, part, tmp_path)
        assert {metric: scores[metric] for metric, floor in floors.items() if scores[metric] < floor} == {}, part


@pytest.mark.parametrize("part", ["tuned", "held-out"])
def test_most_wrong_tables_are_among_the_least_confident(corpus, part):
    counts = caught(corpus.resolve(), part)
    assert counts["wrong"] - counts["caught"] <= 1


def test_running_text_leaves_lone_pages_and_their_body_stays(corpus, tmp_path):
    lines = count_removed([document for document in documents(tmp_path, corpus) if document.held_out])
    assert lines[True, True] / (lines[True, True] + lines[True, False]) >= 0.53
    assert lines[False, True] / (lines[False, True] + lines[False, False]) <= 0.0015


def test_figures_are_found_with_their_captions(corpus):
    read = [pagebeam.read(pdf, ocr="never", workers=1) for pdf in pdfs_of(corpus / "documents", "whole")]
    assert sum(figure.caption is not None for document in read for figure in document.figures) == 21


@pytest.mark.parametrize(("name", "floor"), [("documents", 0.999), ("formulas", 0.997)])
def test_characters_come_back_from_their_shapes(corpus, tmp_path, name, floor):
    tally = Counter()
    for pdf in pdfs_of(corpus / name, "held-out")[:6]:  # All 16 of formulas would take three seconds.
        glyphs.strip(pdf, tmp_path / pdf.name, shuffle=True)
        glyphs.compare(pdf, tmp_path / pdf.name, tally, Counter())
    assert tally["right"] / tally["characters"] >= floor
    assert tally["sure right"] / tally["sure"] >= 0.9985
    assert tally["for_ocr"] == 0


@pytest.mark.parametrize(
    ("language", "of_all", "of_compounds"), [("en", 0.986, 0.9), ("de", 0.996, 0.94), ("fr", 0.997, 0.8)]
)
def test_hyphens_are_those_of_the_source(tmp_path, language, of_all, of_compounds):
    if not (paragraphs := hyphens.prose(Path("/"), hyphens.TEXTS["held-out"][0], language)):
        pytest.skip("Debian's Developer's Reference is not installed")
    hyphens.typeset(paragraphs, language, "ReportLab", tmp_path / "prose.pdf")
    shares = hyphens.shares_right(hyphens.judged(tmp_path / "prose.pdf", "\n".join(paragraphs)))
    assert shares["all"][0] >= of_all
    assert shares["all"][1] > 500
    assert shares["compounds"][0] >= of_compounds
