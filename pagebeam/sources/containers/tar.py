"""Tar archives. A member of a plain one is a range of its bytes; a compressed one is a single stream."""

import tarfile
from collections.abc import Iterator
from typing import Any

from pagebeam.sources.containers.container_file import ContainerFile
from pagebeam.sources.containers.index import Contents
from pagebeam.sources.containers.streams import CHUNK, Chunks, chunks_of, damage, decompressed, measure
from pagebeam.sources.source import Member

BLOCK = tarfile.BLOCKSIZE


def scan(file: ContainerFile, contents: Contents) -> Iterator[Member]:
    tar_bytes = _ForwardFile(file)
    for position, (info, chunks) in enumerate(_files(tar_bytes, contents)):
        if contents.takes(info.name):
            file.check_total(tar_bytes.tell() + info.size)  # A sparse file is longer than its bytes.
            size, crc = measure(chunks)
            if tar_bytes.is_compressed or info.issparse():
                yield Member(info.name, 0, position=position, size=size, crc=crc)
            else:
                yield Member(info.name, info.offset_data, size, size=size, crc=crc)


def unpack(file: ContainerFile, member: Member) -> tuple[Member, Chunks]:
    return member, file.stored_chunks(member)


def stream(file: ContainerFile, offset: int) -> Iterator[Chunks]:
    return (chunks for _, chunks in _files(_ForwardFile(file), Contents()))


class _ForwardFile:
    """An archive's bytes, for tarfile. It only goes forward, except that it can give its latest read again."""

    def __init__(self, file: ContainerFile) -> None:
        self._file = file
        self._stream = decompressed(packed := file.open())
        self.is_compressed = self._stream is not packed
        self.latest: bytes = b""
        self._again = b""
        self._position = 0

    def tell(self) -> int:
        return self._position

    def read(self, size: int) -> bytes:
        if size > 4 * CHUNK:  # tarfile reads a long name whole.
            raise damage("a header is larger than 1 MB")
        again, self._again = self._again[:size], self._again[size:]
        data: bytes = again + self._stream.read(size - len(again))
        self.latest = data
        self._position += len(data)
        self._file.check_total(self._position)
        return data

    def seek(self, position: int) -> None:
        if position < self._position:
            raise damage("a header points backwards")
        while position > self._position:
            if not self.read(min(position - self._position, CHUNK)):
                raise EOFError

    def step_back(self, count: int) -> None:
        self._again = self.latest[len(self.latest) - count :] + self._again
        self._position -= count

    def find_header(self) -> tuple[bool, bool]:
        """Go to the next header. Returns whether there is one, and whether all before it was padding."""
        is_padding = True
        while data := self.read(32 * BLOCK):
            starts = (at for at in range(0, len(data), BLOCK) if data.startswith(b"ustar", at + 257))
            start = next(starts, len(data))
            is_padding = is_padding and not data[:start].strip(b"\0")
            if start < len(data):
                self.step_back(len(data) - start)
                return True, is_padding
        return False, is_padding


def _files(tar_bytes: _ForwardFile, contents: Contents) -> Iterator[tuple[tarfile.TarInfo, Chunks]]:
    """The regular files. tarfile raises nothing at a bad header or an early end, so its last block is checked here."""
    more = True
    while more:
        try:
            archive: Any = tarfile.TarFile(fileobj=tar_bytes, encoding="utf-8", errors="backslashreplace")  # type: ignore[arg-type]
            while info := archive.next():
                archive.members.clear()  # It would keep them all.
                if info.isreg():
                    yield info, _data(archive, info)
                elif info.issym() or info.islnk():
                    contents.links += 1
            is_sound = tar_bytes.latest == bytes(BLOCK)
        except tarfile.ReadError:
            is_sound = False
        end = tar_bytes.tell()
        if not is_sound:
            contents.report(f"The tar archive is damaged or cut short near its byte {end:,}")
        more, is_padding = tar_bytes.find_header()  # Past damage, or in another archive that was joined to this one.
        if is_sound and not is_padding:
            contents.report(f"The tar archive is damaged after its byte {end:,}")


def _data(archive: Any, info: tarfile.TarInfo) -> Chunks:
    yield from chunks_of(archive.extractfile(info))
