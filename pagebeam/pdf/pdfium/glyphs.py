"""The per-character loop: a page's text as glyphs."""

from collections.abc import Callable
from typing import Any

import cython
from cython.cimports.libc.math import rint
from cython.cimports.pagebeam.content.glyphs import Glyph, Pen
from cython.cimports.pagebeam.content.items import Rect, Style
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.fonts import PageFont, char_box, ink_of, shares_glyph
from cython.cimports.pagebeam.pdf.pdfium.hidden_text import HiddenTextCandidates
from cython.cimports.pagebeam.pdf.pdfium.native import Bounds, Handle, Ink, Matrix, address
from cython.cimports.pagebeam.pdf.pdfium.pens import Pens

from pagebeam.content.characters import is_named
from pagebeam.content.fonts import plain_name
from pagebeam.pdf.pdfium.actual_text import Replacement
from pagebeam.pdf.pdfium.covered_text import DrawnGlyph
from pagebeam.pdf.pdfium.mending import DoubtfulFont, Use
from pagebeam.pdf.pdfium.pens import measure_sizes

LINE_END_HYPHEN = cython.declare(cython.uint, 2)  # PDFium puts this in its place.
MIN_CUT = cython.declare(cython.double, 0.1)  # In ems. A clip that fits a text's ink takes less from its last glyph.


