"""Sets a loaded page's text upright and level for as long as it is read.

PDFium sorts texts from left to right as the page is displayed, and takes those at one height for one line. So it mixes
up the lines of a page that is turned or crooked. Formulas, too, are found only in upright text.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from pypdfium2 import PdfMatrix, PdfPage, raw

from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.pdfium.drawing import text_direction


@contextmanager
def set_upright(page: PdfPage, view: Viewport) -> Iterator[tuple[Viewport, int, float]]:
    """Gives the view of the upright page, and the turn and the skew that it had."""
    turn, skew = text_direction(page.raw, view.matrix)
    if not (turn or skew):
        yield view, 0, 0.0
        return
    rotation = page.get_rotation()
    page.set_rotation((rotation - 90 * turn) % 360)
    _lean(page, -skew)
    try:
        yield view.turned(-turn), turn, skew
    finally:
        _lean(page, skew)
        page.set_rotation(rotation)


def _lean(page: PdfPage, angle: float) -> None:
    """Turns all that is drawn clockwise about the page's centre."""
    left, bottom, right, top = page.get_bbox()
    x, y = (left + right) / 2, (bottom + top) / 2
    matrix = PdfMatrix().translate(-x, -y).rotate(angle, rad=True).translate(x, y).get()
    for index in range(raw.FPDFPage_CountObjects(page) if angle else 0):
        item = raw.FPDFPage_GetObject(page, index)
        raw.FPDFPageObj_Transform(item, *matrix)
        raw.FPDFPageObj_TransformClipPath(item, *matrix)
