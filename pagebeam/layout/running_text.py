# cython: infer_types=True, auto_cpdef=True
"""Decides which rows are running headers and footers, as far as one page shows.

Strips of a few rows are taken from the page's top and bottom for as long as the classifier scores them as running text.
"""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, TextRow, add_row, block_of, is_tabular
from cython.cimports.pagebeam.layout.classifier import Classifier
from cython.cimports.pagebeam.layout.features import Features
from cython.cimports.pagebeam.text.boxes import x_overlap, y_overlap
from cython.cimports.pagebeam.text.markers import has_amount, has_leader, is_aside, is_caption, opens_division
from cython.cimports.pagebeam.text.sorting import bottom_edge_upwards, sorted_by, top_edge

from pagebeam.records.page import BlockKind
from pagebeam.text.markers import DIVISION, NOTE

_HEADER, _FOOTER = BlockKind.HEADER, BlockKind.FOOTER
_PLACE = attrgetter("baseline", "x0")
_X0 = attrgetter("x0")
_CERTAIN = cython.declare(cython.double, 4.0)  # With a lower score, other pages must agree.
_MARGIN = cython.declare(cython.double, 0.25)  # The share of the page, from its top or bottom, that is looked at,
_SIDE_MARGIN = cython.declare(cython.double, 0.07)  # and from its sides.
_CLEARANCE = cython.declare(cython.double, 0.45)  # In ems: the white space that ends a strip.
_QUAD = cython.declare(cython.double, 0.9)  # In ems: it parts a page's number from a title, but not a note's.
_SENTENCE_WORDS = cython.declare(cython.int, 6)
_PAGE_NUMBER = "-–—()[] 0123456789ivx"
_NUMBER_POINTS = cython.declare(cython.double, 12.5)  # A page's number is no larger.
_MAX_ROWS = cython.declare(cython.int, 8)  # At each edge of the page.


def split_margins(
    rows: list[TextRow], tables: list[BlockCandidate], features: Features, classifier: Classifier
) -> tuple[list[BlockCandidate], list[TextRow], list[BlockCandidate]]:
    """The headers, the other rows, and the footers."""
    rows = rows.copy()
    headers = _take_strips(rows, tables, _HEADER, features, classifier)
    footers = _take_strips(rows, tables, _FOOTER, features, classifier)
    stamps = [_take(row, rows, _HEADER, False) for row in _side_stamps(rows, bool(tables), features.width)]
    return headers + stamps, rows, footers


def _take_strips(
    rows: list[TextRow], tables: list[BlockCandidate], kind: BlockKind, features: Features, classifier: Classifier
) -> list[BlockCandidate]:
    """Take the running text of one margin out of `rows`, and return it from top to bottom."""
    at_top: cython.bint = kind is _HEADER
    inwards = _from_edge(rows, tables, at_top, features.height)
    found: list[BlockCandidate] = []
    outer: BlockCandidate | None = None
    start: cython.int = 0
    while end := _strip_end(inwards, start, at_top, features.height):
        strip = _joined(inwards[start:end])
        after = inwards[end] if end < len(inwards) else None
        if _is_body(strip, inwards[end:], features, at_top):
            break
        features.measure(strip, outer, after)
        score = classifier.score(_HEADER, features)
        for row in strip.rows:
            row.scores = {kind: score}
        if score < 0:
            break
        blocks = [_take(row, rows, kind, score < _CERTAIN) for row in strip.rows]
        found = found + blocks if at_top else blocks + found
        outer, start = strip, end
    return found


def _from_edge(
    rows: list[TextRow], tables: list[BlockCandidate], at_top: cython.bint, height: float
) -> list[BlockCandidate]:
    """The first few rows and tables, from that edge inwards."""
    key, count = top_edge if at_top else bottom_edge_upwards, _MAX_ROWS + 2
    near = [row for row in rows if not row.turn and (row.top if at_top else height - row.bottom) < _MARGIN * height]
    upright: list[TextRow] = near if len(near) >= count else [row for row in rows if not row.turn]
    blocks = [block_of(row) for row in sorted_by(upright, key)[:count]]
    return sorted_by(blocks + tables, key) if tables else blocks


