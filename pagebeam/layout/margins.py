"""What a page shows by itself of its running headers and footers.

Strips of a few lines are peeled from its top and its bottom, for as long as their position, their isolation and their
form earn enough points.
"""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Rect, Shape, Word
from cython.cimports.pagebeam.layout.markers import ends_sentence, has_leader, is_aside, is_caption, opens_division
from cython.cimports.pagebeam.layout.parts import Body, Part, Row, part_of, x_overlap, y_overlap

from pagebeam.content.page import PageContent
from pagebeam.layout.imprints import has_page_label, is_imprint, is_page_number
from pagebeam.layout.markers import DIVISION, NOTE, is_table_talk
from pagebeam.records.page import BlockKind

_HEADER, _FOOTER = BlockKind.HEADER, BlockKind.FOOTER
_THRESHOLD = cython.declare(float, 3.0)
_CERTAIN = cython.declare(float, 4.5)  # With fewer points, other pages must agree.
_MARGIN = cython.declare(float, 0.2)  # The share of the page, from its top or bottom, that is looked at,
_SIDE_MARGIN = cython.declare(float, 0.07)  # and from its sides.
_MAX_ROWS = cython.declare(cython.Py_ssize_t, 6)  # At each end of the page.
_MAX_LENGTH = cython.declare(cython.Py_ssize_t, 200)
_PROSE_LENGTH = 130  # Characters. Running text is seldom longer.
_SENTENCE_WORDS = 5  # A shorter line may end in an abbreviation.
_USUAL_POINTS = cython.declare(float, 12.5)  # Running text may be this large, however small the body is.
_TOP, _BOTTOM, _PLACE = attrgetter("top"), attrgetter("bottom"), attrgetter("baseline", "x0")
_YEARS = range(1900, 2100)
# Lengths in ems.
_CLEARANCE = cython.declare(float, 0.7)  # The least space between running text and the body.
_TAB = cython.declare(float, 2.0)  # Sets a page number apart from the title beside it.
_QUAD = cython.declare(float, 0.9)  # Does so too, where the number cannot be a heading's or a footnote's.
_LARGEST = cython.declare(float, 1.3)


def split_margins(
    rows: list[Row], tables: list[Part], body: Body, content: PageContent
) -> tuple[list[Part], list[Row], list[Part]]:
    """The headers, the other rows, and the footers."""
    headers = _Margin(content, body, True).peel(rows, tables)
    rows = _without(rows, headers)
    footers = _Margin(content, body, False).peel(rows, tables)
    rows = _without(rows, footers)
    stamps = _side_stamps(rows, content.width)
    return headers + stamps, _without(rows, stamps), footers


