"""Reading order: the drawing order where geometry allows it, and otherwise cuts along the page's white space."""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Rect
from cython.cimports.pagebeam.layout.parts import Part, Row, add_row, part_of, x_overlap, y_overlap

_FLOW_GAP = cython.declare(float, 1.0)  # In ems: no other line fits in a narrower gap.
_SLACK = cython.declare(float, 2.0)  # In points: boxes may overlap by this much and still be apart.
_STEP = cython.declare(float, 10.0)  # In points: a change of margin or a gap that a reader notices.
_SIDE_WIDTH = cython.declare(float, 0.45)  # A side head is narrower than this share of the text beside it.
_SIDE_ROWS = 8
_MAX_CHECKED = 200  # Parts. The check takes each pair in turn.
_MAX_DEPTH = 12  # Columns within columns. It keeps a staircase of text from taking quadratic time.
_MAX_COLUMNS = 32  # More than this is a grid, which is read row by row.
_TOP, _X0, _FIRST = attrgetter("top"), attrgetter("x0"), attrgetter("first")


def build_flows(rows: list[Row]) -> list[Part]:
    """Group rows that are drawn in turn and lie one under another. No reading parts those."""
    flows: list[Part] = []
    above: Row
    row: Row
    index: cython.Py_ssize_t
    for index in range(len(rows)):
        above, row = rows[index - 1], rows[index]
        if index and _flows_on(above, row):
            add_row(flows[-1], row)
        else:
            flows.append(part_of(row))
    return flows


@cython.cfunc
def _flows_on(above: Row, row: Row) -> cython.bint:
    reach = _FLOW_GAP * min(above.size, row.size)
    if above.turn or row.turn:
        return above.turn == row.turn and min(x_overlap(above, row), y_overlap(above, row)) > -reach
    return row.baseline > above.baseline and row.top - above.bottom < reach and x_overlap(above, row) > 0


def drawn_order(parts: list[Part]) -> list[Part] | None:
    """The parts as they are drawn, unless geometry objects: something is drawn after what is under or right of it."""
    if len(parts) > _MAX_CHECKED:
        return None
    ordered: list[Part] = sorted([part for part in parts if part.first >= 0], key=_FIRST)
    index: cython.Py_ssize_t
    for index in range(len(ordered)):
        if _first_after(ordered[index], ordered, index) < index:
            return None
    if _has_block_over_columns(ordered):
        return None
    for part in parts:
        if part.first < 0:
            ordered.insert(_first_after(part, ordered, len(ordered)), part)
    return ordered


def cut_order(parts: list[Part], trusted: bool) -> list[Part]:
    """The parts as white space divides them. `trusted` lets their `first` and `last` choose between rival cuts."""
    ordered: list[Part] = []
    _read(parts, trusted, 0, ordered)
    return ordered


@cython.cfunc
def _has_block_over_columns(ordered: list[Part]) -> cython.bint:
    """Whether two columns widen at one height. What is above that is read first, however it is drawn."""
    above: Part
    last: Part | None = None  # The first part under the previous widening.
    index: cython.Py_ssize_t
    for index in range(1, len(ordered)):
        above = ordered[index - 1]
        if _widens(above, ordered[index]):
            if last is not None and abs(last.top - ordered[index].top) < _STEP:
                return True
            last = ordered[index]
    return False


@cython.cfunc
def _widens(above: Rect, below: Rect) -> cython.bint:
    """Whether, after white space, a column widens on both sides, as text does under its authors' names."""
    return min(above.x0 - below.x0, below.x1 - above.x1, below.top - above.bottom) > _STEP


