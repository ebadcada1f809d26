"""Looking documents up in the ledger again and again. Shards never change, so each is read and summarised once."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from pagebeam.lake import ledger
from pagebeam.lake.entries import Entry
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.refresh_rules import Rules, has_columns
from pagebeam.lake.store import open_store
from pagebeam.lake.transaction import Transaction
from pagebeam.records.diagnostics import UsageError
from pagebeam.sources.source import Source

T = TypeVar("T")

FRESH_SECONDS = 5.0  # How long an answer may lag behind the output.


class ShardIndex(Generic[T]):
    """A summary of each shard's entries, by the shard's name."""

    def __init__(self, summarise: Callable[[list[Entry]], T]) -> None:
        self._summarise = summarise
        self.summaries: dict[str, T] = {}

    def update(self, transaction: Transaction) -> None:
        """Follow the transaction's head. Raises FileNotFoundError if a later commit has removed one of its shards."""
        store, known = transaction.store, self.summaries
        shards = ledger.list_shards(store, transaction.head)

        def read(shard: str) -> T:
            return self._summarise(ledger.read_shard(store, shard))

        new = [shard for shard in shards if shard not in known]
        known = known | dict(zip(new, store.each(read, new), strict=True))
        self.summaries = {shard: known[shard] for shard in shards}


class HeldVersions:
    """Tells which sources an output holds as they are, and so need no extracting. Safe from any thread."""

    def __init__(self, output: str, options: LakeOptions) -> None:
        self._output = output
        self._options = options
        self._lock = threading.Lock()
        self._fresh_until = 0.0
        self._store = open_store(output, options)
        self._head: ledger.Commit | None = None
        self._rules = Rules(options)
        self._index = ShardIndex(self._settled)

    def __contains__(self, source: Source) -> bool:
        with self._lock:
            if time.monotonic() >= self._fresh_until:
                with suppress(FileNotFoundError):  # A commit is being put in place; the next call tries again.
                    self._update()
                    self._fresh_until = time.monotonic() + FRESH_SECONDS
        key = hash((source.document_id, source.version))
        if not (held := next((each[key] for each in self._index.summaries.values() if key in each), None)):
            return False
        size, columns = held
        return source.size in (None, size) and (not has_columns(source) or source.extra == (columns or {}))

    def _update(self) -> None:
        if ledger.read_head(self._store) == self._head:
            return
        transaction = Transaction.begin(self._output, self._options)
        if transaction.rules.settings != self._rules.settings:
            self._index = ShardIndex(self._settled)
        self._rules = transaction.rules
        self._index.update(transaction)
        self._head = transaction.head

    def _settled(self, entries: list[Entry]) -> dict[int, tuple[int | None, dict[str, str] | None]]:
        """By a hash of its id and version, the size and columns of each document that a run would leave alone."""
        settled = {}
        for entry in entries:
            same = Source(entry.uri, entry.latest.size, entry.latest.version)
            with suppress(UsageError):  # The writer refuses it, and says why.
                if not (self._rules.reason(same, entry, lost=False) or self._rules.must_ask(same, entry)):
                    settled[hash((entry.document_id, same.version))] = same.size, entry.manifest or None
        return settled
