"""Pictures of pages. PDFium draws them in the pool's children, under the same limits as extraction."""

import io
from base64 import b64encode
from typing import NamedTuple

from pagebeam.extraction.batches import PdfEngine
from pagebeam.extraction.current_pdf import open_pdf
from pagebeam.extraction.faults import explain
from pagebeam.pool.pool import shared_pool
from pagebeam.records.diagnostics import Code
from pagebeam.records.frames import Page
from pagebeam.records.options import Options
from pagebeam.sources.source import Source

LONG_SIDE_PIXELS = 1600  # Footnotes stay legible, at about 100 kB a page.
JPEG_QUALITY = 50  # WebP is a sixth smaller, and takes five times as long.


class Picture(NamedTuple):
    """A page's image as a data URI, or why it has none."""

    uri: str | None
    problem: str | None = None


def picture_of(page: Page, source: Source, options: Options) -> Picture:
    """Never raises for a bad page."""
    if any(error.code is Code.PAGE_TIMEOUT for error in page.errors):
        return Picture(None, "reading it timed out, so drawing it was not tried")
    try:
        image = shared_pool().call(_draw, source, page.page_index, options)
    except Exception as error:
        return Picture(None, explain(error, options, Code.PAGE_CRASHED).message)
    return Picture(f"data:image/jpeg;base64,{b64encode(image).decode()}")


def _draw(source: Source, index: int, options: Options) -> bytes:
    current, image = open_pdf(source, options), io.BytesIO()
    document = current.document(PdfEngine.PDFIUM)
    with current.page_limits(index), document.page(index) as page:
        assert page.pdfium is not None
        bitmap = page.pdfium.render(LONG_SIDE_PIXELS / max(page.pdfium.get_size()))
        bitmap.to_pil().save(image, "jpeg", quality=JPEG_QUALITY, optimize=True)
    current.reader.check()
    return image.getvalue()
