"""Tesseract missing, lacking a language, failing, or killed."""

import os
import shutil

import psutil
import pypdfium2
import pytest

import pagebeam
from pagebeam.pool.scratch import shared_folder
from pagebeam.records.diagnostics import UsageError
from tests.ocr.pages import TEXT, codes, pdf, read, scan, text, text_of
from tests.processes import eventually, running


def stand_in(folder, monkeypatch, script):
    """A tesseract that answers questions as the real one does, and runs `script` when given an image."""
    program = folder / "tesseract"
    program.write_text(f'#!/bin/sh\ncase "$1" in --*) exec {shutil.which("tesseract")} "$@";; esac\n{script}\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def test_a_missing_language_is_refused_at_once_with_what_to_install():
    with pytest.raises(UsageError, match=r"no data for 'chi_tra_vert'.*apt-get install tesseract-ocr-chi-tra-vert`"):
        pagebeam.extract("absent.pdf", ocr_lang="eng+chi_tra_vert")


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


def test_a_failure_costs_the_page(tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, "echo out of memory >&2; exit 1")
    page, footer = read(tmp_path, scan(text()))
    assert (codes(page), footer.status) == ([("OCR_FAILED", "error")], "partial")
    assert "out of memory" in page.errors[0].message


def test_a_time_out_leaves_no_process_or_file(tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, f'echo $$ "$1" > {tmp_path}/started; exec sleep 600')
    for timeout in (2, 20):  # A busy machine may not get as far as Tesseract in the first.
        page, footer = read(tmp_path, scan(text()), ocr_timeout=timeout)
        if (tmp_path / "started").exists():
            break
    assert (codes(page), footer.status) == ([("PAGE_TIMEOUT", "error")], "partial")
    pid, image = (tmp_path / "started").read_text().split()
    assert image.startswith(str(shared_folder()))
    assert not os.path.exists(image)
    eventually(lambda: not psutil.pid_exists(int(pid)) or not running(psutil.Process(int(pid))))
