"""Merging the small shards that frequent runs leave."""

import posixpath
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from pagebeam.lake import commits, delta, ledger
from pagebeam.lake.ledger import Ledger
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.writing import SHARD_DOCUMENTS, migration_edits, rewrite
from pagebeam.pool.resources import worker_count

SMALL = 0.5  # Of a full shard. Copying a larger one gains little.


class Compacted(Struct, frozen=True):
    """How many shards were merged, and into how many, and how many replaced files of the Delta tables were deleted."""

    merged: int
    into: int
    vacuumed: int


def compact(output: str, options: LakeOptions, retain_hours: int | None = None) -> Compacted:
    """Merge small shards, and the records of runs, and migrate the tables, in one commit. No document changes.

    Then vacuum the Delta tables, which keep replaced files for `retain_hours`, or else for their own retention.
    """
    Ledger(output, options)  # Anything but an output is refused before it gets a lock file.
    with commits.locked(output, replace(options, force=True)) as transaction, commits.explained(transaction):
        held = Ledger(output, options)
        groups = [group for group in _small_groups(held, transaction.options.file_mb * 1e6) if len(group) > 1]
        merged = {shard for group in groups for shard in group}
        outdated = [[edit.shard] for edit in migration_edits(transaction) if edit.shard not in merged]
        with ThreadPoolExecutor(worker_count(options.workers)) as threads:
            staged = threads.map(lambda group: rewrite(transaction, group, []), groups + outdated)
            patches = [patch for work in staged for patch in work.patches]
        if len(run_files := held.run_files()) > 1:
            with commits.new_patch(transaction) as patch:
                patch.write_lines(ledger.RUNS, ledger.read_runs(held.store, run_files))
                patch.remove += run_files
            patches.append(patch.name)
        if patches:
            commit = replace(transaction.commit_record(patches, None), options=held.head.options)
            commits.publish(transaction := commits.create(transaction, commit))
        vacuumed = delta.vacuum(transaction.store, transaction.head, transaction.options, retain_hours)
    return Compacted(len(merged), len(groups), vacuumed)


def _small_groups(held: Ledger, full_bytes: float) -> Iterator[list[str]]:
    """Runs of small shards, oldest first, that together fill no more than one."""
    sizes = cache(held.store.sizes)
    group: list[str] = []
    filled = 0.0
    for shard in ledger.list_shards(held.store, held.head):
        entries = ledger.read_shard(held.store, shard)
        files = {name for entry in entries for name in entry.shared_files}
        largest = max((sizes(posixpath.dirname(name)).get(name, 0) for name in files), default=0)
        load = max(largest / full_bytes, len(entries) / SHARD_DOCUMENTS)
        if load < SMALL:
            if filled + load > 1:
                yield group
                group, filled = [], 0.0
            group.append(shard)
            filled += load
    yield group