@cython.final
@cython.cclass
class _Margin:
    """The top or the bottom of a page. A depth is a distance from that edge."""

    content: PageContent
    body: Body
    at_top: cython.bint
    width: float
    height: float
    inner: float  # The depth to which the current strip reaches,
    gap: float  # and the white space after it, in ems.
    numbered: cython.bint  # The page's number has been found, so no other is it.

    def __init__(self, content: PageContent, body: Body, at_top: bool) -> None:
        self.content, self.body, self.at_top = content, body, at_top
        self.width, self.height = content.width, content.height

    @cython.cfunc
    def peel(self, rows: list[Row], tables: list[Part]) -> list[Part]:
        """The running text at this edge, from top to bottom."""
        limit: float = _MARGIN * self.height
        beyond = 2 * self.height  # The depth of the first thing that cannot be running text.
        near: list[Row] = []
        row: Row
        for table in tables:
            beyond = min(beyond, self._depth(table))
        for row in rows:
            if not row.turn:
                if self._depth(row) + row.bottom - row.top < limit and self._is_modest(row):
                    near.append(row)
                else:
                    beyond = min(beyond, self._depth(row))
        near.sort(key=_TOP if self.at_top else _BOTTOM, reverse=not self.at_top)

        found: list[Part] = []
        while (strip := self._next_strip(near[len(found) :], beyond)) and len(found + strip) <= _MAX_ROWS:
            strip.sort(key=_PLACE)
            points = self._points(strip)
            needed = _CERTAIN if found and not self.numbered else _THRESHOLD  # One guess does not support another.
            if points < needed or [row for row in strip if self._is_content(row)]:
                break
            parts = [_marginal(row, _HEADER if self.at_top else _FOOTER, points < _CERTAIN) for row in strip]
            found = found + parts if self.at_top else parts + found
        return found

    @cython.cfunc
    def _depth(self, box: Rect) -> float:
        return box.top if self.at_top else self.height - box.bottom

    @cython.cfunc
    def _is_modest(self, row: Row) -> cython.bint:
        return row.size <= max(_LARGEST * self.body.size, _USUAL_POINTS) and len(row.text) <= _MAX_LENGTH

    @cython.cfunc
    def _next_strip(self, rows: list[Row], beyond: float) -> list[Row]:
        """The first rows, up to white space. Empty if they run on into the body."""
        self.inner = -self.height
        index: cython.Py_ssize_t
        for index in range(min(len(rows), _MAX_ROWS)):
            row: Row = rows[index]
            self.inner = max(self.inner, self._depth(row) + row.bottom - row.top)
            following = min(beyond, self._depth(rows[index + 1])) if index + 1 < len(rows) else beyond
            self.gap = (following - self.inner) / self.body.size
            if self.gap > _CLEARANCE / (2 if index == 0 and row.text.isdigit() else 1):
                return rows[: index + 1]
        return []

    @cython.cfunc
    def _points(self, strip: list[Row]) -> float:
        blank = self.gap * self.body.size / self.height  # The share of the page that is empty beside it.
        if blank > 1 and not strip[0].text.strip("-–— ").isdigit():  # It is all that the page says.
            return 0.0
        depth = self.inner / self.height
        points: float = (
            2.0 if depth < 0.05 else 1.5 if depth < 0.075 else 0.75 if depth < 0.1 else 0.0 if depth < 0.125 else -1.5
        )
        points += -2.0 if self.gap < _CLEARANCE else -0.5 if self.gap < 1.4 else 1.0 if self.gap < 2.5 else 1.5
        points += 0.0 if self.at_top else 0.5  # What ends a page cannot be a heading.
        for row in strip:
            if not self.numbered and self._has_page_number(row):
                self.numbered = True
                if y_overlap(strip[0], strip[-1]) > 0:  # The strip is one line.
                    return points + 4.0
                points += 1.5
        if blank > 0.5 and self.at_top and not self.content.images:  # It is the page's text, and only a footer follows.
            return 0.0
        prominent = self.at_top and self._is_prominent(strip)  # Then it may be a heading, which has rules too.
        points += self._points_for_looks(strip) - (1.5 if prominent else 0.0)
        if points >= 0:  # With fewer, no words make up the rest.
            points += self._points_for_words(" ".join([row.text for row in strip]))
        for_rule = 0.75 if prominent else 2.0
        return points + (for_rule if points + for_rule >= _THRESHOLD and self._is_ruled_off() else 0.0)

    @cython.cfunc
    def _is_prominent(self, strip: list[Row]) -> cython.bint:
        return bool([row for row in strip if row.bold or row.size > self.body.tolerance * self.body.size])

    @cython.cfunc
    def _points_for_looks(self, strip: list[Row]) -> float:
        body = self.body
        size: float = 0
        plain = spread = False
        for row in strip:
            size = max(size, row.size)
            plain = plain or row.style is body.style
            indent: float = row.x0 + self.width if row.mirrored else row.x0
            spread = spread or row.widest_gap > _TAB * row.size or indent > 0.6 * self.width
        points: float = 1.5 if size * body.tolerance < body.size else -0.5 if plain else 0.0
        return points + (1.0 if spread else 0.0)

    @cython.cfunc
    def _points_for_words(self, text: str) -> float:
        if is_imprint(text):
            return 1.5
        if signs_of_prose := int(ends_sentence(text)) + int(text[0].islower()) + int(len(text) > _PROSE_LENGTH):
            is_sentence = ends_sentence(text) and text.count(" ") >= _SENTENCE_WORDS
            return -2.0 * (signs_of_prose + is_sentence)
        return 1.0 if text[-1].isdigit() or (text[0].isdigit() and not self.at_top) else 0.0

    @cython.cfunc
    def _is_ruled_off(self) -> cython.bint:
        """Whether a long rule runs by the strip, well before whatever comes next."""
        em = self.body.size
        rule: Shape
        for rule in self.content.rules:
            away = (self._depth(rule) - self.inner) / em
            if -0.2 < away < min(1.5, self.gap - 0.5) and rule.x1 - rule.x0 > 0.5 * self.width:
                return True
        return False

    @cython.cfunc
    def _has_page_number(self, row: Row) -> cython.bint:
        if len(row.words) > 1:
            modest = not row.bold and row.size <= self.body.size
            opening_gap = 2 * _TAB if self.at_top and not modest else _QUAD if self.at_top or row.bold else _TAB
            if _is_set_apart(row.words[0], row.words[1], opening_gap):
                return True
            if _is_set_apart(row.words[-1], row.words[-2], _TAB):
                return self.gap > 1.4 or not row.contents_entry
        return is_page_number(row.text) or has_page_label(row.text)

    @cython.cfunc
    def _is_content(self, row: Row) -> cython.bint:
        """Whether its form shows that it belongs to the body, wherever it stands."""
        text = row.text
        if is_page_number(text):
            return False
        if is_caption(text) or is_aside(text) or is_table_talk(text) or has_leader(text):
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
def _is_set_apart(number: Word, neighbour: Word, gap: float) -> cython.bint:
    if -x_overlap(number, neighbour) < gap * number.style.size or neighbour.text.isdigit():
        return False
    if number.script or number.text[0] == "(":  # A footnote's mark, or an equation's number.
        return False
    return is_page_number(number.text) and not (number.text.isdecimal() and int(number.text) in _YEARS)


@cython.cfunc
def _side_stamps(rows: list[Row], width: float) -> list[Part]:
    """Turned lines, and the page's number, at the side of the page and beyond all its other text."""
    left: float = width
    right: float = -width
    outer: list[Row] = []
    numbers: cython.Py_ssize_t = 0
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
    outer = [row for row in outer if (row.turn or numbers == 1) and (row.x1 < left or row.x0 > right)]
    return [_marginal(row, _HEADER, False) for row in outer]


@cython.cfunc
def _marginal(row: Row, kind: BlockKind, doubtful: cython.bint) -> Part:
    part = part_of(row)
    part.kind, part.text, part.doubtful = kind, row.text, doubtful
    return part


@cython.cfunc
def _without(rows: list[Row], parts: list[Part]) -> list[Row]:
    taken = [part.rows[0] for part in parts]
    return [row for row in rows if row not in taken] if taken else rows
