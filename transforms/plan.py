"""The planner on a cluster: its two steps, each after a shuffle into buckets."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import apache_beam as beam
from apache_beam.pvalue import AsList, AsSingleton
from msgspec.structs import replace

from pagebeam.lake import ledger
from pagebeam.lake.parts import is_pending
from pagebeam.lake.planning import (
    Comparison,
    ListingResult,
    ShardEntries,
    Task,
    compare,
    name_key,
    read_entries,
    settle,
)
from pagebeam.lake.runs import Tally, total
from pagebeam.lake.transaction import Transaction
from pagebeam.lake.version_checks import check_versions
from pagebeam.sources.source import Source
from pagebeam.transforms.coders import GroupRecords, register
from pagebeam.transforms.locality import Spread
from pagebeam.transforms.threads import InThreads

T = TypeVar("T")

register(Comparison, ListingResult, Task)

BUCKETS = 256  # One bucket of ten million documents fits in 100 MB, and each element of a shuffle carries many.


class PlanTasks(beam.PTransform):
    """Gives collections of `Task` and `Tally`, from those of lists of sources, `ListingResult` and a `Transaction`."""

    def expand(self, inputs: Any) -> Any:
        sources, listings, begun = inputs
        transaction = AsSingleton(begun)
        held = (
            begun
            | "ListShards" >> beam.FlatMap(lambda each: ledger.list_shards(each.store, each.head))
            | Spread()
            | "ReadShards" >> beam.ParDo(InThreads(_read_shard), transaction=transaction)
        )
        compared = (
            (sources, held)
            | "ById" >> GroupRecords([list[Source], ShardEntries], _by_id)
            | "Compare" >> beam.ParDo(InThreads(_compare), transaction=transaction, listings=AsList(listings))
        )
        removals = compared | "Removals" >> beam.Map(lambda each: each.removals)
        settled = (
            (compared,)
            | "ByName" >> GroupRecords([Comparison], _by_name)
            | "Settle" >> beam.Map(_settle, transaction, AsList(removals))
        )
        tallies = (
            settled | "Counts" >> beam.Map(lambda each: each[1]),
            listings | "Listed" >> beam.Map(lambda each: each.tally),
        )
        return settled | "Tasks" >> beam.FlatMap(lambda each: each[0]).with_output_types(Task), tallies | beam.Flatten()


def bucket_of(key: str, buckets: int = BUCKETS) -> str:
    return f"bucket {zlib.crc32(key.encode(errors='replace')) % buckets}"


def _in_buckets(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    buckets = defaultdict(list)
    for item in items:
        buckets[bucket_of(key(item))].append(item)
    return buckets


def _read_shard(shard: str, transaction: Transaction) -> ShardEntries:
    return read_entries(shard, transaction.store)


def _by_id(some: list[Source] | ShardEntries) -> Iterable[tuple[str, list[Source] | ShardEntries]]:
    if isinstance(some, list):
        return _in_buckets(some, lambda source: source.document_id).items()
    return [
        (bucket, ShardEntries(some.shard, entries, some.lost & {entry.document_id for entry in entries}))
        for bucket, entries in _in_buckets(some.entries, lambda entry: entry.document_id).items()
    ]


def _compare(
    bucket: tuple[str, list[list[Source]], list[ShardEntries]], transaction: Transaction, listings: list[ListingResult]
) -> Comparison:
    _, batches, held = bucket
    found = compare(transaction.rules, (source for batch in batches for source in batch), held, listings)
    if listings and not any(listing.matched for listing in listings):  # The run will be refused, so it removes nothing.
        found.tasks = [task for task in found.tasks if task.source]
    if transaction.run_so_far:
        found.tasks = [task for task in found.tasks if is_pending(task, transaction)]
    for tasks, tally in check_versions(transaction.rules, list(found.tasks)):
        found.tasks += tasks
        found.tally = total([found.tally, replace(tally, planned={})])  # `settle` counts the tasks.
    found.tasks = [task for task in found.tasks if task.reason]
    return found


def _by_name(found: Comparison) -> Iterable[tuple[str, Comparison]]:
    tasks = _in_buckets(found.tasks, lambda task: name_key(task.source.path) if task.source else task.document_id)
    names = _in_buckets(found.names, lambda name: name_key(name[0]))
    parts = [(bucket, Comparison(tasks[bucket], names[bucket])) for bucket in tasks.keys() | names.keys()]
    return [*parts, ("counts", Comparison(tally=found.tally))]


def _settle(bucket: tuple[str, list[Comparison]], transaction: Transaction, removals: Any) -> tuple[list[Task], Tally]:
    return settle(transaction.rules, bucket[1], removals)
