"""One page of an open PDF, as either engine reads it."""

from dataclasses import dataclass
from typing import Self

import pypdfium2

from pagebeam.content.check_boxes import read_check_boxes
from pagebeam.content.page import PageContent
from pagebeam.pdf.catalog.annotations import AnnotationTexts
from pagebeam.pdf.catalog.font_tables import PageFonts
from pagebeam.pdf.catalog.parts import PageExtras
from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.file.integrity import IntegrityChecker
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.opening import REFETCH, PdfFile
from pagebeam.pdf.pdfium.content import read_content
from pagebeam.pdf.pdfium.engine import PdfiumEngine
from pagebeam.pdf.pdfium.stamps import add_stamps
from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError, Severity
from pagebeam.records.options import OcrMode, Options


@dataclass(slots=True)
class PageHandle:
    """A checked page, which is open within a `with` block. Without an engine, pdfplumber reads it."""

    extras: PageExtras
    _file: PdfFile
    _options: Options
    _engine: PdfiumEngine | None
    _index: int
    _node: Node
    _view: Viewport
    _damage: str | None
    _texts: AnnotationTexts
    _fonts: PageFonts
    pdfium: pypdfium2.PdfPage | None = None  # None with the second engine.

    def __enter__(self) -> Self:
        self.pdfium = self._engine.load(self._index) if self._engine else None
        return self

    def __exit__(self, *_: object) -> None:
        if self._engine and self.pdfium:
            self._engine.unload(self.pdfium)

    def content(self) -> PageContent:
        file, view = self._file, self._view
        if self.pdfium:
            content = read_content(self.pdfium, view, self._fonts, "OCProperties" in file.catalog)
        else:
            from pagebeam.pdf.fallback.content import read_with_pdfplumber

            content = read_with_pdfplumber(file, self._node, view)
        self._note_damage(content)
        if self._texts.widgets:
            from pagebeam.pdf.catalog.field_text import add_values

            add_values(content, self._texts.widgets, view, file.catalog.node("AcroForm"))
        if self._texts.stamps and self._engine:
            with file.optional_part("page's stamps", content.errors):
                add_stamps(content, self._engine, self._index, self._texts.stamps, view, self._fonts)
        read_check_boxes(content)
        return content

    def _note_damage(self, content: PageContent) -> None:
        """A damaged page keeps what could be read of it. If that is nothing, it fails, so as not to pass for blank."""
        damage = self._damage
        if content.images and not content.words and self._options.ocr is not OcrMode.NEVER:
            damage = damage or IntegrityChecker(self._file.objects, with_pixels=True).check(self._node)
        if damage and not (content.words or content.images):
            raise ExtractionError(Code.PAGE_CORRUPT, damage, REFETCH)
        if damage:
            content.errors.append(Diagnostic(Code.PAGE_CORRUPT, damage, Severity.ERROR, hint=REFETCH))
