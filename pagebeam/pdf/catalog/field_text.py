"""Putting a form's values among a page's words, where the reader sees them.

A value is set in its widget's box with letters of one width, since many fillers leave the drawing to the viewer.
"""

import re
import textwrap
from bisect import bisect_left, bisect_right
from collections import defaultdict
from operator import attrgetter

from pagebeam.content.fonts import make_style
from pagebeam.content.glyphs import Glyph, Pen
from pagebeam.content.items import Word
from pagebeam.content.page import PageContent
from pagebeam.content.rotation import lean_boxes, turn_words
from pagebeam.content.words import build_words
from pagebeam.pdf.catalog.forms import MULTILINE, TICK, Field
from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.file.node import Node

USUAL_SIZE = 10.0  # In points, for a field that leaves its size to the viewer.
PADDING = 2.0  # In points, between a widget's edge and its text.
# In ems.
LETTER_WIDTH = 0.5
LEADING = 1.15
BASELINE = 0.85  # Below the top of a line.
_FONT = re.compile(r"/(\S+)\s+(\d{1,4}(?:\.\d*)?)\s+Tf", re.ASCII)
_DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_BY_BASELINE = attrgetter("baseline")


def add_values(content: PageContent, widgets: list[tuple[Field, Node]], view: Viewport, form: Node) -> None:
    """Each value follows the word that leads up to it. One that the page draws as well is not added."""
    values = [words for field, widget in widgets if (words := _set_value(field, widget, view, form))]
    if not values:
        return
    for words in values:
        turn_words(words, -content.turn, view.width, view.height)
        lean_boxes(words, -content.skew, content)
    rows = sorted(content.words, key=_BY_BASELINE)
    following: defaultdict[int, list[Word]] = defaultdict(list)  # By the id of the word that they follow.
    for words in sorted(values, key=lambda words: (round(words[0].baseline), words[0].x0)):
        start = bisect_left(rows, words[0].top, key=_BY_BASELINE)
        beside = rows[start : bisect_right(rows, words[-1].bottom + PADDING, key=_BY_BASELINE)]
        if not _is_drawn(words, beside):
            before = [word for word in beside if word.x0 <= words[0].x0] or rows[max(start - 1, 0) : start]
            following[id(max(before, key=attrgetter("x0"), default=None))] += words
    merged = following[id(None)]
    for word in content.words:
        merged += [word, *following.get(id(word), ())]
    for order, word in enumerate(merged):
        word.order = order
    content.words = merged


def _is_drawn(value: list[Word], beside: list[Word]) -> bool:
    left, right = min(word.x0 for word in value), max(word.x1 for word in value)
    under = sorted((word for word in beside if word.x1 > left and word.x0 < right), key=attrgetter("order"))
    return "".join(word.text for word in value) in "".join(word.text for word in under)


def _set_value(field: Field, widget: Node, view: Viewport, form: Node) -> list[Word]:
    """The words of a value, on the displayed page."""
    if not (text := field.shown(widget)):
        return []
    x0, y0, x1, y1 = view.box(widget.numbers("Rect"))
    if not (max(x0, 0) < min(x1, view.width) and max(y0, 0) < min(y1, view.height)):
        return []
    dx, dy = _DIRECTIONS[(view.rotation - widget.node("MK").integer("R")) // 90 % 4]
    width, height = (x1 - x0, y1 - y0) if dx else (y1 - y0, x1 - x0)
    font = _FONT.search(widget.holder("DA").text("DA") or form.text("DA") or "")
    size = min((float(font[2]) if font and text != TICK else 0) * view.unit or USUAL_SIZE, height)
    room = max(width - 2 * PADDING, width / 2)
    lines = text.splitlines()
    if field.flags & MULTILINE:
        letters = max(int(room / (LETTER_WIDTH * size)), 1)
        lines = [part for line in lines for part in textwrap.wrap(line, letters, break_long_words=False)]
    size = min(size, height / (1 + LEADING * (len(lines) - 1)))
    name = form.node("DR").node("Font").node(font[1]).text("BaseFont") if font else None
    pen = Pen(make_style(name or "Helvetica", round(size, 2)), dx, dy, -1)
    alignment = min(max(widget.holder("Q").integer("Q"), 0), 2) / 2
    top = -height / 2 if field.flags & MULTILINE else -LEADING * size * len(lines) / 2
    glyphs = []
    for row, line in enumerate(lines):
        advance = min(LETTER_WIDTH * size, room / max(len(line), 1))
        start = -room / 2 + (0.5 if text == TICK else alignment) * (room - advance * len(line))
        down = top + (row * LEADING + BASELINE) * size
        for column, letter in enumerate(line):
            along = start + column * advance  # Both count from the middle of the box.
            x, y = (x0 + x1) / 2 + along * dx - down * dy, view.height - (y0 + y1) / 2 + along * dy + down * dx
            glyphs.append(Glyph(ord(" " if letter.isspace() else letter), x, y, advance, pen))
    return build_words(glyphs)
