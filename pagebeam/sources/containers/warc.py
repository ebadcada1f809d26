"""Web archives. A record is named by its offset, and is usually a gzip member of its own, which one request fetches."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from msgspec.structs import replace
from warcio.bufferedreaders import BufferedReader, ChunkedDataReader
from warcio.recordloader import ArcWarcRecordLoader
from zlib_ng import zlib_ng

from pagebeam.records.diagnostics import ExtractionError
from pagebeam.sources.addresses import masked
from pagebeam.sources.containers.container_file import ContainerFile
from pagebeam.sources.containers.index import Contents
from pagebeam.sources.containers.streams import (
    CHUNK,
    GZIP_MAGIC,
    ChunkFile,
    Chunks,
    Damage,
    as_damage,
    chunks_of,
    damage,
    find,
    measure,
)
from pagebeam.sources.source import Member

MAX_HEADER_BYTES = 1 << 20
ENCODINGS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "deflate"}
_PDF_START = re.compile(rb"[\s\0\xef\xbb\xbf]*%PDF-")
_LOADER = ArcWarcRecordLoader(verify_http=False, arc2warc=False)


def scan(file: ContainerFile, contents: Contents) -> Iterator[Member]:
    packed = file.open()
    start = packed.peek(5)  # If the first bytes are damaged, the file's name tells whether it is gzipped.
    is_gzip = start.startswith(GZIP_MAGIC) or (not start.startswith(b"WARC/") and ".gz" in file.source.uri.lower())
    offset: int | None = 0
    is_searching = False
    if not file.size:
        raise damage("it is empty")
    while offset is not None and offset < file.size:
        packed.seek(offset)
        try:
            with as_damage():
                yield from (_gzip_members if is_gzip else _plain_members)(file, packed)
            offset, is_searching = packed.tell(), False
        except Damage as error:
            if not is_searching:  # While searching past damage, bytes may only look like a record's start.
                contents.report(f"{error.message}, in the record at byte {offset:,}")
            offset, is_searching = find(packed, GZIP_MAGIC if is_gzip else b"WARC/1.", offset + 1), True


def unpack(file: ContainerFile, member: Member) -> tuple[Member, Chunks]:
    packed = file.open(member.offset or 0, member.length)
    is_gzip = packed.peek(3).startswith(GZIP_MAGIC)
    record = _Record(_inflated(packed) if is_gzip else packed)
    file.check_member(record.length, member.length)
    return replace(member, columns=record.columns), record.payload()


def stream(file: ContainerFile, offset: int) -> Iterator[Chunks]:
    """The records of a gzip member that has several, as when a whole archive was compressed at once."""
    inflated = _inflated(file.open(offset))
    while inflated.peek(1):
        record = _Record(inflated)
        yield record.payload()
        record.finish()


def _plain_members(file: ContainerFile, packed: io.BufferedReader) -> Iterator[Member]:
    offset = packed.tell()
    if member := _Record(packed).as_member(file):
        yield replace(member, name=str(offset), offset=offset, length=packed.tell() - offset)


def _gzip_members(file: ContainerFile, packed: io.BufferedReader) -> Iterator[Member]:
    offset, inflated, position = packed.tell(), _inflated(packed), 0
    while inflated.peek(1):
        member = _Record(inflated).as_member(file)
        if member and not position and not inflated.peek(1):
            yield replace(member, name=str(offset), offset=offset, length=packed.tell() - offset)
        elif member:
            yield replace(member, name=f"{offset}-{position}", offset=offset, position=position)
        position += 1


def _inflated(packed: io.BufferedReader) -> io.BufferedReader:
    """One gzip member. Once it has been read, `packed` is at the start of the next."""

    def chunks() -> Chunks:
        inflater = zlib_ng.decompressobj(16 + zlib_ng.MAX_WBITS)
        while not inflater.eof:
            data = inflater.unconsumed_tail or packed.read1(16 << 10)
            chunk = inflater.decompress(data, CHUNK)
            if not (data or chunk or inflater.eof):
                raise EOFError
            yield chunk
        packed.seek(-len(inflater.unused_data), io.SEEK_CUR)

    return io.BufferedReader(ChunkFile(chunks()))


class _HeaderLimit:
    """A stream that limits the size of headers, which warcio does not."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.read = stream.read
        self._stream = stream
        self.allowance = MAX_HEADER_BYTES

    def readline(self, length: int | None = None) -> bytes:
        line = self._stream.readline(min(length or self.allowance, self.allowance))
        self.allowance -= len(line)
        if not self.allowance:
            raise damage("a record's headers are larger than 1 MB")
        return line


