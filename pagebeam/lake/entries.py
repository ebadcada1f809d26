"""What the ledger records of a document."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from pagebeam.formats.registry import DATASETS, Format
from pagebeam.records.diagnostics import Diagnostic
from pagebeam.records.document import Quality, Status
from pagebeam.records.options import OcrEngineName, OcrMode
from pagebeam.records.page import PageType
from pagebeam.records.table_summary import TableSummary

PER_DOCUMENT_FOLDERS = tuple(f"{folder}/" for folder, dataset in DATASETS.items() if dataset.per_document)
ID_CHARS = 16  # Of a document's id, to tell names apart. A million URLs may all end in the same one.


class Settings(Struct, frozen=True):
    """The options that change what is written."""

    pages: str | None
    ocr: OcrMode
    ocr_lang: str
    keep_headers: bool
    attachment_data: bool
    chunk_chars: int | None
    formats: tuple[Format, ...]
    ocr_engine: OcrEngineName = OcrEngineName.TESSERACT
    chunk_tokens: int = 0
    chunk_tokenizer: str | None = None
    chunk_overlap: int = 0


class Outcome(Struct, frozen=True, kw_only=True):
    """One extraction of a source: its version, the options, and how it went."""

    version: str | None
    size: int | None
    columns: str  # A digest of its manifest's other columns.
    options: Settings
    status: Status
    errors: list[Diagnostic]  # The worst of each code.
    error_count: int  # Of all that kept it from being ok.
    retries: int
    lacked: dict[str, str]  # For each remedy that its errors have, a mark that changes when that is supplied.
    edits: str = ""  # A digest of its pages, if a user's step changed them.


class Entry(Outcome, frozen=True, kw_only=True):
    """A document's rows in the output. They are stale if a later `attempt` was too poor to replace them."""

    document_id: str
    uri: str
    root: str
    path: str
    page_count: int
    page_types: dict[PageType, int]
    quality: Quality
    seconds: float
    files: list[str]
    run_id: str
    time: datetime
    manifest: dict[str, str] = {}  # Its manifest's other columns.
    confidence: float | None = None
    readability: float | None = None
    language: str | None = None
    tables: TableSummary | None = None  # None if 0.1.0 wrote it, which recorded none of these four.
    seen_at: float | None = None  # If a stream wrote it, when its source arrived there.
    stale: bool = False
    attempt: Outcome | None = None

    @property
    def latest(self) -> Outcome:
        return self.attempt or self

    @property
    def own_files(self) -> list[str]:
        """Its Markdown and text."""
        return [name for name in self.files if name.startswith(PER_DOCUMENT_FOLDERS)]

    @property
    def shared_files(self) -> list[str]:
        """Its shard's NDJSON and Parquet."""
        return [name for name in self.files if not name.startswith(PER_DOCUMENT_FOLDERS)]


class ChangeKind(StrEnum):
    ADDED = "added"
    REPLACED = "replaced"
    REMOVED = "removed"
    STALE = "stale"
    RESTORED = "restored"  # No longer stale, with the same rows.


class Change(Struct, frozen=True):
    """What a commit did to a document, with the version and status of the rows that it concerns."""

    change: ChangeKind
    document_id: str
    uri: str
    source_version: str | None
    status: Status

    @classmethod
    def of(cls, change: ChangeKind, entry: Entry) -> "Change":
        return cls(change, entry.document_id, entry.uri, entry.version, entry.status)
