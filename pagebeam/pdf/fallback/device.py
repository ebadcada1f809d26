"""Takes what the interpreter draws, already on the displayed page. pdfplumber's own device drops the rendering mode."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Any, cast

from pdfminer.pdfcolor import PDFColorSpace
from pdfminer.pdfdevice import PDFTextDevice, PDFTextSeq
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFGraphicState, PDFResourceManager, PDFTextState
from pdfminer.pdftypes import PDFStream
from pdfminer.utils import MATRIX_IDENTITY, Matrix, PathSegment, apply_matrix_pt, apply_matrix_rect

from pagebeam.content.covering import area, overlap
from pagebeam.content.fonts import make_style
from pagebeam.content.glyphs import Glyph, Pen
from pagebeam.content.items import Rect, Shape, Style
from pagebeam.content.page import PageContent
from pagebeam.content.shapes import NO_PAINT, Tracer
from pagebeam.pdf.fallback.visibility import UNKNOWN, Paint, Text

UNMAPPED = "\ufffd"
CLIPPING = 7  # A rendering mode: what is drawn next shows through the letters.
PLAIN_SPACES = ("DeviceGray", "DeviceRGB", "DeviceCMYK", "CalGray", "CalRGB", "ICCBased")
MASKS = ("SMask", "Mask", "ImageMask", "IM", "SMaskInData")
MAX_PARTS = 20  # Of a path whose rectangles are checked for holes.
SQUARE = 0.01  # In points: how far an upright edge may lean.


@dataclass(frozen=True, slots=True)
class State:
    """What pdfminer's own graphics state leaves out."""

    clip: Rect
    is_clip_exact: bool = True  # Or else it is only the box round the clip.
    fill_alpha: float = 1
    stroke_alpha: float = 1
    is_blended: bool = False
    is_masked: bool = False
    is_in_sheer_form: bool = False

    @property
    def is_opaque(self) -> bool:
        return self.fill_alpha == 1 and not (self.is_blended or self.is_masked or self.is_in_sheer_form)


