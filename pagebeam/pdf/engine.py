"""PDFium, as the reader of what pages draw."""

import ctypes
from collections.abc import Sequence
from typing import Any, NoReturn

import pypdfium2
from pypdfium2 import raw

from pagebeam.pdf.file.opening import PdfFile
from pagebeam.pdf.file.update import Updated
from pagebeam.records.diagnostics import Code, ExtractionError

# PDFium frees nothing that it has parsed, so it is shown a stretch of pages at a time, and opened anew for the next.
STRETCH_PAGES = 1000
MAX_STRETCHES = 20  # Each opening reads the whole index, so a longer document gets longer stretches.
STRETCH_BYTES = 64 << 20  # Streams stay in memory too, so it is also opened anew once it has read this much.

_GetBlock = dict(raw.FPDF_FILEACCESS._fields_)["m_GetBlock"]


class Pdfium:
    """`indices` are the pages that may be asked for, ascending."""

    def __init__(self, file: PdfFile, indices: Sequence[int]) -> None:
        self._file = file
        self._indices = indices
        self._stretch_pages = max(STRETCH_PAGES, len(indices) // MAX_STRETCHES)
        self._stretch: _Stretch | None = None

    def load(self, index: int) -> "LoadedPage":
        return self._stretch_with(index).load(index)

    def _stretch_with(self, index: int) -> "_Stretch":
        stretch = self._stretch
        if stretch is None or index not in stretch.places or stretch.bytes_read > STRETCH_BYTES or stretch.failure:
            self.close()
            start = self._indices.index(index) // self._stretch_pages * self._stretch_pages
            stretch = self._stretch = _Stretch(self._file, self._indices[start : start + self._stretch_pages])
        return stretch

    def close(self) -> None:
        stretch, self._stretch = self._stretch, None
        if stretch:
            stretch.close()


class _Stretch:
    """A PDFium document of some of the file's pages."""

    def __init__(self, file: PdfFile, indices: Sequence[int]) -> None:
        self.places = {index: place for place, index in enumerate(indices)}
        self.bytes_read = 0
        self.failure: BaseException | None = None
        self._updated = Updated(file, [file.pages[index] for index in indices])
        password = file.objects.key and file.objects.key.password
        self._input: object  # PDFium reads from it for as long as it is open.
        if file.objects.body.held is None:
            self._input = raw.FPDF_FILEACCESS(self._updated.size, _GetBlock(self._get_block), None)
            handle = raw.FPDF_LoadCustomDocument(self._input, password)
        else:
            self._input = self._updated.read(0, self._updated.size)
            handle = raw.FPDF_LoadMemDocument64(self._input, self._updated.size, password)
        if not handle:
            self._fail(Code.DOCUMENT_CORRUPT, f"PDFium cannot open the file (its error {raw.FPDF_GetLastError()})")
        self._handle = handle
        self._helper: pypdfium2.PdfDocument | None = None

    def helper(self) -> pypdfium2.PdfDocument:
        if self._helper is None:
            self._helper = pypdfium2.PdfDocument(self._handle)
        return self._helper

    def _get_block(self, _: object, offset: int, buffer: Any, length: int) -> bool:
        """An exception cannot pass through PDFium, so it waits in `failure`."""
        if self.failure:
            return False
        try:
            data = self._updated.read(offset, length)
        except BaseException as error:
            self.failure = error
            return False
        ctypes.memmove(buffer, data, len(data))
        self.bytes_read += len(data)
        return len(data) == length

    def raise_failed_read(self) -> None:
        if self.failure:
            raise self.failure

    def _fail(self, code: Code, message: str) -> NoReturn:
        self.raise_failed_read()
        raise ExtractionError(code, message)

    def load(self, index: int) -> "LoadedPage":
        if not (handle := raw.FPDF_LoadPage(self._handle, self.places[index])):
            self._fail(Code.PAGE_CORRUPT, "PDFium cannot load the page")
        return LoadedPage(self, self.places[index], handle)

    def close(self) -> None:
        if self._helper is None:
            raw.FPDF_CloseDocument(self._handle)
        else:
            self._helper.close()
        self._input = None


class LoadedPage:
    """A page that PDFium's functions take. pypdfium2's own, which is slow to make and close, is made only to render."""

    def __init__(self, stretch: _Stretch, place: int, handle: raw.FPDF_PAGE) -> None:
        self.raw = handle
        self._stretch = stretch
        self._place = place
        self._helper: pypdfium2.PdfPage | None = None

    def helper(self) -> pypdfium2.PdfPage:
        if self._helper is None:
            self._helper = pypdfium2.PdfPage(self.raw, self._stretch.helper(), None)
            self._stretch.helper()._add_kid(self._helper)
        return self._helper

    def copy(self) -> pypdfium2.PdfDocument:
        """A document of this page alone, to be changed and closed."""
        copy = pypdfium2.PdfDocument.new()
        copy.import_pages(self._stretch.helper(), [self._place])
        return copy

    def close(self) -> None:
        """Raises the error of any read that failed, which PDFium takes for a missing object."""
        if self._helper is None:
            raw.FPDF_ClosePage(self.raw)
        else:
            self._helper.close()
        self._stretch.raise_failed_read()
