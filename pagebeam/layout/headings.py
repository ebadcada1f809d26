"""Finds headings by weighing how far each short paragraph stands out from the body.

Its looks, its wording and its setting each add or take points. Bold type, with space above it and text below, just
makes a heading. Italics or capitals do so only where the line stands between paragraphs, and nearer to the second.
"""

import cython
from cython.cimports.pagebeam.content.items import Shape, Style, Word
from cython.cimports.pagebeam.layout.markers import (
    ends_sentence,
    is_aside,
    is_stock_title,
    opens_division,
    section_number,
)
from cython.cimports.pagebeam.layout.parts import Body, Part, Row, is_tabular, x_overlap

from pagebeam.content.page import PageContent
from pagebeam.layout.imprints import has_page_label
from pagebeam.layout.markers import BULLET
from pagebeam.records.page import BlockKind

_PARAGRAPH, _HEADING, _FIGURE = BlockKind.PARAGRAPH, BlockKind.HEADING, BlockKind.FIGURE
_CAPTION = BlockKind.CAPTION
_THRESHOLD = cython.declare(float, 3.0)
_NEAR_MISS = cython.declare(float, 1.75)  # From here, an underline or a like heading on the page makes up the rest.
_DOUBT = cython.declare(float, 2.0)  # What a plain line gets for standing as a heading does.
_FAINT = cython.declare(float, 1.0)  # With no more, a line has nothing of a heading but its shortness.
_MAX_ROWS = cython.declare(cython.int, 4)
_MAX_LENGTH = cython.declare(cython.int, 250)
_USUAL_LENGTH = cython.declare(cython.int, 80)  # Characters. A heading is seldom longer, and text seldom shorter.
_BYLINE_LENGTH = cython.declare(cython.int, 200)  # An affiliation is shorter, and an abstract longer.
_MAX_LABELS = 12  # How far ahead a caption is looked for.
_MAX_RULES = 200  # With more, the page is a form, whose lines underline nothing.
_MARGIN = cython.declare(float, 0.09)  # The share of the page, at its top and bottom, where running text lies.
# Sizes, as multiples of the body's.
_DISPLAY = cython.declare(float, 1.45)
_LARGE = cython.declare(float, 1.14)
_SMALL = cython.declare(float, 0.88)
_TINY = cython.declare(float, 0.78)
# Lengths in ems.
_REACH = cython.declare(float, 6.0)  # From a heading to what it heads, at most,
_USUAL_REACH = cython.declare(float, 1.8)  # and as a rule.
_SENTENCE = cython.declare(float, 15.0)  # A narrower line that ends in a stop may be a label.


def name_headings(parts: list[Part], body: Body, content: PageContent) -> bool:
    """Mark the headings. Say whether there is doubt: a line is placed and worded as one, but does not look it."""
    height: float = content.height
    near_misses: list[Part] = []
    styles: set[Style] = set()
    title: Part | None = None  # The last heading, until text follows it.
    part: Part
    index: cython.Py_ssize_t
    for index in range(len(parts)):
        part = parts[index]
        if len(part.text) > _MAX_LENGTH:
            title = None
        elif part.kind is _PARAGRAPH and len(part.rows) <= _MAX_ROWS:
            looks = _points_for_looks(part, body)
            if looks <= 0 and len(part.text) > _USUAL_LENGTH:
                continue
            part.score = looks + _points_for_words(part) + _points_for_setting(parts, index, body, title)
            if part.top > (1 - _MARGIN) * height or (part.bottom < _MARGIN * height and looks < _THRESHOLD):
                part.score -= 0.75
            if part.score > _FAINT and _is_label(parts, index):
                part.score = 0
            if part.score < _NEAR_MISS or not _may_head(part):
                continue
            if part.score < _THRESHOLD:
                near_misses.append(part)
            else:
                part.kind, title = _HEADING, part
                styles.add(part.rows[0].style)

    styles.discard(body.style)
    doubt = False
    for part in near_misses:
        if part.rows[0].style in styles or _is_underlined(part.rows[-1], content.rules):
            part.kind = _HEADING
        elif part.score >= _DOUBT:
            doubt = True
    return doubt


