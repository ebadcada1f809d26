"""The first request for each web source. The Beam process makes it, so that no child waits on a slow host.

It also unpacks the members of a stream, such as a compressed tar, which each child would have to read from the start.
"""

import time
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.utils.windowed_value import WindowedValue
from msgspec import msgpack

from pagebeam.extraction.document import Document
from pagebeam.inputs.reader import prefetch
from pagebeam.records.diagnostics import ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_web
from pagebeam.sources.host_queue import HostQueue
from pagebeam.sources.source import Source
from pagebeam.transforms.coders import GroupRecords

PATIENCE_SECONDS = 10.0  # With a deadline, what has come is not kept waiting longer than this for the next answer.

# A fetch that outlasts its deadline goes on, and the next pipeline in this process finds it here.
_unclaimed: dict[bytes, Future[Source | ExtractionError]] = {}


class CopyStreamedMembers(beam.PTransform):
    """Gives the same sources, once each stream's members are in the spool, where any worker reaches any of them."""

    def __init__(self, options: Options, spool: str) -> None:
        super().__init__()
        self._options = options
        self._spool = spool

    def expand(self, sources: beam.PCollection) -> beam.PCollection:
        others = sources | "Others" >> beam.Filter(lambda source: not source.stream_order).with_output_types(Source)
        copies = (
            (sources,)
            | "ByStream" >> GroupRecords([Source], _by_stream)
            | "Copy" >> beam.FlatMap(_copied, self._spool, self._options).with_output_types(Source)
        )
        return (others, copies) | beam.Flatten()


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
        self._streamed: list[WindowedValue] = []

    def process(
        self, source: Source, window: Any = beam.DoFn.WindowParam, timestamp: Any = beam.DoFn.TimestampParam
    ) -> Iterator[Any]:
        if source.stream_order:
            self._streamed.append(WindowedValue(source, timestamp, (window,)))
        elif is_web(source.address) and not (source.member and source.member.copy):
            self._queue.add(source.address, partial(self._fetch, WindowedValue(source, timestamp, (window,))))
            yield from self._answers(timeout=0)
        elif self._wait_allowed() != 0:
            self._given = True
            yield source

    def finish_bundle(self) -> Iterator[Any]:
        for asked in sorted(self._streamed, key=lambda each: each.value.stream_order):
            if self._wait_allowed() == 0:
                break
            yield self._output(*self._fetch(asked, self._options))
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
            yield self._output(asked, answer)

    def _output(self, asked: WindowedValue, answer: Source | ExtractionError) -> Any:
        _unclaimed.pop(msgpack.encode(asked.value), None)
        self._given = True
        if isinstance(answer, Source):
            return asked.with_value(answer)
        return beam.pvalue.TaggedOutput("failed", asked.with_value(Document.failed(asked.value, self._options, answer)))

    def _fetch(self, asked: WindowedValue, options: Options) -> tuple[WindowedValue, Source | ExtractionError]:
        own: Future[Source | ExtractionError] = Future()
        if (future := _unclaimed.setdefault(msgpack.encode(asked.value), own)) is own:
            try:
                own.set_result(prefetch(asked.value, options, download=self._download))
            except Exception as error:
                own.set_result(error) if isinstance(error, ExtractionError) else own.set_exception(error)
        return asked, future.result()


def _by_stream(source: Source) -> list[tuple[str, Source]]:
    return [(repr(source.stream_order[:2]), source)] if source.stream_order else []


def _copied(stream: tuple[str, list[Source]], spool: str, options: Options) -> Iterator[Source]:
    from pagebeam.sources.containers.cursor import copy_to_spool

    return copy_to_spool(stream[1], spool, options)
