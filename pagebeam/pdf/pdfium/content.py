"""One parse of a PDFium page: its words and shapes, in reading space."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import pypdfium2
from pypdfium2 import raw

from pagebeam.content.glyphs import Glyph, substituted
from pagebeam.content.items import Rect
from pagebeam.content.page import PageContent
from pagebeam.content.rotation import turn_upright
from pagebeam.content.words import build_words
from pagebeam.formulas.fonts import may_have_formulas
from pagebeam.pdf.catalog.font_tables import PageFonts
from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.pdfium.actual_text import Replacement
from pagebeam.pdf.pdfium.covered_text import covered_glyphs, with_remainders
from pagebeam.pdf.pdfium.drawing import read_drawing
from pagebeam.pdf.pdfium.glyphs import PageGlyphs
from pagebeam.pdf.pdfium.hidden_text import HiddenTextCandidates, remove_texts
from pagebeam.pdf.pdfium.mending import DoubtfulFont, looks_right, mend
from pagebeam.pdf.pdfium.structure import read_tables, read_tags
from pagebeam.pdf.pdfium.upright import set_upright
from pagebeam.pdf.pdfium.visibility import remove_hidden_text
from pagebeam.records.diagnostics import Code, ExtractionError

MAX_COPIES = 5  # Of a covered text, drawn in one place for a bolder look. Each takes a reading to find.


def read_content(loaded: pypdfium2.PdfPage, view: Viewport, fonts: PageFonts, layered: bool) -> PageContent:
    """What a reader sees on the page. `layered` says that the document has optional content."""
    tags, tables = partial(read_tags, loaded.raw), partial(read_tables, loaded.raw)
    with set_upright(loaded, view) as (upright, turn, skew):
        content = PageContent(upright.width, upright.height, turn, skew, tags=tags, tagged_tables=tables)
        _fill(content, loaded, upright, fonts, layered)
    turn_upright(content)  # Hidden or vertical text may have misled `set_upright`.
    return content


def _fill(content: PageContent, loaded: pypdfium2.PdfPage, view: Viewport, fonts: PageFonts, layered: bool) -> None:
    page = loaded.raw
    candidates, actual_texts = read_drawing(page, view.matrix, content, layered)
    remove_hidden_text(page, content, candidates)
    actual_texts.remove_marks()
    reader = _TextReader(
        page, view, content, candidates, actual_texts.replacements, partial(looks_right, fonts, loaded)
    )
    glyphs = reader.glyphs(MAX_COPIES)
    glyphs = mend(glyphs, reader.doubtful, fonts, loaded) if reader.doubtful else glyphs
    if reader.inks:
        from pagebeam.formulas.page import words_with_formulas  # Most documents have no use for it.

        content.words = words_with_formulas(glyphs, reader.inks, content)
    else:
        content.words = build_words(glyphs)


@dataclass(slots=True)
class _TextReader:
    page: raw.FPDF_PAGE
    view: Viewport
    content: PageContent
    candidates: HiddenTextCandidates
    replacements: dict[int, Replacement]
    looks_right: Callable[[DoubtfulFont], bool]
    doubtful: list[DoubtfulFont] = field(default_factory=list)
    inks: dict[Glyph, Rect] = field(default_factory=dict)  # Only of a page that may have formulas.

    def glyphs(self, tries: int) -> list[Glyph]:
        """PDFium skips a glyph that repeats the one under it, so a page is read anew without its covered texts."""
        text_page = raw.FPDFText_LoadPage(self.page)
        if not text_page:
            raise ExtractionError(Code.PAGE_CORRUPT, "The page's text cannot be read")
        try:
            read = PageGlyphs(text_page, self.view.matrix, self.candidates, self.replacements)
            self.doubtful += read.doubtful_fonts(self.looks_right)
            if may_have_formulas(read.font_names(), read.codes_in):
                self.inks |= read.inks()
        finally:
            raw.FPDFText_ClosePage(text_page)
        glyphs, spelled = read.glyphs, {glyph: actual.spell() for glyph, actual in read.replaced.items()}
        if (
            tries
            and read.covered
            and (hidden := covered_glyphs(self.page, self.content, self.candidates, read.covered, glyphs))
        ):
            texts = {item.text for item in read.covered if item.glyph in hidden}
            remove_texts(texts)
            removed = [item for item in read.covered if item.text in texts]
            glyphs = with_remainders(self.glyphs(tries - 1), glyphs, removed, hidden)
        return substituted(glyphs, spelled) if spelled else glyphs
