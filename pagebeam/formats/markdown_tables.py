# cython: infer_types=True
"""A table in Markdown: with pipes, or in HTML if it has merged cells. Its parts on several pages make one table."""

import cython
from cython.cimports.pagebeam.formats.marks import Mark, marks_of, moved, without_emphasis
from msgspec.structs import replace

from pagebeam.formats.inline import html_inline, inline
from pagebeam.records.page import Cell, Row, Span, Table

# So many rows are looked at before the form is chosen. A longer table is written as it comes, in the same form.
_ROWS_HELD = 2000

_MarkedRow = list[tuple[Cell, list[Mark]]]


class TableWriter:
    """Writes one table. Each method returns whole lines."""

    def __init__(self, table: Table, spans: list[Span]) -> None:
        self._header = table.rows[: table.header_rows]
        self._width = _width(table)
        self._continued = table.continued
        self._rows = [_marked(row, spans) for row in table.rows]
        self._is_html: bool | None = None  # None until the first line is written.

    def goes_on_in(self, table: Table) -> bool:
        return self._continued and table.continued_from_prev and _width(table) <= self._width

    def add(self, table: Table, spans: list[Span]) -> str:
        self._continued = table.continued
        for row in self._new_header_rows(table) + table.rows[table.header_rows :]:
            marked = _marked(row, spans)
            if row.continued_from_prev and self._rows and _shape(marked) == _shape(self._rows[-1]):
                marked = [_joined(*first, *rest) for first, rest in zip(self._rows.pop(), marked, strict=True)]
            self._rows.append(marked)
        return self._write(len(self._rows) - 1) if len(self._rows) > _ROWS_HELD else ""  # The last may run on.

    def close(self) -> str:
        return self._write(len(self._rows)) + ("</table>\n" if self._is_html else "")

    def _new_header_rows(self, table: Table) -> list[Row]:
        """What a later part's header says that the first did not, such as another year, stays."""
        header, known = table.rows[: table.header_rows], list(map(_texts, self._header))
        new = [row for row in header if _texts(row) not in known]
        return header if new and any(cell.rowspan > 1 for row in header for cell in row.cells) else new

    def _write(self, count: int) -> str:
        rows, self._rows, is_first = self._rows[:count], self._rows[count:], self._is_html is None
        if is_first:
            self._is_html = any(map(_has_merged_cell, rows))
        if self._is_html:
            return "<table>\n" * is_first + "".join(map(_html_row, rows))
        lines = [_pipe_row(row, self._width) for row in rows]
        if is_first:
            if not self._header:
                lines.insert(0, _pipe_row([], self._width))
            lines.insert(1, "|" + " --- |" * self._width + "\n")
        return "".join(lines)


def _width(table: Table) -> int:
    return max([cell.col + cell.colspan for row in table.rows for cell in row.cells[-1:]], default=1)


def _has_merged_cell(row: _MarkedRow) -> bool:
    return True in [cell.rowspan != 1 or cell.colspan != 1 for cell, _ in row]


def _texts(row: Row) -> list[tuple[int, str]]:
    return [(cell.col, cell.text) for cell in row.cells if cell.text]


def _shape(row: _MarkedRow) -> list[tuple[int, int, int]]:
    return [(cell.col, cell.colspan, cell.rowspan) for cell, _ in row]


@cython.cfunc
def _marked(row: Row, spans: list[Span]) -> _MarkedRow:
    marked = [(cell, marks_of(cell.text, cell.spans, spans) if spans and cell.text else []) for cell in row.cells]
    return [(cell, without_emphasis(marks)) for cell, marks in marked] if row.is_header else marked


def _joined(cell: Cell, marks: list[Mark], rest: Cell, rest_marks: list[Mark]) -> tuple[Cell, list[Mark]]:
    return replace(cell, text=f"{cell.text} {rest.text}"), marks + moved(rest_marks, len(cell.text) + 1)


@cython.cfunc
def _pipe_row(row: _MarkedRow, width: int) -> str:
    texts = [""] * width
    for cell, marks in row:
        texts[cell.col] = cell.text and inline(cell.text, marks)
    return f"| {' | '.join(texts)} |\n"


def _html_row(row: _MarkedRow) -> str:
    parts = ["<tr>"]
    for cell, marks in row:
        tag: str = "th" if cell.is_header_row else "td"
        rows: str = f' rowspan="{cell.rowspan}"' if cell.rowspan != 1 else ""
        columns: str = f' colspan="{cell.colspan}"' if cell.colspan != 1 else ""
        parts.append(f"<{tag}{rows}{columns}>{cell.text and html_inline(cell.text, marks)}</{tag}>")
    return "".join(parts) + "</tr>\n"
