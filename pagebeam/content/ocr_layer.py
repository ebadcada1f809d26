"""Fits the invisible text that an OCR program laid over a scan to the words that it stands for.

Nobody sees that text, so programs set it carelessly: in a font that overruns the next word, stretched up to the next
word even across a gutter, or at a size that is not the print's.
"""

from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median

from pagebeam.content.glyphs import Glyph
from pagebeam.content.writing_systems import is_rtl, is_unspaced

INVISIBLE = 3  # A rendering mode.
MIN_RUNS = 3
MIN_SPACES = 1 / 15  # Of the glyphs of a layer that spells out its spaces.
MIN_WORD = 2.0  # Letters in the average run of a layer that sets each word apart.
STRETCHED = 0.8  # If this share of the runs reach just up to the next, their ends say nothing of the print.
# In ems.
SPACE = 0.25
TOUCHING = 0.05
SAME_LINE = 0.6
MAX_SPREAD = 0.7  # Between the letters of one word.
USUAL_LETTER, MIN_LETTER, MAX_LETTER = 0.46, 0.34, 0.9
# The widths of letters, beside an ordinary small one.
_WIDTHS = {
    **dict.fromkeys(b"ABCDEFGHKLNOPQRSTUVXYZ", 1.4),
    **dict.fromkeys(b"mwMW", 1.65),
    **dict.fromkeys(b" ijlI.,:;!'|", 0.55),
    **dict.fromkeys(b"frtsJ-()", 0.72),
}
_CLOSING = frozenset(map(ord, ".,:;!?)]’”"))


class _Run:
    """The glyphs of one text object, measured along their baseline."""

    def __init__(self, glyphs: list[Glyph]) -> None:
        self.glyphs, self.first, self.pen = glyphs, glyphs[0], glyphs[0].pen
        self.along = self.first.along
        self.last = next((glyph for glyph in reversed(glyphs) if glyph.code != 32), self.first)
        self.length = self.along(self.last) + self.last.advance
        letters = glyphs[: glyphs.index(self.last) + 1]
        self.letters = sum([_WIDTHS.get(glyph.code, 1 if glyph.code < 0x2E80 else 2) for glyph in letters])

    def leads_to(self, other: "_Run") -> bool:
        return abs(self.first.across(other.first)) < SAME_LINE * self.pen.style.size and self.along(other.first) > 0

    def touches(self, other: "_Run") -> bool:
        end = self.along(self.glyphs[-1]) + self.glyphs[-1].advance
        return abs(self.along(other.first) - end) < TOUCHING * self.pen.style.size

    def shorten(self, length: float) -> None:
        if 0 < length < self.length:
            scale, x, y = length / self.length, self.first.x, self.first.y
            for glyph in self.glyphs:
                glyph.x, glyph.y = x + (glyph.x - x) * scale, y + (glyph.y - y) * scale
                glyph.advance *= scale


def fit_layer(glyphs: list[Glyph]) -> None:
    """Moves and resizes invisible glyphs, of which each text object's must have a pen of their own."""
    runs = [_Run(list(run)) for _, run in groupby(glyphs, attrgetter("pen"))]
    if len(runs) < MIN_RUNS or any(is_rtl(run.first.code) for run in runs):
        return
    letter = median(run.length / run.letters / run.pen.style.size for run in runs)
    if letter > 0 and not MIN_LETTER < letter < MAX_LETTER:
        for style in {run.pen.style for run in runs}:
            style.size = max(0.01, round(style.size * letter / USUAL_LETTER, 2))
    has_spaces = sum([glyph.code == 32 for glyph in glyphs]) > MIN_SPACES * len(glyphs)
    if has_spaces:
        _close_up(runs)
    elif len(glyphs) < MIN_WORD * len(runs):
        return
    pairs = [(run, after) for run, after in pairwise(runs) if run.leads_to(after)]
    ends = [(run, after) for run, after in pairs if _ends_word(run, after, has_spaces)]
    touching = sum(run.touches(after) for run, after in ends)
    is_stretched = len(ends) > STRETCHED * len(pairs) and touching > STRETCHED * len(ends)
    if is_stretched:
        letter = median(
            run.along(after.first) / (run.letters + _WIDTHS[32]) / run.pen.style.size for run, after in ends
        )
    for run, after in ends:
        size = run.pen.style.size
        room = run.along(after.first) - SPACE * max(size, after.pen.style.size) * (after.first.code != 32)
        is_one_word = is_stretched and all(glyph.code != 32 for glyph in run.glyphs[:-1])
        run.shorten(min(room, letter * size * run.letters) if is_one_word else room)


def _ends_word(run: _Run, after: _Run, has_spaces: bool) -> bool:
    if has_spaces:
        return 32 in (run.glyphs[-1].code, after.first.code)
    is_sign = after.first.code in _CLOSING and len(after.glyphs) == 1
    return not (is_sign or is_unspaced(run.last.code) or is_unspaced(after.first.code))


def _close_up(runs: list[_Run]) -> None:
    """Letters are spread to fill their word's place. Where spaces are spelled out, such gaps are none."""
    for run in runs:
        for glyph, after in pairwise(run.glyphs):
            step = glyph.along(after)
            if glyph.code != 32 != after.code and 0 < step - glyph.advance < MAX_SPREAD * run.pen.style.size:
                glyph.advance, after.space_before = step, False
