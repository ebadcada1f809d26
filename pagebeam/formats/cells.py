# cython: infer_types=True
"""Tables as one row for each cell, with what a query needs to understand the cell on its own."""

from collections import deque
from collections.abc import Callable
from typing import Any, ClassVar

import cython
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
_STRUCK, _SUPERSCRIPT, _HEADING = SpanFlag.STRUCK, SpanFlag.SUPERSCRIPT, BlockKind.HEADING


def _old_number(row: dict[str, Any]) -> Number:
    """What a cell's text shows by itself, since a row that is migrated comes without its table."""
    return (None if row["is_header_row"] else read_number(row["text"])) or Number({}, None, None, None)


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
            if block.kind is _HEADING:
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
        headers: dict[int, list[str]] = self._headers
        spans, first_row = page.spans, self._rows_before
        document_id, page_index, page_number = page.document_id, page.page_index, page.page_number
        table_id, caption, heading, scale = self._table_id, self._caption, self._heading, self._scale
        for row in table.rows:
            cells: list[CellRow] = []
            for cell in row.cells:
                text, col = cell.text, cell.col
                header = headers.get(col, [])
                number = read_number(_live_text(cell, spans)) if _has_digit(text) and not cell.is_header_row else None
                listed = CellRow(
                    document_id,
                    uri,
                    page_index,
                    page_number,
                    table_id,
                    first_row + cell.row,
                    col,
                    cell.rowspan,
                    cell.colspan,
                    cell.is_header_row,
                    text,
                    header,
                    labels.get(cell.row),
                    caption,
                    heading,
                    cell.bbox,
                    _confidence(cell.spans, spans),
                    number.value if number else None,
                    _unit(number, header) if number else None,
                    scales.get(col) or scale,
                    table.confidence,
                )
                cells.append(listed)
                if number and number.mark:
                    self._marks.see_cell(table_id, col, number.mark)
                elif number and number.value is None:
                    part.waiting.append((listed, number))
            if row.continued_from_prev and len(before) >= len(cells) > 0:
                _join_row(before, cells)
                first_row -= 1
            else:
                part.rows += cells
        self._rows_before = first_row + len(table.rows)
        self._held.append(part)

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


def _join_row(before: list[CellRow], rest: list[CellRow]) -> None:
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


@cython.cfunc
def _has_digit(text: str) -> cython.bint:
    for char in text:  # noqa: SIM110 - A loop compiles to C.
        if char.isdecimal():
            return True
    return False


@cython.cfunc
def _confidence(indices: list[int], spans: list[Span]) -> float:
    lowest: float = 1.0
    for index in indices:
        confidence: float = spans[index].confidence
        lowest = min(lowest, confidence)
    return lowest


@cython.cfunc
def _unit(number: Number, header: list[str]) -> str | None:
    return number.unit or (unit_of_label(header[-1]) if header else None)


@cython.cfunc
def _live_text(cell: Cell, page_spans: list[Span]) -> str:
    """A cell's text without what is struck out, or a footnote's mark such as "(2)" that only its small type shows."""
    text, spans = cell.text, [page_spans[index] for index in cell.spans]
    if [span for span in spans if _STRUCK in span.flags]:
        text = without_struck(text, marks_of(text, cell.spans, page_spans))
    if len(spans) > 1 and (_SUPERSCRIPT in spans[-1].flags or _is_small_note(spans[-1], spans[-2])):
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
    captions = [index for index in _near(blocks, position) if blocks[index].kind is BlockKind.CAPTION]
    for index in sorted(captions, key=lambda near: _gap(blocks[near], table)):
        caption = blocks[index]
        if not any(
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
