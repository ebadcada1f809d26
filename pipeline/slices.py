"""The graph of one slice of a job on this machine."""

from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam

from pagebeam.extraction.work import Started
from pagebeam.lake.commits import Transaction
from pagebeam.lake.planning import Task
from pagebeam.lake.runs import Tally
from pagebeam.pipeline.headstart import HeadStart
from pagebeam.pipeline.progress import report
from pagebeam.records.options import Options
from pagebeam.runners import direct
from pagebeam.sources.source import Source
from pagebeam.transforms.commit import CommitDocuments
from pagebeam.transforms.extract import FinishDocuments, StartDocuments

# What a slice starts from, as the tagged outputs of one step.
FED = {"begun": Started, "sources": Source, "tasks": Task, "tallies": Tally}


def commit_slice(
    transaction: Transaction, tasks: list[Task], before: Tally, ahead: HeadStart, spool: str, *, last: bool
) -> None:
    """Extract what the head start leaves of the tasks, and commit them all."""
    options = transaction.options.only(Options)

    def handed_over() -> Iterator[Any]:
        started, sources = ahead.hand_over()
        report(started)
        collections: list[Iterable[object]] = [started, sources, tasks, [before]]
        for tag, items in zip(FED, collections, strict=True):
            yield from (beam.pvalue.TaggedOutput(tag, item) for item in items)

    def build(pipeline: beam.Pipeline) -> None:
        fed = pipeline | beam.Impulse() | "Feed" >> beam.FlatMap(feed).with_outputs(*FED)
        for tag, kind in FED.items():
            fed[tag].element_type = kind
        started = (fed.begun, fed.sources | StartDocuments(options, spool, report)) | beam.Flatten()
        documents = started | FinishDocuments(options, spool, report)
        (fed.tasks, documents, fed.tallies) | CommitDocuments(transaction, last=last)

    with direct.by_reference(handed_over) as feed:
        direct.execute(build)
