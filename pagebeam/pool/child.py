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
from pagebeam.pool.limits import STARTING, STATUS_BYTES, WorkerStatus
from pagebeam.pool.resources import memory_shortage
from pagebeam.records.diagnostics import JobError

T = TypeVar("T")

WATCH_MS = 40  # In this time a child cannot touch more than about 100 MB of new memory.
OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)  # No fault in a program raises these.
ENVIRONMENT = {
    # Each child has one core's share; Tesseract's threads would cost three times the CPU.
    "OMP_THREAD_LIMIT": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # pyarrow's allocator would keep 60 MB, in huge pages, to write Parquet with 10.
    "MIMALLOC_ARENA_EAGER_COMMIT": "0",
    "MIMALLOC_PURGE_DELAY": "0",
    # Each page frees memory that the next wants back, so glibc keeps it, in huge pages, which spares page faults.
    "GLIBC_TUNABLES": (
        "glibc.malloc.hugetlb=1:glibc.malloc.trim_threshold=0x2000000:glibc.malloc.mmap_threshold=0x800000"
    ),
}


class DeathCause(Enum):
    CRASH = auto()
    KILLED = auto()  # From outside, as by an out-of-memory killer.
    TIMEOUT = auto()
    MEMORY = auto()


class ChildDied(RuntimeError):
    """A child crashed, or was killed at a limit. `status` says what it was doing."""

    def __init__(self, cause: DeathCause, status: WorkerStatus, returncode: int) -> None:
        super().__init__(cause, status, returncode)
        self.cause = cause
        self.status = status
        self.returncode = returncode

    def __str__(self) -> str:
        how = signal.strsignal(-self.returncode) if self.returncode < 0 else f"exit status {self.returncode}"
        return f"The worker process ended ({how})"


class Cancelled(Exception):
    """Nobody wants the call's result any more."""


def _surroundings() -> tuple[int, int, dict[bytes, bytes]]:
    """The working folder and the environment. A child inherits them, so it is replaced when they change."""
    folder = os.stat(".")  # One that has been deleted has no path.
    return folder.st_dev, folder.st_ino, dict(os.environb)


class Child:
    """A freshly started interpreter, in a process group and a temporary folder of its own.

    It is neither a fork, which is unsafe among threads, nor a multiprocessing child, which imports the user's script.
    """

    def __init__(self) -> None:
        self._surroundings = _surroundings()
        shared = scratch.shared_folder()
        with ExitStack() as held:
            self._folder = folder = tempfile.mkdtemp(prefix="child-", dir=shared)
            held.callback(shutil.rmtree, folder, ignore_errors=True)
            theirs, ours = os.pipe()
            self.lifeline = held.enter_context(open(ours, "wb", buffering=0))
            with open(theirs, "rb") as lifeline, tempfile.TemporaryFile(dir=folder) as status:
                status.truncate(STATUS_BYTES)
                self._status = held.enter_context(mmap.mmap(status.fileno(), STATUS_BYTES))
                WorkerStatus(page_index=STARTING).write(self._status)
                passed = (lifeline.fileno(), status.fileno())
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

    @property
    def reusable(self) -> bool:
        """Whether it would act as a new child does. Cleaners of temporary folders may have deleted its own."""
        return self.alive and self._surroundings == _surroundings() and os.path.isdir(self._folder)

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
            raise self._death(DeathCause.CRASH, WorkerStatus.read(self._status)) from None

    def _enforce_limits(self) -> None:
        import psutil  # Only a slow call pays for the import.

        status = WorkerStatus.read(self._status)
        # It is read twice, in case the child was writing it.
        if time.monotonic() > status.deadline and status == WorkerStatus.read(self._status):
            raise self._death(DeathCause.TIMEOUT, status)
        with suppress(psutil.NoSuchProcess):
            if 0 < status.memory_mb << 20 < psutil.Process(self._process.pid).memory_info().rss:
                raise self._death(DeathCause.MEMORY, status)

    def _death(self, cause: DeathCause, status: WorkerStatus) -> Exception:
        self._kill()
        if status.page_index == STARTING and self._process.returncode > 0:
            return JobError(memory_shortage() or f"{sys.executable} could not start a worker; see standard error")
        if cause is DeathCause.CRASH and -self._process.returncode in OUTSIDE_SIGNALS:
            cause = DeathCause.KILLED
        return ChildDied(cause, status, self._process.returncode)

    def _kill(self) -> None:
        if self._process.returncode is None:  # Once it is reaped, its id may be another's.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


def _import_path() -> str:
    return os.pathsep.join(entry for entry in sys.path if entry)
