"""Fetched bytes, kept on disk and shared by a machine's processes.

Each version of a file has a sparse copy, and a map with a byte for each block that is set once the block is written.
Locks are the kernel's. So a process that is killed at any moment leaves neither a lock nor a half-written block.
"""

import fcntl
import os
import shutil
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import IO

import msgspec

from pagebeam.pool.scratch import shared_folder
from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError
from pagebeam.sources.source import Source

BLOCK = 16 << 10
CACHE_BYTES = 4 << 30  # Or half the free space, if that is less. Open files are kept beyond this.
SWEEP_BYTES = 128 << 20  # What a process writes between two sweeps.
MIN_CHARGE = 128 << 10  # The least that a file counts for, so that the number of files is bounded too.
_COPY_BYTES = 64 * BLOCK

_sweeping = threading.Lock()
_unswept = Counter[Path]()


def blocks_in(size: int) -> int:
    return -(-size // BLOCK)


class FetchRecord(msgspec.Struct):
    """What the process that fetched a file's blocks tells those that read them."""

    warnings: list[Diagnostic] = []
    uncounted: int = 0  # Bytes that were fetched ahead, which the first reader counts as its own.


class BlockCache:
    """The blocks that this machine has of one pinned source. They are not evicted while this is open."""

    def __init__(self, source: Source) -> None:
        assert source.size is not None
        self._size = source.size
        self.path = _path_of(source)
        self._folder = Path(self.path).parent
        self._folder.mkdir(exist_ok=True)
        self._data = _open_in_use(self.path)
        self._map = _open_or_create(f"{self.path}.map")
        self._present = bytearray(blocks_in(source.size))
        self._refresh()

    @staticmethod
    def exists(source: Source) -> bool:
        return os.path.exists(_path_of(source))

    def missing(self, first: int, stop: int) -> tuple[int, int] | None:
        """The first run of missing blocks among these, as its first block and the one after its last."""
        start = self._present.find(0, first, stop)
        if start < 0:
            return None
        end = self._present.find(1, start, stop)
        return start, min(stop, len(self._present)) if end < 0 else end

    def read(self, offset: int, length: int) -> bytes:
        return os.pread(self._data.fileno(), length, offset)

    @contextmanager
    def filling(self) -> Iterator[None]:
        """Wait for whoever is fetching from this file, and learn what they got, so that nothing is fetched twice."""
        fcntl.flock(self._map, fcntl.LOCK_EX)
        try:
            self._refresh()
            yield
        finally:
            fcntl.flock(self._map, fcntl.LOCK_UN)

    def write(self, start: int, body: IO[bytes]) -> int:
        """Keep bytes that start at the start of a block, and return their number."""
        self._data.seek(start)
        shutil.copyfileobj(body, self._data, _COPY_BYTES)
        self._data.flush()
        end = self._data.tell()
        first, stop = start // BLOCK, len(self._present) if end == self._size else end // BLOCK
        self._present[first:stop] = marks = b"\1" * (stop - first)
        os.pwrite(self._map.fileno(), marks, first)
        charge(self._folder, end - start)
        return end - start

    @contextmanager
    def record(self) -> Iterator[FetchRecord]:
        """The file's record, to read or change. It has its own lock, since `filling` may hold one for long."""
        with _open_or_create(f"{self.path}.record") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            stored = file.readline()
            record = msgspec.json.decode(stored, type=FetchRecord) if stored else FetchRecord()
            yield record
            os.pwrite(file.fileno(), msgspec.json.encode(record) + b"\n", 0)

    def close(self) -> None:
        self._map.close()
        self._data.close()

    def _refresh(self) -> None:
        marks = os.pread(self._map.fileno(), len(self._present), 0)
        self._present[: len(marks)] = marks


def sweep(folder: Path) -> None:
    """Evict the least recently used files that nobody has open, until the rest fit."""
    copies = []
    for entry in os.scandir(folder):
        with suppress(FileNotFoundError):
            if not entry.name.endswith((".map", ".record")):
                status = entry.stat()
                copies.append((status.st_mtime_ns, max(status.st_blocks * 512, MIN_CHARGE), entry.path))
    used = sum(size for _, size, _ in copies)
    excess = used - min(CACHE_BYTES, (shutil.disk_usage(folder).free + used) // 2)
    for _, size, path in sorted(copies):
        if excess <= 0:
            return
        with suppress(FileNotFoundError, BlockingIOError), open(path, "rb") as data:
            fcntl.flock(data, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(data.fileno()).st_nlink:  # If another sweep deleted it, the name may be a new file's.
                Path(f"{path}.map").unlink(missing_ok=True)  # First, so that no map outlives its bytes.
                Path(f"{path}.record").unlink(missing_ok=True)
                os.unlink(path)
            excess -= size


def charge(folder: Path, written: int) -> None:
    """Count bytes that were written to a folder, and sweep it now and then."""
    with _sweeping:
        _unswept[folder] += max(written, MIN_CHARGE)
        if _unswept[folder] >= SWEEP_BYTES:
            del _unswept[folder]
            sweep(folder)


@contextmanager
def scratch_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"The fetched bytes cannot be kept on this machine: {error.strerror}"
        raise ExtractionError(Code.REMOTE_FETCH_INTERRUPTED, message, "Make room, or set TMPDIR.") from None


def _path_of(source: Source) -> str:
    key = f"{source.document_id} {source.size} {source.checksum} {source.version or os.urandom(16).hex()}"
    return f"{shared_folder()}/fetched/{blake2b(key.encode(), digest_size=16).hexdigest()}"


def _open_in_use(path: str) -> IO[bytes]:
    while True:
        data = _open_or_create(path)
        fcntl.flock(data, fcntl.LOCK_SH)
        if os.fstat(data.fileno()).st_nlink:  # If not, a sweep deleted it while we waited for the lock.
            os.utime(data.fileno())
            return data
        data.close()


def _open_or_create(path: str) -> IO[bytes]:
    return open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b")
