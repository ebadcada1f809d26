"""From tasks and their extracted documents to a commit."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from pagebeam.extraction.cache import evict
from pagebeam.extraction.document import Document
from pagebeam.extraction.faults import JOB_FAULTS, explain
from pagebeam.lake import commits, ledger, shards
from pagebeam.lake.decisions import Decisions
from pagebeam.lake.entries import Change
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.planning import Task
from pagebeam.lake.runs import Tally, total
from pagebeam.lake.shards import Edit
from pagebeam.lake.transaction import Transaction
from pagebeam.pool.child import ChildDied
from pagebeam.pool.pool import shared_pool
from pagebeam.pool.resources import worker_count
from pagebeam.records.diagnostics import Code, ExtractionError, JobError, UsageError
from pagebeam.records.document import Status
from pagebeam.sources.addresses import masked

T = TypeVar("T")

SHARD_DOCUMENTS = 20_000  # A shard's entries are read whole.
PARQUET_SHARE = 0.3  # Of a document's encoded size, in its largest Parquet table.
SPLIT_BYTES = 4 << 20  # One child writes less than this faster than several would.
SYSTEM_FAULTS = (OSError, *JOB_FAULTS)  # No document is to blame for these.


class StagedWork(Struct, frozen=True):
    """What one part of a transaction staged. Parts with the same `key` are repeats, and only one of them counts."""

    key: str
    patches: list[str]
    tally: Tally | None = None
    deferred: list[str] = []  # The documents whose turn had not come when a local run's slice ended.


def refuse_lost_attachments(transaction: Transaction) -> None:
    """Documents that a user's pipeline extracted cannot follow what the output remembers, as a run's do."""
    held, options = transaction.head.options, transaction.options
    if held and held.attachment_data and not (options.attachment_data or options.force):
        raise UsageError(
            f"{transaction.store.name} holds the attachments' data, and these documents lack it. "
            "Extract them with attachment_data=True, or give WriteFrames force=True"
        )


def shard_share(document: Document, options: LakeOptions) -> float:
    """The share of a shard that a document fills."""
    size = document.size * (1 if "ndjson" in options.formats else PARQUET_SHARE)
    return max(size / (options.file_mb * 1e6), 1 / SHARD_DOCUMENTS)


def group_count(load: float, options: LakeOptions) -> int:
    """How many shards to write: as many as their size needs, or as keep the children busy."""
    worth_sharing = int(load * options.file_mb * 1e6 / SPLIT_BYTES)
    return max(1, math.ceil(load), min(worker_count(options.workers), worth_sharing))


def stage(transaction: Transaction, tasks: list[Task], documents: list[Document]) -> list[StagedWork]:
    """Carry out tasks on this machine's children, as `StageDocuments` does across a cluster."""
    options = transaction.options
    count = group_count(sum(shard_share(document, options) for document in documents), options)
    by_size = sorted(documents, key=lambda document: document.size)  # Dealt out in turn, they make even groups.
    groups = {document.source.document_id: index % count for index, document in enumerate(by_size)}

    def write(group: int) -> tuple[StagedWork, list[Edit]]:
        own_tasks = [task for task in tasks if groups.get(task.document_id, 0) == group]
        return write_group(transaction, f"group {group}", own_tasks, by_size[group::count])

    with ThreadPoolExecutor(worker_count(options.workers)) as threads:
        written = list(threads.map(write, range(count)))
        edits: dict[str, list[Edit]] = {edit.shard: [] for edit in migration_edits(transaction)}
        for edit in (edit for _, asked in written for edit in asked):
            edits.setdefault(edit.shard, []).append(edit)
        rewritten = threads.map(lambda shard: rewrite(transaction, [shard], edits[shard]), edits)
        return [*(work for work, _ in written), *rewritten]


def write_group(
    transaction: Transaction, key: str, tasks: list[Task], documents: list[Document]
) -> tuple[StagedWork, list[Edit]]:
    """Stage a shard of the documents that deserve it. Also returns the edits that this asks of old shards."""
    try:
        return _write_group(transaction, key, tasks, documents)
    except SYSTEM_FAULTS:
        raise
    except Exception:  # A child's death too. It may be one document's doing, and should cost only that one.
        documents = [_writable(document, transaction.options) for document in documents]
    return _naming_deaths(_write_group, transaction, key, tasks, documents)


