"""Tables as one row for each cell, with what a query needs to understand the cell on its own."""

from msgspec import Struct

from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind, Box, Table

# A caption stands next to its table, with at most a line such as "(in millions)" between them.
CAPTION_REACH = 2


class CellRow(Struct, gc=False):
    """A table's continuations share its `table_id`, headers, caption and heading, and go on counting its rows."""

    document_id: str
    uri: str
    page_index: int
    table_id: str
    row: int
    col: int
    rowspan: int
    colspan: int
    is_header_row: bool
    text: str
    column_header: list[str]
    row_label: str | None
    caption: str | None
    heading: str | None
    bbox: Box
    confidence: float


class CellLister:
    """Takes one document's pages in order, and remembers the last table in case it continues."""

    def __init__(self) -> None:
        self._table_id = ""
        self._rows_before = 0
        self._headers: dict[int, list[str]] = {}
        self._caption: str | None = None
        self._heading: str | None = None
        self._last_heading: str | None = None

    def add(self, page: Page, uri: str) -> list[CellRow]:
        """The cells of the page's tables."""
        rows: list[CellRow] = []
        for position, block in enumerate(page.blocks):
            if block.kind is BlockKind.HEADING:
                self._last_heading = block.text
            if block.table_index is None:
                continue
            table = page.tables[block.table_index]
            if not (table.continued_from_prev and self._table_id):
                self._table_id = f"page_{page.page_number}_{table.id}"
                self._rows_before, self._headers, self._caption, self._heading = 0, {}, None, self._last_heading
            self._headers = _column_headers(table) or self._headers
            self._caption = self._caption or _caption(page.blocks, position)
            rows += self._cell_rows(table, page, uri)
            self._rows_before += len(table.rows)
        return rows

    def _cell_rows(self, table: Table, page: Page, uri: str) -> list[CellRow]:
        rows, spans, labels = [], page.spans, _row_labels(table)
        for row in table.rows:
            for cell in row.cells:
                confidence = 1.0
                for index in cell.spans:
                    confidence = min(confidence, spans[index].confidence)
                rows.append(
                    CellRow(
                        page.document_id,
                        uri,
                        page.page_index,
                        self._table_id,
                        self._rows_before + cell.row,
                        cell.col,
                        cell.rowspan,
                        cell.colspan,
                        cell.is_header_row,
                        cell.text,
                        self._headers.get(cell.col, []),
                        labels.get(cell.row),
                        self._caption,
                        self._heading,
                        cell.bbox,
                        confidence,
                    )
                )
        return rows


def _column_headers(table: Table) -> dict[int, list[str]]:
    """For each column, the texts of the header cells over it, from the top."""
    headers: dict[int, list[str]] = {}
    for row in table.rows[: table.header_rows]:
        for cell in row.cells:
            if cell.text:
                for col in range(cell.col, cell.col + cell.colspan):
                    headers.setdefault(col, []).append(cell.text)
    return headers


def _row_labels(table: Table) -> dict[int, str]:
    """For each row below the header, the text of the first column's cell that covers it."""
    return {
        covered: cell.text
        for row in table.rows[table.header_rows :]
        for cell in row.cells[:1]
        if cell.col == 0 and cell.text
        for covered in range(cell.row, cell.row + cell.rowspan)
    }


def _caption(blocks: list[Block], position: int) -> str | None:
    """The caption near the table at this position, unless another table or a figure is nearer to it."""
    table = blocks[position]
    for index in sorted(_near(blocks, position), key=lambda near: _gap(blocks[near], table)):
        caption = blocks[index]
        if caption.kind is BlockKind.CAPTION and not any(
            blocks[near].kind in (BlockKind.TABLE, BlockKind.FIGURE)
            and _gap(blocks[near], caption) < _gap(table, caption)
            for near in _near(blocks, index)
        ):
            return caption.text
    return None


def _near(blocks: list[Block], position: int) -> range:
    return range(max(0, position - CAPTION_REACH), min(len(blocks), position + CAPTION_REACH + 1))


def _gap(one: Block, other: Block) -> float:
    a, b = one.bbox, other.bbox
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])
