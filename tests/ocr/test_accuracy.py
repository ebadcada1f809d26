"""Floors under each engine's accuracy on real scans. `python -m benchmarks.ocr` measures the whole sets."""

import re
from collections import Counter

import pytest

import pagebeam


def words(text):
    return Counter(re.findall(r"[^\W_]+", re.sub(r"(?<=\w)-\s+(?=[a-z])", "", text).casefold()))


@pytest.mark.parametrize(
    ("engine", "name", "most"),
    [
        ("tesseract", "scans", 0.012),
        ("tesseract", "receipts", 0.24),
        ("ppocr", "scans", 0.012),
        ("ppocr", "receipts", 0.11),
    ],
)
def test_word_errors(corpus, models, engine, name, most):
    wrong = total = 0
    for pdf in sorted((corpus / name / "pdfs").glob("*.pdf"))[12::9][:3]:
        _, page, _ = pagebeam.extract(pdf, workers=1, ocr_engine=engine, ocr_models=models)
        read = words(" ".join(span.text for span in page.spans))
        truth = words(next((corpus / name / "truth").glob(f"{pdf.stem}.*")).read_text(encoding="utf-8"))
        wrong, total = wrong + (truth - read).total() + (read - truth).total(), total + truth.total() + read.total()
    assert wrong / total <= most
