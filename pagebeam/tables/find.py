# cython: infer_types=True
"""Finds the tables on a page: rules and alignment propose regions, and each is read and judged the same way."""

import cython
from cython.cimports.pagebeam.content.items import Line, Word
from cython.cimports.pagebeam.tables.grid import Grid
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.regions import Region, Sheet
from cython.cimports.pagebeam.tables.rules import SNAP, Rule, passing
from cython.cimports.pagebeam.tables.strips import make_strips

from pagebeam.content.page import PageContent
from pagebeam.layout.lines import build_lines
from pagebeam.tables.cells import read_grid
from pagebeam.tables.frames import lattice_region, stack_region
from pagebeam.tables.growth import aligned_regions
from pagebeam.tables.judge import objection
from pagebeam.tables.lookalikes import is_plainly_text
from pagebeam.tables.prose import page_phrases
from pagebeam.tables.ruling import find_lattices, find_rails, page_rules

MARGINS = cython.declare(cython.double, 20.0)  # Points. Rails that start this close together are tried from the top.


def find_tables(content: PageContent, lines: list[Line]) -> tuple[list[Grid], list[Line]]:
    """The tables of a page, and the lines that are in none of them."""
    phrases: list[Phrase] = page_phrases(lines)
    rules, walls = page_rules(content)
    sheet = Sheet(phrases, rules, walls)
    grids: list[Grid] = []
    region: Region
    for region in find_lattices(rules, walls) if walls else ():
        _try(lattice_region(region, sheet), region.walls, sheet, content, grids)
    rails: list[Rule] = find_rails(rules)
    used = [False] * len(rails)
    # From the left, so that a table is tried before the rules that only pass under some of its columns.
    for _, index in sorted([(rails[at].start // MARGINS, at) for at in range(len(rails) - 1)]):
        if not used[index]:
            _try(stack_region(index, rails, used, sheet), walls, sheet, content, grids)
    for region in aligned_regions(sheet):
        _try(region, walls, sheet, content, grids)
    return grids, _left_over(phrases) if grids else lines


@cython.cfunc
def _try(region: Region | None, walls: list[Rule], sheet: Sheet, content: PageContent, grids: list[Grid]) -> None:
    """Reads a region, and adds it to `grids` if it is a table."""
    if region is None:
        return
    inside: list[Phrase] = sheet.within(region.x0, region.top, region.x1, region.bottom)
    region.walls = passing(walls, region.x0 - SNAP, region.x1 + SNAP, region.top, region.bottom)
    region.rules = passing(sheet.rules, region.top - SNAP, region.bottom + SNAP, region.x0, region.x1)
    if not region.is_cut:
        region.strips = make_strips(inside, region.walls)
    if len(region.strips) < 2 or is_plainly_text(region, sheet):
        return
    grid = read_grid(region)
    if grid is not None and not objection(grid, region, sheet, content):
        grids.append(grid)
        for phrase in inside:
            phrase.taken = True


@cython.cfunc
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
            words: list[Word] = []
            for at in range(start, end):
                if not phrases[at].taken:
                    words += phrases[at].words
            lines += build_lines(words)
        start, taken = end, 0
    return lines
