"""The per-object loop: a page's paths, images and doubtful texts, through its form XObjects and clips."""

import cython
from cython.cimports.libc.math import INFINITY, sqrt
from cython.cimports.pagebeam.content.items import Rect
from cython.cimports.pagebeam.content.shapes import Tracer
from cython.cimports.pagebeam.pdf.doubts import Doubts
from cython.cimports.pagebeam.pdf.marks import Marks, layer_of
from cython.cimports.pagebeam.pdf.native import (
    GetClipSegment,
    GetDrawMode,
    GetEdges,
    GetFloat,
    GetHandle,
    GetHandleAt,
    GetHandleAtLong,
    GetInt,
    GetIntAt,
    GetMatrix,
    GetPoint,
    Handle,
    Matrix,
    address,
    as_matrix,
    compose,
    fill_color,
    stroke_color,
)
from pypdfium2 import raw

from pagebeam.content.page import PageContent

_page_count = cython.declare(GetInt, cython.cast(GetInt, address(raw.FPDFPage_CountObjects)))
_page_object = cython.declare(GetHandleAt, cython.cast(GetHandleAt, address(raw.FPDFPage_GetObject)))
_form_count = cython.declare(GetInt, cython.cast(GetInt, address(raw.FPDFFormObj_CountObjects)))
_form_object = cython.declare(GetHandleAtLong, cython.cast(GetHandleAtLong, address(raw.FPDFFormObj_GetObject)))
_type = cython.declare(GetInt, cython.cast(GetInt, address(raw.FPDFPageObj_GetType)))
_edges = cython.declare(GetEdges, cython.cast(GetEdges, address(raw.FPDFPageObj_GetBounds)))
_matrix = cython.declare(GetMatrix, cython.cast(GetMatrix, address(raw.FPDFPageObj_GetMatrix)))
_stroke_width = cython.declare(GetFloat, cython.cast(GetFloat, address(raw.FPDFPageObj_GetStrokeWidth)))
_draw_mode = cython.declare(GetDrawMode, cython.cast(GetDrawMode, address(raw.FPDFPath_GetDrawMode)))
_segment_count = cython.declare(GetInt, cython.cast(GetInt, address(raw.FPDFPath_CountSegments)))
_segment = cython.declare(GetHandleAt, cython.cast(GetHandleAt, address(raw.FPDFPath_GetPathSegment)))
_point = cython.declare(GetPoint, cython.cast(GetPoint, address(raw.FPDFPathSegment_GetPoint)))
_segment_type = cython.declare(GetInt, cython.cast(GetInt, address(raw.FPDFPathSegment_GetType)))
_closes = cython.declare(GetInt, cython.cast(GetInt, address(raw.FPDFPathSegment_GetClose)))
_clip = cython.declare(GetHandle, cython.cast(GetHandle, address(raw.FPDFPageObj_GetClipPath)))
_clip_count = cython.declare(GetInt, cython.cast(GetInt, address(raw.FPDFClipPath_CountPaths)))
_clip_length = cython.declare(GetIntAt, cython.cast(GetIntAt, address(raw.FPDFClipPath_CountPathSegments)))
_clip_segment = cython.declare(GetClipSegment, cython.cast(GetClipSegment, address(raw.FPDFClipPath_GetPathSegment)))

TEXT = cython.declare(cython.int, raw.FPDF_PAGEOBJ_TEXT)
PATH = cython.declare(cython.int, raw.FPDF_PAGEOBJ_PATH)
IMAGE = cython.declare(cython.int, raw.FPDF_PAGEOBJ_IMAGE)
FORM = cython.declare(cython.int, raw.FPDF_PAGEOBJ_FORM)
MOVE = cython.declare(cython.int, raw.FPDF_SEGMENT_MOVETO)
LINE = cython.declare(cython.int, raw.FPDF_SEGMENT_LINETO)
MAX_CLIP_POINTS = cython.declare(cython.int, 64)  # It is read again for each object, so a longer clip is ignored.


def read_drawing(
    page: raw.FPDF_PAGE, view: tuple[float, ...], content: PageContent, layered: bool
) -> tuple[Doubts, Marks]:
    """Adds the page's shapes to `content`. `view` maps the page's own space to the displayed page."""
    handle: Handle = address(page)
    walk: _Walk = _Walk(content, layered)
    matrix: Matrix = as_matrix(view)
    sheet: Rect = Rect(0, 0, content.width, content.height)
    index: cython.int
    for index in range(_page_count(handle)):
        walk.visit(_page_object(handle, index), matrix, sheet, 0)
    return walk.doubts, walk.marks


def list_objects(page: raw.FPDF_PAGE, only_texts: bool = False) -> list[int]:
    """The handles of all that the page draws, with each form's contents in its place."""
    handle: Handle = address(page)
    waiting: list[int] = [_page_object(handle, index) for index in range(_page_count(handle))]
    found: list[int] = []
    while waiting:
        item: Handle = waiting.pop()
        if _type(item) == FORM:
            waiting += [_form_object(item, index) for index in range(_form_count(item))]
        elif _type(item) == TEXT or not only_texts:
            found.append(item)
    return found


