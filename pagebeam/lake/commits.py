"""The commit protocol, in the order of its steps.

A transaction reads the output as of commit N, and stages its work under the number N + 1 as patches: folders of files
to add, each with a list of files to delete. It then creates commit N + 1, which only one transaction can do, and
applies the patches, which anyone can do again. Whatever else was staged under that number or a lower one can never be
committed, and is swept away.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import filterfalse
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pagebeam.formats.registry import DELTA
from pagebeam.lake import delta, ledger
from pagebeam.lake.ledger import Commit, Moves
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.runs import Run, Tally
from pagebeam.lake.store import STAGING, DiskStore, OutputStore, files_under, open_store, unique
from pagebeam.lake.transaction import Transaction
from pagebeam.pool.resources import exhausted_resource
from pagebeam.records.diagnostics import JobError


class Overlap(JobError):
    """Another run committed first."""


@contextmanager
def locked(output: str, options: LakeOptions) -> Iterator[Transaction]:
    """Lock the output if it can be locked, deal with what an interrupted run left, and begin a run after that."""
    with open_store(output, options).locked() as exclusive:
        transaction = Transaction.begin(output, options)
        # Publishing again also rebuilds a Delta table whose log has been deleted.
        if DELTA in transaction.head.formats or transaction.store.sizes(STAGING):
            publish(transaction)
        if exclusive and transaction.store.sizes(STAGING):
            # The leftovers may be those of a live pipeline, which takes no lock. After an empty commit it can no longer
            # commit them, so they are safe to delete.
            empty = replace(transaction.head, number=transaction.number, run_id=unique(), patches=[], run=None)
            publish(transaction := create(transaction, empty))
        yield transaction


class Patch(Struct):
    """A patch that is being written. It will add the files under the local `folder`, and delete those in `remove`."""

    name: str  # Of its folder in the output.
    stem: str  # Of its file in each table.
    folder: Path
    remove: list[str] = []

    def path(self, name: str) -> Path:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def write_lines(self, folder: str, records: Iterable[Struct]) -> None:
        self.path(f"{folder}/{self.stem}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(records))


@contextmanager
def new_patch(transaction: Transaction, shard_id: str | None = None) -> Iterator[Patch]:
    """Write a patch under a name of its own, so that a repeated attempt disturbs nothing."""
    name = f"{transaction.staging}/{unique()}"
    with transaction.store.writing_to(name) as folder:
        yield (patch := Patch(name, f"{transaction.number:06}-{shard_id or unique()}", folder))
        moves = Moves(files_under(folder), list(filterfalse(delta.is_data_file, patch.remove)))
        if DELTA in transaction.options.formats:
            in_tables = Moves(*(list(filter(delta.is_data_file, names)) for names in (moves.add, patch.remove)))
            patch.path(ledger.DELTA_MOVES).write_bytes(msgspec.json.encode(in_tables))
        patch.path(ledger.MOVES).write_bytes(msgspec.json.encode(moves))


def create(transaction: Transaction, commit: Commit) -> Transaction:
    """Make a commit the head, and give the transaction that follows it. If its own run has made it, that one stands."""
    store = transaction.store
    with suppress(FileExistsError):
        store.create(ledger.commit_file(commit.number), msgspec.json.encode(commit))
    head = ledger.read_head(store)  # Old commits are swept away, so creating one does not prove it is the latest.
    if (head.number, head.run_id) != (commit.number, commit.run_id):
        raise overlap(store)
    return replace(transaction, head=head)


def publish(transaction: Transaction) -> None:
    """Put the head commit in place, all in this process. A graph spreads the same three steps over its workers."""
    for patch in patches_to_apply(transaction):
        apply(patch, transaction)
    sweep(transaction)


def patches_to_apply(transaction: Transaction) -> list[str]:
    """The head commit's patches, if any is left. Its run is recorded first, so that a crash cannot lose the record."""
    head = transaction.head
    if not ledger.is_unfinished(transaction.store, head):
        return []
    if head.run:
        record(transaction, head.run)
    return head.patches


def apply(patch: str, transaction: Transaction) -> None:
    """Move a committed patch into place, from wherever an earlier try stopped."""
    store = transaction.store
    if not (moves := ledger.read_moves(store, patch)):
        return

    def add(name: str) -> bool:
        with suppress(FileNotFoundError):
            store.move(f"{patch}/{name}", name)
            return True
        return store.exists(name)

    added = dict(zip(moves.add, store.each(add, moves.add), strict=True))
    store.sync(filter(added.get, added))
    if moves.remove and store.exists(f"{patch}/{ledger.MOVES}"):  # Otherwise another run has done this already.
        store.each(store.remove, moves.remove)
    store.remove(f"{patch}/{ledger.MOVES}")
    if lost := next(filterfalse(added.get, added), None):
        raise JobError(f"{store.name}/{lost} was deleted during its commit; the next run writes its documents again")


def sweep(transaction: Transaction) -> None:
    """Once the head's patches are in place, tell the Delta tables. Then delete all that no commit needs any more."""
    delta.register(transaction.store, transaction.head, transaction.options)
    for folder, keep_from in ((ledger.COMMITS, transaction.head.number), (STAGING, transaction.number)):
        for name, number in ledger.numbered(transaction.store, folder).items():
            if number < keep_from:
                transaction.store.remove_folder(name)


def finish(transaction: Transaction, tally: Tally) -> Run:
    """End a run that has nothing more to commit. If another has committed meanwhile, it may have seen too little."""
    if ledger.read_head(transaction.store).number >= transaction.number:
        raise overlap(transaction.store)
    record(transaction, run := transaction.run(tally, finished=True))
    return run


def record(transaction: Transaction, run: Run) -> None:
    transaction.store.put(ledger.run_file(run.run_id), msgspec.json.encode(run) + b"\n")


def overlap(store: OutputStore) -> Overlap:
    return Overlap(
        f"another run has committed to {store.name} meanwhile, so this one stopped. "
        "The output is unharmed; run again when the other has ended"
    )


@contextmanager
def explained(transaction: Transaction) -> Iterator[None]:
    """Name the cause of a failure, and give a disk back the space of what was staged in vain."""
    try:
        yield
    except (OSError, JobError) as error:
        if shortage := exhausted_resource(error):
            raise JobError(shortage) from error
        head = ledger.read_head(store := transaction.store)
        # A run that lost the race finds files missing before it tries to commit.
        if head.number >= transaction.number and head.run_id != transaction.run_id:
            raise overlap(store) from error
        # In a bucket, a request to commit that went unanswered may still take effect.
        if isinstance(store, DiskStore) and head.number < transaction.number:
            store.remove_folder(transaction.staging)
        if isinstance(error, JobError):
            raise
        raise JobError(f"cannot write to {store.name}: {error}. The next run continues from the last commit") from error
