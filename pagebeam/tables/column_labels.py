# cython: infer_types=True, auto_cpdef=True
"""Matches a header's labels with the columns of the body. A label need not stand straight above its column."""

from bisect import bisect
from operator import attrgetter

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.pagebeam.content.items import Word
from cython.cimports.pagebeam.tables.grid import Column, first_column
from cython.cimports.pagebeam.tables.phrases import Phrase, cut, is_currency
from cython.cimports.pagebeam.tables.rules import Rule, position
from cython.cimports.pagebeam.tables.strips import INTERLEAVED, Strip, fullest
from cython.cimports.pagebeam.text.boxes import x_overlap

EXACT = cython.declare(cython.double, 0.06)  # Ems. Edges agree this well by design, seldom by chance.
THROUGH = cython.declare(cython.double, 0.8)  # A gutter runs through this share of the phrases that lie across it.
WIDE_SPACE = cython.declare(cython.double, 0.45)  # Ems. A label's own spaces are narrower.


def lowest_labels(header: list[Strip]) -> list[Phrase]:
    """A line of each column's own label, from left to right: the fullest strip, and labels that are centred on it."""
    if not header:
        return []
    main = fullest(header)
    labels: list[Phrase] = main.phrases[:]
    for strip in header:
        if strip is not main and abs(strip.baseline - main.baseline) < INTERLEAVED * main.size:
            taken = sorted([label.x0 for label in labels]), sorted([label.x1 for label in labels])
            labels += [new for new in strip.phrases if bisect(taken[0], new.x1) == bisect(taken[1], new.x0)]
    return sorted(labels, key=attrgetter("x0")) if len(labels) > 1 else []


def cut_between_labels(body: list[Strip], labels: list[Phrase], is_ruled: bool) -> None:
    """Parts cells that are only a space apart, where two labels share them and the space runs down the rows."""
    if not is_ruled:
        labels = [piece for label in labels for piece in _cut_at_wide_spaces(label)]
    strip: Strip
    phrase: Phrase
    index: cython.int
    centres = [label.centre for label in labels]
    shared: dict[int, list[Phrase]] = {}  # By the index of the second label.
    for strip in body:
        phrases: list[Phrase] = strip.phrases
        for at in range(len(phrases) if len(phrases) > 1 or strip.lead.opening[0].isdigit() else 0):
            phrase = phrases[at]
            if len(phrase.words) > 1 and (len(phrases) < len(labels) or phrase.opening[0].isdigit()):
                first: cython.int = bisect(centres, phrases[at - 1].x1 if at else -INFINITY)
                end: cython.int = bisect(centres, phrases[at + 1].x0 if at + 1 < len(phrases) else INFINITY)
                for index in range(first + 1, end):
                    if phrase.x0 < labels[index].x0 < phrase.x1 + phrase.size and phrase.x1 > labels[index - 1].x1:
                        shared.setdefault(index, []).append(phrase)
    cuts: dict[Phrase, list[float]] = {}
    for index in sorted(shared):
        for phrase, x in _gutter(shared[index], labels[index - 1], labels[index]):
            cuts.setdefault(phrase, []).append(x)
    if cuts:
        for strip in body:
            strip.phrases = [piece for phrase in strip.phrases for piece in cut(phrase, cuts.get(phrase, []))]


def _cut_at_wide_spaces(label: Phrase) -> list[Phrase]:
    """The labels that a phrase may be."""
    words: list[Word] = label.words
    wide = INFINITY if label.line.turn or label.line.style.mono else WIDE_SPACE * label.size
    return cut(label, [words[at].x0 for at in range(1, len(words)) if words[at].x0 - words[at - 1].x1 > wide])


def _gutter(phrases: list[Phrase], left: Phrase, right: Phrase) -> list[tuple[Phrase, float]]:
    """Where to cut each phrase, if nearly all have a space in one place between two labels."""
    spaces = [_spaces(phrase, left, right) for phrase in phrases]
    for start, end in (spaces[0] + spaces[-1])[::-1]:
        found = [
            (phrases[at], (x0 + x1) / 2)
            for at in range(len(phrases))
            for x0, x1 in spaces[at]
            if x0 < end and x1 > start
        ]
        if len(found) >= max(2, THROUGH * len(phrases)):
            return found
    return []


