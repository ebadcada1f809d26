"""A corpus summed up from its ledger's entries, in a size that does not grow with it."""

from bisect import insort
from typing import Any

from msgspec import Struct, field

from pagebeam.lake.entries import Entry
from pagebeam.lake.refresh_rules import will_retry
from pagebeam.lake.summary import OutputSummary
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.document import Quality, Status
from pagebeam.records.page import PageType

RANKED = 10  # Documents among the worst, and among the slowest.
EXAMPLES = 3  # Documents under each cause.
_WORST_FIRST = [Quality.LOW, Quality.NONE, Quality.MEDIUM, Quality.HIGH]  # Wrong text does more harm than none.


class Count(Struct):
    documents: int = 0
    pages: int = 0

    def add(self, pages: int) -> None:
        self.documents += 1
        self.pages += pages


class Ranking:
    """Keeps the few entries of lowest rank. Addresses break ties, so the ledger's order does not matter."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._ranked: list[tuple[tuple[Any, ...], Entry]] = []

    def offer(self, entry: Entry, *rank: float) -> None:
        key = (*rank, entry.uri, entry.document_id)
        if len(self._ranked) < self._size or key < self._ranked[-1][0]:
            insort(self._ranked, (key, entry), key=lambda pair: pair[0])
            del self._ranked[self._size :]

    @property
    def entries(self) -> list[Entry]:
        return [entry for _, entry in self._ranked]


class Cause(Struct):
    """The documents whose latest reading gave a diagnostic of one code and severity."""

    code: Code
    severity: Severity
    documents: int = 0
    retrying: int = 0
    ranking: Ranking = field(default_factory=lambda: Ranking(EXAMPLES))

    def examples(self) -> list[tuple[Entry, Diagnostic]]:
        found = ((entry, error) for entry in self.ranking.entries for error in entry.latest.errors)
        return [(entry, error) for entry, error in found if error.code is self.code]

    def hints(self) -> list[str]:
        return list(dict.fromkeys(error.hint for _, error in self.examples() if error.hint))


class Overview:
    """What `pagebeam status` counts, and beside it the breakdowns, causes and rankings of a report."""

    def __init__(self, held: OutputSummary) -> None:
        self.held = held
        self.seconds = 0.0
        self.statuses = {status: Count() for status in Status}
        self.qualities = {quality: Count() for quality in Quality}
        self.page_types = {page_type: Count() for page_type in PageType}
        self.worst = Ranking(RANKED)
        self.slowest = Ranking(RANKED)
        self._causes: dict[tuple[Code, Severity], Cause] = {}

    def add(self, entry: Entry) -> None:
        self.held.add(entry)
        self.seconds += entry.seconds
        self.statuses[entry.status].add(entry.page_count)
        self.qualities[entry.quality].add(entry.page_count)
        for page_type, pages in entry.page_types.items():
            self.page_types[page_type].add(pages)
        self.slowest.offer(entry, -entry.seconds)
        # Failed documents have no page to look at, and would crowd out those that have.
        if entry.status is Status.PARTIAL or (entry.status is Status.OK and entry.quality is not Quality.HIGH):
            badness = entry.status is Status.OK, _WORST_FIRST.index(entry.quality), -entry.error_count
            self.worst.offer(entry, *badness, -entry.page_count)
        for error in entry.latest.errors:
            key = error.code, error.severity
            cause = self._causes.get(key) or self._causes.setdefault(key, Cause(*key))
            cause.documents += 1
            cause.retrying += will_retry(entry.latest)
            cause.ranking.offer(entry)

    def causes(self, *severities: Severity) -> list[Cause]:
        """The commonest first."""
        causes = [cause for cause in self._causes.values() if cause.severity in severities]
        return sorted(causes, key=lambda cause: (-cause.documents, cause.code, cause.severity))
