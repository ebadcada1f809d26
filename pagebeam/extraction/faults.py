"""Where exceptions and dead children become diagnostics."""

from collections.abc import Sequence

from pagebeam.extraction.batches import PdfEngine
from pagebeam.pool.child import ChildDied, DeathCause
from pagebeam.pool.resources import exhausted_resource
from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError, JobError, Severity, UsageError
from pagebeam.records.options import Options

JOB_FAULTS = (JobError, UsageError, ImportError)  # These would hit every document alike, so they stop the job.
ENGINE_FAULTS = {Code.DOCUMENT_CORRUPT, Code.DOCUMENT_CRASHED, Code.PAGE_CORRUPT, Code.PAGE_CRASHED}
"""What another engine may get past."""
SOURCE_FAULTS = {code for code in Code if code.startswith(("SOURCE_", "REMOTE_"))}


def next_engine(faults: Sequence[ExtractionError], first: PdfEngine = PdfEngine.PDFIUM) -> PdfEngine | None:
    """The engine to try, if any, when those from `first` on have met these faults, one each."""
    engines = list(PdfEngine)
    untried = engines[engines.index(first) + len(faults) :]
    return untried[0] if untried and all(fault.code in ENGINE_FAULTS for fault in faults) else None


def explain(error: Exception, options: Options, crashed: Code, doing: str = "Reading") -> ExtractionError:
    """Name a failure. `crashed` is the code of a crash in the step that failed: a document, a page or OCR."""
    if isinstance(error, JOB_FAULTS):
        raise error
    if isinstance(error, ExtractionError):
        return error
    if shortage := exhausted_resource(error):
        raise JobError(shortage) from None
    cause = error.cause if isinstance(error, ChildDied) else DeathCause.CRASH
    if cause is DeathCause.MEMORY or isinstance(error, MemoryError):
        message = f"{doing} it took more than {options.max_memory_mb} MB of memory"
        return ExtractionError(Code.LIMIT_EXCEEDED, message, "Raise --max-memory-mb.")
    if cause is DeathCause.KILLED:
        hint = "The next run tries again. If the machine is short of memory, lower --workers."
        return ExtractionError(Code.WORKER_KILLED, f"{error} again and again, by a signal from outside", hint)
    if cause is DeathCause.CRASH:
        return ExtractionError(crashed, str(error) if isinstance(error, ChildDied) else repr(error)[:300])
    if crashed is Code.DOCUMENT_CRASHED:
        return ExtractionError(Code.DOCUMENT_TIMEOUT, f"{doing} it took too long", "Raise --page-timeout.")
    if crashed is Code.OCR_FAILED:
        return ExtractionError(
            Code.PAGE_TIMEOUT, f"OCR took more than {options.ocr_timeout:g} s", "Raise --ocr-timeout."
        )
    message = f"{doing} it took more than {options.page_timeout:g} s"
    return ExtractionError(Code.PAGE_TIMEOUT, message, "Raise --page-timeout.")


def fallback_note(fault: ExtractionError, page_index: int | None = None) -> Diagnostic:
    message = f"Read with pdfplumber, because PDFium failed. {fault.message}"
    return Diagnostic(Code.FALLBACK_USED, message, Severity.WARNING, page_index)
