"""Opening a PDF that is packed in another file. It is unpacked once on each machine that reads it."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO

from msgspec.structs import replace
from zlib_ng import zlib_ng

from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.containers import unpacked
from pagebeam.sources.containers.container_file import ContainerFile, check_member_size
from pagebeam.sources.containers.contents import format_of, locate
from pagebeam.sources.containers.cursor import container_of, streamed
from pagebeam.sources.containers.streams import ChunkFile, Chunks, as_damage, chunks_of, damage, decompressed
from pagebeam.sources.failures import changed
from pagebeam.sources.source import Member, Source


class MemberReader:
    """A Reader of an unpacked copy, which cannot change."""

    fetched = 0

    def __init__(self, source: Source, file: IO[bytes], path: str | None = None) -> None:
        self.source = replace(source, size=file.seek(0, io.SEEK_END))
        self.path = path
        self.warnings = source.known_faults
        self._file = file

    def read(self, offset: int, length: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(length)

    def download(self) -> None:
        """It is all here."""

    def check(self) -> None:
        """It was checked as it was unpacked."""

    def close(self) -> None:
        self._file.close()


def open_member(source: Source, options: Options) -> MemberReader:
    member = source.member
    if member and (member.offset is None or (source.version is None and member.crc is not None)):
        found = locate(source, options)
        if source.version not in (None, found.version):
            raise changed()
        source, member = found, found.member
    # A WARC record that a manifest names by its offset must be read once, to learn its URL and whether it is whole.
    is_known = source.version and not (member and member.crc is None and not member.columns)
    if is_known and not unpacked.needs_no_file(source):
        with suppress(FileNotFoundError):
            return MemberReader(source, open(path := unpacked.path_of(source), "rb"), path)
    if member:
        check_member_size(member.size, member.length or member.container_size or 0, options)
    with _packed(source, options) as (source, chunks, packed_size):
        if source.member and source.member.crc is not None:
            chunks = _verified(chunks, source.member)
        if member is None or member.name.lower().endswith(".gz"):
            with as_damage():
                chunks = chunks_of(decompressed(io.BufferedReader(ChunkFile(chunks))))
        chunks = _limited(chunks, packed_size, options)
        if unpacked.needs_no_file(source):
            return MemberReader(source, io.BytesIO(b"".join(chunks)))
        return MemberReader(source, unpacked.keep(path := unpacked.path_of(source), chunks), path)


def unpack_ahead(source: Source, options: Options) -> Source:
    """Leave a member ready for a reader in any process, and pin it to what is there now."""
    try:
        reader = open_member(source, options)
    except ExtractionError as error:
        if error.code is not Code.SOURCE_CHANGED:
            raise
        reader = open_member(replace(source, size=None, version=None), options)
    reader.close()
    return reader.source


@contextmanager
def _packed(source: Source, options: Options) -> Iterator[tuple[Source, Chunks, int]]:
    """The source, pinned; its bytes as its container gives them; and the room that they take there."""
    member = source.member
    if member and member.position is not None:
        with streamed(source, options) as chunks:
            yield source, chunks, member.container_size or 0
        return
    with closing(ContainerFile(container_of(source), options)) as file:
        if member is None:
            chunks = chunks_of(file.open(0, file.size))
        elif member.copy:
            chunks = file.stored_chunks(member)
        else:
            with as_damage():
                member, chunks = format_of(source.address).unpack(file, member)
        version = source.version if member and member.crc is not None else file.source.version
        packed_size = member.length if member and member.length else file.source.size or 0
        yield replace(source, version=version, member=member), chunks, packed_size


def _verified(chunks: Chunks, member: Member) -> Chunks:
    size = crc = 0
    for chunk in chunks:
        size, crc = size + len(chunk), zlib_ng.crc32(chunk, crc)
        if size > member.size:
            break
        yield chunk
    if (size, crc) != (member.size, member.crc):
        raise damage("this member does not match its checksum")


def _limited(chunks: Chunks, packed_size: int, options: Options) -> Chunks:
    size = 0
    for chunk in chunks:
        check_member_size(size := size + len(chunk), packed_size, options)
        yield chunk
