"""The join of sources with an output's ledger, which says what there is to do."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import apache_beam as beam

from pagebeam.lake import ledger
from pagebeam.lake.commits import Transaction
from pagebeam.lake.ledger import Commit
from pagebeam.lake.planning import ShardEntries, Task, bucket_of, compare, in_buckets, name_key, new_tasks, read_entries
from pagebeam.lake.rules import Rules
from pagebeam.lake.runs import Reason, Tally
from pagebeam.sources.source import Source
from pagebeam.transforms.coders import register
from pagebeam.transforms.threads import InThreads

register(ShardEntries, Task)


class PlanTasks(beam.PTransform):
    """Gives a collection of `Task` and one of `Tally`, from three collections.

    They hold lists of sources, the inputs whose vanished documents go, and the one commit that the transaction follows.
    """

    def __init__(self, transaction: Transaction) -> None:
        super().__init__()
        self._transaction = transaction

    def expand(self, inputs: Any) -> Any:
        sources, prunable, head = inputs
        held = (
            head
            | "ListShards" >> beam.FlatMap(_list_shards, self._transaction)
            | "Spread" >> beam.Reshuffle()
            | "ReadShards" >> beam.ParDo(_ReadShards(self._transaction)).with_output_types(ShardEntries)
        )
        planned = (
            (sources | "BucketListed" >> beam.FlatMap(_listed), held | "BucketEntries" >> beam.FlatMap(_entries))
            | "ById" >> beam.CoGroupByKey()
            | "Load" >> beam.Map(_load, beam.pvalue.AsList(prunable))
            | "Compare" >> beam.ParDo(InThreads(partial(_compare, Rules(self._transaction.options))))
        )
        new = (
            (planned | "Wanted" >> beam.FlatMap(_new_by_name), held | "Taken" >> beam.FlatMap(_taken_names))
            | "ByPath" >> beam.CoGroupByKey()
            | "Name" >> beam.FlatMapTuple(_named)
        )
        tasks = (new, planned | "Known" >> beam.FlatMap(_known)) | "Tasks" >> beam.Flatten()
        return tasks, planned | "Tallies" >> beam.MapTuple(lambda _, tally: tally)


class _ReadShards(InThreads):
    """Markdown and text files are not looked for, as each worker would have to list them all."""

    def __init__(self, transaction: Transaction) -> None:
        super().__init__(self._read)
        self._transaction = transaction

    def setup(self) -> None:
        self._store = self._transaction.store  # One for all shards, as it remembers a bucket's listing.
        super().setup()

    def _read(self, shard: str) -> ShardEntries:
        return read_entries(self._store, shard, own_files=False)


def _list_shards(head: Commit, transaction: Transaction) -> Iterable[str]:
    return ledger.list_shards(transaction.store, head)


def _listed(batch: Any) -> Iterable[tuple[int, list[Source]]]:
    return in_buckets(batch, lambda source: source.document_id)


def _entries(whole: ShardEntries) -> Iterator[tuple[int, ShardEntries]]:
    for bucket, entries in in_buckets(whole.entries, lambda entry: entry.document_id):
        yield bucket, ShardEntries(whole.shard, entries, whole.lost & {entry.document_id for entry in entries})


def _load(bucket: Any, prunable: list[str]) -> tuple[list[Source], list[ShardEntries], set[str]]:
    """A group may be read lazily from the runner, which only Beam's own thread can do."""
    _, (batches, held) = bucket
    return [source for batch in batches for source in batch], list(held), set(prunable)


def _compare(rules: Rules, loaded: tuple[list[Source], list[ShardEntries], set[str]]) -> tuple[list[Task], Tally]:
    return compare(rules, *loaded)


def _known(planned: Any) -> Iterable[Task]:
    return [task for task in planned[0] if task.reason is not Reason.NEW]


def _new_by_name(planned: Any) -> Iterable[tuple[int, Source]]:
    return [(bucket_of(name_key(task.source.path)), task.source) for task in planned[0] if task.reason is Reason.NEW]


def _taken_names(whole: ShardEntries) -> Iterable[tuple[int, list[str]]]:
    return in_buckets((name_key(entry.path) for entry in whole.entries), str)


def _named(_: int, bucket: tuple[Iterable[Source], Iterable[list[str]]]) -> Iterable[Task]:
    sources, taken = bucket
    return new_tasks(sources, (key for some in taken for key in some))
