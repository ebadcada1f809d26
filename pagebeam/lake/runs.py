"""What the ledger records of a run."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from msgspec import Struct, structs

from pagebeam.lake.entries import Entry
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.document import Status

MOST_NOTES = 20


class Reason(StrEnum):
    """Why a run has work to do on a document."""

    NEW = "new"
    CHANGED = "changed"
    OPTIONS = "options"
    RETRY = "retry"
    MISSING = "missing"  # From the output.
    FORCED = "forced"
    VANISHED = "vanished"
    ADOPTED = "adopted"  # Its input is forgotten, and another lists it. Only its entry changes.


class FaultCount(Struct, frozen=True):
    """How many documents an error kept from being ok, and the first of them."""

    documents: int
    uri: str
    error: Diagnostic


class Tally(Struct, kw_only=True):
    """Counts that add up over the parts of a run, in a size that does not grow with it."""

    listed: int = 0
    skipped_files: int = 0  # In a folder, but not named as a PDF.
    skipped_links: int = 0  # In tar archives.
    unchanged: int = 0
    waiting: int = 0  # Of the unchanged: not ok, and not due for another try.
    unanswered: int = 0  # Of the unchanged: their host was too busy, or too silent, to say.
    repeated_rows: int = 0  # Of a manifest, which a later row for the same file overrode.
    lacking: int = 0  # Not among the inputs, and so not written in a later format, or in place of a deleted file.
    planned: dict[Reason, int] = {}
    ok: int = 0
    partial: int = 0
    failed: int = 0
    pages: int = 0
    ocr_pages: int = 0
    added: int = 0
    replaced: int = 0
    removed: int = 0
    stale: int = 0
    faults: dict[Code, FaultCount] = {}
    warnings: dict[Code, int] = {}  # How many documents have each.
    unmatched: list[str] = []  # Inputs that named no file.
    passed_over: list[str] = []  # Containers in a folder or in another container, which were not opened.
    incomplete: list[str] = []  # Why some listings were cut short.
    moved: list[str] = []  # Other inputs that gave documents with the paths and sizes of new ones.
    uncleaned_caches: list[str] = []  # Those from which old pages could not be deleted.
    refused_prunes: list[str] = []  # For each input that would have lost too much, how much.

    @property
    def tried(self) -> int:
        return self.ok + self.partial + self.failed

    def count_unchanged(self, entry: Entry) -> None:
        self.unchanged += 1
        self.waiting += entry.latest.status is not Status.OK

    def add_fault(self, fault: FaultCount) -> None:
        if known := self.faults.get(fault.error.code):
            first = min(known, fault, key=lambda each: each.uri)
            fault = FaultCount(known.documents + fault.documents, first.uri, first.error)
        self.faults[fault.error.code] = fault


def total(tallies: Iterable[Tally]) -> Tally:
    result = Tally()
    for tally in tallies:
        for name, value in structs.asdict(tally).items():
            if isinstance(value, int):
                setattr(result, name, getattr(result, name) + value)
            elif isinstance(value, list):
                setattr(result, name, sorted({*getattr(result, name), *value})[:MOST_NOTES])
        result.planned = dict(Counter(result.planned) + Counter(tally.planned))
        result.warnings = dict(Counter(result.warnings) + Counter(tally.warnings))
        for fault in tally.faults.values():
            result.add_fault(fault)
    return result


def count_warnings(errors: Iterable[Diagnostic], documents: dict[Code, int]) -> None:
    """Count a document under each code that it has a warning of."""
    for code in {error.code for error in errors if error.severity is Severity.WARNING}:
        documents[code] = documents.get(code, 0) + 1


class Remainder(Struct, frozen=True):
    """What a run on a cluster has yet to do: the position at which it starts, and about how many parts it makes."""

    start: str
    parts: int


class Run(Struct, frozen=True):
    """A run as of its latest commit. One that was stopped after it is not `finished`."""

    run_id: str
    pagebeam_version: str
    started: datetime
    seconds: float
    finished: bool
    tally: Tally
    remainder: Remainder | None = None
