"""PDFium, as the reader of what pages draw."""

import ctypes
from collections.abc import Sequence
from typing import Any, NoReturn

import pypdfium2
from pypdfium2 import raw

from pagebeam.pdf.file.opening import PdfFile
from pagebeam.pdf.file.update import NewContent, UpdatedFile
from pagebeam.records.diagnostics import Code, ExtractionError

# PDFium frees nothing that it has parsed, so it is shown a batch of pages at a time, and opened anew for the next.
BATCH_PAGES = 1000
MAX_BATCHES = 20  # Each opening reads the whole index, so a longer document gets longer batches.
BATCH_BYTES = 64 << 20  # Streams stay in memory too, so it is also opened anew once it has read this much.
COPIED_BYTES = 4 << 20  # A file up to this size is given to it whole, which spares a call for each object.

_GetBlock = dict(raw.FPDF_FILEACCESS._fields_)["m_GetBlock"]


class PdfiumEngine:
    """`indices` are the pages that may be asked for, ascending. One page is open at a time."""

    _document: pypdfium2.PdfDocument
    _updated: UpdatedFile

    def __init__(self, file: PdfFile, indices: Sequence[int]) -> None:
        self._file = file
        self._indices = indices
        self._places: dict[int, int] = {}  # Of the batch's pages in PDFium's document. Empty while that is closed.
        self._input: object = None  # PDFium reads from it for as long as it is open.
        self._bytes_read = 0
        self._waiting: dict[int, NewContent] = {}  # Of pages that are yet to be loaded.
        self._substituted: set[int] = set()  # The pages whose new content the open document has.

    def substitute(self, index: int, content: NewContent) -> None:
        """Has a page drawn from this content when it is next loaded."""
        if index not in self._substituted:
            self.close()
        self._waiting[index] = content

    def load(self, index: int) -> pypdfium2.PdfPage:
        if index not in self._places or self._bytes_read > BATCH_BYTES or self._updated.failure:
            self.close()
            length = max(BATCH_PAGES, len(self._indices) // MAX_BATCHES)
            start = self._indices.index(index) // length * length
            self._open(self._indices[start : start + length])
        self._waiting.pop(index, None)
        try:
            return self._document.get_page(self._places[index])
        except pypdfium2.PdfiumError:
            self._fail(Code.PAGE_CORRUPT, "PDFium cannot load the page")

    def unload(self, page: pypdfium2.PdfPage) -> None:
        """Raises the error of any read that failed, which PDFium takes for a missing object."""
        page.close()
        self._updated.raise_failed_read()

    def copy(self, index: int) -> pypdfium2.PdfDocument:
        """A document of the open page alone, to be changed and closed."""
        copy = pypdfium2.PdfDocument.new()
        copy.import_pages(self._document, [self._places[index]])
        return copy

    def close(self) -> None:
        if self._places:
            self._document.close()
        self._places, self._substituted, self._input, self._bytes_read = {}, set(), None, 0

    def _open(self, indices: Sequence[int]) -> None:
        objects = self._file.objects
        pages = [self._file.pages[index] for index in indices]
        self._updated = updated = UpdatedFile(self._file, pages, self._waiting.values())
        password = objects.key and objects.key.password
        if objects.raw_file.held is None or updated.size > COPIED_BYTES:
            self._input = raw.FPDF_FILEACCESS(updated.size, _GetBlock(self._get_block), None)
            handle = raw.FPDF_LoadCustomDocument(self._input, password)
        else:
            self._input = data = updated.read_at(0, updated.size)
            handle = raw.FPDF_LoadMemDocument64(data, len(data), password)
        if not handle:
            self._fail(Code.DOCUMENT_CORRUPT, f"PDFium cannot open the file (its error {raw.FPDF_GetLastError()})")
        self._document = pypdfium2.PdfDocument(handle)
        self._places = {index: place for place, index in enumerate(indices)}
        self._substituted = set(self._waiting)

    def _get_block(self, _: object, offset: int, buffer: Any, length: int) -> bool:
        data = self._updated.read_at(offset, length)
        ctypes.memmove(buffer, data, len(data))
        self._bytes_read += len(data)
        return len(data) == length

    def _fail(self, code: Code, message: str) -> NoReturn:
        self._updated.raise_failed_read()
        raise ExtractionError(code, message)
