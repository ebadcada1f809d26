"""Each dataset's way from one document's frames to its bytes or rows. Nothing here imports pyarrow."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import msgspec

from pagebeam.formats.cells import CellLister, CellRow
from pagebeam.formats.chunks import Chunk, Chunker
from pagebeam.formats.markdown import MarkdownWriter, page_markdown
from pagebeam.formats.rows import DocumentRow, PageRow, document_row, page_row
from pagebeam.formats.text import TextWriter, page_text
from pagebeam.records.document import Status
from pagebeam.records.frames import Footer, Frame, Header, Page
from pagebeam.records.options import Options

_JSON = msgspec.json.Encoder()


class RenderedFrame(NamedTuple):
    """A frame, and the header of its document."""

    frame: Frame
    header: Header


def rendered(frames: Iterable[Frame], options: Options) -> Iterator[RenderedFrame]:
    for frame in frames:
        if isinstance(frame, Header):
            header = frame
        yield RenderedFrame(frame, header)


def ndjson(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], bytes]:
    return lambda each: _JSON.encode_lines((each.frame,))


def markdown(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], bytes]:
    """A document without text is one newline, unless it failed."""
    writer = MarkdownWriter(options.keep_headers)

    def encode(each: RenderedFrame) -> bytes:
        lines = writer.add(each.frame)
        is_blank = isinstance(each.frame, Footer) and each.frame.status is not Status.FAILED and not writer.has_text
        return b"\n" if is_blank else lines.encode()

    return encode


def text(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], bytes]:
    writer = TextWriter(options.keep_headers)
    return lambda each: writer.add(each.frame).encode()


def document_rows(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], list[DocumentRow]]:
    return lambda each: [document_row(each.header, each.frame, columns)] if isinstance(each.frame, Footer) else []


def page_rows(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], list[PageRow]]:
    def encode(each: RenderedFrame) -> list[PageRow]:
        page, keep_headers = each.frame, options.keep_headers
        if not isinstance(page, Page):
            return []
        return [
            page_row(page, each.header.source.uri, page_text(page, keep_headers), page_markdown(page, keep_headers))
        ]

    return encode


def cell_rows(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], list[CellRow]]:
    cells = CellLister()
    return lambda each: cells.add(each.frame, each.header.source.uri) if isinstance(each.frame, Page) else []


def chunk_rows(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], list[Chunk]]:
    chunker = Chunker(options.chunk_chars)
    return lambda each: chunker.add(each.frame)
