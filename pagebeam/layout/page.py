"""Lays out one page: from what is drawn on it to spans, blocks and tables."""

import cython
from cython.cimports.pagebeam.content.items import Line
from cython.cimports.pagebeam.layout.parts import Body, Part, Row, mirror, part_at
from cython.cimports.pagebeam.layout.spans import Display, add_spans, page_box
from cython.cimports.pagebeam.layout.text import line_text
from msgspec import Struct

from pagebeam.content.page import PageContent
from pagebeam.layout.body import find_body
from pagebeam.layout.chapters import name_chapter_labels
from pagebeam.layout.edges import find_edges
from pagebeam.layout.figures import find_figures
from pagebeam.layout.headings import likeliest_heading, name_headings
from pagebeam.layout.hints import Hints, Looks
from pagebeam.layout.kinds import name_parts
from pagebeam.layout.lines import build_lines
from pagebeam.layout.lists import add_drawn_bullets, name_lists
from pagebeam.layout.margins import split_margins
from pagebeam.layout.numbering import split_line_numbers
from pagebeam.layout.order import build_flows, cut_order, drawn_order
from pagebeam.layout.paragraphs import split_paragraphs
from pagebeam.layout.rows import build_rows, is_right_to_left
from pagebeam.layout.tags import Tags
from pagebeam.layout.underscores import spell_underscores
from pagebeam.layout.watermarks import split_watermarks
from pagebeam.records.page import Block, BlockKind, Span, Table
from pagebeam.tables.find import find_tables
from pagebeam.tables.grid import Grid
from pagebeam.tables.records import table_record, table_text

_HEADING, _TABLE = BlockKind.HEADING, BlockKind.TABLE


class Layout(Struct):
    """A page's share of its frame, and what assembly needs to finish it."""

    spans: list[Span]
    blocks: list[Block]
    tables: list[Table]
    hints: Hints


def lay_out(content: PageContent, page_index: int) -> Layout:
    """Put each word in one span, each span in one block, and the blocks in reading order."""
    spell_underscores(content)
    watermarks, lines = split_watermarks(build_lines(content.words), content)
    mirrored: cython.bint = is_right_to_left(lines)
    grids, loose = find_tables(content, lines)
    numbering, loose = split_line_numbers(loose, mirrored)
    rows, trusted = build_rows(loose, mirrored)
    add_drawn_bullets(rows, content)
    body: Body = find_body(rows, lines)
    parts = _parts(content, rows, [_table_part(grid, mirrored) for grid in grids], body, trusted, mirrored)

    edges = find_edges(parts, body, content.height)
    layout = Layout([], [], [], Hints(edges, len(parts) > len(edges), {}, likeliest_heading(parts, body)))
    display: Display = Display(content)
    part: Part
    for part in parts + numbering:
        if part.kind is _HEADING:
            layout.hints.headings[len(layout.blocks)] = _looks(part)
        if part.is_label:
            layout.hints.labels.append(len(layout.blocks))
        if mirrored:
            mirror(part)
        block = _table_block(part.grid, layout, display, page_index) if part.grid else _block(part, layout, display)
        _add_block(block, layout, display)
    line: Line
    for line in watermarks:
        spans = add_spans(layout.spans, line.words, display)
        _add_block(Block(BlockKind.WATERMARK, line_text(line.words), page_box(line, display), spans), layout, display)
    return layout


@cython.cfunc
def _parts(
    content: PageContent, rows: list[Row], tables: list[Part], body: Body, trusted: bool, mirrored: bool
) -> list[Part]:
    """The page's parts, named and in reading order. `trusted` says that the drawing order may be a reader's."""
    headers, rows, footers = split_margins(rows, tables, body, content)
    figures, rows = find_figures(content, rows, tables, body, mirrored)
    flows = build_flows(rows) + tables + figures
    tags = Tags(content)  # The cells of a table make the tree far slower to read, so pages with one do without.
    ordered = drawn_order(flows) if trusted else None
    if ordered is None and not tables and tags.rank(flows):
        ordered, trusted = drawn_order(flows), True
    if ordered is None:
        ordered = cut_order(flows, trusted)
    parts = name_parts(split_paragraphs(ordered, body), body, content.height)
    if name_headings(parts, body, content) and not tables:
        tags.name_headings(parts)
    name_chapter_labels(parts, body)
    name_lists(parts)
    return [*headers, *parts, *footers]


@cython.cfunc
def _table_part(grid: Grid, mirrored: cython.bint) -> Part:
    part = part_at(grid, _TABLE, grid.order)
    part.grid = grid
    if mirrored:
        mirror(part)
    return part


@cython.cfunc
def _looks(heading: Part) -> Looks:
    row: Row = heading.rows[0]
    return Looks(int(2 * row.size + 0.5) / 2, row.bold, heading.text.isupper(), not row.style.italic)


@cython.cfunc
def _block(part: Part, layout: Layout, display: Display) -> Block:
    spans: list[Span] = layout.spans
    indices: list[int] = []
    row: Row
    for row in part.rows:
        text = None if row.marked else row.text  # Its bullet may stand for a drawn one.
        indices.extend(add_spans(spans, row.words[::-1] if row.mirrored else row.words, display, text))
    return Block(part.kind, part.text, page_box(part, display), indices, part.level or None)


@cython.cfunc
def _table_block(grid: Grid, layout: Layout, display: Display, page_index: int) -> Block:
    first, number = len(layout.spans), len(layout.tables)
    table = table_record(grid, display, layout.spans, page_index, number)
    layout.tables.append(table)
    indices = list(range(first, len(layout.spans)))
    return Block(_TABLE, table_text(table), table.bbox, indices, table_index=number)


@cython.cfunc
def _add_block(block: Block, layout: Layout, display: Display) -> None:
    if display.lowest_confidence < 1:
        block.confidence, display.lowest_confidence = display.lowest_confidence, 1.0
    layout.blocks.append(block)
