"""A crash, a hang or a bug costs one page."""

import os
import sys

import psutil
import pytest
from msgspec.structs import replace

import pagebeam
from pagebeam.extraction.extractor import Extractor
from pagebeam.extraction.timeouts import MOST_TIMEOUTS
from pagebeam.pool.scratch import shared_folder
from pagebeam.sources.source import source_at
from tests.books import make_book, text_of
from tests.processes import workers


@pytest.fixture
def book(tmp_path):
    return make_book(tmp_path / "book.pdf", 12)


def codes(frame):
    return [(error.code, error.page_index) for error in frame.errors]


@pytest.mark.parametrize(
    ("fault", "options", "code"),
    [
        ("crash", {}, "PAGE_CRASHED"),
        ("raise", {}, "PAGE_CRASHED"),
        ("hang", {"page_timeout": 3}, "PAGE_TIMEOUT"),
        ("eat", {"max_memory_mb": 200}, "LIMIT_EXCEEDED"),
    ],
)
def test_a_fault_costs_one_page(book, faults, fault, options, code):
    faults({"3": fault})
    _, *pages, footer = pagebeam.extract(book, **options)
    assert [page.page_type for page in pages] == ["text"] * 3 + ["failed"] + ["text"] * 8
    assert all(f"Leaf{page.page_index} " in text_of(page) for page in pages if page.page_index != 3)
    assert (footer.status, codes(footer), codes(pages[3])) == ("partial", [(code, 3)], [(code, 3)])


def test_a_child_killed_from_outside_costs_nothing(book, faults):
    expected = list(pagebeam.extract(book))
    faults({"3": "killed once"})
    assert list(pagebeam.extract(book)) == expected


@pytest.mark.parametrize(("where", "page_index"), [("3", 3), ("book", None)])
def test_the_second_engine_reads_what_crashes_pdfium(book, faults, where, page_index):
    faults({where: "crash pdfium"})
    _, *pages, footer = pagebeam.extract(book)
    assert all(f"Leaf{page.page_index} " in text_of(page) for page in pages)
    assert (len(pages), footer.status, codes(footer)) == (12, "ok", [("FALLBACK_USED", page_index)])


def test_a_document_that_keeps_timing_out_is_given_up(tmp_path, faults):
    parsed = faults({"*": "hang"})
    _, *pages, footer = pagebeam.extract(make_book(tmp_path / "book.pdf", 60), page_timeout=0.4, workers=1)
    assert [codes(page) for page in pages] == [[("PAGE_TIMEOUT", index)] for index in range(60)]
    assert "given up" in pages[-1].errors[0].message
    assert len(parsed()) <= MOST_TIMEOUTS + 1
    assert footer.status == "partial"


def test_scattered_time_outs_do_not_give_a_document_up(tmp_path, faults):
    slow = list(range(1, 2 * MOST_TIMEOUTS + 3, 2))
    faults(dict.fromkeys(slow, "hang"))
    book = make_book(tmp_path / "book.pdf", 16)
    *_, footer = pagebeam.extract(book, page_timeout=1, window_pages=16)
    assert codes(footer) == [("PAGE_TIMEOUT", index) for index in slow]


def test_a_file_that_crashes_both_engines_fails_alone_in_its_batch(tmp_path, faults):
    faults({"bad": "crash"})
    sources = [source_at(str(make_book(tmp_path / f"{name}.pdf", 2))) for name in ("good1", "bad", "good2")]
    extractor = Extractor(pagebeam.Options())
    documents = [
        replace(one, batches=[*one.batches, *map(extractor.read, one.unread())]) for one in extractor.start(sources)
    ]
    assert [document.status for document in documents] == ["ok", "failed", "ok"]
    header, footer = documents[1].frames()
    assert (header.total_pages, codes(footer)) == (0, [("DOCUMENT_CRASHED", None)])


def test_a_missing_file_has_a_header_and_a_failed_footer(tmp_path):
    header, footer = pagebeam.extract(tmp_path / "missing.pdf")
    assert (header.total_pages, footer.status, codes(footer)) == (0, "failed", [("SOURCE_NOT_FOUND", None)])


def test_two_versions_of_a_file_are_never_mixed(book):
    stream = pagebeam.extract(book)
    next(stream)
    make_book(book, 12, mark="Newer")
    *pages, footer = stream
    assert [codes(page) for page in pages] == [[("SOURCE_CHANGED", index)] for index in range(12)]
    assert footer.status == "partial"


@pytest.mark.skipif(sys.platform != "linux", reason="counts descriptors")
def test_faults_leak_nothing_over_1000_documents(tmp_path, faults):
    faults({"1": "raise", "bad": "crash"})
    good, raising, bad = (make_book(tmp_path / f"{name}.pdf", 2) for name in ("good", "raising", "bad"))

    def held_after(count):
        for number in range(count):
            path = bad if number % 250 == 0 else raising if number % 5 == 0 else good
            *_, footer = pagebeam.extract(path, workers=1)
            assert footer.status == {good: "ok", raising: "partial", bad: "failed"}[path]
        children = workers()
        folders = {child.environ()["TMPDIR"] for child in children}
        ours = [path for path in shared_folder().iterdir() if str(path) in folders]
        files = [name for folder in ours for name in os.listdir(folder)]
        return psutil.Process().num_fds(), [child.num_fds() for child in children], files

    assert held_after(10) == held_after(1000)
