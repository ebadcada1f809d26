"""Have PDFium draw part of a page in grey, with some of its objects left out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pypdfium2
from pypdfium2 import raw

from pagebeam.content.page import PageContent

POINTS_PER_INCH = 72


def displayed_size(content: PageContent) -> tuple[float, float]:
    return (content.height, content.width) if content.turn % 2 else (content.width, content.height)


def render(page: pypdfium2.PdfPage, content: PageContent, box: tuple[float, ...], scale: float) -> pypdfium2.PdfBitmap:
    """The box (x0, top, x1, bottom) of the displayed page, with `scale` pixels to a point."""
    x0, top, x1, bottom = (round(edge * scale) for edge in box)
    width, height = displayed_size(content)
    size = max(x1 - x0, 1), max(bottom - top, 1)
    bitmap = pypdfium2.PdfBitmap.new_native(*size, raw.FPDFBitmap_Gray)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
    raw.FPDF_RenderPageBitmap(bitmap, page, -x0, -top, round(width * scale), round(height * scale), 0, 0)
    return bitmap


def texts_of(page: pypdfium2.PdfPage) -> list[Any]:
    """The handles of a page's text objects."""
    return [item for item, _ in _objects(page, raw.FPDF_PAGEOBJ_TEXT)]


def images_of(page: pypdfium2.PdfPage, content: PageContent) -> list[tuple[pypdfium2.PdfImage, float]]:
    """Each image in drawing order, and its area in square points."""
    unit = max(content.width, content.height) / max(page.get_size())  # PDFium does not apply /UserUnit.
    found = reversed(list(_objects(page, raw.FPDF_PAGEOBJ_IMAGE)))
    return [(pypdfium2.PdfImage(item, page), unit**2 * zoom * _zoom(item)) for item, zoom in found]


def _objects(page: pypdfium2.PdfPage, kind: int) -> Iterator[tuple[Any, float]]:
    """The objects of one kind, last drawn first, and how the forms round each scale areas.

    pypdfium2's own walk is ten times slower.
    """
    pending = [(raw.FPDFPage_GetObject(page.raw, index), 1.0) for index in range(raw.FPDFPage_CountObjects(page.raw))]
    while pending:
        item, zoom = pending.pop()
        if (own_kind := raw.FPDFPageObj_GetType(item)) == kind:
            yield item, zoom
        elif own_kind == raw.FPDF_PAGEOBJ_FORM:
            zoom *= _zoom(item)
            pending += [(raw.FPDFFormObj_GetObject(item, at), zoom) for at in range(raw.FPDFFormObj_CountObjects(item))]


def _zoom(item: Any) -> float:
    raw.FPDFPageObj_GetMatrix(item, matrix := raw.FS_MATRIX())
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))


@contextmanager
def hidden(objects: list[Any]) -> Iterator[None]:
    """Draw without these objects."""
    for item in objects:
        raw.FPDFPageObj_SetIsActive(item, False)
    try:
        yield
    finally:
        for item in objects:
            raw.FPDFPageObj_SetIsActive(item, True)
