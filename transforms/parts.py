"""A planned job on a cluster, carried out in parts that each have a commit. The next begins when that is in place."""

from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam
from apache_beam.pvalue import AsList, AsSingleton

from pagebeam.lake import parts
from pagebeam.lake.planning import Task
from pagebeam.lake.transaction import Transaction
from pagebeam.records.options import Options
from pagebeam.sources.source import Source
from pagebeam.transforms.coders import GroupRecords
from pagebeam.transforms.commit import CommitWork, StageDocuments, without_patches
from pagebeam.transforms.extract import ExtractSources

Group = tuple[str, list[Task]]  # A position, and its tasks.


class CommitInParts(beam.PTransform):
    """Carries out tasks, from collections of `Task`, of `Tally` and of a `Transaction`, in a part for each spool.

    A part has about that many `documents`. Parts that are not needed stay empty. If they are too few, then with
    `to_the_end` each grows, and otherwise the last commit records a remainder for another job.
    """

    def __init__(self, options: Options, spools: list[str], documents: int, *, to_the_end: bool) -> None:
        super().__init__()
        self._options = options
        self._spools = spools
        self._documents = documents
        self._to_the_end = to_the_end

    def expand(self, inputs: Any) -> beam.PCollection:
        tasks, tallies, transaction = inputs
        groups = (tasks,) | "ByPosition" >> GroupRecords([Task], lambda task: [(parts.position(task), task)])
        loads = groups | "Loads" >> beam.MapTuple(lambda position, some: (position, parts.load(some)))
        for index, spool in enumerate(self._spools):
            most_parts = len(self._spools) - index if self._to_the_end else None
            choose = beam.FlatMap(_next_part, AsList(loads), self._documents, most_parts).with_output_types(Transaction)
            part = transaction | f"Choose{index + 1}" >> choose
            groups, transaction = (groups, tallies, part) | f"Part{index + 1}" >> _CommitPart(self._options, spool)
        return transaction


class _CommitPart(beam.PTransform):
    """Gives the groups that are left, and the transaction that follows its commit."""

    def __init__(self, options: Options, spool: str) -> None:
        super().__init__()
        self._options = options
        self._spool = spool

    def expand(self, inputs: Any) -> Any:
        groups, tallies, chosen = inputs
        part = AsSingleton(chosen, default_value=None)
        tasks, left = groups | "Take" >> beam.ParDo(_Take(), part).with_outputs("left", main="tasks")
        tasks.element_type, left.element_type = Task, Group
        sources = tasks | "Sources" >> beam.FlatMap(_source).with_output_types(Source)
        documents = sources | ExtractSources(self._options, self._spool)
        return left, (tasks, documents) | StageDocuments(part) | CommitWork(part, AsList(tallies))


class _Take(beam.DoFn):
    """Gives the tasks of the groups that belong to a part, and later groups under the tag `left`."""

    def start_bundle(self) -> None:
        self._relocator: parts.Relocator | None = None

    def process(self, group: Group, part: Transaction | None) -> Iterator[Any]:
        if not part:
            return
        if part.remainder and group[0] >= part.remainder.start:
            yield beam.pvalue.TaggedOutput("left", group)
        elif group[0] >= parts.start_of(part):
            self._relocator = self._relocator or parts.Relocator(part)
            yield from map(self._relocator.relocated, group[1])


def _next_part(
    transaction: Transaction, loads: Iterable[tuple[str, int]], documents: int, most_parts: int | None
) -> list[Transaction]:
    part = parts.next_part(without_patches(transaction), loads, documents, most_parts)
    return [part] if part else []


def _source(task: Task) -> list[Source]:
    return [task.source] if task.source else []
