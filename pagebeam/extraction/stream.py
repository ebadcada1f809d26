"""One document's frames as they become ready, without Beam."""

import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, wait
from itertools import islice
from typing import Any

from msgspec.structs import replace

from pagebeam.extraction.batches import PageBatch, PageRange
from pagebeam.extraction.document import Document, frames_of
from pagebeam.extraction.extractor import Extractor
from pagebeam.pool.pool import shared_pool
from pagebeam.records.frames import Footer, Frame
from pagebeam.records.options import Options
from pagebeam.sources.source import Source

FIRST_RANGE_PAGES = 8  # As far as assembly looks ahead.
RANGES_PER_WORKER = 2  # One being read and one waiting: the reorder buffer holds no more.
CANCEL_SECONDS = 2.0  # A thread sees a cancellation within a twentieth of this, unless it waits for a child.


def stream(source: Source, options: Options) -> Generator[Frame, None, None]:
    """Yield the header before any page is parsed, then the pages in order, then the footer. A cache is only filled."""
    reader = _ReadAhead(Extractor(replace(options, force=True)))
    finished = False
    try:
        document = reader.extractor.open(source)
        for frame in frames_of(document, reader.in_order(_ranges(document))):
            finished = isinstance(frame, Footer)
            yield frame
    finally:
        if not (finished or sys.is_finalizing()):
            reader.abandon()


def whole_document(source: Source, options: Options) -> Document:
    """All of a document, with its pages in memory."""
    reader = _ReadAhead(Extractor(options))
    try:
        [document] = reader.extractor.start([source])
        later = {id(batch): batch for _, batch in reader.in_order(_ranges(document))}
    except BaseException:
        reader.abandon()
        raise
    return replace(document, batches=[*document.batches, *later.values()])


def _ranges(document: Document) -> list[PageRange]:
    """The first range is cut in two, so that the first pages come soon and a short document keeps two cores busy."""
    ranges = document.unread()
    if document.batches or document.options.window_pages or not ranges:
        return ranges
    first = ranges[0]
    parts = first.pages[:FIRST_RANGE_PAGES], first.pages[FIRST_RANGE_PAGES:]
    return [replace(first, pages=pages) for pages in parts if pages] + ranges[1:]


class _ReadAhead:
    """Reads ranges ahead of a consumer, each on a thread that waits for its child.

    The threads are daemons, unlike an executor's, so that a program that ends mid-document does not wait for them.
    """

    def __init__(self, extractor: Extractor) -> None:
        self.extractor = extractor
        self._running: set[Future[Any]] = set()

    def in_order(self, ranges: list[PageRange]) -> Iterator[tuple[int, PageBatch]]:
        """Each page's index and batch. A range starts only when the consumer has taken an earlier one."""
        begun = map(self._begin, ranges)
        pending = deque(islice(begun, RANGES_PER_WORKER * self.extractor.workers))
        while pending:
            batch, by_ocr = pending.popleft().result()
            pending.extend(islice(begun, 1))
            for index in batch.asked.pages:
                yield index, by_ocr[index].result()[0] if index in by_ocr else batch

    def abandon(self) -> None:
        self.extractor.cancel()
        wait(self._running.copy(), timeout=CANCEL_SECONDS)
        shared_pool().release()

    def _begin(self, pages: PageRange) -> Future[Any]:
        """The range's batch, and a future like this one for each page that it leaves for OCR."""
        future: Future[Any] = Future()

        def run() -> None:
            try:
                batch = self.extractor.read(pages)
                future.set_result((batch, {page.pages[0]: self._begin(page) for page in batch.awaiting_ocr(1)}))
            except Exception as error:
                future.set_exception(error)

        self._running.add(future)
        future.add_done_callback(self._running.discard)
        threading.Thread(target=run, name="pagebeam-range", daemon=True).start()
        return future
