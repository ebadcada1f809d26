# cython: infer_types=True, auto_cpdef=True
"""Names the paragraphs that are captions, code, formulas or footnotes."""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Word
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle, TextRow, is_display
from cython.cimports.pagebeam.text.boxes import x_overlap
from cython.cimports.pagebeam.text.markers import has_code_symbols, is_caption

from pagebeam.records.page import BlockKind
from pagebeam.text.markers import NOTE

_PARAGRAPH, _FORMULA, _CODE = BlockKind.PARAGRAPH, BlockKind.FORMULA, BlockKind.CODE
_CAPTION, _FOOTNOTE = BlockKind.CAPTION, BlockKind.FOOTNOTE
_NOTE_SIZE = cython.declare(float, 0.95)  # Footnotes are smaller than this share of the body's size,
_NOTE_ZONE = cython.declare(float, 0.4)  # and start below this share of the page's height.
_TITLE_SIZE = cython.declare(float, 12.5)  # Points. Listings are smaller, unless all the text is as large.
_MAX_INDENT = cython.declare(float, 120)
_PROSE_LENGTH = 80  # Characters. Anything shorter may be a footer.
_LOWEST_BLOCKS = 16  # So many are enough to show that a note has text under it.


def name_kinds(blocks: list[BlockCandidate], body: BodyStyle, page_height: float) -> list[BlockCandidate]:
    """Give the paragraphs their kinds, headings and lists apart, and move footnotes to the end."""
    for block in blocks:
        if block.kind is _PARAGRAPH:
            if is_display(block.rows[0]):
                block.kind = _FORMULA
            elif is_caption(block.text):
                block.kind = _CAPTION
            elif _is_code(block, body):
                block.kind = _CODE
    blocks = _with_notes_last(blocks, body, page_height)
    for block in blocks:
        if block.kind is _CODE:
            block.text = _code_text(block)
    return blocks


def _is_code(block: BlockCandidate, body: BodyStyle) -> cython.bint:
    row: TextRow = block.rows[0]
    is_large = row.size > body.tolerance * body.size and (row.bold or row.size > _TITLE_SIZE)
    if is_large and len(block.rows) <= 2:  # A title.
        return False
    for row in block.rows:
        if row.turn or not (row.mono or (block.rows[0].mono and row.text.isdigit())):
            return False
    return not body.typewritten or has_code_symbols(block.text)


def _code_text(block: BlockCandidate) -> str:
    """The rows with their indents and blank lines, as they were typed."""
    lines: list[str] = []
    above: TextRow = block.rows[0]
    step = 1.6 * above.size
    for at in range(1, len(block.rows)):
        step = min(step, block.rows[at].baseline - block.rows[at - 1].baseline)
    margin = block.x1
    for row in block.rows:
        if len(row.words) > _is_numbered(row):
            margin = min(margin, row.words[_is_numbered(row)].x0)
    for row in block.rows:
        if row.baseline - above.baseline > 1.6 * step:
            lines.append("")
        lines.append(row.text if row.mirrored else _typed(row.words[_is_numbered(row) :], margin))
        above = row
    return "\n".join(lines)


def _is_numbered(row: TextRow) -> cython.bint:
    """Whether the row opens with a line's number, which is in a font of its own and is not code."""
    first: Word = row.words[0]
    return not first.style.mono and first.text.isdigit()


def _typed(words: list[Word], margin: float) -> str:
    pieces: list[str] = []
    for word in words:
        pitch: float = max((word.x1 - word.x0) / len(word.text), 0.4 * word.style.size, 0.1)
        least: float = word.spaced and len(pieces) > 0
        spaces = cython.cast(cython.int, max(least, min((word.x0 - margin) / pitch + 0.5, _MAX_INDENT)))
        pieces.append(" " * spaces + word.text)
        margin = word.x1
    return "".join(pieces)


def _with_notes_last(blocks: list[BlockCandidate], body: BodyStyle, page_height: float) -> list[BlockCandidate]:
    """Footnotes are small, have no larger text under them, and the first in a column opens with a mark."""
    small = _NOTE_SIZE * body.size
    openers = {block for block in blocks if block.top > _NOTE_ZONE * page_height and _opens_note(block, small)}
    if not openers:
        return blocks
    larger = [block for block in blocks if not _is_small(block, small)]
    larger = sorted(larger, key=attrgetter("bottom"))[-_LOWEST_BLOCKS:]
    main: list[BlockCandidate] = []
    notes: list[BlockCandidate] = []
    in_notes = False
    for block in blocks:
        follows_note = in_notes and _is_small(block, small) and block.top > notes[-1].top
        in_notes = follows_note or (block in openers and _is_lowest(block, larger))
        if in_notes:
            if main and _runs_into(main[-1], block, small):
                main[-1].kind = _FOOTNOTE
                notes.append(main.pop())
            block.kind = _FOOTNOTE
        (notes if in_notes else main).append(block)
    return main + notes


def _runs_into(rest: BlockCandidate, note: BlockCandidate, small: float) -> cython.bint:
    """Whether a block just above a note is the rest of one from an earlier column."""
    return _is_small(rest, small) and len(rest.rows) > 1 and 0 < note.top - rest.bottom < 0.6 * small


def _is_small(block: BlockCandidate, small: float) -> cython.bint:
    return (block.kind is _PARAGRAPH or block.kind is _CODE) and block.rows[0].size < small


def _opens_note(block: BlockCandidate, small: float) -> cython.bint:
    if not _is_small(block, small) or len(block.text) < 6 or block.rows[0].bold:
        return False
    return block.rows[0].words[0].script > 0 or NOTE.match(block.text) is not None


def _is_lowest(block: BlockCandidate, larger: list[BlockCandidate]) -> cython.bint:
    """Whether no prose in larger type lies under it."""
    under = [other for other in larger if other.top > block.top and x_overlap(other, block) > 0]
    return max([len(other.text) for other in under], default=0) < _PROSE_LENGTH