class _Record:
    """The record that starts at a stream's position."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self._headers = _HeaderLimit(stream)
        line = self._headers.readline(64)
        if not line.startswith(b"WARC/"):
            raise damage("no WARC record starts there")
        self._record = record = _LOADER.parse_record_stream(self._headers, line, "warc")
        if not (record.rec_headers.get_header("Content-Length") or "").isdecimal():
            raise damage("a record does not tell its length")
        self.length: int = record.length
        self._status = record.http_headers.get_statuscode() if record.http_headers else "200"

    @property
    def columns(self) -> dict[str, str]:
        header = self._record.rec_headers.get_header
        is_part = header("WARC-Segment-Number") or (
            self._status == "206" and not _is_whole_range(self._http_header("Content-Range"))
        )
        columns = {
            "warc_url": masked(header("WARC-Target-URI") or ""),
            "warc_date": header("WARC-Date"),
            "warc_truncated": header("WARC-Truncated") or ("part" if is_part else ""),
        }
        return {name: value for name, value in columns.items() if value}

    def payload(self) -> Chunks:
        """What the server meant to send, without its HTTP encodings."""
        body: Any = self._record.raw_stream
        if "chunked" in self._http_header("Transfer-Encoding"):
            self._headers.allowance = MAX_HEADER_BYTES + self.length  # Each chunk starts with a line.
            body = ChunkedDataReader(body)
        if encoding := ENCODINGS.get(self._http_header("Content-Encoding")):
            body = BufferedReader(body, decomp_type=encoding)
        yield from chunks_of(body)
        with as_damage():
            self.finish()  # This is where gzip checks its CRC.

    def as_member(self, file: ContainerFile) -> Member | None:
        """Read to the next record, and describe this one if it holds a PDF. The caller adds its name and place."""
        member = None
        if self._record.rec_type in ("response", "resource") and self._status in ("200", "203", "206"):
            media_type = self._http_header("Content-Type") or (self._record.content_type or "").lower()
            try:
                file.check_member(self.length)
            except ExtractionError:  # It is too large. It is listed, so that reading it gives a failed document.
                member = Member("", size=self.length, crc=0, columns=self.columns) if "pdf" in media_type else None
            else:
                chunks = self.payload()
                first = next(chunks, b"")
                if _PDF_START.match(first) or (first and "/pdf" in media_type):
                    size, crc = measure(_within_total(chain([first], chunks), file))
                    member = Member("", size=size, crc=crc, columns=self.columns)
        self.finish()
        return member

    def finish(self) -> None:
        """Read on to the next record."""
        body = self._record.raw_stream
        while body.read(CHUNK):
            pass
        if body.limit:
            raise EOFError
        while (ahead := self._stream.peek(1)[:4]).startswith((b"\r", b"\n")):
            self._stream.read(len(ahead) - len(ahead.lstrip(b"\r\n")))

    def _http_header(self, name: str) -> str:
        headers = self._record.http_headers
        return str(headers.get_header(name, "")).lower() if headers else ""


def _is_whole_range(content_range: str) -> bool:
    match = re.fullmatch(r"bytes 0-(\d+)/(\d+)", content_range)
    return match is not None and int(match[1]) + 1 == int(match[2])


def _within_total(chunks: Chunks, file: ContainerFile) -> Chunks:
    size = 0
    for chunk in chunks:
        file.check_total(size := size + len(chunk))
        yield chunk
