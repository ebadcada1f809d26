# cython: infer_types=True, auto_cpdef=True
"""Picks the blocks at a page's top and bottom, which assembly compares with those of other pages."""

import cython
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle, is_tabular
from cython.cimports.pagebeam.text.boxes import y_overlap
from cython.cimports.pagebeam.text.markers import has_amount, has_leader, is_aside

from pagebeam.layout.hints import RunningCandidate
from pagebeam.records.page import BlockKind

_MARGIN = cython.declare(cython.double, 0.15)  # The share of the page, from its edge, within which text may repeat.
_RIM = cython.declare(cython.double, 0.08)  # A block that starts so near the edge may reach further in.
_NEARBY = cython.declare(cython.double, 0.2)  # Blocks further in are too far to matter.
_ROW_GAP = cython.declare(cython.double, 1.5)  # In ems. With less, a line of cells may be a row of the table beside it.
_MAX_BLOCKS = cython.declare(cython.int, 6)  # At each end of the page.
_MAX_ROWS = cython.declare(cython.int, 3)  # In each block.
_FIGURE, _HEADER, _FOOTER = BlockKind.FIGURE, BlockKind.HEADER, BlockKind.FOOTER
_NEVER_RUNNING = (BlockKind.TABLE, BlockKind.CAPTION, BlockKind.FORMULA)


def running_candidates(blocks: list[BlockCandidate], body: BodyStyle, height: float) -> list[RunningCandidate]:
    """The short blocks at the page's top and bottom, each side from the outside in."""
    return _edges(blocks, height, True, -1) + _edges(blocks, height, False, _floating_footer(blocks, body))


def _floating_footer(blocks: list[BlockCandidate], body: BodyStyle) -> int:
    """A printed web page's footer comes wherever its text ends, so a small or numeric last block may be one."""
    if len(blocks) < 2 or not blocks[-1].rows:
        return -1
    row = blocks[-1].rows[0]
    return len(blocks) - 1 if row.size < body.size or row.text.isdigit() else -1


def _edges(
    blocks: list[BlockCandidate], height: float, at_top: cython.bint, floating: cython.int
) -> list[RunningCandidate]:
    by_depth: list[tuple[float, int]] = []
    for index in range(len(blocks)):
        block = blocks[index]
        depth = block.top if at_top else height - block.bottom
        is_stamp = block.kind is _HEADER and block.rows[0].turn != 0  # It runs up the side, past the other blocks.
        if block.kind is not _FIGURE and not is_stamp and (depth < _NEARBY * height or index == floating):
            by_depth.append((depth, index))
    by_depth.sort()
    edges: list[RunningCandidate] = []
    for rank in range(min(len(by_depth), _MAX_BLOCKS)):
        depth, at = by_depth[rank]
        block = blocks[at]
        inner = depth + block.bottom - block.top
        in_margin = inner < _MARGIN * height or (rank == 0 and depth < _RIM * height)
        if len(block.rows) > _MAX_ROWS or block.kind in _NEVER_RUNNING or not (in_margin or (rank == 0 and not at_top)):
            break
        if has_leader(block.rows[0].text):
            break
        inward = at + 1 if at_top else at - 1
        clear, tabular = True, _is_of_table(block, blocks[inward] if 0 <= inward < len(blocks) else None)
        if rank + 1 < len(by_depth):
            next_depth, next_index = by_depth[rank + 1]
            row, following = block.rows[0], blocks[next_index]
            in_table = is_tabular(row) and (not following.rows or is_tabular(following.rows[0]))
            clear = next_depth - inner > (_ROW_GAP if in_table else 0) * row.size
        edges.append(RunningCandidate(at, at_top, int(depth), in_margin, clear, block.doubtful, tabular))
    return edges


def _is_of_table(block: BlockCandidate, neighbour: BlockCandidate | None) -> cython.bint:
    """Whether a block that its own page took for body has an amount, is in brackets, or touches a table."""
    if block.kind is _HEADER or block.kind is _FOOTER:
        return False
    if neighbour is not None and neighbour.grid and -y_overlap(neighbour, block) < block.rows[0].size:
        return True
    return (block.text[0] == "(" and is_aside(block.text)) or has_amount(block.text)
