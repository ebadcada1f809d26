"""Pictures of single glyphs, as PDFium draws them from a font of any kind."""

import ctypes
from math import ceil, floor
from operator import mul
from typing import Self

import pypdfium2
from pypdfium2 import raw

from pagebeam.content.glyph_image import EM, Extent, GlyphImage
from pagebeam.content.glyphs import Glyph

MAX_SIDE = 8 * EM  # In pixels. The tallest brackets of mathematics take four ems.
PIXEL_BYTES = 4


class GlyphPainter:
    """Draws one glyph at a time, in a text object that is on no page. `matrix` scales or flips the font's own em."""

    def __init__(self, document: raw.FPDF_DOCUMENT, font: raw.FPDF_FONT, matrix: tuple[float, ...]) -> None:
        self._document = document
        self._text = raw.FPDFPageObj_CreateTextObj(document, font, EM)
        self._matrix = raw.FS_MATRIX(*matrix, 0, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        raw.FPDFPageObj_Destroy(self._text)

    def extent(self, glyph: int | str) -> Extent:
        """Where the font says that the ink lies. A glyph is given by its code, or by the character that it maps to."""
        if isinstance(glyph, int):
            raw.FPDFText_SetCharcodes(self._text, (ctypes.c_uint32 * 1)(glyph), 1)
        else:
            raw.FPDFText_SetText(self._text, (ctypes.c_ushort * 3).from_buffer_copy(_wide(glyph)))
        raw.FPDFPageObj_SetMatrix(self._text, self._matrix)
        raw.FPDFPageObj_Transform(self._text, 1, 0, 0, 1, 0, 0)  # Has it measured anew.
        sides = [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(self._text, *sides)
        return Extent(*(side.value / EM for side in sides))

    def image(self, glyph: int | str) -> GlyphImage | None:
        """None for a glyph too large to be a character."""
        left, bottom, right, top = (side * EM for side in self.extent(glyph))
        if not (right - left < MAX_SIDE and top - bottom < MAX_SIDE):
            return None
        bitmap = raw.FPDFTextObj_GetRenderedBitmap(self._document, None, self._text, 1)
        if not bitmap:
            return GlyphImage(b"", 0, 0)
        width, height = raw.FPDFBitmap_GetWidth(bitmap), raw.FPDFBitmap_GetHeight(bitmap)
        pixels = ctypes.string_at(raw.FPDFBitmap_GetBuffer(bitmap), PIXEL_BYTES * width * height)
        raw.FPDFBitmap_Destroy(bitmap)
        return GlyphImage(pixels[PIXEL_BYTES - 1 :: PIXEL_BYTES], width, min(ceil(top), floor(bottom) + height))


def likest(page: pypdfium2.PdfPage, glyph: Glyph, left: float, images: list[GlyphImage]) -> int:
    """Which of some pictures of one size the page shows at a glyph, whose ink starts `left` ems from its origin."""
    pen, width, top = glyph.pen, images[0].width, images[0].top
    height, scale = len(images[0].ink) // width, EM / pen.style.size
    a, b = scale * pen.dx, scale * pen.dy
    matrix = raw.FS_MATRIX(a, -b, b, a, -a * glyph.x - b * glyph.y - floor(left * EM), b * glyph.x - a * glyph.y + top)
    bitmap = pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx)
    raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xFFFFFFFF)
    raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, raw.FS_RECTF(0, 0, width, height), 0)
    shown = bytes(bitmap.buffer)[1::PIXEL_BYTES]
    likeness = [_likeness(shown, image.ink) for image in images]
    return likeness.index(max(likeness))


def _likeness(shown: bytes, ink: bytes) -> float:
    """Grows with the square of their correlation, since text may be lighter than its background."""
    count, total = len(ink), sum(ink)
    covariance: int = count * sum(map(mul, shown, ink)) - sum(shown) * total
    variance: int = count * sum(map(mul, ink, ink)) - total * total
    return covariance * covariance / max(variance, 1)


def _wide(character: str) -> bytes:
    return character.encode("utf-16-le", "surrogatepass").ljust(6, b"\0")
