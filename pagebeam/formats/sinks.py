"""Each format's way from frames to files."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from msgspec import Struct

from pagebeam.formats.cells import CellLister
from pagebeam.formats.chunks import Chunker
from pagebeam.formats.files import OutputFile, storable_path
from pagebeam.formats.kinds import Format
from pagebeam.formats.rendering import Rendered
from pagebeam.formats.rows import document_row, page_row
from pagebeam.formats.stream import new_encoder
from pagebeam.records.frames import Footer, Header, Page
from pagebeam.records.options import Options
from pagebeam.sources.source import Source

if TYPE_CHECKING:
    from pagebeam.formats.parquet import ParquetFile

Sink = Callable[[Rendered], None]
_SUFFIXES = {Format.MARKDOWN: "md", Format.TEXT: "txt"}


class BatchFiles:
    """The files of one batch, by their paths below its folder. Each is opened when it is first written."""

    def __init__(self, folder: str, stem: str, options: Options, stack: ExitStack) -> None:
        self.options = options
        self.written_to: set[str] = set()  # By the current document.
        self._folder = folder.rstrip("/")
        self._stem = stem
        self._stack = stack
        self._files: dict[str, OutputFile] = {}
        self._tables: dict[str, ParquetFile] = {}

    def begin_document(self, formats: Iterable[Format], source: Source, header: Header) -> list[Sink]:
        """For each format, a function to call with each of this document's frames, in order."""
        self.written_to = set()
        return [self._sink(format, source, header) for format in formats]

    def _sink(self, format: Format, source: Source, header: Header) -> Sink:
        if format is Format.PARQUET:
            return self._tables_sink(source, header)
        if format is Format.CHUNKS:
            chunker = Chunker(self.options.chunk_chars)
            return lambda rendered: self._add_rows("chunks", chunker.add(rendered.frame))
        return self._bytes_sink(format, source)

    def _bytes_sink(self, format: Format, source: Source) -> Sink:
        shared = format is Format.NDJSON
        path = f"ndjson/{self._stem}.ndjson" if shared else f"{format}/{storable_path(source.path)}.{_SUFFIXES[format]}"
        file, encoder = self._file(path), new_encoder(format, self.options)

        def write(rendered: Rendered) -> None:
            if data := encoder(rendered):
                file.write(data)
                self.written_to.add(path)
            if isinstance(rendered.frame, Footer) and not shared:
                file.close()

        return write

    def _tables_sink(self, source: Source, header: Header) -> Sink:
        uri = header.source.uri
        cells = CellLister(uri)

        def write(rendered: Rendered) -> None:
            frame = rendered.frame
            if isinstance(frame, Page):
                row = page_row(frame, uri, rendered.text, rendered.markdown)
                self._add_rows("parquet/pages", [row])
                self._add_rows("parquet/cells", cells.add(frame))
            elif isinstance(frame, Footer):
                self._add_rows("parquet/documents", [document_row(header, frame, source.extra)])

        return write

    def _add_rows(self, table: str, rows: Sequence[Struct]) -> None:
        if not rows:
            return
        path = f"{table}/{self._stem}.parquet"
        if path not in self._tables:
            from pagebeam.formats.parquet import ParquetFile  # pyarrow takes as long to import as 50 pages to read.

            self._tables[path] = self._stack.enter_context(closing(ParquetFile(self._file(path))))
        self._tables[path].add_rows(rows)
        self.written_to.add(path)

    def _file(self, path: str) -> OutputFile:
        if path not in self._files:
            self._files[path] = self._stack.enter_context(closing(OutputFile(f"{self._folder}/{path}", self.options)))
        return self._files[path]
