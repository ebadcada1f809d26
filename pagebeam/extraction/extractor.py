"""The parent's side of extraction: it hands tasks to the pool, and narrows each death to the page that caused it."""

import threading
from collections.abc import Callable
from typing import TypeVar

from pagebeam.extraction import tasks
from pagebeam.extraction.faults import explain
from pagebeam.extraction.strikes import SLOW_FAULTS, Strikes
from pagebeam.extraction.work import Attempt, Engine, Piece, Plan, Started, Window
from pagebeam.pool.child import Cancelled, Cause, ChildDied
from pagebeam.pool.pool import shared_pool, worker_count
from pagebeam.records.diagnostics import Code, ExtractionError, JobError
from pagebeam.records.options import Options
from pagebeam.sources.source import Source

T = TypeVar("T")

WINDOW_PAGES = 32  # A tenth of a second of work, which hides the cost of an element in Beam.


class Extractor:
    """Blocking steps that are safe from any thread, run in at most `workers` children, and never raise for a bad file.

    Results too large for a shuffle go to the folder `spool`.
    """

    def __init__(self, options: Options, spool: str | None = None) -> None:
        self._options = options
        self._spool = spool
        self.workers = worker_count(options.workers)
        self._turns = threading.Semaphore(self.workers)
        self._cancelled = threading.Event()
        self._strikes = Strikes()
        shared_pool().allow(self.workers)

    def start(self, sources: list[Source]) -> list[Started]:
        """Open sources in one round trip, and read the small ones in it too."""
        size = self._options.window_pages or WINDOW_PAGES
        try:
            return self._call(tasks.start, sources, self._options, self._spool, size)
        except ChildDied:
            plans = map(self.plan, sources)
            return [Started(plan, [], plan.windows(self._options.pages, size)) for plan in plans]

    def plan(self, source: Source) -> Plan:
        """Open a source without parsing any page."""
        faults: list[ExtractionError] = []
        while len(faults) <= len(Engine):  # With a fault for each engine, the child opens nothing.
            try:
                return self._insist(tasks.plan, source, self._options, self._spool, faults)
            except ChildDied as death:
                faults.append(explain(death, self._options, Code.DOCUMENT_CRASHED))
        raise JobError(f"worker processes die even when they read nothing. {faults[-1].message}")

    def read(self, window: Window) -> Piece:
        """Read a window's native text and tables, and mark the pages that need OCR."""
        return self._complete(Attempt(window))

    def recognise(self, window: Window) -> Piece:
        """Read pages that `read` marked."""
        return self._complete(Attempt(window, ocr=True))

    def cancel(self) -> None:
        """Make each call, running or yet to come, raise Cancelled."""
        self._cancelled.set()

    def _complete(self, attempt: Attempt) -> Piece:
        """Try until the child lives, each time without the step that killed the last."""
        document_id = attempt.window.source.document_id
        while True:
            attempt.given_up = attempt.given_up or self._strikes.verdict(document_id)
            try:
                piece = self._insist(tasks.read, attempt, self._options, self._spool)
                break
            except ChildDied as death:
                if attempt.given_up:
                    raise JobError(f"worker processes die even when they read nothing. {death}") from None
                self._blame(attempt, death)
        lost = [error for error in piece.errors if error.code in SLOW_FAULTS]
        if len(lost) < len(attempt.window.pages):
            self._strikes.clear(document_id)
        elif lost[0].code is Code.REMOTE_FETCH_INTERRUPTED:
            self._strikes.add(document_id, ExtractionError(lost[0].code, lost[0].message, lost[0].hint))
        return piece

    def _blame(self, attempt: Attempt, death: ChildDied) -> None:
        """Note a death against the page that the child was on, or else against the whole window."""
        document_id, pages, index = attempt.window.source.document_id, attempt.window.pages, death.post.page_index
        fault = explain(death, self._options, Code.OCR_FAILED if death.post.ocr else Code.PAGE_CRASHED)
        if index in pages:
            if index != pages[0] and not attempt.has_failed(pages[pages.index(index) - 1]):  # That one was read.
                self._strikes.clear(document_id)
            if death.post.ocr:
                attempt.ocr_faults[index] = fault
            else:
                attempt.faults.setdefault(index, []).append(fault)
        else:
            attempt.given_up = fault
        self._strikes.add(document_id, fault)

    def _insist(self, task: Callable[..., T], *args: object) -> T:
        """Try once more after a first death, which may have come from outside or from the child's earlier work."""
        try:
            return self._call(task, *args)
        except ChildDied as death:
            if death.cause is Cause.TIMEOUT:
                raise
        return self._call(task, *args)

    def _call(self, task: Callable[..., T], *args: object) -> T:
        with self._turns:
            if self._cancelled.is_set():
                raise Cancelled
            return shared_pool().call(task, *args, cancelled=self._cancelled)
