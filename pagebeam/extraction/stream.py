"""One document's frames as they become ready, without Beam."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from itertools import islice
from typing import Any, TypeVar

from msgspec.structs import replace

from pagebeam.extraction.document import frames_of
from pagebeam.extraction.extractor import Extractor
from pagebeam.extraction.work import Piece, Window
from pagebeam.pool.pool import shared_pool
from pagebeam.records.frames import Footer, Frame
from pagebeam.records.options import Options
from pagebeam.sources.source import Source

T = TypeVar("T")

STREAM_WINDOW_PAGES = 8  # As far as assembly looks ahead.
WINDOWS_PER_WORKER = 2  # One being read and one waiting: the reorder buffer holds no more.
CANCEL_SECONDS = 2.0  # A thread sees a cancellation within a twentieth of this, unless it waits for a child.


def stream(source: Source, options: Options) -> Generator[Frame, None, None]:
    """Yield the header before any page is parsed, then the pages in order, then the footer. A cache is only filled."""
    reader = _Reader(Extractor(replace(options, force=True)))
    finished = False
    try:
        plan = reader.extractor.plan(source)
        windows = plan.windows(options.pages, options.window_pages or STREAM_WINDOW_PAGES)
        for frame in frames_of(plan, reader.in_order(windows), options):
            finished = isinstance(frame, Footer)
            yield frame
    finally:
        if not (finished or sys.is_finalizing()):
            reader.abandon()


class _Reader:
    """Reads windows ahead of a consumer, each on a thread that waits for its child.

    The threads are daemons, unlike an executor's, so that a program that ends mid-document does not wait for them.
    """

    def __init__(self, extractor: Extractor) -> None:
        self.extractor = extractor
        self._running: set[Future[Any]] = set()

    def in_order(self, windows: list[Window]) -> Iterator[tuple[int, Piece]]:
        """Each page's index and piece. A window starts only when the consumer has taken an earlier one."""
        begun = (self._begin(self._read, window) for window in windows)
        pending = deque(islice(begun, WINDOWS_PER_WORKER * self.extractor.workers))
        while pending:
            piece, recognitions = pending.popleft().result()
            pending.extend(islice(begun, 1))
            for index in piece.window.pages:
                yield index, recognitions[index].result() if index in recognitions else piece

    def abandon(self) -> None:
        self.extractor.cancel()
        wait(self._running.copy(), timeout=CANCEL_SECONDS)
        shared_pool().release()

    def _read(self, window: Window) -> tuple[Piece, dict[int, Future[Piece]]]:
        piece = self.extractor.read(window)
        return piece, {page.pages[0]: self._begin(self.extractor.recognise, page) for page in piece.ocr_windows(1)}

    def _begin(self, step: Callable[[Window], T], window: Window) -> Future[T]:
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(step(window))
            except Exception as error:
                future.set_exception(error)

        self._running.add(future)
        future.add_done_callback(self._running.discard)
        threading.Thread(target=run, name="pagebeam-window", daemon=True).start()
        return future
