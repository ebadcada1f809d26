"""What can go wrong, as codes that users filter on, and the one exception that carries them."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class Severity(StrEnum):
    """`error` makes a document partial and `fatal` makes it failed; the others leave it ok."""

    INFO = "info"
    WARNING = "warning"
    ERROR = "error"
    FATAL = "fatal"


class Code(StrEnum):
    """Each code is documented in docs/diagnostics.md."""

    SOURCE_NOT_FOUND = "SOURCE_NOT_FOUND"
    SOURCE_PERMISSION_DENIED = "SOURCE_PERMISSION_DENIED"
    SOURCE_UNREADABLE = "SOURCE_UNREADABLE"
    SOURCE_CHANGED = "SOURCE_CHANGED"
    REMOTE_TLS_FAILED = "REMOTE_TLS_FAILED"
    REMOTE_DNS_FAILED = "REMOTE_DNS_FAILED"
    REMOTE_FETCH_INTERRUPTED = "REMOTE_FETCH_INTERRUPTED"
    REMOTE_REDIRECT_REFUSED = "REMOTE_REDIRECT_REFUSED"
    REMOTE_NO_RANGE_SUPPORT = "REMOTE_NO_RANGE_SUPPORT"
    REMOTE_NO_CONTENT_LENGTH = "REMOTE_NO_CONTENT_LENGTH"
    XREF_REMOTE_NO_FORWARD_SCAN = "XREF_REMOTE_NO_FORWARD_SCAN"
    XREF_REPAIRED = "XREF_REPAIRED"
    NOT_A_PDF = "NOT_A_PDF"
    DOCUMENT_CORRUPT = "DOCUMENT_CORRUPT"
    DOCUMENT_PART_UNREADABLE = "DOCUMENT_PART_UNREADABLE"
    DOCUMENT_TIMEOUT = "DOCUMENT_TIMEOUT"
    DOCUMENT_CRASHED = "DOCUMENT_CRASHED"
    PASSWORD_REQUIRED = "PASSWORD_REQUIRED"
    ENCRYPTION_UNSUPPORTED = "ENCRYPTION_UNSUPPORTED"
    XFA_ONLY = "XFA_ONLY"
    PORTFOLIO = "PORTFOLIO"
    FALLBACK_USED = "FALLBACK_USED"
    PAGE_OUT_OF_RANGE = "PAGE_OUT_OF_RANGE"
    PAGE_CORRUPT = "PAGE_CORRUPT"
    PAGE_TIMEOUT = "PAGE_TIMEOUT"
    PAGE_CRASHED = "PAGE_CRASHED"
    WORKER_KILLED = "WORKER_KILLED"
    REPLACEMENT_REFUSED = "REPLACEMENT_REFUSED"
    LIMIT_EXCEEDED = "LIMIT_EXCEEDED"
    GLYPH_UNMAPPED = "GLYPH_UNMAPPED"
    OCR_UNAVAILABLE = "OCR_UNAVAILABLE"
    OCR_SKIPPED = "OCR_SKIPPED"
    OCR_FAILED = "OCR_FAILED"
    OCR_LOW_CONFIDENCE = "OCR_LOW_CONFIDENCE"
    OCR_SCRIPT_UNSUPPORTED = "OCR_SCRIPT_UNSUPPORTED"


class Diagnostic(Struct, frozen=True, omit_defaults=True):
    """Something that went wrong with a document or one of its pages, and what to do about it."""

    code: Code
    message: str
    severity: Severity
    page_index: int | None = None
    hint: str | None = None

    def __str__(self) -> str:
        place = "" if self.page_index is None else f" on page {self.page_index + 1}"
        return f"{self.code}{place}: {self.message.rstrip('.')}. {self.hint or ''}".rstrip()


def serious(errors: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Those that make a document partial or failed."""
    return [error for error in errors if error.severity in (Severity.ERROR, Severity.FATAL)]


class ExtractionError(Exception):
    """A document or page cannot be read. It costs that document or page, and never the job."""

    def __init__(self, code: Code, message: str, hint: str | None = None) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"

    def diagnostic(self, severity: Severity, page_index: int | None = None) -> Diagnostic:
        return Diagnostic(self.code, self.message, severity, page_index, self.hint)


class DocumentError(Exception):
    """`pagebeam.read` could not open a document. `code` is the cause, and `errors` are all its diagnostics."""

    def __init__(self, uri: str, errors: list[Diagnostic]) -> None:
        super().__init__(uri, errors)
        self.uri = uri
        self.errors = errors
        self.code = serious(errors)[0].code

    def __str__(self) -> str:
        return f"{self.uri} cannot be read. {serious(self.errors)[0]}"


class PartialDocumentWarning(UserWarning):
    """`pagebeam.read` gave a document that lacks some of its content."""


class UsageError(ValueError):
    """A wrong call or config. The message names the cause; the command line exits with 2."""


class JobError(RuntimeError):
    """The job itself failed, as when its output cannot be written. The command line exits with 1."""
