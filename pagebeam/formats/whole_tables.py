"""Tables with their continuations joined, as CSV, HTML or pandas."""

import csv
import io
import os
import re
from collections.abc import Callable
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

from pagebeam.formats.cells import CellRow
from pagebeam.formats.encoders import DocumentContext, cell_rows
from pagebeam.records.frames import Footer, Frame

# What a spreadsheet would run, such as `-A1` or `+1-555-0100`. `-1,200.5` is not.
_FORMULA = re.compile(r"\s*(?:[=@].|[-+].*[^\W\d]|[-+].*[\d)] ?[-+*/^] ?[\d(])", re.DOTALL)


def spreadsheet_text(text: str) -> str:
    """The text, after a `'` if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


class WholeTable:
    """One table, over however many pages. `cells` are its rows of the `cells` table."""

    def __init__(self, cells: list[CellRow]) -> None:
        self.cells = cells
        self.id = cells[0].table_id
        self.caption = cells[-1].caption
        self.heading = cells[0].heading
        self.page_numbers = sorted({cell.page_number for cell in cells})
        self._width = max(cell.col + cell.colspan for cell in cells)

    @property
    def columns(self) -> list[str] | None:
        """Each column's headers from the top, joined by ` / `; None if the table has no header."""
        names = [""] * self._width
        for cell in self.cells:
            if not cell.is_header_row:  # A continuation may repeat the header.
                break
            for col in range(cell.col, cell.col + cell.colspan):
                names[col] = " / ".join(filter(None, [names[col], cell.text]))
        return names if self.cells[0].is_header_row else None

    @property
    def rows(self) -> list[list[str]]:
        """The texts below the header. A merged cell stands in each of its rows, and in its first column."""
        return self._grid(lambda cell: cell.text, "")

    def to_pandas(self, *, numbers: bool = False) -> Any:
        """A DataFrame of the texts as printed. With `numbers`, a column of only numbers and blanks has floats."""
        try:
            import pandas
        except ImportError:
            raise ImportError("to_pandas needs pandas: pip install pandas") from None
        frame = pandas.DataFrame(self.rows, columns=range(self._width))
        for col, values in enumerate(zip(*self._grid(lambda cell: cell.value, None), strict=True) if numbers else ()):
            unread = [text for text, value in zip(frame[col], values, strict=True) if value is None]
            if len(unread) < len(values) and not any(map(str.isalnum, "".join(unread))):
                frame[col] = pandas.Series(values, dtype=float)
        return frame.set_axis(self.columns or frame.columns, axis="columns")

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """The table as CSV, also saved to `path` if one is given. Text that looks like a formula gets a leading `'`."""
        lines = [*filter(None, [self.columns]), *self.rows]
        csv.writer(file := io.StringIO(), lineterminator="\n").writerows(map(spreadsheet_text, line) for line in lines)
        if path is not None:
            Path(path).write_text(file.getvalue(), encoding="utf-8")
        return file.getvalue()

    def __repr__(self) -> str:
        return f"WholeTable({self.id!r}, {len(self.rows)} rows, {self._width} columns)"

    def _repr_html_(self) -> str:
        lines = [*(("th", names) for names in filter(None, [self.columns])), *(("td", row) for row in self.rows)]
        rows = ("".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) for tag, texts in lines)
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'

    def _grid(self, content: Callable[[CellRow], Any], blank: Any) -> list[list[Any]]:
        grid: dict[int, list[Any]] = {}
        for cell in self.cells:
            for row in () if cell.is_header_row else range(cell.row, cell.row + cell.rowspan):
                grid.setdefault(row, [blank] * self._width)[cell.col] = content(cell)
        return [grid[row] for row in sorted(grid)]


def whole_tables(cells: list[CellRow]) -> list[WholeTable]:
    return [WholeTable(list(same)) for _, same in groupby(cells, key=lambda cell: cell.table_id)]


def csv_tables(context: DocumentContext) -> Callable[[Frame], bytes]:
    """An encoder of a document's tables, each followed by a blank line. The latest waits, in case it continues."""
    cells, waiting = cell_rows(context), list[CellRow]()

    def encode(frame: Frame) -> bytes:
        waiting.extend(cells(frame))
        if not waiting or not (isinstance(frame, Footer) or waiting[0].table_id != waiting[-1].table_id):
            return b""
        ended = whole_tables(waiting)
        waiting[:] = [] if isinstance(frame, Footer) else ended.pop().cells
        return "".join(f"{table.to_csv()}\n" for table in ended).encode()

    return encode
