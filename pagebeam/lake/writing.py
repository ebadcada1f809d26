"""From tasks and their extracted documents to a commit."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from pagebeam.extraction.document import Document
from pagebeam.formats.kinds import Format
from pagebeam.lake import commits, ledger
from pagebeam.lake.changes import stage_changes
from pagebeam.lake.commits import Transaction
from pagebeam.lake.decisions import Decisions
from pagebeam.lake.ledger import Commit
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.planning import Task
from pagebeam.lake.rules import Rules, settings_of
from pagebeam.lake.runs import Tally, total
from pagebeam.lake.shards import Edit, rewrite_shards, write_shard
from pagebeam.lake.unwritable import SYSTEM_FAULTS, writable
from pagebeam.pool.child import ChildDied
from pagebeam.pool.pool import shared_pool, worker_count
from pagebeam.records.diagnostics import JobError
from pagebeam.records.document import Status

SHARD_DOCUMENTS = 20_000  # A shard's entries are read whole.
PARQUET_SHARE = 0.3  # Of a document's encoded size, in its largest Parquet table.
SPLIT_BYTES = 4 << 20  # Less than this is written sooner than it is shared out among children.


class StagedWork(Struct, frozen=True):
    """What one part of a transaction staged. Parts with the same `key` are repeats, and only one of them counts."""

    key: str
    patches: list[str] = []
    tally: Tally | None = None


def shard_share(document: Document, options: LakeOptions) -> float:
    """The share of a shard that a document fills."""
    size = document.size * (1 if Format.NDJSON in options.formats else PARQUET_SHARE)
    return max(size / (options.file_mb * 1e6), 1 / SHARD_DOCUMENTS)


def group_count(load: float, options: LakeOptions) -> int:
    """How many shards to write: as many as their size needs, or as keep the children busy."""
    worth_sharing = int(load * options.file_mb * 1e6 / SPLIT_BYTES)
    return max(1, math.ceil(load), min(worker_count(options.workers), worth_sharing))


def write_group(
    transaction: Transaction, key: str, tasks: list[Task], documents: list[Document]
) -> tuple[StagedWork, list[Edit]]:
    """Stage a shard of the documents that deserve it. Also returns the edits that this asks of old shards."""
    try:
        return _write_group(transaction, key, tasks, documents)
    except SYSTEM_FAULTS:
        raise
    except Exception:  # Or the child died. Either may be one document's doing.
        documents = [writable(document, transaction.options) for document in documents]
    with _deaths_named(transaction):
        return _write_group(transaction, key, tasks, documents)


def _write_group(
    transaction: Transaction, key: str, tasks: list[Task], documents: list[Document]
) -> tuple[StagedWork, list[Edit]]:
    best_last = sorted(documents, key=lambda document: -list(Status).index(document.status))
    extracted = {document.source.document_id: document for document in best_last}
    distinct = {task.document_id: task for task in tasks}  # A runner may have repeated any task or document.
    group = Decisions(Rules(transaction.options))
    for task in sorted(distinct.values(), key=lambda task: task.uri):
        if task.source:
            group.consider(task, _at_path(extracted[task.document_id], task.source.path))
        elif task.previous:
            group.remove(task.shard, task.previous)
    patches = [_in_child(write_shard, transaction, group.additions)] if group.additions else []
    patches += [stage_changes(transaction, group.changes)] if group.changes else []
    return StagedWork(key, patches, group.tally), group.edits


def rewrite(transaction: Transaction, shards: list[str], edits: list[Edit]) -> StagedWork:
    """Stage one shard in place of these, with the edits made."""
    with _deaths_named(transaction):
        return StagedWork(shards[0], [_in_child(rewrite_shards, transaction, shards, edits)])


def commit(transaction: Transaction, parts: Iterable[StagedWork], before: Tally, *, last: bool) -> Commit | None:
    """Commit what a transaction staged. If that is nothing, only record the run."""
    store = transaction.store
    head = ledger.read_head(store)
    if (head.number, head.run_id) == (transaction.number, transaction.run_id):
        return head  # The runner is repeating this, or the whole job.
    distinct = {part.key: part for part in parts}.values()
    patches = [patch for part in distinct for patch in part.patches]
    tally = total([before, *(part.tally for part in distinct if part.tally)])
    if not patches:
        commits.record_idle(transaction, tally)
        return None
    settings, run = settings_of(transaction.options), transaction.run(tally, finished=last)
    return commits.create(store, Commit(ledger.FORMAT_VERSION, transaction.number, run.run_id, settings, patches, run))


def _at_path(document: Document, path: str) -> Document:
    """The document under the name that planning gave its Markdown and text."""
    return replace(document, plan=replace(document.plan, source=replace(document.source, path=path)))


def _in_child(stage: Callable[..., str], transaction: Transaction, *args: object) -> str:
    shared_pool().allow(transaction.options.workers)
    return shared_pool().call(stage, transaction, *args)


@contextmanager
def _deaths_named(transaction: Transaction) -> Iterator[None]:
    try:
        yield
    except ChildDied as death:
        raise JobError(f"a worker process died while it wrote to {transaction.store.name}: {death}") from None
