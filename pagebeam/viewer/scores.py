"""The classifier's scores for a page's blocks. Frames do not hold them, so a child lays the page out again."""

from pagebeam.extraction.batches import PdfEngine
from pagebeam.extraction.current_pdf import open_pdf
from pagebeam.layout.classifier import Scores
from pagebeam.layout.page import lay_out
from pagebeam.layout.turning import turned_box
from pagebeam.pool.pool import shared_pool
from pagebeam.records.frames import Page
from pagebeam.records.options import Options
from pagebeam.records.page import Box, ConfidenceSource
from pagebeam.sources.source import Source
from pagebeam.text.marks import find_marks


def scores_of(page: Page, source: Source, options: Options) -> dict[Box, Scores]:
    """The scores of each block that has any, by its box. OCR is too slow to repeat, so its pages have none."""
    if not page.blocks or any(span.confidence_source is ConfidenceSource.OCR for span in page.spans):
        return {}
    try:
        return shared_pool().call(_score, source, page.page_index, options)
    except Exception:  # The page's diagnostics, or its missing picture, already show why PDFium cannot read it.
        return {}


def _score(source: Source, index: int, options: Options) -> dict[Box, Scores]:
    current = open_pdf(source, options)
    with current.page_limits(index), current.document(PdfEngine.PDFIUM).page(index) as page:
        content = page.content()
        find_marks(content, page.extras.links, page.extras.strikeouts)
        layout = lay_out(content, index)
    size = round(content.width, 2), round(content.height, 2)
    return {
        turned_box(block.bbox, content.turn, *size): (made.rows[0].scores or {}) | (made.scores or {})
        for block, made in zip(layout.blocks, layout.candidates, strict=False)
        if made.rows
    }
