"""Tesseract missing, lacking a language, failing, or too slow."""

import pypdfium2
import pytest

import pagebeam
from pagebeam.ocr.tesseract.scripts import package_of
from pagebeam.records.diagnostics import UsageError
from tests.ocr.pages import LINES, TEXT, codes, pdf, read, scan, text, text_of


def test_a_missing_language_is_refused_at_once_with_what_to_install(only_languages):
    only_languages()
    with pytest.raises(UsageError, match=r"no data for 'chi_tra_vert'.*apt-get install tesseract-ocr-chi-tra-vert`"):
        pagebeam.extract("absent.pdf", ocr_lang="eng+chi_tra_vert")


def test_the_models_of_whole_scripts_have_debians_names():
    names = ["script/Latin", "Cyrillic", "script/HanS_vert", "Japanese_vert", "Canadian_Aboriginal", "script/Arabic"]
    codes = ["latn", "cyrl", "hans-vert", "jpan-vert", "cans", "arab"]
    assert list(map(package_of, names)) == [f"tesseract-ocr-script-{code}" for code in codes]


def test_without_tesseract_every_page_has_its_frame(tmp_path, monkeypatch):
    with pypdfium2.PdfDocument(pdf(text())) as document, pypdfium2.PdfDocument(scan(text())) as scanned:
        document.import_pages(scanned)
        document.save(tmp_path / "both.pdf")
    monkeypatch.setenv("PATH", str(tmp_path))
    _, typed, scanned, footer = pagebeam.extract(tmp_path / "both.pdf", workers=1)
    assert (text_of(typed), typed.errors) == (TEXT, [])
    assert (scanned.page_type, codes(scanned)) == ("scanned", [("OCR_UNAVAILABLE", "error")])
    assert "apt-get install tesseract-ocr" in scanned.errors[0].hint
    quality = footer.extraction_quality
    assert (footer.status, quality.overall_quality, quality.readability) == ("partial", "low", 0.5)


def test_a_skipped_scan_is_a_warning(tmp_path):
    page, footer = read(tmp_path, scan(text()), ocr="never")
    assert (page.page_type, codes(page)) == ("scanned", [("OCR_SKIPPED", "warning")])
    assert (footer.status, footer.extraction_quality.overall_quality) == ("ok", "none")


def test_damaged_data_costs_the_page(tmp_path, monkeypatch):
    (tmp_path / "eng.traineddata").write_bytes(b"")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    page, footer = read(tmp_path, scan(text()))
    assert (codes(page), footer.status) == ([("OCR_FAILED", "error")], "partial")
    assert "could not load its data for eng" in page.errors[0].message


def test_a_time_out_costs_the_page(tmp_path):
    page, footer = read(tmp_path, scan(text(LINES * 4)), ocr_timeout=0.01)
    assert (codes(page), footer.status) == ([("PAGE_TIMEOUT", "error")], "partial")
    assert "--ocr-timeout" in page.errors[0].hint
