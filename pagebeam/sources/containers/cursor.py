"""Reaching the members of a stream without random access: a compressed tar, or a Parquet row group.

Taken in order, they cost one pass. On one machine, the process that feeds the workers unpacks each just ahead of them.
On a cluster, one worker copies them to the job's spool, where any other can fetch each by its range.
"""

import atexit
import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from msgspec.structs import replace

from pagebeam.records.diagnostics import ExtractionError, JobError
from pagebeam.records.options import Options
from pagebeam.sources.containers.container_file import ContainerFile, check_member_size
from pagebeam.sources.containers.contents import format_of
from pagebeam.sources.containers.streams import Chunks, as_damage, damage
from pagebeam.sources.source import Source
from pagebeam.sources.storage import filesystem

PART_BYTES = 32 << 20  # Of a file in the spool, which holds many members.
FAILURE_SECONDS = 30.0  # After a failure, later members fail at once, and do not each read the stream up to it.


class Cursor:
    """A position in the stream that holds a source. It only moves forward."""

    def __init__(self, source: Source, options: Options) -> None:
        assert source.member
        self._file = ContainerFile(container_of(source), options, keep=True)
        self._offset = source.member.offset
        self._members: Iterator[Chunks] | None = None
        self._position = 0  # Of the next member.
        self._failure: tuple[ExtractionError, float] | None = None
        self.thread = threading.current_thread()

    def reaches(self, position: int) -> bool:
        return position >= self._position and not (self._failure and time.monotonic() > self._failure[1])

    def chunks_at(self, position: int) -> Chunks:
        if self._failure:
            raise self._failure[0].with_traceback(None)
        try:
            with as_damage():
                self._members = self._members or format_of(self._file.source.address).stream(self._file, self._offset)
                for chunks in self._members:
                    self._position += 1
                    if self._position > position:
                        yield from chunks
                        return
                raise damage("it ends before this member")
        except ExtractionError as error:
            self._failure = error, time.monotonic() + FAILURE_SECONDS
            raise

    def close(self) -> None:
        self._members = None
        self._file.close()


# The cursors that are not in use, by stream. They outlast a pipeline, since a job's next slice goes on from there.
_idle: dict[tuple[Any, ...], Cursor] = {}
_lock = threading.Lock()
atexit.register(_idle.clear)  # Their generators must end before Python unloads the modules that they use.


def container_of(source: Source) -> Source:
    """The file that holds a packed source, pinned as far as the source pins it."""
    member = source.member
    if member and member.copy:
        return Source(member.copy)
    if member and member.crc is not None:
        return Source(source.address, member.container_size, member.container_version)
    return Source(source.address, None, source.version)


@contextmanager
def streamed(source: Source, options: Options) -> Iterator[Chunks]:
    """A member's bytes, from this process's cursor in its stream. A thread keeps one cursor at a time."""
    assert source.member and source.stream_order
    address, offset, position = source.stream_order
    key = address, offset, source.member.container_version
    with _lock:
        cursor = _idle.pop(key, None)
        for other in [other for other, idle in _idle.items() if _has_moved_on(idle.thread)]:
            _idle.pop(other).close()
    if cursor and not cursor.reaches(position):
        cursor.close()
        cursor = None
    cursor = cursor or Cursor(source, options)
    try:
        yield cursor.chunks_at(position)
    finally:
        cursor.thread = threading.current_thread()
        with _lock:
            if _idle.setdefault(key, cursor) is not cursor:
                cursor.close()


def copy_to_spool(sources: Iterable[Source], spool: str, options: Options) -> Iterator[Source]:
    """The members of one stream, each with a copy. One that cannot be copied is left for its reader to report."""
    waiting = sorted(sources, key=lambda source: source.stream_order or (), reverse=True)
    fs, folder = filesystem(spool, options)
    while waiting:
        name, copied = f"members-{os.urandom(16).hex()}", []
        try:
            with closing(fs.open(f"{folder}/{name}", "wb")) as part:
                while waiting and part.tell() < PART_BYTES:
                    copied.append(_copied(waiting.pop(), part, f"{spool.rstrip('/')}/{name}", options))
        except OSError as error:
            raise JobError(f"cannot write to the spool: {error}") from error
        yield from copied


def _copied(source: Source, part: Any, address: str, options: Options) -> Source:
    member, start = source.member, part.tell()
    assert member
    try:
        check_member_size(member.size, member.container_size or 0, options)
        with streamed(source, options) as chunks:
            for chunk in chunks:
                part.write(chunk)
    except ExtractionError:
        return source
    return replace(source, member=replace(member, copy=address, offset=start, length=member.size, position=None))


def _has_moved_on(thread: threading.Thread) -> bool:
    """Whether a thread is done with its idle cursor: it has ended, or is this one, which wants another stream."""
    return thread is threading.current_thread() or not thread.is_alive()
