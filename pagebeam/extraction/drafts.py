"""What the children hand to assembly."""

from msgspec import Struct

from pagebeam.layout.hints import Hints
from pagebeam.pdf.catalog.parts import DocumentParts
from pagebeam.records.diagnostics import ExtractionError, Severity
from pagebeam.records.document import Attachment, FormField, Link, Metadata, OutlineNode, SourceInfo
from pagebeam.records.frames import SCHEMA_VERSION, Header, Page
from pagebeam.records.page import PageType
from pagebeam.sources.source import Source


class FrontMatter(Struct, array_like=True):
    """All of a document that is on no page."""

    header: Header
    parts: DocumentParts


class PageDraft(Struct, array_like=True):
    """A page, upright and before assembly has compared it with its neighbours, and what it adds to the footer."""

    page: Page
    hints: Hints
    links: list[Link] = []
    form_fields: list[FormField] = []
    attachments: list[Attachment] = []
    dpi: int | None = None  # If OCR read it.


def header_of(source: Source, metadata: Metadata, outline: list[OutlineNode] | None, total_pages: int) -> Header:
    info = SourceInfo(source.uri, source.size, source.version)
    return Header(source.document_id, info, SCHEMA_VERSION, metadata, outline, total_pages)


def failed_draft(source: Source, index: int, fault: ExtractionError) -> PageDraft:
    """The frame of a page that could not be read. Its size is unknown, and given as 0."""
    errors = [fault.diagnostic(Severity.ERROR, index)]
    page = Page(source.document_id, index, index + 1, 0.0, 0.0, PageType.FAILED, [], [], [], errors=errors)
    return PageDraft(page, Hints())
