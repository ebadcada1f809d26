"""Names the paragraphs that are captions, code, formulas or footnotes."""

import re
from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Word
from cython.cimports.pagebeam.layout.markers import has_code_symbols, is_caption
from cython.cimports.pagebeam.layout.parts import Body, Part, Row, add_row, x_overlap, y_overlap

from pagebeam.layout.markers import NOTE
from pagebeam.records.page import BlockKind

_PARAGRAPH, _FORMULA, _CODE = BlockKind.PARAGRAPH, BlockKind.FORMULA, BlockKind.CODE
_FUNCTIONS = frozenset(
    {"sin", "cos", "tan", "log", "exp", "lim", "max", "min", "sup", "inf", "det", "arg", "and", "for"}
)
_OPERATOR = re.compile("[=<>\u2200-\u2211\u2213-\u2216\u221a-\u22ff]")  # Less those that serve as bullets.
_FORMULA_WORDS = cython.declare(cython.int, 2)  # The most plain words in a formula.
_NOTE_SIZE = cython.declare(float, 0.95)  # Footnotes are smaller than this share of the body's size,
_NOTE_ZONE = cython.declare(float, 0.4)  # and start below this share of the page's height.
_TITLE_SIZE = cython.declare(float, 12.5)  # Points. Listings are smaller, unless all the text is as large.
_MAX_INDENT = cython.declare(float, 120)
_PROSE_LENGTH = 80  # Characters. Anything shorter may be a footer.
_LOWEST_PARTS = 16  # So many are enough to show that a note has text under it.


def name_parts(parts: list[Part], body: Body, page_height: float) -> list[Part]:
    """Give the paragraphs their kinds, headings and lists apart, and move footnotes to the end."""
    named: list[Part] = []
    for part in parts:
        if part.kind is _PARAGRAPH:
            if is_caption(part.text):
                part.kind = BlockKind.CAPTION
            elif _is_code(part, body):
                part.kind, part.text = _CODE, _code_text(part)
            elif _is_formula(part):
                part.kind = _FORMULA
        if not (named and _join_formula(named[-1], part)):
            named.append(part)
    for part in named:
        if part.kind is _FORMULA:
            part.text = _formula_text(part)
    return _with_notes_last(named, body, page_height)


@cython.cfunc
def _is_code(part: Part, body: Body) -> cython.bint:
    row: Row = part.rows[0]
    is_large = row.size > body.tolerance * body.size and (row.bold or row.size > _TITLE_SIZE)
    if is_large and len(part.rows) <= 2:  # A title.
        return False
    for row in part.rows:
        if row.turn or not (row.mono or (part.rows[0].mono and row.text.isdigit())):
            return False
    return not body.typewritten or has_code_symbols(part.text)


@cython.cfunc
def _code_text(part: Part) -> str:
    """The rows with their indents and blank lines, as they were typed."""
    lines: list[str] = []
    row: Row
    above: Row = part.rows[0]
    step = 1.6 * above.size
    at: cython.Py_ssize_t
    for at in range(1, len(part.rows)):
        step = min(step, part.rows[at].baseline - part.rows[at - 1].baseline)
    margin = part.x1
    for row in part.rows:
        if len(row.words) > _is_numbered(row):
            margin = min(margin, row.words[_is_numbered(row)].x0)
    for row in part.rows:
        if row.baseline - above.baseline > 1.6 * step:
            lines.append("")
        lines.append(row.text if row.mirrored else _typed(row.words[_is_numbered(row) :], margin))
        above = row
    return "\n".join(lines)


@cython.cfunc
def _is_numbered(row: Row) -> cython.bint:
    """Whether the row opens with a line's number, which is in a font of its own and is not code."""
    first: Word = row.words[0]
    return not first.style.mono and first.text.isdigit()


@cython.cfunc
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


@cython.cfunc
def _is_formula(part: Part) -> cython.bint:
    return _is_symbolic(part) and _OPERATOR.search(part.text) is not None