@cython.final
@cython.cclass
class PageGlyphs:
    """A page's glyphs, but for those that are clipped away. `view` maps the page's own space to the displayed page."""

    glyphs = cython.declare(list[Glyph], visibility="readonly")
    covered = cython.declare(list[DrawnGlyph], visibility="readonly")  # Those of the texts that something lies over.
    replaced = cython.declare(dict[Glyph, Replacement], visibility="readonly")
    _text: Handle
    _pens: Pens
    _indices: bytearray  # Of each glyph among PDFium's characters.

    def __init__(
        self,
        text_page: object,
        view: tuple[float, ...],
        candidates: HiddenTextCandidates,
        replacements: dict[int, Replacement],
    ) -> None:
        self._text, self._pens = address(text_page), Pens(view)
        self.glyphs, self.covered, self.replaced = [], [], {}
        for replacement in replacements.values():
            replacement.reset()
        self._read(candidates, replacements)
        if self._pens.nameless:
            measure_sizes(self.glyphs)

    @cython.cfunc
    def _read(self, candidates: HiddenTextCandidates, replacements: dict[int, Replacement]) -> None:
        clips: dict[int, Rect] = candidates.clips
        covers: dict[int, Any] = candidates.covers
        text: Handle = self._text
        pens: Pens = self._pens
        glyphs: list[Glyph] = self.glyphs
        count: cython.int = max(0, native.FPDFText_CountChars(text))
        self._indices = bytearray(count * cython.sizeof(cython.int))
        indices: cython.p_int = cython.cast(cython.p_int, cython.cast(cython.p_char, self._indices))
        current: Handle = 0
        clip: Rect | None = None
        space_before: cython.bint = False
        is_covered: cython.bint = False
        last: Glyph | None = None
        replacement: Replacement | None = None
        index: cython.int
        for index in range(count):
            code: cython.uint = native.FPDFText_GetUnicode(text, index)
            if code <= 32 and native.FPDFText_IsGenerated(text, index):
                space_before = space_before or code == 32
                continue
            item: Handle = native.FPDFText_GetTextObject(text, index)
            if item == 0:
                continue
            is_apart: cython.bint = space_before or item != current
            if item != current:
                current = item
                pen: Pen = pens.of(text, index, item)
                guess: Pen | None = None
                clip = clips.get(item) if clips else None
                is_covered = len(covers) > 0 and item in covers
                replacement = replacements.get(item) if replacements else None
            elif 0xDC00 <= code < 0xE000 and last is not None and 0xD800 <= last.code < 0xDC00:
                last.code = 0x10000 + ((last.code - 0xD800) << 10) + code - 0xDC00
                pens.font.has_lost |= last.code >= 0xF0000
                continue
            glyph: Glyph = _place(text, index, pens.view, pen)
            if native.FPDFText_HasUnicodeMapError(text, index):
                if guess is None:
                    guess = pen.doubting(0)
                glyph.pen = guess
                pens.font.unmapped += replacement is None
            elif code == LINE_END_HYPHEN and native.FPDFText_IsHyphen(text, index):
                code = ord("-")
            elif replacement is None:
                pens.font.note(text, index, code, glyph.advance, pen.style)
            glyph.code = code
            glyph.space_before = space_before
            glyph.follows_blank = is_apart and last is not None and candidates.has_blank_after(last)
            space_before = False
            last = glyph
            if clip is not None:
                if _runs_over(glyph, clip.x1) and not candidates.is_seam(clip.x1):
                    _cut_off(glyph if glyph.x <= clip.x1 else _last_letter(glyphs, glyph), clip.x1)
                if not _is_inside(glyph, clip):
                    continue
            if replacement is not None:
                if not replacement.collect(glyph):
                    continue
                self.replaced[glyph] = replacement
            indices[len(glyphs)] = index
            glyphs.append(glyph)
            if is_covered:
                self.covered.append(DrawnGlyph(glyph, item, _ink_box(text, index, pens.view)))

    def font_names(self) -> list[str]:
        return [cython.cast(PageFont, font).name for font in self._pens.fonts.values()]

    def codes_in(self, fonts: set[str]) -> set[int]:
        """The characters that are drawn in the fonts of these names."""
        names: set[str] = {plain_name(font) for font in fonts}
        codes: set[int] = set()
        style: Style | None = None
        is_wanted: cython.bint = False
        for glyph in self.glyphs:
            if glyph.pen.style is not style:
                style = glyph.pen.style
                is_wanted = style.font in names
            if is_wanted:
                codes.add(glyph.code)
        return codes

    def inks(self) -> dict[Glyph, Rect]:
        """The box round the ink of each glyph that is not known to be a space or a Latin letter."""
        indices: cython.p_int = cython.cast(cython.p_int, cython.cast(cython.p_char, self._indices))
        inks: dict[Glyph, Rect] = {}
        place: cython.Py_ssize_t
        for place in range(len(self.glyphs)):
            glyph: Glyph = self.glyphs[place]
            if glyph.pen.confidence == 0 or not (glyph.code == 32 or ord("a") <= glyph.code | 0x20 <= ord("z")):
                inks[glyph] = _ink_box(self._text, indices[place], self._pens.view)
        return inks

    def doubtful_fonts(self, looks_right: Callable[[DoubtfulFont], bool]) -> list[DoubtfulFont]:
        """The fonts of which some glyphs have no character, or may have a wrong one.

        `looks_right` is shown a font's odd glyphs alone, which clears most fonts.
        """
        font: PageFont
        doubtful: dict[int, DoubtfulFont | None] = {}
        for font in self._pens.fonts.values():
            font.finish()
            if font.oddities and not font.is_suspect:
                odd = self._doubtful(font, font.oddities[0])
                for index in font.oddities:
                    odd.uses.append(Use(native.FPDFText_GetUnicode(self._text, index), _extent(self._text, index)))
                font.is_suspect = not looks_right(odd)
            if font.is_suspect or font.has_lost or font.unmapped:
                doubtful[font.handle] = None
        indices: cython.p_int = cython.cast(cython.p_int, cython.cast(cython.p_char, self._indices))
        current: Handle = 0
        found: DoubtfulFont | None = None
        place: cython.Py_ssize_t
        for place in range(len(self.glyphs) if doubtful else 0):
            item: Handle = native.FPDFText_GetTextObject(self._text, indices[place])
            glyph: Glyph = self.glyphs[place]
            if item != current:
                current, found = item, None
                font = self._pens.fonts[native.FPDFTextObj_GetFont(item)]
                if font.handle in doubtful and glyph not in self.replaced:
                    found = doubtful[font.handle] or self._doubtful(font, indices[place])
                    doubtful[font.handle] = found
                    glyphs: list[Glyph] = found.glyphs
                    uses: list[Any] = found.uses
            if found is not None:
                glyphs.append(glyph)
                uses.append(_use(self._text, indices[place], glyph, font))
        return [found for found in doubtful.values() if found is not None]

    @cython.cfunc
    def _doubtful(self, font: PageFont, index: cython.int) -> DoubtfulFont:
        pens: Pens = self._pens
        style: Style = pens.of(self._text, index, native.FPDFText_GetTextObject(self._text, index)).style
        m: Matrix = pens.matrix
        scale: float = pens.hundredths / 100 / style.size  # Not 1 if `measure_sizes` found another size.
        matrix = scale, 0, 0, scale if m.a * m.d >= m.b * m.c else -scale
        return DoubtfulFont(font.handle, font.name, matrix, font.is_embedded and font.is_seen, font.is_suspect, [], [])


