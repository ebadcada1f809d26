"""Picks the blocks at a page's top and bottom, which assembly compares with those of other pages."""

import cython
from cython.cimports.pagebeam.layout.markers import has_leader
from cython.cimports.pagebeam.layout.parts import Body, Part, Row, is_tabular

from pagebeam.layout.hints import Edge
from pagebeam.records.page import BlockKind

_MARGIN = cython.declare(float, 0.15)  # The share of the page, from its edge, within which text may repeat.
_NEARBY = cython.declare(float, 0.2)  # Parts further in are too far to matter.
_CLEARANCE = cython.declare(float, 0.35)  # In ems, between running text and the body.
_ROW_GAP = cython.declare(float, 1.5)  # With less, a line of cells may be a row of the table beside it.
_MAX_PARTS = cython.declare(cython.Py_ssize_t, 6)  # At each end of the page.
_MAX_ROWS = cython.declare(cython.Py_ssize_t, 3)  # In each part.
_FIGURE = BlockKind.FIGURE
_NEVER_RUNNING = (BlockKind.TABLE, BlockKind.CAPTION, BlockKind.FORMULA)


def find_edges(parts: list[Part], body: Body, height: float) -> list[Edge]:
    """The short parts at the page's top and bottom, each side from the outside in."""
    return _edges(parts, height, True, -1) + _edges(parts, height, False, _floating_footer(parts, body))


@cython.cfunc
def _floating_footer(parts: list[Part], body: Body) -> cython.Py_ssize_t:
    """A printed web page's footer comes wherever its text ends, so the last part may be one, unless it is body text."""
    if len(parts) < 2 or not parts[-1].rows:
        return -1
    row: Row = parts[-1].rows[0]
    return len(parts) - 1 if row.size < body.size or row.text.isdigit() else -1


@cython.cfunc
def _edges(parts: list[Part], height: float, at_top: cython.bint, floating: cython.Py_ssize_t) -> list[Edge]:
    part: Part
    by_depth: list[tuple[float, int]] = []
    index: cython.Py_ssize_t
    for index in range(len(parts)):
        part = parts[index]
        depth: float = part.top if at_top else height - part.bottom
        if part.kind is not _FIGURE and (depth < _NEARBY * height or index == floating):
            by_depth.append((depth, index))
    by_depth.sort()
    edges: list[Edge] = []
    rank: cython.Py_ssize_t
    for rank in range(min(len(by_depth), _MAX_PARTS)):
        depth, index = by_depth[rank]
        part = parts[index]
        inner = depth + part.bottom - part.top
        in_margin = inner < _MARGIN * height
        if len(part.rows) > _MAX_ROWS or part.kind in _NEVER_RUNNING or not (in_margin or (rank == 0 and not at_top)):
            break
        if has_leader(part.rows[0].text):
            break
        clear = True
        if rank + 1 < len(by_depth):
            next_depth, next_index = by_depth[rank + 1]
            clear = _is_clear(part.rows[0], parts[next_index], next_depth - inner)
        edges.append(Edge(index, at_top, int(depth), in_margin, clear, part.doubtful))
    return edges


@cython.cfunc
def _is_clear(row: Row, following: Part, gap: float) -> cython.bint:
    in_table = is_tabular(row) and (not following.rows or is_tabular(following.rows[0]))
    return gap > (_ROW_GAP if in_table else _CLEARANCE) * row.size
