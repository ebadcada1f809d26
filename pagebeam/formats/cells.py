"""Tables as one row for each cell, with what a query needs to understand the cell on its own."""

import re
from collections import deque
from collections.abc import Callable
from typing import Any, ClassVar

from msgspec import Struct

from pagebeam.formats.marks import marks_of, without_struck
from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind, Box, Cell, Span, SpanFlag, Table
from pagebeam.tables.decimal_marks import DecimalMarks
from pagebeam.tables.numbers import Number, read_number, unit_of_label
from pagebeam.tables.scales import read_scale
from pagebeam.text.joining import join_lines

# A caption stands next to its table, with at most a line such as "(in millions)" between them.
CAPTION_REACH = 2
SCALE_REACH = 3  # Blocks above a table. That line may stand over a statement's dates.
SMALL = 0.8  # A footnote's mark is less than this share of its number's size.
PATIENCE = 8  # Pages for which a number such as 1.234 waits for its document to show a decimal mark.
_DIGIT = re.compile(r"\d")


def _old_number(row: dict[str, Any]) -> Number:
    """What a cell's text shows by itself, since a row that is migrated comes without its table."""
    return (None if row["is_header_row"] else read_number(row["text"])) or Number({}, None)


def _old_unit(row: dict[str, Any]) -> str | None:
    number = _old_number(row)
    return _unit(number, row["column_header"]) if number.values else None


class CellRow(Struct, gc=False):
    """A table's continuations share its `table_id`, headers, caption and heading, and go on counting its rows."""

    derived_columns: ClassVar[dict[str, Callable[[dict[str, Any]], object]]] = {
        "page_number": lambda row: row["page_index"] + 1,
        "value": lambda row: _old_number(row).value,
        "unit": _old_unit,
    }

    document_id: str
    uri: str
    page_index: int
    page_number: int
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
    value: float | None = None
    unit: str | None = None
    scale: float | None = None
    table_confidence: float | None = None


class _Part(Struct):
    """One page's rows of a table, and the numbers among them that wait for a decimal mark."""

    page_index: int
    continued: bool
    rows: list[CellRow]
    waiting: list[tuple[CellRow, Number]]


