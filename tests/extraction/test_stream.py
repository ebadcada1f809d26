import gc
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import pagebeam
from pagebeam.extraction import child_calls
from pagebeam.extraction.extractor import Extractor
from pagebeam.pool.pool import shared_pool
from pagebeam.sources.source import source_at
from tests.books import make_book, text_of
from tests.processes import eventually, workers


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return make_book(tmp_path_factory.mktemp("book") / "book.pdf", 100)


@pytest.fixture(scope="module")
def frames(book):
    return list(pagebeam.extract(book))


def test_100_pages_give_102_frames_in_order(frames):
    header, *pages, footer = frames
    assert [frame.frame for frame in frames] == ["header", *["page"] * 100, "footer"]
    assert [page.page_index for page in pages] == list(range(100))
    assert all(f"Leaf{page.page_index} " in text_of(page) for page in pages)
    assert (header.total_pages, footer.status, footer.errors) == (100, "ok", [])


@settings(max_examples=10)
@given(workers=st.integers(1, 2), window=st.integers(1, 120), order=st.randoms())
def test_frames_do_not_depend_on_workers_windows_or_arrival(book, frames, tmp_path_factory, workers, window, order):
    assert list(pagebeam.extract(book, workers=workers, window_pages=window)) == frames
    extractor = Extractor(pagebeam.Options(window_pages=window), str(tmp_path_factory.mktemp("spool")))
    [document] = extractor.start([source_at(str(book))])
    batches = document.batches + [extractor.read(pages) for pages in document.unread()]
    batches.append(order.choice(batches))  # A runner may deliver a bundle twice.
    order.shuffle(batches)
    assert msgspec.json.encode(list(replace(document, batches=batches).frames())) == msgspec.json.encode(frames)


def test_the_header_comes_before_any_page_is_parsed_and_a_slow_reader_holds_work_back(book, faults):
    parsed = faults({})
    stream = pagebeam.extract(book, workers=1)
    assert next(stream).frame == "header"
    assert parsed() == []
    assert next(stream).page_index == 0
    time.sleep(1)
    assert len(parsed()) <= 8 + 24 + 32  # The first range, and two in the buffer.


@pytest.mark.parametrize(
    ("pages", "indices", "status", "codes"),
    [
        ("2-3, 7,99-", [1, 2, 6, 98, 99], "ok", []),
        ("5,5,4-5", [3, 4], "ok", []),
        ("100-104", [99], "ok", ["PAGE_OUT_OF_RANGE"]),
        ("101-", [], "partial", ["PAGE_OUT_OF_RANGE"]),
    ],
)
def test_pages(book, pages, indices, status, codes):
    header, *read, footer = pagebeam.extract(book, pages=pages)
    assert (header.total_pages, header.outline) == (100, None)
    assert [page.page_index for page in read] == indices
    assert (footer.status, [error.code for error in footer.errors]) == (status, codes)


@pytest.mark.parametrize(
    ("options", "named"),
    [({"pages": "3-1"}, "3-1"), ({"pages": "0"}, "'0'"), ({"pages": "x"}, "'x'"), ({"ocr": "maybe"}, "ocr.*maybe"),
     ({"ocr": False}, "ocr.*auto, never, always"), ({"pages": [1, 2]}, "pages.*1-5,7"),
     ({"wrokers": 2}, "wrokers"), ({"workers": -1}, "workers")],
)  # fmt: skip
def test_a_wrong_option_is_named_at_the_call(book, options, named):
    with pytest.raises(pagebeam.UsageError, match=named):
        pagebeam.extract(book, **options)


def test_an_abandoned_iterator_leaves_no_child_even_one_that_hangs(book, faults):
    shared_pool().release()
    parsed = faults({"40": "hang"})  # In a range that is read ahead, and that the first pages do not wait for.
    stream = pagebeam.extract(book, workers=2)
    assert [next(stream).frame for _ in range(3)] == ["header", "page", "page"]
    assert eventually(lambda: 40 in parsed())
    assert workers()
    del stream
    gc.collect()
    assert workers() == []


def test_any_thread_may_extract(book, frames):
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda _: list(pagebeam.extract(book)), range(4))) == [frames] * 4


def test_a_file_that_is_replaced_is_read_afresh(tmp_path):
    for mark in ("Old", "New"):
        path = make_book(tmp_path / "book.pdf", 2, mark=mark)
        assert f"{mark}1" in text_of(list(pagebeam.extract(path))[2])


def test_a_script_needs_no_main_guard_and_loads_neither_beam_nor_pdfium(book, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"""
import asyncio, sys, pagebeam
async def cell():  # A notebook's cell runs inside an event loop.
    return len(list(pagebeam.extract({str(book)!r})))
print(asyncio.run(cell()), "apache_beam" in sys.modules, "pypdfium2" in sys.modules)
unfinished = pagebeam.extract({str(book)!r})
next(unfinished), next(unfinished)
""")
    result = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "102 False False\n", "")


def test_a_document_leaves_no_cycle_that_would_keep_its_file_in_memory(tmp_path):
    """A child collects seldom, and would hold a thousand files by then."""
    sources, options = [source_at(make_book(tmp_path / "short.pdf", 2))], pagebeam.Options(ocr="never")
    child_calls.start(sources, options, None)
    gc.collect()
    gc.disable()
    try:
        child_calls.start(sources, options, None)
        assert gc.collect() == 0
    finally:
        gc.enable()