def migration_edits(transaction: Transaction) -> list[Edit]:
    """An empty edit of each shard, if their tables may need a newer schema."""
    return list(map(Edit, ledger.list_shards(transaction.store, transaction.head))) if transaction.migrates else []


def rewrite(transaction: Transaction, old_shards: list[str], edits: list[Edit]) -> StagedWork:
    """Stage one shard in place of these, with the edits made."""
    return StagedWork(old_shards[0], _naming_deaths(_in_child, transaction, shards.rewrite, old_shards, edits))


def commit(transaction: Transaction, parts: Iterable[StagedWork], before: Tally, *, last: bool) -> Transaction | None:
    """Commit what a transaction staged, and give the one that follows. If that is nothing, only record the run."""
    head = ledger.read_head(transaction.store)
    if (head.number, head.run_id) == (transaction.number, transaction.run_id):
        return replace(transaction, head=head)  # The runner is repeating this, or the whole job.
    distinct = {part.key: part for part in parts}.values()
    if last and (missed := [document_id for part in distinct for document_id in part.deferred]):
        raise JobError(f"{len(missed):,} documents never reached the commit, such as {missed[0]}")
    patches = [patch for part in distinct for patch in part.patches]
    tally = total([before, *(part.tally for part in distinct if part.tally)])
    if not patches:
        commits.finish(transaction, tally)
        return None
    return commits.create(transaction, transaction.commit_record(patches, transaction.run(tally, finished=last)))


def _write_group(
    transaction: Transaction, key: str, tasks: list[Task], documents: list[Document]
) -> tuple[StagedWork, list[Edit]]:
    best_last = sorted(documents, key=lambda document: -list(Status).index(document.status))
    extracted = {document.source.document_id: document for document in best_last}
    distinct = {task.document_id: task for task in tasks}  # A runner may have repeated any task or document.
    group, deferred = Decisions(transaction), []
    for task in sorted(distinct.values(), key=lambda task: task.uri):
        if task.new_root:
            group.adopt(task)
        elif not task.source:
            group.remove(task)
        elif document := extracted.get(task.document_id):
            group.consider(task, document)
        else:
            deferred.append(task.document_id)
    for cache in transaction.caches:
        try:
            for document_id, current_version in group.superseded.items():
                evict(cache, document_id, transaction.options, keep=current_version)
        except Exception:  # Each filesystem has its own. A cache of an earlier run may be out of reach for good.
            group.tally.uncleaned_caches.append(masked(cache))
    patches = _in_child(transaction, shards.write, group.additions) if group.additions else []
    patches += [_stage_changes(transaction, group.changes)] if group.changes else []
    return StagedWork(key, patches, group.tally, deferred), group.edits


def _stage_changes(transaction: Transaction, changes: list[Change]) -> str:
    """Stage one file of the `changes` table, and return the patch."""
    import pyarrow as pa
    import pyarrow.parquet

    shared = {"run_id": transaction.run_id, "commit_number": transaction.number, "time": datetime.now(UTC)}
    schema = pa.schema(
        [(name, pa.string()) for name in (*Change.__struct_fields__, "run_id")]
        + [("commit_number", pa.int64()), ("time", pa.timestamp("us", "UTC"))]
    )
    table = pa.Table.from_pylist([asdict(change) | shared for change in changes], schema)
    with (
        commits.new_patch(transaction) as patch,
        patch.path(f"{ledger.CHANGES}/{patch.stem}.parquet").open("wb") as file,
    ):
        pyarrow.parquet.write_table(table, file, compression="zstd")
    return patch.name


def _writable(document: Document, options: LakeOptions) -> Document:
    """The document if a child can write it by itself, and otherwise a failed one that says why not."""
    try:
        shared_pool().call(shards.rehearse, document, options)
    except SYSTEM_FAULTS:
        raise
    except Exception as error:
        fault = explain(error, options, Code.DOCUMENT_CRASHED, doing="Writing")
        message = f"It was read, but could not be written. {fault.message}"
        return Document.failed(document.source, document.options, ExtractionError(fault.code, message, fault.hint))
    return document


def _in_child(transaction: Transaction, stage: Callable[..., list[str]], *args: object) -> list[str]:
    shared_pool().allow(transaction.options.workers)
    return shared_pool().call(stage, transaction, *args)


def _naming_deaths(step: Callable[..., T], transaction: Transaction, *args: object) -> T:
    try:
        return step(transaction, *args)
    except ChildDied as death:
        raise JobError(f"a worker process died while it wrote to {transaction.store.name}: {death}") from None
