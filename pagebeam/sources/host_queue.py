"""Requests to many hosts at once, so that waiting on one holds back no other."""

import threading
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from msgspec.structs import replace

from pagebeam.pool.resources import open_file_limit, worker_count
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_web

T = TypeVar("T")

MAX_REQUESTS = 512  # Running, or ended and not yet taken.
FILES_PER_REQUEST = 8  # A socket and a few scratch files, and as many again left for the rest of the job.
STORAGE_REQUESTS = 32  # At once to one bucket or disk. Unlike a web host, it is built for many.


class HostQueue(Generic[T]):
    """Runs each request on a thread, taking the hosts in turn. A web host gets `host_connections` for each worker."""

    def __init__(self, options: Options) -> None:
        self._options = replace(options, host_connections=options.host_connections * worker_count(options.workers))
        self._room = int(min(MAX_REQUESTS, open_file_limit() / FILES_PER_REQUEST))
        self._waiting: dict[str, deque[Callable[[Options], T]]] = {}
        self._ready: deque[str] = deque()  # The hosts that have a request waiting, and a connection for it.
        self._running: Counter[str] = Counter()
        self._ended: list[Future[T]] = []
        self._untaken = 0
        self._changed = threading.Condition()

    def __len__(self) -> int:
        return self._untaken

    def add(self, address: str, request: Callable[[Options], T]) -> None:
        """Queue a request to an address's host. This never waits."""
        host = "/".join(address.split("/", 3)[:3]) if "://" in address else ""
        with self._changed:
            self._untaken += 1
            if host not in self._waiting and self._running[host] < self._connections(host):
                self._ready.append(host)
            self._waiting.setdefault(host, deque()).append(request)
            self._dispatch()

    def take(self, timeout: float | None = None) -> list[T]:
        """The results that have come, after waiting up to `timeout` seconds for one. Raises what a request raised."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended, timeout)
            ended, self._ended = self._ended, []
            self._untaken -= len(ended)
            self._room += len(ended)
            self._dispatch()
        return [future.result() for future in ended]

    def close(self) -> None:
        """Start no more requests. Those that are running go on."""
        with self._changed:
            self._waiting.clear()
            self._ready.clear()

    def _connections(self, host: str) -> int:
        return self._options.host_connections if is_web(host) else STORAGE_REQUESTS

    def _dispatch(self) -> None:
        while self._room and self._ready:
            host = self._ready.popleft()
            request = self._waiting[host].popleft()
            self._room -= 1
            self._running[host] += 1
            if not self._waiting[host]:
                del self._waiting[host]
            elif self._running[host] < self._connections(host):
                self._ready.append(host)
            # A daemon, so that a program that is done does not wait for a silent host.
            threading.Thread(target=self._run, args=(host, request), name="pagebeam-request", daemon=True).start()

    def _run(self, host: str, request: Callable[[Options], T]) -> None:
        future: Future[T] = Future()
        try:
            future.set_result(request(self._options))
        except Exception as error:
            future.set_exception(error)
        with self._changed:
            if host in self._waiting and self._running[host] == self._connections(host):
                self._ready.append(host)
            self._running[host] -= 1
            self._ended.append(future)
            self._dispatch()
            self._changed.notify()
