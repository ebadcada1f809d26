"""The per-object loop: a page's paths, images and texts that may be hidden, through its form XObjects and clips."""

from bisect import bisect
from itertools import accumulate
from math import atan
from typing import Any

import cython
from cython.cimports.libc.math import INFINITY, sqrt
from cython.cimports.pagebeam.content.items import Rect, Shape
from cython.cimports.pagebeam.content.shapes import Tracer
from cython.cimports.pagebeam.pdf.pdfium import native
from cython.cimports.pagebeam.pdf.pdfium.actual_text import ActualTexts
from cython.cimports.pagebeam.pdf.pdfium.hidden_text import HiddenTextCandidates
from cython.cimports.pagebeam.pdf.pdfium.native import Handle, Matrix, Name, address, as_matrix, compose, paint_color
from cython.cimports.pagebeam.pdf.pdfium.neighbours import Neighbours
from pypdfium2 import raw

from pagebeam.content.page import PageContent
from pagebeam.pdf.pdfium.actual_text import MAX_MARKS

TEXT = cython.declare(cython.int, raw.FPDF_PAGEOBJ_TEXT)
PATH = cython.declare(cython.int, raw.FPDF_PAGEOBJ_PATH)
IMAGE = cython.declare(cython.int, raw.FPDF_PAGEOBJ_IMAGE)
FORM = cython.declare(cython.int, raw.FPDF_PAGEOBJ_FORM)
MOVE = cython.declare(cython.int, raw.FPDF_SEGMENT_MOVETO)
LINE = cython.declare(cython.int, raw.FPDF_SEGMENT_LINETO)
OPTIONAL_CONTENT = "OC\0".encode("utf-16-le")
MAX_SLOPE = cython.declare(cython.double, 0.2)  # Of the text of a crooked page. Steeper text is slanted on purpose.
MIN_SLOPE = cython.declare(cython.double, 0.003)  # Less moves the end of a line by no more than a point or two.
MIN_CROOKED = 1000.0  # Points of text, or about three lines. Less may be a stamp on a scan.
MAX_CLIP_POINTS = cython.declare(cython.int, 64)  # It is read again for each object, so a longer clip is ignored.


def read_drawing(
    page: raw.FPDF_PAGE, view: tuple[float, ...], content: PageContent, layered: bool
) -> tuple[HiddenTextCandidates, ActualTexts]:
    """Adds the page's shapes to `content`. `view` maps the page's own space to the displayed page."""
    handle: Handle = address(page)
    walk: _Walk = _Walk(content, layered)
    matrix: Matrix = as_matrix(view)
    reach: float = abs(content.skew) * max(content.width, content.height) / 2  # Of a levelled page's corners.
    page_box: Rect = Rect(-reach, -reach, content.width + reach, content.height + reach)
    index: cython.int
    for index in range(native.FPDFPage_CountObjects(handle)):
        walk.visit(native.FPDFPage_GetObject(handle, index), matrix, page_box, 0)
    return walk.candidates, walk.actual_texts


def text_direction(page: raw.FPDF_PAGE, view: tuple[float, ...]) -> tuple[int, float]:
    """How most of the displayed page's text is turned: by quarter turns clockwise, and by radians further."""
    handle: Handle = address(page)
    matrix: Matrix = as_matrix(view)
    lengths = cython.declare(cython.double[4], [0, 0, 0, 0])  # type: ignore[misc, valid-type]
    crooked: list[tuple[int, float, float]] = []
    index: cython.int
    for index in range(native.FPDFPage_CountObjects(handle)):
        _add_length(native.FPDFPage_GetObject(handle, index), matrix, lengths, crooked)
    longest: list[float] = lengths
    turn = longest.index(max(longest))
    slopes = sorted([(slope, length) for its_turn, slope, length in crooked if its_turn == turn])
    return turn, _skew(slopes, longest[turn])


def _skew(slopes: list[Any], whole: float) -> float:
    """The median angle of the crooked texts, given by slope and length, if most of all text leans that way."""
    ends = list(accumulate([length for _, length in slopes]))
    median = slopes[bisect(ends, ends[-1] / 2)][0] if ends and ends[-1] > MIN_CROOKED else 0.0
    alike = sum([length for slope, length in slopes if slope * median > 0])
    return atan(median) if alike > whole / 2 else 0.0


