"""Pages as plain text."""

import cython
from msgspec.structs import replace

from pagebeam.records.frames import Page
from pagebeam.records.page import Block, BlockKind
from pagebeam.text.joining import join_lines

_PARAGRAPH = BlockKind.PARAGRAPH
_PROSE = (_PARAGRAPH, BlockKind.LIST)
_FLOATS = {BlockKind.FIGURE, BlockKind.TABLE, BlockKind.CAPTION}
_LINE_GAP = 14  # Points. Halves this near wrap round the figure that came between them.
_PROSE_LENGTH = 40  # Characters. Anything shorter may be a label or a title.
_WITH_HEADERS = frozenset(BlockKind) - {BlockKind.WATERMARK}
_BODY = _WITH_HEADERS - {BlockKind.HEADER, BlockKind.FOOTER}


def shown_blocks(page: Page, keep_headers: bool) -> list[Block]:
    """The blocks that have text for a reader: no watermarks, and running headers and footers only on request."""
    kinds = _WITH_HEADERS if keep_headers else _BODY
    return [block for block in page.blocks if block.text and block.kind in kinds]


def passages(page: Page, keep_headers: bool) -> list[Block]:
    """The shown blocks, with a paragraph that a column's end or an inset figure cut in mid-sentence made whole again.

    The figures, tables and captions that stood between its halves come after it.
    """
    whole: list[Block] = []
    last: cython.Py_ssize_t = -1  # Where the latest block is that is not one of those.
    for block in shown_blocks(page, keep_headers):
        if block.kind is _PARAGRAPH and last >= 0 and _runs_on(whole[last], block, last + 1 < len(whole)):
            whole[last] = replace(whole[last], text=join_lines([whole[last].text, block.text]), bbox=block.bbox)
        else:
            last = last if block.kind in _FLOATS else len(whole)
            whole.append(block)
    return whole


@cython.cfunc
def _runs_on(before: Block, block: Block, interrupted: cython.bint) -> cython.bint:
    head: str = before.text
    tail: str = block.text
    if tail[0].isupper() or not tail[0].isalpha() or not (head[-1].isalpha() or head[-1] in "-,，、،"):
        return False
    if not tail[0].islower() and len(head) < _PROSE_LENGTH:  # A script without capitals tells less.
        return False
    return before.kind in _PROSE and block.bbox[3] > before.bbox[1] + (-_LINE_GAP if interrupted else 1)


def page_text(page: Page, keep_headers: bool) -> str:
    """The page's blocks with a blank line between them, and no newline at the end."""
    return "\n\n".join([block.text for block in passages(page, keep_headers)])
