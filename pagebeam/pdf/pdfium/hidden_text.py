"""Notes the text objects that a reader may not see, while a page's objects are walked. `visibility` decides."""

from collections.abc import Iterable

import cython
from cython.cimports.libc.math import lround
from cython.cimports.pagebeam.content.glyphs import Glyph
from cython.cimports.pagebeam.content.items import Rect, Shape
from cython.cimports.pagebeam.content.shapes import is_paper
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.native import Handle, PlacedText, paint_color
from cython.cimports.pagebeam.pdf.pdfium.neighbours import LOOK_BACK
from pypdfium2 import raw

from pagebeam.pdf.pdfium.fonts import keep_blank_text

CLIPPING = cython.declare(cython.int, raw.FPDF_TEXTRENDERMODE_CLIP)  # What is drawn next shows through its letters.
# In points.
NO_INK = cython.declare(cython.double, 0.01)
SAME_PLACE = cython.declare(cython.double, 1.0)
MAX_SIDE = cython.declare(cython.int, 1 << 20)  # Of a page.
# A shape may hide a glyph if it overlaps so much of a text's height, and a narrow letter's length of it.
MIN_ACROSS = cython.declare(cython.double, 0.6)
MIN_ALONG = cython.declare(cython.double, 0.25)
BATCH = cython.declare(cython.int, 32)  # A shape is first compared with the box round so many successive texts.
MAX_COVERS = cython.declare(cython.int, 32)  # Of one text.
MAX_BACKDROPS = cython.declare(cython.int, 64)  # Only so many of the latest fills are looked for under a text.


