"""The units of work and their results. Page content travels in them as opaque bytes."""

from enum import Enum

from msgspec import Struct

from pagebeam.extraction.parcel import Parcel
from pagebeam.records.diagnostics import Diagnostic, ExtractionError
from pagebeam.records.selection import select_pages
from pagebeam.sources.source import Source

OCR_WINDOW_PAGES = 4  # Some seconds of work: enough to pay for opening the document, and few enough to spread.


class Engine(Enum):
    """What reads pages, in the order in which they are tried."""

    PDFIUM = "PDFium"
    PDFPLUMBER = "pdfplumber"


class Window(Struct, frozen=True):
    """Some pages of one version of one document, ascending."""

    source: Source
    pages: list[int]
    engine: Engine  # The first that could open the document.

    def split(self, size: int) -> list["Window"]:
        starts = range(0, len(self.pages), size)
        return [Window(self.source, self.pages[start : start + size], self.engine) for start in starts]


class Plan(Struct, frozen=True):
    """What opening a document found. `opening` holds its header and the parts that go in its footer."""

    source: Source
    opening: Parcel
    total_pages: int
    page_count: int  # Of the pages that were asked for.
    errors: list[Diagnostic]
    engine: Engine = Engine.PDFIUM
    seconds: float = 0.0
    fetched: int = 0

    def windows(self, selection: str | None, size: int) -> list[Window]:
        return Window(self.source, select_pages(selection, self.total_pages), self.engine).split(size)


class Attempt(Struct):
    """A window to read, and what killed the children that tried it before."""

    window: Window
    ocr: bool = False  # Whether to recognise the pages that need it, or leave them.
    faults: dict[int, list[ExtractionError]] = {}  # By page, one for each engine.
    ocr_faults: dict[int, ExtractionError] = {}
    given_up: ExtractionError | None = None

    def has_failed(self, index: int) -> bool:
        return index in self.faults or index in self.ocr_faults


class Piece(Struct, frozen=True):
    """The result of a window: the drafts of `pages`, and the pages that it left for OCR."""

    window: Window
    drafts: Parcel
    pages: list[int]
    awaiting_ocr: list[int]
    errors: list[Diagnostic]
    recognised: int = 0  # How many pages OCR read.
    seconds: float = 0.0
    fetched: int = 0

    @property
    def source(self) -> Source:
        return self.window.source

    def ocr_windows(self, size: int = OCR_WINDOW_PAGES) -> list[Window]:
        return Window(self.source, self.awaiting_ocr, self.window.engine).split(size)


class Started(Struct, frozen=True):
    """An opened document: what is already read, and what is still to read."""

    plan: Plan
    pieces: list[Piece]
    windows: list[Window]
