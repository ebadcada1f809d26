"""One page of an open PDF, as either engine reads it."""

from dataclasses import dataclass
from typing import Self

import pypdfium2

from pagebeam.content.page import PageContent
from pagebeam.pdf.catalog.annotations import Overlay
from pagebeam.pdf.catalog.reading import Reading
from pagebeam.pdf.catalog.view import View
from pagebeam.pdf.content import read_content
from pagebeam.pdf.engine import LoadedPage, Pdfium
from pagebeam.pdf.file.integrity import Inspector
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.opening import REFETCH, PdfFile
from pagebeam.pdf.parts import Extras
from pagebeam.pdf.stamps import add_stamps
from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError, Severity
from pagebeam.records.options import OcrMode, Options


@dataclass(slots=True)
class PageHandle:
    """A checked page, which is open within a `with` block. Without an engine, pdfplumber reads it."""

    extras: Extras
    _file: PdfFile
    _options: Options
    _engine: Pdfium | None
    _index: int
    _node: Node
    _view: View
    _damage: str | None
    _overlay: Overlay
    _page: LoadedPage | None = None

    def __enter__(self) -> Self:
        self._page = self._engine.load(self._index) if self._engine else None
        return self

    def __exit__(self, *_: object) -> None:
        if self._page:
            self._page.close()

    @property
    def pdfium(self) -> pypdfium2.PdfPage | None:
        """None with the fallback engine."""
        return self._page and self._page.helper()

    def content(self) -> PageContent:
        file, view = self._file, self._view
        if self._page:
            content = read_content(self._page.raw, view, "OCProperties" in file.catalog)
        else:
            from pagebeam.pdf.fallback import read_with_pdfplumber

            content = read_with_pdfplumber(file, self._node, view)
        self._note_damage(content)
        if self._overlay.widgets:
            from pagebeam.pdf.catalog.filled import add_values

            add_values(content, self._overlay.widgets, view, file.catalog.node("AcroForm"))
        if self._overlay.stamps and self._page:
            with Reading(file.objects, "page's stamps", content.errors):
                add_stamps(content, self._page, self._overlay.stamps, view)
        return content

    def _note_damage(self, content: PageContent) -> None:
        """A damaged page keeps what could be read of it. If that is nothing, it fails, so as not to pass for blank."""
        damage = self._damage
        if content.images and not content.words and self._options.ocr is not OcrMode.NEVER:
            damage = damage or Inspector(self._file.objects, with_pixels=True).inspect(self._node)
        if damage and not (content.words or content.images):
            raise ExtractionError(Code.PAGE_CORRUPT, damage, REFETCH)
        if damage:
            content.errors.append(Diagnostic(Code.PAGE_CORRUPT, damage, Severity.ERROR, hint=REFETCH))