@cython.cfunc
def _use(text: Handle, index: cython.int, glyph: Glyph, font: PageFont) -> tuple[int, tuple[float, ...] | None]:
    """A `mending.Use`, as a plain tuple, which is quicker to make."""
    code: cython.uint = glyph.code
    style: Style = glyph.pen.style
    if glyph.pen.confidence == 0 or (font.mapped == 0 and code == ord("-")):
        return code, None
    is_lost: cython.bint = (
        font.has_lost and (style.symbolic or not 32 <= code < 0x7F) and not is_named(code, style.font)
    )
    if not (is_lost or font.is_suspect) or shares_glyph(text, index):
        return code, ()
    return code, _extent(text, index)


@cython.cfunc
def _extent(text: Handle, index: cython.int) -> tuple[float, ...]:
    ink: Ink = ink_of(text, index)
    return _thousandths(ink.left), _thousandths(ink.bottom), _thousandths(ink.right), _thousandths(ink.top)


@cython.cfunc
def _thousandths(value: float) -> float:
    whole: float = rint(1000 * value)
    return whole / 1000


@cython.cfunc
def _ink_box(text: Handle, index: cython.int, view: Matrix) -> Rect:
    box: Ink = char_box(text, index)
    shown: Rect = native.mapped_box(box.left, box.bottom, box.right, box.top, view)
    return shown


@cython.cfunc
@cython.inline
def _place(text: Handle, index: cython.int, view: Matrix, pen: Pen) -> Glyph:
    x: float = 0
    y: float = 0
    box = cython.declare(Bounds)
    native.FPDFText_GetCharOrigin(text, index, cython.address(x), cython.address(y))
    native.FPDFText_GetLooseCharBox(text, index, cython.address(box))
    glyph: Glyph = Glyph.__new__(Glyph)
    glyph.pen = pen
    glyph.x = x * view.a + y * view.c + view.e
    glyph.y = x * view.b + y * view.d + view.f
    ahead_x: float = view.a * pen.dx + view.b * pen.dy
    ahead_y: float = view.c * pen.dx + view.d * pen.dy
    left: float = (box.left - x) * ahead_x
    right: float = (box.right - x) * ahead_x
    top: float = (box.top - y) * ahead_y
    bottom: float = (box.bottom - y) * ahead_y
    # The box is upright, so at an angle only its centre tells the width.
    glyph.advance = max(0.0, left + right + top + bottom if pen.slanted else max(left, right) + max(top, bottom))
    return glyph


@cython.cfunc
def _is_inside(glyph: Glyph, clip: Rect) -> cython.bint:
    end_x: float = glyph.x + glyph.advance * glyph.pen.dx
    end_y: float = glyph.y + glyph.advance * glyph.pen.dy
    reach: float = max(glyph.pen.style.size, 2 * glyph.advance)
    reach_x: float = reach * abs(glyph.pen.dy)
    reach_y: float = reach * abs(glyph.pen.dx)
    return (
        max(glyph.x, end_x) + reach_x >= clip.x0
        and min(glyph.x, end_x) - reach_x <= clip.x1
        and max(glyph.y, end_y) + reach_y >= clip.top
        and min(glyph.y, end_y) - reach_y <= clip.bottom
    )


@cython.cfunc
def _runs_over(glyph: Glyph, edge: float) -> cython.bint:
    return glyph.pen.dx == 1 and glyph.code != 32 and glyph.x + glyph.advance > edge + MIN_CUT * glyph.pen.style.size


@cython.cfunc
def _last_letter(glyphs: list[Glyph], hidden: Glyph) -> Glyph:
    """The last of the glyphs that shows ink on a hidden one's baseline, or else that one."""
    for glyph in glyphs[-1:-3:-1]:
        if glyph.code != 32 and glyph.y == hidden.y:
            return glyph
    return hidden


@cython.cfunc
def _cut_off(glyph: Glyph, edge: float) -> None:
    glyph.advance = max(0.0, min(glyph.advance, edge - glyph.x))
    glyph.is_cut = True
