"""Helpers for calling PDFium directly. native.pxd declares its functions."""

import ctypes
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.pagebeam.content.items import Rect

if TYPE_CHECKING:
    from cython.cimports.pagebeam.pdf.pdfium.native import (
        FPDFPageObj_GetFillColor,
        FPDFPageObj_GetStrokeColor,
        Handle,
        Matrix,
    )


def address(pointer: Any) -> cython.size_t:
    """Where a ctypes handle points."""
    return ctypes.c_size_t.from_buffer_copy(pointer).value


def as_matrix(numbers: Sequence[float]) -> Matrix:
    return Matrix(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5])


def compose(first: Matrix, then: Matrix) -> Matrix:
    return Matrix(
        first.a * then.a + first.b * then.c,
        first.a * then.b + first.b * then.d,
        first.c * then.a + first.d * then.c,
        first.c * then.b + first.d * then.d,
        first.e * then.a + first.f * then.c + then.e,
        first.e * then.b + first.f * then.d + then.f,
    )


def mapped_box(left: float, bottom: float, right: float, top: float, view: Matrix) -> Rect:
    box: Rect = Rect.__new__(Rect)
    box.x0 = min(left * view.a, right * view.a) + min(bottom * view.c, top * view.c) + view.e
    box.x1 = max(left * view.a, right * view.a) + max(bottom * view.c, top * view.c) + view.e
    box.top = min(left * view.b, right * view.b) + min(bottom * view.d, top * view.d) + view.f
    box.bottom = max(left * view.b, right * view.b) + max(bottom * view.d, top * view.d) + view.f
    return box


def paint_color(item: Handle, of_stroke: cython.bint) -> cython.int:
    """The colour of a page object's fill or stroke as 0xRRGGBB, or -1 if it is fully transparent."""
    red: cython.uint = 0
    green: cython.uint = 0
    blue: cython.uint = 0
    alpha: cython.uint = 255
    getter = FPDFPageObj_GetStrokeColor if of_stroke else FPDFPageObj_GetFillColor
    getter(item, cython.address(red), cython.address(green), cython.address(blue), cython.address(alpha))
    if alpha == 0:
        return -1
    return red << 16 | green << 8 | blue
