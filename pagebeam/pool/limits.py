"""A child's side of its time and memory limits.

The child posts its deadline, its memory cap and the page that it is on in memory that it shares with its parent,
which kills it when it passes either limit. Outside a child, nobody reads them.
"""

import math
import mmap
import struct
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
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
        memory[:] = _LAYOUT.pack(*self)  # pack_into would zero the bytes first, and 0 is a deadline long past.


_memory: mmap.mmap | bytearray = bytearray(_LAYOUT.pack(*WorkerStatus()))


def attach(memory: mmap.mmap) -> None:
    """Post to this shared memory from now on."""
    global _memory
    _memory = memory
    WorkerStatus().write(memory)


@contextmanager
def limited(seconds: float, memory_mb: int, page_index: int = NO_PAGE, *, ocr: bool = False) -> Iterator[None]:
    """Have this process killed if the block takes longer, or the process grows larger. An outer clock stops."""
    outer = WorkerStatus.read(_memory)
    left = outer.deadline - time.monotonic()
    WorkerStatus(time.monotonic() + seconds, memory_mb, page_index, ocr).write(_memory)
    try:
        yield
    finally:
        outer._replace(deadline=time.monotonic() + left).write(_memory)


def paused() -> AbstractContextManager[None]:
    """Stop the clock while waiting for the network, which has time-outs of its own."""
    status = WorkerStatus.read(_memory)
    return limited(math.inf, status.memory_mb, status.page_index, ocr=status.ocr)
