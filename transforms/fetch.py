"""The first request for each web source. The Beam process makes it, so that no child waits on a slow host."""

import time
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.utils.windowed_value import WindowedValue
from msgspec import msgpack

from pagebeam.extraction.document import Document
from pagebeam.records.diagnostics import ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_web
from pagebeam.sources.host_queue import HostQueue
from pagebeam.sources.reader import prefetch
from pagebeam.sources.source import Source

PATIENCE_SECONDS = 10.0  # With a deadline, what has come is not kept waiting longer than this for the next answer.

# A fetch that outlasts its deadline goes on, and the next pipeline in this process finds it here.
_unclaimed: dict[bytes, Future[Source | ExtractionError]] = {}


class FetchWebSources(beam.DoFn):
    """Gives each source once it can be opened without a wait, or a failed `Document` under the tag `failed`.

    After `deadline`, on the monotonic clock, it drops the rest, provided that it has given something.
    """

    def __init__(self, options: Options, deadline: float | None, *, download: bool) -> None:
        self._options = options
        self._deadline = deadline
        self._download = download

    def start_bundle(self) -> None:
        self._queue = HostQueue[tuple[WindowedValue, Source | ExtractionError]](self._options)
        self._given = False

    def process(
        self, source: Source, window: Any = beam.DoFn.WindowParam, timestamp: Any = beam.DoFn.TimestampParam
    ) -> Iterator[Any]:
        if is_web(source.address):
            self._queue.add(source.address, partial(self._fetch, WindowedValue(source, timestamp, (window,))))
            yield from self._answers(timeout=0)
        elif self._wait_allowed() != 0:
            self._given = True
            yield source

    def finish_bundle(self) -> Iterator[Any]:
        while (before := len(self._queue)) and (timeout := self._wait_allowed()) != 0:
            yield from self._answers(timeout)
            if len(self._queue) == before:
                break
        self._queue.close()

    def _wait_allowed(self) -> float | None:
        if self._deadline is None or not self._given:
            return None
        return max(0, min(PATIENCE_SECONDS, self._deadline - time.monotonic()))

    def _answers(self, timeout: float | None) -> Iterator[Any]:
        for asked, answer in self._queue.take(timeout):
            if self._wait_allowed() == 0:
                return
            _unclaimed.pop(msgpack.encode(asked.value), None)
            self._given = True
            if isinstance(answer, Source):
                yield asked.with_value(answer)
            else:
                failed = Document.failed(asked.value, self._options, answer)
                yield beam.pvalue.TaggedOutput("failed", asked.with_value(failed))

    def _fetch(self, asked: WindowedValue, options: Options) -> tuple[WindowedValue, Source | ExtractionError]:
        own: Future[Source | ExtractionError] = Future()
        if (future := _unclaimed.setdefault(msgpack.encode(asked.value), own)) is own:
            try:
                own.set_result(prefetch(asked.value, options, download=self._download))
            except Exception as error:
                own.set_result(error) if isinstance(error, ExtractionError) else own.set_exception(error)
        return asked, future.result()
