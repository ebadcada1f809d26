"""Makes any write, move or delete of a run fail."""

import errno
import threading
from contextlib import contextmanager
from enum import Enum, auto
from functools import wraps

import pytest

from pagebeam.lake import writing
from pagebeam.lake.delta_table import Table
from pagebeam.lake.store import BucketStore, DiskStore


class Killed(BaseException):
    pass


class Fault(Enum):
    REFUSED = auto()  # The operation fails, and later ones work.
    UNANSWERED = auto()  # It takes effect, but seems to fail.
    KILLED = auto()  # Neither it nor any later one takes effect.


class Failing:
    def __init__(self, at, fault):
        self.struck = False
        self._left, self._fault, self._lock = at, fault, threading.Lock()

    def wrap(self, operation):
        @wraps(operation)
        def wrapped(*args, **settings):
            with self._lock:
                self._left -= 1
                now = self._left == -1
                self.struck |= now
            if self.struck and self._fault is Fault.KILLED:
                raise Killed
            if not now:
                return operation(*args, **settings)
            if self._fault is Fault.UNANSWERED:
                operation(*args, **settings)
            raise OSError(errno.ENOSPC, "No space left on device")

        return wrapped


@contextmanager
def failing(at, fault):
    """Make the operation numbered `at` fail. Whatever is then running must end with an error."""
    failure = Failing(at, fault)
    with pytest.MonkeyPatch.context() as patch:
        for kind in (DiskStore, BucketStore):
            for name in ("put", "create", "move", "remove", "remove_folder"):
                patch.setattr(kind, name, failure.wrap(getattr(kind, name)))
            patch.setattr(kind, "writing_to", _writing_to(kind.writing_to, failure))
        patch.setattr(Table, "commit", failure.wrap(Table.commit))
        patch.setattr(writing, "_in_child", failure.wrap(writing._in_child))  # A child's staging fails as a whole.
        try:
            yield failure
        except (Killed, RuntimeError, OSError):  # Beam wraps Killed in a RuntimeError, and a JobError is one.
            if not failure.struck:
                raise
        else:
            assert not failure.struck


def _writing_to(real, failure):
    @contextmanager
    def writing_to(store, folder):
        with real(store, folder) as local:
            yield local
        failure.wrap(lambda: None)()

    return writing_to
