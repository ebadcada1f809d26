"""Opening a document. Runs in a child."""

import time

from msgspec.structs import replace

from pagebeam.extraction.drafts import Opening, header_of
from pagebeam.extraction.faults import ENGINE_FAULTS, explain, fallback_note, next_engine
from pagebeam.extraction.opened import Opened, close_current, opened
from pagebeam.extraction.parcel import Parcel
from pagebeam.extraction.work import Engine, Plan
from pagebeam.pdf.parts import DocumentParts
from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError, Severity
from pagebeam.records.document import Metadata
from pagebeam.records.options import Options
from pagebeam.records.selection import reaches_past, select_pages
from pagebeam.sources.source import Source


def plan_document(source: Source, options: Options, spool: str | None, faults: list[ExtractionError]) -> Plan:
    """Pin a source's version and read all that is on no page. `faults` ended earlier attempts, one for each engine."""
    plan = _plan(source, options, spool, faults)
    if any(error.code is Code.SOURCE_CHANGED for error in plan.errors):  # Since it was listed: take what is there now.
        return _plan(replace(source, size=None, version=None), options, spool, faults)
    return plan


def _plan(source: Source, options: Options, spool: str | None, faults: list[ExtractionError]) -> Plan:
    began = time.perf_counter()
    close_current()  # An earlier extraction may have left an older version open.
    faults, fetched, errors = list(faults), 0, []
    while engine := next_engine(faults):
        try:
            current = opened(source, options)
            source = current.reader.source
            opening = _read_opening(current, engine)
            errors = [*map(fallback_note, faults), *current.errors(engine)]
            errors += _range_errors(options.pages, opening.header.total_pages)
            fetched = current.take_fetched()
            break
        except Exception as error:
            faults.append(explain(error, options, Code.DOCUMENT_CRASHED))
    else:
        close_current()
        opening = Opening(header_of(source, Metadata(), None if options.pages else [], 0), DocumentParts())
        errors = [_verdict(faults).diagnostic(Severity.FATAL)]
    total = opening.header.total_pages
    parcel, chosen = Parcel.pack(opening, spool, options), len(select_pages(options.pages, total))
    return Plan(source, parcel, total, chosen, errors, engine or Engine.PDFIUM, time.perf_counter() - began, fetched)


def _read_opening(current: Opened, engine: Engine) -> Opening:
    document = current.document(engine)
    with current.opening_limits():
        outline = document.outline()
        header = header_of(current.reader.source, document.metadata(), outline, document.page_count)
        opening = Opening(header, document.parts())
    current.reader.check()
    return opening


def _verdict(faults: list[ExtractionError]) -> ExtractionError:
    """PDFium's account of a damaged file, unless the second engine met something else, such as a password."""
    return faults[0] if faults[-1].code in ENGINE_FAULTS else faults[-1]


def _range_errors(selection: str | None, total: int) -> list[Diagnostic]:
    if not reaches_past(selection, total):
        return []
    severity = Severity.WARNING if select_pages(selection, total) else Severity.ERROR
    return [Diagnostic(Code.PAGE_OUT_OF_RANGE, f"Pages {selection} were asked for, but the last is {total}", severity)]