class Device(PDFTextDevice):
    def __init__(self, resources: PDFResourceManager, content: PageContent, is_layer_on: Callable[[int], bool]) -> None:
        super().__init__(resources)
        self.texts: list[Text] = []
        self.paints: list[Paint] = []
        self.state = State(Rect(0, 0, content.width, content.height))
        self.layers: list[bool] = []  # For each open mark, whether what it holds is shown.
        self.is_layer_on = is_layer_on
        self._tracer = Tracer(content)
        self._styles: dict[tuple[object, ...], Style] = {}
        self._mode = 0
        self._glyphs: list[Glyph] = []
        self._pens: dict[bool, Pen] = {}

    def clip_to(self, path: Sequence[Sequence[Any]], matrix: Matrix) -> None:
        points = [apply_matrix_pt(matrix, point) for _, *xy in path for point in zip(xy[::2], xy[1::2], strict=True)]
        if points:
            xs, ys = zip(*points, strict=True)
            is_exact = len(points) <= 5 and _is_upright(points) and self.state.is_clip_exact
            clip = overlap(self.state.clip, Rect(min(xs), min(ys), max(xs), max(ys)))
            self.state = replace(self.state, clip=clip, is_clip_exact=is_exact)

    def paint_shading(self) -> None:
        clip = self.state.clip
        self._paint([Shape(clip.x0, clip.top, clip.x1, clip.bottom)], UNKNOWN, is_solid=False)

    def render_image(self, name: str, stream: PDFStream) -> None:
        matrix, count = self.ctm or MATRIX_IDENTITY, len(self._tracer.images)
        self._tracer.add_image(Rect(*apply_matrix_rect(matrix, (0, 0, 1, 1))), self.state.clip)
        is_upright = _is_upright([apply_matrix_pt(matrix, corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1))])
        is_solid = is_upright and not any(stream.get(key) for key in MASKS)
        self._paint(self._tracer.images[count:], UNKNOWN, is_solid=is_solid, is_picture=True)

    def paint_path(
        self, graphicstate: PDFGraphicState, stroke: bool, fill: bool, evenodd: bool, path: Sequence[PathSegment]
    ) -> None:
        tracer, (a, b, c, d, _, _) = self._tracer, self.ctm or MATRIX_IDENTITY
        fills, curves = len(tracer.fills), len(tracer.curves)
        inside, edge = self._colors(graphicstate, fill=fill, stroke=stroke)
        width = graphicstate.linewidth * math.sqrt(abs(a * d - b * c))
        tracer.begin(_or_black(inside), _or_black(edge), width, self.state.clip)
        for operator, *operands in cast(Sequence[Sequence[Any]], path):
            step = {"m": tracer.move_to, "l": tracer.line_to}.get(operator, tracer.curve_to)
            for point in zip(operands[::2], operands[1::2], strict=True):
                step(*apply_matrix_pt(self.ctm or MATRIX_IDENTITY, point))
            if operator == "h":
                tracer.close()
        tracer.end()
        boxes, rest, color = tracer.fills[fills:], tracer.curves[curves:], edge if inside == NO_PAINT else inside
        # Of two rectangles in one path, one may be a hole in the other.
        has_holes = rest or len(boxes) > MAX_PARTS or any(area(overlap(*pair)) for pair in combinations(boxes, 2))
        self._paint(
            boxes, color, is_solid=color != UNKNOWN and not has_holes and (fill or self.state.stroke_alpha == 1)
        )
        self._paint(rest, color, is_solid=False)

    def render_string(
        self, textstate: PDFTextState, seq: PDFTextSeq, ncs: PDFColorSpace, graphicstate: PDFGraphicState
    ) -> None:
        self._mode, self._glyphs, self._pens = textstate.render, [], {}
        super().render_string(textstate, seq, ncs, graphicstate)
        colors = set(self._colors(graphicstate, fill=self._mode % 4 in (0, 2), stroke=self._mode % 4 in (1, 2)))
        colors = colors - {NO_PAINT} or {NO_PAINT}
        if self._glyphs and all(self.layers):
            color = UNKNOWN if len(colors) > 1 or self._mode == CLIPPING else colors.pop()
            self.texts.append(Text(self._glyphs, color, len(self.paints)))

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
        scale, (x, y), clip = math.hypot(a, b), apply_matrix_pt(matrix, (0, rise)), self.state.clip
        middle_x, middle_y = apply_matrix_pt(matrix, (advance / 2, rise + fontsize / 4))
        if scale and clip.x0 <= middle_x <= clip.x1 and clip.top <= middle_y <= clip.bottom:
            if (is_mapped := text != UNMAPPED) not in self._pens:
                size = max(0.01, round(abs(fontsize * (a * d - b * c)) / scale, 2))
                style = self._style(font, size, _or_black(_color(graphicstate.ncolor, graphicstate.ncs)))
                self._pens[is_mapped] = Pen(style, a / scale, b / scale, -1).doubting(is_mapped)
            self._glyphs += [Glyph(ord(letter), x, y, advance * scale, self._pens[is_mapped]) for letter in text]
        return advance

    def _colors(self, graphics: PDFGraphicState, *, fill: bool, stroke: bool) -> list[int]:
        """Of the fill and of the stroke."""
        sides = (
            (fill and self.state.fill_alpha, graphics.ncolor, graphics.ncs),
            (stroke and self.state.stroke_alpha, graphics.scolor, graphics.scs),
        )
        is_blended = self.state.is_blended
        return [NO_PAINT if not shows else UNKNOWN if is_blended else _color(*color) for shows, *color in sides]

    def _paint(self, shapes: list[Shape], color: int, *, is_solid: bool, is_picture: bool = False) -> None:
        is_opaque = is_solid and self.state.is_opaque and self.state.is_clip_exact
        if all(self.layers):
            self.paints += [Paint(shape, color, is_opaque, is_picture) for shape in shapes]

    def _style(self, font: PDFFont, size: float, color: int) -> Style:
        key = font.fontname, size, color, self._mode
        if key not in self._styles:
            self._styles[key] = make_style(str(font.fontname), size, color, self._mode, font.flags)
        return self._styles[key]


def _is_upright(points: list[tuple[float, float]]) -> bool:
    return all(min(abs(x - u), abs(y - v)) < SQUARE for (x, y), (u, v) in pairwise([*points, points[0]]))


def _or_black(color: int) -> int:
    return 0 if color == UNKNOWN else color


def _color(value: object, space: Any) -> int:
    """Grey, RGB or CMYK as 0xRRGGBB."""
    parts = [part for part in (value if isinstance(value, tuple) else [value]) if isinstance(part, int | float)]
    if len(parts) == 4:
        parts = [(1 - part) * (1 - parts[3]) for part in parts[:3]]
    if space.name not in PLAIN_SPACES or len(parts) not in (1, 3):
        return UNKNOWN
    return int.from_bytes(bytes(round(255 * min(max(level, 0), 1)) for level in (parts * 3)[:3]))
