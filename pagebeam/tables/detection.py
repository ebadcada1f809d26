# cython: infer_types=True, auto_cpdef=True
"""Finds the tables on a page: rules and alignment propose regions, and each is read and judged the same way."""

import cython
from cython.cimports.pagebeam.content.items import Line
from cython.cimports.pagebeam.tables.grid import Grid
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.regions import Region, SearchSpace
from cython.cimports.pagebeam.tables.rules import SNAP, Rule, passing
from cython.cimports.pagebeam.tables.strips import make_strips

from pagebeam.content.page import PageContent
from pagebeam.tables.aligned_regions import aligned_regions
from pagebeam.tables.cells import read_grid
from pagebeam.tables.false_positives import is_plainly_text
from pagebeam.tables.rule_detection import find_lattices, find_long_rules, page_rules
from pagebeam.tables.ruled_regions import lattice_region, stack_region
from pagebeam.tables.segmentation import page_phrases
from pagebeam.tables.validation import rejection
from pagebeam.text.lines import build_lines

# Points. Long rules that start this close together are tried from the top.
MARGINS = cython.declare(cython.double, 20.0)


def find_tables(content: PageContent, lines: list[Line]) -> tuple[list[Grid], list[Line]]:
    """The tables of a page, and the lines that are in none of them."""
    phrases: list[Phrase] = page_phrases(lines)
    rules, verticals = page_rules(content)
    space = SearchSpace(phrases, rules, verticals)
    grids: list[Grid] = []
    for region in find_lattices(rules, verticals) if verticals else ():
        _try(lattice_region(region, space), region.verticals, space, content, grids)
    long_rules: list[Rule] = find_long_rules(rules)
    used = [False] * len(long_rules)
    # From the left, so that a table is tried before the rules that only pass under some of its columns.
    for _, index in sorted([(long_rules[at].start // MARGINS, at) for at in range(len(long_rules) - 1)]):
        if not used[index]:
            _try(stack_region(index, long_rules, used, space), verticals, space, content, grids)
    for region in aligned_regions(space):
        _try(region, verticals, space, content, grids)
    return grids, _left_over(phrases) if grids else lines


def _try(
    region: Region | None, verticals: list[Rule], space: SearchSpace, content: PageContent, grids: list[Grid]
) -> None:
    """Reads a region, and adds it to `grids` if it is a table."""
    if region is None:
        return
    inside: list[Phrase] = space.within(region.x0, region.top, region.x1, region.bottom)
    region.verticals = passing(verticals, region.x0 - SNAP, region.x1 + SNAP, region.top, region.bottom)
    region.rules = passing(space.rules, region.top - SNAP, region.bottom + SNAP, region.x0, region.x1)
    if not region.is_cut:
        region.strips = make_strips(inside, region.verticals)
    if len(region.strips) < 2 or is_plainly_text(region, space):
        return
    grid = read_grid(region)
    if grid is not None and not rejection(grid, region, space, content):
        grids.append(grid)
        for phrase in inside:
            phrase.taken = True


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
