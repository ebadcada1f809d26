# cython: infer_types=True, auto_cpdef=True
"""Infers a table's columns from its vertical rules and from the way its phrases line up."""

from typing import Any

import cython
from cython.cimports.pagebeam.content.items import Word
from cython.cimports.pagebeam.tables.grid import Column, first_column
from cython.cimports.pagebeam.tables.phrases import Phrase, cut, misalignment
from cython.cimports.pagebeam.tables.rules import Rule, position
from cython.cimports.pagebeam.tables.strips import INTERLEAVED, Strip, fullest
from cython.cimports.pagebeam.text.sorting import sorted_by

from pagebeam.tables.column_labels import cut_between_labels, lowest_labels, match_labels

FLUSH = cython.declare(cython.double, 0.2)  # Ems by which the edges or centres of aligned text may differ.
LABEL_FLUSH = cython.declare(cython.double, 0.5)  # By which a label may, if its neighbour is flush.
SENTENCE_SPACE = cython.declare(cython.double, 0.95)  # Ems. Typesetters leave at least an em between columns.
WORD_SPACE = cython.declare(cython.double, 0.8)  # Ems. Closer words under one label are one cell, even if they line up.
# A phrase that covers less than this share of a second column does not span it.
GRAZE = cython.declare(cython.double, 0.3)
# White space splits a column between vertical rules only if it runs through this share of its strips.
SPLIT_LANE = cython.declare(cython.double, 0.6)
# Closing a gutter changes the evidence for the next one, though seldom more than once.
ROUNDS = cython.declare(cython.int, 4)


def find_columns(strips: list[Strip], depth: cython.int, verticals: list[Rule]) -> list[Column]:
    """The columns of strips whose first `depth` are a header. Each phrase learns which of them it covers."""
    columns: list[Column] = _seed(strips, depth, verticals)
    for index in range(len(strips)):
        strip = strips[index]
        if index > depth and len(strip.phrases) == 1:
            strip.phrases = _cut_off_amount(strip.lead, strips[index - 1].phrases[-1], columns[-1])
        if _place(strip, columns) and index >= depth - 1:
            strip.phrases = [
                piece for phrase in strip.phrases for piece in _cut_at_gutters(phrase, columns, index < depth)
            ]
            _place(strip, columns)
    for _ in range(ROUNDS):
        _weigh_gutters(columns, strips, depth, len(verticals) > 0)
        merged = _merge(columns, depth, verticals, strips[-1].size)
        if len(merged) == len(columns):
            break
        columns = merged
        for strip in strips:
            _place(strip, columns)
    for index in range(1, len(columns)):
        lane = _lane(columns[index], verticals)
        if lane > _lane(columns[index - 1], verticals):
            columns[index].rule_x = verticals[lane - 1].at
    for strip in strips:
        _settle(strip.phrases, columns)
    return columns


@cython.cfunc
def _lane(column: Column, verticals: list[Rule]) -> cython.int:
    """How many vertical rules are to the left of a column."""
    return position(verticals, (column.x0 + column.x1) / 2)


def _seed(strips: list[Strip], depth: cython.int, verticals: list[Rule]) -> list[Column]:
    """Starts columns from the body's narrowest phrases, and widens them by the others, except those that reach two.

    Full rows come first, since a short one, such as a total, often has a label across several columns.
    """
    phrase: Phrase
    labels: list[Phrase] = lowest_labels(strips[:depth])
    if labels:
        cut_between_labels(strips[depth:], labels, len(verticals) > 1)
    most = len(fullest(strips[depth:]).phrases)
    full: list[Phrase] = []
    short: list[Phrase] = []
    others: list[Phrase] = []
    for index in range(len(strips)):
        phrases = strips[index].phrases
        if index >= depth and (len(phrases) > 1 or _is_in_row(strips, index)):
            (full if len(phrases) * 3 > most * 2 else short).extend(phrases)
        else:
            others.extend(phrases)
    columns: list[Column] = []
    for phrase in sorted_by(full, _width) + sorted_by(short, _width):
        _add(columns, phrase, verticals)
    for phrase in match_labels(columns, labels, verticals):
        _add(columns, phrase, verticals)
    lanes = {_lane(column, verticals) for column in columns}
    for phrase in sorted_by(others, _width):
        is_stub = len(columns) > 0 and phrase.x0 < columns[0].x1
        if is_stub or position(verticals, phrase.centre) not in lanes:
            _add(columns, phrase, verticals)
    return columns or [Column(strips[0].x0, strips[0].x1)]