def _spaces(phrase: Phrase, left: Phrase, right: Phrase) -> list[tuple[float, float]]:
    """The spaces at which a phrase may be two cells: flush with a label, or after a number that is under one."""
    words: list[Word] = phrase.words
    is_under_both = x_overlap(phrase, left) > 0 and x_overlap(phrase, right) > 0
    spaces = []
    for at in range(1, len(words) - (words[-1].text in ("%", ")"))):
        before, word = words[at - 1], words[at]
        if word.spaced and left.centre < word.x0 and before.x1 < right.centre and not is_currency(before.text[-1]):
            is_flush = min(abs(word.x0 - right.x0), abs(before.x1 - left.x1)) < EXACT * phrase.size
            if is_flush or (is_under_both and before.text[-1] in "0123456789)%-–—"):
                spaces.append((before.x1, word.x0))
    return spaces


def match_labels(columns: list[Column], labels: list[Phrase], verticals: list[Rule]) -> list[Phrase]:
    """Widens columns to the labels that stand beside them. Returns the labels that may widen or start a column.

    Those stand over their own column, or over one that is empty. A label between two columns that have none heads
    them both, and is not returned.
    """
    at: cython.int
    right: cython.int
    owners: list[Phrase | None] = [None] * len(columns)  # The label that covers most of each column.
    for label in labels:
        for at in range(first_column(columns, label.x0), len(columns)):
            if columns[at].x0 >= label.x1:
                break
            owner: Phrase | None = owners[at]
            if owner is None or x_overlap(label, columns[at]) > x_overlap(owner, columns[at]):
                owners[at] = label
    for at in range(len(columns)):
        columns[at].headed = owners[at] is not None and owners[max(at - 1, 0) : at + 2].count(owners[at]) == 1
    owning = set(owners)
    is_ruled = len(verticals) > 1 and len(verticals) * 2 >= len(columns) - 1
    unsettled: list[Phrase] = []
    for index in range(len(labels)):
        label = labels[index]
        if label in owning:
            unsettled.append(label)
            continue
        right = first_column(columns, label.centre)
        if right < len(columns) and columns[right].x0 < label.centre:
            owner = owners[right]
            right += owner is not None and owner.x0 < label.x0
        sides = [at for at in (right - 1, right) if _is_free(at, label, columns, owners, verticals)]
        if right in sides and index + 1 < len(labels) and labels[index + 1].x0 < columns[right].x1:
            sides.remove(right)  # The next label is nearer to it.
        if len(sides) == 2:
            # The labels that follow without a column of their own show which way all are shifted.
            spare = _count_strays(labels, index, owning) - _count_vacant(owners, right)
            sides = sides[:1] if spare > 0 else sides[1:] if right == 1 else []
        elif not (sides or (is_ruled and _lane_is_taken(label, columns[max(right - 1, 0) : right + 1], verticals))):
            unsettled.append(label)
        for at in sides:
            owners[at] = label
            _widen(columns, at, label)
    return unsettled


def _is_free(
    at: cython.int, label: Phrase, columns: list[Column], owners: list[Phrase | None], verticals: list[Rule]
) -> cython.bint:
    """Whether a column has no label, and no vertical rule parts it from this one."""
    return 0 <= at < len(columns) and owners[at] is None and _lane_is_taken(label, columns[at : at + 1], verticals)


def _lane_is_taken(label: Phrase, columns: list[Column], verticals: list[Rule]) -> cython.bint:
    """Whether one of the columns lies between the same vertical rules as a label."""
    return position(verticals, label.centre) in [position(verticals, (near.x0 + near.x1) / 2) for near in columns]


def _count_strays(labels: list[Phrase], start: cython.int, owning: set[Phrase | None]) -> cython.int:
    """How many labels in a row, from `start`, have no column of their own."""
    end = start
    while end < len(labels) and labels[end] not in owning:
        end += 1
    return end - start


def _count_vacant(owners: list[Phrase | None], start: cython.int) -> cython.int:
    """How many columns in a row, from `start`, have no label."""
    end = start
    while end < len(owners) and owners[end] is None:
        end += 1
    return end - start


def _widen(columns: list[Column], at: cython.int, label: Phrase) -> None:
    column = columns[at]
    column.x0 = max(min(column.x0, label.x0), columns[at - 1].x1 if at else -INFINITY)
    column.x1 = min(max(column.x1, label.x1), columns[at + 1].x0 if at + 1 < len(columns) else INFINITY)
    column.headed = True
