"""Each dataset's way from one document's frames to its bytes or rows. Nothing here imports pyarrow."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, repeat

import msgspec

from pagebeam.formats.cells import CellLister, CellRow
from pagebeam.formats.chunks import Chunk, Chunker
from pagebeam.formats.markdown import page_markdown
from pagebeam.formats.rows import DocumentRow, PageRow, document_row, page_row
from pagebeam.formats.text import page_text
from pagebeam.records.document import Status
from pagebeam.records.frames import Footer, Frame, Header, Page
from pagebeam.records.options import Options

_JSON = msgspec.json.Encoder()


class RenderedFrame:
    """A frame with the renderings that several datasets share, each made when first asked for."""

    def __init__(self, frame: Frame, header: Header, keep_headers: bool) -> None:
        self.frame = frame
        self.header = header
        self._keep_headers = keep_headers

    @cached_property
    def markdown(self) -> str:
        return page_markdown(self.frame, self._keep_headers) if isinstance(self.frame, Page) else ""

    @cached_property
    def text(self) -> str:
        return page_text(self.frame, self._keep_headers) if isinstance(self.frame, Page) else ""


def rendered(frames: Iterable[Frame], options: Options) -> Iterator[RenderedFrame]:
    for frame in frames:
        if isinstance(frame, Header):
            header = frame
        yield RenderedFrame(frame, header, options.keep_headers)


def ndjson(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], bytes]:
    return lambda each: _JSON.encode_lines((each.frame,))


def markdown(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], bytes]:
    """Pages with a blank line between them. A document without text is one newline, unless it failed."""
    started = False

    def encode(each: RenderedFrame) -> bytes:
        nonlocal started
        if each.markdown:
            gap, started = "\n" * started, True
            return f"{gap}{each.markdown}\n".encode()
        return b"\n" * (isinstance(each.frame, Footer) and each.frame.status is not Status.FAILED and not started)

    return encode


def text(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], bytes]:
    """Pages with a form feed between them, blank ones too, so that form feeds count pages."""
    gaps = chain([""], repeat("\f"))
    return lambda each: f"{next(gaps)}{each.text}\n".encode() if isinstance(each.frame, Page) else b""


def document_rows(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], list[DocumentRow]]:
    return lambda each: [document_row(each.header, each.frame, columns)] if isinstance(each.frame, Footer) else []


def page_rows(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], list[PageRow]]:
    return lambda each: (
        [page_row(each.frame, each.header.source.uri, each.text, each.markdown)] if isinstance(each.frame, Page) else []
    )


def cell_rows(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], list[CellRow]]:
    cells = CellLister()
    return lambda each: cells.add(each.frame, each.header.source.uri) if isinstance(each.frame, Page) else []


def chunk_rows(options: Options, columns: dict[str, str]) -> Callable[[RenderedFrame], list[Chunk]]:
    chunker = Chunker(options.chunk_chars)
    return lambda each: chunker.add(each.frame)
