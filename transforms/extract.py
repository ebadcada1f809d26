"""From sources to documents: open, read ranges of pages, OCR what needs it, and regroup."""

import io
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import PurePath
from typing import Any

import apache_beam as beam
from apache_beam.io.fileio import ReadableFile
from apache_beam.io.filesystem import FileMetadata
from apache_beam.metrics import Metrics
from msgspec.structs import replace

from pagebeam.extraction.batches import PageBatch, PageRange
from pagebeam.extraction.document import Document
from pagebeam.extraction.extractor import Extractor
from pagebeam.lake.planning import merge_sources
from pagebeam.pool.resources import worker_count
from pagebeam.records.document import Status
from pagebeam.records.options import Options
from pagebeam.sources.addresses import absolute, is_local
from pagebeam.sources.containers import unpacked
from pagebeam.sources.given_bytes import spooled_source
from pagebeam.sources.source import Source
from pagebeam.transforms.coders import GroupRecords, register
from pagebeam.transforms.fetch import CopyStreamedMembers, FetchWebSources
from pagebeam.transforms.locality import Spread, default_spool, guard_secrets, runs_here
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

    It does so even if one is given twice or cannot be read.
    `options` are those of `pagebeam.extract`. Pages wait in the folder `spool`, which every worker must reach:
    by default a temporary folder on the direct runner, and elsewhere the pipeline's `temp_location`.
    """

    def __init__(self, *, spool: str | None = None, **options: object) -> None:
        super().__init__()
        self._options = Options.checked(**options)
        self._spool = spool and absolute(spool)

    def expand(self, addresses: beam.PCollection) -> beam.PCollection:
        guard_secrets(addresses.pipeline, self._options, self._spool)
        spool = self._spool or default_spool(addresses.pipeline)
        return (
            (addresses,)
            | "Identify" >> GroupRecords([Source], _identified, spool, self._options)
            | "Once" >> beam.FlatMapTuple(lambda _, same: merge_sources(same)[0].values()).with_output_types(Source)
            | ExtractSources(self._options, spool)
        )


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
        if self._spool and not runs_here(sources.pipeline):
            sources |= CopyStreamedMembers(self._options, self._spool)
        fetch = FetchWebSources(self._options, self._deadline, download=runs_here(sources.pipeline))
        fetched = (
            sources | "SpreadSources" >> Spread() | "Fetch" >> beam.ParDo(fetch).with_outputs("failed", main="ready")
        )
        opened = (
            fetched.ready
            | beam.BatchElements(BATCH_FILES, BATCH_FILES, element_size_fn=_weight, record_metrics=False)
            | "Start" >> self._in_pool(Extractor.start)
            | "Route" >> beam.ParDo(_Route(self._deadline, self._observe)).with_outputs("whole", "begun", main="unread")
        )
        native = opened.unread | "SpreadRanges" >> Spread(PageRange) | "Read" >> self._in_pool(Extractor.read)
        by_ocr = (
            native
            | "Marked" >> beam.FlatMap(lambda batch: batch.awaiting_ocr())
            | "SpreadScans" >> Spread(PageRange)
            | "Ocr" >> self._in_pool(Extractor.read)
        )
        joined = (
            (opened.begun, native, by_ocr)
            | "Regroup" >> GroupRecords([Document, PageBatch, PageBatch], _by_document)
            | "Join" >> beam.MapTuple(_joined)
        )
        fetched.failed.element_type = opened.whole.element_type = Document
        return (fetched.failed, opened.whole, joined) | beam.Flatten() | "Count" >> beam.Map(_counted)

    def _in_pool(self, step: Callable[[Extractor, Any], Any]) -> beam.PTransform:
        return beam.ParDo(_InPool(step, self._options, self._spool, self._observe))


class _InPool(InThreads):
    """Calls one of the Extractor's methods, often enough at once to keep the worker's own pool busy."""

    def __init__(self, step: Callable[..., Any], options: Options, spool: str | None, observe: Observer | None) -> None:
        super().__init__(self._call, lambda: CALLS_PER_CHILD * worker_count(options.workers))
        self._step = step
        self._options = options
        self._spool = spool
        self._observe = observe

    def setup(self) -> None:
        self._extractor = Extractor(self._options, self._spool, _turns(worker_count(self._options.workers)))
        super().setup()

    def teardown(self) -> None:
        self._extractor.cancel()
        super().teardown()

    def _call(self, work: list[Source] | PageRange) -> object:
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


def _identified(given: Any, spool: str | None, options: Options) -> Iterable[tuple[str, Source]]:
    given = given.metadata if isinstance(given, ReadableFile) else given
    given = given.path if isinstance(given, FileMetadata) else given
    source = given if isinstance(given, Source) else spooled_source(given, spool, options)
    return [(source.document_id, source)]


def _weight(source: Source) -> int:
    small = SMALL_BYTES if is_local(source.address) else REMOTE_SMALL_BYTES
    return 1 + (small if source.size is None else source.size) // small


def _by_document(part: Document | PageBatch) -> Iterable[tuple[str, Document | PageBatch]]:
    return [((part if isinstance(part, Document) else part.asked).source.document_id, part)]


def _joined(_: str, begun: list[Document], native: list[PageBatch], by_ocr: list[PageBatch]) -> Document:
    """A repeated bundle may have given a document or a batch twice, and even for two versions."""
    document = begun[0]
    batches = {
        (batch.asked.pages[0], batch.asked.ocr): batch
        for batch in (*document.batches, *native, *by_ocr)
        if batch.asked.source.version == document.source.version
    }
    return replace(document, batches=[batches[key] for key in sorted(batches)])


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
