"""A table as a spreadsheet takes it from the clipboard: as HTML, which keeps merged cells, and as plain text."""

import csv
import io
import re
from html import escape

from pagebeam.formats.inline import CONTROLS
from pagebeam.formats.whole_tables import spreadsheet_text
from pagebeam.records.page import Cell, Table
from pagebeam.tables.numbers import read_number

# Calc reads the first and Excel the second. Without them 007 becomes 7, and a long account number is rounded.
_AS_TEXT = r''' sdnum="1033;0;@" style="mso-number-format:'\@'"'''
_TELEPHONE = re.compile(r"\+[\d ]{8,}")


def table_html(table: Table) -> str:
    rows = ("".join(map(_cell_html, row.cells)) for row in table.rows)
    return f'<meta charset="utf-8"><table>{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def table_text(table: Table) -> str:
    """Rows of tab-separated cells. A merged cell stands at its first place, and leaves its others empty."""
    width = max((cell.col + cell.colspan for row in table.rows for cell in row.cells), default=0)
    writer = csv.writer(file := io.StringIO(), delimiter="\t", lineterminator="\n")
    for row in table.rows:
        texts = {cell.col: _text(cell) for cell in row.cells}
        writer.writerow(texts.get(col, "") for col in range(width))
    return file.getvalue()


def _cell_html(cell: Cell) -> str:
    tag = "th" if cell.is_header_row else "td"
    spans = [f" {name}={count}" for name, count in (("rowspan", cell.rowspan), ("colspan", cell.colspan)) if count > 1]
    text = _text(cell)
    is_number = read_number(text) is not None and not _TELEPHONE.fullmatch(text)
    return f"<{tag}{''.join(spans)}{'' if is_number or not text else _AS_TEXT}>{escape(text)}</{tag}>"


def _text(cell: Cell) -> str:
    """On one line, since a tab or a line break would start another cell."""
    return spreadsheet_text(" ".join(CONTROLS.sub(" ", cell.text).split()))
