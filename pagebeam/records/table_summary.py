"""How far a document's tables can be trusted, in a few numbers."""

from msgspec import Struct

from pagebeam.records.page import Table

SOUND = 0.85  # A table of lower confidence is doubtful, and worth a look.


def is_doubtful(table: Table) -> bool:
    return table.confidence is not None and table.confidence < SOUND


class TableSummary(Struct, omit_defaults=True):
    """Each page's part of a table counts as one. `lowest` is the least confidence of the doubtful ones."""

    count: int = 0
    doubtful: int = 0
    lowest: float = 1.0
    lowest_page_index: int | None = None

    def add(self, table: Table) -> None:
        self.count += 1
        if is_doubtful(table):
            self.doubtful += 1
            if (confidence := table.confidence or 0.0) < self.lowest:
                self.lowest, self.lowest_page_index = confidence, table.page_index
