"""Each dataset's way from one document's frames to its bytes or rows. Nothing here imports pyarrow."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from pagebeam.figures import images
from pagebeam.formats.cells import CellLister, CellRow
from pagebeam.formats.chunk_sizes import sizes_for
from pagebeam.formats.chunks import Chunk, Chunker
from pagebeam.formats.markdown import MarkdownWriter, page_markdown
from pagebeam.formats.rows import DocumentRow, PageRow, document_row, page_row
from pagebeam.formats.signals import LanguageSample
from pagebeam.formats.text import TextWriter, page_text
from pagebeam.records.document import Status
from pagebeam.records.frames import Footer, Frame, Header, Page
from pagebeam.records.options import Options
from pagebeam.sources.source import Source

_JSON = msgspec.json.Encoder()


class DocumentContext(NamedTuple):
    """What an encoder knows of its document beside the frames. `columns` are those of its manifest row."""

    uri: str
    options: Options
    columns: dict[str, str]
    source: Source | None = None  # Only where an output is written.


def ndjson(context: DocumentContext) -> Callable[[Frame], bytes]:
    return lambda frame: _JSON.encode_lines((frame,))


def markdown(context: DocumentContext) -> Callable[[Frame], bytes]:
    """A document without text is one newline, unless it failed."""
    writer = MarkdownWriter(context.options.keep_headers)

    def encode(frame: Frame) -> bytes:
        lines = writer.add(frame)
        is_blank = isinstance(frame, Footer) and frame.status is not Status.FAILED and not writer.has_text
        return b"\n" if is_blank else lines.encode()

    return encode


def text(context: DocumentContext) -> Callable[[Frame], bytes]:
    writer = TextWriter(context.options.keep_headers)
    return lambda frame: writer.add(frame).encode()


def document_rows(context: DocumentContext) -> Callable[[Frame], list[DocumentRow]]:
    headers: list[Header] = []

    def encode(frame: Frame) -> list[DocumentRow]:
        if isinstance(frame, Header):
            headers.append(frame)
        return [document_row(headers[0], frame, context.columns)] if isinstance(frame, Footer) else []

    return encode


def page_rows(context: DocumentContext) -> Callable[[Frame], list[PageRow]]:
    def encode(page: Frame) -> list[PageRow]:
        if not isinstance(page, Page):
            return []
        keep_headers = context.options.keep_headers
        return [page_row(page, context.uri, page_text(page, keep_headers), page_markdown(page, keep_headers))]

    return encode


def cell_rows(context: DocumentContext) -> Callable[[Frame], list[CellRow]]:
    cells = CellLister()
    return lambda frame: cells.add(frame, context.uri) if isinstance(frame, Page) else cells.finish()


def figure_rows(context: DocumentContext) -> Callable[[Frame], list[images.FigureRow]]:
    assert context.source is not None
    return images.figure_rows(context.source, context.options)


def chunk_rows(context: DocumentContext) -> Callable[[Frame], list[Chunk]]:
    """The first chunks wait until the document's language is known."""
    chunker, sample, waiting = Chunker(sizes_for(context.options)), LanguageSample(), list[Chunk]()
    language = cache(sample.language)

    def encode(frame: Frame) -> list[Chunk]:
        waiting.extend(chunker.add(frame))
        if isinstance(frame, Page):
            sample.add(frame)
        if not (sample.is_complete or isinstance(frame, Footer)):
            return []
        code = frame.language if isinstance(frame, Footer) else language()
        ready, waiting[:] = [replace(chunk, language=code) for chunk in waiting], []
        return ready

    return encode
