"""The unit of work, a range of pages, and its result, a batch of pages as opaque bytes."""

from enum import Enum

from msgspec import Struct
from msgspec.structs import replace

from pagebeam.extraction.spool import SpooledBytes
from pagebeam.records.diagnostics import Diagnostic, ExtractionError
from pagebeam.sources.source import Source

RANGE_PAGES = 32  # A tenth of a second of work, which hides the cost of an element in Beam.
OCR_RANGE_PAGES = 4  # Some seconds of work: enough to pay for opening the document, and few enough to spread.


class PdfEngine(Enum):
    """What parses pages, in the order in which they are tried."""

    PDFIUM = "PDFium"
    PDFPLUMBER = "pdfplumber"


class PageRange(Struct, frozen=True):
    """Some pages of one version of one document, ascending."""

    source: Source
    pages: list[int]
    engine: PdfEngine  # The first that could open the document.
    ocr: bool = False  # Whether to recognise the pages that need it, or leave them for a later step.

    def split(self, size: int) -> list["PageRange"]:
        return [replace(self, pages=self.pages[start : start + size]) for start in range(0, len(self.pages), size)]


class PageBatch(Struct, frozen=True):
    """The drafts of `pages`. The other pages that were `asked` for await OCR."""

    asked: PageRange
    pages: list[int]
    drafts: SpooledBytes
    errors: list[Diagnostic]
    ocr_pages: int = 0
    seconds: float = 0.0
    bytes_fetched: int = 0

    def awaiting_ocr(self, size: int = OCR_RANGE_PAGES) -> list[PageRange]:
        if len(self.pages) == len(self.asked.pages):
            return []
        return replace(self.asked, pages=sorted({*self.asked.pages} - {*self.pages}), ocr=True).split(size)


class EarlierFaults(Struct):
    """What killed the children that tried a range before, so that the next one can leave it out."""

    parsing: dict[int, list[ExtractionError]] = {}  # By page, one for each engine.
    ocr: dict[int, ExtractionError] = {}
    whole_range: ExtractionError | None = None
