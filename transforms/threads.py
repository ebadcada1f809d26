"""A Map for functions that wait, on a child process or on the network."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

import apache_beam as beam
from apache_beam.utils.windowed_value import WindowedValue

REQUESTS = 8  # In flight to a bucket or a web host.


class InThreads(beam.DoFn):
    """Calls a function on each element, in several threads, and gives each result as it comes.

    One Beam thread thus keeps a whole pool busy. A bundle ends only once all its calls have.
    """

    # DirectRunner downloads a program, Prism, to run a pipeline on, unless one of its DoFns has this mark.
    is_materialize_values_do_fn = True

    def __init__(self, function: Callable[..., object], threads: Callable[..., int] = lambda **_: REQUESTS) -> None:
        """Side inputs go to both callables. `threads` is called on the worker, so that it counts the cores there."""
        self._function = function
        self._threads = threads

    def setup(self) -> None:
        self._executor: ThreadPoolExecutor | None = None

    def start_bundle(self) -> None:
        self._done: SimpleQueue[Future[WindowedValue]] = SimpleQueue()
        self._in_flight = 0

    def process(
        self, element: Any, window: Any = beam.DoFn.WindowParam, time: Any = beam.DoFn.TimestampParam, **sides: Any
    ) -> Iterator[Any]:
        if not self._executor:
            self._most = self._threads(**sides)
            self._executor = ThreadPoolExecutor(self._most, thread_name_prefix="pagebeam")
        call = self._executor.submit(lambda: WindowedValue(self._function(element, **sides), time, (window,)))
        call.add_done_callback(self._done.put)
        self._in_flight += 1
        yield from self._results(leaving=self._most)

    def finish_bundle(self) -> Iterator[Any]:
        yield from self._results(leaving=0)

    def teardown(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)

    def _results(self, leaving: int) -> Iterator[WindowedValue]:
        while self._in_flight > leaving or not self._done.empty():
            self._in_flight -= 1
            yield self._done.get().result()
