import re

import pikepdf
import pytest
from msgspec.structs import replace

import pagebeam
from pagebeam.extraction.extractor import Extractor
from pagebeam.sources.source import source_at
from tests.books import make_book, text_of


@pytest.fixture
def book(tmp_path):
    return make_book(tmp_path / "book.pdf", 4)


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def job(path, **options):
    """Extract as `run` does, and count the pages that went to OCR."""
    extractor = Extractor(pagebeam.Options.checked(**options))
    [document] = extractor.start([source_at(str(path))])
    batches = [extractor.read(pages) for pages in document.unread()]
    batches += [extractor.read(pages) for batch in batches for pages in batch.awaiting_ocr()]
    document = replace(document, batches=document.batches + batches)
    return list(document.frames()), document.ocr_pages


def test_streaming_fills_the_cache_and_a_job_reads_it(book, cache, faults):
    parsed = faults({})
    frames = list(pagebeam.extract(book, cache=cache))
    assert job(book, cache=cache, window_pages=3)[0] == frames
    assert parsed() == [0, 1, 2, 3]
    assert list(pagebeam.extract(book, cache=cache)) == frames
    assert parsed() == [0, 1, 2, 3] * 2


def test_ocr_is_paid_for_once(samples, cache):
    (first, paid), (second, paid_again) = (job(samples / "scan.pdf", cache=cache) for _ in range(2))
    assert "breakwater" in text_of(first[1])
    assert (second, paid, paid_again) == (first, 1, 0)


def test_other_options_or_another_version_miss(book, samples, cache):
    job(samples / "scan.pdf", cache=cache, ocr="never")
    assert job(samples / "scan.pdf", cache=cache)[1] == 1
    job(book, cache=cache)
    assert "Newer0" in text_of(job(make_book(book, 4, mark="Newer"), cache=cache)[0][1])


def test_force_reads_afresh_and_refills_the_cache(book, cache, faults):
    parsed = faults({})
    job(book, cache=cache)
    job(book, cache=cache, force=True)
    job(book, cache=cache)
    assert parsed() == [0, 1, 2, 3] * 2


def test_a_hit_keeps_what_is_wrong_with_the_document(book, cache):
    with pikepdf.open(book, allow_overwriting_input=True) as pdf:
        pdf.Root.PageLabels = pdf.make_indirect(pikepdf.Dictionary(Nums=[0, pikepdf.Dictionary(P="Lost")]))
        pdf.save(book)
    book.write_bytes(re.sub(rb"obj(?=\s*<< /Nums)", b"xxx", book.read_bytes()))
    miss, hit = (job(book, cache=cache)[0] for _ in range(2))
    assert [error.code for error in hit[-1].errors] == ["DOCUMENT_PART_UNREADABLE"]
    assert hit == miss


def test_a_damaged_entry_is_a_miss(book, cache, faults):
    parsed = faults({})
    frames, _ = job(book, cache=cache)
    cut, flipped, swapped, whole = (next(cache.glob(f"*/*/{index}")) for index in range(4))
    cut.write_bytes(cut.read_bytes()[:-9])
    flipped.write_bytes(flipped.read_bytes()[:40] + b"?" + flipped.read_bytes()[41:])
    swapped.write_bytes(whole.read_bytes())
    assert job(book, cache=cache)[0] == frames
    assert parsed()[4:] == [0, 1, 2]


def test_a_failed_page_is_not_kept(book, cache, faults):
    faults({"2": "raise"})
    assert job(book, cache=cache)[0][-1].status == "partial"
    faults({})
    assert job(book, cache=cache)[0][-1].status == "ok"


def test_a_cache_that_cannot_be_written_stops_the_job(book):
    with pytest.raises(pagebeam.JobError, match="cache"):
        job(book, cache=book)


def test_a_relative_cache_is_where_the_call_was_made(book, cache, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frames = pagebeam.extract(book, cache=cache.name)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert len(list(frames)) == 6
    assert [path.parent for path in tmp_path.rglob(cache.name)] == [tmp_path]
