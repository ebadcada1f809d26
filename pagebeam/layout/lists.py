# cython: infer_types=True, auto_cpdef=True
"""Finds list items and their depths."""

import cython
from cython.cimports.pagebeam.content.items import Shape
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, TextRow

from pagebeam.content.page import PageContent
from pagebeam.records.page import BlockKind

_PARAGRAPH, _LIST = BlockKind.PARAGRAPH, BlockKind.LIST
_MAX_LEVEL = 6
_MAX_DOTS = 300  # A page with more is a plot or a map.
_DOT_POINTS = cython.declare(float, 12.0)
# Lengths are in ems.
_SMALLEST_DOT = cython.declare(float, 0.2)
_LARGEST_DOT = cython.declare(float, 0.55)  # A legend's swatch or a check box is larger.
_DOT_GAP = cython.declare(float, 2.0)
_LEAST_INDENT = cython.declare(float, 0.8)  # Marks that are set flush right differ by less.
_MOST_INDENT = cython.declare(float, 8.0)  # Further right is another column.


def add_drawn_bullets(rows: list[TextRow], content: PageContent) -> None:
    """Open with a bullet each row that has a dot drawn before it, which is how browsers print lists."""
    dot: Shape
    dots: list[Shape] = []
    for shapes in (content.curves, content.fills):
        for dot in shapes:
            width = dot.x1 - dot.x0
            if width < _DOT_POINTS and abs(dot.bottom - dot.top - width) < 0.2 * width:
                dots.append(dot)
    if len(dots) > _MAX_DOTS:
        return
    for row in rows:
        for dot in dots:
            start = -dot.x1 if row.mirrored else dot.x0
            size = dot.x1 - dot.x0
            beside = row.top < dot.top and dot.bottom < row.bottom and size < row.x0 - start < _DOT_GAP * row.size
            if beside and _SMALLEST_DOT < size / row.size < _LARGEST_DOT:
                row.x0, row.text, row.marked = start, f"• {row.text}", True
                break


def name_lists(blocks: list[BlockCandidate]) -> None:
    """Mark list items. Each is one level deeper than the last item whose mark is further left."""
    open_items: list[BlockCandidate] = []
    for block in blocks:
        em: float = block.rows[0].size if block.rows else 0.0
        if block.kind is _PARAGRAPH and block.rows[0].marked:
            while open_items and not _is_inside(block, open_items[-1], em):
                open_items.pop()
            open_items.append(block)
            block.kind, block.level = _LIST, min(len(open_items), _MAX_LEVEL)
        elif open_items and not _is_inside(block, open_items[0], em):
            open_items.clear()


def _is_inside(block: BlockCandidate, item: BlockCandidate, em: float) -> cython.bint:
    start: float = block.rows[0].x0 if block.rows else block.x0
    return _LEAST_INDENT * em < start - item.rows[0].x0 < _MOST_INDENT * em and block.top > item.top
