"""Quarter turns, and the lean of a crooked page, between the displayed page and reading space."""

from collections.abc import Iterable
from math import cos, sin

import cython
from cython.cimports.pagebeam.content.items import Rect, Word

from pagebeam.content.page import PageContent

DESCENT = 0.2  # The share of a word's box that lies below its baseline.


def turn_boxes(boxes: Iterable[Rect], turn: cython.int, width: float, height: float) -> None:
    """Turns, in place and clockwise, the boxes on a sheet of this width and height."""
    box: Rect
    turn %= 4
    for box in boxes:
        if turn == 1:
            box.x0, box.top, box.x1, box.bottom = height - box.bottom, box.x0, height - box.top, box.x1
        elif turn == 2:
            box.x0, box.top, box.x1, box.bottom = width - box.x1, height - box.bottom, width - box.x0, height - box.top
        elif turn == 3:
            box.x0, box.top, box.x1, box.bottom = box.top, width - box.x1, box.bottom, width - box.x0


def turn_words(words: list[Word], turn: cython.int, width: float, height: float) -> None:
    """Turns words as `turn_boxes` does, and keeps their own turns and baselines true."""
    turn_boxes(words, turn, width, height)
    descent: float = DESCENT
    for word in words:
        word.turn = (word.turn + turn) % 4
        word.baseline = word.bottom - descent * word.style.size


def lean_boxes(boxes: Iterable[Rect], angle: float, content: PageContent) -> None:
    """Moves small boxes, in place, as a turn clockwise about the page's centre moves their own centres."""
    box: Rect
    for box in boxes if angle else ():
        x, y = (box.x0 + box.x1 - content.width) / 2, (box.top + box.bottom - content.height) / 2
        dx, dy = x * cos(angle) - y * sin(angle) - x, x * sin(angle) + y * cos(angle) - y
        box.x0, box.top, box.x1, box.bottom = box.x0 + dx, box.top + dy, box.x1 + dx, box.bottom + dy
        if isinstance(box, Word):
            box.baseline += dy


def turn_upright(content: PageContent) -> None:
    """Takes a page to reading space, where most of its words are upright."""
    letters = cython.declare(cython.Py_ssize_t[4], [0, 0, 0, 0])  # type: ignore[misc, valid-type]
    words: list[Word] = content.words
    turn: cython.int = 0
    for word in words:
        if not word.slanted:
            letters[word.turn] += len(word.text)
            turn = word.turn if letters[word.turn] > letters[turn] else turn
    if turn == 0:
        return
    turn_words(content.words, -turn, content.width, content.height)
    for shapes in (content.rules, content.fills, content.curves, content.squares, content.images):
        turn_boxes(shapes, -turn, content.width, content.height)
    content.turn = (content.turn + turn) % 4
    if turn != 2:
        content.width, content.height = content.height, content.width