def likeliest_heading(parts: list[Part], body: Body) -> int | None:
    """Which part came nearest to being a heading, if none is one and some came near."""
    best: int | None = None
    most = _FAINT
    part: Part
    index: cython.Py_ssize_t
    for index in range(len(parts)):
        part = parts[index]
        if part.kind is _HEADING:
            return None
        if part.score <= most or part.kind is not _PARAGRAPH or part.text[-1] in ".。":
            continue
        if (part.score > _DOUBT or part.rows[0].style is not body.style) and _may_head(part):
            best, most = index, part.score
    return best


@cython.cfunc
def _may_head(part: Part) -> cython.bint:
    last: Row = part.rows[-1]
    letters: cython.Py_ssize_t = 0
    for char in part.text:
        if char.isalpha():
            letters += 1
    if last.turn or last.contents_entry or letters < 2 or letters * 3 < len(part.text) - len(section_number(part.text)):
        return False
    return not (is_aside(part.text) or (part.rows[0].marked and BULLET.match(part.text)) or has_page_label(part.text))


@cython.cfunc
def _is_label(parts: list[Part], index: cython.Py_ssize_t) -> cython.bint:
    """Whether only other scraps of text lie between it and a caption, as in a drawing too sparse to be a figure."""
    part: Part = parts[index]
    after: Part
    for after in parts[index + 1 : index + _MAX_LABELS]:
        if after.kind is _CAPTION:
            return after is not parts[index + 1] and not (section_number(part.text) or opens_division(part.text))
        if after.kind is not _PARAGRAPH or len(after.text) > _USUAL_LENGTH or ends_sentence(after.text):
            return False
    return False


@cython.cfunc
def _points_for_looks(part: Part, body: Body) -> float:
    row: Row = part.rows[0]
    last: Row = part.rows[-1]
    end: Word = last.words[-1]
    style: Style = end.style
    plain: Style = body.style
    ratio = row.size / body.size
    score: float = 0
    if ratio > body.tolerance:
        score += 4.0 if ratio > _DISPLAY else 3.0 if ratio > _LARGE else 1.5
    elif ratio * body.tolerance < 1:
        score -= 3.0 if ratio < _TINY else 1.25 if ratio < _SMALL else 0.5
    uniform = style is not plain and _is_uniform(row, style)
    if row.bold and last.bold and not plain.bold:
        score += 2.5
    elif uniform and style.font != plain.font and not row.mono:
        score += 1.0
    if uniform and style.color != plain.color:
        score += 1.0
    if row.style.smallcaps or (len(part.text) > 3 and not part.text[1].islower() and part.text.isupper()):
        score += 1.25
    return score


@cython.cfunc
def _is_uniform(row: Row, end: Style) -> cython.bint:
    """Whether it has one style from after any number to its end, unlike a paragraph with a run-in title."""
    second: Word = row.words[min(1, len(row.words) - 1)]
    if end.font != second.style.font or end.color != second.style.color:
        return False
    return row.style.font == end.font


@cython.cfunc
def _is_underlined(row: Row, rules: list[Shape]) -> cython.bint:
    rule: Shape
    for rule in rules if len(rules) < _MAX_RULES else ():
        if 0 < rule.top - row.baseline < 0.35 * row.size and abs(rule.x1 - rule.x0 - (row.x1 - row.x0)) < 2 * row.size:
            return min(abs(rule.x0 - abs(row.x0)), abs(rule.x1 - abs(row.x0))) < 2 * row.size
    return False


@cython.cfunc
def _points_for_words(part: Part) -> float:
    text = part.text
    row: Row = part.rows[0]
    score: float = -max(0, len(text) - _USUAL_LENGTH) / 40
    if section_number(text):
        score += 0.5 if row.marked and text[0].isdigit() else 1.25  # "3." may open a list's item.
    elif len(row.words) < 16 and opens_division(text):
        score += 1.0
    if text[0].islower():
        score -= 1.0
    elif is_stock_title(text):
        score += 1.5
    end = text[-1]
    score -= 2.5 if end in ",;，、" else 1.25 if end in ".。।" else 0.25 if end in ":：" else 0.0
    commas: cython.int = 0
    address: cython.bint = False
    for char in text:
        commas += char == ","
        address = address or char == "@" or (char == "/" and "://" in text)
    if commas > 2 or address:
        score -= 2.0
    if is_tabular(row):
        score -= 3.0
    return score


