"""One parse of a PDFium page: its words and shapes, in reading space."""

from functools import partial

from pypdfium2 import raw

from pagebeam.content.page import PageContent
from pagebeam.content.turning import turn_upright
from pagebeam.content.words import build_words
from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.pdfium.drawing import read_drawing
from pagebeam.pdf.pdfium.glyphs import read_glyphs
from pagebeam.pdf.pdfium.structure import read_tables, read_tags
from pagebeam.pdf.pdfium.visibility import remove_hidden_text
from pagebeam.records.diagnostics import Code, ExtractionError


def read_content(page: raw.FPDF_PAGE, view: Viewport, layered: bool) -> PageContent:
    """What a reader sees on the page. `layered` says that the document has optional content."""
    content = PageContent(
        view.width, view.height, tags=partial(read_tags, page), tagged_tables=partial(read_tables, page)
    )
    candidates, actual_texts = read_drawing(page, view.matrix, content, layered)
    remove_hidden_text(page, content, candidates)
    actual_texts.remove_marks()
    text_page = raw.FPDFText_LoadPage(page)
    if not text_page:
        raise ExtractionError(Code.PAGE_CORRUPT, "The page's text cannot be read")
    try:
        glyphs = read_glyphs(text_page, view.matrix, candidates.clips, actual_texts.replacements)
    finally:
        raw.FPDFText_ClosePage(text_page)
    content.words = build_words(glyphs)
    turn_upright(content)
    return content
