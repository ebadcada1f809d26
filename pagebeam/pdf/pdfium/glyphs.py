"""The per-character loop: a page's text as glyphs."""

from statistics import median

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.pagebeam.content.glyphs import Glyph, Pen
from cython.cimports.pagebeam.content.items import Rect, Style
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.native import Bounds, Handle, Matrix, address, as_matrix, compose, paint_color
from pypdfium2 import raw

from pagebeam.content.fonts import guessed, make_style
from pagebeam.pdf.pdfium.actual_text import Replacement
from pagebeam.pdf.pdfium.fonts import read_font

MIN_SHEAR = cython.declare(cython.double, 0.1)  # Upright letters sheared by 6 degrees or more stand in for italics.
MAX_SIZE = cython.declare(cython.double, 1e5)  # In points.
STROKED = cython.declare(cython.int, raw.FPDF_TEXTRENDERMODE_STROKE)
# In ems.
USUAL_ADVANCE = 0.5
MIN_USUAL_ADVANCE, MAX_USUAL_ADVANCE = 0.15, 1.5


@cython.final
@cython.cclass
class _Pens:
    """Makes the pen of each text object. Many files draw each glyph as an object, so the last one is reused."""

    view: Matrix
    fonts: dict[int, tuple[str, int]]
    styles: dict[object, Style]
    nameless: cython.bint
    pen: Pen
    font: Handle
    look: cython.longlong
    # What `measure` was last given, and what it found.
    matrix: Matrix
    nominal: cython.float
    dx: cython.double
    dy: cython.double
    sheared: cython.bint
    hundredths: cython.longlong

    def __init__(self, view: tuple[float, ...]) -> None:
        self.view = as_matrix(view)
        self.fonts = {}
        self.styles = {}
        self.measure(self.view, 0)

    @cython.cfunc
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
        if font == self.font and look == self.look:
            if self.dx == self.pen.dx and self.dy == self.pen.dy and mcid == self.pen.mcid:
                return self.pen
            style: Style = self.pen.style
        else:
            style = self.styles.get((font, look)) or self.add_style(font, look, color, mode)
        self.font, self.look, self.pen = font, look, Pen(style, self.dx, self.dy, mcid)
        return self.pen

    @cython.cfunc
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

    @cython.cfunc
    def add_style(self, font: Handle, look: int, color: int, mode: int) -> Style:
        if font not in self.fonts:
            self.fonts[font] = read_font(font)
        name, flags = self.fonts[font]
        style: Style = make_style(name, self.hundredths / 100, color, mode, flags)
        style.italic = style.italic or self.sheared
        self.nameless = self.nameless or not name
        # A family may be embedded as several fonts, which must not part a word.
        style = self.styles.setdefault((style.font or font, look, style.bold, style.italic), style)
        self.styles[font, look] = style
        return style

    @cython.cfunc
    def guessing(self, pen: Pen) -> Pen:
        if pen.style not in self.styles:
            self.styles[pen.style] = guessed(pen.style)
        return Pen(self.styles[pen.style], pen.dx, pen.dy, pen.mcid)


def read_glyphs(
    text_page: object, view: tuple[float, ...], clips: dict[int, Rect], replacements: dict[int, Replacement]
) -> list[Glyph]:
    """The page's glyphs, but for those outside their text object's entry in `clips`.

    `view` maps the page's own space to the displayed page.
    """
    text: Handle = address(text_page)
    pens: _Pens = _Pens(view)
    glyphs: list[Glyph] = []
    current: Handle = 0
    clip: Rect | None = None
    space_before: cython.bint = False
    last: Glyph | None = None
    replacement: Replacement | None = None
    replaced: dict[Glyph, Replacement] = {}
    index: cython.int
    for index in range(native.FPDFText_CountChars(text)):
        code: cython.uint = native.FPDFText_GetUnicode(text, index)
        if code <= 32 and native.FPDFText_IsGenerated(text, index):
            space_before = space_before or code == 32
            continue
        item: Handle = native.FPDFText_GetTextObject(text, index)
        if item == 0:
            continue
        if item != current:
            current = item
            pen: Pen = pens.of(text, index, item)
            guess: Pen | None = None
            clip = clips.get(item) if clips else None
            replacement = replacements.get(item) if replacements else None
        elif 0xDC00 <= code < 0xE000 and last is not None and 0xD800 <= last.code < 0xDC00:
            last.code = 0x10000 + ((last.code - 0xD800) << 10) + code - 0xDC00
            continue
        glyph: Glyph = _place(text, index, pens.view, pen)
        if native.FPDFText_HasUnicodeMapError(text, index):
            if guess is None:
                guess = pens.guessing(pen)
            glyph.pen = guess
        elif code == 2 and native.FPDFText_IsHyphen(text, index):
            code = ord("-")
        glyph.code = code
        glyph.space_before = space_before
        space_before = False
        last = glyph
        if clip is not None and not _is_inside(glyph, clip):
            continue
        if replacement is None:
            glyphs.append(glyph)
        elif replacement.collect(glyph, pen.style):
            glyphs.append(glyph)
            replaced[glyph] = replacement
    if pens.nameless:
        _measure_sizes(glyphs)
    if replaced:
        return [new for old in glyphs for new in (replaced[old].spell() if old in replaced else [old])]
    return glyphs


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
def _measure_sizes(glyphs: list[Glyph]) -> None:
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
