"""From sources to documents: open, read ranges of pages, OCR what needs it, and regroup."""

import io
import os
import threading
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePath
from typing import Any

import apache_beam as beam
from apache_beam.io.fileio import ReadableFile
from apache_beam.io.filesystem import FileMetadata
from apache_beam.metrics import Metrics

from pagebeam.extraction.batches import PageBatch, PageRange
from pagebeam.extraction.document import Document
from pagebeam.extraction.extractor import Extractor
from pagebeam.lake.hourly_spool import this_hour
from pagebeam.pool.resources import worker_count
from pagebeam.records.document import Status
from pagebeam.records.options import Options
from pagebeam.sources.addresses import absolute, checked_address, is_local
from pagebeam.sources.containers import unpacked
from pagebeam.sources.source import Source
from pagebeam.transforms.coders import register
from pagebeam.transforms.fetch import CopyStreamedMembers, FetchWebSources
from pagebeam.transforms.locality import Spread, default_spool, guard_secrets, runs_here
from pagebeam.transforms.regroup import Regroup
from pagebeam.transforms.threads import InThreads

register(Source, PageRange, Document)

BATCH_FILES = 32  # Opened in one round trip to a child, if they are small.
SMALL_BYTES = 32 << 10  # A larger file counts for several, so that the last batch keeps nobody waiting.
REMOTE_SMALL_BYTES = 256 << 10  # A batch is fetched concurrently, which matters more.
CALLS_PER_CHILD = 2  # One at work, and one ready for when it ends.
COUNTERS = ("documents", "pages", "ocr_pages", "bytes_fetched", "partial_documents", "failed_documents")

Observer = Callable[[Document | PageBatch], None]


@beam.typehints.with_input_types(str | PurePath | Source | FileMetadata | ReadableFile | bytes | bytearray | io.IOBase)
@beam.typehints.with_output_types(Document)
class ExtractPdfs(beam.PTransform):
    """Extracts each address, `Source`, match of `MatchFiles`, bytes or binary file into one `Document`.

    It does so even if one is given twice or cannot be read. In a stream, each new version gives another, in its window.
    A version that the output `unless_in` already holds is not extracted, and gives none.
    `options` are those of `pagebeam.extract`. Pages wait in the folder `spool`, which every worker must reach:
    by default a temporary folder on the direct runner, and elsewhere the pipeline's `temp_location`.
    """

    def __init__(
        self, *, spool: str | None = None, unless_in: str | os.PathLike[str] | None = None, **options: object
    ) -> None:
        super().__init__()
        self._options = Options.checked(**options)
        self._spool = spool and absolute(spool)
        self._unless_in = None if unless_in is None else checked_address(unless_in)

    def expand(self, addresses: beam.PCollection) -> beam.PCollection:
        from pagebeam.transforms.arrivals import DistinctSources  # `pagebeam run` has no need of it.

        guard_secrets(addresses.pipeline, self._options, self._spool, self._unless_in)
        spool = self._spool or default_spool(addresses.pipeline)
        distinct, extract = DistinctSources(self._options, spool, self._unless_in), ExtractSources(self._options, spool)
        if addresses.is_bounded:
            return addresses | distinct | extract
        # In the global window, no runner drops an element as late.
        documents = addresses | "Unwindow" >> beam.WindowInto(beam.window.GlobalWindows()) | distinct | extract
        return documents | "Rewindow" >> beam.WindowInto(addresses.windowing)


