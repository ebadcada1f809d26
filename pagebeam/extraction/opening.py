"""Opening a document. Runs in a child."""

import time

from msgspec.structs import replace

from pagebeam.extraction.batches import PdfEngine
from pagebeam.extraction.current_pdf import OpenPdf, close_current, open_pdf
from pagebeam.extraction.document import Document
from pagebeam.extraction.drafts import FrontMatter, header_of
from pagebeam.extraction.faults import ENGINE_FAULTS, explain, fallback_note, next_engine
from pagebeam.extraction.spool import SpooledBytes
from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError, Severity
from pagebeam.records.options import Options
from pagebeam.records.selection import reaches_past, select_pages
from pagebeam.sources.source import Source


def open_source(source: Source, options: Options, spool: str | None, faults: list[ExtractionError]) -> Document:
    """Pin a source's version and read all that is on no page. `faults` ended earlier attempts, one for each engine."""
    document = _open(source, options, spool, list(faults))
    if any(error.code is Code.SOURCE_CHANGED for error in document.errors):  # Since it was listed: take what is there.
        return _open(replace(source, size=None, version=None), options, spool, list(faults))
    return document


def _open(source: Source, options: Options, spool: str | None, faults: list[ExtractionError]) -> Document:
    began = time.perf_counter()
    close_current()  # An earlier extraction may have left an older version open.
    while engine := next_engine(faults):
        try:
            pdf = open_pdf(source, options)
            source = pdf.reader.source
            front = _read_front_matter(pdf, engine)
        except Exception as error:
            faults.append(explain(error, options, Code.DOCUMENT_CRASHED, doing="Opening"))
            continue
        total = front.header.total_pages
        return Document(
            source=source,
            options=options,
            spool=spool,
            front_matter=SpooledBytes.pack(front, spool, options),
            opening_errors=[*map(fallback_note, faults), *pdf.errors(engine), *_range_errors(options.pages, total)],
            total_pages=total,
            page_count=len(select_pages(options.pages, total)),
            engine=engine,
            opening_seconds=time.perf_counter() - began,
            opening_bytes_fetched=pdf.take_fetched(),
        )
    close_current()
    # PDFium's account of a damaged file, unless the second engine met something else, such as a password.
    return Document.failed(source, options, faults[0] if faults[-1].code in ENGINE_FAULTS else faults[-1])


def _read_front_matter(pdf: OpenPdf, engine: PdfEngine) -> FrontMatter:
    document = pdf.document(engine)
    with pdf.opening_limits():
        outline = document.outline()
        header = header_of(pdf.reader.source, document.metadata(), outline, document.page_count)
        front = FrontMatter(header, document.parts())
    pdf.reader.check()
    return front


def _range_errors(selection: str | None, total: int) -> list[Diagnostic]:
    if not reaches_past(selection, total):
        return []
    severity = Severity.WARNING if select_pages(selection, total) else Severity.ERROR
    return [Diagnostic(Code.PAGE_OUT_OF_RANGE, f"Pages {selection} were asked for, but the last is {total}", severity)]
