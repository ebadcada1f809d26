"""The three frames. A document is one header, its pages in ascending order, and one footer."""

from pagebeam.records.diagnostics import Diagnostic
from pagebeam.records.document import (
    Attachment,
    ExtractionQuality,
    FormField,
    Link,
    Metadata,
    OutlineNode,
    Signature,
    SourceInfo,
    Status,
    Thread,
)
from pagebeam.records.page import Annotation, Block, PageType, Record, Span, Table

SCHEMA_VERSION = "1.1"


class _Frame(Record, tag_field="frame", tag=str.lower):
    document_id: str

    @property
    def frame(self) -> str:
        """`header`, `page` or `footer`, as in the JSON."""
        return str(self.__struct_config__.tag)


class Header(_Frame):
    """Opens a document. `outline` is null when only some pages were asked for."""

    source: SourceInfo
    schema_version: str
    metadata: Metadata
    outline: list[OutlineNode] | None
    total_pages: int


class Page(_Frame):
    """One page. Blocks are in reading order, and each span is in exactly one of them.

    `rotation` is the turn with which it is displayed. `text_rotation` is how most of its text then still lies, as on
    a page with a sideways table. Both are in degrees clockwise.
    """

    page_index: int
    page_number: int
    width: float
    height: float
    page_type: PageType
    spans: list[Span]
    blocks: list[Block]
    tables: list[Table]
    page_label: str | None = None
    rotation: int = 0
    annotations: list[Annotation] = []
    errors: list[Diagnostic] = []
    text_rotation: int = 0


class Footer(_Frame):
    """Closes a document. `errors` lists the pages' errors too."""

    status: Status
    extraction_quality: ExtractionQuality
    errors: list[Diagnostic]
    links: list[Link] = []
    form_fields: list[FormField] = []
    signatures: list[Signature] = []
    attachments: list[Attachment] = []
    threads: list[Thread] = []
    language: str | None = None  # ISO 639-1.
    text_hash: str | None = None


Frame = Header | Page | Footer
