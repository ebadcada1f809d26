# cython: infer_types=True, auto_cpdef=True
"""The page as tables see it, and the parts of it that may be tables. regions.pxd gives their fields C types."""

from typing import Any

import cython
from cython.cimports.pagebeam.content.items import Rect
from cython.cimports.pagebeam.tables.phrases import Phrase
from cython.cimports.pagebeam.tables.rules import Rule
from cython.cimports.pagebeam.tables.strips import Strip
from cython.cimports.pagebeam.text.sorting import count_below, sorted_by

# How often the search may look at each phrase. Real pages need a tenth of this; hundreds of nested frames would
# need more, and their text then stays outside tables.
VISITS = cython.declare(cython.int, 200)


@cython.no_gc
@cython.cclass
class Region(Rect):
    """A part of the page that may be a table. It is `framed` if rules, rather than alignment, proposed it."""

    def __init__(self, x0: float, top: float, x1: float, bottom: float, framed: cython.bint) -> None:
        self.x0, self.top, self.x1, self.bottom = x0, top, x1, bottom
        self.framed = framed
        self.is_cut = False  # Its strips are all the text in its box, and are cut at its vertical rules.
        self.rules: list[Rule] = []
        self.verticals: list[Rule] = []
        self.strips: list[Strip] = []
        self.phrases: list[Phrase] = []  # Those that it has taken, once it is a table.


@cython.no_gc
@cython.cclass
class SearchSpace:
    """A page's phrases in order of baseline, and its horizontal and vertical rules in order of position."""

    def __init__(self, phrases: list[Phrase], rules: list[Rule], verticals: list[Rule]) -> None:
        self.phrases = sorted_by([phrase for phrase in phrases if not phrase.line.slanted], _baseline)
        self.rules = rules
        self.verticals = verticals
        self.allowance = VISITS * (len(phrases) + VISITS)

    def within(self, x0: float, top: float, x1: float, bottom: float) -> list[Phrase]:
        """The phrases whose centre is in a box, and that no table has taken."""
        phrases: list[Phrase] = self.phrases
        found: list[Phrase] = []
        for at in range(count_below(phrases, top, _baseline), len(phrases) if self.allowance > 0 else 0):
            phrase = phrases[at]
            if phrase.baseline > bottom + phrase.size:
                break
            self.allowance -= 1
            if not phrase.taken and top < phrase.middle < bottom and x0 < phrase.centre < x1:
                found.append(phrase)
        return found


@cython.cfunc
def _baseline(item: Any) -> float:
    phrase: Phrase = item
    return phrase.baseline
