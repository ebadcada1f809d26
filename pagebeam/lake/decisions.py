"""What becomes of each document of a group, before anything is written."""

from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from pagebeam.extraction.document import Document
from pagebeam.formats.rewrite import manifest_columns
from pagebeam.lake.entries import Change, ChangeKind, Entry, Outcome
from pagebeam.lake.planning import Task
from pagebeam.lake.refresh_rules import has_columns, same_request
from pagebeam.lake.runs import FaultCount, Tally, count_warnings
from pagebeam.lake.shards import Addition, Edit
from pagebeam.lake.transaction import Transaction
from pagebeam.records.diagnostics import serious
from pagebeam.sources.source import Source


class Decisions:
    """Collects the documents of a new shard, the edits to old shards, and the rows of `changes`."""

    def __init__(self, transaction: Transaction) -> None:
        self._rules = transaction.rules
        self._columns_in = cache(lambda name: manifest_columns(transaction.store.uri(name), transaction.options))
        self.additions: list[Addition] = []
        self.edits: list[Edit] = []
        self.changes: list[Change] = []
        self.superseded: dict[str, Source | None] = {}  # Documents whose old rows go, and the version that follows.
        self.tally = Tally()

    def consider(self, task: Task, document: Document) -> None:
        """Add an extracted document, or put it in place of its old rows, or keep those."""
        assert task.source
        old = task.previous
        extra = self._kept_columns(old) if old and not has_columns(task.source) else task.source.extra
        source = replace(document.source, path=task.source.path, root=task.source.root, extra=extra)
        document = replace(document, source=source)
        outcome = self._rules.outcome(document, old)
        self._count(document, outcome)
        if not old:
            self._add(ChangeKind.ADDED, Addition(document, outcome, []))
            self.tally.added += 1
        elif self._rules.replaces(document, outcome, old, lost=task.lost):
            self._add(ChangeKind.REPLACED, Addition(document, outcome, old.own_files))
            self.edits.append(Edit(task.shard, old.document_id))
            self.superseded[old.document_id] = source
            self.tally.replaced += 1
        else:
            self._keep(task.shard, replace(old, root=self._rules.root_after(source, old)), outcome)

    def adopt(self, task: Task) -> None:
        assert task.previous
        self.edits.append(Edit(task.shard, task.document_id, replace(task.previous, root=task.new_root)))

    def remove(self, task: Task) -> None:
        assert task.previous
        self.edits.append(Edit(task.shard, task.document_id, remove=task.previous.own_files))
        self.changes.append(Change.of(ChangeKind.REMOVED, task.previous))
        self.superseded[task.document_id] = None
        self.tally.removed += 1

    def _kept_columns(self, old: Entry) -> dict[str, str]:
        """The manifest's columns that a document has had. Version 0.1.0 kept them in the `documents` table alone."""
        for name in old.files if old.columns and not old.manifest else ():
            if name.startswith("parquet/documents/"):
                with suppress(FileNotFoundError):
                    return self._columns_in(name).get(old.document_id, {})
        return old.manifest

    def _add(self, kind: ChangeKind, addition: Addition) -> None:
        source, outcome = addition.document.source, addition.outcome
        self.additions.append(addition)
        self.changes.append(Change(kind, source.document_id, source.uri, outcome.version, outcome.status))

    def _keep(self, shard: str, old: Entry, outcome: Outcome) -> None:
        """The old rows are stale, unless they are of the version and options that were asked for."""
        if same_request(outcome, old):
            entry = replace(old, stale=False, attempt=None, retries=outcome.retries, lacked=old.lacked | outcome.lacked)
        else:
            entry = replace(old, stale=True, attempt=outcome)
        self.edits.append(Edit(shard, old.document_id, entry))
        self.tally.stale += entry.stale
        if entry.stale != old.stale:
            self.changes.append(Change.of(ChangeKind.STALE if entry.stale else ChangeKind.RESTORED, entry))

    def _count(self, document: Document, outcome: Outcome) -> None:
        tally = self.tally
        setattr(tally, outcome.status, getattr(tally, outcome.status) + 1)
        tally.pages += document.page_count
        tally.ocr_pages += document.ocr_pages
        count_warnings(outcome.errors, tally.warnings)
        for error in serious(outcome.errors):
            tally.add_fault(FaultCount(1, document.source.uri, error))
