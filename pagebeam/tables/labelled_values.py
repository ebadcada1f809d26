# cython: infer_types=True, auto_cpdef=True
"""Keeps each value on one line with its label, as in "Order date: 12 May", in whatever order the file draws them."""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.tables.phrases import Phrase, has_digit
from cython.cimports.pagebeam.tables.regions import Region, SearchSpace
from cython.cimports.pagebeam.tables.strips import SAME_BASELINE, Strip, make_strips
from cython.cimports.pagebeam.text.boxes import grow

# In ems.
REACH = cython.declare(cython.double, 25.0)  # From the start of a label to the start of its value.
LEADING = cython.declare(cython.double, 1.6)  # Between the baselines of one value, at most.
FLUSH = cython.declare(cython.double, 0.2)
LARGER = cython.declare(cython.double, 1.15)  # Times its value's size.
LABEL_WORDS = cython.declare(cython.int, 6)  # More make a sentence.


def join_labels(lines: list[Line], lists: list[Region], space: SearchSpace) -> list[Line]:
    """The lines, with each label and its value as one. `lists` are the regions that line up and are no tables."""
    pairs: list[tuple[Phrase, Phrase]] = []
    for phrase in space.phrases:
        if phrase.closing[-1] in ":：" and _may_label(phrase) and not _has_colon_inside(phrase):
            pairs += _with_value(phrase, space)
    for region in lists:
        pairs += _listed_pairs(region.strips)
    pairs = [(label, value) for label, value in pairs if _are_apart(label, value)]
    if len({label for label, _ in pairs}) < 2:  # One may be a heading that is level with another column's line.
        return lines
    places = {lines[at]: at for at in range(len(lines))}
    moved: dict[Line, list[Line]] = {}  # What stands in each changed line's place.
    for label, value in pairs:
        if all(line in places and line not in moved for line in (label.line, value.line)):
            rest = [line for line in _later_lines(label, value, space) if line in places and line not in moved]
            moved |= {line: [] for line in (value.line, *rest)}
            moved[label.line] = [_joined(label.line, value.line), *rest]
            _draw_after(label.line, [value.line, *rest])
    return [new for line in lines for new in moved.get(line, (line,))]


def _may_label(phrase: Phrase) -> cython.bint:
    is_short = len(phrase.words) <= LABEL_WORDS and not phrase.is_numeric
    return (
        is_short
        and not (phrase.taken or phrase.line.turn)
        and phrase.opening[0].isalpha()
        and not phrase.opening[0].islower()
    )


def _has_colon_inside(phrase: Phrase) -> cython.bint:
    return True in [word.text[-1] == ":" for word in phrase.words[:-1]]


def _with_value(label: Phrase, space: SearchSpace) -> list[tuple[Phrase, Phrase]]:
    """A label and the next phrase on its baseline, unless that is running text or has a label of its own."""
    slack = SAME_BASELINE * label.size
    beside: list[Phrase] = space.within(
        label.x1, label.middle - slack, label.x0 + 2 * REACH * label.size, label.middle + slack
    )
    if not beside:
        return []
    value: Phrase = min(beside, key=attrgetter("x0"))
    is_label = value.closing[-1] == ":" or _has_colon_inside(value)
    is_text = value.is_long and (value.prose or label.prose)
    return [] if is_label or is_text else [(label, value)]


def _listed_pairs(strips: list[Strip]) -> list[tuple[Phrase, Phrase]]:
    """The pairs of a list without colons: its labels have no digits, and its values mostly do, or are in other type."""
    rows = [strip.phrases for strip in strips if len(strip.phrases) in (2, 4)]
    pairs: list[tuple[Phrase, Phrase]] = [(row[at], row[at + 1]) for row in rows for at in range(0, len(row), 2)]
    unlike: cython.int = 0
    label: Phrase
    value: Phrase
    for label, value in pairs:
        if label.is_long or value.is_long or has_digit(label) or not _may_label(label):
            return []
        unlike += has_digit(value) or label.line.style is not value.line.style
    return pairs if len(rows) * 2 > len(strips) and unlike * 2 >= len(pairs) > 1 else []


def _are_apart(label: Phrase, value: Phrase) -> cython.bint:
    """Whether they end and start two lines, and the file draws something between them. A larger label is a heading."""
    if label.size > LARGER * value.size or value.x0 - label.x0 > REACH * label.size:
        return False
    last: Word = label.line.words[-1]
    first: Word = value.line.words[0]
    return last is label.words[-1] and first is value.words[0] and first.order != last.order + 1


def _later_lines(label: Phrase, value: Phrase, space: SearchSpace) -> list[Line]:
    """The other lines of a value, such as an address: they are flush with it, and have no label beside them."""
    lines: list[Line] = []
    while True:
        below = space.within(label.x0, value.bottom, value.x0 + REACH * value.size, value.middle + LEADING * value.size)
        strips: list[Strip] = make_strips(below, [])
        if not strips or abs(strips[0].x0 - value.x0) > FLUSH * value.size or strips[0].bottom <= value.bottom:
            return lines
        value = strips[0].lead
        lines.append(value.line)


def _joined(label: Line, value: Line) -> Line:
    line = Line(label.words + value.words, label.x0, label.top, label.x1, label.bottom, value.style)
    line.baseline, line.order = label.baseline, label.order
    value.words[0].spaced = True
    grow(line, value)
    return line


def _draw_after(label: Line, lines: list[Line]) -> None:
    """Gives lines their label's place in the drawing order."""
    last: Word = label.words[-1]
    word: Word
    for line in lines:
        line.order = last.order
        for word in line.words:
            word.order = last.order
