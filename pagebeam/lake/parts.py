"""A run that takes several commits: which tasks each part has, and what an earlier part means for a later one.

On a cluster, each task has a position that no plan changes. A part takes the next span of positions, and its commit
records where the rest begins. So any later job of the run, or a repeat of one, goes on from what the ledger says.
"""

import hashlib
import math
from collections.abc import Iterable
from functools import cached_property, lru_cache

from msgspec.structs import replace

from pagebeam.lake import commits, ledger
from pagebeam.lake.entries import Entry
from pagebeam.lake.planning import Task
from pagebeam.lake.runs import Remainder, Tally, total
from pagebeam.lake.transaction import Transaction

POSITION_DIGITS = 3  # Of a new document's id. Ten million of them make 4,096 groups of a few thousand.
DOCUMENT_BYTES = 1 << 20  # A larger file counts for several, since its pages fill the spool as theirs would.
SHARDS_IN_MEMORY = 16


def position(task: Task) -> str:
    """The key by which tasks are sorted into parts.

    An old shard's tasks share one, so that it is rewritten once. So do the members of a compressed archive, which is
    read from its start. Removals sort first, since only a run's first plan can tell whether they are too many.
    """
    if not task.source:
        return f"-{ledger.shard_id(task.shard)}"
    if task.shard:
        return ledger.shard_id(task.shard)
    if stream := task.source.stream_order:
        return hashlib.sha256(repr(stream[:2]).encode()).hexdigest()[: POSITION_DIGITS + 1]
    return task.document_id[:POSITION_DIGITS]


def load(tasks: Iterable[Task]) -> int:
    """How many documents the tasks count for."""
    return sum(max(1, (task.source.size or 0) // DOCUMENT_BYTES) for task in tasks if task.source)


def start_of(transaction: Transaction) -> str:
    """The position up to which the run's earlier parts have come."""
    return so_far.remainder.start if (so_far := transaction.run_so_far) and so_far.remainder else ""


def is_pending(task: Task, transaction: Transaction) -> bool:
    """Whether no earlier part has had the task's document. Each job's plan has the forced and failed ones again."""
    if task.previous and task.previous.run_id == transaction.run_id:
        return False
    return position(task) >= start_of(transaction)


def next_part(
    transaction: Transaction, loads: Iterable[tuple[str, int]], documents: int, most_parts: int | None
) -> Transaction | None:
    """The transaction for the next part, of about that many `documents`, or None if the run has finished.

    `loads` has each position's load. If the run must end within `most_parts`, the part is as large as that needs.
    """
    if (so_far := transaction.run_so_far) and not so_far.remainder:
        return None
    waiting = sorted(each for each in loads if each[0] >= start_of(transaction))
    taken, whole = 0, sum(load for _, load in waiting)
    limit = max(documents, math.ceil(whole / most_parts)) if most_parts else documents
    for start, load in waiting:
        if taken and taken + load > limit:
            return replace(transaction, remainder=Remainder(start, math.ceil((whole - taken) / documents)))
        taken += load
    return replace(transaction, remainder=None)


def tally_before(transaction: Transaction, planned: Tally) -> Tally:
    """The run's counts before this part's work. Only its first plan is counted, but a later one may miss documents."""
    if (so_far := transaction.run_so_far) and so_far.remainder:
        more_unanswered = max(0, planned.unanswered - so_far.tally.unanswered)
        missed = Tally(incomplete=planned.incomplete, unmatched=planned.unmatched, unanswered=more_unanswered)
        return total([so_far.tally, missed])
    return planned


class Relocator:
    """Finds the present shard and entry of a task's document, which the run's earlier commits may have rewritten."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._entries = lru_cache(SHARDS_IN_MEMORY)(self._read)

    def relocated(self, task: Task) -> Task:
        shard = task.shard and self._shards.get(ledger.shard_id(task.shard), task.shard)
        if shard == task.shard:
            return task
        if not (entry := self._entries(shard).get(task.document_id)):
            raise commits.overlap(self._transaction.store)
        return replace(task, shard=shard, previous=entry)

    @cached_property
    def _shards(self) -> dict[str, str]:
        shards = ledger.list_shards(self._transaction.store, self._transaction.head)
        return {ledger.shard_id(shard): shard for shard in shards}

    def _read(self, shard: str) -> dict[str, Entry]:
        return {entry.document_id: entry for entry in ledger.read_shard(self._transaction.store, shard)}
