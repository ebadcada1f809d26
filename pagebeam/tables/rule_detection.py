# cython: infer_types=True, auto_cpdef=True
"""Turns a page's strokes and shading into long rules, and finds the lattices that they form."""

from typing import Any

import cython
from cython.cimports.libc.math import rint
from cython.cimports.pagebeam.content.items import Shape
from cython.cimports.pagebeam.tables.regions import Region
from cython.cimports.pagebeam.tables.rules import SNAP, Rule, between, make_rule, position
from cython.cimports.pagebeam.text.sorting import sorted_by

from pagebeam.content.page import PageContent

MAX_RULES = cython.declare(cython.int, 3000)  # Each way, once joined. The tallest page holds fewer rows than this.
RECENT = cython.declare(cython.int, 16)  # Pieces: about as many as the vertical rules of one row.
NEIGHBOURS = cython.declare(cython.int, 100)  # Areas with one edge: about as many as a page has rows.
# In points.
SHORTEST = cython.declare(cython.double, 5.0)  # Anything shorter is a tick or a dot.
SHORTEST_LONG_RULE = cython.declare(cython.double, 50.0)  # A shorter rule is a fraction bar or an underline.
BREAK = cython.declare(cython.double, 8.0)  # Less than the gutter between two tables, or two columns of a page.
SEAM = cython.declare(cython.double, 0.3)  # A narrower gap between two fills cannot be seen.
FLUSH = cython.declare(cython.double, 1.0)  # By which the edges of two fills may differ and still be in line.
BORDER = cython.declare(cython.double, 9.0)  # The width of a double or a triple frame.

BACKGROUND = cython.declare(cython.double, 0.6)  # A fill or an empty frame round this share of the page decorates it.
WHITE = cython.declare(cython.int, 0xFFFFFF)


def page_rules(content: PageContent) -> tuple[list[Rule], list[Rule]]:
    """The horizontal and the vertical rules, each in order of position."""
    shape: Shape
    rules: list[Rule] = []
    verticals: list[Rule] = []
    slivers: list[Shape] = []
    areas: list[Shape] = _coalesce(content.fills)
    colors = {area.color for area in areas}
    for shape in content.rules:
        if shape.x1 - shape.x0 >= shape.bottom - shape.top:
            _add(rules, (shape.top + shape.bottom) / 2, shape.x0, shape.x1)
        elif colors and shape.color in colors:
            slivers.append(shape)
        else:
            _add(verticals, (shape.x0 + shape.x1) / 2, shape.top, shape.bottom)
    if slivers:  # A narrow cell's shading looks like a vertical rule until it is put beside its neighbours'.
        areas = _coalesce(sorted(areas + slivers, key=_place))
    largest: float = BACKGROUND * content.width * content.height
    shown: list[Shape] = []
    for shape in areas:
        width = shape.x1 - shape.x0
        if (shape.color != WHITE or width <= 2 * SNAP) and width * (shape.bottom - shape.top) <= largest:
            shown.append(shape)
    if shown:
        _add_edges(rules, shown, True)
        _add_edges(verticals, shown, False)
    return _join(rules), _join(verticals)


def _add_edges(rules: list[Rule], areas: list[Shape], is_level: cython.bint) -> None:
    """Adds the top and bottom edges of each area, or else its sides.

    No edge shows where areas of one colour touch, as the pieces of a word processor's shaded cell do.
    """
    edges: dict[tuple[int, int, int], list[Rule]] = {}  # By colour, side, and place to the point.
    other: Rule
    for area in areas:
        near, far = (area.top, area.bottom) if is_level else (area.x0, area.x1)
        start, end = (area.x0, area.x1) if is_level else (area.top, area.bottom)
        if far - near <= SNAP:  # A thin rectangle is a rule, and its edges would hide each other.
            _add(rules, (near + far) / 2, start, end)
            continue
        edges.setdefault((area.color, 1, int(rint(near))), []).append(make_rule(near, start, end))
        edges.setdefault((area.color, -1, int(rint(far))), []).append(make_rule(far, start, end))
    edge: Rule
    for (color, side, place), level in edges.items():
        facing: list[Rule] = edges.get((color, -side, place), [])
        for edge in level:
            hidden = 0.0
            for other in facing[:NEIGHBOURS] if facing else facing:
                if abs(other.at - edge.at) < SEAM:
                    hidden += max(min(edge.end, other.end) - max(edge.start, other.start), 0.0)
            if hidden < edge.end - edge.start - FLUSH:
                _add(rules, edge.at, edge.start, edge.end)


@cython.cfunc
def _add(rules: list[Rule], at: float, start: float, end: float) -> None:
    """Adds a piece. Borders are often drawn cell by cell, so it may only lengthen a recent one."""
    for index in range(len(rules) - 1, max(len(rules) - RECENT, 0) - 1, -1):
        rule = rules[index]
        if rule.at == at and rule.start - SNAP <= end and start <= rule.end + SNAP:
            rule.start, rule.end = min(rule.start, start), max(rule.end, end)
            return
    rules.append(make_rule(at, start, end))


def _place(shape: Shape) -> tuple[int, int, float]:
    return shape.color, int(rint(shape.top)), shape.x0


