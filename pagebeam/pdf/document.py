"""An open PDF: its header's facts, its pages, and what belongs to no page."""

from functools import cached_property

from pagebeam.inputs.reader import Reader
from pagebeam.pdf.catalog.annotations import AnnotationReader, AnnotationTexts
from pagebeam.pdf.catalog.attachments import embedded_files, read_attachments
from pagebeam.pdf.catalog.font_tables import PageFonts
from pagebeam.pdf.catalog.forms import Field, Form
from pagebeam.pdf.catalog.labels import Labels
from pagebeam.pdf.catalog.metadata import read_metadata, read_xmp
from pagebeam.pdf.catalog.navigation import Destinations, read_outline, read_threads
from pagebeam.pdf.catalog.parts import DocumentParts, PageExtras
from pagebeam.pdf.catalog.viewport import Viewport
from pagebeam.pdf.file.integrity import IntegrityChecker
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.opening import REFETCH, PdfFile, open_file, repair_file
from pagebeam.pdf.file.pages import leaf
from pagebeam.pdf.file.syntax import Ref
from pagebeam.pdf.file.update import NewContent
from pagebeam.pdf.page import PageHandle
from pagebeam.pdf.pdfium.engine import PdfiumEngine
from pagebeam.pdf.pdfium.glyph_runs import GlyphJoiner
from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError, Severity
from pagebeam.records.document import FormField, Metadata, OutlineNode
from pagebeam.records.options import Options
from pagebeam.records.selection import select_pages


def open_document(reader: Reader, options: Options, *, fallback: bool = False) -> "PdfDocument":
    """`fallback` has pdfplumber read the pages in place of PDFium. The reader stays the caller's to close."""
    return PdfDocument(reader, open_file(reader, options), options, fallback=fallback)


