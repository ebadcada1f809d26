# cython: infer_types=True, auto_cpdef=True
"""Reading order: the drawing order where geometry allows it, and otherwise cuts along the page's white space."""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Rect
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, TextRow, add_row, block_of
from cython.cimports.pagebeam.text.boxes import x_overlap, y_overlap

_FLOW_GAP = cython.declare(float, 1.0)  # In ems: no other line fits in a narrower gap.
_SLACK = cython.declare(float, 2.0)  # In points: boxes may overlap by this much and still be apart.
_STEP = cython.declare(float, 10.0)  # In points: a change of margin or a gap that a reader notices.
_SIDE_WIDTH = cython.declare(float, 0.45)  # A side head is narrower than this share of the text beside it.
_SIDE_ROWS = 8
_MAX_CHECKED = 200  # Blocks. The check takes each pair in turn.
_MAX_DEPTH = 12  # Columns within columns. It keeps a staircase of text from taking quadratic time.
_MAX_COLUMNS = 32  # More than this is a grid, which is read row by row.
_TOP, _X0, _FIRST = attrgetter("top"), attrgetter("x0"), attrgetter("first")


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
    if _has_block_over_columns(ordered):
        return None
    for block in blocks:
        if block.first < 0:
            ordered.insert(_first_after(block, ordered, len(ordered)), block)
    return ordered


def cut_order(blocks: list[BlockCandidate], trusted: bool) -> list[BlockCandidate]:
    """The blocks as white space divides them. `trusted` lets their `first` and `last` choose between rival cuts."""
    ordered: list[BlockCandidate] = []
    _read(blocks, trusted, 0, ordered)
    return ordered


def _has_block_over_columns(ordered: list[BlockCandidate]) -> cython.bint:
    """Whether two columns widen at one height. What is above that is read first, however it is drawn."""
    last: BlockCandidate | None = None  # The first block under the previous widening.
    for index in range(1, len(ordered)):
        above = ordered[index - 1]
        if _widens(above, ordered[index]):
            if last is not None and abs(last.top - ordered[index].top) < _STEP:
                return True
            last = ordered[index]
    return False


def _widens(above: Rect, below: Rect) -> cython.bint:
    """Whether, after white space, a column widens on both sides, as text does under its authors' names."""
    return min(above.x0 - below.x0, below.x1 - above.x1, below.top - above.bottom) > _STEP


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


def _read(blocks: list[BlockCandidate], trusted: cython.bint, depth: cython.int, ordered: list[BlockCandidate]) -> None:
    for section in _sections(_cut(blocks, into_columns=False), trusted):
        if len(section) == 1:
            ordered.append(section[0])
        elif depth < _MAX_DEPTH and len(columns := _cut(section, into_columns=True)) > 1:
            _read_columns(columns, trusted, depth + 1, ordered)
        else:
            _read_overlapping(section, trusted, depth, ordered)


def _read_columns(
    columns: list[list[BlockCandidate]], trusted: cython.bint, depth: cython.int, ordered: list[BlockCandidate]
) -> None:
    """Read one after another, but put each of the first column's side heads before the text beside it."""
    main: list[BlockCandidate] = []
    for column in columns[1:]:
        _read(column, trusted, depth, main)
    if _are_side_heads(columns[0], main):
        at = -1
        for head in sorted(columns[0], key=_TOP):
            at = max(at + 1, _first_after(head, main, len(main)))
            main.insert(at, head)
    else:
        _read(columns[0], trusted, depth, ordered)
    ordered += main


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


def _read_overlapping(
    blocks: list[BlockCandidate], trusted: cython.bint, depth: cython.int, ordered: list[BlockCandidate]
) -> None:
    """Read blocks that no straight cut divides. Often a picture is in the way, which has no text to put in order."""
    texts = [block for block in blocks if block.first >= 0]
    if len(texts) < len(blocks):
        ordered.extend([block for block in blocks if block.first < 0])
        _read(texts, trusted, depth + 1, ordered)
    else:
        ordered.extend(sorted(blocks, key=_FIRST if trusted else _TOP))


def _cut(blocks: list[BlockCandidate], into_columns: cython.bint) -> list[list[BlockCandidate]]:
    """Cut wherever white space runs right through: from top to bottom for columns, or side to side for bands."""
    block: BlockCandidate
    groups: list[list[BlockCandidate]] = []
    reach: float = 0
    for block in sorted(blocks, key=_X0 if into_columns else _TOP):
        start: float = block.x0 if into_columns else block.top
        end: float = block.x1 if into_columns else block.bottom
        if not groups or start > reach - _SLACK:
            groups.append([])
            reach = end
        groups[-1].append(block)
        reach = max(reach, end)
    return groups


def _sections(bands: list[list[BlockCandidate]], trusted: cython.bint) -> list[list[BlockCandidate]]:
    """Join again the bands that are slices of the same columns."""
    sections: list[list[BlockCandidate]] = []
    start: cython.int = 0
    while start < len(bands):
        end = _gutter_end(bands, start)
        if not [band for band in bands[start:end] if len(band) > 1]:  # Nothing stands side by side.
            sections += bands[start:end]
        elif trusted:
            sections += _drawn_together(bands[start:end])
        else:
            sections.append([block for band in bands[start:end] for block in band])
        start = end
    return sections


@cython.cfunc
def _gutter_end(bands: list[list[BlockCandidate]], start: cython.int) -> cython.int:
    """The end of the run of bands through which a gutter passes."""
    end: cython.int = start + 1
    if (
        end < len(bands)
        and len(bands[start]) == len(bands[end]) == 1
        and x_overlap(bands[start][0], bands[end][0]) > _SLACK
    ):
        return end
    inked = _ink([], bands[start])
    while end < len(bands) and len(inked) <= _MAX_COLUMNS:
        wider = _ink(inked, bands[end])
        if len(wider) == 1 or (len(wider) == len(inked) and all(map(_widens, inked, wider))):
            break
        inked = wider
        end += 1
    return end


@cython.cfunc
def _ink(inked: list[Rect], band: list[BlockCandidate]) -> list[Rect]:
    """The covered stretches of the page's width, once this band is added, each as low as its lowest block."""
    merged: list[Rect] = []
    box: Rect
    for box in sorted(inked + band, key=_X0):
        if merged and box.x0 <= merged[-1].x1 - _SLACK:
            last: Rect = merged[-1]
            last.x1, last.top, last.bottom = max(last.x1, box.x1), max(last.top, box.top), max(last.bottom, box.bottom)
        else:
            merged.append(Rect(box.x0, box.top, box.x1, box.bottom))
    return merged


def _drawn_together(bands: list[list[BlockCandidate]]) -> list[list[BlockCandidate]]:
    """Join the bands, except where the file draws all that is above, and then goes on in another column below."""
    nexts: list[BlockCandidate | None] = []  # For each band, from the last up: the first-drawn text in it or under it.
    first: BlockCandidate | None = None
    for band in reversed(bands):
        for block in band:
            if block.first >= 0 and (first is None or block.first < first.first):
                first = block
        nexts.append(first)
    sections: list[list[BlockCandidate]] = []
    last: BlockCandidate | None = None
    for band in bands:
        first = nexts.pop()
        if last is None or first is None or (first.first > last.last and x_overlap(first, last) < 0):
            sections.append([])
        sections[-1] += band
        for block in band:
            if block.first >= 0 and (last is None or block.last > last.last):
                last = block
    return sections
