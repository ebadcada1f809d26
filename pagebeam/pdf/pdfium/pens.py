"""The style and the direction of each of PDFium's text objects."""

from statistics import median

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.pagebeam.content.glyphs import Glyph, Pen
from cython.cimports.pagebeam.content.items import Style
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.fonts import PageFont
from cython.cimports.pagebeam.pdf.pdfium.native import Handle, Matrix, as_matrix, compose, paint_color
from pypdfium2 import raw

from pagebeam.content.fonts import make_style

MIN_SHEAR = cython.declare(cython.double, 0.1)  # Upright letters sheared by 6 degrees or more stand in for italics.
MAX_SIZE = cython.declare(cython.double, 1e5)  # In points.
STROKED = cython.declare(cython.int, raw.FPDF_TEXTRENDERMODE_STROKE)
INVISIBLE = cython.declare(cython.int, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
# In ems.
USUAL_ADVANCE = 0.5
MIN_USUAL_ADVANCE, MAX_USUAL_ADVANCE = 0.15, 1.5


@cython.final
@cython.cclass
class Pens:
    """Makes the pen of each text object. Many files draw each glyph as an object, so the last one is reused.

    Not so in an OCR layer, whose objects are often its words.
    """

    def __init__(self, view: tuple[float, ...]) -> None:
        self.view = as_matrix(view)
        self.fonts: dict[int, PageFont] = {}
        self.styles: dict[object, Style] = {}
        self.nameless = False  # Whether any font has no name.
        self.pen: Pen  # The latest, with its font and its look.
        self.font: PageFont
        self.look: int
        self.measure(self.view, 0)

    def of(self, text: Handle, index: cython.int, item: Handle) -> Pen:
        matrix = cython.declare(Matrix)
        nominal: cython.float = 0
        native.FPDFText_GetMatrix(text, index, cython.address(matrix))
        native.FPDFTextObj_GetFontSize(item, cython.address(nominal))
        last: Matrix = self.matrix
        is_alike: cython.bint = matrix.a == last.a and matrix.b == last.b and matrix.c == last.c and matrix.d == last.d
        if not (is_alike and nominal == self.nominal):
            self.measure(matrix, nominal)
        mode: cython.int = max(0, native.FPDFTextObj_GetTextRenderMode(item))
        color: cython.int = max(0, paint_color(item, mode == STROKED))
        font: Handle = native.FPDFTextObj_GetFont(item)
        look: cython.longlong = self.hundredths << 28 | color << 4 | mode << 1 | self.sheared
        mcid: cython.int = native.FPDFPageObj_GetMarkedContentID(item)
        is_same_font: cython.bint = self.font is not None and font == self.font.handle
        if not is_same_font:
            self.font = self.fonts.get(font) or self.fonts.setdefault(font, PageFont(font))
        self.font.is_seen |= mode != INVISIBLE
        if is_same_font and look == self.look:
            if self.dx == self.pen.dx and self.dy == self.pen.dy and mcid == self.pen.mcid and mode != INVISIBLE:
                return self.pen
            style: Style = self.pen.style
        else:
            style = self.styles.get((font, look)) or self.add_style(font, look, color, mode)
        self.look, self.pen = look, Pen(style, self.dx, self.dy, mcid)
        return self.pen

    def measure(self, matrix: Matrix, nominal: cython.float) -> None:
        """Works out the direction and the size of text from its matrix and its font's nominal size."""
        self.matrix, self.nominal = matrix, nominal
        matrix = compose(matrix, self.view)
        scale: float = sqrt(matrix.a * matrix.a + matrix.b * matrix.b) * (-1 if nominal < 0 else 1)
        self.dx = matrix.a / scale if scale else 1.0
        self.dy = matrix.b / scale if scale else 0.0
        height: float = abs(matrix.d * self.dx - matrix.c * self.dy)
        self.sheared = abs(matrix.c * self.dx + matrix.d * self.dy) > MIN_SHEAR * height
        self.hundredths = max(1, cython.cast(cython.int, 100 * min(MAX_SIZE, height * abs(nominal)) + 0.5))

    def add_style(self, font: Handle, look: cython.longlong, color: cython.int, mode: cython.int) -> Style:
        style: Style = make_style(self.font.name, self.hundredths / 100, color, mode, self.font.flags)
        style.italic = style.italic or self.sheared
        self.nameless = self.nameless or not self.font.name
        # A family may be embedded as several fonts, which must not part a word.
        style = self.styles.setdefault((style.font or font, look, style.bold, style.italic), style)
        self.styles[font, look] = style
        return style


def measure_sizes(glyphs: list[Glyph]) -> None:
    """A Type 3 font, which has no name, may scale its glyphs as it likes. Then only their widths tell its size."""
    advances: dict[Style, list[float]] = {}
    for glyph in glyphs:
        if not glyph.pen.style.font and glyph.advance > 0:
            advances.setdefault(glyph.pen.style, []).append(glyph.advance)
    style: Style
    for style, widths in advances.items():
        usual: float = median(widths)
        if not MIN_USUAL_ADVANCE < usual / style.size < MAX_USUAL_ADVANCE:
            style.size = max(1, round(min(MAX_SIZE, usual / USUAL_ADVANCE)))
