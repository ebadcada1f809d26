# cython: infer_types=True, auto_cpdef=True
"""Divides rows that are in reading order into paragraphs."""

import cython
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.layout.blocks import (
    BlockCandidate,
    BodyStyle,
    TextRow,
    add_row,
    block_of,
    is_display,
    is_tabular,
    row_of,
)
from cython.cimports.pagebeam.text.boxes import x_overlap
from cython.cimports.pagebeam.text.joining import join_lines, line_text
from cython.cimports.pagebeam.text.markers import (
    caption_label_length,
    ends_sentence,
    has_leader,
    is_aside,
    is_caption,
    section_number,
)

from pagebeam.records.page import BlockKind
from pagebeam.text.markers import BULLET, CLAUSE

_PARAGRAPH = BlockKind.PARAGRAPH
# Lengths are in ems.
_EXTRA_LEADING = cython.declare(float, 0.25)  # More than this, over the usual step, is space between paragraphs.
_TALL_LINE = cython.declare(float, 0.8)  # What inline mathematics may add to the step within a sentence.
_TITLE_LEADING = cython.declare(float, 1.35)
_TITLE_SPACE = cython.declare(float, 0.7)  # What a centred title may have between its lines, over that.
_INDENT = cython.declare(float, 0.6)
_SPARE = cython.declare(float, 1.5)  # A line ends early if it has this much room beyond what the next word needs.
_LONG_WORD = cython.declare(float, 8.0)  # Longer ones can be broken, as can text without spaces.
_CODE_STEP = cython.declare(float, 4.2)  # Two blank lines.
_QUAD = cython.declare(float, 0.85)
_TAB = cython.declare(float, 2.0)
_SHORT_LINE = cython.declare(float, 19.0)  # Few columns of prose are narrower.
_TITLE_LINE = cython.declare(cython.int, 60)  # Characters.
_BEFORE_NUMBERS = frozenset({"fig.", "figs.", "eq.", "sect.", "sec.", "tab.", "no.", "p.", "pp.", "abb.", "art."})
_LABEL_WORDS = cython.declare(cython.int, 3)
_STREET_WORDS = cython.declare(cython.int, 4)
_YEAR_DIGITS = 4  # A title's line may have a year. With more digits it is a date, an address or a reference.
_NEIGHBOURS = cython.declare(cython.int, 2)  # Rows on each side that show where the column ends.


def split_paragraphs(flows: list[BlockCandidate], body: BodyStyle) -> list[BlockCandidate]:
    """The paragraphs of the flows, with the tables and figures in their places."""
    blocks: list[BlockCandidate] = []
    rows: list[TextRow] = []
    for flow in flows:
        if flow.kind is not _PARAGRAPH:
            blocks += _split(rows, body)
            blocks.append(flow)
            rows = []
        else:
            rows += flow.rows
    return blocks + _split(rows, body)


def _split(rows: list[TextRow], body: BodyStyle) -> list[BlockCandidate]:
    blocks: list[BlockCandidate] = []
    for index in range(len(rows)):
        row = rows[index]
        if index and _continues(blocks[-1], rows, index, body):
            add_row(blocks[-1], row)
        else:
            if title := _run_in_title(row):
                blocks.append(title)
            blocks.append(block_of(row))
    for block in blocks:
        if len(block.rows) > 1:
            block.text = join_lines([row.text for row in block.rows])
    return blocks


def _run_in_title(row: TextRow) -> BlockCandidate | None:
    """Split off bold words that open a paragraph, if they have a section's number, or a wide space and no stop."""
    last: Word = row.words[0]
    if row.bold or row.turn or row.mirrored or not last.style.bold:
        return None
    numbered = CLAUSE.match(last.text) is not None
    if not (numbered or last.text[0].isalpha()):
        return None
    count: cython.int = 1
    while count < len(row.words) and row.words[count].style.bold:
        count += 1
    if count + 3 > len(row.words):
        return None
    last = row.words[count - 1]
    following: Word = row.words[count]
    spaced = _QUAD * row.size < following.x0 - last.x1 < _TAB * row.size and last.text[-1].isalpha()
    if not (spaced or (numbered and count > 1 and last.text[-1] == ".")):
        return None
    line: Line = Line(row.words[:count], row.x0, row.top, last.x1, row.bottom, last.style)
    title: TextRow = row_of(line, False)
    title.text, title.bold = line_text(line.words), True
    row.words = row.words[count:]
    row.text, row.marked = line_text(row.words), False
    block = block_of(title)
    block.kind = BlockKind.HEADING
    return block


