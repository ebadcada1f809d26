"""A document's results, and their assembly into frames."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from itertools import islice
from typing import Self

from msgspec import Struct, msgpack
from msgspec.structs import replace

from pagebeam.extraction.accessors import GIVEN_BYTES, DocumentAccessors
from pagebeam.extraction.batches import RANGE_PAGES, PageBatch, PageRange, PdfEngine
from pagebeam.extraction.drafts import FrontMatter, PageDraft, header_of
from pagebeam.extraction.quality import QualityMeter
from pagebeam.extraction.spool import SpooledBytes
from pagebeam.formats.signals import LanguageSample, TextHash
from pagebeam.formulas.blocks import drop_stale_latex, typeset_texts
from pagebeam.layout.assembly import assemble
from pagebeam.layout.hints import Hints
from pagebeam.layout.turning import as_displayed
from pagebeam.pdf.catalog.parts import DocumentParts
from pagebeam.records.diagnostics import Diagnostic, ExtractionError, Severity, UsageError
from pagebeam.records.document import Link, Metadata, OutlineNode, Status
from pagebeam.records.frames import Footer, Frame, Page
from pagebeam.records.options import Options
from pagebeam.records.selection import select_pages
from pagebeam.sources.source import Source

_DRAFTS = msgpack.Decoder(PageDraft)


class Document(DocumentAccessors, Struct, frozen=True, dict=True):
    """An extracted document. Its pages stay encoded, in memory or in the spool, until `frames` reaches them."""

    source: Source
    options: Options  # Those that it was extracted with.
    spool: str | None
    front_matter: SpooledBytes
    opening_errors: list[Diagnostic]
    total_pages: int = 0
    page_count: int = 0  # Of the pages that were asked for, each of which has a frame.
    engine: PdfEngine = PdfEngine.PDFIUM
    opening_seconds: float = 0.0
    opening_bytes_fetched: int = 0
    batches: list[PageBatch] = []
    assembled: bool = False  # Whether the batches hold finished pages, as `map_pages` leaves them.

    @classmethod
    def failed(cls, source: Source, options: Options, fault: ExtractionError) -> Self:
        front = FrontMatter(header_of(source, Metadata(), None if options.pages else [], 0), DocumentParts())
        errors = [fault.diagnostic(Severity.FATAL), *source.known_faults]
        return cls(source, options, None, SpooledBytes.pack(front, None, options), errors)

    @property
    def errors(self) -> list[Diagnostic]:
        return _in_order([*self.opening_errors, *(error for batch in self.batches for error in batch.errors)])

    @property
    def status(self) -> Status:
        return _status(self.errors)

    @property
    def size(self) -> int:
        """Its encoded size in bytes, which is near that of its NDJSON."""
        return self.front_matter.size + sum(batch.drafts.size for batch in self.batches)

    @property
    def ocr_pages(self) -> int:
        return sum(batch.ocr_pages for batch in self.batches)

    def unread(self) -> list[PageRange]:
        """What is left to read of a document that has just been opened."""
        if self.batches:
            return [pages for batch in self.batches for pages in batch.awaiting_ocr()]
        chosen = PageRange(self.source, select_pages(self.options.pages, self.total_pages), self.engine)
        return chosen.split(self.options.window_pages or RANGE_PAGES)

    def frames(self, options: Options | None = None) -> Iterator[Frame]:
        """The header, the pages in order, and the footer. `options` may hold other storage options for the spool."""
        return frames_of(replace(self, options=options) if options else self, self._holders())

    def map_pages(self, function: Callable[[Page], Page]) -> Self:
        """A document whose pages are `function(page)`, in every format. The function may change the page in place."""
        outline = self.front_matter.unpack(FrontMatter, self.options).header.outline
        drafts = _assembled(self, self._holders(), outline, [])
        batches, digest = [], blake2b(digest_size=8)
        while some := list(islice(drafts, RANGE_PAGES)):
            pages = [draft.page.page_index for draft in some]
            encoded = [msgpack.encode(_mapped(draft, function)) for draft in some]
            digest.update(b"".join(encoded))
            packed = SpooledBytes.pack(encoded, self.spool, self.options)
            batches.append(PageBatch(PageRange(self.source, pages, self.engine), pages, packed, []))
        # The old batches stay, without their pages, for their errors and counts.
        emptied = [replace(batch, pages=[], drafts=SpooledBytes(0)) for batch in self.batches]
        source = replace(self.source, edits=digest.hexdigest())
        mapped = replace(self, source=source, opening_errors=self.errors, batches=emptied + batches, assembled=True)
        mapped.__dict__[GIVEN_BYTES] = self.__dict__.get(GIVEN_BYTES)
        return mapped

    def __repr__(self) -> str:
        return f"Document({self.source.uri!r}, status={self.status.value!r}, page_count={self.page_count})"

    def _holders(self) -> Iterator[tuple[int, PageBatch]]:
        holders = {index: batch for batch in self.batches for index in batch.pages}
        return ((index, holders[index]) for index in sorted(holders))


def frames_of(document: Document, holders: Iterable[tuple[int, PageBatch]]) -> Iterator[Frame]:
    """Assemble a document from each of its pages' index and batch, in order. Takes none before the header is out."""
    front = document.front_matter.unpack(FrontMatter, document.options)
    yield front.header

    errors, parts, links = list(document.opening_errors), front.parts, list[Link]()
    meter, sample, text_hash, count = QualityMeter(), LanguageSample(), TextHash(), 0
    for draft in _assembled(document, holders, front.header.outline, errors):
        links += draft.links
        parts.form_fields += draft.form_fields
        parts.attachments += draft.attachments
        meter.add(draft.page, draft.dpi)
        sample.add(draft.page)
        text_hash.add(draft.page)
        count += 1
        yield draft.page
    if count != document.page_count:
        raise RuntimeError(f"{document.source.uri}: {count} of {document.page_count} pages reached assembly")

    yield Footer(
        document_id=front.header.document_id,
        status=_status(errors),
        extraction_quality=meter.result(),
        errors=_in_order(errors),
        links=links,
        form_fields=parts.form_fields,
        signatures=parts.signatures,
        attachments=parts.attachments,
        threads=parts.threads,
        language=sample.language(),
        text_hash=text_hash.result(),
    )