class ExtractSources(beam.PTransform):
    """Gives a `Document` for each of some distinct sources.

    In this process, it may have a `deadline` on the monotonic clock, after which no further document is begun.
    `observe` is called with each document as it is opened, and with each later batch of its pages.
    """

    def __init__(
        self, options: Options, spool: str | None, deadline: float | None = None, observe: Observer | None = None
    ) -> None:
        super().__init__()
        self._options = options
        self._spool = spool
        self._deadline = deadline
        self._observe = observe

    def expand(self, sources: beam.PCollection) -> beam.PCollection:
        bounded = sources.is_bounded

        def in_pool(step: Callable[[Extractor, Any], Any]) -> beam.PTransform:
            return beam.ParDo(_InPool(step, self._options, self._spool, self._observe, hourly=not bounded))

        if bounded:
            batch = beam.BatchElements(BATCH_FILES, BATCH_FILES, element_size_fn=_weight, record_metrics=False)
        else:  # A batch would lose its elements' timestamps.
            batch = "Alone" >> beam.Map(lambda source: [source])
        if self._spool and bounded and not runs_here(sources.pipeline):
            sources |= CopyStreamedMembers(self._options, self._spool)
        fetch = FetchWebSources(self._options, self._deadline, download=runs_here(sources.pipeline))
        fetched = (
            sources | "SpreadSources" >> Spread() | "Fetch" >> beam.ParDo(fetch).with_outputs("failed", main="ready")
        )
        opened = (
            fetched.ready
            | batch
            | "Start" >> in_pool(Extractor.start)
            | "Route" >> beam.ParDo(_Route(self._deadline, self._observe)).with_outputs("whole", "begun", main="unread")
        )
        native = opened.unread | "SpreadRanges" >> Spread(PageRange) | "Read" >> in_pool(Extractor.read)
        by_ocr = (
            native
            | "Marked" >> beam.FlatMap(lambda batch: batch.awaiting_ocr())
            | "SpreadScans" >> Spread(PageRange)
            | "Ocr" >> in_pool(Extractor.read)
        )
        joined = (opened.begun, native, by_ocr) | Regroup(bounded=bounded)
        fetched.failed.element_type = opened.whole.element_type = joined.element_type = Document
        documents = (fetched.failed, opened.whole, joined) | beam.Flatten()
        documents.element_type = Document  # `pagebeam run` has Beam infer no types, and Beam would pickle these.
        return documents | "Count" >> beam.Map(_counted)


class _InPool(InThreads):
    """Calls one of the Extractor's methods, often enough at once to keep the worker's own pool busy."""

    def __init__(
        self, step: Callable[..., Any], options: Options, spool: str | None, observe: Observer | None, *, hourly: bool
    ) -> None:
        super().__init__(self._call, lambda: CALLS_PER_CHILD * worker_count(options.workers))
        self._step = step
        self._options = options
        self._spool = spool
        self._observe = observe
        self._hourly = hourly

    def setup(self) -> None:
        self._extractor = Extractor(self._options, self._spool, _turns(worker_count(self._options.workers)))
        super().setup()

    def teardown(self) -> None:
        self._extractor.cancel()
        super().teardown()

    def _call(self, work: list[Source] | PageRange) -> object:
        if self._hourly:
            self._extractor.spool = this_hour(self._spool)
        result = self._step(self._extractor, work)
        if self._observe and isinstance(result, PageBatch):
            self._observe(result)
        return result


class _Route(beam.DoFn):
    """Tags opened documents as `whole` or `begun`, and gives the ranges that the begun ones still need."""

    def __init__(self, deadline: float | None, observe: Observer | None) -> None:
        self._deadline = deadline
        self._observe = observe
        self._any_kept = False

    def process(self, documents: list[Document]) -> Iterator[Any]:
        for document in documents:
            unread = document.unread()
            if unread and self._any_kept and self._deadline is not None and time.monotonic() > self._deadline:
                continue
            self._any_kept = True
            if self._observe:
                self._observe(document)
            yield beam.pvalue.TaggedOutput("begun" if unread else "whole", document)
            yield from unread


@cache
def _turns(workers: int) -> threading.Semaphore:
    """Steps that run side by side in one process share its `workers` children."""
    return threading.Semaphore(workers)


def _weight(source: Source) -> int:
    small = SMALL_BYTES if is_local(source.address) else REMOTE_SMALL_BYTES
    return 1 + (small if source.size is None else source.size) // small


def _counted(document: Document) -> Document:
    unpacked.release(document.source)
    status, fetched = document.status, document.opening_bytes_fetched + sum(b.bytes_fetched for b in document.batches)
    counts = 1, document.page_count, document.ocr_pages, fetched, status is Status.PARTIAL, status is Status.FAILED
    for name, count in zip(COUNTERS, counts, strict=True):
        _counter(name).inc(int(count))
    return document


@cache
def _counter(name: str) -> Any:
    return Metrics.counter("pagebeam", name)
