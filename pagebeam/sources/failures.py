"""The diagnostics for a source that cannot be read, worded once for every kind of storage."""

from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options

_HINTS = {
    Code.SOURCE_NOT_FOUND: "Check the address; the file may have been moved or deleted.",
    Code.SOURCE_PERMISSION_DENIED: (
        "Check the file's permissions and the credentials in storage_options or http_headers. "
        "A signed URL may have expired. A bucket may need anon: true (token: anon on GCS), or requester_pays: true."
    ),
    Code.SOURCE_CHANGED: "Run again once the file is no longer being written.",
    Code.REMOTE_TLS_FAILED: "Check the host's certificate. To trust a private authority, set SSL_CERT_FILE.",
    Code.REMOTE_DNS_FAILED: "Check the host's name, and that the workers can resolve it.",
    Code.REMOTE_FETCH_INTERRUPTED: "Run again later, or raise retries, request_timeout or download_timeout.",
    Code.REMOTE_REDIRECT_REFUSED: "If you trust the redirect's target, give that address as the input.",
    Code.LIMIT_EXCEEDED: "Raise max_download_mb.",
}


class Transient(ExtractionError):
    """A temporary failure, which is worth another try."""


class Unanswered(Transient):
    """The request timed out, or its connection was refused or dropped."""


class HostGivenUp(Transient):
    """The request was dropped, since its host is silent or asks for a long pause. Only a later run should try again."""


def failure(code: Code, message: str, kind: type[ExtractionError] = ExtractionError) -> ExtractionError:
    return kind(code, message, _HINTS.get(code))


def interrupted(message: str, kind: type[Transient] = Transient) -> ExtractionError:
    return failure(Code.REMOTE_FETCH_INTERRUPTED, message, kind)


def changed() -> ExtractionError:
    return failure(Code.SOURCE_CHANGED, "The file changed while it was being read")


def from_os_error(error: OSError) -> ExtractionError:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return failure(Code.SOURCE_NOT_FOUND, "There is no such file")
    if isinstance(error, PermissionError):
        return failure(Code.SOURCE_PERMISSION_DENIED, "Permission to read it was denied")
    return failure(Code.SOURCE_UNREADABLE, f"It cannot be read: {error.strerror or type(error).__name__}")


def download_timed_out(options: Options) -> ExtractionError:
    """Not Transient, since another try would take as long."""
    return failure(Code.REMOTE_FETCH_INTERRUPTED, f"The download took over {options.download_timeout:g} s")


def check_download_size(size: int, options: Options) -> None:
    if size > options.max_download_mb << 20:
        message = f"The file must be downloaded whole, and is larger than {options.max_download_mb} MB"
        raise failure(Code.LIMIT_EXCEEDED, message)