def _is_in_row(strips: list[Strip], at: cython.int) -> cython.bint:
    """Whether a lone phrase is so near a row's baseline that it is a line of one of its cells."""
    strip = strips[at]
    for other in strips[max(at - 1, 0) : at + 2]:
        if other.is_row and abs(other.baseline - strip.baseline) < INTERLEAVED * strip.size:
            return True
    return False


@cython.cfunc
def _width(item: Any) -> float:
    phrase: Phrase = item
    return phrase.width


def _add(columns: list[Column], phrase: Phrase, verticals: list[Rule]) -> None:
    x0, x1 = phrase.x0, phrase.x1
    first = first_column(columns, x0)
    if first < len(columns) and columns[first].x0 <= x0 and x1 <= columns[first].x1:
        return
    if verticals:  # Text may touch or overrun a vertical rule, but its column ends there.
        if position(verticals, x0 + phrase.size / 2) < position(verticals, x1 - phrase.size / 2):
            return
        lane = position(verticals, phrase.centre)
        x0 = max(x0, verticals[lane - 1].at) if lane else x0
        x1 = min(x1, verticals[lane].at) if lane < len(verticals) else x1
        first = first_column(columns, x0)
    if first == len(columns) or columns[first].x0 >= x1:
        columns.insert(first, Column(x0, x1))
    elif first + 1 == len(columns) or columns[first + 1].x0 >= x1:
        column = columns[first]
        column.x0, column.x1 = min(column.x0, x0), max(column.x1, x1)


def _place(strip: Strip, columns: list[Column]) -> cython.bint:
    """Notes the columns that each phrase touches, and tells whether any touches several.

    One that lies in a gutter gets `last` before `first`.
    """
    spans = False
    for phrase in strip.phrases:
        phrase.first = first_column(columns, phrase.x0)
        phrase.last = phrase.first - 1
        while phrase.last + 1 < len(columns) and columns[phrase.last + 1].x0 < phrase.x1:
            phrase.last += 1
        spans = spans or phrase.last > phrase.first
    return spans


def _cut_at_gutters(phrase: Phrase, columns: list[Column], is_header: cython.bint) -> list[Phrase]:
    """Parts cells that are set so close that they read as one phrase: each piece must sit well in a column."""
    if phrase.last > phrase.first and len(phrase.words) > phrase.last - phrase.first and not phrase.line.turn:
        for share in (1.0, 0.0, 0.5):  # Of the way through each gutter.
            xs = [(1 - share) * columns[at].x1 + share * columns[at + 1].x0 for at in range(phrase.first, phrase.last)]
            pieces = cut(phrase, xs)
            if len(pieces) > len(xs) and _are_cells(pieces, columns, phrase.first, is_header):
                return pieces
    return [phrase]


def _cut_off_amount(phrase: Phrase, above: Phrase, column: Column) -> list[Phrase]:
    """Parts a label such as "Subtotal" from the amount after it, which is flush with an amount in the last column."""
    if above.amount and phrase.x0 < column.x0 and abs(phrase.x1 - above.x1) < FLUSH * phrase.size:
        pieces: list[Phrase] = cut(phrase, [column.x0])
        if pieces[-1].amount and not pieces[0].is_numeric:
            return pieces
    return [phrase]


def _are_cells(pieces: list[Phrase], columns: list[Column], first: cython.int, is_header: cython.bint) -> cython.bint:
    """Whether all pieces are numbers, or all line up with their columns. Capitalised labels may do so loosely."""
    aligned: cython.int = 0
    numbers: cython.int = 0
    labels: cython.int = 0
    for at in range(len(pieces)):
        piece = pieces[at]
        word: Word = piece.words[0]
        if at and (not word.spaced or _runs_on(pieces[at - 1], piece)):
            return False
        offset = misalignment(piece, columns[first + at]) / piece.size
        aligned += offset < FLUSH
        labels += is_header and offset < LABEL_FLUSH and piece.opening[0].isupper()
        numbers += piece.is_numeric
    return max(aligned, numbers, labels if aligned else 0) == len(pieces)


def _runs_on(left: Phrase, right: Phrase) -> cython.bint:
    """Whether a gap is no more than a space in a line of prose, and so says nothing of columns."""
    return left.is_long and not right.is_numeric and right.x0 - left.x1 < SENTENCE_SPACE * right.size


