"""What the range reader asks of a kind of remote storage."""

from dataclasses import dataclass
from typing import IO, Protocol

from msgspec.structs import replace

from pagebeam.records.diagnostics import Diagnostic
from pagebeam.sources.failures import changed
from pagebeam.sources.source import Source


@dataclass
class FileResponse:
    """A file's size and version, and any bytes from `start` that came with them. The receiver closes `body`."""

    size: int | None
    version: str | None
    start: int = 0
    body: IO[bytes] | None = None
    warning: Diagnostic | None = None
    checksum: str | None = None  # As in a Source.

    def pin(self, source: Source) -> Source:
        return replace(source, size=self.size, version=self.version, checksum=self.checksum)

    def check(self, source: Source) -> None:
        """Raise SOURCE_CHANGED unless this is of the version that the source pins, as far as it pins one."""
        same_bytes = not source.checksum or self.checksum in (None, source.checksum)
        if not (same_bytes and source.size in (None, self.size) and source.version in (None, self.version)):
            self.discard()
            raise changed()

    def discard(self) -> None:
        if self.body is not None:
            self.body.close()


class RemoteFile(Protocol):
    """One remote file. Every failure is an ExtractionError."""

    needs_probe: bool  # Whether the version must be asked for before a fetch too, since the bytes come without it.

    def probe(self) -> FileResponse:
        """The size and version, as far as they are told without the whole file."""

    def fetch(self, start: int, end: int) -> FileResponse:
        """These bytes, as far as the file goes, or else the whole file; with the size and version that they are of."""


def range_header(start: int, end: int) -> dict[str, str]:
    return {"Range": f"bytes={start}-{end - 1}"}
