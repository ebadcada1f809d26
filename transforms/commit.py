"""Staging, committing and publishing a transaction's work."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import apache_beam as beam

from pagebeam.extraction.document import Document
from pagebeam.lake import commits, ledger, writing
from pagebeam.lake.commits import Transaction
from pagebeam.lake.ledger import Commit
from pagebeam.lake.planning import Task, bucket_of
from pagebeam.lake.runs import Tally, total
from pagebeam.lake.shards import Edit
from pagebeam.lake.writing import StagedWork
from pagebeam.pool.pool import worker_count
from pagebeam.transforms.coders import register
from pagebeam.transforms.grouping import GroupRecords
from pagebeam.transforms.threads import InThreads

register(StagedWork)


class CommitDocuments(beam.PTransform):
    """Carries out tasks in one commit, from collections of `Task`, of their `Document`s and of `Tally`s so far.

    Documents are grouped by their id and each group's work has a key, so a repeated element or bundle adds nothing.
    Gives the commit once it is in place, or nothing if there was nothing to commit.
    """

    def __init__(self, transaction: Transaction, *, last: bool = True) -> None:
        super().__init__()
        self._transaction = transaction
        self._last = last

    def expand(self, inputs: Any) -> beam.PCollection:
        tasks, documents, tallies = inputs
        transaction = self._transaction
        children = worker_count(transaction.options.workers)
        groups = beam.pvalue.AsSingleton(
            documents
            | "Weigh" >> beam.Map(writing.shard_share, transaction.options)
            | "Sum" >> beam.CombineGlobally(sum).without_defaults()
            | "CountGroups" >> beam.Map(writing.group_count, transaction.options),
            default_value=1,
        )
        written = (
            (tasks, documents)
            | "Group" >> GroupRecords([Task, Document], _group_of, groups)
            | "Write" >> beam.ParDo(InThreads(partial(_write, transaction), children))
        )
        edits = written | "Edits" >> beam.FlatMapTuple(lambda _, asked: asked)
        rewritten = (
            (edits,)
            | "ByShard" >> GroupRecords([Edit], lambda edit: edit.shard)
            | "Rewrite" >> beam.ParDo(InThreads(partial(_rewrite, transaction), children))
        )
        staged = (written | "Staged" >> beam.MapTuple(lambda work, _: work), rewritten) | beam.Flatten()
        return (
            tasks.pipeline
            | beam.Impulse()
            | "Commit"
            >> beam.FlatMap(_commit, transaction, self._last, beam.pvalue.AsIter(staged), beam.pvalue.AsIter(tallies))
            | Publish(transaction)
        )


class Publish(beam.PTransform):
    """Moves a commit's patches into place on the workers, and gives the commit once all are there."""

    def __init__(self, transaction: Transaction) -> None:
        super().__init__()
        self._transaction = transaction

    def expand(self, commit: beam.PCollection) -> beam.PCollection:
        transaction = self._transaction
        applied = (
            commit
            | "Patches" >> beam.FlatMap(lambda each: commits.start_publishing(transaction.store, each))
            | beam.Reshuffle()
            | "Apply" >> beam.Map(lambda patch: commits.apply(transaction.store, patch))
        )
        return commit | "Finish" >> beam.Map(_finish, transaction, beam.pvalue.AsList(applied))


class ReadHead(beam.PTransform):
    """Gives the output's latest commit, and writes nothing."""

    def __init__(self, transaction: Transaction) -> None:
        super().__init__()
        self._transaction = transaction

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection:
        transaction = self._transaction
        return begin | beam.Impulse() | "Read" >> beam.Map(lambda _: ledger.read_head(transaction.store))


def _group_of(record: Task | Document, groups: int) -> str:
    document_id = record.document_id if isinstance(record, Task) else record.source.document_id
    return f"group {bucket_of(document_id, groups)}"


def _write(transaction: Transaction, group: tuple[str, list[Task], list[Document]]) -> tuple[StagedWork, list[Edit]]:
    return writing.write_group(transaction, *group)


def _rewrite(transaction: Transaction, edited: tuple[str, list[Edit]]) -> StagedWork:
    shard, edits = edited
    return writing.rewrite(transaction, [shard], edits)


def _commit(
    _: bytes, transaction: Transaction, last: bool, staged: Iterable[StagedWork], tallies: Iterable[Tally]
) -> list[Commit]:
    commit = writing.commit(transaction, staged, total(tallies), last=last)
    return [commit] if commit else []


def _finish(commit: Commit, transaction: Transaction, _applied: list[None]) -> Commit:
    commits.sweep(transaction.store, commit)
    return commit