def _assembled(
    document: Document,
    holders: Iterable[tuple[int, PageBatch]],
    outline: list[OutlineNode] | None,
    errors: list[Diagnostic],
) -> Iterator[PageDraft]:
    """Each draft once its page is finished. Each batch's errors are added to `errors` as it is reached."""
    in_assembly: deque[PageDraft] = deque()

    def decoded() -> Iterator[tuple[Page, Hints]]:
        """One page at a time, so that each reuses the memory of one that has left."""
        unpacked: dict[int, memoryview] = {}
        for index, batch in holders:
            if index not in unpacked:
                unpacked.update(zip(batch.pages, batch.drafts.unpack(list[memoryview], document.options), strict=True))
                errors.extend(batch.errors)
            in_assembly.append(draft := _DRAFTS.decode(unpacked.pop(index)))
            yield draft.page, draft.hints

    pages = (page for page, _ in decoded()) if document.assembled else map(as_displayed, assemble(decoded(), outline))
    for page in pages:
        yield replace(in_assembly.popleft(), page=page)


def _mapped(draft: PageDraft, function: Callable[[Page], Page]) -> PageDraft:
    index = draft.page.page_index
    linked, typeset = _linked_texts(draft.page), typeset_texts(draft.page)
    page = function(draft.page)
    if not isinstance(page, Page) or page.page_index != index:
        raise UsageError("The function of map_pages must return a Page with the page_index that it was given")
    # An address often repeats its text, so a redacted text must not leave its address for Markdown to show.
    edited = {link for link, text in linked ^ _linked_texts(page)} & {link for link, _ in linked}
    for span in page.spans if edited else ():
        span.link = None if span.link in edited else span.link
    if typeset:
        drop_stale_latex(page, typeset)
    return replace(draft, page=page, hints=Hints())  # The hints quote the page's old text.


def _linked_texts(page: Page) -> set[tuple[str, str]]:
    return {(span.link, span.text) for span in page.spans if span.link}


def _in_order(errors: list[Diagnostic]) -> list[Diagnostic]:
    """Each once: the document's own, then the pages'. Every batch repeats what it saw of the document."""
    return sorted(dict.fromkeys(errors), key=lambda error: -1 if error.page_index is None else error.page_index)


def _status(errors: list[Diagnostic]) -> Status:
    severities = {error.severity for error in errors}
    if Severity.FATAL in severities:
        return Status.FAILED
    return Status.PARTIAL if Severity.ERROR in severities else Status.OK
