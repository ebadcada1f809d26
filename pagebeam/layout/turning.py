"""A page is laid out and assembled with its text upright. Its frame gives it as it is displayed."""

from copy import deepcopy

from pagebeam.records.frames import Page
from pagebeam.records.page import Block, Box, Cell, Row, Span, Table


def as_displayed(page: Page) -> Page:
    """Turns an assembled page in place."""
    return _turn_page(page, page.text_rotation // 90) if page.text_rotation else page


def upright(page: Page) -> Page:
    """A frame as it was assembled. The frame itself stays as it is."""
    return _turn_page(deepcopy(page), -page.text_rotation // 90 % 4) if page.text_rotation else page


def _turn_page(page: Page, turn: int) -> Page:
    """Its annotations always lie as it is displayed."""
    rows = [row for table in page.tables for row in table.rows]
    cells = [cell for row in rows for cell in row.cells]
    boxed: list[Span | Block | Table | Row | Cell] = [*page.spans, *page.blocks, *page.tables, *rows, *cells]
    for record in boxed:
        if record.bbox:
            record.bbox = turned_box(record.bbox, turn, page.width, page.height)
    if turn % 2:
        page.width, page.height = page.height, page.width
    return page


def turned_box(box: Box, turn: int, width: float, height: float) -> Box:
    """Where a box lies once its page, of this width and height, is given so many quarter turns clockwise."""
    x0, y0, x1, y1 = box
    if turn in (1, 2):
        x0, x1 = round(width - x1, 2), round(width - x0, 2)
    if turn in (2, 3):
        y0, y1 = round(height - y1, 2), round(height - y0, 2)
    return (y0, x0, y1, x1) if turn % 2 else (x0, y0, x1, y1)