@cython.final
@cython.cclass
class _Walk:
    tracer: Tracer
    doubts: Doubts
    marks: Marks
    layered: cython.bint

    def __init__(self, content: PageContent, layered: bool) -> None:
        self.tracer = Tracer(content)
        self.doubts = Doubts()
        self.marks = Marks()
        self.layered = layered

    @cython.cfunc
    def visit(self, item: Handle, view: Matrix, clip: Rect, form: Handle) -> None:
        kind: cython.int = _type(item)
        index: cython.int
        if kind == TEXT:
            layer: Handle = layer_of(item, form) if self.layered else 0
            box: Rect = _box(item, view)
            if box.x1 > box.x0:  # PDFium passes over mere spaces.
                self.marks.note(item)
            self.doubts.weigh(item, box, _clipped(item, view, clip), layer)
        elif kind == PATH:
            if not self.tracer.is_full():
                _trace(item, _placed(item, view), _clipped(item, view, clip), self.tracer)
        elif kind == IMAGE:
            self.tracer.add_image(_box(item, view), _clipped(item, view, clip))
        elif kind == FORM:
            clip = _clipped(item, view, clip)
            view = _placed(item, view)
            for index in range(_form_count(item)):
                self.visit(_form_object(item, index), view, clip, item)


@cython.cfunc
def _trace(item: Handle, view: Matrix, clip: Rect, tracer: Tracer) -> None:
    filled: cython.int = 0
    stroked: cython.int = 0
    width: cython.float = 0
    _draw_mode(item, cython.address(filled), cython.address(stroked))
    fill: cython.int = fill_color(item) if filled else -1
    stroke: cython.int = stroke_color(item) if stroked else -1
    if fill < 0 and stroke < 0:
        return
    _stroke_width(item, cython.address(width))
    tracer.begin(fill, stroke, abs(width) * sqrt(abs(view.a * view.d - view.b * view.c)), clip)
    u: cython.float = 0
    v: cython.float = 0
    index: cython.int
    for index in range(_segment_count(item)):
        segment: Handle = _segment(item, index)
        _point(segment, cython.address(u), cython.address(v))
        x: float = u * view.a + v * view.c + view.e
        y: float = u * view.b + v * view.d + view.f
        kind: cython.int = _segment_type(segment)
        if kind == MOVE:
            tracer.move_to(x, y)
        elif kind == LINE:
            tracer.line_to(x, y)
        else:
            tracer.curve_to(x, y)
        if _closes(segment):
            tracer.close()
    tracer.end()


@cython.cfunc
def _placed(item: Handle, view: Matrix) -> Matrix:
    """The matrix from an object's own space to the displayed page."""
    matrix = cython.declare(Matrix)
    _matrix(item, cython.address(matrix))
    return compose(matrix, view)


@cython.cfunc
def _box(item: Handle, view: Matrix) -> Rect:
    left: cython.float = 0
    bottom: cython.float = 0
    right: cython.float = 0
    top: cython.float = 0
    _edges(item, cython.address(left), cython.address(bottom), cython.address(right), cython.address(top))
    return _mapped(left, bottom, right, top, view)


@cython.cfunc
def _mapped(left: float, bottom: float, right: float, top: float, view: Matrix) -> Rect:
    box: Rect = Rect.__new__(Rect)
    box.x0 = min(left * view.a, right * view.a) + min(bottom * view.c, top * view.c) + view.e
    box.x1 = max(left * view.a, right * view.a) + max(bottom * view.c, top * view.c) + view.e
    box.top = min(left * view.b, right * view.b) + min(bottom * view.d, top * view.d) + view.f
    box.bottom = max(left * view.b, right * view.b) + max(bottom * view.d, top * view.d) + view.f
    return box


@cython.cfunc
def _clipped(item: Handle, view: Matrix, clip: Rect) -> Rect:
    """`clip`, narrowed to the boxes of the object's own clipping paths."""
    paths: Handle = _clip(item)
    x: cython.float = 0
    y: cython.float = 0
    path: cython.int
    index: cython.int
    for path in range(_clip_count(paths)):
        length: cython.int = _clip_length(paths, path)
        if not 0 < length <= MAX_CLIP_POINTS:
            continue
        left: float = INFINITY
        bottom: float = INFINITY
        right: float = -INFINITY
        top: float = -INFINITY
        for index in range(length):
            _point(_clip_segment(paths, path, index), cython.address(x), cython.address(y))
            left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
        box: Rect = _mapped(left, bottom, right, top, view)
        box.x0, box.top = max(box.x0, clip.x0), max(box.top, clip.top)
        box.x1, box.bottom = min(box.x1, clip.x1), min(box.bottom, clip.bottom)
        clip = box
    return clip
