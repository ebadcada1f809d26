# cython: infer_types=True, auto_cpdef=True
"""Measures a short paragraph that may be a heading: its type, its wording and its position. It decides nothing."""

import cython
from cython.cimports.pagebeam.content.items import Style, Word
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle, TextRow, is_tabular
from cython.cimports.pagebeam.text.boxes import x_overlap
from cython.cimports.pagebeam.text.markers import ends_sentence, is_stock_title, opens_division, section_number
from msgspec import Struct

from pagebeam.records.page import BlockKind

_PARAGRAPH, _FIGURE, _CAPTION = BlockKind.PARAGRAPH, BlockKind.FIGURE, BlockKind.CAPTION
USUAL_LENGTH = 80  # Characters. A heading is seldom longer, and text seldom shorter.
_BYLINE_LENGTH = 200  # An affiliation is shorter, and an abstract longer.
_MAX_LABELS = 12  # How far ahead a caption is looked for.
_MARGIN = cython.declare(float, 0.09)  # The share of the page, at its top and bottom, where running text lies.
DISPLAY_SIZE, LARGE_SIZE, SMALL_SIZE = 1.45, 1.14, 0.88  # As multiples of the body's size.
# Lengths in ems.
_REACH = cython.declare(float, 6.0)  # From a heading to what it heads, at most,
_USUAL_REACH = cython.declare(float, 1.8)  # and as a rule.
_SENTENCE = cython.declare(float, 15.0)  # A narrower line that ends in a stop may be a label.


class HeadingFeatures(Struct, gc=False):
    """What the classifier is told about a block. Its type is compared with the body's."""

    size: float  # As a multiple of the body's.
    larger: bool  # By more than the page's tolerance.
    smaller: bool
    bold: bool
    own_font: bool
    own_color: bool
    capitals: bool
    length: int
    numbered: bool
    may_be_item: bool  # Its number, such as "3.", could open a list's item.
    opens_division: bool  # As "Chapter 3" does.
    lowercase: bool  # Its first letter is.
    title_case: bool
    stock_title: bool  # Such as "References".
    ending: str  # Its last character.
    commas: int
    has_address: bool  # Of the web or of email.
    tabular: bool
    in_top_margin: bool
    in_bottom_margin: bool
    under_contents: bool  # The line above is a contents entry.
    crowded: bool  # It has no extra space above it.
    byline: bool  # It stands under a title as its authors would.
    last: bool  # No block follows it.
    over_figure: bool
    over_text: bool
    heads_nothing: bool  # The next block is far below, or in another column.
    opens_passage: bool
    centred: bool  # On the next block.
    among_labels: bool


def heading_features(
    blocks: list[BlockCandidate], index: cython.int, body: BodyStyle, title: BlockCandidate | None, height: float
) -> HeadingFeatures:
    """The features of one of a page's blocks. `title` is the last heading, unless text has followed it."""
    block = blocks[index]
    row, last, text, plain = block.rows[0], block.rows[-1], block.text, body.style
    style: Style = last.words[-1].style
    size = row.size / body.size
    uniform = style is not plain and _is_uniform(row, style)
    before: BlockCandidate | None = blocks[index - 1] if index else None
    above: TextRow | None = before.rows[-1] if before is not None and before.rows else None
    after: BlockCandidate | None = blocks[index + 1] if index + 1 < len(blocks) else None
    return HeadingFeatures(
        size=size,
        larger=size > body.tolerance,
        smaller=size * body.tolerance < 1,
        bold=row.bold and last.bold and not plain.bold,
        own_font=uniform and style.font != plain.font and not row.mono,
        own_color=uniform and style.color != plain.color,
        capitals=row.style.smallcaps or (len(text) > 3 and not text[1].islower() and text.isupper()),
        length=len(text),
        numbered=section_number(text) != "",
        may_be_item=row.marked and text[0].isdigit(),
        opens_division=len(row.words) < 16 and opens_division(text),
        lowercase=text[0].islower(),
        title_case=_is_title_case(row),
        stock_title=is_stock_title(text),
        ending=text[-1],
        commas=text.count(","),
        has_address="@" in text or "://" in text,
        tabular=is_tabular(row),
        in_top_margin=block.bottom < _MARGIN * height,
        in_bottom_margin=block.top > (1 - _MARGIN) * height,
        under_contents=above is not None and above.contents_entry,
        crowded=above is not None and 0 < row.baseline - above.baseline < (body.leading + 0.2) * body.size,
        byline=title is not None and _is_byline(block, title, after),
        last=after is None,
        over_figure=after is not None and after.kind is _FIGURE,
        over_text=after is not None and _is_text(after, body),
        heads_nothing=after is not None and not _is_within_reach(block, after),
        opens_passage=after is not None and _opens_passage(before, block, after, body),
        centred=after is not None and _is_centred_on(block, after),
        among_labels=_is_among_labels(blocks, index),
    )