def _coalesce(fills: list[Shape]) -> list[Shape]:
    """The fills as a reader sees them: those of one colour that were drawn piece by piece are one."""
    areas: list[Shape] = []
    for fill in fills:
        while areas and _are_one_area(areas[-1], fill):
            last: Shape = areas.pop()
            whole: Shape = Shape.__new__(Shape)
            whole.x0, whole.top, whole.color = min(last.x0, fill.x0), min(last.top, fill.top), fill.color
            whole.x1, whole.bottom = max(last.x1, fill.x1), max(last.bottom, fill.bottom)
            fill = whole
        areas.append(fill)
    return areas


def _are_one_area(a: Shape, b: Shape) -> cython.bint:
    """Whether two fills have one colour, and the second lies in, beside or below the first."""
    if a.color != b.color:
        return False
    if a.x0 - SEAM < b.x0 and b.x1 < a.x1 + SEAM and a.top - FLUSH < b.top and b.bottom < a.bottom + FLUSH:
        return True
    if abs(a.top - b.top) < FLUSH and abs(a.bottom - b.bottom) < FLUSH:
        return max(a.x0, b.x0) - min(a.x1, b.x1) < SEAM
    is_level = abs(a.x0 - b.x0) < FLUSH and abs(a.x1 - b.x1) < FLUSH
    return is_level and max(a.top, b.top) - min(a.bottom, b.bottom) < SEAM


def _join(pieces: list[Rule]) -> list[Rule]:
    """Joins the pieces that continue one another. Of too many rules, the longest are kept."""
    pieces = sorted_by(pieces, _at)
    whole: list[Rule] = []
    start = 0
    for end in range(1, len(pieces) + 1):
        if end < len(pieces) and pieces[end].at - pieces[start].at <= SNAP:
            continue
        at = (pieces[start].at + pieces[end - 1].at) / 2
        level: list[Rule] = sorted_by(pieces[start:end], _start)
        rule = level[0]
        for piece in level:
            if piece.start > rule.end + SNAP:
                _keep(whole, rule, at)
                rule = piece
            rule.end = max(rule.end, piece.end)
        _keep(whole, rule, at)
        start = end
    if len(whole) > MAX_RULES:
        shortest: float = sorted([rule.end - rule.start for rule in whole])[-MAX_RULES - 1]
        return [rule for rule in whole if rule.end - rule.start > shortest]
    return whole


@cython.cfunc
def _at(item: Any) -> float:
    rule: Rule = item
    return rule.at


@cython.cfunc
def _start(item: Any) -> float:
    rule: Rule = item
    return rule.start


def _keep(rules: list[Rule], rule: Rule, at: float) -> None:
    if rule.end - rule.start >= SHORTEST:
        rule.at = at
        rules.append(rule)


def find_long_rules(rules: list[Rule]) -> list[Rule]:
    """The long horizontal rules, joined across the small breaks that some tables leave between columns."""
    whole: list[Rule] = []
    for rule in rules:
        if whole and whole[-1].at == rule.at and 0 < rule.start - whole[-1].end < BREAK:
            whole[-1].end = rule.end
        else:
            whole.append(make_rule(rule.at, rule.start, rule.end))
    return [rule for rule in whole if rule.end - rule.start >= SHORTEST_LONG_RULE]


def find_lattices(rules: list[Rule], verticals: list[Rule]) -> list[Region]:
    """The groups of rules that touch one another, smallest first, so that a nested table comes before its host."""
    count = len(rules)
    parents = list(range(count + len(verticals)))
    for index in range(len(verticals)):
        vertical = verticals[index]
        for other in range(position(rules, vertical.start - SNAP), position(rules, vertical.end + SNAP)):
            if rules[other].start - SNAP <= vertical.at <= rules[other].end + SNAP:
                parents[_root(parents, count + index)] = _root(parents, other)
    groups: dict[int, Region] = {}
    for index in range(len(verticals)):
        vertical = verticals[index]
        root = _root(parents, count + index)
        if root < count:
            if root not in groups:
                groups[root] = Region(vertical.at, vertical.start, vertical.at, vertical.end, True)
            region = groups[root]
            region.verticals.append(vertical)
            region.x1 = vertical.at
            region.top, region.bottom = min(region.top, vertical.start), max(region.bottom, vertical.end)
    for index in range(count):
        root = _root(parents, index)
        if root in groups:
            rule, region = rules[index], groups[root]
            region.rules.append(rule)
            region.x0, region.x1 = min(region.x0, rule.start), max(region.x1, rule.end)
    return sorted(groups.values(), key=_area)


@cython.cfunc
def _root(parents: list[int], index: cython.int) -> cython.int:
    parent: cython.int = parents[index]
    while parent != index:
        parents[index] = parents[parent]
        index = parents[index]
        parent = parents[index]
    return index


def _area(region: Region) -> float:
    return (region.x1 - region.x0) * (region.bottom - region.top)


def without_page_borders(
    rules: list[Rule], verticals: list[Rule], content: PageContent
) -> tuple[list[Rule], list[Rule], list[Region]]:
    """The rules and their lattices, but for a frame round the page that no other rule touches."""
    lattices: list[Region] = find_lattices(rules, verticals) if verticals else []
    while lattices and _is_border(lattices[-1], content):
        border: Region = lattices.pop()
        rules = [rule for rule in rules if rule not in border.rules]
        verticals = [rule for rule in verticals if rule not in border.verticals]
    return rules, verticals, lattices


def _is_border(lattice: Region, content: PageContent) -> cython.bint:
    return (
        _area(lattice) > BACKGROUND * content.width * content.height
        and not between(lattice.rules, lattice.top + BORDER, lattice.bottom - BORDER)
        and not between(lattice.verticals, lattice.x0 + BORDER, lattice.x1 - BORDER)
    )
