"""What a document and its pages hold beside text. Importing this does not load PDFium."""

from msgspec import Struct

from pagebeam.records.diagnostics import Diagnostic
from pagebeam.records.document import Attachment, FormField, Link, Signature, Thread
from pagebeam.records.page import Annotation, Box


class DocumentParts(Struct, omit_defaults=True):
    """What belongs to no one page."""

    signatures: list[Signature] = []
    attachments: list[Attachment] = []
    threads: list[Thread] = []
    form_fields: list[FormField] = []


class PageExtras(Struct, omit_defaults=True):
    """What a page holds beside its content. `errors` says what of this could not be read."""

    label: str | None = None
    rotation: int = 0
    annotations: list[Annotation] = []
    links: list[Link] = []
    strikeouts: list[Box] = []  # Of StrikeOut annotations: one for each line.
    form_fields: list[FormField] = []
    attachments: list[Attachment] = []
    errors: list[Diagnostic] = []
