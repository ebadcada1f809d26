"""What PDFium knows of a font. Descriptors and maps often lie, so they are checked against the font's glyphs."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

import cython
from cython.cimports.pagebeam.content.items import Style
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.native import Handle, Ink, Matrix, Name
from pypdfium2 import raw

from pagebeam import content
from pagebeam.content.characters import is_named
from pagebeam.content.fonts import FIXED_PITCH, FORCE_BOLD, needs_measuring
from pagebeam.content.symbol_fonts import is_greek

BOLD_WEIGHT = 600
NONSYMBOLIC = 1 << 5  # The flag of a font that holds only Latin characters.
STEMS = "ilrtIT"  # Narrow letters with one upright stroke. A subset font has only some of them.
ABSENT = 0xFFFF
# In ems.
STEM_HEIGHT = cython.declare(cython.double, 0.25)
MIN_BOLD_STEM, MAX_BOLD_STEM = 0.11, 0.3
MIN_MONO_WIDTH, MAX_MONO_WIDTH = 0.51, 0.62  # The Latin letters of CJK fonts have a fixed pitch too, of a half.
SAME_WIDTH = cython.declare(cython.double, 0.01)
ACCENTED_WIDTH = 0.04  # An accent changes a letter's width by less.
TWIN_WIDTH = cython.declare(cython.double, 0.12)  # A small capital is about as wide as its small letter.
MAX_NARROW = cython.declare(cython.double, 0.48)  # An upright f, i or l that is wider may be a ligature of them.
MAX_HEIGHT = cython.declare(cython.double, 1.1)  # Taller glyphs are the brackets of formulas.

MAX_SYMBOLS = 6  # A font that shows no more characters, and never two in a row, may hold symbols in place of letters.
_TEX_FONT = re.compile(r"(?:[A-Z]{6}\+)?(?:CM|MS[AB]M|EU|LM|SF)")  # Formulas draw lone letters, under their true names.
SHARED_SIGNS = "°±×·÷µ©®¬"  # Symbol fonts have these too.
LATIN_END = cython.declare(cython.uint, 0x250)
# For each Latin character, the least and greatest bottom, top and width of its ink, in hundredths of an em.
_EXTENTS = cython.declare(
    dict[int, list[int]],
    {
        ord(character): bounds
        for character, bounds in json.loads(Path(content.__file__).with_name("glyph_extents.json").read_bytes()).items()
    },
)
_LIMITS = cython.declare(cython.short[0x250 * 6])  # type: ignore[misc]
for _code in range(LATIN_END):
    # Calibri's ligatures are often mapped to rare letters, of African languages. No glyph fits their empty ranges.
    _is_rare = 0x180 <= _code < 0x1C0 and not unicodedata.decomposition(chr(_code)) and chr(_code) not in "ƒƏ"
    for _place, _limit in enumerate(_EXTENTS.get(_code) or ([1, 0] if _is_rare else [-999, 999]) * 3):
        _LIMITS[6 * _code + _place] = _limit


@cython.final
@cython.cclass
class PageFont:
    """A font on one page. It notes whether some of its glyphs have no character, or may have a wrong one."""

    def __init__(self, handle: Handle) -> None:
        self.handle = handle
        self.name, self.flags = read_font(handle)
        self.is_embedded = not self.name or native.FPDFFont_GetIsEmbedded(handle) == 1
        self.is_checked = self.is_embedded and bool(self.name)
        self.mapped = self.unmapped = 0  # How many different glyphs have a character, and how many uses have none.
        self.is_seen = self.has_lost = self.is_suspect = False
        self.is_plain = self.has_run = self.has_letter = self.has_accent = False
        self.last_index = -2
        self.codes: Any  # By its last byte, the latest character, plus one.
        self.widths: Any  # Of those.
        self.ink_widths: Any  # By character.
        self.indices: Any  # Where each character was last checked.
        self.oddities: list[int] = []  # The indices of characters whose ink casts doubt on the map.

    def note(self, text: Handle, index: cython.int, code: cython.uint, advance: float, style: Style) -> None:
        """Takes each use of a mapped glyph. One that is new, by its character or its width, is checked."""
        if code == 32:
            return
        self.has_run |= index == self.last_index + 1
        self.last_index = index
        width: float = advance / style.size
        slot: cython.uint = code & 0xFF
        if self.codes[slot] != code + 1 or abs(self.widths[slot] - width) > SAME_WIDTH:
            self.codes[slot], self.widths[slot] = code + 1, width
            self.check(text, index, code, style)

    def check(self, text: Handle, index: cython.int, code: cython.uint, style: Style) -> None:
        self.mapped += 1
        if code < 32 or 0x7F <= code < 0xA0 or code >= 0xE000 or style.symbolic:
            self.has_lost |= not is_named(code, style.font)
        elif code < LATIN_END and self.is_checked and self.is_seen:
            self.is_plain = not (style.bold or style.italic or style.mono)
            self.has_letter |= ord("a") <= code | 0x20 <= ord("z") or (code > 0xA0 and chr(code) not in SHARED_SIGNS)
            self.has_accent |= code >= 0xC0
            ink: Ink = ink_of(text, index)
            limits = cython.address(_LIMITS[6 * code])
            fits: cython.bint = (
                limits[0] <= 100 * ink.bottom <= limits[1]
                and limits[2] <= 100 * ink.top <= limits[3]
                and limits[4] <= 100 * (ink.right - ink.left) <= limits[5]
            )
            if 0 < ink.top - ink.bottom < MAX_HEIGHT and not style.smallcaps and not shares_glyph(text, index):
                # Two glyphs of different widths that claim one character may be a letter and its ligature.
                known: float = self.ink_widths[code]
                if known > 0 and abs(known - (ink.right - ink.left)) > TWIN_WIDTH:
                    self.oddities += [self.indices[code], index]
                elif not fits or (self.widths[code & 0xFF] > MAX_NARROW and _is_narrow(code, style)):
                    self.oddities.append(index)
                self.ink_widths[code] = ink.right - ink.left
            self.indices[code] = index

    def finish(self) -> None:
        """Called once all its glyphs are noted."""
        if self.has_letter:
            is_sparse: cython.bint = self.mapped <= MAX_SYMBOLS and not self.has_run and not _TEX_FONT.match(self.name)
            self.is_suspect = is_greek(self.name) or (self.is_plain and is_sparse)
            if self.is_plain and self.has_accent:
                self.note_odd_accents()

    def note_odd_accents(self) -> None:
        """An accented letter that is not as wide as the bare one may be a ligature."""
        code: cython.uint
        for code in range(0xC0, 0x100):
            if self.codes[code] == code + 1:
                bare: cython.uint = ord(unicodedata.normalize("NFD", chr(code))[0])
                is_known: cython.bint = self.codes[bare] == bare + 1 and chr(bare) not in "iI"
                if is_known and abs(self.widths[code] - self.widths[bare]) > ACCENTED_WIDTH:
                    self.oddities.append(self.indices[code])


@cython.cfunc
def _is_narrow(code: cython.uint, style: Style) -> cython.bint:
    return chr(code) in "fil" and not (style.mono or style.italic)


def char_box(text: Handle, index: cython.int) -> Ink:
    """The box round a character's ink, in the page's own space."""
    box = cython.declare(Ink)
    native.FPDFText_GetCharBox(
        text,
        index,
        cython.address(box.left),
        cython.address(box.right),
        cython.address(box.bottom),
        cython.address(box.top),
    )
    return box


def ink_of(text: Handle, index: cython.int) -> Ink:
    """The box round a character's ink, in ems from its origin. For text at a slant it is too large."""
    m = cython.declare(Matrix)
    box: Ink = char_box(text, index)
    size: cython.float = 0
    x: float = 0
    y: float = 0
    native.FPDFText_GetMatrix(text, index, cython.address(m))
    native.FPDFTextObj_GetFontSize(native.FPDFText_GetTextObject(text, index), cython.address(size))
    native.FPDFText_GetCharOrigin(text, index, cython.address(x), cython.address(y))
    area: float = m.a * m.d - m.b * m.c
    if area * size == 0:
        return Ink(0, 0, 0, 0)
    u0: float = ((box.left - x) * m.d - (box.bottom - y) * m.c) / (area * size)
    u1: float = ((box.right - x) * m.d - (box.top - y) * m.c) / (area * size)
    v0: float = ((box.bottom - y) * m.a - (box.left - x) * m.b) / (abs(area) * size)
    v1: float = ((box.top - y) * m.a - (box.right - x) * m.b) / (abs(area) * size)
    return Ink(min(u0, u1), min(v0, v1), max(u0, u1), max(v0, v1))