def _is_within_reach(block: BlockCandidate, after: BlockCandidate) -> cython.bint:
    return after.bottom > block.top and after.top - block.bottom < _REACH * block.rows[0].size


def _is_among_labels(blocks: list[BlockCandidate], index: cython.int) -> cython.bint:
    """Whether only other scraps of text lie between it and a caption, as in a drawing too sparse to be a figure."""
    block: BlockCandidate = blocks[index]
    for after in blocks[index + 1 : index + _MAX_LABELS]:
        if after.kind is _CAPTION:
            return after is not blocks[index + 1] and not (section_number(block.text) or opens_division(block.text))
        if after.kind is not _PARAGRAPH or len(after.text) > USUAL_LENGTH or ends_sentence(after.text):
            return False
    return False


def _is_uniform(row: TextRow, end: Style) -> cython.bint:
    """Whether it has one style from after any number to its end, unlike a paragraph with a run-in title."""
    second: Word = row.words[min(1, len(row.words) - 1)]
    if end.font != second.style.font or end.color != second.style.color:
        return False
    return row.style.font == end.font


def _opens_passage(
    before: BlockCandidate | None, block: BlockCandidate, after: BlockCandidate, body: BodyStyle
) -> cython.bint:
    """Whether it is an unfinished line that comes after a finished passage, and is nearer to the prose under it."""
    if len(block.text) > USUAL_LENGTH or ends_sentence(block.text) or block.rows[0].size < SMALL_SIZE * body.size:
        return False
    if after.kind is not _PARAGRAPH or not _is_prose(after) or after.text[0].islower():
        return False
    if block.rows[0].marked and after.rows[0].marked and after.x0 < block.x0 + body.size:  # They are items of one list.
        return False
    below = after.top - block.bottom
    if below > _USUAL_REACH * body.size or after.rows[0].size > body.tolerance * body.size:
        return False
    if before is None or before.top > block.top or x_overlap(before, after) < 0:
        return True
    unfinished = before.kind is _PARAGRAPH and before.rows[0].style is body.style and before.text[-1] in ":,"
    return not unfinished and block.top - before.bottom > below - 0.1 * body.size


def _is_prose(block: BlockCandidate) -> cython.bint:
    return len(block.text) > USUAL_LENGTH or (
        ends_sentence(block.text) and block.x1 - block.x0 > _SENTENCE * block.rows[0].size
    )


def _is_centred_on(block: BlockCandidate, other: BlockCandidate) -> cython.bint:
    em = block.rows[0].size
    return abs(block.x0 + block.x1 - other.x0 - other.x1) < 2 * em


def _is_title_case(row: TextRow) -> cython.bint:
    for word in row.words:
        if len(word.text) > 4 and word.text[0].islower():
            return False
    return row.text[0].isupper()


def _is_byline(block: BlockCandidate, title: BlockCandidate, after: BlockCandidate | None) -> cython.bint:
    """Whether it ends the page, points to an affiliation, or is centred under the title or over such a line."""
    if after is None:
        return _may_be_byline(block, title)
    row: TextRow = block.rows[0]
    smaller = row.size * LARGE_SIZE < title.rows[0].size
    if smaller and row.words[-1].script > 0:
        return True
    short = after.kind is _PARAGRAPH and len(after.text) < _BYLINE_LENGTH
    over_line = short and _is_centred_on(block, after)
    under_title = _is_centred_on(block, title) and not row.bold and (smaller or short)
    return (over_line or under_title) and _may_be_byline(block, title)


def _may_be_byline(block: BlockCandidate, title: BlockCandidate) -> cython.bint:
    """Whether it stands under a title as its authors and its date would."""
    if abs(block.x0 - title.x0) < 1 or opens_division(title.text):
        return False
    ratio = block.rows[0].size / title.rows[0].size
    number = section_number(block.text)
    unnumbered = not number or (number == "A" and ratio < SMALL_SIZE)  # Which is a word too.
    return ratio < LARGE_SIZE and unnumbered and not is_stock_title(block.text)


def _is_text(block: BlockCandidate, body: BodyStyle) -> cython.bint:
    """Whether it is what a heading may stand over: anything but a label."""
    if block.kind is not _PARAGRAPH or len(block.text) > USUAL_LENGTH:
        return True
    row: TextRow = block.rows[0]
    return row.size * body.tolerance > body.size and (len(row.words) > 2 or not row.text[0].isdigit())
