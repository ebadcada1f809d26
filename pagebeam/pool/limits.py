"""A child's side of its time and memory limits.

The child posts its deadline, its memory cap and the page that it is on in memory that it shares with its parent,
which kills it when it passes either limit. Outside a child, nobody reads them.
"""

import math
import mmap
import struct
import time
from contextlib import AbstractContextManager
from typing import NamedTuple

NO_PAGE = -1
STARTING = -2  # In place of a page, until the child is ready for calls.
_LAYOUT = struct.Struct("dqq?")
STATUS_BYTES = _LAYOUT.size


class WorkerStatus(NamedTuple):
    deadline: float = math.inf  # On the monotonic clock, which all of a machine's processes share.
    memory_mb: int = 0  # 0 for no cap.
    page_index: int = NO_PAGE
    ocr: bool = False

    @classmethod
    def read(cls, memory: mmap.mmap | bytearray) -> "WorkerStatus":
        return cls(*_LAYOUT.unpack_from(memory))

    def write(self, memory: mmap.mmap | bytearray) -> None:
        _post(memory, *self)


def _post(memory: mmap.mmap | bytearray, *fields: float) -> None:
    memory[:] = _LAYOUT.pack(*fields)  # pack_into would zero the bytes first, and 0 is a deadline long past.


_memory: mmap.mmap | bytearray = bytearray(_LAYOUT.pack(*WorkerStatus()))


def attach(memory: mmap.mmap) -> None:
    """Post to this shared memory from now on."""
    global _memory
    _memory = memory
    WorkerStatus().write(memory)


class limited:
    """Has this process killed if the block takes longer, or the process grows larger. An outer clock stops.

    It is entered several times for each page, so it is a class, which costs less than a generator.
    """

    def __init__(self, seconds: float, memory_mb: int, page_index: int = NO_PAGE, *, ocr: bool = False) -> None:
        self._seconds, self._limits = seconds, (memory_mb, page_index, ocr)

    def __enter__(self) -> None:
        now, (deadline, *self._outer_limits) = time.monotonic(), _LAYOUT.unpack_from(_memory)
        self._outer_seconds = deadline - now
        _post(_memory, now + self._seconds, *self._limits)

    def __exit__(self, *_: object) -> None:
        _post(_memory, time.monotonic() + self._outer_seconds, *self._outer_limits)


def paused() -> AbstractContextManager[None]:
    """Stop the clock while waiting for the network, which has time-outs of its own."""
    status = WorkerStatus.read(_memory)
    return limited(math.inf, status.memory_mb, status.page_index, ocr=status.ocr)
