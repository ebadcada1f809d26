"""One child process, seen from its parent."""

import mmap
import os
import pickle
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from enum import Enum, auto
from typing import TypeVar, cast

from pagebeam.pool import scratch
from pagebeam.pool.watch import POST_BYTES, STARTING, Post
from pagebeam.records.diagnostics import JobError

T = TypeVar("T")

WATCH_MS = 40  # In this time a child cannot touch more than about 100 MB of new memory.
ENVIRONMENT = {
    # Each child has one core's share; Tesseract's threads would cost three times the CPU.
    "OMP_THREAD_LIMIT": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # PDFium frees thousands of small blocks after each page and wants them back for the next, so glibc keeps them.
    # Only the smallest, since calloc never takes one back, and so the store of each size would grow until it is full.
    "GLIBC_TUNABLES": (
        "glibc.malloc.tcache_count=30000:glibc.malloc.tcache_max=128"
        ":glibc.malloc.trim_threshold=0x2000000:glibc.malloc.mmap_threshold=0x800000"
    ),
}


class Cause(Enum):
    CRASH = auto()
    TIMEOUT = auto()
    MEMORY = auto()


class ChildDied(RuntimeError):
    """A child crashed, or was killed at a limit. `post` says what it was doing."""

    def __init__(self, cause: Cause, post: Post, returncode: int) -> None:
        super().__init__(cause, post, returncode)
        self.cause = cause
        self.post = post
        self.returncode = returncode

    def __str__(self) -> str:
        how = signal.strsignal(-self.returncode) if self.returncode < 0 else f"exit status {self.returncode}"
        return f"The worker process ended ({how})"


class Cancelled(Exception):
    """Nobody wants the call's result any more."""


def surroundings() -> tuple[int, int, dict[bytes, bytes]]:
    """What a child inherits at its start, and so must not outlive."""
    folder = os.stat(".")  # One that has been deleted has no path.
    return folder.st_dev, folder.st_ino, dict(os.environb)


class Child:
    """A freshly started interpreter, in a process group and a temporary folder of its own.

    It is neither a fork, which is unsafe among threads, nor a multiprocessing child, which imports the user's script.
    """

    def __init__(self) -> None:
        self.surroundings = surroundings()
        shared = scratch.shared_folder()
        with ExitStack() as held:
            folder = tempfile.mkdtemp(prefix="child-", dir=shared)
            held.callback(shutil.rmtree, folder, ignore_errors=True)
            theirs, ours = os.pipe()
            self.lifeline = held.enter_context(open(ours, "wb", buffering=0))
            with open(theirs, "rb") as lifeline, tempfile.TemporaryFile(dir=folder) as post:
                post.truncate(POST_BYTES)
                self._post = held.enter_context(mmap.mmap(post.fileno(), POST_BYTES))
                Post(page_index=STARTING).write(self._post)
                passed = (lifeline.fileno(), post.fileno())
                paths = {"TMPDIR": folder, scratch.INHERITED: str(shared), "PYTHONPATH": _import_path()}
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "pagebeam.pool.serve", *map(str, passed)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    pass_fds=passed,
                    start_new_session=True,  # Ctrl-C is for the parent alone.
                    env=os.environ | ENVIRONMENT | paths,
                )
            held.enter_context(self._process)
            self._held = held.pop_all()

    def call(self, function: Callable[..., T], args: tuple[object, ...], cancelled: threading.Event | None) -> T:
        """Run a function in the child. If it ends in any way but with the child's reply, so does the child."""
        call = pickle.dumps((function, args))  # Sent as bytes, so that one which fails to load leaves the pipe in step.
        try:
            result, error = self._exchange(call, cancelled)
        except BaseException:
            self.close()
            raise
        if error is not None:
            raise error
        return cast(T, result)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        """End the child and whatever it started, and release all that it held."""
        self._kill()
        with suppress(BrokenPipeError):  # A call may be left in the pipe's buffer.
            self._held.close()

    def _exchange(self, call: bytes, cancelled: threading.Event | None) -> tuple[object, Exception | None]:
        calls, replies = self._process.stdin, self._process.stdout
        assert calls and replies
        answered = select.poll()
        answered.register(replies, select.POLLIN)
        try:
            pickle.dump(call, calls)
            calls.flush()
            while not answered.poll(WATCH_MS):
                if cancelled and cancelled.is_set():
                    raise Cancelled
                self._enforce_limits()
            return cast(tuple[object, Exception | None], pickle.load(replies))
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            raise self._death(Cause.CRASH, Post.read(self._post)) from None

    def _enforce_limits(self) -> None:
        import psutil  # Only a slow call pays for the import.

        post = Post.read(self._post)
        if time.monotonic() > post.deadline and post == Post.read(self._post):  # Twice, lest the read be torn.
            raise self._death(Cause.TIMEOUT, post)
        with suppress(psutil.NoSuchProcess):
            if 0 < post.memory_mb << 20 < psutil.Process(self._process.pid).memory_info().rss:
                raise self._death(Cause.MEMORY, post)

    def _death(self, cause: Cause, post: Post) -> Exception:
        self._kill()
        if post.page_index == STARTING and self._process.returncode > 0:
            return JobError(f"{sys.executable} could not start a worker process; its message is on standard error")
        return ChildDied(cause, post, self._process.returncode)

    def _kill(self) -> None:
        if self._process.returncode is None:  # Once it is reaped, its id may be another's.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


def _import_path() -> str:
    return os.pathsep.join(entry for entry in sys.path if entry)
