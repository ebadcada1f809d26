# cython: infer_types=True, auto_cpdef=True
"""Tells which sides of a table's cells its rules close."""

import cython
from cython.cimports.pagebeam.tables.grid import Column, first_column
from cython.cimports.pagebeam.tables.rules import SNAP, Rule, between
from cython.cimports.pagebeam.tables.strips import Strip

UNDERLINE = cython.declare(cython.double, 0.35)  # Ems below the baseline.
COVER = cython.declare(cython.double, 0.6)  # The share of a column's width that a rule runs along, to be its border.


def borders(above: Strip, below: Strip, rules: list[Rule]) -> list[Rule]:
    """The rules between two strips, but for those that underline text."""
    level: list[Rule] = between(rules, above.middle, below.middle)
    return [rule for rule in level if not _underlines(rule, above)] if level else level


def _underlines(rule: Rule, strip: Strip) -> cython.bint:
    for phrase in strip.phrases:
        if phrase.x0 - 1 >= rule.start:
            break
        if rule.end < phrase.x1 + phrase.size / 2:
            return rule.at < phrase.baseline + UNDERLINE * phrase.size
    return False


def closed_columns(rules: list[Rule], columns: list[Column]) -> list[bool]:
    """For each column, whether one of the rules runs along it."""
    closed = [False] * len(columns)
    for rule in rules:
        for at in range(first_column(columns, rule.start), len(columns)):
            column = columns[at]
            if column.x0 > rule.end:
                break
            if min(rule.end, column.x1) - max(rule.start, column.x0) >= COVER * (column.x1 - column.x0):
                closed[at] = True
    return closed


def closed_sides(height: float, columns: list[Column], verticals: list[Rule]) -> list[bool]:
    """For each column, whether a vertical rule closes its left side at a height."""
    closed = [False] * len(columns)
    at = 1
    for vertical in verticals:
        if vertical.start - 1 < height < vertical.end + 1:
            while at < len(columns) and columns[at].x0 + SNAP < vertical.at:
                at += 1
            if at < len(columns) and vertical.at > columns[at - 1].x1 - SNAP:
                closed[at] = True
    return closed
