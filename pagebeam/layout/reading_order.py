# cython: infer_types=True, auto_cpdef=True
"""Reading order: the drawing order where geometry allows it, and otherwise cuts along the page's white space."""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Rect
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, TextRow, add_row, block_of
from cython.cimports.pagebeam.text.boxes import x_overlap, y_overlap
from cython.cimports.pagebeam.text.sorting import left_edge, sorted_by, top_edge

_FLOW_GAP = cython.declare(float, 1.0)  # In ems: no other line fits in a narrower gap.
_SLACK = cython.declare(float, 2.0)  # In points: boxes may overlap by this much and still be apart.
_SIDE_WIDTH = cython.declare(float, 0.45)  # A side head is narrower than this share of the text beside it.
_SIDE_ROWS = 8
_MAX_CHECKED = 200  # Blocks. The check takes each pair in turn.
_MAX_DEPTH = 12  # Columns within columns. It keeps a staircase of text from taking quadratic time.
_MAX_COLUMNS = 32  # More than this is a grid, which is read row by row.
_FIRST = attrgetter("first")


def build_flows(rows: list[TextRow]) -> list[BlockCandidate]:
    """Group rows that are drawn in turn and lie one under another. No reading order separates those."""
    flows: list[BlockCandidate] = []
    for index in range(len(rows)):
        above, row = rows[index - 1], rows[index]
        if index and _flows_on(above, row):
            add_row(flows[-1], row)
        else:
            flows.append(block_of(row))
    return flows


def _flows_on(above: TextRow, row: TextRow) -> cython.bint:
    reach = _FLOW_GAP * min(above.size, row.size)
    if above.turn or row.turn:
        return above.turn == row.turn and min(x_overlap(above, row), y_overlap(above, row)) > -reach
    return row.baseline > above.baseline and row.top - above.bottom < reach and x_overlap(above, row) > 0


def drawn_order(blocks: list[BlockCandidate]) -> list[BlockCandidate] | None:
    """The blocks as they are drawn, unless geometry objects: something is drawn after what is under or right of it."""
    if len(blocks) > _MAX_CHECKED:
        return None
    ordered: list[BlockCandidate] = sorted([block for block in blocks if block.first >= 0], key=_FIRST)
    for index in range(len(ordered)):
        if _first_after(ordered[index], ordered, index) < index:
            return None
    for block in blocks:
        if block.first < 0:
            ordered.insert(_first_after(block, ordered, len(ordered)), block)
    return ordered


@cython.cfunc
def _first_after(block: BlockCandidate, others: list[BlockCandidate], count: cython.int) -> cython.int:
    """Which of the first few others is the first that a reader must come to after this block. Else their count."""
    for index in range(count):
        other: BlockCandidate = others[index]
        if x_overlap(block, other) > _SLACK:
            if block.top + _SLACK < other.top and block.bottom < other.bottom:
                return index
        elif y_overlap(block, other) > _SLACK and block.x0 < other.x0:
            return index
    return count


def cut_order(blocks: list[BlockCandidate], depth: cython.int = 0) -> list[BlockCandidate]:
    """The blocks as white space divides them."""
    ordered: list[BlockCandidate] = []
    for section in _sections(_cut(blocks, into_columns=False)):
        if len(section) == 1:
            ordered += section
        elif depth < _MAX_DEPTH and len(columns := _cut(section, into_columns=True)) > 1:
            ordered += _read_columns(columns, depth + 1)
        elif pictures := [block for block in section if block.first < 0]:  # They may be all that prevents a cut.
            ordered += pictures + cut_order([block for block in section if block.first >= 0], depth + 1)
        else:
            ordered += sorted(section, key=_FIRST)
    return ordered


def _read_columns(columns: list[list[BlockCandidate]], depth: cython.int) -> list[BlockCandidate]:
    """Read one after another, but put each of the first column's side heads before the text beside it."""
    main = [block for column in columns[1:] for block in cut_order(column, depth)]
    if not _are_side_heads(columns[0], main):
        return cut_order(columns[0], depth) + main
    at = -1
    for head in sorted_by(columns[0], top_edge):
        at = max(at + 1, _first_after(head, main, len(main)))
        main.insert(at, head)
    return main


def _are_side_heads(heads: list[BlockCandidate], main: list[BlockCandidate]) -> cython.bint:
    """Whether these are narrow and short, and most start level with a block of the main text."""
    if len(heads) + len(main) > _MAX_CHECKED:
        return False
    widest: float = max([block.x1 - block.x0 for block in main])
    level: cython.int = 0
    for head in heads:
        if head.x1 - head.x0 > _SIDE_WIDTH * widest or len(head.rows) > _SIDE_ROWS:
            return False
        level += min([abs(block.top - head.top) for block in main]) < 2 * _SLACK
    return 2 * level > len(heads)


def _cut(blocks: list[BlockCandidate], into_columns: cython.bint) -> list[list[BlockCandidate]]:
    """Cut wherever white space runs right through: from top to bottom for columns, or side to side for bands."""
    block: BlockCandidate
    groups: list[list[BlockCandidate]] = []
    reach: float = 0
    for block in sorted_by(blocks, left_edge if into_columns else top_edge):
        start: float = block.x0 if into_columns else block.top
        end: float = block.x1 if into_columns else block.bottom
        if not groups or start > reach - _SLACK:
            groups.append([])
            reach = end
        groups[-1].append(block)
        reach = max(reach, end)
    return groups


def _sections(bands: list[list[BlockCandidate]]) -> list[list[BlockCandidate]]:
    """Join again the bands that are slices of the same columns."""
    sections: list[list[BlockCandidate]] = []
    start: cython.int = 0
    while start < len(bands):
        end = _gutter_end(bands, start)
        if not [band for band in bands[start:end] if len(band) > 1]:  # Nothing stands side by side.
            sections += bands[start:end]
        else:
            sections.append([block for band in bands[start:end] for block in band])
        start = end
    return sections


@cython.cfunc
def _gutter_end(bands: list[list[BlockCandidate]], start: cython.int) -> cython.int:
    """The end of the run of bands through which a gutter passes."""
    end: cython.int = start + 1
    is_stacked = end < len(bands) and len(bands[start]) == len(bands[end]) == 1
    if is_stacked and x_overlap(bands[start][0], bands[end][0]) > _SLACK:
        return end
    inked = _ink([], bands[start])
    while end < len(bands) and len(inked) <= _MAX_COLUMNS:
        wider = _ink(inked, bands[end])
        if len(wider) == 1:
            break
        inked = wider
        end += 1
    return end


@cython.cfunc
def _ink(inked: list[Rect], band: list[BlockCandidate]) -> list[Rect]:
    """The covered stretches of the page's width, once this band is added."""
    merged: list[Rect] = []
    box: Rect
    for box in sorted_by(inked + band, left_edge):
        if merged and box.x0 <= merged[-1].x1 - _SLACK:
            merged[-1].x1 = max(merged[-1].x1, box.x1)
        else:
            merged.append(Rect(box.x0, box.top, box.x1, box.bottom))
    return merged
