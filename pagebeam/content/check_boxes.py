"""Makes words of drawn check boxes, and ticks the boxes of symbol fonts that have a mark drawn on them."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from pagebeam.content.covering import grown
from pagebeam.content.fonts import guessed
from pagebeam.content.items import Rect, Shape, Square, Word
from pagebeam.content.page import PageContent
from pagebeam.content.shapes import MIN_OUTLINE_SEGMENTS, NO_PAINT, is_pale, is_square, square_tops, touching
from pagebeam.content.symbol_fonts import EMPTY_BOX, TICKED_BOX
from pagebeam.content.words import words_among

CONFIDENCE = 0.9
MAX_BOXES = 600  # More squares are a chart's or a puzzle's.
SLACK = 1.2  # In points: how far apart the lines of one box may end.
# In ems of the text beside a box.
MIN_SIDE, MAX_SIDE = 0.58, 2.2  # A smaller square is a bullet.
LABEL_GAP = 3.0
# In sides of the box.
MIN_FRAME = 0.7  # A square this large inside another is the hole of its frame. A smaller one is its mark.
MIN_MARK, MARK_REACH = 0.3, 0.7  # A tick by hand overshoots its box.
LEGEND_REACH = 15
MAX_STROKES = 4  # More are hatching.
MAX_TINT = 0x40  # Between the most and the least of red, green and blue, in a grey.

_MARKS = frozenset("Xx×✓✔✕✖✗✘√☒☑●•■◼")
_OPEN_BOXES = "☐□❏❐❑❒◻"


@dataclass(slots=True)
class _Box:
    square: Square
    is_hollow: bool


def read_check_boxes(content: PageContent) -> None:
    """Takes each box's lines and marks from the page, and puts ☐ or ☒ beside its label."""
    for word in words_among(content.words, _OPEN_BOXES)[:MAX_BOXES]:
        _tick_glyph(word, content)
    squares = content.squares + _ruled_squares(content.rules)
    if not 0 < len(squares) <= 3 * MAX_BOXES:
        return
    boxes = [box for box in _framed(squares) if _stands_free(box.square, content)]
    swatches = [box.square for box in boxes if not box.is_hollow and not _strokes(box.square, content)]
    boxes = [box for box in boxes if box.square not in swatches]
    for box in boxes:
        others = [other.square for other in boxes if other is not box and _is_in_line(other.square, box.square)]
        is_icon = not box.is_hollow and not others
        if not (is_icon or _is_in_legend(box, others, swatches)):
            _read_box(box, len(others), content)


def _ruled_squares(rules: list[Shape]) -> list[Square]:
    """Those that are drawn as four lines."""
    columns = defaultdict(list)
    for rule in square_tops(rules)[: 10 * MAX_BOXES]:
        columns[round((rule.x0 + rule.x1) / 2)].append(rule)
    squares = []
    for column in columns.values():
        for top, bottom in pairwise(sorted(column, key=attrgetter("top"))):
            if is_square(box := Rect(top.x0, top.bottom, top.x1, bottom.bottom)):
                square = Square(box, top.color, NO_PAINT)
                middle = (square.top + square.bottom) / 2
                if all(touching(grown(Rect(x, middle, x, middle), SLACK), rules) for x in (top.x0, top.x1)):
                    squares.append(square)
    return squares


def _framed(squares: list[Square]) -> list[_Box]:
    """One box for each pile of squares."""
    boxes: list[_Box] = []
    taken: set[Square] = set()
    for square in sorted(squares, key=_side, reverse=True):
        if square not in taken:
            pile = [other for other in touching(square, squares) if _is_within(other, grown(square, SLACK))]
            taken.update(pile)
            large = [other for other in pile if _side(other) >= MIN_FRAME * _side(square)]
            fills = [other for other in large if other.fill != NO_PAINT]
            has_hole = len(fills) > 1 and _side(fills[-1]) != _side(fills[0]) and fills[-1].fill == fills[0].fill
            is_outlined = any(not is_pale(other.color) for other in large)
            if is_outlined:
                boxes.append(_Box(square, has_hole or not fills or is_pale(fills[-1].fill)))
    return boxes


def _is_in_legend(box: _Box, others: list[Square], swatches: list[Square]) -> bool:
    """A legend's squares differ in colour, where a form's are alike."""
    square = box.square
    if any(_is_in_line(swatch, square, LEGEND_REACH) for swatch in swatches):
        return True
    levels = square.color.to_bytes(3)
    is_coloured = box.is_hollow and max(levels) - min(levels) > MAX_TINT
    return is_coloured and not any(other.color == square.color for other in others)


def _stands_free(square: Square, content: PageContent) -> bool:
    """A cell shares its lines or its tint, a chart's marker lies on a line, and an outlined o has neighbours."""
    edge, side = grown(square, SLACK / 2), _side(square)
    tints = [fill for fill in touching(edge, content.fills) if fill.color == square.color]
    letters = [
        curve
        for curve in touching(grown(square, side / 3), content.curves)
        if curve.segments >= MIN_OUTLINE_SEGMENTS and not _holds(square, curve) and not _is_within(square, curve)
    ]
    return all(_is_within(shape, grown(square, 2 * SLACK)) for shape in touching(edge, content.rules) + tints + letters)


