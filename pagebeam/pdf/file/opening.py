"""From a reader to a file's catalog and pages, by its own index or else by repair."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pagebeam.inputs.reader import Reader
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.objects import Objects
from pagebeam.pdf.file.pages import list_pages
from pagebeam.pdf.file.raw_file import RawFile
from pagebeam.pdf.file.repair import ObjectScan, find_by_type
from pagebeam.pdf.file.syntax import DamageError, Ref
from pagebeam.pdf.file.xref import read_xref
from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError, Severity
from pagebeam.records.options import Options

STREAM_SHARE = 4  # A decoded stream may take a quarter of the memory: it is held twice, and parsed.
WALKED_BYTES = 1 << 20  # A remote file up to this size comes in one request, so visiting each page costs no more.
REFETCH = "Fetch the file again, or get another copy."
CUT_SHORT = "The file is cut short, as by an interrupted download"


class PdfFile(NamedTuple):
    objects: Objects
    catalog: Node
    pages: list[object]
    errors: list[Diagnostic]

    @contextmanager
    def optional_part(self, part: str, errors: list[Diagnostic]) -> Iterator[None]:
        """For reading what a document can do without: damage within the block becomes a warning in `errors`."""
        losses = self.objects.losses
        try:
            yield
            if self.objects.losses <= losses:
                return
            message = f"What is damaged or too large in the {part} was left out"
        except DamageError as error:
            message = f"The {part} {error}"
        errors.append(Diagnostic(Code.DOCUMENT_PART_UNREADABLE, message, Severity.WARNING))


def open_file(reader: Reader, options: Options) -> PdfFile:
    try:
        return _open_indexed(_objects_of(reader, options), options)
    except DamageError:
        return repair_file(reader, options)


def repair_file(reader: Reader, options: Options) -> PdfFile:
    """Open it without regard to its own index."""
    reader.download()
    objects, errors = _objects_of(reader, options), []
    if objects.raw_file.is_remote:
        message = "The cross-reference table is damaged, so the whole file was downloaded to rebuild it"
        errors.append(Diagnostic(Code.XREF_REMOTE_NO_FORWARD_SCAN, message, Severity.WARNING))
    return _open_repaired(objects, options, errors)


def _objects_of(reader: Reader, options: Options) -> Objects:
    return Objects(RawFile(reader), (options.max_memory_mb << 20) // STREAM_SHARE)


def _open_indexed(objects: Objects, options: Options) -> PdfFile:
    read_xref(objects)
    trailer = objects.node(objects.trailer)
    if "Encrypt" in trailer and not trailer.node("Encrypt"):
        raise DamageError("is missing")
    _unlock(objects, options)
    catalog = trailer.node("Root")
    if not (root := catalog.node("Pages")):
        raise DamageError("is missing")
    pages = list_pages(root, options, trusting=objects.raw_file.is_remote and objects.raw_file.size > WALKED_BYTES)
    if objects.losses or (not pages and root.integer("Count")):
        raise DamageError("is damaged")
    if not pages:
        raise ExtractionError(Code.DOCUMENT_CORRUPT, "The document has no pages")
    return PdfFile(objects, catalog, pages, _miscounted(root, pages))


def _open_repaired(objects: Objects, options: Options, errors: list[Diagnostic]) -> PdfFile:
    objects.is_repaired = True
    scan = ObjectScan(objects)
    _unlock(objects, options)
    scan.add_compressed()
    catalog = objects.node(objects.trailer).node("Root")
    if "Pages" not in catalog:
        catalog = [catalog, *find_by_type(objects, "Catalog")][-1]
    message = "The cross-reference table is damaged, and was rebuilt from the objects in the file"
    errors.append(Diagnostic(Code.XREF_REPAIRED, message, Severity.WARNING))
    if is_cut_short := scan.is_cut_short:
        errors.append(_corrupt(f"{CUT_SHORT}; whatever came after the cut is missing"))
    root = catalog.node("Pages")
    pages = list_pages(root, options, trusting=False) if root else []
    if any(root.child(page) for page in pages):
        return PdfFile(objects, catalog, pages, errors + _miscounted(root, pages))
    strays = objects.node({"Kids": [Ref(page.number) for page in find_by_type(objects, "Page")]})
    if pages := list_pages(strays, options, trusting=False):
        errors.append(_corrupt("The page tree is lost, so pages may be missing or out of order"))
        return PdfFile(objects, catalog, pages, errors)
    cause = CUT_SHORT if is_cut_short else "The file is damaged"
    raise ExtractionError(Code.DOCUMENT_CORRUPT, f"{cause}, and no page can be found in it", REFETCH)


def _unlock(objects: Objects, options: Options) -> None:
    if "Encrypt" in objects.node(objects.trailer):
        from pagebeam.pdf.file.passwords import unlock

        unlock(objects, options)


def _miscounted(root: Node, pages: list[object]) -> list[Diagnostic]:
    if (stated := root.integer("Count")) <= len(pages):
        return []
    return [_corrupt(f"The page tree states {stated} pages, but leads to only {len(pages)}")]


def _corrupt(message: str) -> Diagnostic:
    return Diagnostic(Code.DOCUMENT_CORRUPT, message, Severity.ERROR, hint=REFETCH)
