"""Results as opaque bytes, which go to a spool when they are too large for a shuffle."""

import os
import threading
from typing import Self, TypeVar

import msgspec

from pagebeam.pool.limits import paused
from pagebeam.records.diagnostics import JobError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_local, local_path, masked
from pagebeam.sources.storage import filesystem

T = TypeVar("T")

INLINE_BYTES = 32 << 10  # A page or two: less than this is not worth a request to a bucket.
LOCAL_INLINE_BYTES = 2 << 10  # A disk costs little, and the local runner keeps many copies of whatever is inline.
_PROCESS = os.urandom(16).hex()


class SpooledBytes(msgspec.Struct, frozen=True):
    """A value in MessagePack, either in `data` or at `offset` in the file at `uri`."""

    size: int
    data: bytes = b""
    uri: str | None = None
    offset: int = 0

    @classmethod
    def pack(cls, value: object, spool: str | None, options: Options) -> Self:
        data = msgspec.msgpack.encode(value)
        if spool is None or len(data) <= (LOCAL_INLINE_BYTES if is_local(spool) else INLINE_BYTES):
            return cls(len(data), data)
        try:
            uri, offset = _append(spool, data) if is_local(spool) else (_upload(spool, data, options), 0)
        except OSError as error:
            raise JobError(f"cannot write to the spool {masked(spool)}: {error}") from error
        return cls(len(data), uri=uri, offset=offset)

    def unpack(self, kind: type[T], options: Options) -> T:
        return msgspec.msgpack.decode(self._read(self.uri, options) if self.uri else self.data, type=kind)

    def _read(self, uri: str, options: Options) -> bytes:
        if is_local(uri):
            with open(local_path(uri), "rb", buffering=0) as file:
                return os.pread(file.fileno(), self.size, self.offset)
        fs, path = filesystem(uri, options)
        with paused():
            return bytes(fs.cat_file(path))


def _append(spool: str, data: bytes) -> tuple[str, int]:
    """Each writer has one file, since making a file for each small document would cost a thirtieth of reading it."""
    folder = local_path(spool)
    os.makedirs(folder, exist_ok=True)
    name = f"{_PROCESS}-{os.getpid()}-{threading.get_ident()}"
    with open(f"{folder}/{name}", "ab") as file:
        offset = file.tell()
        file.write(data)
    return f"{spool}/{name}", offset


def _upload(spool: str, data: bytes, options: Options) -> str:
    name = os.urandom(16).hex()  # Each attempt has its own object, so none is ever half replaced.
    uri = f"{spool}/{name[:2]}/{name[2:]}"  # In subfolders, so that millions can be listed a part at a time.
    fs, path = filesystem(uri, options)
    fs.pipe_file(path, data)
    return uri
