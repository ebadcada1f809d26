"""The commit protocol.

A transaction reads the output as of commit N, and stages its work under the number N + 1 as patches: folders of files
to add, each with a list of files to delete. It then creates commit N + 1, which only one transaction can do, and
applies the patches, which anyone can do again. Whatever else was staged under that number or a lower one can never be
committed, and is swept away.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import filterfalse
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pagebeam.formats.kinds import Format
from pagebeam.lake import ledger
from pagebeam.lake.ledger import Commit, Moves
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.rules import Rules
from pagebeam.lake.runs import Run, Tally
from pagebeam.lake.store import PRIVATE, STAGING, DiskStore, Store, files_under, open_store, unique
from pagebeam.records.diagnostics import JobError
from pagebeam.sources.addresses import absolute, checked_address
from pagebeam.sources.listing import root_of
from pagebeam.version import __version__


class Overlap(JobError):
    """Another run committed first."""


class Transaction(Struct, frozen=True):
    """One run's try at the next commit. `options.formats` has all of the output's formats."""

    output: str
    options: LakeOptions
    run_id: str
    started: datetime
    number: int

    @classmethod
    def first(cls, output: str, options: LakeOptions, head: Commit | None = None) -> "Transaction":
        """Begin a run after `head`, or the latest commit. Raises UsageError if its options are narrower than that."""
        store = open_store(output, options)
        head = head or ledger.read_head(store)
        if not head.number:
            ledger.refuse_orphans(store)
        formats = {*options.formats, *(head.options.formats if head.options else ())} or {Format.NDJSON}
        options = replace(
            options.only(LakeOptions),
            formats=[kind for kind in Format if kind in formats],
            cache=options.cache and checked_address(options.cache),
            forget=[root_of(address) for address in options.forget],
        )
        if head.options:  # Each input may have its own language, so that is checked for each document.
            Rules(options).refuse_narrowing(replace(head.options, ocr_lang=options.ocr_lang), store.name)
        now = datetime.now(UTC)
        return cls(absolute(output), options, f"{now:%Y%m%dT%H%M%SZ}-{unique()[:8]}", now, head.number + 1)

    def next(self) -> "Transaction":
        return replace(self, number=self.number + 1)

    @property
    def store(self) -> Store:
        return open_store(self.output, self.options)

    @property
    def staging(self) -> str:
        return f"{STAGING}/{self.number:010}-{self.run_id}"

    @property
    def own_folders(self) -> tuple[str, ...]:
        """The addresses below which runs write, each with its last slash."""
        return tuple(f"{self.output.rstrip('/')}/{name}/" for name in (*Format, ledger.CHANGES, PRIVATE))

    def run(self, tally: Tally, *, finished: bool) -> Run:
        seconds = (datetime.now(UTC) - self.started).total_seconds()
        return Run(self.run_id, __version__, self.started, round(seconds, 3), finished, tally)


class Patch:
    """A patch that is being written. It will add the files under the local `folder`, and delete those in `remove`."""

    def __init__(self, name: str, stem: str, folder: Path) -> None:
        self.name = name  # Of its folder in the output.
        self.stem = stem  # Of its file in each table.
        self.folder = folder
        self.remove: list[str] = []

    def path(self, name: str) -> Path:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def write_lines(self, folder: str, records: Iterable[Struct]) -> None:
        self.path(f"{folder}/{self.stem}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(records))


@contextmanager
def new_patch(transaction: Transaction) -> Iterator[Patch]:
    """Write a patch under a name of its own, so that a repeated attempt disturbs nothing."""
    patch_id = unique()
    name = f"{transaction.staging}/{patch_id}"
    with transaction.store.writing_to(name) as folder:
        yield (patch := Patch(name, f"{transaction.number:06}-{patch_id}", folder))
        moves = Moves(files_under(folder), patch.remove)
        patch.path(ledger.MOVES).write_bytes(msgspec.json.encode(moves))


def create(store: Store, commit: Commit) -> Commit:
    """Make a commit the head, or raise Overlap. If its own run has already made it, that one stands."""
    with suppress(FileExistsError):
        store.create(ledger.commit_file(commit.number), msgspec.json.encode(commit))
    head = ledger.read_head(store)  # Old commits are swept away, so creating one does not prove it is the latest.
    if (head.number, head.run_id) != (commit.number, commit.run_id):
        raise overlap(store)
    return head


def start_publishing(store: Store, commit: Commit) -> list[str]:
    """Record a commit's run, while its staged files still show it to be unfinished, and return its patches."""
    if commit.run:
        record(store, commit.run)
    return commit.patches


