"""The program that a child runs: it answers pickled calls until its parent goes away."""

import ctypes
import fcntl
import gc
import mmap
import os
import pickle
import signal
import sys
from typing import BinaryIO

from pagebeam.pool import limits

# A page makes tens of thousands of objects and hardly a cycle, so the collector can run seldom.
OBJECTS_PER_COLLECTION = 200_000


class _WithoutPandas:
    """pyarrow imports pandas if it can, which takes as long as 100 pages and gains us nothing."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def main(lifeline: int, status: int) -> None:
    # The parent holds the only writing end of the lifeline. When that closes, the system sends SIGIO to this
    # process group. On Linux that ends Tesseract too. macOS ignores the signal by default, and a handler in Python
    # cannot run in the middle of native code, so the handler is C's own _exit.
    libc = ctypes.CDLL(None)
    libc.signal(signal.SIGIO, libc._exit)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    limits.attach(mmap.mmap(status, limits.STATUS_BYTES))
    sys.meta_path.insert(0, _WithoutPandas())
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    with open(os.dup(0), "rb") as calls, open(os.dup(1), "wb") as replies, open(os.devnull, "r+b") as void:
        for standard in (0, 1, 2):  # Libraries print what they find in a PDF.
            os.dup2(void.fileno(), standard)
        while calls.peek(1):
            replies.write(_answer(calls))
            replies.flush()


def _answer(calls: BinaryIO) -> bytes:
    call = pickle.load(calls)
    try:
        function, args = pickle.loads(call)
        return pickle.dumps((function(*args), None))
    except Exception as error:
        return pickle.dumps((None, _portable(error)))


def _portable(error: Exception) -> Exception:
    """The error with its traceback as a note, in a form that the parent can unpickle."""
    import traceback

    trace = "".join(traceback.format_tb(error.__traceback__))
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(f"Raised in a child process:\n{trace}")
    return error


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
