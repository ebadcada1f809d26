"""The graph of one slice of a job on this machine. Its tasks come in, and those left over go out, through the spool."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import apache_beam as beam
from msgspec import msgpack

from pagebeam.lake.planning import Task
from pagebeam.lake.runs import Tally
from pagebeam.lake.transaction import Transaction
from pagebeam.lake.writing import StagedWork
from pagebeam.pipeline.progress import report
from pagebeam.records.options import Options
from pagebeam.runners import direct
from pagebeam.transforms.commit import CommitWork, StageDocuments
from pagebeam.transforms.extract import ExtractSources


def commit_slice(transaction: Transaction, tasks: list[Task], before: Tally, spool: str, deadline: float) -> set[str]:
    """Commit the tasks that can be begun by the deadline, and at least one. Returns the ids of the others."""
    inbox, outbox = Path(spool, "tasks"), Path(spool, "deferred")
    inbox.write_bytes(msgpack.encode(tasks))
    outbox.touch()
    pipeline = direct.new_pipeline()
    fed = pipeline | beam.Impulse() | "Feed" >> beam.FlatMap(_feed, inbox).with_outputs("sources", main="tasks")
    documents = fed.sources | ExtractSources(transaction.options.only(Options), spool, deadline, report)
    staged = (fed.tasks, documents) | StageDocuments(transaction)
    staged | "Defer" >> beam.Map(_note_deferred, outbox) | CommitWork(transaction, [before], last=False)
    direct.execute(pipeline)
    return set(outbox.read_text().split())


def _feed(_: bytes, inbox: Path) -> Iterator[Any]:
    for task in msgpack.decode(inbox.read_bytes(), type=list[Task]):
        yield task
        if task.source:
            yield beam.pvalue.TaggedOutput("sources", task.source)


def _note_deferred(work: StagedWork, outbox: Path) -> StagedWork:
    with outbox.open("a") as file:
        print(*work.deferred, file=file)
    return work
