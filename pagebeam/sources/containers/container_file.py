"""A container's own bytes, as the file objects that the formats' libraries read."""

import io
import sys
from typing import TYPE_CHECKING, Any

from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_local
from pagebeam.sources.containers.streams import Chunks, chunks_of
from pagebeam.sources.failures import failure
from pagebeam.sources.local import LocalReader
from pagebeam.sources.source import Member, Source

if TYPE_CHECKING:
    from pagebeam.sources.containers.remote_spans import RemoteSpans

LOCAL_BUFFER = 256 << 10
REMOTE_BUFFER = 4 << 20
MAX_REQUEST_BYTES = 32 << 20  # A member up to this size is fetched in one request.
MAX_RATIO = 200  # Of unpacked to packed bytes. PDFs seldom reach 5, and bombs start near 1,000.
FREE_BYTES = 128 << 20  # A member may unpack to this much at any ratio.
_BOMB_HINT = "If you trust the container, unpack it and name the folder."


class DecompressionBomb(ExtractionError):
    """It unpacks to far more than its own size."""


class ContainerFile:
    """One version of a container. With `keep`, what is fetched stays on this machine, if there is room for it all."""

    def __init__(self, container: Source, options: Options, *, keep: bool = False) -> None:
        self._options = options
        self._reader: LocalReader | RemoteSpans
        if is_local(container.address):
            self._reader = LocalReader(container)
        else:
            from pagebeam.sources.containers import remote_spans

            self._reader = remote_spans.RemoteSpans(container, options, keep=keep)

    @property
    def source(self) -> Source:
        """Pinned, once its size has been asked for or some of it has been read."""
        return self._reader.source

    @property
    def size(self) -> int:
        self.pin()
        return self.source.size or 0

    def pin(self) -> None:
        if not isinstance(self._reader, LocalReader):
            self._reader.pin()

    def read(self, offset: int, length: int) -> bytes:
        return self._reader.read(offset, length)

    def open(self, offset: int = 0, length: int = 0) -> io.BufferedReader:
        """These bytes, or all from `offset` on, for reading from start to end."""
        if isinstance(self._reader, LocalReader):
            buffer = min(length or LOCAL_BUFFER, LOCAL_BUFFER)
        else:
            buffer = min(length or REMOTE_BUFFER, MAX_REQUEST_BYTES)
        return io.BufferedReader(_Span(self, offset, offset + length if length else sys.maxsize), buffer)

    def stored_chunks(self, member: Member) -> Chunks:
        """The bytes of a member that is stored as it is."""
        return chunks_of(self.open(member.offset or 0, member.length)) if member.length else iter(())

    def open_unbuffered(self) -> Any:
        """For a library that jumps about, and asks for just what it needs."""
        return _Span(self, 0, self.size)

    def check_total(self, unpacked: int) -> None:
        """Refuse to go on through a container that has unpacked to this much."""
        if unpacked > (self._options.max_download_mb << 20) + MAX_RATIO * self.size:
            message = f"It unpacks to over {self._options.max_download_mb} MB plus {MAX_RATIO} times its size"
            raise DecompressionBomb(Code.LIMIT_EXCEEDED, message, _BOMB_HINT)

    def check_member(self, unpacked: int, packed: int = 0) -> None:
        check_member_size(unpacked, packed or self.size, self._options)

    def close(self) -> None:
        self._reader.close()


def check_member_size(unpacked: int, packed: int, options: Options) -> None:
    if unpacked > options.max_download_mb << 20:
        raise failure(Code.LIMIT_EXCEEDED, f"It unpacks to over {options.max_download_mb} MB")
    if unpacked > max(FREE_BYTES, MAX_RATIO * packed):
        message = f"It unpacks to over {FREE_BYTES >> 20} MB and over {MAX_RATIO} times its packed size"
        raise DecompressionBomb(Code.LIMIT_EXCEEDED, message, _BOMB_HINT)


class _Span(io.RawIOBase):
    """Ends at `end`, or with the file. Its positions are those of the whole file."""

    def __init__(self, file: ContainerFile, start: int, end: int) -> None:
        self._file = file
        self._position = start
        self._end = end

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (position := offset + (0, self._position, self._end)[whence]) < 0:
            raise OSError("an offset is before the start of the file")
        self._position = position
        return position

    def read(self, size: int = -1) -> bytes:
        left = min(self._end, self._file.source.size or self._end) - self._position
        length = left if size < 0 else min(size, left)
        data = self._file.read(self._position, length) if length > 0 else b""
        self._position += len(data)
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
