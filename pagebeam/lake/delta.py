"""Keeps an output's Delta tables equal to its ledger.

Their files are staged, committed and moved into place like any others, which shows a Delta reader nothing. One
transaction in each table then adds the commit's files and removes those that they replace. Those stay until a vacuum.
"""

import posixpath
from collections.abc import Collection, Iterator
from functools import cache
from typing import TYPE_CHECKING

from pagebeam.formats.registry import DELTA, datasets_of
from pagebeam.lake import ledger
from pagebeam.lake.ledger import Commit, Moves
from pagebeam.lake.store import OutputStore
from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.records.options import Options

if TYPE_CHECKING:
    from pagebeam.lake.delta_table import Table


def is_data_file(name: str) -> bool:
    return name.startswith(f"{DELTA}/")


def check(store: OutputStore, formats: Collection[str], options: Options) -> None:
    """Raise before any work is done, if the Delta tables of these formats could not take it."""
    for table in _tables(store, formats, options):
        if table.commit_number and table.commit_number > ledger.read_head(store).number:
            raise JobError(
                f"{table.name} is newer than the ledger, as when only that was restored from a backup. "
                "Restore both, or delete the table's _delta_log folder, and the next run writes it from the ledger"
            )


def register(store: OutputStore, head: Commit, options: Options) -> None:
    """Bring each table to the head commit, whose files are in place. A table that is there already is left alone."""
    changes, every_file = cache(lambda: _changes(store, head)), cache(lambda: _ledger_files(store, head))
    for table in _tables(store, head.formats, options):
        while table.commit_number < head.number:
            if table.exists and table.commit_number == head.number - 1 and (moves := changes()):
                files = (table.files - set(moves.remove)) | set(moves.add)
                same_rows = head.run is None  # Only compaction and empty commits have no run.
            else:  # The table is new, or its log was deleted or is an old copy.
                files, same_rows = every_file(), False
            own_files = {name for name in files if posixpath.dirname(name) == table.folder}
            if table.commit(head.number, own_files, same_rows=same_rows):
                break


def vacuum(store: OutputStore, head: Commit, options: Options, retain_hours: int | None) -> int:
    """Delete the files that left their tables longer ago than this, or than the table's retention. Gives how many."""
    expired = [
        name
        for table in _tables(store, head.formats, options)
        for name in table.expired_files(retain_hours)
        if ledger.commit_number(name) <= head.number  # A later file is another run's, not yet registered.
    ]
    store.each(store.remove, expired)
    return len(expired)


def _tables(store: OutputStore, formats: Collection[str], options: Options) -> Iterator["Table"]:
    for dataset in datasets_of(formats):
        if is_data_file(dataset.folder):
            try:
                from pagebeam.lake.delta_table import Table
            except ImportError as error:
                remedy = "In Pagebeam's clone: pip install '.[delta]'"
                raise UsageError(f"The delta format needs the `delta` extra ({error}). {remedy}") from None
            yield Table(store, dataset, options)


def _changes(store: OutputStore, head: Commit) -> Moves | None:
    """The data files that a commit adds and removes, unless its patches have been swept away."""
    found = store.each(lambda patch: ledger.read_moves(store, patch, ledger.DELTA_MOVES), head.patches)
    if len(known := list(filter(None, found))) < len(found):
        return None
    return Moves([name for moves in known for name in moves.add], [name for moves in known for name in moves.remove])


def _ledger_files(store: OutputStore, head: Commit) -> set[str]:
    entries = (entry for shard in ledger.list_shards(store, head) for entry in ledger.read_shard(store, shard))
    return {name for entry in entries for name in entry.files if is_data_file(name)}
