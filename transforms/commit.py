"""Beginning, staging, committing and publishing a transaction.

Where a transform takes a `transaction`, that may be a `Transaction` or a side input that gives one.
If the side input gives None, as for a part that is not needed, the transform does nothing.
"""

from collections.abc import Iterable
from typing import Any

import apache_beam as beam
from apache_beam.pvalue import AsIter, AsList, AsSingleton
from msgspec.structs import replace

from pagebeam.extraction.document import Document
from pagebeam.lake import commits, parts, writing
from pagebeam.lake.planning import Task
from pagebeam.lake.runs import Tally, total
from pagebeam.lake.shards import Edit
from pagebeam.lake.transaction import Transaction
from pagebeam.lake.writing import StagedWork
from pagebeam.pool.resources import worker_count
from pagebeam.transforms.coders import GroupRecords, register
from pagebeam.transforms.locality import Spread
from pagebeam.transforms.plan import bucket_of
from pagebeam.transforms.threads import InThreads

register(StagedWork, Tally, Transaction)


class Recover(beam.PTransform):
    """Finishes what an earlier run left, and then gives the transaction that follows it."""

    def expand(self, transaction: beam.PCollection) -> Any:
        return transaction | Publish() | "Resume" >> beam.Map(without_patches)


class StageDocuments(beam.PTransform):
    """Carries out tasks, from collections of `Task` and of their `Document`s. Gives the `StagedWork`.

    Documents are grouped by their id and each group's work has a key, so a repeated element or bundle adds nothing.
    """

    def __init__(self, transaction: Any) -> None:
        super().__init__()
        self._transaction = transaction

    def expand(self, inputs: Any) -> beam.PCollection:
        tasks, documents = inputs
        transaction = self._transaction
        load = documents | "Weigh" >> beam.ParDo(_Weigh(), transaction)
        groups = (
            tasks.pipeline
            | beam.Impulse()
            | "Prepare" >> beam.FlatMap(_prepare, transaction, AsIter(load)).with_outputs("edits", main="count")
        )
        written = (
            (tasks, documents)
            | "Group" >> GroupRecords([Task, Document], _by_group, AsSingleton(groups.count))
            | "Write" >> beam.ParDo(InThreads(_write, _children), transaction=transaction)
        )
        rewritten = (
            (written | "Edits" >> beam.FlatMapTuple(lambda _, asked: asked), groups.edits)
            | "ByShard" >> GroupRecords([Edit, Edit], lambda edit: [(edit.shard, edit)])
            | "Rewrite" >> beam.ParDo(InThreads(_rewrite, _children), transaction=transaction)
        )
        return (written | "Staged" >> beam.MapTuple(lambda work, _: work), rewritten) | beam.Flatten()


class CommitWork(beam.PTransform):
    """Commits a collection of `StagedWork`. Gives the next transaction once that is in place, or else nothing."""

    def __init__(self, transaction: Any, tallies: Any, *, last: bool = True) -> None:
        super().__init__()
        self._arguments = transaction, tallies, last

    def expand(self, staged: beam.PCollection) -> beam.PCollection:
        commit = beam.FlatMap(_commit, AsIter(staged), *self._arguments).with_output_types(Transaction)
        return staged.pipeline | beam.Impulse() | "Commit" >> commit | Publish()


class Publish(beam.PTransform):
    """Moves the patches of a transaction's head into place on the workers, and gives it once all are there."""

    def expand(self, transaction: beam.PCollection) -> beam.PCollection:
        applied = (
            transaction
            | "Patches" >> beam.FlatMap(commits.patches_to_apply)
            | Spread()
            | "Apply" >> beam.Map(commits.apply, AsSingleton(transaction))
        )
        return transaction | "Sweep" >> beam.Map(_swept, AsList(applied))


def without_patches(transaction: Transaction) -> Transaction:
    """Once they are in place, the head's patches need not travel to every worker and child."""
    return replace(transaction, head=replace(transaction.head, patches=[]))


class _Weigh(beam.DoFn):
    """Gives the share of a shard that each bundle's documents fill."""

    def start_bundle(self) -> None:
        self._load = 0.0

    def process(self, document: Document, transaction: Transaction) -> None:
        self._load += writing.shard_share(document, transaction.options)

    def finish_bundle(self) -> Iterable[Any]:
        yield beam.window.GlobalWindows.windowed_value(self._load)


def _children(transaction: Transaction) -> int:
    return worker_count(transaction.options.workers)


def _prepare(_: bytes, transaction: Transaction | None, loads: Iterable[float]) -> Iterable[Any]:
    if not transaction:
        return
    yield writing.group_count(sum(loads), transaction.options)
    yield from (beam.pvalue.TaggedOutput("edits", edit) for edit in writing.migration_edits(transaction))


def _by_group(record: Task | Document, groups: int) -> Iterable[tuple[str, Task | Document]]:
    return [(bucket_of(record.document_id if isinstance(record, Task) else record.source.document_id, groups), record)]


def _write(group: tuple[str, list[Task], list[Document]], transaction: Transaction) -> tuple[StagedWork, list[Edit]]:
    return writing.write_group(transaction, *group)


def _rewrite(group: tuple[str, list[Edit], list[Edit]], transaction: Transaction) -> StagedWork:
    shard, edits, _for_migration = group
    return writing.rewrite(transaction, [shard], edits)


def _commit(
    _: bytes, staged: Iterable[StagedWork], transaction: Transaction | None, tallies: Iterable[Tally], last: bool
) -> list[Transaction]:
    if not transaction:
        return []
    following = writing.commit(transaction, staged, parts.tally_before(transaction, total(tallies)), last=last)
    return [following] if following else []


def _swept(transaction: Transaction, _applied: list[None]) -> Transaction:
    commits.sweep(transaction)
    return transaction
