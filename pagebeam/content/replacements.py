"""Texts that a file gives in place of some glyphs: for ligatures, and the syllables of Indic, Thai and Arabic."""

import re
from itertools import accumulate

import cython
from cython.cimports.pagebeam.content.glyphs import Glyph, Pen
from cython.cimports.pagebeam.content.items import Style
from cython.cimports.pagebeam.content.scripts import is_mark, is_rtl

from pagebeam.records.page import ConfidenceSource

SAME_LINE = cython.declare(cython.double, 0.8)  # In ems. Marks are drawn less far above or below their letter.

_LEFT_TO_RIGHT = re.compile(r"[\da-zA-Z]+(?:[.,:/][\da-zA-Z]+)*")


@cython.final
@cython.cclass
class Replacement:
    """Stands in a page's list of glyphs once, as the first of those that it collects."""

    text: str
    mcid: cython.int
    glyphs: list[Glyph]
    style: Style

    def __init__(self, text: str, mcid: int) -> None:
        self.text = text
        self.mcid = mcid
        self.glyphs = []

    def collect(self, glyph: Glyph, style: Style) -> bool:
        """Takes a glyph, with the style that it has if its character is known, and says whether it is the first."""
        if not self.glyphs:
            self.style = style
        self.glyphs.append(glyph)
        return len(self.glyphs) == 1

    def spell(self) -> list[Glyph]:
        """The text, spread evenly over the glyphs' place on their first line, from left to right."""
        first: Glyph = self.glyphs[0]
        line: list[Glyph] = [glyph for glyph in self.glyphs if abs(first.across(glyph)) < SAME_LINE * self.style.size]
        is_known = all([glyph.pen.style.source is ConfidenceSource.NATIVE for glyph in self.glyphs])  # noqa: C419
        if not line or (len(line) < len(self.glyphs) and is_known):
            return self.glyphs
        widest: Glyph = first
        for glyph in line:
            if glyph.advance > widest.advance:
                widest = glyph
        left: float = min([widest.along(glyph) for glyph in line if glyph.advance > 0 or glyph is widest])
        right: float = max([widest.along(glyph) + glyph.advance for glyph in line])
        leftwards: cython.bint = any([is_rtl(ord(character)) for character in self.text])  # noqa: C419
        text: str = _LEFT_TO_RIGHT.sub(_backwards, self.text) if leftwards else self.text
        places: list[int] = list(accumulate([not is_mark(ord(character)) for character in text[1:]], initial=0))
        step: float = (right - left) / (places[-1] + 1)
        pen: Pen = Pen(self.style, widest.pen.dx, widest.pen.dy, self.mcid)
        spelled: list[Glyph] = []
        for character, place in zip(text, places, strict=True):
            along: float = right - (place + 1) * step if leftwards else left + place * step
            code: int = max(32, ord(character))
            spelled.append(Glyph(code, widest.x + along * pen.dx, widest.y + along * pen.dy, step, pen))
        spelled[0].hinted = first.hinted
        return spelled[::-1] if leftwards else spelled


def _backwards(match: re.Match[str]) -> str:
    return match[0][::-1]
