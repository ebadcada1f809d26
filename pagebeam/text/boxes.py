# cython: infer_types=True, auto_cpdef=True
"""The geometry of boxes in reading space."""

import cython
from cython.cimports.pagebeam.content.items import Rect


def cover(box: Rect, other: Rect) -> None:
    """Put the box where the other one is."""
    box.x0, box.top, box.x1, box.bottom = other.x0, other.top, other.x1, other.bottom


def grow(box: Rect, other: Rect) -> None:
    """Make the box hold the other one too."""
    box.x0 = min(box.x0, other.x0)
    box.top = min(box.top, other.top)
    box.x1 = max(box.x1, other.x1)
    box.bottom = max(box.bottom, other.bottom)


def x_overlap(a: Rect, b: Rect) -> cython.double:
    """The width that two boxes share. If negative, the gap between them."""
    return min(a.x1, b.x1) - max(a.x0, b.x0)


def y_overlap(a: Rect, b: Rect) -> cython.double:
    """The height that two boxes share. If negative, the gap between them."""
    return min(a.bottom, b.bottom) - max(a.top, b.top)


def mirror(box: Rect) -> None:
    """Swap left and right. Doing it again undoes it."""
    box.x0, box.x1 = -box.x1, -box.x0
