"""A corpus summed up from its ledger's entries, in a size that does not grow with it."""

from collections import defaultdict

from msgspec import Struct

from pagebeam.lake.entries import Entry
from pagebeam.lake.summary import OutputSummary
from pagebeam.records.diagnostics import Code, Severity
from pagebeam.records.document import Quality, Status
from pagebeam.records.page import PageType
from pagebeam.records.table_summary import TableSummary
from pagebeam.viewer.causes import Cause
from pagebeam.viewer.ranking import Ranking

RANKED = 10  # Documents in each list.
NAMED_LANGUAGES = 8  # The rest share a row.
_WORST_FIRST = [Quality.LOW, Quality.NONE, Quality.MEDIUM, Quality.HIGH]  # Wrong text does more harm than none.


class Count(Struct):
    documents: int = 0
    pages: int = 0

    def add(self, pages: int) -> None:
        self.documents += 1
        self.pages += pages


class Overview:
    """What `pagebeam status` counts, and beside it the breakdowns, causes and rankings of a report."""

    def __init__(self, held: OutputSummary) -> None:
        self.held = held
        self.seconds = 0.0
        self.statuses = {status: Count() for status in Status}
        self.qualities = {quality: Count() for quality in Quality}
        self.page_types = {page_type: Count() for page_type in PageType}
        self.tables = TableSummary()
        self.with_doubtful_tables = 0
        self.unrecorded = Count()  # Read by 0.1.0, which kept neither their language nor their tables in the ledger.
        self.worst = Ranking[Entry](RANKED)
        self.slowest = Ranking[Entry](RANKED)
        self.most_doubtful = Ranking[Entry](RANKED)
        self._languages: defaultdict[str | None, Count] = defaultdict(Count)
        self._causes: dict[tuple[Code, Severity], Cause] = {}

    def add(self, entry: Entry) -> None:
        self.held.add(entry)
        self.seconds += entry.seconds
        self.statuses[entry.status].add(entry.page_count)
        self.qualities[entry.quality].add(entry.page_count)
        for page_type, pages in entry.page_types.items():
            self.page_types[page_type].add(pages)
        # Addresses break ties, so that the ledger's order does not matter.
        self.slowest.offer(entry, -entry.seconds, entry.uri)
        if entry.status is not Status.FAILED:  # With no page to look at, they would crowd out the others.
            self._add_opened(entry)
        for error in entry.latest.errors:
            if (key := (error.code, error.severity)) not in self._causes:
                self._causes[key] = Cause(error)
            self._causes[key].add(entry, error)

    def causes(self, *severities: Severity) -> list[Cause]:
        """The commonest first."""
        causes = [cause for cause in self._causes.values() if cause.severity in severities]
        return sorted(causes, key=lambda cause: (-cause.documents, cause.code, cause.severity))

    def languages(self) -> dict[str, Count]:
        """Of the documents that opened: the commonest by their codes, and then the rest."""
        counts = self._languages
        codes = sorted(filter(None, counts), key=lambda code: (-counts[code].documents, code))
        rest = [counts[code] for code in codes[NAMED_LANGUAGES:]]
        return {code: counts[code] for code in codes[:NAMED_LANGUAGES]} | {
            "others": Count(sum(count.documents for count in rest), sum(count.pages for count in rest)),
            "unknown": counts.get(None, Count()),
            "not_recorded": self.unrecorded,
        }

    def _add_opened(self, entry: Entry) -> None:
        if entry.status is Status.PARTIAL or entry.quality is not Quality.HIGH:
            badness = entry.status is Status.OK, _WORST_FIRST.index(entry.quality), -entry.error_count
            self.worst.offer(entry, *badness, entry.readability or 0.0, -entry.page_count, entry.uri)
        if (tables := entry.tables) is None:
            self.unrecorded.add(entry.page_count)
            return
        self._languages[entry.language].add(entry.page_count)
        self.tables.count += tables.count
        if tables.doubtful:
            self.tables.doubtful += tables.doubtful
            self.with_doubtful_tables += 1
            self.most_doubtful.offer(entry, tables.lowest, entry.uri)
