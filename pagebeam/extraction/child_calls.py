"""The calls that a parent makes in its children. Each imports its work late, so the parent never loads PDFium."""

from msgspec.structs import replace

from pagebeam.extraction.batches import EarlierFaults, PageBatch, PageRange
from pagebeam.extraction.document import Document
from pagebeam.inputs.reader import prefetching
from pagebeam.records.diagnostics import ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.source import Source


def open_source(source: Source, options: Options, spool: str | None, faults: list[ExtractionError]) -> Document:
    from pagebeam.extraction import opening

    return opening.open_source(source, options, spool, faults)


def read_range(pages: PageRange, options: Options, spool: str | None, faults: EarlierFaults) -> PageBatch:
    from pagebeam.extraction import reading

    return reading.read_range(pages, options, spool, faults)


def start(sources: list[Source], options: Options, spool: str | None) -> list[Document]:
    """Open each source, and read at once those that fit in one range."""
    documents = []
    with prefetching(sources, options, whole=options.pages is None):
        for source in sources:
            document = open_source(source, options, spool, [])
            if len(unread := document.unread()) == 1:
                document = replace(document, batches=[read_range(unread[0], options, spool, EarlierFaults())])
            documents.append(document)
    return documents
