"""What PDFium knows of a font. Descriptors often lie about weight and pitch, so those are measured on a glyph."""

import cython
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.native import Handle, Matrix, Name
from pypdfium2 import raw

from pagebeam.content.fonts import FIXED_PITCH, FORCE_BOLD, needs_measuring

BOLD_WEIGHT = 600
NONSYMBOLIC = 1 << 5  # The flag of a font that holds only Latin characters.
STEMS = "ilrtIT"  # Narrow letters with one upright stroke. A subset font has only some of them.
ABSENT = 0xFFFF
# In ems.
STEM_HEIGHT = cython.declare(cython.double, 0.25)
MIN_BOLD_STEM, MAX_BOLD_STEM = 0.11, 0.3
MIN_MONO_WIDTH, MAX_MONO_WIDTH = 0.51, 0.62  # The Latin letters of CJK fonts have a fixed pitch too, of a half.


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
    if (
        native.FPDFFont_GetIsEmbedded(font) != 1
    ):  # Its outlines would be those of whatever font this machine puts in its place.
        return 0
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
        if (y > STEM_HEIGHT) != (last_y > STEM_HEIGHT) and native.FPDFPathSegment_GetType(
            segment
        ) != raw.FPDF_SEGMENT_MOVETO:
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
