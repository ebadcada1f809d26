import pytest

from pagebeam.extraction.quality import QualityMeter
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.document import ExtractionQuality, Quality
from pagebeam.records.frames import Page
from pagebeam.records.page import PageType, Span

LOST = Diagnostic(Code.OCR_UNAVAILABLE, "", Severity.ERROR)


def page(*confidences, errors=()):
    spans = [Span("ten chars.", (0, 0, 1, 1), "Body", 10, confidence=confidence) for confidence in confidences]
    return Page("id", 0, 1, 100, 100, PageType.TEXT, spans, [], [], errors=list(errors))


def quality(*pages, dpi=None):
    meter = QualityMeter()
    for each in pages:
        meter.add(each, dpi)
    return meter.result()


def test_figures_are_weighted_by_characters():
    assert quality(page(1, 0.9, 0.9, 0.2), page(), dpi=200) == ExtractionQuality(Quality.LOW, 1, 200, 0.2, 0.75, 0.75)


@pytest.mark.parametrize(
    ("pages", "grade"),
    [
        ([page(1), page()], "high"),
        ([page(0.95)], "high"),
        ([page(0.8)], "medium"),
        ([page(1)] * 99 + [page(errors=[LOST])], "medium"),
        ([page(*[1] * 50), page(0.1)], "low"),
        ([page(), page(errors=[LOST])], "none"),
    ],
    ids=["a blank page", "a clean scan", "a poor scan", "one page lost", "one page of two is junk", "no text"],
)
def test_grades(pages, grade):
    assert quality(*pages).overall_quality == grade