def _continues(block: BlockCandidate, rows: list[TextRow], index: cython.int, body: BodyStyle) -> cython.bint:
    above: TextRow = rows[index - 1]
    row: TextRow = rows[index]
    em = max(above.size, row.size)
    if above.turn or row.turn:
        return above.turn == row.turn and x_overlap(above, row) > -em
    step = row.baseline - above.baseline
    if step <= 0 or em > body.tolerance * body.tolerance * min(above.size, row.size):
        return False
    if is_display(above) or is_display(row):
        return False
    if block.rows[0].mono and _continues_code(above, row, body):
        return step < _CODE_STEP * em
    if len(block.rows) == 1 and _is_bare_label(above):
        return step < 2 * em
    if x_overlap(block, row) <= 0 or (is_tabular(above) and is_tabular(row)) or has_leader(above.text):
        return False

    room = _column_end(rows, index) - above.x1
    if _is_centred(above, row):
        room *= 2
    first: Word = row.words[0]
    wrapped = room < min(first.x1 - first.x0, _LONG_WORD * em) + _SPARE * em
    extra = step - _usual_step(block, em, body)
    if row.marked and _opens_item(block, above, row, wrapped):
        return False
    if row.text[0].isdigit() and ends_sentence(above.text) and CLAUSE.match(row.text):
        return False
    is_street = len(row.words) <= _STREET_WORDS and row.text[-1].isdigit() and row.text[0].isupper()
    if is_street and index + 1 < len(rows) and len(code := rows[index + 1].words[0].text) in (4, 5) and code.isdigit():
        return False  # A street with its house number, over a postcode.
    is_under_label = above.bold and not row.bold and len(above.words) <= _LABEL_WORDS
    if _is_mid_sentence(row) and not (ends_sentence(above.text) or is_under_label) and row.mono == above.mono:
        return extra < (_TALL_LINE if wrapped else _EXTRA_LEADING) * em
    is_title = row.style is above.style and em > body.tolerance * body.size and _is_centred(above, row)
    if extra > (_TITLE_SPACE if is_title else _EXTRA_LEADING) * em or above.contents_entry:
        return False
    in_sentence = wrapped and above.style is body.style and not (row.bold or row.mono or ends_sentence(above.text))
    if not in_sentence and _changes_style(above, row, wrapped):
        return False
    if row.text[0] == "(" and _is_centred(above, row) and is_aside(row.text):  # As "(In thousands)" is under a title.
        return False
    if _starts_afresh(block, above, row, body):
        return False
    if (row.bold and block.rows[0].bold) or em > body.tolerance * body.size:  # A title's lines may end early.
        return not (section_number(row.text) and section_number(block.rows[0].text))
    if not wrapped or (ends_sentence(above.text) and is_caption(row.text)):
        return False
    return _is_centred(above, row) or not _is_indented(block, rows, index)


def _is_mid_sentence(row: TextRow) -> cython.bint:
    """Whether it opens in lower case, and is not just an e-mail or web address."""
    return row.text[0].islower() and not (len(row.words) == 1 and ("@" in row.text or row.text.startswith("www.")))


def _starts_afresh(block: BlockCandidate, above: TextRow, row: TextRow, body: BodyStyle) -> cython.bint:
    """Whether it is the next of a form's fields, of an address's lines, or of the parts of a title page.

    Such lines are about as long as their neighbours, so they only look as if they wrap.
    """
    last = above.words[-1].text
    leads_on: cython.bint = last[-1] in "-–&/" or (last[0].islower() and last.isalpha())
    if _has_label(row) and _has_label(block.rows[0]) and (len(block.rows) == 1 or not leads_on):
        return not is_caption(block.rows[0].text)
    if leads_on or len(block.rows) > 2 or len(above.text) > _TITLE_LINE or is_caption(block.rows[0].text):
        return False
    if row.bold or row.size > body.tolerance * body.size:
        if last[-1] == "," or min(len(above.words), len(row.words)) < 2:
            return False
        return above.text.isupper() != row.text.isupper() or sum(map(str.isdigit, row.text)) > _YEAR_DIGITS
    if len(block.rows) > 1 or above.marked or above.x1 - above.x0 > _SHORT_LINE * above.size:
        return False
    for word in above.words:
        if len(word.text) > 3 and word.text[0].isalpha() and not word.text[0].isupper() and "@" not in word.text:
            return last.isdigit()  # Prose, or a script without capitals, unless it is a street with its number.
    return True


