# cython: infer_types=True, auto_cpdef=True
"""Lays out one page: from what is drawn on it to spans, blocks and tables."""

import cython
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle, TextRow, block_at
from cython.cimports.pagebeam.text.boxes import mirror
from cython.cimports.pagebeam.text.joining import line_text
from cython.cimports.pagebeam.text.spans import PageTransform, add_spans, indices_from, page_box
from msgspec import Struct

from pagebeam.content.bidi import note_surroundings
from pagebeam.content.page import PageContent
from pagebeam.layout.block_kinds import name_kinds
from pagebeam.layout.body_style import find_body
from pagebeam.layout.chapter_labels import name_chapter_labels
from pagebeam.layout.classifier import Classifier, trained
from pagebeam.layout.features import Features
from pagebeam.layout.figures import find_figures
from pagebeam.layout.hints import HeadingStyle, Hints
from pagebeam.layout.line_numbers import numbers_footer, split_line_numbers
from pagebeam.layout.lists import add_drawn_bullets, name_lists
from pagebeam.layout.paragraphs import split_paragraphs
from pagebeam.layout.printed_contents import contents_entries
from pagebeam.layout.reading_order import build_flows, cut_order, drawn_order
from pagebeam.layout.running_candidates import running_candidates
from pagebeam.layout.running_text import split_margins
from pagebeam.layout.scored_kinds import name_scored_kinds
from pagebeam.layout.structure_tags import StructureTags
from pagebeam.layout.text_rows import build_rows, is_right_to_left
from pagebeam.layout.watermarks import split_watermarks
from pagebeam.records.page import Block, BlockKind, Span, Table
from pagebeam.tables.detection import find_tables
from pagebeam.tables.grid import Grid
from pagebeam.tables.output import table_record, table_text
from pagebeam.text.underscores import spell_underscores

_HEADING, _TABLE = BlockKind.HEADING, BlockKind.TABLE
_STAMP_WORDS = 3  # A stamp or a name has no more.
_LONGEST_ACRONYM = 4  # A heading such as FAQ is in capitals whatever its style.


class Layout(Struct):
    """A page's share of its frame, and what assembly needs to finish it."""

    spans: list[Span]
    blocks: list[Block]
    tables: list[Table]
    hints: Hints
    candidates: list[BlockCandidate]  # What the first of the blocks were made from, in the same order.


def lay_out(content: PageContent, page_index: int, classifier: Classifier | None = None) -> Layout:
    """Put each word in one span, each span in one block, and the blocks in reading order."""
    spell_underscores(content)
    watermarks, words = split_watermarks(content)
    line_numbers, lines = split_line_numbers(words, content.width)
    mirrored: cython.bint = is_right_to_left(lines)
    note_surroundings(lines, mirrored)
    grids, loose = find_tables(content, lines)
    rows: list[TextRow]
    rows, in_order = build_rows(loose, mirrored)
    add_drawn_bullets(rows, content)
    body: BodyStyle = find_body(rows, lines)
    tables = [_table_candidate(grid, mirrored) for grid in grids]
    features, classifier = Features(rows, body, content), classifier or trained()
    headers, rows, footers = split_margins(rows, tables, features, classifier)
    figures, rows = find_figures(content, rows, tables, body, mirrored)
    tags = None if tables else StructureTags(content)  # The cells of a table make the tree far slower to read.
    flows = build_flows(rows) + tables + figures
    ordered = drawn_order(flows) if in_order else None
    if ordered is None and tags and tags.rank(flows):
        ordered = drawn_order(flows)

    blocks = name_kinds(split_paragraphs(ordered or cut_order(flows), body), body, content.height)
    if name_scored_kinds(blocks, features, classifier, page_index == 0) and tags:
        tags.name_headings(blocks)
    name_chapter_labels(blocks, body)
    name_lists(blocks)
    blocks = headers + blocks + footers

    edges = running_candidates(blocks, body, content.height)
    layout = Layout([], [], [], Hints(edges, len(blocks) > len(edges), {}), blocks)
    if True in [row.contents_entry for row in rows]:
        layout.hints.contents = contents_entries(blocks)
    transform: PageTransform = PageTransform(content)
    block: BlockCandidate
    for block in blocks + [numbers_footer(numbers, mirrored) for numbers in line_numbers]:
        if block.kind is _HEADING:
            layout.hints.headings[len(layout.blocks)] = _heading_style(block if block.title is None else block.title)
            if block.doubtful and block.text.count(" ") < _STAMP_WORDS:
                layout.hints.unsure.append(len(layout.blocks))
        if mirrored:
            mirror(block)
        _add_block(_record(block, layout, transform, page_index), layout, transform)
    for line in watermarks:
        first, text, box = len(layout.spans), line_text(line.words), page_box(line, transform)
        add_spans(layout.spans, line.words, transform)
        _add_block(Block(BlockKind.WATERMARK, text, box, indices_from(first, layout.spans)), layout, transform)
    return layout


def _table_candidate(grid: Grid, mirrored: cython.bint) -> BlockCandidate:
    block = block_at(grid, _TABLE, grid.order)
    block.grid = grid
    if mirrored:
        mirror(block)
    return block


def _heading_style(heading: BlockCandidate) -> HeadingStyle:
    row: TextRow = heading.rows[0]
    capitals = len(heading.text) > _LONGEST_ACRONYM and heading.text.isupper()
    return HeadingStyle(int(2 * row.size + 0.5) / 2, row.bold, capitals, not row.style.italic)


def _record(block: BlockCandidate, layout: Layout, transform: PageTransform, page_index: int) -> Block:
    if block.grid:
        return _table_block(block.grid, layout, transform, page_index)
    spans: list[Span] = layout.spans
    first = len(spans)
    for row in block.rows:
        text = None if row.marked else row.text  # Its bullet may stand for a drawn one.
        add_spans(spans, row.words[::-1] if row.mirrored else row.words, transform, text)
    return Block(block.kind, block.text, page_box(block, transform), indices_from(first, spans), block.level or None)


def _table_block(grid: Grid, layout: Layout, transform: PageTransform, page_index: int) -> Block:
    first, number = len(layout.spans), len(layout.tables)
    table = table_record(grid, transform, layout.spans, page_index, number)
    layout.tables.append(table)
    return Block(_TABLE, table_text(table), table.bbox, indices_from(first, layout.spans), table_index=number)


def _add_block(record: Block, layout: Layout, transform: PageTransform) -> None:
    if transform.lowest_confidence < 1:
        record.confidence, transform.lowest_confidence = transform.lowest_confidence, 1.0
    layout.blocks.append(record)
