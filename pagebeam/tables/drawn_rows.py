# cython: infer_types=True, auto_cpdef=True
"""Finds a row of wrapped cells by the order of drawing: most files draw one cell's lines, and then the next cell's.

Where the cells are centred or stand on the row's foot, no one baseline shows the row.
"""

from typing import Any

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.regions import Region, SearchSpace
from cython.cimports.pagebeam.tables.strips import Strip, make_strip, make_strips
from cython.cimports.pagebeam.text.boxes import x_overlap
from cython.cimports.pagebeam.text.sorting import sorted_by

# In ems.
TALLEST = cython.declare(cython.double, 12.0)  # Of a row.
LEADING = cython.declare(cython.double, 1.6)  # Between the baselines of one cell, at most.
OVERHANG = cython.declare(cython.double, 2.0)  # By which a row may be wider than those above it.
FEWEST_CELLS = cython.declare(cython.int, 3)  # Two may be a note and its mark.


@cython.cclass
class DrawnRow:
    """`cells` has the first line of each cell, as if they were level."""

    def __init__(self, strips: list[Strip], cells: Strip) -> None:
        self.strips, self.cells = strips, cells


def drawn_row(strip: Strip, columns: cython.int, region: Region, space: SearchSpace) -> DrawnRow | None:
    """The row that starts with a strip below a region, if it fills most columns, and more than the strip does."""
    is_labelled = strip.is_record and strip.x0 < region.x0 + OVERHANG * strip.size
    if is_labelled or len(strip.phrases) >= columns:
        return None
    margin = OVERHANG * strip.size if region.framed else INFINITY
    foot = strip.top + TALLEST * strip.size
    near: list[Phrase] = space.within(region.x0 - margin, strip.top, region.x1 + margin, foot)
    drawn: list[Phrase] = sorted_by(near, _order)
    firsts: list[Phrase] = drawn[:1]
    count, bottom = 1, 0.0
    while count < len(drawn) and drawn[count].words[0].order == drawn[count - 1].words[-1].order + 1:
        last, phrase = drawn[count - 1], drawn[count]
        bottom = max(bottom, last.bottom)
        if phrase.x0 > last.x1 and phrase.top < bottom:
            firsts.append(phrase)
        elif not (x_overlap(last, phrase) > 0 and 0 < phrase.baseline - last.baseline < LEADING * phrase.size):
            break
        count += 1
    if len(firsts) < max(FEWEST_CELLS, len(strip.phrases) + 1, 2 * columns // 3) or set(near[:count]) != set(
        drawn[:count]
    ):
        return None
    return DrawnRow(make_strips(near[:count], []), make_strip(firsts, []))


def wraps_cells(strip: Strip, above: list[Strip]) -> cython.bint:
    """Whether the file draws each of a strip's phrases right after the one over it, and not as a new row's label."""
    overs: list[Phrase] = [phrase for other in above for phrase in other.phrases]
    for phrase in strip.phrases:
        order = phrase.words[0].order
        if not [over for over in overs if over.words[-1].order == order - 1 and x_overlap(over, phrase) > 0]:
            return False
    latest: cython.int = max([phrase.words[-1].order for phrase in overs])
    return strip.lead.words[0].order < latest or strip.x0 > min([phrase.x1 for phrase in overs])


@cython.cfunc
def _order(item: Any) -> float:
    phrase: Phrase = item
    return phrase.words[0].order