def _weigh_gutters(columns: list[Column], strips: list[Strip], depth: cython.int, has_verticals: cython.bint) -> None:
    """Gathers each column's evidence from the phrases in it, and those across its gutter."""
    for index in range(len(strips)):
        phrases: list[Phrase] = strips[index].phrases
        before: Phrase | None = None
        for phrase in phrases:
            if phrase.first == phrase.last:
                if before is not None and before.first == phrase.first - 1 and not _runs_on(before, phrase):
                    column = columns[before.first]
                    column.parted += 1
                before = phrase
                column = columns[phrase.first]
                column.headed = column.headed or index < max(depth, 1)
                if index >= depth:
                    column.count += 1
                    column.amounts += phrase.amount
            for at in range(phrase.first, phrase.last):
                column = columns[at]
                if index == depth - 1:
                    column.under_one_head = True
                # A lone phrase at the left is a section's title, and no evidence against a gutter.
                elif index >= depth and (len(phrases) > 1 or has_verticals or phrase.first > 0):
                    column.bridged += 1


def _merge(columns: list[Column], depth: cython.int, verticals: list[Rule], size: float) -> list[Column]:
    """Merges the columns whose gutter has too little evidence.

    A stray phrase between two columns joins only the nearer, or it would make one of all three.
    """
    has_verticals = len(verticals) > 1 and len(verticals) * 2 >= len(columns) - 1
    weak: list[tuple[float, int]] = []
    for at in range(1, len(columns)):
        left, right = columns[at - 1], columns[at]
        is_ruled = _lane(left, verticals) < _lane(right, verticals)
        if not (is_ruled or _are_apart(left, right, depth > 0, has_verticals, size)):
            weak.append((right.x0 - left.x1, at))
    closed: set[int] = set()
    for _, gutter in sorted(weak):
        if has_verticals or columns[gutter - 1].bridged or not (gutter - 1 in closed or gutter + 1 in closed):
            closed.add(gutter)
    merged: list[Column] = []
    for at in range(len(columns)):
        if at in closed:
            merged[-1].x1 = columns[at].x1
        else:
            merged.append(Column(columns[at].x0, columns[at].x1))
        merged[-1].headed = merged[-1].headed or columns[at].headed
    return merged


def _are_apart(
    left: Column, right: Column, has_header: cython.bint, has_verticals: cython.bint, size: float
) -> cython.bint:
    """Whether white space alone makes two columns."""
    both_headed = left.headed and right.headed
    if left.bridged > left.parted:
        return False
    if has_verticals:
        return both_headed and left.parted >= max(3, SPLIT_LANE * max(left.count, right.count))
    if not left.parted:
        return both_headed or (left.count > 0 and right.count > 0 and right.x0 - left.x1 > 2 * size)
    is_space = not (left.amounts or right.amounts) and right.x0 - left.x1 < WORD_SPACE * size
    is_aside = left.under_one_head or (has_header and not right.headed and (is_space or right.count * 2 < left.count))
    return both_headed or not is_aside or right.x0 - left.x1 > size


def _settle(phrases: list[Phrase], columns: list[Column]) -> None:
    """Gives each phrase at least one column, and takes from it those that it only grazes or a neighbour holds."""
    for index in range(len(phrases)):
        phrase = phrases[index]
        if phrase.last < phrase.first:
            left, right = max(phrase.last, 0), min(phrase.first, len(columns) - 1)
            vertical = columns[right].rule_x
            if vertical < 0 and columns[left].headed != columns[right].headed:
                phrase.first = phrase.last = right if columns[left].headed else left
            elif phrase.x0 < vertical < phrase.x1 or (vertical < 0 and left > 0):
                phrase.first, phrase.last = left, right
            else:
                edge = vertical if vertical >= 0 else (columns[left].x1 + columns[right].x0) / 2
                phrase.first = phrase.last = left if phrase.centre < edge else right
        if phrase.first < phrase.last and index and phrases[index - 1].last >= phrase.first:
            phrase.first += 1
        if phrase.first < phrase.last and index + 1 < len(phrases) and phrases[index + 1].first <= phrase.last:
            phrase.last -= 1
        if phrase.first < phrase.last:
            left_share, right_share = _share(phrase, columns[phrase.first]), _share(phrase, columns[phrase.last])
            if left_share < GRAZE and (right_share > 2 * GRAZE or phrase.last > phrase.first + 1):
                phrase.first += 1
            elif right_share < GRAZE and left_share > 2 * GRAZE:
                phrase.last -= 1


@cython.cfunc
def _share(phrase: Phrase, column: Column) -> float:
    return (min(phrase.x1, column.x1) - max(phrase.x0, column.x0)) / max(column.x1 - column.x0, 1.0)
