"""Has PDFium draw figures. Runs in a child."""

import ctypes
import io
from collections.abc import Iterator
from math import floor, hypot
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from pagebeam.extraction.batches import PdfEngine
from pagebeam.extraction.current_pdf import close_current, open_pdf
from pagebeam.records.options import Options
from pagebeam.records.page import Box
from pagebeam.sources.source import Source

DRAWING_SCALE = 200 / 72  # Pixels to a point. The smallest labels stay legible.
MARGIN = 2.0  # Points round a drawing, since a stroke and a letter's ink reach beyond their boxes.
# Shares of a figure's area.
PANEL = 0.05  # A smaller image, such as an icon, does not set the resolution.
PHOTOGRAPH = 0.5
WHOLE = 0.98
JPEG_QUALITY = 92
MAX_SIDE = 65_000  # Pixels. JPEG allows few more.
_GRID = 1 << 20  # PDFium maps points to whole pixels, so it is asked about a page of this many.


class _Raster(NamedTuple):
    """An embedded image, with its box on the displayed page from the top left."""

    box: Box
    scale: float
    is_jpeg: bool


def draw_figures(
    source: Source, options: Options, index: int, size: tuple[float, float], boxes: list[Box]
) -> list[bytes]:
    """A PNG or a JPEG of each box on one page, whose displayed width and height are `size`. A blank one is empty."""
    try:
        current = open_pdf(source, options)
        document = current.document(PdfEngine.PDFIUM)
        with current.page_limits(index), document.page(index) as page:
            assert page.pdfium is not None
            rasters = list(_rasters(page.pdfium, size))
            images = [_drawn(page.pdfium, size, box, rasters, options.max_megapixels * 1e6) for box in boxes]
        current.reader.check()
    except Exception:
        close_current()
        raise
    return images


def _drawn(page: pypdfium2.PdfPage, size: tuple[float, float], bbox: Box, rasters: list[_Raster], most: float) -> bytes:
    width, height = size
    box = bbox[0], height - bbox[3], bbox[2], height - bbox[1]
    shares = [(raster, share) for raster in rasters if (share := _share(raster.box, box)) > PANEL]
    scale = max([raster.scale for raster, _ in shares], default=0.0)
    if not (len(shares) == 1 and shares[0][1] > WHOLE):  # An image alone keeps its own pixels, however few.
        scale = max(scale, DRAWING_SCALE)
        box = box[0] - MARGIN, box[1] - MARGIN, box[2] + MARGIN, box[3] + MARGIN
    across, down = max(box[2] - box[0], 1.0), max(box[3] - box[1], 1.0)
    limit = min((most / (across * down)) ** 0.5, MAX_SIDE / max(across, down))
    columns, rows = (max(1, min(round(side * scale), floor(side * limit))) for side in (across, down))
    scale = min(scale, limit)

    bitmap = pypdfium2.PdfBitmap.new_native(columns, rows, raw.FPDFBitmap_BGR)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, columns, rows)
    left, top = round(box[0] * scale), round(box[1] * scale)
    raw.FPDF_RenderPageBitmap(bitmap, page, -left, -top, round(width * scale), round(height * scale), 0, 0)
    if not bytes(bitmap.buffer).lstrip(b"\xff"):
        return b""
    image = io.BytesIO()
    if sum(share for raster, share in shares if raster.is_jpeg) > PHOTOGRAPH:
        bitmap.to_pil().save(image, "jpeg", quality=JPEG_QUALITY)
    else:
        bitmap.to_pil().save(image, "png", compress_level=3)  # The default takes twice as long to save a tenth.
    return image.getvalue()


def _share(part: Box, whole: Box) -> float:
    across, down = min(part[2], whole[2]) - max(part[0], whole[0]), min(part[3], whole[3]) - max(part[1], whole[1])
    return max(across, 0) * max(down, 0) / max((whole[2] - whole[0]) * (whole[3] - whole[1]), 1.0)


def _rasters(page: pypdfium2.PdfPage, size: tuple[float, float]) -> Iterator[_Raster]:
    def displayed(point: tuple[float, float]) -> tuple[float, float]:
        x, y = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, *point, x, y)
        return x.value * size[0] / _GRID, y.value * size[1] / _GRID

    for item, matrix in _images(page):
        image = pypdfium2.PdfImage(item, page)
        corners = [displayed(matrix.on_point(x, y)) for x, y in ((0, 0), (1, 0), (0, 1), (1, 1))]
        sides = [hypot(x - corners[0][0], y - corners[0][1]) for x, y in corners[1:3]]
        if min(sides) > 0:
            xs, ys = zip(*corners, strict=True)
            scale = max(pixels / side for pixels, side in zip(image.get_px_size(), sides, strict=True))
            is_jpeg = not {"DCTDecode", "JPXDecode"}.isdisjoint(image.get_filters())
            yield _Raster((min(xs), min(ys), max(xs), max(ys)), scale, is_jpeg)


def _images(page: pypdfium2.PdfPage) -> Iterator[tuple[Any, pypdfium2.PdfMatrix]]:
    """Each image object, also within forms, and what maps it to the page."""
    count = raw.FPDFPage_CountObjects(page)
    pending = [(raw.FPDFPage_GetObject(page, index), pypdfium2.PdfMatrix()) for index in range(count)]
    while pending:
        item, outer = pending.pop()
        if (kind := raw.FPDFPageObj_GetType(item)) in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
            raw.FPDFPageObj_GetMatrix(item, own := raw.FS_MATRIX())
            matrix = pypdfium2.PdfMatrix.from_raw(own).multiply(outer)
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                yield item, matrix
            else:
                count = raw.FPDFFormObj_CountObjects(item)
                pending += [(raw.FPDFFormObj_GetObject(item, index), matrix) for index in range(count)]
