"""The process of a local run: its spool, its memory, how it loads Beam, and how it stops."""

import ctypes
import gc
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from pagebeam.pool.scratch import shared_folder

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # From malloc.h.

_spools: set[str] = set()


@contextmanager
def spool() -> Iterator[str]:
    """A temporary folder that even `stop_on_signals` removes."""
    with tempfile.TemporaryDirectory(dir=shared_folder()) as folder:
        _spools.add(folder)
        yield folder
        _spools.remove(folder)


@contextmanager
def loading_beam() -> Iterator[None]:
    """Make the block's import of Beam quick."""
    if "apache_beam" in sys.modules:
        yield
        return
    gc.disable()  # Loading makes half a million objects, none of them garbage.
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def stay_small() -> None:
    """Set up this process, which only schedules work, so that it gives back the memory that a slice has used."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Beam loads numpy, which would start a thread for each core.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        # Once glibc has freed one large block it keeps all smaller ones, in a separate heap for each thread.
        mallopt(_M_MMAP_THRESHOLD, 512 << 10)
        mallopt(_M_ARENA_MAX, 1)


def stop_on_signals() -> None:
    """End at once on Ctrl-C or SIGTERM. Any moment is safe for the output, and the children end with their parent."""

    def stop(number: int, _frame: object) -> None:
        for folder in _spools:
            shutil.rmtree(folder, ignore_errors=True)
        try:
            os.write(2, b"\nStopped. What was committed is kept, and the same command continues from there.\n")
        finally:
            os._exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
