"""Reading an output's ledger. Nothing here writes."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TypeVar

import msgspec
from msgspec import Struct

from pagebeam.formats.registry import DATASETS, DELTA
from pagebeam.lake.entries import Entry, Settings
from pagebeam.lake.runs import Run
from pagebeam.lake.store import PRIVATE, STAGING, OutputStore, open_store
from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.records.options import Options

T = TypeVar("T")

FORMAT_VERSION = 1
COMMITS = f"{PRIVATE}/commits"
DOCUMENTS = f"{PRIVATE}/documents"
RUNS = f"{PRIVATE}/runs"
CONTAINERS = f"{PRIVATE}/containers"
MOVES = "moves.json"
DELTA_MOVES = "delta.json"  # A patch's part in the Delta tables' transactions. It lasts until the sweep.
TABLES = [folder for folder, dataset in DATASETS.items() if not dataset.per_document]
CHANGES = "changes"
WRITTEN_NAME = re.compile(r"/(\d{6,})-[0-9a-f]{16}\.\w+$")  # Of a shard's files: its commit's number, and its own id.
RUNS_IN_A_SECOND = 8  # At most. Run files sort by their start only to the second, so this many more are read.


class _Versioned(Struct, frozen=True):
    format_version: int


class Commit(_Versioned, frozen=True):
    """The point at which staged work counts as done. Its `patches` name folders, which last until they are applied."""

    number: int = 0
    run_id: str = ""
    options: Settings | None = None
    patches: list[str] = []
    run: Run | None = None
    limits: dict[str, int | float] = {}  # Other options that the output remembers.
    caches: list[str] = []  # Those that its runs have filled.
    schema: str = ""  # A digest of the schemas that all its Parquet files have.

    @property
    def formats(self) -> tuple[str, ...]:
        return self.options.formats if self.options else ()


class Moves(Struct, frozen=True):
    """What a patch does. It lies beside the files to add, until the patch has been applied."""

    add: list[str]
    remove: list[str]


def commit_file(number: int) -> str:
    return f"{COMMITS}/{number:010}/commit.json"


def run_file(run_id: str) -> str:
    return f"{RUNS}/{run_id}.jsonl"


def shard_id(shard: str) -> str:
    return shard.rpartition("-")[2].partition(".")[0]


def commit_number(name: str) -> int:
    """Of the commit that wrote a shard's file. Any other file has 0."""
    return int(match[1]) if (match := WRITTEN_NAME.search(name)) else 0


def numbered(store: OutputStore, folder: str) -> dict[str, int]:
    """The subfolders whose names start with a commit's number."""
    return {name: int(match[1]) for name in store.sizes(folder) if (match := re.search(r"/(\d+)(-[\w-]+)?$", name))}


def read_head(store: OutputStore) -> Commit:
    """The latest commit. A new output has one numbered 0."""
    if not (number := max(numbered(store, COMMITS).values(), default=0)):
        return Commit(FORMAT_VERSION)
    name = commit_file(number)
    try:
        data = store.read(name)
        if (version := msgspec.json.decode(data, type=_Versioned).format_version) != FORMAT_VERSION:
            raise UsageError(f"{store.name} has a ledger of format {version}, which needs a later Pagebeam")
        return msgspec.json.decode(data, type=Commit)
    except FileNotFoundError:
        if max(numbered(store, COMMITS).values()) == number:
            raise
        return read_head(store)  # Another run has just superseded it.
    except msgspec.DecodeError as error:
        raise _damaged(store, name, error) from None


def refuse_orphans(store: OutputStore) -> None:
    """Without its commits an output would seem new, and every document would be written a second time."""
    names = (name for folder in (DOCUMENTS, *TABLES, CHANGES) for name in store.sizes(folder))
    if (orphan := next(filter(WRITTEN_NAME.search, names), None)) and not numbered(store, COMMITS):
        raise JobError(
            f"{store.name} has files from an earlier run, such as {orphan}, but {COMMITS} is missing. "
            "Restore that, empty the output, or write to a new one"
        )


def is_unfinished(store: OutputStore, head: Commit) -> bool:
    """Whether a patch of the commit is still to be applied. A staging folder proves nothing: it may be empty."""
    staged = head.number in numbered(store, STAGING).values()
    last_to_go = DELTA_MOVES if DELTA in head.formats else MOVES
    return staged and any(store.exists(f"{patch}/{last_to_go}") for patch in head.patches)


def read_moves(store: OutputStore, patch: str, file: str = MOVES) -> Moves | None:
    try:
        return msgspec.json.decode(store.read(f"{patch}/{file}"), type=Moves)
    except FileNotFoundError:
        return None


def list_shards(store: OutputStore, head: Commit) -> list[str]:
    """The ledger's file of each shard as of a commit, even one that was interrupted."""
    shards = {name for name in store.sizes(DOCUMENTS) if WRITTEN_NAME.search(name)}
    for patch in head.patches if is_unfinished(store, head) else []:
        if moves := read_moves(store, patch):
            shards -= set(moves.remove)
            shards |= {f"{patch}/{name}" for name in moves.add if name.startswith(DOCUMENTS) and name not in shards}
    return sorted(shards)


def read_shard(store: OutputStore, shard: str) -> list[Entry]:
    return _read_lines(store, shard, Entry)


def read_run(store: OutputStore, run_id: str) -> Run:
    return read_runs(store, [run_file(run_id)])[0]


def read_runs(store: OutputStore, names: list[str]) -> list[Run]:
    """The runs that these files record, each once and the oldest first."""
    runs = chain.from_iterable(store.each(lambda name: _read_lines(store, name, Run), names))
    latest = {run.run_id: run for run in sorted(runs, key=lambda run: run.seconds)}
    return sorted(latest.values(), key=lambda run: run.started)


class Ledger:
    """What an output holds. Raises UsageError if it is not an output."""

    def __init__(self, output: str, options: Options | None = None) -> None:
        self.store = open_store(output, options or Options())
        self.head = read_head(self.store)
        if not self.head.number:
            raise UsageError(f"{self.store.name} is not an output of `pagebeam run`: it has no ledger")

    def entries(self) -> Iterator[Entry]:
        """Each document once, read a shard at a time."""
        for shard in list_shards(self.store, self.head):
            try:
                yield from read_shard(self.store, shard)
            except FileNotFoundError:
                raise JobError(f"a run changed {self.store.name} while it was being read; try again") from None

    def recent_runs(self, count: int) -> list[Run]:
        """The latest last. Run files are named by their start, and merged ones sort before all of those."""
        return read_runs(self.store, self.run_files()[-count - RUNS_IN_A_SECOND :])[-count:]

    def run_files(self) -> list[str]:
        return [name for name in self.store.sizes(RUNS) if name.endswith(".jsonl") and "/." not in name]


def _read_lines(store: OutputStore, name: str, kind: type[T]) -> list[T]:
    try:
        return msgspec.json.Decoder(kind).decode_lines(store.read(name))
    except msgspec.DecodeError as error:
        raise _damaged(store, name, error) from None


def _damaged(store: OutputStore, name: str, error: Exception) -> JobError:
    return JobError(f"{store.name}/{name} is damaged ({error}); restore it, or write to a new output")