@cython.cfunc
def _strip_end(inwards: list[BlockCandidate], start: cython.int, at_top: cython.bint, height: float) -> cython.int:
    """Where the strip that starts there ends in white space. 0 if it runs on into the body."""
    inner = -height
    for index in range(start, min(len(inwards), _MAX_ROWS)):
        block = inwards[index]
        inner = max(inner, block.bottom if at_top else height - block.top)
        if inner > _MARGIN * height or not block.rows:
            return 0
        if index + 1 == len(inwards):
            return index + 1
        following = inwards[index + 1].top if at_top else height - inwards[index + 1].bottom
        if following - inner > (0 if block.text.isdigit() else _CLEARANCE * block.rows[0].size):
            return index + 1
    return 0


def _joined(blocks: list[BlockCandidate]) -> BlockCandidate:
    if len(blocks) == 1:
        return blocks[0]
    rows: list[TextRow] = sorted([block.rows[0] for block in blocks], key=_PLACE)
    if max([row.top for row in rows]) < min([row.baseline - row.size / 4 for row in rows]):
        rows.sort(key=_X0)  # They are one line. In a scan, its parts' baselines differ a little.
    strip = block_of(rows[0])
    for row in rows[1:]:
        add_row(strip, row)
    strip.text = " ".join([row.text for row in rows])
    return strip


def _is_content(row: TextRow, features: Features, at_top: cython.bint) -> cython.bint:
    """Whether its form shows that it may belong to the body. One page is too little evidence to remove that."""
    text, words = row.text, row.words
    if is_caption(text) or is_aside(text) or has_amount(text) or (opens_division(text) and DIVISION.fullmatch(text)):
        return True
    is_entry = features.entries > 1 and has_leader(text)  # A long running title may also end in dots and a number.
    if is_entry or (row.mono and not features.body.typewritten and not text[-1].isdigit()):
        return True
    is_prose: cython.bint = len(words) > 3 and not is_tabular(row)  # Running text often has a left and a right part.
    if is_prose and len(words) >= _SENTENCE_WORDS and text[-1] == "." and True not in map(str.isdigit, text):
        return True
    if at_top or len(words) == 1:
        return False
    is_equation = row.widest_gap > 0 and words[-1].text[0] == "(" and text[-1] == ")"
    is_close = is_prose and -x_overlap(words[0], words[1]) < _QUAD * row.size and words[1].text[0].isalpha()
    is_note = words[0].script > 0 or (is_close and NOTE.match(text) is not None and not text.isupper())
    return is_equation or is_note


def _is_body(strip: BlockCandidate, rest: list[BlockCandidate], features: Features, at_top: cython.bint) -> cython.bint:
    """Whether it is all that its page says, touches a table as its units and totals do, or reads like the body."""
    first = strip.rows[0]
    if not strip.text.strip(_PAGE_NUMBER):  # A large number is a chapter's.
        return at_top and first.size > 1.5 * max(_NUMBER_POINTS, features.body.size)
    if len(rest) <= (at_top and not features.pictures) and not (rest and rest[0].grid):
        # A book's blank page still has a header, with the page's number far to the left of its title.
        return first.contents_entry or not is_tabular(first) or bool(first.words[0].text.strip(_PAGE_NUMBER))
    if rest and rest[0].grid and -y_overlap(strip, rest[0]) < first.size and not strip.text[-1].isdigit():
        return True
    return True in [_is_content(row, features, at_top) for row in strip.rows]


def _side_stamps(rows: list[TextRow], has_tables: bool, width: float) -> list[TextRow]:
    """Turned lines, and the page's number, at the side of the page and beyond all its other text."""
    left, right = width, -width
    outer: list[TextRow] = []
    numbers: cython.int = 0
    for row in rows:
        middle = abs(row.x0 + row.x1) / 2
        at_side = min(middle, width - middle) < _SIDE_MARGIN * width
        if at_side and (row.turn or (row.size <= _NUMBER_POINTS and row.text.isdecimal())):
            outer.append(row)
            numbers += not row.turn
        elif not row.turn:
            left, right = min(left, row.x0), max(right, row.x1)
    if not outer or len(outer) > _MAX_ROWS or (5 * len(outer) > len(rows) and (numbers or not has_tables)):
        return []
    return [row for row in outer if (row.turn or numbers == 1) and (row.x1 < left or row.x0 > right)]


def _take(row: TextRow, rows: list[TextRow], kind: BlockKind, doubtful: bool) -> BlockCandidate:
    rows.remove(row)
    block = block_of(row)
    block.kind, block.doubtful = kind, doubtful
    return block