@cython.final
@cython.cclass
class HiddenTextCandidates:
    """Text objects by their handles, with their boxes on the displayed page."""

    def __init__(self) -> None:
        self.outside: list[int] = []  # Wholly off the page, or clipped away.
        self.clips: dict[int, Rect] = {}  # Partly so, with the region in which each shows.
        self.unpainted: dict[int, Rect] = {}
        self.white: dict[int, Rect] = {}
        self.layers: dict[int, dict[int, Rect]] = {}  # Those that optional content turns on and off together.
        self.covers: dict[int, list[Shape]] = {}  # What is drawn over each, or under it in its own colour.
        self.pictures: set[Shape] = set()  # The images among those.
        self._blanks: set[int] = set()  # The cells round each text without ink, which PDFium will drop.
        self._texts = bytearray()  # An array of PlacedText, since many files draw each glyph as an object.
        self._count = 0
        self._batches: list[Rect] = []
        self._backdrops: list[Shape] = []
        self._backdrop_colors = 0  # A bit for each, by `_color_bit`.
        self._seams: set[int] = set()  # To the point, the left edges of clips that texts come in over.
        self._cut: list[tuple[Rect, Rect]] = []  # The box of each text in `clips`, and its region.

    def note(self, text: Handle, box: Rect, clip: Rect, layer: Handle) -> None:
        is_blank: cython.bint = box.x1 - box.x0 < NO_INK or box.bottom - box.top < NO_INK
        if is_blank:
            keep_blank_text(text)
            corner: cython.int
            for corner in range(4):
                self._blanks.add(_cell(box.x0 + corner // 2 - 0.5, box.top + corner % 2 - 0.5))
        across: cython.bint = max(box.x0, clip.x0) <= min(box.x1, clip.x1)
        if not (across and max(box.top, clip.top) <= min(box.bottom, clip.bottom)):
            self.outside.append(text)
            return
        is_cut: cython.bint = box.x0 < clip.x0 or box.x1 > clip.x1 or box.top < clip.top or box.bottom > clip.bottom
        if is_cut or self._cut:
            self._share_clip(text, box, clip, is_cut)
        mode: cython.int = native.FPDFTextObj_GetTextRenderMode(text)
        if mode == CLIPPING:
            return
        paints: cython.int = max(0, mode) % 4  # Fill, stroke, both or neither.
        fill: cython.int = paint_color(text, of_stroke=False) if paints == 0 or paints == 2 else -1
        stroke: cython.int = paint_color(text, of_stroke=True) if paints == 1 or paints == 2 else -1
        self._remember(text, box, fill)
        if fill < 0 and stroke < 0:
            self.unpainted[text] = box
        elif not is_blank:
            if is_paper(fill) and is_paper(stroke):
                self.white[text] = box
            if layer:
                self.layers.setdefault(layer, {})[text] = box

    def note_cover(self, item: Handle, shape: Shape, is_picture: cython.bint) -> None:
        """Takes each filled shape and each image, as it is drawn."""
        if not is_picture and not is_paper(shape.color):
            self._backdrops.append(shape)
            self._backdrop_colors |= _color_bit(shape.color)
        batch: cython.Py_ssize_t
        index: cython.Py_ssize_t
        for batch in range(len(self._batches)):
            around: Rect = self._batches[batch]
            if (
                shape.x0 < around.x1
                and around.x0 < shape.x1
                and shape.top < around.bottom
                and around.top < shape.bottom
            ):
                for index in range(batch * BATCH, min(self._count, (batch + 1) * BATCH)):
                    text: PlacedText = self._placed()[index]
                    # A scan may be cut into strips thinner than a line.
                    if _may_hide(shape, text, is_picture) and not native.FPDFPageObj_HasTransparency(item):
                        self._add_cover(text.handle, shape)
                        if is_picture:
                            self.pictures.add(shape)

    def has_blank_after(self, glyph: Glyph) -> cython.bint:
        """Whether a text that is only a space starts within about a point of a glyph's end."""
        x: float = glyph.x + glyph.advance * glyph.pen.dx
        y: float = glyph.y + glyph.advance * glyph.pen.dy
        return len(self._blanks) > 0 and _cell(x, y) in self._blanks

    def is_seam(self, x: float) -> cython.bint:
        """Whether text that one clip cuts off here goes on under another, as on a page that is drawn in tiles."""
        return lround(x) in self._seams

    def _remember(self, text: Handle, box: Rect, color: cython.int) -> None:
        index: cython.Py_ssize_t
        placed: PlacedText = PlacedText(text, box.x0, box.top, box.x1, box.bottom)
        if color >= 0 and self._backdrop_colors & _color_bit(color):
            for index in range(max(0, len(self._backdrops) - MAX_BACKDROPS), len(self._backdrops)):
                backdrop: Shape = self._backdrops[index]
                if backdrop.color == color and not backdrop.segments and _may_hide(backdrop, placed, False):
                    self._add_cover(text, backdrop)
        if self._count % BATCH == 0:
            self._texts += bytes(BATCH * cython.sizeof(PlacedText))
            self._batches.append(Rect(box.x0, box.top, box.x1, box.bottom))
        self._placed()[self._count] = placed
        self._count += 1
        around: Rect = self._batches[-1]
        around.x0, around.top = min(around.x0, box.x0), min(around.top, box.top)
        around.x1, around.bottom = max(around.x1, box.x1), max(around.bottom, box.bottom)

    def _placed(self) -> cython.pointer[PlacedText]:
        return cython.cast(cython.pointer[PlacedText], cython.cast(cython.p_char, self._texts))

    def _add_cover(self, text: Handle, shape: Shape) -> None:
        covers: list[Shape] = self.covers.setdefault(text, [])
        if len(covers) < MAX_COVERS:
            covers.append(shape)

    def _share_clip(self, text: Handle, box: Rect, clip: Rect, is_cut: cython.bint) -> None:
        """A text may be drawn once for each piece of it that shows. PDFium reads only the first copy."""
        shown: Rect | None = None
        if box.x0 < clip.x0 - SAME_PLACE:
            self._seams.update(range(lround(clip.x0) - 1, lround(clip.x0) + 2))
        index: cython.Py_ssize_t
        for index in range(max(0, len(self._cut) - LOOK_BACK), len(self._cut)):
            if _is_same_place(self._cut[index][0], box):
                shown = self._cut[index][1]
        if shown is not None:
            shown.x0, shown.top = min(shown.x0, clip.x0), min(shown.top, clip.top)
            shown.x1, shown.bottom = max(shown.x1, clip.x1), max(shown.bottom, clip.bottom)
        elif is_cut:
            shown = Rect(clip.x0, clip.top, clip.x1, clip.bottom)
            self._cut.append((box, shown))
        if shown is not None:
            self.clips[text] = shown


@cython.cfunc
@cython.inline
def _color_bit(color: cython.int) -> cython.ulonglong:
    return cython.cast(cython.ulonglong, 1) << cython.cast(cython.uint, color) % 61


@cython.cfunc
def _cell(x: float, y: float) -> cython.longlong:
    """A number for the square point that a place lies in."""
    cell: cython.longlong = lround(max(0, min(x, MAX_SIDE))) * MAX_SIDE + lround(max(0, min(y, MAX_SIDE)))
    return cell


@cython.cfunc
def _is_same_place(box: Rect, other: Rect) -> cython.bint:
    return max(abs(other.x0 - box.x0), abs(other.x1 - box.x1), abs(other.bottom - box.bottom)) < SAME_PLACE


@cython.cfunc
@cython.inline
def _may_hide(shape: Shape, box: PlacedText, however_thin: cython.bint) -> cython.bint:
    wide: float = min(shape.x1, box.x1) - max(shape.x0, box.x0)
    tall: float = min(shape.bottom, box.bottom) - max(shape.top, box.top)
    if wide <= 0 or tall <= 0:
        return False
    width: float = box.x1 - box.x0
    height: float = box.bottom - box.top
    return (
        however_thin
        or (tall >= MIN_ACROSS * height and wide >= min(MIN_ACROSS * width, MIN_ALONG * height))
        or (wide >= MIN_ACROSS * width and height > width and tall >= MIN_ALONG * width)
    )


def set_active(items: Iterable[int], on: cython.bint) -> None:
    """Has PDFium draw and read these page objects, or pass over them."""
    for item in items:
        native.FPDFPageObj_SetIsActive(item, on)


def remove_texts(texts: Iterable[int]) -> None:
    """PDFium skips a text that repeats one of the same size, even one that is switched off. So they lose their size."""
    for text in texts:
        native.FPDFPageObj_SetIsActive(text, False)
        native.FPDFTextObj_SetFontSize(text, 0)
