"""One run's try at an output's next commit."""

import hashlib
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from pagebeam.formats.registry import DATASETS, FORMATS
from pagebeam.lake import delta, ledger
from pagebeam.lake.ledger import Commit
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.refresh_rules import Rules
from pagebeam.lake.runs import Remainder, Run, Tally
from pagebeam.lake.store import PRIVATE, STAGING, OutputStore, open_store, unique
from pagebeam.sources.addresses import absolute, checked_address, masked, root_of
from pagebeam.sources.containers.index import IndexFolder
from pagebeam.version import __version__

# An output remembers these as well as its `Settings`, but a change to one extracts nothing again.
REMEMBERED_LIMITS = ("file_mb", "max_depth", "max_megapixels", "max_pages")


def new_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{unique()[:8]}"


class Transaction(Struct, frozen=True, dict=True):
    """The work that follows the commit `head`. `options` include those that the output remembers."""

    output: str
    options: LakeOptions
    run_id: str
    started: datetime
    head: Commit
    remainder: Remainder | None = None  # What this commit leaves to later parts of its run.

    @classmethod
    def begin(cls, output: str, options: LakeOptions, run_id: str | None = None) -> Self:
        """Follow the latest commit, and write nothing. Raises UsageError if the options would read less than it did."""
        store = open_store(output, options)
        head = ledger.read_head(store)
        if not head.number:
            ledger.refuse_orphans(store)
        options = _with_remembered(options.only(LakeOptions), head)
        if head.options:  # Each input may have its own language, so that is checked for each document.
            Rules(options).refuse_narrowing(replace(head.options, ocr_lang=options.ocr_lang), store.name)
        delta.check(store, options.formats, options)
        return cls(absolute(output), options, run_id or new_run_id(), datetime.now(UTC), head)

    def following(self) -> Self:
        """The transaction after this one, once its commit is in place."""
        return replace(self, head=self.commit_record([], None))

    @cached_property
    def store(self) -> OutputStore:
        return open_store(self.output, self.options)

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.options)

    @property
    def number(self) -> int:
        return self.head.number + 1

    @property
    def run_so_far(self) -> Run | None:
        """This run's record, if the head is one of its commits."""
        return self.head.run if self.head.run_id == self.run_id else None

    @property
    def staging(self) -> str:
        return self.staging_of(self.number)

    def staging_of(self, number: int) -> str:
        """This run's folder for a commit, which is swept away once that is in place."""
        return f"{STAGING}/{number:010}-{self.run_id}"

    @property
    def own_folders(self) -> tuple[str, ...]:
        """The addresses below which runs write, each with its last slash."""
        names = (*self.options.formats, ledger.CHANGES, PRIVATE)
        return tuple(f"{self.output.rstrip('/')}/{name}/" for name in names)

    def indexes(self, *, writable: bool = True) -> IndexFolder:
        """Where the listings of containers are kept."""
        return IndexFolder(self.store.uri(ledger.CONTAINERS), writable)

    @property
    def caches(self) -> list[str]:
        """Each cache that may hold pages of the output's documents."""
        return sorted({*self.head.caches, *filter(None, [self.options.cache])})

    @property
    def migrates(self) -> bool:
        """Whether the output's tables may have an older schema, and so must be brought up to date by this commit."""
        return self.head.schema != _schema_digest()

    def run(self, tally: Tally, *, finished: bool) -> Run:
        started = self.run_so_far.started if self.run_so_far else self.started
        seconds = round((datetime.now(UTC) - started).total_seconds(), 3)
        return Run(self.run_id, __version__, started, seconds, finished and not self.remainder, tally, self.remainder)

    def commit_record(self, patches: list[str], run: Run | None) -> Commit:
        return Commit(
            format_version=ledger.FORMAT_VERSION,
            number=self.number,
            run_id=self.run_id,
            options=self.rules.settings,
            patches=patches,
            run=run,
            limits={name: getattr(self.options, name) for name in REMEMBERED_LIMITS},
            caches=[uri for uri in self.caches if masked(uri) == uri],  # The ledger holds no secret.
            schema=_schema_digest(),
        )


def _with_remembered(options: LakeOptions, head: Commit) -> LakeOptions:
    held: dict[str, Any] = (asdict(head.options) if head.options else {}) | head.limits
    formats = {*options.formats, *held.pop("formats", ())} or {"ndjson"}
    return replace(
        options,
        **{name: value for name, value in held.items() if name not in options.given and value is not None},
        formats=[name for name in FORMATS if name in formats],
        cache=options.cache and checked_address(options.cache),
        forget=[root_of(address) for address in options.forget],
    )


@cache
def _schema_digest() -> str:
    """It changes with any record of a Parquet table, so a new column needs no version number."""
    records = dict.fromkeys(dataset.row for dataset in DATASETS.values() if dataset.row)
    schemas = msgspec.json.schema_components(list(records))
    return hashlib.sha256(msgspec.json.encode(schemas)).hexdigest()[:16]