def list_objects(page: raw.FPDF_PAGE, only_texts: bool = False) -> list[int]:
    """The handles of all that the page draws, with each form's contents in its place."""
    handle: Handle = address(page)
    waiting: list[int] = [
        native.FPDFPage_GetObject(handle, index) for index in range(native.FPDFPage_CountObjects(handle))
    ]
    found: list[int] = []
    while waiting:
        item: Handle = waiting.pop()
        if native.FPDFPageObj_GetType(item) == FORM:
            waiting += [
                native.FPDFFormObj_GetObject(item, index) for index in range(native.FPDFFormObj_CountObjects(item))
            ]
        elif native.FPDFPageObj_GetType(item) == TEXT or not only_texts:
            found.append(item)
    return found


@cython.final
@cython.cclass
class _Walk:
    tracer: Tracer
    candidates: HiddenTextCandidates
    actual_texts: ActualTexts
    neighbours: Neighbours
    layered: cython.bint

    def __init__(self, content: PageContent, layered: bool) -> None:
        self.tracer = Tracer(content)
        self.candidates = HiddenTextCandidates()
        self.actual_texts = ActualTexts()
        self.neighbours = Neighbours()
        self.layered = layered

    @cython.cfunc
    def visit(self, item: Handle, view: Matrix, clip: Rect, form: Handle) -> None:
        kind: cython.int = native.FPDFPageObj_GetType(item)
        index: cython.int
        if kind == TEXT:
            layer: Handle = _layer_of(item, form) if self.layered else 0
            box: Rect = _box(item, view)
            if box.x1 > box.x0:  # PDFium passes over mere spaces.
                self.actual_texts.note(item)
            self.neighbours.note(item, box)
            self.candidates.note(item, box, _clipped(item, view, clip), layer)
        elif kind == PATH:
            if not self.tracer.is_full():
                fills: cython.Py_ssize_t = len(self.tracer.fills)
                curves: cython.Py_ssize_t = len(self.tracer.curves)
                _trace(item, _placed(item, view), _clipped(item, view, clip), self.tracer)
                for index in range(fills, len(self.tracer.fills)):
                    self.candidates.note_cover(item, self.tracer.fills[index], False)
                if len(self.tracer.curves) > curves and cython.cast(Shape, self.tracer.curves[curves]).segments:
                    self.candidates.note_cover(item, self.tracer.curves[curves], False)
        elif kind == IMAGE:
            images: cython.Py_ssize_t = len(self.tracer.images)
            self.tracer.add_image(_box(item, view), _clipped(item, view, clip))
            if len(self.tracer.images) > images:
                self.candidates.note_cover(item, self.tracer.images[images], True)
        elif kind == FORM:
            clip = _clipped(item, view, clip)
            view = _placed(item, view)
            for index in range(native.FPDFFormObj_CountObjects(item)):
                self.visit(native.FPDFFormObj_GetObject(item, index), view, clip, item)


@cython.cfunc
def _add_length(item: Handle, view: Matrix, lengths: cython.p_double, crooked: list[tuple[int, float, float]]) -> None:
    """Adds the length of a text, or of each in a form, to that of its turn, and lists it if it leans."""
    kind: cython.int = native.FPDFPageObj_GetType(item)
    size: cython.float = 0
    index: cython.int
    if kind == FORM:
        for index in range(native.FPDFFormObj_CountObjects(item)):
            _add_length(native.FPDFFormObj_GetObject(item, index), _placed(item, view), lengths, crooked)
    elif kind == TEXT:
        matrix: Matrix = _placed(item, view)
        box: Rect = _box(item, view)
        native.FPDFTextObj_GetFontSize(item, cython.address(size))
        turn: cython.int
        slope: float
        length: float
        if abs(matrix.b) < MAX_SLOPE * abs(matrix.a):
            turn, slope, length = 0 if matrix.a * size > 0 else 2, matrix.b / matrix.a, box.x1 - box.x0
        elif abs(matrix.a) < MAX_SLOPE * abs(matrix.b):
            turn, slope, length = 1 if matrix.b * size > 0 else 3, -matrix.a / matrix.b, box.bottom - box.top
        else:
            return
        lengths[turn] += length
        if abs(slope) > MIN_SLOPE:
            crooked.append((turn, slope, length))


