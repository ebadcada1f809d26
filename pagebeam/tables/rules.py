# cython: infer_types=True, auto_cpdef=True
"""Rules, and searches in lists of them that are in order of position. `rules` are horizontal, unlike `verticals`."""

import cython

# Points. Strokes this close are one rule: a double line, or the borders of two cells.
SNAP = cython.declare(cython.double, 3.0)
ACROSS = cython.declare(cython.double, 0.85)  # A rule along this share of the text's width runs across a table.
INSET = cython.declare(cython.double, 0.05)  # And it starts within this share of the text's left edge.


@cython.no_gc
@cython.cclass
class Rule:
    """A straight line or a shaded area's edge. It lies `at` one coordinate and runs along the other."""

    at: float
    start: float
    end: float


def make_rule(at: float, start: float, end: float) -> Rule:
    rule: Rule = Rule.__new__(Rule)
    rule.at, rule.start, rule.end = at, start, end
    return rule


def position(rules: list[Rule], at: float) -> cython.int:
    """How many of the rules lie before a coordinate."""
    low, high = 0, len(rules)
    while low < high:
        middle = (low + high) >> 1
        if rules[middle].at < at:
            low = middle + 1
        else:
            high = middle
    return low


def between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    """The rules that lie from `low` up to `high`."""
    return rules[position(rules, low) : position(rules, high)]


def passing(rules: list[Rule], low: float, high: float, start: float, end: float) -> list[Rule]:
    """The rules that lie from `low` up to `high`, and run somewhere between `start` and `end`."""
    found: list[Rule] = []
    for index in range(position(rules, low), len(rules)):
        rule = rules[index]
        if rule.at >= high:
            break
        if rule.start < end and rule.end > start:
            found.append(rule)
    return found


def is_crossed(rules: list[Rule], top: float, bottom: float, x0: float, x1: float) -> cython.bint:
    """Whether rules between two heights run across from `x0` to `x1`."""
    length, left = 0.0, x1
    for rule in passing(rules, top, bottom, x0, x1):
        length += min(rule.end, x1) - max(rule.start, x0)
        left = min(left, rule.start)
    return length > ACROSS * (x1 - x0) and left < x0 + INSET * (x1 - x0)
