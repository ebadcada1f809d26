"""The calls that a parent makes in its children. Each imports its work late, so the parent never loads PDFium."""

from pagebeam.extraction.work import Attempt, Piece, Plan, Started
from pagebeam.records.diagnostics import ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.source import Source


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
            windows = planned.windows(options.pages, window_pages)
            if len(windows) == 1:
                started.append(Started(planned, [read(Attempt(windows[0]), options, spool)], []))
            else:
                started.append(Started(planned, [], windows))
    return started
