"""What an output holds, in sum."""

from typing import Self

from msgspec import Struct

from pagebeam.lake.entries import Entry
from pagebeam.lake.ledger import Ledger, is_unfinished
from pagebeam.lake.refresh_rules import awaits_access, will_retry
from pagebeam.lake.runs import Run, count_warnings
from pagebeam.records.diagnostics import Code, Diagnostic, serious
from pagebeam.records.document import Status


class Problem(Struct):
    """A document that is not ok, or is stale. `errors` are those of the latest attempt."""

    document_id: str
    uri: str
    status: Status
    stale: bool
    will_retry: bool
    errors: list[Diagnostic]

    @classmethod
    def of(cls, entry: Entry) -> Self | None:
        if entry.status is Status.OK and not entry.stale:
            return None
        latest = entry.latest
        again = will_retry(latest) or awaits_access(latest)
        return cls(entry.document_id, entry.uri, entry.status, entry.stale, again, serious(latest.errors))


class OutputSummary(Struct):
    """Counts over the entries that have been added."""

    output: str
    formats: list[str]
    unfinished_commit: bool
    last_run: Run | None
    documents: int = 0
    pages: int = 0
    ok: int = 0
    partial: int = 0
    failed: int = 0
    stale: int = 0
    lacking_a_format: int = 0
    warnings: dict[Code, int] = {}  # How many documents have each.

    @classmethod
    def of(cls, ledger: Ledger) -> Self:
        """With no entry added yet."""
        formats = list(ledger.head.options.formats) if ledger.head.options else []
        last_run = next(iter(ledger.recent_runs(1)), None)
        return cls(ledger.store.name, formats, is_unfinished(ledger.store, ledger.head), last_run)

    def add(self, entry: Entry) -> None:
        self.documents += 1
        self.pages += entry.page_count
        setattr(self, entry.status, getattr(self, entry.status) + 1)
        self.stale += entry.stale
        count_warnings(entry.errors, self.warnings)
        self.lacking_a_format += list(entry.options.formats) != self.formats