class PdfDocument:
    """`errors` grows as `metadata`, `outline` and `parts` are read. With `options.pages`, only those pages open."""

    def __init__(self, reader: Reader, file: PdfFile, options: Options, *, fallback: bool) -> None:
        self.page_count = len(file.pages)
        self.errors = list(file.errors)
        self._reader = reader
        self._file = file
        self._repaired: PdfDocument | None = None
        self._ahead: dict[int, PageHandle] = {}
        self._font_memory: dict[object, object] = {}
        self._options = options
        self._destinations = Destinations(file)
        self._annotations = AnnotationReader(file, self._destinations, options)
        self._checker = IntegrityChecker(file.objects)
        self._joiner = GlyphJoiner(file.objects)
        with self._file.optional_part("page labels", self.errors):
            self._labels = Labels(file.catalog)
        self._indices = select_pages(options.pages, self.page_count) if options.pages else range(self.page_count)
        self._pdfium = None if fallback else PdfiumEngine(file, self._indices)

    def metadata(self) -> Metadata:
        xmp: dict[str, str] = {}
        with self._file.optional_part("XMP metadata", self.errors):
            xmp = read_xmp(self._file)
        fields = [field.node for field in self._form.fields]
        with self._file.optional_part("metadata", self.errors):
            metadata = read_metadata(self._file, xmp, fields)
        self.errors += _placeholders(self._file, has_fields=bool(fields))
        return metadata

    def outline(self) -> list[OutlineNode] | None:
        """None if only some pages are wanted, since resolving it can fetch most of a remote file."""
        if self._options.pages:
            return None
        with self._file.optional_part("outline", self.errors):
            nodes, is_too_deep = read_outline(self._file.catalog, self._destinations, self._options.max_depth)
        if is_too_deep:
            self.errors.append(self._too_deep("outline"))
        return nodes

    def parts(self) -> DocumentParts:
        objects, catalog, fields, parts = self._file.objects, self._file.catalog, self._form.fields, DocumentParts()
        with self._file.optional_part("attachments", self.errors):
            files = embedded_files(catalog)
            if self._options.attachment_data:  # The pages' files too, since one limit holds for them all.
                notes = (note for index in self._indices for note in self._leaf(index).nodes("Annots"))
                files += [(None, note.node("FS")) for note in notes if "FS" in note]
            parts.attachments = read_attachments(objects, files, self._options, self.errors)
        with self._file.optional_part("signatures", self.errors):
            parts.signatures = [signature for field in fields if (signature := field.signature())]
        with self._file.optional_part("article threads", self.errors):
            parts.threads = read_threads(catalog, self._destinations)
        if self._options.pages:
            chosen = set(self._indices)
            for thread in parts.threads:
                thread.beads = [bead for bead in thread.beads if bead.page_index in chosen]
            parts.threads = [thread for thread in parts.threads if thread.beads]
        elif fields:
            parts.form_fields = self._unplaced(fields)
        return parts

    def look_ahead(self, index: int) -> None:
        """Check a page that is about to be opened. Checks in a row cost a third less than between PDFium's parses,
        which empty the processor's caches, and PDFium is given all their new contents at one opening.
        """
        self._ahead[index] = self._checked(index)

    def page(self, index: int) -> PageHandle:
        return self._ahead.pop(index, None) or self._checked(index)

    def close(self) -> None:
        if self._pdfium:
            self._pdfium.close()
        if self._repaired:
            self._repaired.close()

    def _checked(self, index: int) -> PageHandle:
        node = self._leaf(index)
        if not node or "Kids" in node or (node.name("Type") != "Page" and "Contents" not in node):
            raise ExtractionError(Code.PAGE_CORRUPT, "The page is missing from the file", REFETCH)
        objects = self._file.objects
        losses, damage, view = objects.losses, self._checker.check(node), Viewport(node)
        if damage and objects.losses > losses and not objects.is_repaired and (repaired := self._from_repaired(index)):
            return repaired
        extras = PageExtras(self._labels.of(index), view.rotation)
        texts = AnnotationTexts()
        if "Annots" in node:
            with self._file.optional_part("page's annotations", extras.errors):
                self._annotations.read(node, index, view, extras, texts)
        fonts = PageFonts(objects, node, self._font_memory)
        if self._pdfium and not damage and node.number and (joined := self._joiner.joined(node, self._checker.content)):
            self._pdfium.substitute(index, NewContent(node, joined))
        return PageHandle(extras, self._file, self._options, self._pdfium, index, node, view, damage, texts, fonts)

    def _from_repaired(self, index: int) -> PageHandle | None:
        """For a page with an object that is not where the index says: the page by a rebuilt index, if that helps."""
        if self._repaired is None:
            file = repair_file(self._reader, self._options)
            self._repaired = PdfDocument(self._reader, file, self._options, fallback=self._pdfium is None)
        other = self._repaired
        if other.page_count != self.page_count or other._checker.check(other._leaf(index)):
            return None
        page = other.page(index)
        page.extras.errors += other._file.errors
        return page

    def _leaf(self, index: int) -> Node:
        return leaf(self._file.catalog.child(self._file.pages[index]))

    @cached_property
    def _form(self) -> Form:
        with self._file.optional_part("form", self.errors):
            form = Form(self._file.objects, self._file.catalog, self._options.max_depth)
        if form.is_too_deep:
            self.errors.append(self._too_deep("form"))
        return form

    def _unplaced(self, fields: list[Field]) -> list[FormField]:
        """The fields that no page shows."""
        pages = map(self._leaf, range(self.page_count))
        placed = {item for page in pages for item in page.array("Annots") if type(item) is Ref}
        unplaced = (field for field in fields if not any(widget.number in placed for widget in field.widgets))
        return [record for field in unplaced if (record := field.record())]

    def _too_deep(self, part: str) -> Diagnostic:
        message = f"The {part} nests more than {self._options.max_depth} deep, and what lies deeper was left out"
        return Diagnostic(Code.LIMIT_EXCEEDED, message, Severity.WARNING, hint="Raise --max-depth.")


def _placeholders(file: PdfFile, *, has_fields: bool) -> list[Diagnostic]:
    """Say so if the pages only stand in for content that is elsewhere in the file."""
    catalog, errors = file.catalog, []
    is_bare = not has_fields and len(file.pages) == 1
    if "XFA" in catalog.node("AcroForm") and (catalog.get("NeedsRendering") is True or is_bare):
        message = "The document is an XFA form, which a viewer lays out from XML; its pages are only a placeholder"
        hint = "Print it to PDF from a viewer that supports XFA."
        errors.append(Diagnostic(Code.XFA_ONLY, message, Severity.ERROR, hint=hint))
    if "Collection" in catalog and (count := len(embedded_files(catalog))):
        message = f"The document is a portfolio: its pages are only a cover for its attachments ({count})"
        hint = "Get them with --attachment-data, and extract each."
        errors.append(Diagnostic(Code.PORTFOLIO, message, Severity.ERROR, hint=hint))
    return errors
