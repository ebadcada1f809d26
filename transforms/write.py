"""The sink: documents into an output folder, by the same rules as `pagebeam run`."""

import os
from collections.abc import Iterable
from typing import Any

import apache_beam as beam
from apache_beam.pvalue import AsIter, AsList, AsSingleton
from msgspec.structs import asdict

from pagebeam.extraction.document import Document
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.transaction import Transaction, new_run_id
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import checked_address
from pagebeam.transforms.coders import StructCoder
from pagebeam.transforms.commit import CommitWork, Recover, StageDocuments
from pagebeam.transforms.locality import guard_secrets
from pagebeam.transforms.plan import PlanTasks
from pagebeam.transforms.read import BATCH_SOURCES

# The ledger would record what was never done.
EXTRACTION_ONLY = ("pages", "ocr", "ocr_engine", "ocr_lang", "attachment_data")
_OPTIONS = StructCoder(Options)


@beam.typehints.with_input_types(Document)
class WriteFrames(beam.PTransform):
    """Writes a bounded collection of documents to `output` in one commit, each exactly once.

    A document that the output already holds is replaced only if its source or options changed. `options`, such as
    `formats` and `force`, are laid over those that the documents were extracted with.
    Gives one element when the commit is in place, or none if there was nothing to write.
    """

    def __init__(self, output: str | os.PathLike[str], **options: object) -> None:
        super().__init__()
        self._own = LakeOptions.checked(**options)
        if misplaced := [name for name in EXTRACTION_ONLY if name in options]:
            raise UsageError(f"{misplaced[0]} is an option of ReadPdfs or ExtractPdfs, where WriteFrames finds it")
        self._output = checked_address(output)

    def expand(self, documents: beam.PCollection) -> beam.PCollection:
        if not documents.is_bounded:
            raise UsageError("WriteFrames commits once, so it needs a bounded collection")
        pipeline = documents.pipeline
        guard_secrets(pipeline, self._own, self._output)
        documents |= beam.WindowInto(beam.window.GlobalWindows())
        batches = documents | beam.BatchElements(BATCH_SOURCES, BATCH_SOURCES, element_size_fn=_weight)
        used = batches | "Options" >> beam.FlatMap(lambda some: {_OPTIONS.encode(each.options) for each in some})
        begin = beam.Map(_begin, self._output, self._own, new_run_id(), AsIter(used))
        begun = pipeline | beam.Impulse() | "Begin" >> begin | Recover()
        sources = batches | "Sources" >> beam.Map(lambda some: [each.source for each in some])
        tasks, tallies = (sources, pipeline | "NoListings" >> beam.Create([]), begun) | PlanTasks()
        return (
            (tasks, documents)
            | StageDocuments(AsSingleton(begun))
            | CommitWork(AsSingleton(begun), AsList(tallies))
            | "Done" >> beam.Map(lambda following: following.head)
        )


def _weight(document: Document) -> int:
    """Without a spool a document holds its pages, and a batch must stay small."""
    return 1 if document.spool else 1 + document.size // 4096


def _begin(_: bytes, output: str, own: LakeOptions, run_id: str, used: Iterable[bytes]) -> Transaction:
    """The extraction's options count as given if they shaped the pages, or were not left at their defaults."""
    if len(distinct := set(used)) > 1:
        raise UsageError("WriteFrames was given documents that were extracted with different options")
    given: dict[str, Any] = {}
    for encoded in distinct:
        defaults, extraction = asdict(Options()), asdict(_OPTIONS.decode(encoded))
        given = {
            name: value for name, value in extraction.items() if value != defaults[name] or name in EXTRACTION_ONLY
        }
    options = LakeOptions.checked(**given | {name: getattr(own, name) for name in own.given})
    transaction = Transaction.begin(output, options, run_id)
    held = transaction.head.options
    if held and held.attachment_data and not (transaction.options.attachment_data or options.force):
        raise UsageError(
            f"{transaction.store.name} holds the attachments' data, and these documents lack it. "
            "Extract them with attachment_data=True, or give WriteFrames force=True"
        )
    return transaction
