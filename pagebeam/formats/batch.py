"""Writes a batch of documents in several formats, reading each document's frames once."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from typing import Any

from msgspec import Struct

from pagebeam.formats.encoders import DocumentContext
from pagebeam.formats.files import OutputFile, storable_path
from pagebeam.formats.registry import FORMATS, Dataset, Format
from pagebeam.records.document import ExtractionQuality, Quality
from pagebeam.records.frames import Footer, Frame, Page
from pagebeam.records.options import Options
from pagebeam.records.page import PageType
from pagebeam.records.table_summary import TableSummary
from pagebeam.sources.source import Source


class Written(Struct):
    """What became of a document. `files` are those that hold some of it, by relative path."""

    quality: ExtractionQuality
    language: str | None
    page_types: dict[PageType, int]
    tables: TableSummary
    files: list[str]


class BatchWriter(ExitStack):
    """Writes below `folder`: shared files named by `stem`, and a document's own by its source's path.

    The files are whole when the `with` block ends. None is empty, and a failed write raises.
    """

    def __init__(self, formats: Iterable[Format], folder: str, stem: str, options: Options) -> None:
        super().__init__()
        self._datasets = [dataset for name in formats for dataset in FORMATS[name]]
        self._folder = folder.rstrip("/")
        self._stem = stem
        self._options = options
        self._shared: dict[str, Callable[[Any], None]] = {}

    def write(self, source: Source, frames: Iterable[Frame]) -> Written:
        page_types: Counter[PageType] = Counter()
        quality, language, tables, files = ExtractionQuality(Quality.NONE), None, TableSummary(), set()
        context = DocumentContext(source.uri, self._options, source.columns, source)
        with ExitStack() as own_files:
            outlets = [
                (dataset.encoder(context), *self._file(dataset, source, own_files)) for dataset in self._datasets
            ]
            for frame in frames:
                if isinstance(frame, Page):
                    page_types[frame.page_type] += 1
                    for table in frame.tables:
                        tables.add(table)
                elif isinstance(frame, Footer):
                    quality, language = frame.extraction_quality, frame.language
                for encode, name, write in outlets:
                    if content := encode(frame):
                        write(content)
                        files.add(name)
        return Written(quality, language, dict(page_types), tables, sorted(files))

    def _file(self, dataset: Dataset, source: Source, own_files: ExitStack) -> tuple[str, Callable[[Any], None]]:
        """The name of the dataset's file for this source, and the function that writes to it."""
        name = f"{dataset.folder}/{storable_path(source.path) if dataset.per_document else self._stem}.{dataset.suffix}"
        if name in self._shared:
            return name, self._shared[name]
        file: Any = OutputFile(f"{self._folder}/{name}", self._options)
        if dataset.row:
            from pagebeam.formats.parquet import ParquetFile  # pyarrow takes as long to import as 50 pages to read.

            file = ParquetFile(file, dataset.row)
        (own_files if dataset.per_document else self).enter_context(closing(file))
        if not dataset.per_document:
            self._shared[name] = file.write
        return name, file.write