def _read_box(box: _Box, peers: int, content: PageContent) -> None:
    square = box.square
    inside = [word for word in touching(square, content.words) if _holds(square, word)]
    strokes = _strokes(square, content)
    if len(strokes) > MAX_STROKES or any(word.text not in _MARKS for word in inside):
        return
    if not (label := _label(square, peers, inside, content)):
        return
    if not MIN_SIDE < _side(square) / label.style.size < MAX_SIDE:
        return
    word = Word(
        TICKED_BOX if inside or strokes else EMPTY_BOX,
        square.x0,
        label.top,
        square.x1,
        label.bottom,
        guessed(label.style, False),
    )
    word.style.bold = word.style.italic = False
    word.baseline, word.mcid, word.confidence = label.baseline, label.mcid, CONFIDENCE
    label.spaced = label.spaced or label.x0 > square.x0
    content.words.insert(content.words.index(label) + (label.x0 < square.x0), word)
    near = grown(square, 2 * SLACK)
    drawn = [shape for shapes in _paths(content) for shape in touching(near, shapes) if _is_within(shape, near)]
    _remove([*inside, *strokes, *drawn], content)


def _label(square: Square, peers: int, marks: list[Word], content: PageContent) -> Word | None:
    """The word after the box or else before it. A box among others, as in a grid of answers, may stand further off."""
    middle = (square.top + square.bottom) / 2
    line: list[Word] = [
        word for word in touching(Rect(0, middle, content.width, middle), content.words) if not word.turn
    ]
    line = [word for word in line if word not in marks]
    after = min((word for word in line if word.x0 > square.x1 - SLACK), key=attrgetter("x0"), default=None)
    before = max((word for word in line if word.x1 < square.x0 + SLACK), key=attrgetter("x1"), default=None)
    if after and after.x0 - square.x1 < LABEL_GAP * after.style.size:
        return after
    # A proof ends with a full stop and a square.
    if before and square.x0 - before.x1 < LABEL_GAP * before.style.size and not before.text.endswith("."):
        return before
    is_proof = before and before.text.endswith(".") and not after and not any(word.text in "☐☒" for word in line)
    return (before or after) if peers and not (is_proof and peers < MAX_STROKES) else None


def _tick_glyph(word: Word, content: PageContent) -> None:
    marks = [other for other in touching(word, content.words) if other.text in _MARKS and _holds(word, other)]
    strokes = _strokes(word, content)
    if (marks or strokes) and len(strokes) <= MAX_STROKES:
        word.text, word.style, word.confidence = TICKED_BOX, guessed(word.style, False), CONFIDENCE
        _remove([*marks, *strokes], content)


def _strokes(box: Rect, content: PageContent) -> list[Shape]:
    """The paths of a tick, a cross or a dot in the box."""
    side, reach = _side(box), grown(box, MARK_REACH * _side(box))
    outlines = [square for square in touching(box, content.squares) if square.is_rounded]
    dots = [fill for fill in touching(box, content.fills) if _side(fill) < MIN_FRAME * side and not is_pale(fill.color)]
    curves = touching(box, content.curves)
    for outline in outlines:
        own = next((curve for curve in curves if _is_same(curve, outline)), None)
        curves = [curve for curve in curves if curve is not own]
    marks = [shape for shape in dots + curves if _is_within(shape, reach) and _holds(box, shape)]
    return marks if any(_side(mark) >= MIN_MARK * side for mark in marks) else []


def _remove(items: list[Rect], content: PageContent) -> None:
    gone = set(items)
    for shapes in _paths(content):
        shapes[:] = [shape for shape in shapes if shape not in gone]
    content.words = [word for word in content.words if word not in gone]
    for order, word in enumerate(content.words):
        word.order = order


def _paths(content: PageContent) -> tuple[list[Shape], ...]:
    return content.rules, content.fills, content.curves


def _is_in_line(square: Square, other: Shape, reach: float = float("inf")) -> bool:
    """Whether two squares of one size stand in a row or in a column, within so many sides."""
    near, far = sorted((abs(square.x0 - other.x0), abs(square.top - other.top)))
    return abs(_side(square) - _side(other)) < SLACK and near < SLACK and far < reach * _side(square)


def _side(box: Rect) -> float:
    return max(box.x1 - box.x0, box.bottom - box.top)


def _is_within(inner: Rect, box: Rect) -> bool:
    return box.x0 <= inner.x0 and inner.x1 <= box.x1 and box.top <= inner.top and inner.bottom <= box.bottom


def _is_same(box: Rect, other: Rect) -> bool:
    return (box.x0, box.top, box.x1, box.bottom) == (other.x0, other.top, other.x1, other.bottom)


def _holds(box: Rect, item: Rect) -> bool:
    """Whether the item's centre is in the box."""
    return box.x0 < (item.x0 + item.x1) / 2 < box.x1 and box.top < (item.top + item.bottom) / 2 < box.bottom
