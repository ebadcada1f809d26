"""Writes a batch of documents in several formats, reading each document's frames once."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import ExitStack, closing
from typing import Any

from msgspec import Struct

from pagebeam.formats.encoders import DocumentContext
from pagebeam.formats.files import OutputFile, storable_path
from pagebeam.formats.registry import Dataset, Format, datasets_of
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

    def __init__(self, formats: Collection[Format], folder: str, stem: str, options: Options) -> None:
        super().__init__()
        self._twins: dict[object, list[Dataset]] = {}  # Datasets with one encoder are encoded once.
        for dataset in datasets_of(formats):
            self._twins.setdefault(dataset.encoder, []).append(dataset)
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
                (twins[0].encoder(context), *self._file(twins, source, own_files)) for twins in self._twins.values()
            ]
            for frame in frames:
                if isinstance(frame, Page):
                    page_types[frame.page_type] += 1
                    for table in frame.tables:
                        tables.add(table)
                elif isinstance(frame, Footer):
                    quality, language = frame.extraction_quality, frame.language
                for encode, names, write in outlets:
                    if content := encode(frame):
                        write(content)
                        files.update(names)
        return Written(quality, language, dict(page_types), tables, sorted(files))

    def _file(
        self, twins: list[Dataset], source: Source, own_files: ExitStack
    ) -> tuple[list[str], Callable[[Any], None]]:
        """The name of each dataset's file for this source, and the function that writes to them all."""
        dataset = twins[0]
        stem = storable_path(source.path) if dataset.per_document else self._stem
        names = [f"{twin.folder}/{stem}.{twin.suffix}" for twin in twins]
        if dataset.folder in self._shared:
            return names, self._shared[dataset.folder]
        uri, *copies = (f"{self._folder}/{name}" for name in names)
        file: Any = OutputFile(uri, self._options, copies)
        if dataset.row:
            from pagebeam.formats.parquet import ParquetFile  # pyarrow takes as long to import as 50 pages to read.

            file = ParquetFile(file, dataset.row)
        (own_files if dataset.per_document else self).enter_context(closing(file))
        if not dataset.per_document:
            self._shared[dataset.folder] = file.write
        return names, file.write
