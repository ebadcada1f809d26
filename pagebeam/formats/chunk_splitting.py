"""Splits each section of a document into pieces that fit in a chunk."""

import re
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from pagebeam.formats.chunk_sizes import Characters
from pagebeam.formats.passages import Passage, Place
from pagebeam.records.page import BlockKind, Box, Row, Table

# Once a section has overflowed, some blocks end a piece by their text alone: one in about this many limits'
# worth. Packing starts afresh there, so an edit does not shift every later chunk of a long section.
ANCHOR_SPACING = 4
# A title misread as a long heading would otherwise be copied into every chunk below it.
MAX_PATH_CHARS = 300
_LONGEST_LEAD = 1 / 4  # Of the limit: a caption or a lead-in that moves on with what it introduces.
_SHORTEST_REST = 1 / 8  # Of the limit: what a long block's last cut leaves over.
# Where to cut a long block, best first. The stop of an initial, or of "Fig. 3", ends no sentence.
_PLACES = (r"\n", r"(?:(?<!\b[A-Z])[.!?][\"'’”)]?\s(?![a-z\d])|[。！？])", r"\s")
_FIRST_CUTS = [re.compile(place) for place in _PLACES]
_LAST_CUTS = [re.compile(f".*{place}", re.DOTALL) for place in _PLACES]


class Part(Struct, gc=False):
    """A block, or some of one."""

    kind: BlockKind
    text: str
    size: int
    places: list[Place]
    confidence: float = 1.0
    is_overlap: bool = False  # It repeats the end of the piece before.


class Piece(Struct, gc=False):
    """Some or all of a section, under the headings of `path`."""

    parts: list[Part]
    path: list[str]
    continues: bool  # Its section began in an earlier piece.


