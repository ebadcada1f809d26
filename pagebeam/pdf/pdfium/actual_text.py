"""/ActualText: what a file gives in place of some glyphs, such as ligatures and Indic, Thai or Arabic syllables."""

import re
from functools import lru_cache
from itertools import accumulate

import cython
from cython.cimports.pagebeam.content.glyphs import Glyph, Pen
from cython.cimports.pagebeam.content.writing_systems import is_mark, is_rtl
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.native import Handle

from pagebeam.pdf.file.strings import decode_untrimmed

SAME_LINE = cython.declare(cython.double, 0.8)  # In ems. Marks are drawn less far above or below their letter.
MAX_MARKS = 32  # Only so many of the marks round a text are looked at.

_LEFT_TO_RIGHT = re.compile(r"[\da-zA-Z]+(?:[.,:/][\da-zA-Z]+)*")
_decode = lru_cache(maxsize=512)(decode_untrimmed)  # A file gives the same few texts again and again.


@cython.final
@cython.cclass
class Replacement:
    """Stands in a page's list of glyphs once, as the first of those that it collects."""

    text: str
    mcid: cython.int
    glyphs: list[Glyph]

    def __init__(self, text: str, mcid: int) -> None:
        self.text = text
        self.mcid = mcid
        self.glyphs = []

    def reset(self) -> None:
        self.glyphs = []

    def collect(self, glyph: Glyph) -> bool:
        """Takes a glyph, and says whether it is the first."""
        self.glyphs.append(glyph)
        return len(self.glyphs) == 1

    def spell(self) -> list[Glyph]:
        """The text, spread evenly over the glyphs' place on their first line, from left to right."""
        first: Glyph = self.glyphs[0]
        reach: float = SAME_LINE * first.pen.style.size
        line: list[Glyph] = [glyph for glyph in self.glyphs if abs(first.across(glyph)) < reach]
        is_known = all([glyph.pen.confidence == 1 for glyph in self.glyphs])  # noqa: C419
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
        pen: Pen = Pen(first.pen.style, widest.pen.dx, widest.pen.dy, self.mcid)
        spelled: list[Glyph] = []
        for character, place in zip(text, places, strict=True):
            along: float = right - (place + 1) * step if leftwards else left + place * step
            code: int = max(32, ord(character))
            spelled.append(Glyph(code, widest.x + along * pen.dx, widest.y + along * pen.dy, step, pen))
        spelled[0].space_before, spelled[0].follows_blank = first.space_before, first.follows_blank
        return spelled[::-1] if leftwards else spelled


def _backwards(match: re.Match[str]) -> str:
    return match[0][::-1]


@cython.final
@cython.cclass
class ActualTexts:
    """Finds each text's /ActualText. PDFium would apply it too, but in the wrong place, and at times twice."""

    def __init__(self) -> None:
        self.replacements: dict[int, Replacement] = {}
        self._found: list[tuple[int, int]] = []
        self._innermost: Handle = 0
        self._mark: Handle = 0
        self._replacement: Replacement | None = None

    def note(self, text: Handle) -> None:
        count: cython.int = native.FPDFPageObj_CountMarks(text)
        index: cython.int
        if count <= 0:
            return
        if native.FPDFPageObj_GetMark(text, count - 1) != self._innermost:
            self._innermost = native.FPDFPageObj_GetMark(text, count - 1)
            replaced: Handle = self._mark
            self._mark = 0
            for index in range(max(0, count - MAX_MARKS), count):
                mark: Handle = native.FPDFPageObj_GetMark(text, index)
                if mark == replaced:
                    self._mark = mark
                elif actual := _actual_text(mark):
                    if not self._mark:
                        self._mark = mark
                        self._replacement = Replacement(actual, native.FPDFPageObj_GetMarkedContentID(text))
                    self._found.append((text, mark))
        if self._mark and self._replacement:
            self.replacements[text] = self._replacement
            self._found.append((text, self._mark))

    def remove_marks(self) -> None:
        """Removes /ActualText from the loaded page, so that PDFium gives the glyphs themselves."""
        for text, mark in self._found:
            native.FPDFPageObj_RemoveMark(text, mark)


@cython.cfunc
def _actual_text(mark: Handle) -> str:
    length: cython.ulong = 0
    if not native.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", cython.NULL, 0, cython.address(length)):
        return ""
    buffer: bytearray = bytearray(length)
    native.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", buffer, length, cython.address(length))
    return _decode(bytes(buffer))
