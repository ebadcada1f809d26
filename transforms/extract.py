"""From sources to documents: open, read windows of pages, OCR what needs it, and regroup."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath

import apache_beam as beam
from apache_beam.metrics import Metrics

from pagebeam.extraction.document import Document
from pagebeam.extraction.extractor import Extractor
from pagebeam.extraction.work import Piece, Plan, Started, Window
from pagebeam.records.document import Status
from pagebeam.records.options import Options
from pagebeam.sources.addresses import absolute, is_local
from pagebeam.sources.source import Source, source_at
from pagebeam.transforms.coders import register
from pagebeam.transforms.grouping import GroupRecords
from pagebeam.transforms.placement import default_spool, guard_secrets
from pagebeam.transforms.threads import InThreads

register(Source, Window, Piece, Plan, Started, Document)

BATCH_FILES = 32  # Opened in one round trip to a child, if they are small.
SMALL_BYTES = 32 << 10  # A larger file counts for several, so that the last batch keeps nobody waiting.
REMOTE_SMALL_BYTES = 256 << 10  # A batch is fetched concurrently, which matters more.
TASKS_PER_CHILD = 2  # One at work, and one ready for when it ends.

Step = Callable[..., list[Started] | Piece]
Observer = Callable[[list[Started] | Piece], None]


@beam.typehints.with_input_types(str | PurePath | Source)
@beam.typehints.with_output_types(Document)
class ExtractPdfs(beam.PTransform):
    """Extracts each address or `Source` into one `Document`, even if it is named twice or cannot be read.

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
            addresses
            | "Identify" >> beam.Map(_identified)
            | beam.GroupByKey()
            | "Once" >> beam.MapTuple(lambda _, same: next(iter(same))).with_output_types(Source)
            | StartDocuments(self._options, spool)
            | FinishDocuments(self._options, spool)
        )


class _PoolStage(beam.PTransform):
    """A stage of extraction. `observe` is called with each result, in the process that gets it from a child."""

    def __init__(self, options: Options, spool: str | None, observe: Observer | None = None) -> None:
        super().__init__()
        self.options = options
        self._spool = spool
        self._observe = observe

    def _in_pool(self, step: Step, gives: object) -> beam.PTransform:
        in_pool = _InPool(step, self.options, self._spool, self._observe)
        return _Spread() | beam.ParDo(in_pool).with_output_types(gives)


class StartDocuments(_PoolStage):
    """Opens each of some distinct sources, and reads it at once if it is small."""

    def expand(self, sources: beam.PCollection) -> beam.PCollection:
        return (
            sources
            | beam.BatchElements(BATCH_FILES, BATCH_FILES, element_size_fn=_weight, record_metrics=False)
            | "Start" >> self._in_pool(Extractor.start, list[Started])
            | "Unbatch" >> beam.FlatMap(_unbatched)
        )


class FinishDocuments(_PoolStage):
    """Reads the windows that are left, then the pages that need OCR, and gathers each document's pieces."""

    def expand(self, started: beam.PCollection) -> beam.PCollection:
        unfinished = started | "Unfinished" >> beam.Filter(lambda each: not _is_whole(each))
        native = (
            unfinished | "Windows" >> beam.FlatMap(_windows) | "Read" >> self._in_pool(Extractor.read, Piece),
            unfinished | "Pieces" >> beam.FlatMap(_pieces),
        ) | "Native" >> beam.Flatten()
        recognised = native | "Marked" >> beam.FlatMap(_marked) | "Ocr" >> self._in_pool(Extractor.recognise, Piece)
        plans = unfinished | "Plans" >> beam.Map(lambda each: each.plan)
        regrouped = (plans, native, recognised) | "Regroup" >> GroupRecords([Plan, Piece, Piece], _document_id)
        return (
            (started | "Whole" >> beam.FlatMap(_whole), regrouped | "Join" >> beam.MapTuple(_joined))
            | beam.Flatten()
            | "Count" >> beam.ParDo(_Count())
        )


class _Spread(beam.PTransform):
    """Reshuffle's own steps, which a runner cannot replace. Flink drops a rebalancing that follows another."""

    def expand(self, elements: beam.PCollection) -> beam.PCollection:
        return beam.Reshuffle().expand(elements)


class _InPool(InThreads):
    """Calls one of the Extractor's methods, often enough at once to keep the worker's own pool busy."""

    def __init__(self, step: Step, options: Options, spool: str | None, observe: Observer | None) -> None:
        super().__init__(self._call)
        self._step = step
        self._options = options
        self._spool = spool
        self._observe = observe

    def setup(self) -> None:
        self._extractor = Extractor(self._options, self._spool)
        self.threads = TASKS_PER_CHILD * self._extractor.workers
        super().setup()

    def teardown(self) -> None:
        self._extractor.cancel()
        super().teardown()

    def _call(self, work: list[Source] | Window) -> object:
        result = self._step(self._extractor, work)
        if self._observe:
            self._observe(result)
        return result


class _Count(beam.DoFn):
    def setup(self) -> None:
        names = ("documents", "pages", "ocr_pages", "bytes_fetched", "partial_documents", "failed_documents")
        self._counters = {name: Metrics.counter("pagebeam", name) for name in names}

    def process(self, document: Document) -> Iterator[Document]:
        counters, status = self._counters, document.status
        counters["documents"].inc()
        counters["pages"].inc(document.page_count)
        counters["ocr_pages"].inc(sum(piece.recognised for piece in document.pieces))
        counters["bytes_fetched"].inc(document.plan.fetched + sum(piece.fetched for piece in document.pieces))
        counters["partial_documents"].inc(int(status is Status.PARTIAL))
        counters["failed_documents"].inc(int(status is Status.FAILED))
        yield document


def _identified(address: str | PurePath | Source) -> tuple[str, Source]:
    source = address if isinstance(address, Source) else source_at(address)
    return source.document_id, source


def _weight(source: Source) -> int:
    small = SMALL_BYTES if is_local(source.address) else REMOTE_SMALL_BYTES
    return 1 + (small if source.size is None else source.size) // small


def _unbatched(batch: list[Started]) -> Iterable[Started]:
    return batch


def _is_whole(started: Started) -> bool:
    return not started.windows and not any(piece.awaiting_ocr for piece in started.pieces)


def _whole(started: Started) -> Iterable[Document]:
    return [Document(started.plan, started.pieces)] if _is_whole(started) else []


def _windows(started: Started) -> Iterable[Window]:
    return started.windows


def _pieces(started: Started) -> Iterable[Piece]:
    return started.pieces


def _marked(piece: Piece) -> Iterable[Window]:
    return piece.ocr_windows()


def _document_id(part: Plan | Piece) -> str:
    return part.source.document_id


def _joined(_: str, plans: list[Plan], native: list[Piece], recognised: list[Piece]) -> Document:
    """A repeated bundle may have given a plan or a piece twice, and even for two versions."""
    plan = plans[0]
    pieces = {
        (piece.window.pages[0], step): piece
        for step, results in enumerate((native, recognised))
        for piece in results
        if piece.source.version == plan.source.version
    }
    return Document(plan, [pieces[key] for key in sorted(pieces)])
