"""Flags a table that runs on from one page to the next."""

import re
from collections import Counter

from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind, Cell, SpanFlag, Table

FOOT = 0.4  # A table that runs on ends within this share of the page's height from its foot.
SHARED = 0.75  # Two tables that share more of their rows' labels are two editions of one table.
USUAL = 0.8  # A column that this share of the rows fills is one that a whole row has.

_MARGINAL = {BlockKind.HEADER, BlockKind.FOOTER, BlockKind.FOOTNOTE, BlockKind.WATERMARK}
_CONTINUED = re.compile(
    r"\bcont(?:inu|'?d\b|’d\b|\.)|fortsetz|fortges|\bsuite\b|\bsegue\b|vervolg|продолж|[续續続]|계속", re.IGNORECASE
)
_NOTICE = 120  # Characters. A longer block is text of its own, whatever words it holds.


def link_tables(previous: Page, page: Page) -> None:
    """Flags the table that ends `previous` and the one that starts `page`, if they are one table."""
    if not (previous.tables and page.tables) or page.page_index != previous.page_index + 1:
        return
    head, tail = _first_table(previous, previous.blocks[::-1]), _first_table(page, page.blocks)
    if head is None or tail is None or _width(head) != _width(tail) or head.bbox[1] > FOOT * previous.height:
        return
    if _is_twin(head, tail):
        return
    if _labels(tail) != _labels(head):
        if _stands_out(tail, page):
            return
        _drop_header(tail)
    head.continued = tail.continued_from_prev = True
    if tail.header_rows < len(tail.rows) and len(head.rows) > head.header_rows:
        tail.rows[tail.header_rows].continued_from_prev = _is_cut(head, tail)


def _is_cut(head: Table, tail: Table) -> bool:
    """Whether the first row under the page break is the rest of the last row above it."""
    last, first = head.rows[-1].cells, tail.rows[tail.header_rows].cells
    if [(cell.col, cell.colspan, 1) for cell in last] != [(cell.col, cell.colspan, cell.rowspan) for cell in first]:
        return False
    shared = [(upper.text, lower.text) for upper, lower in zip(last, first, strict=True) if upper.text and lower.text]
    if not shared or any(not _has_letters(upper) or not _has_letters(lower) for upper, lower in shared):
        return False
    others = head.rows[head.header_rows : -1] + tail.rows[tail.header_rows + 1 :]
    filled = Counter(cell.col for row in others for cell in row.cells if cell.text)
    usual = {col for col, count in filled.items() if count >= USUAL * len(others)}
    # One of the two parts lacks what nearly every row has, and together they have it all.
    above, below = ({cell.col for cell in cells if cell.text} for cells in (last, first))
    if not usual <= above | below or usual <= above & below:
        return False
    runs_on = any(lower[0].islower() or upper[-1] in ",-" for upper, lower in shared)
    starts_lower = sum(row.cells[0].text[:1].islower() for row in others if row.cells) * 2 > len(others)
    # A lone label may be a section's title, so then the text itself must run on.
    return (runs_on and not starts_lower) or (0 in usual and 0 not in below and not _fills_numbers(first))


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _fills_numbers(cells: list[Cell]) -> bool:
    return any(cell.text and not _has_letters(cell.text) for cell in cells)


def _first_table(page: Page, blocks: list[Block]) -> Table | None:
    """The table that these blocks start with, apart from margins and notices such as "Table 3 (continued)"."""
    for block in blocks:
        if block.table_index is not None:
            return page.tables[block.table_index]
        if block.kind not in _MARGINAL and not (len(block.text) < _NOTICE and _CONTINUED.search(block.text)):
            break
    return None


def _width(table: Table) -> int:
    return sum(cell.colspan for cell in table.rows[0].cells)


def _labels(table: Table) -> list[str]:
    """The texts of the header's last row. Those above it may be a title, which is not repeated."""
    return [cell.text for row in table.rows[: table.header_rows][-1:] for cell in row.cells if cell.text]


def _is_twin(head: Table, tail: Table) -> bool:
    """Whether two tables have much the same rows and end alike, as one statement has for two dates."""
    first, second = ([row.cells[0].text for row in table.rows if row.cells] for table in (head, tail))
    ends_alike = first[-1] == second[-1] and first.count(first[-1]) == 1
    return ends_alike and len(set(first) & set(second)) > SHARED * len(set(second))


def _stands_out(table: Table, page: Page) -> bool:
    """Whether a header differs from the rows below it, in its type or by having words above their numbers."""
    if not 0 < table.header_rows < len(table.rows):
        return False
    below = {cell.col: cell for cell in table.rows[-1].cells if cell.spans}
    pairs = [
        (cell, below[cell.col]) for cell in table.rows[table.header_rows - 1].cells if cell.spans and cell.col in below
    ]
    unlike = sum(_looks(label, page) != _looks(cell, page) for label, cell in pairs)
    return unlike * 3 > len(pairs)


def _looks(cell: Cell, page: Page) -> tuple[bool, str, bool]:
    span = page.spans[cell.spans[0]]
    return SpanFlag.BOLD in span.flags, span.color, _has_letters(cell.text)


def _drop_header(table: Table) -> None:
    """The first row of a table's later part is only taken for a header because it comes first."""
    for row in table.rows[: table.header_rows]:
        row.is_header = False
        for cell in row.cells:
            cell.is_header_row = False
    table.header_rows = 0