@cython.cfunc
def _points_for_setting(parts: list[Part], index: cython.Py_ssize_t, body: Body, title: Part | None) -> float:
    """A heading has space above it, and something to head."""
    part: Part = parts[index]
    row: Row = part.rows[0]
    before: Part | None = parts[index - 1] if index else None
    modest = row.size < _DISPLAY * body.size
    score: float = 0.25
    if before is not None and before.rows:
        above: Row = before.rows[-1]
        if above.contents_entry and modest:
            score -= 3.0
        if 0 < row.baseline - above.baseline < (body.leading + 0.2) * body.size:
            score -= 1.0
    if index + 1 == len(parts):
        return score - (3.5 if _may_be_byline(part, title) else 0.5)
    after: Part = parts[index + 1]
    if title is not None and _is_byline(part, title, after):
        score -= 3.0
    if after.kind is _FIGURE:
        return score + 0.5
    if modest and not (after.bottom > part.top and after.top - part.bottom < _REACH * row.size):
        return score - 1.0
    if _opens_passage(before, part, after, body):
        return score + 1.75 + (0.5 if _is_centred_on(part, after) else 0.0) + (0.5 if _is_title_case(row) else 0.0)
    return score + (0.5 if _is_text(after, body) else 0.0)


@cython.cfunc
def _opens_passage(before: Part | None, part: Part, after: Part, body: Body) -> cython.bint:
    """Whether it is an unfinished line that comes after a finished passage, and is nearer to the prose under it."""
    if len(part.text) > _USUAL_LENGTH or ends_sentence(part.text) or part.rows[0].size < _SMALL * body.size:
        return False
    if after.kind is not _PARAGRAPH or not _is_prose(after) or after.text[0].islower():
        return False
    if part.rows[0].marked and after.rows[0].marked and after.x0 < part.x0 + body.size:  # They are items of one list.
        return False
    below = after.top - part.bottom
    if below > _USUAL_REACH * body.size or after.rows[0].size > body.tolerance * body.size:
        return False
    if before is None or before.top > part.top or x_overlap(before, after) < 0:
        return True
    unfinished = before.kind is _PARAGRAPH and before.rows[0].style is body.style and before.text[-1] in ":,"
    return not unfinished and part.top - before.bottom > below - 0.1 * body.size


@cython.cfunc
def _is_prose(part: Part) -> cython.bint:
    return len(part.text) > _USUAL_LENGTH or (
        ends_sentence(part.text) and part.x1 - part.x0 > _SENTENCE * part.rows[0].size
    )


@cython.cfunc
def _is_centred_on(part: Part, other: Part) -> cython.bint:
    em = part.rows[0].size
    return abs(part.x0 + part.x1 - other.x0 - other.x1) < 2 * em


@cython.cfunc
def _is_title_case(row: Row) -> cython.bint:
    word: Word
    for word in row.words:
        if len(word.text) > 4 and word.text[0].islower():
            return False
    return row.text[0].isupper()


@cython.cfunc
def _is_byline(part: Part, title: Part, after: Part) -> cython.bint:
    """Whether it points to an affiliation, or is centred under the title or over such a line."""
    row: Row = part.rows[0]
    smaller = row.size * _LARGE < title.rows[0].size
    if smaller and row.words[-1].script > 0:
        return True
    short = after.kind is _PARAGRAPH and len(after.text) < _BYLINE_LENGTH
    over_line = short and _is_centred_on(part, after)
    under_title = _is_centred_on(part, title) and not row.bold and (smaller or short)
    return (over_line or under_title) and _may_be_byline(part, title)


@cython.cfunc
def _may_be_byline(part: Part, title: Part | None) -> cython.bint:
    """Whether it stands under a title as its authors and its date would."""
    if title is None or abs(part.x0 - title.x0) < 1 or opens_division(title.text):
        return False
    ratio = part.rows[0].size / title.rows[0].size
    number = section_number(part.text)
    unnumbered = not number or (number == "A" and ratio < _SMALL)  # Which is a word too.
    return ratio < _LARGE and unnumbered and not is_stock_title(part.text)


@cython.cfunc
def _is_text(part: Part, body: Body) -> cython.bint:
    """Whether it is what a heading may stand over: anything but a label."""
    if part.kind is not _PARAGRAPH or len(part.text) > _USUAL_LENGTH:
        return True
    row: Row = part.rows[0]
    return row.size * body.tolerance > body.size and (len(row.words) > 2 or not row.text[0].isdigit())
