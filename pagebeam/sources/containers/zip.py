"""Zip archives. The directory at the end tells each member's place and checksum, so listing unpacks nothing."""

import bz2
import io
import struct
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.sources.containers.container_file import ContainerFile
from pagebeam.sources.containers.index import Contents
from pagebeam.sources.containers.streams import CHUNK, Chunks, Damage, as_damage, chunks_of, damage, find
from pagebeam.sources.source import Member

HEADER_MARK, DESCRIPTOR_MARK = b"PK\3\4", b"PK\7\x08"
HEADER = struct.Struct("<4s2xHH4xLLLHH")  # Before each member: mark, flags, method, CRC, and four sizes.
ENCRYPTED, SIZES_FOLLOW, UTF8 = 0x1, 0x8, 0x800
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
LZMA_CHUNK = 4096  # zipfile inflates all the LZMA that it reads at once.


def scan(file: ContainerFile, contents: Contents) -> Iterator[Member]:
    for info, end in _entries(file, contents):
        name = info.filename
        if not info.flag_bits & UTF8:  # macOS and Linux write UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = name.replace("\\", "/")
        if not name.endswith("/") and contents.takes(name):
            method, crc = (None, 0) if info.flag_bits & ENCRYPTED else (info.compress_type, info.CRC)
            # No member may reach into the next: that is how a small file unpacks to petabytes.
            length = max(end - info.header_offset, 1)
            yield Member(name, info.header_offset, length, method=method, size=info.file_size, crc=crc)


def unpack(file: ContainerFile, member: Member) -> tuple[Member, Chunks]:
    if member.method is None:
        raise ExtractionError(Code.ENCRYPTION_UNSUPPORTED, "The zip archive is encrypted", "Unpack it first.")
    if member.method not in METHODS:
        message = f"The zip archive has compression method {member.method}, which cannot be read"
        raise ExtractionError(Code.SOURCE_UNREADABLE, message, "Unpack it first.")
    packed = file.open(member.offset or 0, member.length)
    _read_header(packed)
    if member.method == zipfile.ZIP_BZIP2:  # Unlike zipfile, this inflates no more than is asked for.
        return member, chunks_of(bz2.BZ2File(packed))
    info = zipfile.ZipInfo()
    info.compress_type, info.compress_size, info.file_size = member.method, member.length, member.size
    info.compress_size -= packed.tell() - (member.offset or 0)
    step = LZMA_CHUNK if member.method == zipfile.ZIP_LZMA else CHUNK
    return member, chunks_of(zipfile.ZipExtFile(packed, "r", info), step)


def _entries(file: ContainerFile, contents: Contents) -> Iterator[tuple[zipfile.ZipInfo, int]]:
    """Each entry, and where its bytes end."""
    try:
        with as_damage(), zipfile.ZipFile(file.open_unbuffered()) as archive:
            infos, end = sorted(archive.infolist(), key=lambda info: info.header_offset), archive.start_dir
        start = infos[0].header_offset if infos else end
        if start < 0 or (start and file.read(0, 4) == HEADER_MARK):  # zipfile found the directory of an inner archive.
            raise damage("its directory does not fit it")
    except Damage:
        if file.read(0, 4) != HEADER_MARK:
            raise damage("it is not a zip archive") from None
        contents.report("The zip archive's directory is missing or damaged, so members may be missing")
        yield from _salvaged(file.open())
        return
    for info, following in pairwise([*infos, None]):
        assert info
        yield info, following.header_offset if following else end


def _salvaged(file: io.BufferedReader) -> Iterator[tuple[zipfile.ZipInfo, int]]:
    """The entries that are whole, by the header before each."""
    end = 0
    while (start := find(file, HEADER_MARK, end)) is not None:
        file.seek(start)
        info = _read_header(file)
        info.header_offset, end = start, file.tell() + info.compress_size
        if info.flag_bits & SIZES_FOLLOW:
            end = _read_descriptor(file, info)
        file.seek(end - 1)
        if not file.read(1):
            raise EOFError
        yield info, end


def _read_header(file: io.BufferedReader) -> zipfile.ZipInfo:
    header = file.read(HEADER.size)
    if len(header) < HEADER.size or not header.startswith(HEADER_MARK):
        raise damage("a member's header is missing")
    _, flags, method, crc, packed, size, name_length, extra_length = HEADER.unpack(header)
    info = zipfile.ZipInfo(file.read(name_length).decode("utf-8" if flags & UTF8 else "cp437", "replace"))
    info.extra = file.read(extra_length)
    if packed == size == 0xFFFFFFFF and (zip64 := info.extra.find(b"\1\0\x10\0")) >= 0:
        size, packed = struct.unpack_from("<QQ", info.extra, zip64 + 4)
    info.flag_bits, info.compress_type, info.CRC, info.compress_size, info.file_size = flags, method, crc, packed, size
    return info


def _read_descriptor(file: io.BufferedReader, info: zipfile.ZipInfo) -> int:
    """Find the sizes that a streaming writer put after a member's bytes, and return where those bytes end."""
    start = after = file.tell()
    while (end := find(file, DESCRIPTOR_MARK, after)) is not None:
        file.seek(end + 4)
        info.CRC, packed, size, zip64_size = struct.unpack("<4L", file.read(16).ljust(16, b"\0"))
        if packed == end - start:
            info.file_size = size or (zip64_size if packed > 2 else 0)
            return end
        after = end + 1
    raise EOFError
