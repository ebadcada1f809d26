"""Streams of a member's bytes: chunks, decompression, and the errors that damage causes."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from zlib_ng import zlib_ng

from pagebeam.records.diagnostics import Code, ExtractionError

CHUNK = 256 << 10
GZIP_MAGIC = b"\x1f\x8b\x08"

Chunks = Iterator[bytes]


class Damage(ExtractionError):
    """The container's own bytes are wrong, so reading them again would not help."""


def damage(cause: Exception | str) -> Damage:
    reason = "it is cut short" if isinstance(cause, EOFError) else str(cause).partition("\n")[0][:100]
    message = f"The container is damaged: {reason.encode('ascii', 'backslashreplace').decode() or type(cause).__name__}"
    return Damage(Code.SOURCE_UNREADABLE, message, "Fetch the container again, or get another copy.")


@contextmanager
def as_damage() -> Iterator[None]:
    """Parsers and decompressors raise errors of every type at bad bytes."""
    try:
        yield
    except (ExtractionError, ImportError, MemoryError):
        raise
    except Exception as error:
        raise damage(error) from None


def chunks_of(file: Any, size: int = CHUNK) -> Chunks:
    with as_damage():
        while chunk := file.read(size):
            yield chunk


def measure(chunks: Chunks) -> tuple[int, int]:
    """The size and CRC-32 of some bytes."""
    size = crc = 0
    for chunk in chunks:
        size, crc = size + len(chunk), zlib_ng.crc32(chunk, crc)
    return size, crc


def decompressed(file: io.BufferedReader) -> Any:
    """What a file holds, if it starts as gzip, bzip2, xz or Zstandard does; or else the file itself."""
    start = file.peek(10)
    if start.startswith(GZIP_MAGIC):
        import gzip

        return gzip.GzipFile(fileobj=file)
    if start.startswith(b"BZh") and start[4:10] == b"1AY&SY":
        import bz2

        return bz2.BZ2File(file)
    if start.startswith(b"\xfd7zXZ\0"):
        import lzma

        return lzma.LZMAFile(file)
    if start.startswith(b"\x28\xb5\x2f\xfd"):
        import pyarrow

        return pyarrow.CompressedInputStream(file, "zstd")
    return file


def find(file: io.BufferedReader, mark: bytes, start: int) -> int | None:
    """The offset at which `mark` next occurs in a file, from `start` on."""
    while True:
        file.seek(start)
        window = file.read(16 << 10)
        if (index := window.find(mark)) >= 0:
            return start + index
        if len(window) <= len(mark):
            return None
        start += len(window) - len(mark) + 1


class ChunkFile(io.RawIOBase):
    """Chunks as a file."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(filter(None, self._chunks), b""))
        count = min(len(buffer), len(rest))
        buffer[:count], self._rest = rest[:count], rest[count:]
        return count
