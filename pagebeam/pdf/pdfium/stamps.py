"""The words that annotations show on a page: stamps, signatures and typed text.

PDFium reads only a page's own text, so they are flattened into a copy of the page, which keeps nothing else.
"""

import pypdfium2
from pypdfium2 import raw

from pagebeam.content.page import PageContent
from pagebeam.content.rotation import lean_boxes, turn_words
from pagebeam.pdf.catalog.font_tables import PageFonts
from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.file.syntax import DamageError
from pagebeam.pdf.pdfium.content import read_content
from pagebeam.pdf.pdfium.engine import PdfiumEngine


def add_stamps(
    content: PageContent, engine: PdfiumEngine, index: int, stamps: set[int], view: Viewport, fonts: PageFonts
) -> None:
    """Adds, after the page's own, the words of the annotations at these places in its list. Raises DamageError."""
    try:
        with engine.copy(index) as copy:
            flattened = _flattened(copy, stamps)
            stamped = read_content(flattened, view, fonts, layered=False)
    except pypdfium2.PdfiumError:
        raise DamageError("cannot be drawn") from None
    turn_words(stamped.words, stamped.turn - content.turn, stamped.width, stamped.height)
    lean_boxes(stamped.words, stamped.skew - content.skew, content)
    for order, word in enumerate(stamped.words, len(content.words)):
        word.order, word.mcid = order, -1
    content.words += stamped.words


def _flattened(copy: pypdfium2.PdfDocument, stamps: set[int]) -> pypdfium2.PdfPage:
    page = copy[0]
    for place in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
        if place not in stamps:
            raw.FPDFPage_RemoveAnnot(page, place)
    if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) != raw.FLATTEN_SUCCESS:
        raise DamageError("cannot be drawn")
    page = copy[0]  # Loaded anew, it has the annotations as its last object.
    for _ in range(raw.FPDFPage_CountObjects(page) - 1):
        item = raw.FPDFPage_GetObject(page, 0)
        raw.FPDFPage_RemoveObject(page, item)
        raw.FPDFPageObj_Destroy(item)
    return page