def shares_glyph(text: Handle, index: cython.int) -> cython.bint:
    """Whether a character is one of several that its glyph maps to."""
    places = cython.declare(cython.double[6], [0, 0, 0, 0, 0, 0])  # type: ignore[misc, valid-type]
    at: cython.int
    for at in range(3):
        if not native.FPDFText_IsGenerated(text, index + at - 1):
            native.FPDFText_GetCharOrigin(
                text, index + at - 1, cython.address(places[at]), cython.address(places[at + 3])
            )
    follows: cython.bint = places[0] == places[1] and places[3] == places[4]
    leads: cython.bint = places[2] == places[1] and places[5] == places[4]
    return follows or leads


@cython.cfunc
def read_font(font: Handle) -> tuple[str, int]:
    """A font's name and descriptor flags."""
    buffer = cython.declare(Name)
    length: cython.size_t = native.FPDFFont_GetBaseFontName(font, buffer, cython.sizeof(Name))
    name: str = buffer[: length - 1].decode("utf-8", "replace") if 0 < length <= cython.sizeof(Name) else ""
    flags: int = max(0, native.FPDFFont_GetFlags(font))
    if needs_measuring(name, flags, native.FPDFFont_GetWeight(font) >= BOLD_WEIGHT):
        flags = flags & ~(FIXED_PITCH | FORCE_BOLD) | _measured_flags(font)
    return name, flags


