"""Retrieval chunks: a document's body as pieces of plain text under a limit, each within one section."""

import re
from collections import Counter
from hashlib import blake2b
from zlib import crc32

from msgspec import Struct

from pagebeam.formats.passages import Passage, PassageReader
from pagebeam.records.frames import Footer, Frame, Header
from pagebeam.records.page import BlockKind, Box, Row, Table

BLOCK_GAP = "\n\n"
ID_BYTES = 16
# Once a section has overflowed, some blocks end a chunk by their text alone: one in about this many limits'
# worth. Packing starts afresh there, so an edit does not shift every later chunk of a long section.
ANCHOR_SPACING = 4
# A title misread as a long heading would otherwise be copied into every chunk below it.
MAX_PATH_CHARS = 300
# Where to cut a long block, best first. Each matches up to the last such place.
_CUTS = [re.compile(f".*{place}", re.DOTALL) for place in (r"\n", r"(?:[.!?][\"'’”)]?\s|[。！？])", r"\s")]


class PageBox(Struct, gc=False):
    """Where a chunk's text stands."""

    page_number: int
    bbox: Box


class Chunk(Struct, gc=False):
    """`pages` are numbers from 1, as a citation gives them."""

    document_id: str
    uri: str
    chunk_id: str
    ordinal: int
    text: str
    heading_path: list[str]
    pages: list[int]
    boxes: list[PageBox]
    language: str | None = None


class Chunker:
    """Takes one document's frames in order, and gives each chunk as soon as it is complete."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._reader = PassageReader()
        self._document_id = self._uri = ""
        self._occurrences: Counter[bytes] = Counter()
        self._ordinal = 0
        self._complete: list[Chunk] = []

        self._headings: list[tuple[int, str]] = []
        self._overflowed = False
        self._table_header = ""

        self._texts: list[str] = []
        self._boxes: list[PageBox] = []
        self._room = limit
        self._has_body = False

    def add(self, frame: Frame) -> list[Chunk]:
        """The chunks that this frame completes."""
        if isinstance(frame, Header):
            self._document_id, self._uri = frame.document_id, frame.source.uri
        for passage in self._reader.add(frame):
            self._add_passage(passage)
        if isinstance(frame, Footer):
            self._finish_chunk()
        complete, self._complete = self._complete, []
        return complete

    def _add_passage(self, passage: Passage) -> None:
        if passage.kind is BlockKind.HEADING:
            self._open_section(passage.level or 1, passage.text)
            self._add_text(passage)
            self._has_body = False
        elif passage.table:
            self._add_table(passage.table, PageBox(passage.places[0].page_number, passage.places[0].bbox))
        else:
            self._add_text(passage)
            if self._overflowed and self._is_anchor(passage.text):
                self._finish_chunk()

    def _is_anchor(self, text: str) -> bool:
        return crc32(text.encode()) % (ANCHOR_SPACING * self._limit) < len(text)

    def _open_section(self, level: int, title: str) -> None:
        """A heading starts a chunk, unless it stands directly under its parent."""
        outer = [heading for heading in self._headings if heading[0] < level]
        if self._has_body or len(outer) < len(self._headings):
            self._finish_chunk()
        self._headings = [*outer, (level, title[:MAX_PATH_CHARS])]
        self._overflowed = False

    def _add_text(self, passage: Passage) -> None:
        text = passage.text
        self._make_room(len(text))
        start = 0
        while len(text) - start > self._room:
            end = _cut(text, start, start + self._room)
            self._append(text[start:end].rstrip(), _boxes(passage, start, end))
            self._overflow()
            start = end
        self._append(text[start:], _boxes(passage, start, len(text)))

    def _add_table(self, table: Table, place: PageBox) -> None:
        """Add whole rows, under the header wherever it fits beside one."""
        rows = [row for row in table.rows if row.cells]
        width = max([cell.col + cell.colspan for row in rows for cell in row.cells], default=0)
        lines = [_row_line(row, width) for row in rows]
        header_rows = min(table.header_rows, len(rows))
        if header_rows or not table.continued_from_prev:
            self._table_header = "".join([f"{line}\n" for line in lines[:header_rows]])
        header = self._table_header
        self._make_room(sum(map(len, lines)) + len(lines) - 1 + (0 if header_rows else len(header)))

        start = 0
        while start < len(rows):
            repeats = start >= header_rows and len(header) + len(lines[start]) <= self._limit
            opening = header if repeats else ""
            end = start + _lines_that_fit(lines, start, self._room - len(opening))
            if self._texts and end < min(len(rows), max(start, header_rows) + 1):
                self._overflow()  # No room here for a row below the header.
                continue
            end = max(end, start + 1)
            bbox = place.bbox if end - start == len(rows) else _rows_box(rows[start:end])
            self._append(opening + "\n".join(lines[start:end]), [PageBox(place.page_number, bbox)])
            start = end

    def _make_room(self, length: int) -> None:
        """Start a chunk for a block that does not fit, unless it will be cut and this chunk is half empty."""
        would_be_whole = length <= self._limit and self._has_body
        if length > self._room and (would_be_whole or self._room < self._limit // 2):
            self._overflow()

    def _append(self, text: str, boxes: list[PageBox]) -> None:
        if text.strip():
            self._texts.append(text)
            self._boxes += boxes
            self._room -= len(text) + len(BLOCK_GAP)
            self._has_body = True

    def _overflow(self) -> None:
        self._finish_chunk()
        self._overflowed = True

    def _finish_chunk(self) -> None:
        if not self._texts:
            return
        text = BLOCK_GAP.join(self._texts)
        path = [title for _, title in self._headings]
        pages = sorted({box.page_number for box in self._boxes})
        chunk_id = self._next_id(text)
        chunk = Chunk(self._document_id, self._uri, chunk_id, self._ordinal, text, path, pages, self._boxes)
        self._complete.append(chunk)
        self._ordinal += 1
        self._texts, self._boxes, self._room, self._has_body = [], [], self._limit, False

    def _next_id(self, text: str) -> str:
        """A hash of the document, the text, and how often the document has had this text before."""
        digest = blake2b(f"{self._document_id}\n{text}".encode(), digest_size=ID_BYTES).digest()
        self._occurrences[digest] += 1
        return blake2b(b"%b%d" % (digest, self._occurrences[digest]), digest_size=ID_BYTES).hexdigest()


def _boxes(passage: Passage, start: int, end: int) -> list[PageBox]:
    return [PageBox(place.page_number, place.bbox) for place in passage.places_of(start, end)]


def _cut(text: str, start: int, stop: int) -> int:
    """The best place to cut in the second half of this stretch."""
    for pattern in _CUTS:
        if match := pattern.match(text, (start + stop) // 2, stop):
            return match.end()
    return stop


def _lines_that_fit(lines: list[str], start: int, room: int) -> int:
    end = start
    while end < len(lines) and len(lines[end]) <= room:
        room -= len(lines[end]) + 1
        end += 1
    return end - start


def _row_line(row: Row, width: int) -> str:
    texts = [""] * width
    for cell in row.cells:
        texts[cell.col] = cell.text.replace("\n", " ").replace("|", "\\|")
    return f"| {' | '.join(texts)} |"


def _rows_box(rows: list[Row]) -> Box:
    x0s, y0s, x1s, y1s = zip(*[cell.bbox for row in rows for cell in row.cells], strict=True)
    return min(x0s), min(y0s), max(x1s), max(y1s)
