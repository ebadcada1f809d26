# cython: infer_types=True
"""Cuts a page's top and bottom into strips of a few rows, and measures each as possible running text."""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape, Word
from cython.cimports.pagebeam.layout.blocks import BlockCandidate, BodyStyle, TextRow
from cython.cimports.pagebeam.text.boxes import x_overlap, y_overlap
from cython.cimports.pagebeam.text.markers import ends_sentence, has_leader, is_aside, is_caption, opens_division
from msgspec import Struct

from pagebeam.content.page import PageContent
from pagebeam.layout.running_patterns import has_page_label, has_publisher_wording, is_page_number
from pagebeam.text.markers import DIVISION, NOTE, has_table_wording

_MARGIN = cython.declare(float, 0.2)  # The share of the page, from its top or bottom, that is looked at,
_SIDE_MARGIN = cython.declare(float, 0.07)  # and from its sides.
_MAX_ROWS = cython.declare(cython.int, 6)  # At each end of the page.
_MAX_LENGTH = cython.declare(cython.int, 200)
_USUAL_POINTS = cython.declare(float, 12.5)  # Running text may be this large, however small the body is.
_TOP, _BOTTOM, _PLACE = attrgetter("top"), attrgetter("bottom"), attrgetter("baseline", "x0")
_YEARS = range(1900, 2100)
# Lengths in ems.
CLEARANCE = 0.7  # The least space between running text and the body.
_TAB = cython.declare(float, 2.0)  # Sets a page number apart from the title beside it.
_QUAD = cython.declare(float, 0.9)  # Does so too, where the number cannot be a heading's or a footnote's.
_LARGEST = cython.declare(float, 1.3)


class RunningFeatures(Struct, gc=False):
    """What the classifier is told about a strip."""

    at_top: bool
    depth: float  # The share of the page from its edge to the strip's inner side.
    gap: float  # The white space between the strip and the next text, in ems,
    blank: float  # and as a share of the page. It is over 1 if no text follows.
    ruled_off: bool
    page_has_images: bool
    one_line: bool
    prominent: bool  # Some of it is bold, or larger than the body.
    smaller: bool
    in_body_style: bool
    spread: bool  # It has a tab, or starts far to the right.
    page_number: bool  # It holds one, and no strip further out did.
    only_digits: bool
    opens_with_digit: bool
    ends_in_digit: bool
    publisher_wording: bool
    ends_sentence: bool
    lowercase: bool  # Its first letter is.
    length: int
    spaces: int