@cython.cfunc
def _measured_flags(font: Handle) -> int:
    if native.FPDFFont_GetIsEmbedded(font) != 1:
        return 0  # Its outlines would be those of whatever font this machine puts in its place.
    missing: Handle = native.FPDFFont_GetGlyphPath(font, ABSENT, 1)
    width: cython.float = 0
    for letter in STEMS:
        outline: Handle = native.FPDFFont_GetGlyphPath(font, ord(letter), 1)
        if outline and outline != missing and native.FPDFGlyphPath_CountGlyphSegments(outline) > 0:
            native.FPDFFont_GetGlyphWidth(font, ord(letter), 1, cython.address(width))
            mono = letter.islower() and MIN_MONO_WIDTH < width < MAX_MONO_WIDTH
            return FIXED_PITCH * mono | FORCE_BOLD * (MIN_BOLD_STEM < _stem(outline) < MAX_BOLD_STEM)
    return 0


@cython.cfunc
def _stem(outline: Handle) -> float:
    """The width of the ink that a level line crosses."""
    ink: float = 0
    x: cython.float = 0
    y: cython.float = 0
    index: cython.int
    for index in range(native.FPDFGlyphPath_CountGlyphSegments(outline)):
        last_x: float = x
        last_y: float = y
        segment: Handle = native.FPDFGlyphPath_GetGlyphPathSegment(outline, index)
        native.FPDFPathSegment_GetPoint(segment, cython.address(x), cython.address(y))
        crosses: cython.bint = (y > STEM_HEIGHT) != (last_y > STEM_HEIGHT)
        if crosses and native.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_MOVETO:
            ink += (last_x + (x - last_x) * (STEM_HEIGHT - last_y) / (y - last_y)) * (1 if y > last_y else -1)
    return abs(ink)


def keep_blank_text(item: Handle) -> None:
    """Keeps PDFium from skipping a text that has no ink only because its font is not on this machine.

    It skips objects without width. Measuring one as if it were stroked gives it the stroke's width.
    """
    font: Handle = native.FPDFTextObj_GetFont(item)
    if native.FPDFFont_GetIsEmbedded(font) or native.FPDFFont_GetFlags(font) & NONSYMBOLIC:
        return
    mode: cython.int = native.FPDFTextObj_GetTextRenderMode(item)
    unchanged: Matrix = Matrix(1, 0, 0, 1, 0, 0)
    native.FPDFTextObj_SetTextRenderMode(item, raw.FPDF_TEXTRENDERMODE_STROKE)
    native.FPDFPageObj_TransformF(item, cython.address(unchanged))
    native.FPDFTextObj_SetTextRenderMode(item, mode)
