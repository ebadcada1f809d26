"""The Python interface to one document. Children import this package too, so each function imports its own work."""

import warnings
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pagebeam.records.diagnostics import Code, DocumentError, PartialDocumentWarning, UsageError, serious
from pagebeam.records.document import Status
from pagebeam.records.frames import Frame
from pagebeam.records.options import Options

if TYPE_CHECKING:
    from pagebeam.extraction.document import Document
    from pagebeam.sources.given_bytes import PdfInput


def read(source: "PdfInput", **options: object) -> "Document":
    """Extract a PDF from a path, a URL, bytes or a binary file.

    `options` are the fields of Options, such as `pages="47-52"` or `ocr="never"`; a wrong one raises UsageError.
    A file that cannot be opened raises DocumentError, and one with pages that were not read warns.
    """
    from pagebeam.extraction.accessors import GIVEN_BYTES
    from pagebeam.extraction.stream import whole_document
    from pagebeam.sources.given_bytes import source_of

    checked = checked_options(**options)
    with ExitStack() as held:
        document = whole_document(pinned := source_of(source, held), checked)
        if pinned.copy:
            document.__dict__[GIVEN_BYTES] = source if isinstance(source, bytes) else Path(pinned.copy).read_bytes()
    if document.status is Status.FAILED:
        raise DocumentError(document.source.uri, document.errors)
    if lost := serious(document.errors) or [error for error in document.errors if error.code is Code.OCR_SKIPPED]:
        others = f" ({len(lost) - 1} more are in document.errors)" if len(lost) > 1 else ""
        warnings.warn(f"{document.source.uri} was read only in part. {lost[0]}{others}", PartialDocumentWarning, 2)
    return document


def extract(uri: "PdfInput", **options: object) -> Generator[Frame, None, None]:
    """Stream the frames of a PDF, given as for `read`: a Header, each Page in order, and a Footer.

    A wrong option raises UsageError at once. A bad document raises nothing: its footer's `status` and `errors` say what
    happened. Closing or dropping the iterator early ends the work and the child processes.
    """
    from pagebeam.extraction.stream import stream
    from pagebeam.sources.given_bytes import source_of

    checked = checked_options(**options)
    source = source_of(uri, held := ExitStack())  # Now, as the file may be closed before the first frame is asked for.

    def frames() -> Generator[Frame, None, None]:
        with held:
            yield from stream(source, checked)

    return frames()


def arrow_schema(table: str) -> Any:
    """The `pyarrow.Schema` of one of an output's tables: documents, pages, cells, chunks or figures."""
    from pagebeam.formats.arrow import schema_of
    from pagebeam.formats.registry import DATASETS

    records = {folder.rpartition("/")[2]: dataset.row for folder, dataset in DATASETS.items() if dataset.row}
    if table not in records:
        raise UsageError(f"There is no table {table!r}. The tables are {', '.join(records)}")
    return schema_of(records[table])


def checked_options(**options: object) -> Options:
    """The options, or a UsageError that names the wrong one or the OCR language to install."""
    from pagebeam.sources.addresses import absolute

    checked = Options.checked(**options)
    if any(name.startswith("ocr_") for name in options):
        from pagebeam.ocr.engines import check_ocr

        check_ocr(checked)
    if any(name.startswith("chunk_") for name in options):
        from pagebeam.formats.chunk_sizes import sizes_for

        sizes_for(checked)
    # The working folder may change before the work begins.
    places = ("cache", "password_file", "ocr_models")
    return replace(checked, **{name: absolute(path) for name in places if (path := getattr(checked, name))})