@cython.cfunc
def _layer_of(item: Handle, form: Handle) -> Handle:
    """The innermost thing round an object that can make it optional content: a mark, or else its form."""
    name = cython.declare(Name)
    length: cython.ulong = 0
    count: cython.int = native.FPDFPageObj_CountMarks(item)
    index: cython.int
    for index in range(count - 1, max(-1, count - 1 - MAX_MARKS), -1):
        mark: Handle = native.FPDFPageObj_GetMark(item, index)
        native.FPDFPageObjMark_GetName(mark, name, cython.sizeof(Name), cython.address(length))
        if name[: min(length, cython.sizeof(Name))] == OPTIONAL_CONTENT:
            return mark
    return form


@cython.cfunc
def _trace(item: Handle, view: Matrix, clip: Rect, tracer: Tracer) -> None:
    filled: cython.int = 0
    stroked: cython.int = 0
    width: cython.float = 0
    native.FPDFPath_GetDrawMode(item, cython.address(filled), cython.address(stroked))
    fill: cython.int = paint_color(item, of_stroke=False) if filled else -1
    stroke: cython.int = paint_color(item, of_stroke=True) if stroked else -1
    if fill < 0 and stroke < 0:
        return
    native.FPDFPageObj_GetStrokeWidth(item, cython.address(width))
    tracer.begin(fill, stroke, abs(width) * sqrt(abs(view.a * view.d - view.b * view.c)), clip)
    u: cython.float = 0
    v: cython.float = 0
    index: cython.int
    for index in range(native.FPDFPath_CountSegments(item)):
        segment: Handle = native.FPDFPath_GetPathSegment(item, index)
        native.FPDFPathSegment_GetPoint(segment, cython.address(u), cython.address(v))
        x: float = u * view.a + v * view.c + view.e
        y: float = u * view.b + v * view.d + view.f
        kind: cython.int = native.FPDFPathSegment_GetType(segment)
        if kind == MOVE:
            tracer.move_to(x, y)
        elif kind == LINE:
            tracer.line_to(x, y)
        else:
            tracer.curve_to(x, y)
        if native.FPDFPathSegment_GetClose(segment):
            tracer.close()
    tracer.end()


@cython.cfunc
def _placed(item: Handle, view: Matrix) -> Matrix:
    """The matrix from an object's own space to the displayed page."""
    matrix = cython.declare(Matrix)
    native.FPDFPageObj_GetMatrix(item, cython.address(matrix))
    return compose(matrix, view)


@cython.cfunc
def _box(item: Handle, view: Matrix) -> Rect:
    left: cython.float = 0
    bottom: cython.float = 0
    right: cython.float = 0
    top: cython.float = 0
    native.FPDFPageObj_GetBounds(
        item, cython.address(left), cython.address(bottom), cython.address(right), cython.address(top)
    )
    box: Rect = native.mapped_box(left, bottom, right, top, view)
    return box


@cython.cfunc
def _clipped(item: Handle, view: Matrix, clip: Rect) -> Rect:
    """`clip`, narrowed to the boxes of the object's own clipping paths."""
    paths: Handle = native.FPDFPageObj_GetClipPath(item)
    x: cython.float = 0
    y: cython.float = 0
    path: cython.int
    index: cython.int
    for path in range(native.FPDFClipPath_CountPaths(paths)):
        length: cython.int = native.FPDFClipPath_CountPathSegments(paths, path)
        if not 0 < length <= MAX_CLIP_POINTS:
            continue
        left: float = INFINITY
        bottom: float = INFINITY
        right: float = -INFINITY
        top: float = -INFINITY
        for index in range(length):
            native.FPDFPathSegment_GetPoint(
                native.FPDFClipPath_GetPathSegment(paths, path, index), cython.address(x), cython.address(y)
            )
            left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
        box: Rect = native.mapped_box(left, bottom, right, top, view)
        box.x0, box.top = max(box.x0, clip.x0), max(box.top, clip.top)
        box.x1, box.bottom = min(box.x1, clip.x1), min(box.bottom, clip.bottom)
        clip = box
    return clip
