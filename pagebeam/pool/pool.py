"""The process's one pool of children."""

import atexit
import os
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pagebeam.pool.child import Child, ChildDied, DeathCause
from pagebeam.pool.resources import worker_count

T = TypeVar("T")

MOST_KILLS = 3  # Tries of a call whose child is killed from outside, which is no fault of the call.
IDLE_SECONDS = 30.0  # Starting a child costs as much as 50 pages, so children wait this long for the next document.


class Pool:
    """Lends each call a child, and keeps it for the next. Safe from any thread.

    Children start on demand, up to one for each core unless `allow` asks for more; further calls wait.
    """

    def __init__(self) -> None:
        self._size = worker_count(0)
        self._changed = threading.Condition()
        self._idle: list[Child] = []
        self._lent = 0
        self._calls = 0
        self._reaper: threading.Thread | None = None
        self.children: weakref.WeakSet[Child] = weakref.WeakSet()

    def allow(self, children: int) -> None:
        """Let at least this many children work at once."""
        with self._changed:
            self._size = max(self._size, children)
            self._changed.notify_all()

    def warm(self, children: int) -> None:
        """Start children now, so that they load while the caller does."""
        with self._changed:
            self._idle[:0] = [self._start() for _ in range(children - self._lent - len(self._idle))]

    def call(self, function: Callable[..., T], *args: object, cancelled: threading.Event | None = None) -> T:
        """Run a module-level function in a child. Raises what it raised, or ChildDied, or Cancelled."""
        kills = 0
        while True:
            try:
                with self._borrow() as child:
                    return child.call(function, args, cancelled)
            except ChildDied as death:
                kills += 1
                if death.cause is not DeathCause.KILLED or kills == MOST_KILLS:
                    raise

    def release(self, keep: int = 0) -> None:
        """End the children that are not at work, but for `keep` of them. The pool stays usable."""
        with self._changed:
            idle, self._idle = self._idle[keep:], self._idle[:keep]
        for child in idle:
            child.close()

    @contextmanager
    def _borrow(self) -> Iterator[Child]:
        with self._changed:
            self._changed.wait_for(lambda: self._lent < self._size)
            self._lent += 1
            self._calls += 1
            child = self._idle.pop() if self._idle else None  # The latest is likeliest to have the document open.
        try:
            if child and not child.reusable:
                child.close()
                child = None
            child = child or self._start()
            yield child
        finally:
            with self._changed:
                self._lent -= 1
                if child and child.alive:
                    self._idle.append(child)
                elif child:
                    child.close()
                self._changed.notify()

    def _start(self) -> Child:
        child = Child()
        with self._changed:
            self.children.add(child)
            if not self._reaper:
                self._reaper = threading.Thread(target=self._reap, name="pagebeam-reaper", daemon=True)
                self._reaper.start()
        return child

    def _reap(self) -> None:
        while True:
            calls = self._calls
            time.sleep(IDLE_SECONDS)
            if calls == self._calls and not self._lent:
                self.release()


_pool = Pool()


def shared_pool() -> Pool:
    return _pool


def _disown() -> None:
    """In a fork, the children are still the parent's, and must end when it does."""
    global _pool
    for child in _pool.children:
        child.lifeline.close()
    _pool = Pool()


atexit.register(lambda: _pool.release())
os.register_at_fork(after_in_child=_disown)
