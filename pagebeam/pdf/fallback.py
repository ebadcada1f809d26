"""pdfplumber, as a second reader of what pages draw. Its glyphs and paths go through the same steps as PDFium's."""

import io
import logging
import math
from collections.abc import Sequence
from typing import Any, cast

from pdfminer.pdfcolor import PDFColorSpace
from pdfminer.pdfdevice import PDFTextDevice, PDFTextSeq
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter, PDFResourceManager, PDFTextState
from pdfminer.pdftypes import PDFObjRef, PDFStream, dict_value, resolve1
from pdfminer.utils import MATRIX_IDENTITY, Matrix, PathSegment, apply_matrix_pt, apply_matrix_rect
from pdfplumber.pdf import PDF

from pagebeam.content.fonts import guessed, make_style
from pagebeam.content.glyphs import Glyph, Pen
from pagebeam.content.items import Rect, Style
from pagebeam.content.page import PageContent
from pagebeam.content.shapes import NO_PAINT, Tracer
from pagebeam.content.turning import turn_upright
from pagebeam.content.words import build_words
from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.opening import PdfFile
from pagebeam.pdf.file.update import UpdatedFile
from pagebeam.records.diagnostics import Code, ExtractionError

INVISIBLE_MODES = (3, 7)
UNMAPPED = "\ufffd"

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # It warns of each oddity, quoting the file.


def read_with_pdfplumber(file: PdfFile, page: Node, view: Viewport) -> PageContent:
    """Opens the file for this one page, so that nothing piles up and no page depends on another."""
    content = PageContent(view.width, view.height)
    key = file.objects.key
    password = key.password.decode("utf-8" if key.is_unicode else "latin-1", "ignore") if key else ""
    stream = UpdatedFile(file, [])
    try:
        pdf = PDF(io.BufferedReader(stream), password=password)
        entries = dict_value(PDFObjRef(pdf.doc, page.number))
        resources = dict_value(PDFObjRef(pdf.doc, page.holder("Resources").number)).get("Resources")
        contents = resolve1(entries.get("Contents", []))
        device = _Device(pdf.rsrcmgr, content)
        streams = contents if isinstance(contents, list) else [contents]
        PDFPageInterpreter(pdf.rsrcmgr, device).render_contents(dict_value(resources), streams, view.matrix)
    except MemoryError:
        raise
    except Exception as error:  # It fails in many ways, and its messages quote the file.
        stream.raise_failed_read()
        raise ExtractionError(Code.PAGE_CORRUPT, f"pdfplumber cannot read the page ({type(error).__name__})") from None
    stream.raise_failed_read()
    is_over_scan = bool(content.images)
    content.words = build_words(
        [glyph for glyph in device.glyphs if is_over_scan or glyph.pen.style.rendering_mode not in INVISIBLE_MODES]
    )
    turn_upright(content)
    return content


class _Device(PDFTextDevice):
    """Takes what the interpreter draws, already on the displayed page. pdfplumber's own drops the rendering mode."""

    def __init__(self, resources: PDFResourceManager, content: PageContent) -> None:
        super().__init__(resources)
        self.glyphs: list[Glyph] = []
        self._page_box = Rect(0, 0, content.width, content.height)
        self._tracer = Tracer(content)
        self._styles: dict[tuple[object, ...], Style] = {}
        self._mode = 0
        self._outer: list[Matrix | None] = []

    def begin_figure(self, name: str, bbox: tuple[float, float, float, float], matrix: Matrix) -> None:
        self._outer.append(self.ctm)

    def end_figure(self, name: str) -> None:
        self.ctm = self._outer.pop()

    def render_image(self, name: str, stream: PDFStream) -> None:
        self._tracer.add_image(Rect(*apply_matrix_rect(self.ctm or MATRIX_IDENTITY, (0, 0, 1, 1))), self._page_box)

    def paint_path(
        self, graphicstate: PDFGraphicState, stroke: bool, fill: bool, evenodd: bool, path: Sequence[PathSegment]
    ) -> None:
        tracer = self._tracer
        fill_color = _color(graphicstate.ncolor) if fill else NO_PAINT
        tracer.begin(
            fill_color, _color(graphicstate.scolor) if stroke else NO_PAINT, graphicstate.linewidth, self._page_box
        )
        for operator, *operands in cast(Sequence[Sequence[Any]], path):
            step = {"m": tracer.move_to, "l": tracer.line_to}.get(operator, tracer.curve_to)
            for point in zip(operands[::2], operands[1::2], strict=True):
                step(*apply_matrix_pt(self.ctm or MATRIX_IDENTITY, point))
            if operator == "h":
                tracer.close()
        tracer.end()

    def render_string(
        self, textstate: PDFTextState, seq: PDFTextSeq, ncs: PDFColorSpace, graphicstate: PDFGraphicState
    ) -> None:
        self._mode = textstate.render
        super().render_string(textstate, seq, ncs, graphicstate)

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        fontsize: float,
        scaling: float,
        rise: float,
        cid: int,
        ncs: PDFColorSpace,
        graphicstate: PDFGraphicState,
    ) -> float:
        try:
            text = font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            text = UNMAPPED
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d, _, _ = matrix
        scale, (x, y) = math.hypot(a, b), apply_matrix_pt(matrix, (0, rise))
        if scale and 0 <= x <= self._page_box.x1 and 0 <= y <= self._page_box.bottom:
            size = round(abs(fontsize * (a * d - b * c)) / scale, 2)
            style = self._style(font, size, _color(graphicstate.ncolor), is_mapped=text != UNMAPPED)
            pen = Pen(style, a / scale, b / scale, -1)
            self.glyphs += [Glyph(ord(letter), x, y, advance * scale, pen) for letter in text]
        return advance

    def _style(self, font: PDFFont, size: float, color: int, *, is_mapped: bool) -> Style:
        key = font.fontname, size, color, self._mode, is_mapped
        if key not in self._styles:
            style = make_style(str(font.fontname), size, color, self._mode, font.flags)
            self._styles[key] = style if is_mapped else guessed(style)
        return self._styles[key]


def _color(value: object) -> int:
    """Grey, RGB or CMYK as 0xRRGGBB. Any other colour is black."""
    parts = [part for part in (value if isinstance(value, tuple) else [value]) if isinstance(part, int | float)]
    if len(parts) == 4:
        parts = [(1 - part) * (1 - parts[3]) for part in parts[:3]]
    levels = parts if len(parts) == 3 else parts * 3 if len(parts) == 1 else []
    return int.from_bytes(bytes(round(255 * min(max(level, 0), 1)) for level in levels))
