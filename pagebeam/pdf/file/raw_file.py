"""The bytes of a PDF, from its `%PDF` header on, which is where its offsets count from."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from pagebeam.inputs.reader import Reader
from pagebeam.pdf.file.syntax import DamageError, Parser
from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.sources.addresses import is_local

HELD_BYTES = 8 << 20  # A local file up to this size is read once and held, which spares a call for each object.
MAX_FILE_BYTES = 4000 << 20  # PDFium reads the offsets in a cross-reference stream as 32 bits.
MAX_OBJECT_BYTES = 64 << 20  # Apart from its stream; a page tree of a million pages takes a sixth of this.
USUAL_OBJECT_BYTES = 1024
HEAD_BYTES = 1024  # The header belongs in these.
MAX_JUNK_BYTES = 1 << 20  # Mail and HTTP headers, or a server's warnings, can come before it.
SEARCH_BYTES = 1 << 18

_HEADER = re.compile(rb"%PDF-(\d\.\d)?")
_CONTAINERS = {  # These may hold a PDF's bytes without being one.
    rb"PK\x03\x04": "a ZIP archive or an Office document",
    rb"\x1f\x8b": "a gzip archive",
    rb"\xd0\xcf\x11\xe0": "an Office document or an Outlook message",
    rb".{257}ustar": "a tar archive",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "a compressed archive",
    rb"\s*WARC/\d": "a web archive (WARC)",
    rb"PAR1": "a Parquet file",
}
_OTHER_KINDS = {
    rb"\Z": "empty",
    rb"[\s\0]+\Z": "only blank bytes",
    rb"version https://git-lfs": "a Git LFS pointer",
    rb"(?i).*<(?:!doctype html|html|head|body)\b": "an HTML page",
    rb"(?:\xef\xbb\xbf)?\s*<": "an XML document",
    rb'\s*[\[{]\s*["{]': "a JSON document",
    rb"\x89PNG": "a PNG image",
    rb"\xff\xd8\xff": "a JPEG image",
    rb"II\*\0|MM\0\*": "a TIFF image",
    rb"GIF8": "a GIF image",
    rb"%!": "a PostScript program",
    rb"\{\\rtf": "an RTF document",
    rb"JVBERi0": "a PDF in Base64",
    rb"[^\0-\x08\x0e-\x1f]+\Z": "plain text",
}

T = TypeVar("T")


class RawFile:
    """Raises NOT_A_PDF, saying what the file is instead."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.is_remote = not is_local(reader.source.address)
        self._start, self.version = _find_header(reader)
        self.size = (reader.source.size or 0) - self._start
        if self.size > MAX_FILE_BYTES:
            message = f"The file is larger than {MAX_FILE_BYTES >> 20} MB"
            raise ExtractionError(Code.LIMIT_EXCEEDED, message, "Split it into smaller files.")
        is_here = not self.is_remote or reader.path
        self.held = reader.read(self._start, self.size) if is_here and self.size <= HELD_BYTES else None

    def read(self, offset: int, length: int) -> bytes:
        if self.held is not None:
            return self.held[offset : offset + length]
        length = min(length, self.size - offset)
        return self._reader.read(self._start + offset, length) if length > 0 else b""

    def parse(self, offset: int, read: Callable[[Parser], T], usual: int, most: int) -> T:
        """What `read` makes of the bytes at an offset: of `usual` bytes first, and of more until they suffice."""
        length = most if self.held is not None else min(usual, most)
        while True:
            try:
                if self.held is not None:
                    return read(Parser(self.held, offset, offset + length))
                return read(Parser(self.read(offset, length), 0, length, offset))
            except EOFError:
                if length >= min(most, self.size - offset):
                    raise DamageError("is cut short") from None
                length = min(length * 4, most)

    def find_all(self, word: bytes, start: int = 0) -> Iterator[int]:
        for offset in range(start, self.size, SEARCH_BYTES):
            chunk = self.read(offset, SEARCH_BYTES + len(word) - 1)
            yield from (offset + match.start() for match in re.finditer(word, chunk))


def _find_header(reader: Reader) -> tuple[int, str | None]:
    head = reader.read(0, HEAD_BYTES)
    container = None if head.startswith(b"%PDF-") else _kind(head, _CONTAINERS)
    if not container and (header := _HEADER.search(head) or _HEADER.search(reader.read(0, MAX_JUNK_BYTES))):
        return header.start(), header[1].decode() if header[1] else None
    kind = container or _kind(head, _OTHER_KINDS)
    message = f"The file is {kind}, not a PDF" if kind else "The file has no %PDF header, so it is not a PDF"
    hint = "Check what was saved under this name, and fetch it again."
    if kind == "plain text":
        hint += " A list of PDFs goes in --manifest."
    elif container:
        hint += " `pagebeam run` reads the PDFs in a container with its usual suffix. CONTAINER!/NAME is one of them."
    raise ExtractionError(Code.NOT_A_PDF, message, hint)


def _kind(head: bytes, kinds: dict[bytes, str]) -> str | None:
    return next((kind for pattern, kind in kinds.items() if re.match(pattern, head, re.DOTALL)), None)