@cython.final
@cython.cclass
class Margin:
    """The top or the bottom of a page, read from the outside in. A depth is a distance from that edge."""

    content: PageContent
    body: BodyStyle
    at_top: cython.bint
    width: float
    height: float
    near: list[TextRow]  # The rows that may be running text, outermost first,
    taken: cython.int  # and how many of them the strips so far hold.
    beyond: float  # The depth of the first thing that cannot be running text.
    inner: float  # The depth to which the current strip reaches,
    gap: float  # and the white space after it, in ems.
    numbered: cython.bint  # The page's number has been found, so no other is it.

    def __init__(
        self, rows: list[TextRow], tables: list[BlockCandidate], body: BodyStyle, content: PageContent, at_top: bool
    ) -> None:
        self.content, self.body, self.at_top = content, body, at_top
        self.width, self.height = content.width, content.height
        self.near, self.beyond = [], 2 * self.height
        largest = max(_LARGEST * body.size, _USUAL_POINTS)
        for table in tables:
            self.beyond = min(self.beyond, self._depth(table))
        for row in rows:
            if not row.turn:
                is_modest = row.size <= largest and len(row.text) <= _MAX_LENGTH
                if self._depth(row) + row.bottom - row.top < _MARGIN * self.height and is_modest:
                    self.near.append(row)
                else:
                    self.beyond = min(self.beyond, self._depth(row))
        self.near.sort(key=_TOP if at_top else _BOTTOM, reverse=not at_top)

    def next_strip(self) -> list[TextRow]:
        """The next rows, up to white space. Empty if they run on into the body."""
        rows, start = self.near, self.taken
        self.inner = -self.height
        for index in range(start, min(len(rows), _MAX_ROWS)):
            row = rows[index]
            self.inner = max(self.inner, self._depth(row) + row.bottom - row.top)
            following = min(self.beyond, self._depth(rows[index + 1])) if index + 1 < len(rows) else self.beyond
            self.gap = (following - self.inner) / self.body.size
            if self.gap > CLEARANCE / (2 if index == start and row.text.isdigit() else 1):
                self.taken = index + 1
                return sorted(rows[start : index + 1], key=_PLACE)
        return []

    def measure(self, strip: list[TextRow]) -> RunningFeatures:
        """The features of the strip that `next_strip` gave last."""
        body, text = self.body, " ".join([row.text for row in strip])
        size = 0.0
        bold = plain = spread = page_number = False
        for row in strip:
            size, bold, plain = max(size, row.size), bold or row.bold, plain or row.style is body.style
            indent = row.x0 + self.width if row.mirrored else row.x0
            spread = spread or row.widest_gap > _TAB * row.size or indent > 0.6 * self.width
            if not self.numbered and self._has_page_number(row):
                self.numbered = page_number = True
        return RunningFeatures(
            at_top=self.at_top,
            depth=self.inner / self.height,
            gap=self.gap,
            blank=self.gap * body.size / self.height,
            ruled_off=self._is_ruled_off(),
            page_has_images=bool(self.content.images),
            one_line=y_overlap(strip[0], strip[-1]) > 0,
            prominent=bold or size > body.tolerance * body.size,
            smaller=size * body.tolerance < body.size,
            in_body_style=plain,
            spread=spread,
            page_number=page_number,
            only_digits=strip[0].text.strip("-–— ").isdigit(),
            opens_with_digit=text[0].isdigit(),
            ends_in_digit=text[-1].isdigit(),
            publisher_wording=has_publisher_wording(text),
            ends_sentence=ends_sentence(text),
            lowercase=text[0].islower(),
            length=len(text),
            spaces=text.count(" "),
        )

    def is_content(self, row: TextRow) -> cython.bint:
        """Whether its form shows that it belongs to the body, wherever it stands."""
        text = row.text
        if is_page_number(text):
            return False
        if is_caption(text) or is_aside(text) or has_table_wording(text) or has_leader(text):
            return True
        if opens_division(text) and DIVISION.fullmatch(text):
            return True
        if row.mono and not self.body.typewritten:  # Code, whose lines may have numbers.
            return not has_page_label(text)
        scripted = row.words[0].script != 0 or row.words[-1].script != 0
        note = not self.at_top and (scripted or (NOTE.match(text) is not None and not text.isupper()))
        item = row.marked and not (self.at_top and self._is_ruled_off())
        return (note or item) and not self._has_page_number(row)

    @cython.cfunc
    def _depth(self, box: Rect) -> float:
        return box.top if self.at_top else self.height - box.bottom

    @cython.cfunc
    def _is_ruled_off(self) -> cython.bint:
        """Whether a long rule runs by the strip, well before whatever comes next."""
        rule: Shape
        em = self.body.size
        for rule in self.content.rules:
            away = (self._depth(rule) - self.inner) / em
            if -0.2 < away < min(1.5, self.gap - 0.5) and rule.x1 - rule.x0 > 0.5 * self.width:
                return True
        return False

    @cython.cfunc
    def _has_page_number(self, row: TextRow) -> cython.bint:
        if len(row.words) > 1:
            modest = not row.bold and row.size <= self.body.size
            opening_gap = 2 * _TAB if self.at_top and not modest else _QUAD if self.at_top or row.bold else _TAB
            if _is_set_apart(row.words[0], row.words[1], opening_gap):
                return True
            if _is_set_apart(row.words[-1], row.words[-2], _TAB):
                return self.gap > 1.4 or not row.contents_entry
        return is_page_number(row.text) or has_page_label(row.text)


@cython.cfunc
def _is_set_apart(number: Word, neighbour: Word, gap: float) -> cython.bint:
    if -x_overlap(number, neighbour) < gap * number.style.size or neighbour.text.isdigit():
        return False
    if number.script or number.text[0] == "(":  # A footnote's mark, or an equation's number.
        return False
    return is_page_number(number.text) and not (number.text.isdecimal() and int(number.text) in _YEARS)


def side_stamps(rows: list[TextRow], width: float) -> list[TextRow]:
    """Turned lines, and the page's number, at the side of the page and beyond all its other text."""
    left: float = width
    right: float = -width
    outer: list[TextRow] = []
    numbers: cython.int = 0
    for row in rows:
        middle = abs(row.x0 + row.x1) / 2
        at_side = min(middle, width - middle) < _SIDE_MARGIN * width
        if at_side and (row.turn or (row.size <= _USUAL_POINTS and row.text.isdecimal())):
            outer.append(row)
            numbers += not row.turn
        elif not row.turn:
            left, right = min(left, row.x0), max(right, row.x1)
    if not outer or len(outer) > _MAX_ROWS or 5 * len(outer) > len(rows):
        return []
    return [row for row in outer if (row.turn or numbers == 1) and (row.x1 < left or row.x0 > right)]