@cython.cfunc
def _first_after(part: Part, others: list[Part], count: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Which of the first few others is the first that a reader must come to after this part. Else their count."""
    index: cython.Py_ssize_t
    for index in range(count):
        other: Part = others[index]
        if x_overlap(part, other) > _SLACK:
            if part.top + _SLACK < other.top and part.bottom < other.bottom:
                return index
        elif y_overlap(part, other) > _SLACK and part.x0 < other.x0:
            return index
    return count


@cython.cfunc
def _read(parts: list[Part], trusted: cython.bint, depth: cython.int, ordered: list[Part]) -> None:
    for section in _sections(_cut(parts, into_columns=False), trusted):
        if len(section) == 1:
            ordered.append(section[0])
        elif depth < _MAX_DEPTH and len(columns := _cut(section, into_columns=True)) > 1:
            _read_columns(columns, trusted, depth + 1, ordered)
        else:
            _read_tangle(section, trusted, depth, ordered)


@cython.cfunc
def _read_columns(columns: list[list[Part]], trusted: cython.bint, depth: cython.int, ordered: list[Part]) -> None:
    """Read one after another, but put each of the first column's side heads before the text beside it."""
    main: list[Part] = []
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


@cython.cfunc
def _are_side_heads(heads: list[Part], main: list[Part]) -> cython.bint:
    """Whether these are narrow and short, and most start level with a part of the main text."""
    if len(heads) + len(main) > _MAX_CHECKED:
        return False
    widest: float = max([part.x1 - part.x0 for part in main])
    level: cython.Py_ssize_t = 0
    for head in heads:
        if head.x1 - head.x0 > _SIDE_WIDTH * widest or len(head.rows) > _SIDE_ROWS:
            return False
        level += min([abs(part.top - head.top) for part in main]) < 2 * _SLACK
    return 2 * level > len(heads)


@cython.cfunc
def _read_tangle(parts: list[Part], trusted: cython.bint, depth: cython.int, ordered: list[Part]) -> None:
    """Read parts that no straight cut divides. Often a picture is in the way, which has no text to put in order."""
    texts = [part for part in parts if part.first >= 0]
    if len(texts) < len(parts):
        ordered.extend([part for part in parts if part.first < 0])
        _read(texts, trusted, depth + 1, ordered)
    else:
        ordered.extend(sorted(parts, key=_FIRST if trusted else _TOP))


@cython.cfunc
def _cut(parts: list[Part], into_columns: cython.bint) -> list[list[Part]]:
    """Cut wherever white space runs right through: from top to bottom for columns, or side to side for bands."""
    groups: list[list[Part]] = []
    reach: float = 0
    part: Part
    for part in sorted(parts, key=_X0 if into_columns else _TOP):
        start: float = part.x0 if into_columns else part.top
        end: float = part.x1 if into_columns else part.bottom
        if not groups or start > reach - _SLACK:
            groups.append([])
            reach = end
        groups[-1].append(part)
        reach = max(reach, end)
    return groups


@cython.cfunc
def _sections(bands: list[list[Part]], trusted: cython.bint) -> list[list[Part]]:
    """Join again the bands that are slices of the same columns."""
    sections: list[list[Part]] = []
    start: cython.Py_ssize_t = 0
    while start < len(bands):
        end = _gutter_end(bands, start)
        if not [band for band in bands[start:end] if len(band) > 1]:  # Nothing stands side by side.
            sections += bands[start:end]
        elif trusted:
            sections += _drawn_together(bands[start:end])
        else:
            sections.append([part for band in bands[start:end] for part in band])
        start = end
    return sections


@cython.cfunc
def _gutter_end(bands: list[list[Part]], start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The end of the run of bands through which a gutter passes."""
    end: cython.Py_ssize_t = start + 1
    if (
        end < len(bands)
        and len(bands[start]) == len(bands[end]) == 1
        and x_overlap(bands[start][0], bands[end][0]) > _SLACK
    ):
        return end
    inked = _ink([], bands[start])
    while end < len(bands) and len(inked) <= _MAX_COLUMNS:
        wider = _ink(inked, bands[end])
        if len(wider) == 1 or _all_widen(inked, wider):
            break
        inked = wider
        end += 1
    return end


@cython.cfunc
def _all_widen(above: list[Rect], below: list[Rect]) -> cython.bint:
    index: cython.Py_ssize_t
    for index in range(min(len(above), len(below))):
        if not _widens(above[index], below[index]):
            return False
    return len(above) == len(below)


@cython.cfunc
def _ink(inked: list[Rect], band: list[Part]) -> list[Rect]:
    """The stretches of the page's width that are covered, once this band is added, each at its lowest part's height."""
    merged: list[Rect] = []
    box: Rect
    for box in sorted(inked + band, key=_X0):
        if merged and box.x0 <= merged[-1].x1 - _SLACK:
            last: Rect = merged[-1]
            last.x1, last.top, last.bottom = max(last.x1, box.x1), max(last.top, box.top), max(last.bottom, box.bottom)
        else:
            merged.append(Rect(box.x0, box.top, box.x1, box.bottom))
    return merged


@cython.cfunc
def _drawn_together(bands: list[list[Part]]) -> list[list[Part]]:
    """Join the bands, except where the file draws all that is above, and then goes on in another column below."""
    nexts: list[Part | None] = []  # For each band, from the last up: the first-drawn text in it or under it.
    part: Part
    first: Part | None = None
    for band in reversed(bands):
        for part in band:
            if part.first >= 0 and (first is None or part.first < first.first):
                first = part
        nexts.append(first)
    sections: list[list[Part]] = []
    last: Part | None = None
    for band in bands:
        first = nexts.pop()
        if last is None or first is None or (first.first > last.last and x_overlap(first, last) < 0):
            sections.append([])
        sections[-1] += band
        for part in band:
            if part.first >= 0 and (last is None or part.last > last.last):
                last = part
    return sections