def _has_label(row: TextRow) -> cython.bint:
    """Whether it opens with a field's name and a colon."""
    for index in range(min(len(row.words), _LABEL_WORDS)):
        if row.words[index].text[-1] in ":：":
            return row.text[0].isalpha()
    return False


def _is_bare_label(row: TextRow) -> cython.bint:
    """Whether the row says no more than "Figure 3", so that its caption is on the next."""
    return len(row.words) <= 3 and caption_label_length(row.text) >= max(1, len(row.text) - 1)


def _continues_code(above: TextRow, row: TextRow, body: BodyStyle) -> cython.bint:
    if not (above.mono or above.text.isdigit()):
        return False
    return (row.mono and not body.typewritten) or _is_next_number(above, row)


def _is_next_number(above: TextRow, row: TextRow) -> cython.bint:
    number = row.words[0].text
    return len(number) < 6 and number.isdecimal() and above.words[0].text == str(int(number) - 1)


@cython.cfunc
def _column_end(rows: list[TextRow], index: cython.int) -> float:
    above: TextRow = rows[index - 1]
    end = above.x1
    for at in range(max(0, index - 1 - _NEIGHBOURS), min(len(rows), index + 1 + _NEIGHBOURS)):
        other = rows[at]
        # A wider neighbour beyond a gap may be a title or a paragraph that spans several columns.
        rows_away: float = at - index + 1
        near: cython.bint = abs(other.baseline - above.baseline) < (1.6 * abs(rows_away) + 0.5) * above.size
        if at == index or (near and x_overlap(other, above) > 0):
            end = max(end, other.x1)
    return end


@cython.cfunc
def _usual_step(block: BlockCandidate, em: float, body: BodyStyle) -> float:
    if len(block.rows) > 1:
        return max(em, (block.rows[-1].baseline - block.rows[0].baseline) / (len(block.rows) - 1))
    return em * (max(body.leading, _TITLE_LEADING) if em > body.tolerance * body.size else body.leading)


def _is_centred(above: TextRow, row: TextRow) -> cython.bint:
    left, right = row.x0 - above.x0, above.x1 - row.x1
    return abs(left) > _INDENT * row.size and abs(left - right) < _INDENT * row.size


def _opens_item(block: BlockCandidate, above: TextRow, row: TextRow, wrapped: cython.bint) -> cython.bint:
    """Whether a mark is a list's, and not a number or a dash with which a wrapped line happens to begin."""
    has_ended = ends_sentence(above.text) and above.words[-1].text.lstrip("(").lower() not in _BEFORE_NUMBERS
    if not wrapped or has_ended or row.widest_gap > 0 or block.rows[0].marked:
        return True
    return row.text[0] not in "-–−*o" and BULLET.match(row.text) is not None


def _changes_style(above: TextRow, row: TextRow, wrapped: cython.bint) -> cython.bint:
    """Whether the style changes exactly at the line's end, as after a heading and unlike emphasis."""
    last: Word = above.words[-1]
    first: Word = row.words[0]
    if last.style is first.style:
        return False
    if above.bold != row.bold:
        return last.style.bold != first.style.bold or not wrapped
    uniform = above.words[0].style is last.style and row.words[-1].style is first.style
    return uniform and (
        above.style.color != row.style.color or (last.style.font != first.style.font and first.text[0].isupper())
    )


def _is_indented(block: BlockCandidate, rows: list[TextRow], index: cython.int) -> cython.bint:
    """Whether a row leaves its paragraph's margin. A second row sets that margin, unless the first is complete."""
    above, row = rows[index - 1], rows[index]
    margin = above.x0
    if len(block.rows) > 1:
        return abs(row.x0 - margin) > _INDENT * row.size
    if index + 1 < len(rows) and _is_mid_sentence(rows[index + 1]) and not _is_mid_sentence(row):
        margin = min(margin, rows[index + 1].x0)  # The first may be indented, too.
    return row.x0 - margin > _INDENT * row.size and ends_sentence(above.text) and not above.marked
