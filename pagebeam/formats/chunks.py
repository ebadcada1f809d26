"""Retrieval chunks: a document's body as plain text under a limit, in whole sections where they are small."""

import re
from collections import Counter
from hashlib import blake2b

from msgspec import Struct

from pagebeam.formats.chunk_junk import SHORT, is_junk, tidied
from pagebeam.formats.chunk_sizes import Characters
from pagebeam.formats.chunk_splitting import MAX_PATH_CHARS, Part, Piece, Splitter
from pagebeam.formats.passages import PassageReader
from pagebeam.records.frames import Footer, Frame, Header, Page
from pagebeam.records.page import BlockKind, Box

BLOCK_GAP = "\n\n"
ID_BYTES = 16
_SMALL = 1 / 4  # Of the limit. A smaller section joins its neighbour under the same heading.
_TINY = 1 / 10  # A smaller piece joins whatever follows it.
_FILE_NAME = re.compile(r"\.[A-Za-z]{3,4}$|^\S*$")  # What programs put where the title belongs.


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
    kinds: list[BlockKind] = []
    title: str | None = None
    confidence: float | None = None


class Chunker:
    """Takes one document's frames in order, and gives each chunk once it is known that nothing will join it."""

    def __init__(self, sizes: Characters) -> None:
        self._sizes = sizes
        self._reader, self._splitter = PassageReader(), Splitter(sizes)
        self._document_id = self._uri = ""
        self._title: str | None = None
        self._occurrences: Counter[bytes] = Counter()
        self._confidences: dict[tuple[int, Box], float] = {}  # Of blocks that the reader has yet to give.
        self._ordinal = 0
        self._held: Piece | None = None

    def add(self, frame: Frame) -> list[Chunk]:
        """The chunks that this frame completes."""
        if isinstance(frame, Header):
            self._document_id, self._uri, self._title = frame.document_id, frame.source.uri, frame.metadata.title
        elif isinstance(frame, Page):
            self._title = self._title if frame.page_index else _title(self._title, frame)
            unsure = [block for block in frame.blocks if block.confidence < 1]
            self._confidences |= {(frame.page_number, block.bbox): block.confidence for block in unsure}
        for passage in self._reader.add(frame):
            confidences = [self._confidences.pop((place.page_number, place.bbox), 1.0) for place in passage.places]
            self._splitter.add(tidied(passage), min(confidences))
        if isinstance(frame, Footer):
            self._splitter.finish()
        complete = []
        for piece in self._splitter.pieces:
            if not (self._held and self._joins(self._held, piece)):
                complete.append(self._held)
                self._held = piece
        self._splitter.pieces.clear()
        if isinstance(frame, Footer):
            complete.append(self._held)
        return [self._chunk(piece) for piece in complete if piece and not is_junk(piece.parts)]

    def _joins(self, held: Piece, piece: Piece) -> bool:
        """Add the piece to the one before it, if either is small and both fit."""
        limit, parts = self._sizes.limit, [part for part in piece.parts if not part.is_overlap]
        before, after = self._size(held.parts), self._size(parts)
        shared = [title for depth, title in enumerate(held.path, 1) if held.path[:depth] == piece.path[:depth]]
        # The rest of a section is named by its path alone, which joining another section would shorten.
        are_kin = len(shared) >= len(held.path) - 1 and (shared == held.path or not held.continues)
        if not shared and (held.path or piece.path) and _length(parts) >= SHORT:
            are_kin = False  # No heading would be left to name them.
        is_tiny = before < _TINY * limit or _length(held.parts) < SHORT
        if not (is_tiny or (are_kin and min(before, after) < _SMALL * limit)):
            return False
        if before + self._sizes.block_gap + after > limit:
            if piece.continues and after < _TINY * limit:
                self._pass_on(held, piece, parts)
            return False
        if (is_tiny and 2 * before < after) or (not shared and before < after):  # The path of most of the text.
            held.path, held.continues = piece.path, False
        elif shared:
            held.path = shared
        held.parts += parts
        return True

    def _pass_on(self, held: Piece, piece: Piece, parts: list[Part]) -> None:
        """Give the scrap that ends a section the block before it."""
        last = held.parts[-1]
        can_spare = (
            self._size(held.parts[:-1]) > _SMALL * self._sizes.limit and held.parts[-2].kind is not BlockKind.HEADING
        )
        if can_spare and self._size([last, *parts]) <= self._sizes.limit:
            piece.parts = [held.parts.pop(), *parts]

    def _size(self, parts: list[Part]) -> int:
        return sum([part.size for part in parts]) + self._sizes.block_gap * (len(parts) - 1)

    def _chunk(self, piece: Piece) -> Chunk:
        text = BLOCK_GAP.join([part.text for part in piece.parts])
        places = [place for part in piece.parts for place in part.places]
        self._ordinal += 1
        return Chunk(
            document_id=self._document_id,
            uri=self._uri,
            chunk_id=self._next_id(text),
            ordinal=self._ordinal - 1,
            text=text,
            heading_path=piece.path,
            pages=sorted({place.page_number for place in places}),
            boxes=[PageBox(place.page_number, place.bbox) for place in places],
            kinds=list(dict.fromkeys([part.kind for part in piece.parts])),
            title=self._title,
            confidence=min([part.confidence for part in piece.parts]),
        )

    def _next_id(self, text: str) -> str:
        """A hash of the document, the text, and how often the document has had this text before."""
        digest = blake2b(f"{self._document_id}\n{text}".encode(), digest_size=ID_BYTES).digest()
        self._occurrences[digest] += 1
        return blake2b(b"%b%d" % (digest, self._occurrences[digest]), digest_size=ID_BYTES).hexdigest()


def _length(parts: list[Part]) -> int:
    return sum([len(part.text) for part in parts])


def _title(stated: str | None, first: Page) -> str | None:
    """The metadata's title, unless that looks like a file's name and the first page has a top heading."""
    headings = (block.text for block in first.blocks if block.kind is BlockKind.HEADING and block.level == 1)
    title = stated if stated and not _FILE_NAME.search(stated) else next(headings, stated)
    return title[:MAX_PATH_CHARS] if title else None