class CellLister:
    """Takes one document's pages in order. It holds rows back while a later page may complete them."""

    def __init__(self) -> None:
        self._table_id = ""
        self._rows_before = 0
        self._headers: dict[int, list[str]] = {}
        self._caption: str | None = None
        self._heading: str | None = None
        self._last_heading: str | None = None
        self._scale: float | None = None
        self._marks = DecimalMarks()
        self._held: deque[_Part] = deque()

    def add(self, page: Page, uri: str) -> list[CellRow]:
        """The cells that are complete, in order."""
        self._marks.see_text("\n".join([block.text for block in page.blocks if block.table_index is None]))
        for position, block in enumerate(page.blocks):
            if block.kind is BlockKind.HEADING:
                self._last_heading = block.text
            if block.table_index is None:
                continue
            table = page.tables[block.table_index]
            if not (table.continued_from_prev and self._table_id):
                self._table_id = f"page_{page.page_number}_{table.id}"
                self._rows_before, self._headers, self._caption, self._heading = 0, {}, None, self._last_heading
                self._scale = None
            self._headers = _column_headers(table) or self._headers
            self._caption = self._caption or _caption(page.blocks, position)
            self._scale = self._scale or _table_scale(table, self._caption, page.blocks[:position])
            self._add_table(table, page, uri)
        return self._release(page.page_index)

    def finish(self) -> list[CellRow]:
        """The cells that are still held at the document's end."""
        return self._release(None)

    def _add_table(self, table: Table, page: Page, uri: str) -> None:
        part, labels = _Part(page.page_index, table.continued, [], []), _row_labels(table)
        scales = {col: read_scale(" ".join(header)) for col, header in self._headers.items()}
        before = self._held[-1].rows if self._held and table.continued_from_prev else []
        for row in table.rows:
            cells = [
                CellRow(
                    page.document_id,
                    uri,
                    page.page_index,
                    page.page_number,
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
                    _confidence(cell, page),
                    scale=scales.get(cell.col) or self._scale,
                    table_confidence=table.confidence,
                )
                for cell in row.cells
            ]
            for cell, listed in zip(row.cells, cells, strict=True):
                if not cell.is_header_row and _DIGIT.search(cell.text):
                    self._read_value(listed, _live_text(cell, page), part)
            if row.continued_from_prev and len(before) >= len(cells) > 0:
                self._join_row(before, cells)
            else:
                part.rows += cells
        self._rows_before += len(table.rows)
        self._held.append(part)

    def _join_row(self, before: list[CellRow], rest: list[CellRow]) -> None:
        """Puts the rest of a row that a page break cut into the last of the rows before."""
        start = len(before) - len(rest)
        for at, lower in enumerate(rest, start):
            upper = before[at]
            if upper.text and lower.text:
                upper.text = join_lines([upper.text, lower.text])
                upper.confidence = min(upper.confidence, lower.confidence)
            elif lower.text:
                lower.row, before[at] = upper.row, lower
        if rest[0].col == 0:
            for cell in before[start:]:
                cell.row_label = before[start].text or None
        self._rows_before -= 1

    def _read_value(self, cell: CellRow, text: str, part: _Part) -> None:
        if number := read_number(text):
            cell.value, cell.unit = number.value, _unit(number, cell.column_header)
            if mark := number.mark:
                self._marks.see_cell(cell.table_id, cell.col, mark)
            elif cell.value is None:
                part.waiting.append((cell, number))

    def _release(self, page_index: int | None) -> list[CellRow]:
        rows: list[CellRow] = []
        while self._held:
            part = self._held[0]
            is_due = page_index is None or page_index - part.page_index >= PATIENCE
            if part.continued and part.page_index == page_index:
                break
            columns = {(cell.table_id, cell.col) for cell, _ in part.waiting}
            marks = {col: self._marks.by_numbers(table_id, col) for table_id, col in columns}
            if None in marks.values() and not is_due:
                break
            for cell, number in part.waiting:
                cell.value = number.values.get(marks[cell.col] or self._marks.by_language(number) or "")
            rows += self._held.popleft().rows
        return rows


def _confidence(cell: Cell, page: Page) -> float:
    lowest = 1.0
    for index in cell.spans:
        if page.spans[index].confidence < lowest:
            lowest = page.spans[index].confidence
    return lowest


def _unit(number: Number, header: list[str]) -> str | None:
    return number.unit or (unit_of_label(header[-1]) if header else None)


def _live_text(cell: Cell, page: Page) -> str:
    """A cell's text without what is struck out, or a footnote's mark such as "(2)" that only its small type shows."""
    if len(cell.spans) == 1 and SpanFlag.STRUCK not in page.spans[cell.spans[0]].flags:
        return cell.text
    text, spans = cell.text, [page.spans[index] for index in cell.spans]
    if any(SpanFlag.STRUCK in span.flags for span in spans):
        text = without_struck(text, marks_of(text, cell.spans, page.spans))
    if len(spans) > 1 and (SpanFlag.SUPERSCRIPT in spans[-1].flags or _is_small_note(spans[-1], spans[-2])):
        text = text.removesuffix(spans[-1].text)
    return text


def _is_small_note(span: Span, before: Span) -> bool:
    return span.text.startswith("(") and span.size < SMALL * before.size


def _table_scale(table: Table, caption: str | None, above: list[Block]) -> float | None:
    """The multiple that is named in the table's corner, in a row of its own, in its caption, or just above it."""
    texts = [cell.text for row in table.rows[: table.header_rows] for cell in row.cells if cell.col == 0]
    for row in table.rows[table.header_rows : table.header_rows + 2]:
        filled = [cell.text for cell in row.cells if cell.text]
        texts += filled if len(filled) == 1 else ()
    texts.append(caption or "")
    for block in above[: -SCALE_REACH - 1 : -1]:
        if block.table_index is not None:
            break
        texts.append(block.text)
    return next(filter(None, map(read_scale, texts)), None)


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