def apply(store: Store, patch: str) -> None:
    """Move a committed patch into place, from wherever an earlier try stopped."""
    if not (moves := ledger.read_moves(store, patch)):
        return

    def add(name: str) -> bool:
        with suppress(FileNotFoundError):
            store.move(f"{patch}/{name}", name)
            return True
        return store.exists(name)

    added = dict(zip(moves.add, store.each(add, moves.add), strict=True))
    store.sync(filter(added.get, added))
    if moves.remove and store.exists(f"{patch}/{ledger.MOVES}"):  # Or another run has done this, and gone further.
        store.each(store.remove, moves.remove)
    store.remove(f"{patch}/{ledger.MOVES}")
    if lost := next(filterfalse(added.get, added), None):
        raise JobError(f"{store.name}/{lost} was deleted during its commit; the next run writes its documents again")


def sweep(store: Store, commit: Commit) -> None:
    """Once a commit's patches are in place, delete earlier commits and whatever can no longer be committed."""
    for folder, keep_from in ((ledger.COMMITS, commit.number), (STAGING, commit.number + 1)):
        for name, number in ledger.numbered(store, folder).items():
            if number < keep_from:
                store.remove_folder(name)


def record(store: Store, run: Run) -> None:
    store.put(ledger.run_file(run.run_id), msgspec.json.encode(run) + b"\n")


def record_idle(transaction: Transaction, tally: Tally) -> Run:
    """End a run that has nothing to commit. If another has committed meanwhile, it may have seen too little."""
    if ledger.read_head(store := transaction.store).number >= transaction.number:
        raise overlap(store)
    record(store, run := transaction.run(tally, finished=True))
    return run


def publish(store: Store, commit: Commit) -> None:
    """Put a commit in place, all in this process."""
    for patch in start_publishing(store, commit):
        apply(store, patch)
    sweep(store, commit)


@contextmanager
def begin(output: str, options: LakeOptions) -> Iterator[Transaction]:
    """Lock the output if it can be locked, deal with what an interrupted run left, and begin a run after that."""
    store = open_store(output, options)
    with store.locked() as locked:
        head = ledger.read_head(store)
        if ledger.is_unfinished(store, head):
            publish(store, head)
        # Not after a later head, which may be unfinished: the transaction would sweep it away.
        transaction = Transaction.first(output, options, head)
        if locked and store.sizes(STAGING):
            # A user's own pipeline takes no lock. An empty commit makes sure that the leftovers are not its work.
            empty = replace(head, number=transaction.number, run_id=unique(), patches=[], run=None)
            publish(store, create(store, empty))
            transaction = transaction.next()
        yield transaction


def overlap(store: Store) -> Overlap:
    return Overlap(
        f"another run has committed to {store.name} meanwhile, so this one stopped. "
        "The output is unharmed; run again when the other has ended"
    )


@contextmanager
def explained(transaction: Transaction) -> Iterator[None]:
    """Name the cause of a failure. A run that lost the race finds files missing before it tries to commit."""
    try:
        yield
    except (OSError, JobError) as error:
        head = ledger.read_head(store := transaction.store)
        if head.number >= transaction.number and head.run_id != transaction.run_id:
            raise overlap(store) from error
        if isinstance(error, JobError):
            raise
        raise JobError(f"cannot write to {store.name}: {error}. The next run continues from the last commit") from error


@contextmanager
def discarded_on_failure(transaction: Transaction) -> Iterator[None]:
    """For a transaction that this process carries out. If it fails before its commit, a disk gets its space back."""
    try:
        with explained(transaction):
            yield
    except JobError:
        store = transaction.store
        # In a bucket, a request to commit that went unanswered may still take effect.
        if isinstance(store, DiskStore) and ledger.read_head(store).number < transaction.number:
            store.remove_folder(transaction.staging)
        raise
