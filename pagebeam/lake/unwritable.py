"""A document that was read but cannot be assembled or encoded costs only itself, and not its shard or the job."""

import tempfile

from pagebeam.extraction.document import Document
from pagebeam.extraction.drafts import Opening, header_of
from pagebeam.extraction.faults import JOB_FAULTS, explain
from pagebeam.extraction.parcel import Parcel
from pagebeam.extraction.work import Plan
from pagebeam.formats.batch import write_batch
from pagebeam.lake.options import LakeOptions
from pagebeam.pdf.parts import DocumentParts
from pagebeam.pool.pool import shared_pool
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.document import Metadata

SYSTEM_FAULTS = (OSError, *JOB_FAULTS)  # No document is to blame for these.


def writable(document: Document, options: LakeOptions) -> Document:
    """The document if a child can write it by itself, and otherwise a failed one that says why not."""
    try:
        shared_pool().call(_rehearse, document, options)
    except SYSTEM_FAULTS:
        raise
    except Exception as error:
        message = f"it was read, but could not be written: {explain(error, options, Code.DOCUMENT_CRASHED).message}"
        opening = Parcel.pack(Opening(header_of(document.source, Metadata(), [], 0), DocumentParts()), None, options)
        fatal = Diagnostic(Code.DOCUMENT_CRASHED, message, Severity.FATAL)
        return Document(Plan(document.source, opening, 0, 0, [fatal]), [])
    return document


def _rehearse(document: Document, options: LakeOptions) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_batch([document], options.formats, folder, "rehearsal", options)
