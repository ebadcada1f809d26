"""Floors under the figures of docs/ocr.md, on a few files of each set. `python -m benchmarks.ocr` reads them all."""

import pytest

from benchmarks.accuracy import scan, score
from benchmarks.ocr import japanese_errors, ours

# Of each set's files in order of their names. All are among the tuned ones; those of `layout` have tables.
SAMPLES = {"scans": (10, 37), "receipts": (12, 21, 30), "layout": (63, 81)}


def scores(corpus, name, folder, **options):
    """Those of the sample alone, from the corpus's scorer."""
    (sample := folder / "corpus" / name / "pdfs").mkdir(parents=True)
    (folder / "tools").symlink_to(corpus.resolve().parent / "tools")
    (sample.parent / "truth").symlink_to(corpus.resolve() / name / "truth")
    pdfs = sorted((corpus.resolve() / name / "pdfs").glob("*.pdf"))
    for pdf in (pdfs[index] for index in SAMPLES[name]):
        (sample / pdf.name).symlink_to(pdf)
        text = ours(scan(pdf, folder), **options) if name == "layout" else ours(pdf, keep_headers=True, **options)
        (folder / f"{pdf.stem}.md").write_text(text, encoding="utf-8")
    return score(sample.parent, "whole", folder)


@pytest.mark.parametrize(
    ("engine", "name", "most"),
    [
        ("tesseract", "scans", 0.017),
        ("tesseract", "receipts", 0.18),
        ("ppocr", "scans", 0.013),
        ("ppocr", "receipts", 0.08),
    ],
)
def test_word_errors(corpus, models, tmp_path, engine, name, most):
    assert scores(corpus, name, tmp_path, ocr_engine=engine, ocr_models=models)["word_errors"] <= most


@pytest.mark.parametrize(("engine", "overall", "tables"), [("tesseract", 0.902, 0.98), ("ppocr", 0.909, 0.985)])
def test_rendered_pages_with_tables(corpus, models, tmp_path, engine, overall, tables):
    found = scores(corpus, "layout", tmp_path, ocr_engine=engine, ocr_models=models)
    assert found["overall"] >= overall and found["tables"] >= tables, found


def test_japanese(corpus, models):
    wrong, total = japanese_errors(corpus, pages=1, ocr_engine="ppocr", ocr_models=models)
    assert wrong / total <= 0.015
