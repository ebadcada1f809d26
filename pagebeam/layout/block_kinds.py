# cython: infer_types=True, auto_cpdef=True
"""Names the paragraphs that are captions, code, formulas or footnotes.

To add a kind of block, add it to `BlockKind`, and give it a test in `_KINDS`, at the end of this file.
"""

import re
from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Style, Word
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle, TextRow, add_row, block_of
from cython.cimports.pagebeam.text.boxes import x_overlap, y_overlap
from cython.cimports.pagebeam.text.joining import join_lines
from cython.cimports.pagebeam.text.markers import has_code_symbols, is_caption

from pagebeam.formulas.style import DisplayStyle, FormulaStyle
from pagebeam.records.page import BlockKind
from pagebeam.text.markers import NOTE

_PARAGRAPH, _FORMULA, _CODE = BlockKind.PARAGRAPH, BlockKind.FORMULA, BlockKind.CODE
_FUNCTIONS = frozenset(
    {"sin", "cos", "tan", "log", "exp", "lim", "max", "min", "sup", "inf", "det", "arg", "and", "for"}
)
_OPERATOR = re.compile("[=<>\u2200-\u2211\u2213-\u2216\u221a-\u22ff]")  # Less those that serve as bullets.
_FORMULA_WORDS = cython.declare(cython.int, 2)  # The most plain words in a formula.
_NUMBERED_WORDS = cython.declare(cython.int, 4)  # A formula, and its number with brackets in another colour.
_NOTE_SIZE = cython.declare(float, 0.95)  # Footnotes are smaller than this share of the body's size,
_NOTE_ZONE = cython.declare(float, 0.4)  # and start below this share of the page's height.
_TITLE_SIZE = cython.declare(float, 12.5)  # Points. Listings are smaller, unless all the text is as large.
_MAX_INDENT = cython.declare(float, 120)
_PROSE_LENGTH = 80  # Characters. Anything shorter may be a footer.
_LOWEST_BLOCKS = 16  # So many are enough to show that a note has text under it.


def name_kinds(blocks: list[BlockCandidate], body: BodyStyle, page_height: float) -> list[BlockCandidate]:
    """Give the paragraphs their kinds, headings and lists apart, and move footnotes to the end."""
    named: list[BlockCandidate] = []
    for block in _with_displays_apart(blocks):
        if block.kind is _PARAGRAPH:
            for kind, test in _KINDS:
                if test(block, body):
                    block.kind = kind
                    break
        if not (named and _join_formula(named[-1], block)):
            named.append(block)
    for block in named:
        if block.kind is _FORMULA and not _has_display(block):
            block.text = _formula_text(block)
        elif block.kind is _CODE:
            block.text = _code_text(block)
    return _with_notes_last(named, body, page_height)


def _with_displays_apart(blocks: list[BlockCandidate]) -> list[BlockCandidate]:
    """The row of each displayed formula becomes a block."""
    parted: list[BlockCandidate] = []
    for block in blocks:
        if block.kind is not _PARAGRAPH or not _has_display(block):
            parted.append(block)
            continue
        parts: list[BlockCandidate] = []
        for row in block.rows:
            if parts and parts[-1].kind is _PARAGRAPH and not _is_display(row):
                add_row(parts[-1], row)
            else:
                parts.append(block_of(row))
                parts[-1].kind = _FORMULA if _is_display(row) else _PARAGRAPH
        for part in parts:
            part.text = join_lines([row.text for row in part.rows])
        parted += parts
    return parted


def _has_display(block: BlockCandidate) -> cython.bint:
    for row in block.rows:  # noqa: SIM110 - A loop compiles to C.
        if _is_display(row):
            return True
    return False


def _is_display(row: TextRow) -> cython.bint:
    """Whether it is a displayed formula, alone or with its number."""
    if len(row.words) > _NUMBERED_WORDS:
        return False
    for word in row.words:  # noqa: SIM110 - A loop compiles to C.
        if type(word.style) is DisplayStyle:
            return True
    return False


def _is_caption(block: BlockCandidate, body: BodyStyle) -> cython.bint:
    return is_caption(block.text)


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
        pieces.append(" " * spaces)
        pieces.append(word.text)
        margin = word.x1
    return "".join(pieces)


def _is_formula(block: BlockCandidate, body: BodyStyle) -> cython.bint:
    """Whether it looks like a formula that has no LaTeX, as one in a scan does."""
    return _is_symbolic(block) and _OPERATOR.search(block.text) is not None


def _is_symbolic(block: BlockCandidate) -> cython.bint:
    """Whether it has hardly any plain words."""
    plain: cython.int = 0
    count: cython.int = 0
    for row in block.rows:
        for word in row.words:
            count += 1
            if type(word.style) is not Style and isinstance(word.style, FormulaStyle):
                return False
            if not word.script and _is_plain(word.text):
                plain += 1
                if plain > _FORMULA_WORDS:
                    return False
    return plain * 4 < count


def _is_plain(text: str) -> cython.bint:
    if len(text) < 3 or not (text[0].isalpha() and text[1].isalpha() and text[2].isalpha()):
        return False
    return (len(text) > 3 and text[3].isalpha()) or text[:3] not in _FUNCTIONS


def _join_formula(before: BlockCandidate, block: BlockCandidate) -> cython.bint:
    """Add a block to the one before it, if they are tiers of one formula."""
    if not (before.kind is _FORMULA or block.kind is _FORMULA):
        return False
    if _has_display(before) or _has_display(block):
        return False
    other: BlockCandidate = block if before.kind is _FORMULA else before
    if other.kind is not _FORMULA and not (other.kind is _PARAGRAPH and _is_symbolic(other)):
        return False
    if y_overlap(before, block) < -0.6 * block.rows[0].size:
        return False
    for row in block.rows:
        add_row(before, row)
    before.kind = _FORMULA
    return True


def _formula_text(block: BlockCandidate) -> str:
    """The words as they were drawn, which is as they were typed, with scripts marked as in TeX."""
    pieces: list[str] = []
    script: cython.int = 0
    for word in sorted([word for row in block.rows for word in row.words], key=attrgetter("order")):
        if script and word.script != script:
            pieces.append("}")
        if word.script and word.script != script:
            pieces.append("^{" if word.script > 0 else "_{")
        elif word.spaced and pieces:
            pieces.append(" ")
        pieces.append(word.text)
        script = word.script
    return "".join(pieces) + ("}" if script else "")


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
                main[-1].kind = BlockKind.FOOTNOTE
                notes.append(main.pop())
            block.kind = BlockKind.FOOTNOTE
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


# A paragraph gets the first kind whose test it passes.
_KINDS = ((BlockKind.CAPTION, _is_caption), (_CODE, _is_code), (_FORMULA, _is_formula))
