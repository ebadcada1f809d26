# cython: infer_types=True, auto_cpdef=True
"""Finds the tables on a page: rules and alignment propose regions, and each is read and judged the same way."""

from operator import attrgetter

import cython
from cython.cimports.pagebeam.content.items import Line
from cython.cimports.pagebeam.tables.grid import Grid
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.regions import Region, SearchSpace
from cython.cimports.pagebeam.tables.rules import SNAP, Rule, passing
from cython.cimports.pagebeam.tables.strips import make_strips
from cython.cimports.pagebeam.text.boxes import grow

from pagebeam.content.page import PageContent
from pagebeam.tables.aligned_regions import aligned_regions, upper_half
from pagebeam.tables.blank_forms import blank_form
from pagebeam.tables.cells import read_grid
from pagebeam.tables.false_positives import is_plainly_text
from pagebeam.tables.labelled_values import join_labels
from pagebeam.tables.rule_detection import find_long_rules, page_rules, without_page_borders
from pagebeam.tables.ruled_regions import lattice_region, stack_region
from pagebeam.tables.segmentation import page_phrases
from pagebeam.tables.tagged import prefer_tags
from pagebeam.tables.validation import rejection
from pagebeam.text.lines import build_lines

# Points. Long rules that start this close together are tried from the top.
MARGINS = cython.declare(cython.double, 20.0)
_TOP = attrgetter("top")


def find_tables(content: PageContent, lines: list[Line]) -> tuple[list[Grid], list[Line]]:
    """The tables of a page, and the lines that are in none of them."""
    phrases: list[Phrase] = page_phrases(lines)
    rules, verticals, lattices = without_page_borders(*page_rules(content), content)
    space = SearchSpace(phrases, rules, verticals)
    tried: dict[Region, Grid | None] = {}  # Each region that was read, and its grid if it is a table.
    region: Region
    for region in lattices:
        form = blank_form(region, space) if len(region.rules) > 3 and len(region.verticals) > 2 else None
        if form is not None:
            _accept(region, form, space, tried)
        else:
            _try(lattice_region(region, space), region.verticals, space, content, tried)
    long_rules: list[Rule] = find_long_rules(rules)
    used = [False] * len(long_rules)
    # From the left, so that a table is tried before the rules that only pass under some of its columns.
    for _, index in sorted([(long_rules[at].start // MARGINS, at) for at in range(len(long_rules) - 1)]):
        if not used[index]:
            _try(stack_region(index, long_rules, used, space), verticals, space, content, tried)
    for region in aligned_regions(space):
        _try(region, verticals, space, content, tried)
    if len(tried) > 1:
        _join_halves(tried, space)
    grids = [grid for grid in tried.values() if grid is not None]
    if tried:
        grids, phrases = prefer_tags(grids, phrases, content)
    lists = [region for region in tried if not region.phrases]
    return grids, join_labels(_left_over(phrases) if grids else lines, lists, space)


def _try(
    region: Region | None,
    verticals: list[Rule],
    space: SearchSpace,
    content: PageContent,
    tried: dict[Region, Grid | None],
) -> None:
    """Reads a region, and gives it its text if it is a table."""
    if region is None:
        return
    _fill(region, verticals, space)
    if len(region.strips) < 2:
        return
    grid = None if is_plainly_text(region, space) else read_grid(region)
    if grid is not None and not rejection(grid, region, space, content):
        _accept(region, grid, space, tried)
    else:
        tried[region] = None


def _fill(region: Region, verticals: list[Rule], space: SearchSpace) -> None:
    region.verticals = passing(verticals, region.x0 - SNAP, region.x1 + SNAP, region.top, region.bottom)
    region.rules = passing(space.rules, region.top - SNAP, region.bottom + SNAP, region.x0, region.x1)
    if not region.is_cut:
        region.strips = make_strips(space.within(region.x0, region.top, region.x1, region.bottom), region.verticals)


def _accept(region: Region, grid: Grid, space: SearchSpace, tried: dict[Region, Grid | None]) -> None:
    tried[region] = grid
    region.phrases = space.within(region.x0, region.top, region.x1, region.bottom)
    _mark(region.phrases, True)


def _mark(phrases: list[Phrase], taken: cython.bint) -> None:
    for phrase in phrases:
        phrase.taken = taken


def _join_halves(tried: dict[Region, Grid | None], space: SearchSpace) -> None:
    """Reads each table that has no header together with what stands over it, and keeps that if the columns agree."""
    lower: Region
    grid: Grid | None
    for lower in sorted(tried, key=_TOP):
        grid = tried[lower]
        if grid is None or grid.header_rows or space.allowance <= 0:
            continue
        upper: Region | None = upper_half(lower, grid.xs[1], list(tried), space)
        if upper is None:
            continue
        above: Grid | None = tried[upper]
        whole = Region(upper.x0, upper.top, upper.x1, upper.bottom, upper.framed or lower.framed)
        grow(whole, lower)
        _mark(upper.phrases + lower.phrases, False)
        _fill(whole, space.verticals, space)
        rival: Grid | None = read_grid(whole) if len(whole.strips) > 1 else None
        if rival is not None and rival.header_rows and len(rival.xs) == len((above or grid).xs) >= len(grid.xs):
            tried[upper] = tried[lower] = None
            _accept(whole, rival, space, tried)
        else:
            _mark(upper.phrases + lower.phrases, True)


def _left_over(phrases: list[Phrase]) -> list[Line]:
    """The lines that no table took, and what remains of those that one took in part."""
    lines: list[Line] = []
    start = taken = 0
    for end in range(1, len(phrases) + 1):
        taken += phrases[end - 1].taken
        if end < len(phrases) and phrases[end].line is phrases[start].line:
            continue
        if not taken:
            lines.append(phrases[start].line)
        elif taken < end - start:
            lines += build_lines([word for phrase in phrases[start:end] if not phrase.taken for word in phrase.words])
        start, taken = end, 0
    return lines
