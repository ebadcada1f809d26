"""What becomes of each document of a group, before anything is written."""

from msgspec.structs import replace

from pagebeam.extraction.document import Document
from pagebeam.lake.entries import Change, ChangeKind, Entry, Outcome
from pagebeam.lake.planning import Task
from pagebeam.lake.rules import Rules, same_request
from pagebeam.lake.runs import Fault, Tally, count_warnings, serious
from pagebeam.lake.shards import Addition, Edit


class Decisions:
    """Collects the documents of a new shard, the edits to old shards, and the rows of `changes`."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.additions: list[Addition] = []
        self.edits: list[Edit] = []
        self.changes: list[Change] = []
        self.tally = Tally()

    def consider(self, task: Task, document: Document) -> None:
        """Add an extracted document, or put it in place of its old rows, or keep those."""
        old = task.previous
        outcome = self._rules.outcome(document, old)
        self._count(document, outcome)
        if not old:
            self._add(ChangeKind.ADDED, Addition(document, outcome, []))
            self.tally.added += 1
        elif self._rules.replaces(document, outcome, old, lost=task.lost):
            self._add(ChangeKind.REPLACED, Addition(document, outcome, old.own_files))
            self.edits.append(Edit(task.shard, old.document_id))
            self.tally.replaced += 1
        else:
            self._keep(task.shard, old, outcome)

    def remove(self, shard: str, old: Entry) -> None:
        self.edits.append(Edit(shard, old.document_id, remove=old.own_files))
        self.changes.append(Change.of(ChangeKind.REMOVED, old))
        self.tally.removed += 1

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
        tally.ocr_pages += sum(piece.recognised for piece in document.pieces)
        count_warnings(outcome.errors, tally.warnings)
        for error in serious(outcome.errors):
            tally.add_fault(Fault(1, document.source.uri, error))