@cython.cfunc
def _is_symbolic(part: Part) -> cython.bint:
    """Whether it has hardly any plain words."""
    plain: cython.int = 0
    count: cython.int = 0
    row: Row
    word: Word
    for row in part.rows:
        for word in row.words:
            count += 1
            if not word.script and _is_plain(word.text):
                plain += 1
                if plain > _FORMULA_WORDS:
                    return False
    return plain * 4 < count


@cython.cfunc
def _is_plain(text: str) -> cython.bint:
    if len(text) < 3 or not (text[0].isalpha() and text[1].isalpha() and text[2].isalpha()):
        return False
    return (len(text) > 3 and text[3].isalpha()) or text[:3] not in _FUNCTIONS


@cython.cfunc
def _join_formula(before: Part, part: Part) -> cython.bint:
    """Add a part to the one before it, if they are tiers of one formula."""
    if not (before.kind is _FORMULA or part.kind is _FORMULA):
        return False
    other: Part = part if before.kind is _FORMULA else before
    if other.kind is not _FORMULA and not (other.kind is _PARAGRAPH and _is_symbolic(other)):
        return False
    if y_overlap(before, part) < -0.6 * part.rows[0].size:
        return False
    for row in part.rows:
        add_row(before, row)
    before.kind = _FORMULA
    return True


@cython.cfunc
def _formula_text(part: Part) -> str:
    """The words as they were drawn, which is as they were typed, with scripts marked as in TeX."""
    pieces: list[str] = []
    script: cython.int = 0
    word: Word
    for word in sorted([word for row in part.rows for word in row.words], key=attrgetter("order")):
        if script and word.script != script:
            pieces.append("}")
        if word.script and word.script != script:
            pieces.append("^{" if word.script > 0 else "_{")
        elif word.spaced and pieces:
            pieces.append(" ")
        pieces.append(word.text)
        script = word.script
    return "".join(pieces) + ("}" if script else "")


@cython.cfunc
def _with_notes_last(parts: list[Part], body: Body, page_height: float) -> list[Part]:
    """Footnotes are small, have no larger text under them, and the first in a column opens with a mark."""
    small = _NOTE_SIZE * body.size
    openers = {part for part in parts if part.top > _NOTE_ZONE * page_height and _opens_note(part, small)}
    if not openers:
        return parts
    larger = sorted([part for part in parts if not _is_small(part, small)], key=attrgetter("bottom"))[-_LOWEST_PARTS:]
    main: list[Part] = []
    notes: list[Part] = []
    in_notes = False
    for part in parts:
        follows_note = in_notes and _is_small(part, small) and part.top > notes[-1].top
        in_notes = follows_note or (part in openers and _is_lowest(part, larger))
        if in_notes:
            if main and _runs_into(main[-1], part, small):
                main[-1].kind = BlockKind.FOOTNOTE
                notes.append(main.pop())
            part.kind = BlockKind.FOOTNOTE
        (notes if in_notes else main).append(part)
    return main + notes


@cython.cfunc
def _runs_into(rest: Part, note: Part, small: float) -> cython.bint:
    """Whether a part just above a note is the rest of one from an earlier column."""
    return _is_small(rest, small) and len(rest.rows) > 1 and 0 < note.top - rest.bottom < 0.6 * small


@cython.cfunc
def _is_small(part: Part, small: float) -> cython.bint:
    return (part.kind is _PARAGRAPH or part.kind is _CODE) and part.rows[0].size < small


@cython.cfunc
def _opens_note(part: Part, small: float) -> cython.bint:
    if not _is_small(part, small) or len(part.text) < 6 or part.rows[0].bold:
        return False
    return part.rows[0].words[0].script > 0 or NOTE.match(part.text) is not None


@cython.cfunc
def _is_lowest(part: Part, larger: list[Part]) -> cython.bint:
    """Whether no prose in larger type lies under it."""
    under = [other for other in larger if other.top > part.top and x_overlap(other, part) > 0]
    return max([len(other.text) for other in under], default=0) < _PROSE_LENGTH
