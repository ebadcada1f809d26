"""The sink: documents into an output folder, by the same rules as `pagebeam run`."""

import os
from collections.abc import Iterable

import apache_beam as beam
from apache_beam.pvalue import AsIter, AsList, AsSingleton
from msgspec.structs import replace

from pagebeam.extraction.document import Document
from pagebeam.lake.options import EXTRACTION_ONLY, LakeOptions
from pagebeam.lake.transaction import Transaction, new_run_id
from pagebeam.lake.writing import refuse_lost_attachments
from pagebeam.records.diagnostics import UsageError
from pagebeam.sources.addresses import checked_address, root_of
from pagebeam.transforms.coders import OPTIONS, only_options
from pagebeam.transforms.commit import CommitWork, Recover, StageDocuments
from pagebeam.transforms.locality import guard_secrets
from pagebeam.transforms.plan import PlanTasks
from pagebeam.transforms.read import BATCH_SOURCES


@beam.typehints.with_input_types(Document)
class WriteFrames(beam.PTransform):
    """Writes documents to `output`, each exactly once: in one commit, or if they are unbounded in one for each window.

    A document that the output already holds is replaced only if its source or options changed. `options`, such as
    `formats` and `force`, are laid over those that the documents were extracted with. A stream merges the output's
    small files after every `compact_every` commits, or with 0 never. Gives an element for each commit that is in place.
    """

    def __init__(self, output: str | os.PathLike[str], *, compact_every: int = 100, **options: object) -> None:
        super().__init__()
        own = LakeOptions.checked(**options)
        self._own = replace(own, forget=list(map(root_of, own.forget)))  # This masks secrets, which a graph would show.
        if misplaced := [name for name in EXTRACTION_ONLY if name in options]:
            raise UsageError(f"{misplaced[0]} is an option of ReadPdfs or ExtractPdfs, where WriteFrames finds it")
        if not isinstance(compact_every, int) or compact_every < 0:
            raise UsageError(f"compact_every is a number of commits, or 0 for never, not {compact_every!r}")
        self._output = checked_address(output)
        self._compact_every = compact_every

    def expand(self, documents: beam.PCollection) -> beam.PCollection:
        pipeline = documents.pipeline
        guard_secrets(pipeline, self._own, self._output)
        if not documents.is_bounded:
            from pagebeam.transforms.windows import CommitWindows  # `pagebeam run` has no need of it.

            if self._own.forget:
                raise UsageError("A stream cannot forget an input. Use `pagebeam run --forget`")
            return documents | CommitWindows(self._output, self._own, self._compact_every)
        documents |= beam.WindowInto(beam.window.GlobalWindows())
        batches = documents | beam.BatchElements(BATCH_SOURCES, BATCH_SOURCES, element_size_fn=_weight)
        used = batches | "Options" >> beam.FlatMap(lambda some: {OPTIONS.encode(each.options) for each in some})
        begin = beam.Map(_begin, self._output, self._own, new_run_id(), AsIter(used))
        begun = pipeline | beam.Impulse() | "Begin" >> begin | Recover() | "Repeat" >> beam.Map(_repeated)
        sources = batches | "Sources" >> beam.Map(lambda some: [each.source for each in some])
        tasks, tallies = (sources, pipeline | "NoListings" >> beam.Create([]), begun) | PlanTasks()
        return (
            (tasks, documents)
            | StageDocuments(AsSingleton(begun))
            | CommitWork(AsSingleton(begun), AsList(tallies))
            | "Done" >> beam.Map(lambda following: following.head)
        )


def _repeated(transaction: Transaction) -> Transaction:
    """If a runner repeats the whole job after its commit, it repeats that commit, and makes no second one."""
    head = transaction.head
    return replace(transaction, head=replace(head, number=head.number - 1)) if transaction.run_so_far else transaction


def _weight(document: Document) -> int:
    """Without a spool a document holds its pages, and a batch must stay small."""
    return 1 if document.spool else 1 + document.size // 4096


def _begin(_: bytes, output: str, own: LakeOptions, run_id: str, used: Iterable[bytes]) -> Transaction:
    transaction = Transaction.begin(output, own.laid_over(only_options(used)), run_id)
    refuse_lost_attachments(transaction)
    return transaction
