"""Notes the text objects that a reader may not see, while a page's objects are walked. `visibility` decides."""

from collections.abc import Iterable

import cython
from cython.cimports.pagebeam.content.items import Rect
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.native import Handle, paint_color
from pypdfium2 import raw

from pagebeam.pdf.pdfium.fonts import keep_blank_text

CLIPPING = cython.declare(cython.int, raw.FPDF_TEXTRENDERMODE_CLIP)  # What is drawn next shows through its letters.
LOOK_BACK = cython.declare(cython.int, 5)  # PDFium looks for a text's copy among so many before it.
# In points.
NO_INK = cython.declare(cython.double, 0.01)
SAME_PLACE = cython.declare(cython.double, 1.0)

PAPER_LEVEL = 0xFC  # From here up, a colour cannot be told from white.
_PAPER = cython.declare(cython.int, PAPER_LEVEL * 0x010101)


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
        self._cut: list[tuple[Rect, Rect]] = []  # The box of each text in `clips`, and its region.

    def note(self, text: Handle, box: Rect, clip: Rect, layer: Handle) -> None:
        is_blank: cython.bint = box.x1 - box.x0 < NO_INK or box.bottom - box.top < NO_INK
        if is_blank:
            keep_blank_text(text)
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
        if fill < 0 and stroke < 0:
            self.unpainted[text] = box
        elif not is_blank:
            if is_paper(fill) and is_paper(stroke):
                self.white[text] = box
            if layer:
                self.layers.setdefault(layer, {})[text] = box

    def _share_clip(self, text: Handle, box: Rect, clip: Rect, is_cut: cython.bint) -> None:
        """A text may be drawn once for each piece of it that shows. PDFium reads only the first copy."""
        shown: Rect | None = None
        index: cython.Py_ssize_t
        for index in range(max(0, len(self._cut) - LOOK_BACK), len(self._cut)):
            other: Rect = self._cut[index][0]
            if max(abs(other.x0 - box.x0), abs(other.x1 - box.x1), abs(other.bottom - box.bottom)) < SAME_PLACE:
                shown = self._cut[index][1]
        if shown is not None:
            shown.x0, shown.top = min(shown.x0, clip.x0), min(shown.top, clip.top)
            shown.x1, shown.bottom = max(shown.x1, clip.x1), max(shown.bottom, clip.bottom)
        elif is_cut:
            shown = Rect(clip.x0, clip.top, clip.x1, clip.bottom)
            self._cut.append((box, shown))
        if shown is not None:
            self.clips[text] = shown


def is_paper(color: cython.int) -> cython.bint:
    """Whether a colour, 0xRRGGBB or -1 for none, leaves white paper as it is."""
    return color & _PAPER == _PAPER


def overlaps_any(box: Rect, others: list[Rect]) -> bool:
    for other in others:
        if other.x0 <= box.x1 and box.x0 <= other.x1 and other.top <= box.bottom and box.top <= other.bottom:
            return True
    return False


def set_active(items: Iterable[int], on: cython.bint) -> None:
    """Has PDFium draw and read these page objects, or pass over them."""
    for item in items:
        native.FPDFPageObj_SetIsActive(item, on)


def remove_texts(texts: Iterable[int]) -> None:
    """PDFium skips a text that repeats one of the same size, even one that is switched off. So they lose their size."""
    for text in texts:
        native.FPDFPageObj_SetIsActive(text, False)
        native.FPDFTextObj_SetFontSize(text, 0)