class Splitter:
    """Takes a document's passages in order. Each piece joins `pieces` when it is complete."""

    def __init__(self, sizes: Characters) -> None:
        self.pieces: list[Piece] = []
        self._sizes, self._limit = sizes, sizes.limit
        self._headings: list[tuple[int, str]] = []
        self._overflowed = False
        self._table_header = ""
        self._confidence = 1.0  # Of the passage being added.
        self._last: Part | None = None  # The end of the section's previous piece.

        self._parts: list[Part] = []
        self._room = sizes.limit
        self._has_body = False

    def add(self, passage: Passage, confidence: float) -> None:
        self._confidence = confidence
        if passage.kind is BlockKind.HEADING:
            self._open_section(passage.level or 1, passage.text)
            self._add_text(passage)
            self._has_body = False
        elif passage.table:
            self._add_table(passage.table, passage.places[0])
        else:
            size = self._add_text(passage)
            if self._overflowed and crc32(passage.text.encode()) % (ANCHOR_SPACING * self._limit) < size:
                self._overflow()

    def finish(self) -> None:
        """End the current piece."""
        if self._parts:
            self.pieces.append(Piece(self._parts, [title for _, title in self._headings], self._overflowed))
            self._parts, self._room, self._has_body = [], self._limit, False

    def _open_section(self, level: int, title: str) -> None:
        """A heading starts a piece, unless it follows another heading."""
        if self._has_body:
            self.finish()
        self._headings = [
            *(heading for heading in self._headings if heading[0] < level),
            (level, title[:MAX_PATH_CHARS]),
        ]
        self._overflowed, self._last = False, None

    def _add_text(self, passage: Passage) -> int:
        text, sizes = passage.text, self._sizes
        size = sizes.size(text)
        self._make_room(size)
        self._add_overlap(size)
        if size <= self._room:
            self._append(Part(passage.kind, text, size, passage.places))
            return size
        start, last_cut = 0, sizes.fitting_start(text, int(_SHORTEST_REST * self._limit))
        while start < len(text):
            self._add_overlap(size)
            end = max(sizes.fitting_end(text, start, self._room), start + 1)
            if end < len(text):
                cut = _last_cut(text, start, min(end, last_cut) if last_cut > start else end)
                end = (
                    cut if sizes.size(text[start:cut].rstrip()) <= self._room else end
                )  # Half a word may be more tokens.
            piece = text[start:end].rstrip()
            self._append(Part(passage.kind, piece, sizes.size(piece), passage.places_of(start, end)))
            if (start := end) < len(text):
                self._overflow()
        return size

    def _add_overlap(self, coming: int) -> None:
        """Open a piece with the end of the one before, but not so much that a block must be cut for it."""
        last, self._last, sizes = self._last, None, self._sizes
        room = sizes.overlap if coming > self._limit else min(sizes.overlap, self._limit - coming - sizes.block_gap)
        if last and room > 0 and not self._parts and last.kind is not BlockKind.TABLE:
            start = sizes.fitting_start(last.text, room)
            text = last.text[start and _first_cut(last.text, start) :].lstrip()
            self._append(replace(last, text=text, size=sizes.size(text), places=last.places[-1:], is_overlap=True))
            self._has_body = False

    def _add_table(self, table: Table, place: Place) -> None:
        """Add whole rows, under the header wherever it fits beside one."""
        rows, gap = [row for row in table.rows if row.cells], self._sizes.line_gap
        header_rows = min(table.header_rows, len(rows))
        rows[header_rows:] = [row for row in rows[header_rows:] if any(cell.text for cell in row.cells)]
        width = max([cell.col + cell.colspan for row in rows for cell in row.cells], default=0)
        lines = [_row_line(row, width) for row in rows]
        sizes = [self._sizes.size(line) + gap for line in lines]  # Each with the line break after it.
        if header_rows or not table.continued_from_prev:
            self._table_header = "".join([f"{line}\n" for line in lines[:header_rows]])
        header, header_size = self._table_header, self._sizes.size(self._table_header)
        self._make_room(sum(sizes) - gap + (0 if header_rows else header_size), is_table=True)

        start = 0
        while start < len(rows):
            repeats = start >= header_rows and header_size + sizes[start] - gap <= self._limit
            end, size = start, (header_size if repeats else 0) - gap
            while end < len(rows) and size + sizes[end] <= self._room:
                size, end = size + sizes[end], end + 1
            if self._parts and end < min(len(rows), max(start, header_rows) + 1):
                self._overflow()  # No room here for a row below the header.
                continue
            if end == start:
                size, end = size + sizes[end], end + 1
            where = place if end - start == len(rows) else replace(place, bbox=_rows_box(rows[start:end]))
            self._append(
                Part(BlockKind.TABLE, (header if repeats else "") + "\n".join(lines[start:end]), size, [where])
            )
            start = end

    def _make_room(self, size: int, is_table: bool = False) -> None:
        """Start a piece for a block that does not fit, unless it will be cut and this piece is half empty."""
        would_be_whole = size <= self._limit and self._has_body
        if size > self._room and (would_be_whole or self._room < self._limit // 2):
            lead = self._take_lead(size, is_table)
            self._overflow()
            if lead:
                self._parts, self._last = [lead], None
                self._room -= lead.size + self._sizes.block_gap

    def _take_lead(self, coming: int, is_table: bool) -> Part | None:
        """Take back the piece's last block, if it ends in a colon or is the caption of the coming table."""
        if len(self._parts) < 2 or self._parts[-2].kind is BlockKind.HEADING or self._parts[-2].is_overlap:
            return None
        last = self._parts[-1]
        leads = last.text[-1] in ":：" or (is_table and last.kind is BlockKind.CAPTION)
        would_cut = self._limit - last.size - self._sizes.block_gap < coming <= self._limit
        return self._parts.pop() if leads and last.size < _LONGEST_LEAD * self._limit and not would_cut else None

    def _append(self, part: Part) -> None:
        if part.text.strip():
            self._parts.append(part if part.is_overlap else replace(part, confidence=self._confidence))
            self._room -= part.size + self._sizes.block_gap
            self._has_body = True

    def _overflow(self) -> None:
        if self._parts:
            self._last = self._parts[-1] if self._has_body else None
            self.finish()
            self._overflowed = True
            if self._last and self._headings and self._headings[-1][1].endswith((":", "：")):
                self._headings.pop()  # Such a label names the few lines under it, and nothing marks where they end.


def _last_cut(text: str, start: int, stop: int) -> int:
    """The best place to cut in the second half of this stretch."""
    for pattern in _LAST_CUTS:
        if match := pattern.match(text, (start + stop) // 2, stop):
            return match.end()
    return stop


def _first_cut(text: str, start: int) -> int:
    """The best place to cut in the first half of the text from there."""
    for pattern in _FIRST_CUTS:
        if match := pattern.search(text, max(0, start - 2), (start + len(text)) // 2):
            return max(start, match.end())
    return start


def _row_line(row: Row, width: int) -> str:
    texts = [""] * width
    for cell in row.cells:
        texts[cell.col] = cell.text.replace("\n", " ").replace("|", "\\|")
    return f"| {' | '.join(texts)} |"


def _rows_box(rows: list[Row]) -> Box:
    x0s, y0s, x1s, y1s = zip(*[cell.bbox for row in rows for cell in row.cells], strict=True)
    return min(x0s), min(y0s), max(x1s), max(y1s)
