"""The sink: documents into an output folder, by the same rules as `pagebeam run`."""

import os

import apache_beam as beam
from msgspec import to_builtins

from pagebeam.extraction.document import Document
from pagebeam.lake.commits import Transaction
from pagebeam.lake.options import LakeOptions
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import checked_address
from pagebeam.transforms.commit import CommitDocuments, Publish, ReadHead
from pagebeam.transforms.extract import FinishDocuments
from pagebeam.transforms.placement import guard_secrets
from pagebeam.transforms.plan import PlanTasks
from pagebeam.transforms.read import BATCH_SOURCES

EXTRACTION_ONLY = ("pages", "ocr", "ocr_lang", "attachment_data")  # The ledger would record what was never done.


@beam.typehints.with_input_types(Document)
class WriteFrames(beam.PTransform):
    """Writes a bounded collection of documents to `output` in one commit, each exactly once.

    A document that the output already holds is replaced only if its source or options changed. `options`, such as
    `formats` and `force`, are laid over those of the transform that extracted the documents.
    Gives one element when the commit is in place, or none if there was nothing to write.
    """

    def __init__(self, output: str | os.PathLike[str], **options: object) -> None:
        super().__init__()
        LakeOptions.checked(**options)
        if misplaced := [name for name in EXTRACTION_ONLY if name in options]:
            raise UsageError(f"{misplaced[0]} is an option of ReadPdfs or ExtractPdfs, where WriteFrames finds it")
        self._output = checked_address(output)
        self._options = options

    def expand(self, documents: beam.PCollection) -> beam.PCollection:
        if not documents.is_bounded:
            raise UsageError("WriteFrames commits once, so it needs a bounded collection")
        options = LakeOptions.checked(**to_builtins(_extracted_with(documents)) | self._options)
        guard_secrets(documents.pipeline, options, self._output)
        transaction, pipeline = Transaction.first(self._output, options), documents.pipeline
        documents |= beam.WindowInto(beam.window.GlobalWindows())
        sources = documents | "Sources" >> beam.Map(lambda each: each.source) | beam.BatchElements(BATCH_SOURCES)
        head = pipeline | ReadHead(transaction) | "Recover" >> Publish(transaction)
        tasks, tallies = (sources, pipeline | "PruneNothing" >> beam.Create([]), head) | PlanTasks(transaction)
        return (tasks, documents, tallies) | CommitDocuments(transaction)


def _extracted_with(documents: beam.PCollection) -> Options:
    """The options of the nearest extraction upstream, which the ledger must record."""
    found: list[Options] = []
    seen, waiting = set(), [documents.producer]
    while waiting:
        if (step := waiting.pop()) is None or step in seen:
            continue
        seen.add(step)
        if step.parent and isinstance(step.parent.transform, FinishDocuments):
            found.append(step.parent.transform.options)
        else:
            waiting += [source.producer for source in step.inputs]
    if any(options != found[0] for options in found):
        raise UsageError("WriteFrames was given documents that were extracted with different options")
    return found[0] if found else Options()
