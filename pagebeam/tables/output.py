# cython: infer_types=True, auto_cpdef=True
"""Turns a grid into the table of a page's frame."""

import re

import cython
from cython.cimports.pagebeam.content.writing_systems import is_rtl
from cython.cimports.pagebeam.tables.grid import Grid, GridCell
from cython.cimports.pagebeam.tables.phrases import Phrase, is_currency
from cython.cimports.pagebeam.text.joining import join_lines, line_text
from cython.cimports.pagebeam.text.spans import PageTransform, add_spans, box_on_page, indices_from, page_box

from pagebeam.records.page import Cell, DetectionMethod, Row, Span, Table
from pagebeam.tables.confidence import confidence

_LEADER = re.compile(r"(?<![. ])(?: ?\.){4,}$|^(?: ?\.){4,}$")


def table_record(grid: Grid, transform: PageTransform, spans: list[Span], page_index: int, number: int) -> Table:
    """The record of the page's table `number`. Its cells' spans are appended to `spans`."""
    cell: GridCell
    xs: list[float] = grid.xs
    ys: list[float] = grid.ys
    cells: list[list[Cell]] = [[] for _ in range(len(ys) - 1)]
    leftwards = _reads_leftwards(grid)
    for cell in sorted(grid.cells, key=_from_the_right) if leftwards else grid.cells:
        first = len(spans)
        text = _cell_text(cell.phrases, spans, transform) if cell.phrases else ""
        row, col = cell.row, cell.col
        box = box_on_page(xs[col], ys[row], xs[col + cell.colspan], ys[row + cell.rowspan], transform)
        if leftwards:
            col = len(xs) - 1 - col - cell.colspan
        is_header = row < grid.header_rows
        cells[row].append(Cell(text, box, row, col, indices_from(first, spans), cell.rowspan, cell.colspan, is_header))
    rows = [
        Row(cells[row], box_on_page(grid.x0, ys[row], grid.x1, ys[row + 1], transform), row < grid.header_rows)
        for row in range(len(cells))
    ]
    method = DetectionMethod.LINE_BASED if grid.ruled else DetectionMethod.BORDERLESS
    method = DetectionMethod.TAGGED if grid.tagged else method
    box = page_box(grid, transform)
    return Table(f"table_{number}", page_index, box, rows, method, grid.header_rows, confidence=confidence(grid))


def _reads_leftwards(grid: Grid) -> cython.bint:
    """Whether most of a table's words are Arabic or Hebrew, so that its first column is on the right."""
    balance = 0
    for cell in grid.cells:
        if cell.phrases and not cell.lead.is_numeric:
            balance += 1 if is_rtl(ord(cell.lead.opening[0])) else -1
    return balance > 0


def _from_the_right(cell: GridCell) -> tuple[int, int]:
    return cell.row, -cell.col


def _cell_text(phrases: list[Phrase], spans: list[Span], transform: PageTransform) -> str:
    """A cell's lines as one text. Their spans are appended to `spans`."""
    lines: list[str] = []
    for phrase in phrases:
        text = line_text(phrase.words)
        add_spans(spans, phrase.words, transform, text)
        lines.append(_tidy(text, phrase))
    return lines[0] if len(lines) == 1 else join_lines(lines)


def _tidy(text: str, phrase: Phrase) -> str:
    """A phrase's text without leader dots, and with a number's signs next to it."""
    if text[-1] == "." and text.endswith((". .", "..")):
        text = _LEADER.sub("", text)
    return _close_up(text) if phrase.is_numeric and len(phrase.words) > 1 else text


def _close_up(number: str) -> str:
    """Makes "$(1,200)" of "$ (1,200 )", while "3 - 5" stays."""
    whole = ""
    is_prefix = True
    for part in number.split(" "):
        if part:
            whole += part if is_prefix or whole[-1] == "(" or part[0] in ")%" else " " + part
            for char in part:
                is_prefix = is_prefix and (char in "(-−–+" or is_currency(char))
    return whole


def table_text(table: Table) -> str:
    """A table as plain text: a line for each row, with tabs between its cells."""
    return "\n".join(["\t".join([cell.text for cell in row.cells]) for row in table.rows])
