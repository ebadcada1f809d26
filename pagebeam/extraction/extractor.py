"""The parent's side of extraction: it calls on the pool, and narrows each death to the page that caused it."""

import threading
from collections.abc import Callable
from typing import TypeVar

from pagebeam.extraction import child_calls
from pagebeam.extraction.batches import EarlierFaults, PageBatch, PageRange, PdfEngine
from pagebeam.extraction.document import Document
from pagebeam.extraction.faults import explain
from pagebeam.extraction.timeouts import SLOW_FAULTS, TimeoutCounter
from pagebeam.pool.child import Cancelled, ChildDied, DeathCause
from pagebeam.pool.pool import shared_pool
from pagebeam.pool.resources import worker_count
from pagebeam.records.diagnostics import Code, ExtractionError, JobError
from pagebeam.records.options import Options
from pagebeam.sources.source import Source

T = TypeVar("T")


class Extractor:
    """Blocking steps that are safe from any thread, run in at most `workers` children, and never raise for a bad file.

    Results too large for a shuffle go to the folder `spool`. Extractors that share `turns` share those children.
    """

    def __init__(self, options: Options, spool: str | None = None, turns: threading.Semaphore | None = None) -> None:
        self._options = options
        self.spool = spool
        self.workers = worker_count(options.workers)
        self._turns = turns or threading.Semaphore(self.workers)
        self._cancelled = threading.Event()
        self._timeouts = TimeoutCounter()
        shared_pool().allow(self.workers)

    def start(self, sources: list[Source]) -> list[Document]:
        """Open sources in one round trip, and read the small ones in it too."""
        try:
            return self._call(child_calls.start, sources, self._options, self.spool)
        except ChildDied:
            return list(map(self.open, sources))

    def open(self, source: Source) -> Document:
        """Open a source without parsing any page."""
        faults: list[ExtractionError] = []
        while len(faults) <= len(PdfEngine):  # With a fault for each engine, the child opens nothing.
            try:
                return self._insist(child_calls.open_source, source, self._options, self.spool, faults)
            except ChildDied as death:
                faults.append(explain(death, self._options, Code.DOCUMENT_CRASHED, doing="Opening"))
        raise JobError(f"worker processes die even when they read nothing. {faults[-1].message}")

    def read(self, pages: PageRange) -> PageBatch:
        """Try until a child lives, each time without the step that killed the last."""
        document_id, faults = pages.source.document_id, EarlierFaults()
        while True:
            faults.whole_range = faults.whole_range or self._timeouts.verdict(document_id)
            try:
                batch = self._insist(child_calls.read_range, pages, self._options, self.spool, faults)
                break
            except ChildDied as death:
                if faults.whole_range:
                    raise JobError(f"worker processes die even when they read nothing. {death}") from None
                self._blame(pages, death, faults)
        lost = [error for error in batch.errors if error.code in SLOW_FAULTS]
        if len(lost) < len(pages.pages):
            self._timeouts.clear(document_id)
        elif lost[0].code is Code.REMOTE_FETCH_INTERRUPTED:
            self._timeouts.add(document_id, ExtractionError(lost[0].code, lost[0].message, lost[0].hint))
        return batch

    def cancel(self) -> None:
        """Make each call, running or yet to come, raise Cancelled."""
        self._cancelled.set()

    def _blame(self, tried: PageRange, death: ChildDied, faults: EarlierFaults) -> None:
        """Note a death against the page that the child was on, or else against the whole range."""
        document_id, pages, index = tried.source.document_id, tried.pages, death.status.page_index
        fault = explain(death, self._options, Code.OCR_FAILED if death.status.ocr else Code.PAGE_CRASHED)
        if index in pages:
            if index != pages[0] and pages[pages.index(index) - 1] not in faults.parsing | faults.ocr:
                self._timeouts.clear(document_id)  # The page before it was read.
            if death.status.ocr:
                faults.ocr[index] = fault
            else:
                faults.parsing.setdefault(index, []).append(fault)
        else:
            faults.whole_range = fault
        self._timeouts.add(document_id, fault)

    def _insist(self, function: Callable[..., T], *args: object) -> T:
        """Try once more after a first death, which may have come from the child's earlier work."""
        try:
            return self._call(function, *args)
        except ChildDied as death:
            if death.cause is DeathCause.TIMEOUT:
                raise
        return self._call(function, *args)

    def _call(self, function: Callable[..., T], *args: object) -> T:
        with self._turns:
            if self._cancelled.is_set():
                raise Cancelled
            return shared_pool().call(function, *args, cancelled=self._cancelled)
