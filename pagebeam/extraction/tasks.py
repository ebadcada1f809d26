"""The calls that a parent makes in its children. Each imports its work late, so the parent never loads PDFium."""

from dataclasses import dataclass, field

from pagebeam.extraction.work import Piece, Plan, Started, Window
from pagebeam.records.diagnostics import ExtractionError
from pagebeam.records.options import Options
from pagebeam.records.selection import select_pages
from pagebeam.sources.source import Source


@dataclass
class Attempt:
    """A window to read, and what killed the children that tried it before."""

    window: Window
    ocr: bool = False  # Whether to recognise the pages that need it, or leave them.
    look_up: bool = False  # Whether to ask the cache first.
    faults: dict[int, list[ExtractionError]] = field(default_factory=dict)  # By page, one for each engine.
    ocr_faults: dict[int, ExtractionError] = field(default_factory=dict)
    given_up: ExtractionError | None = None

    def has_failed(self, index: int) -> bool:
        return index in self.faults or index in self.ocr_faults


def plan(source: Source, options: Options, spool: str | None, faults: list[ExtractionError]) -> Plan:
    from pagebeam.extraction.planning import plan_document

    return plan_document(source, options, spool, faults)


def read(attempt: Attempt, options: Options, spool: str | None) -> Piece:
    from pagebeam.extraction.reading import read_window

    return read_window(attempt, options, spool)


def start(sources: list[Source], options: Options, spool: str | None, window_pages: int) -> list[Started]:
    """Open each source, and read at once those that fit in one window."""
    from pagebeam.sources.reader import prefetching

    started = []
    with prefetching(sources, options, whole=options.pages is None):
        for source in sources:
            planned = plan(source, options, spool, [])
            windows = windows_of(planned, options, window_pages)
            if len(windows) == 1:
                started.append(Started(planned, [read(Attempt(windows[0], look_up=True), options, spool)], []))
            else:
                started.append(Started(planned, [], windows))
    return started


def windows_of(planned: Plan, options: Options, size: int) -> list[Window]:
    return Window(planned.source, select_pages(options.pages, planned.total_pages), planned.fallback).split(size)
