"""Output files: where they go, and how they are opened."""

import posixpath
import re
from collections.abc import Iterable
from hashlib import blake2b
from typing import IO

from pagebeam.formats.registry import DATASETS
from pagebeam.records.options import Options
from pagebeam.sources.storage import filesystem

# File systems allow 255 bytes in a name and buckets 1,024 in a key, of which the output's own path takes some.
MAX_NAME_BYTES = 240
MAX_PATH_BYTES = 700
OWN_SUFFIXES = "|".join(dataset.suffix for dataset in DATASETS.values() if dataset.per_document)  # As a pattern.
_MARK_BYTES = 6
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\\\ud800-\udfff]|^\.{0,2}\Z")
_LIKE_A_FILE = re.compile(rf"(?i)(?<=\.pdf)\.(?=({OWN_SUFFIXES})/)")  # A folder with the name of a sibling's output.


def storable_path(path: str) -> str:
    """A relative path that stays below its folder and that any store accepts. Distinct paths stay distinct."""
    names = [_clipped(_UNSAFE.sub("_", name), MAX_NAME_BYTES) for name in _LIKE_A_FILE.sub("_", path).split("/")]
    safe = "/".join(names)
    if len(safe.encode()) > MAX_PATH_BYTES:
        safe = names[-1]
    if safe == path:
        return path
    mark = blake2b(path.encode(errors="surrogatepass"), digest_size=_MARK_BYTES).hexdigest()
    folder, name = posixpath.split(safe)
    return posixpath.join(folder, _clipped(f"{mark}-{name}", MAX_NAME_BYTES))


def _clipped(name: str, size: int) -> str:
    """The name's first bytes, in whole characters."""
    return name.encode()[:size].decode(errors="ignore")


class OutputFile:
    """A file that is created by its first byte, so that none is ever empty. A failed write or close raises.

    Each of its `copies` gets the same bytes.
    """

    def __init__(self, uri: str, options: Options, copies: Iterable[str] = ()) -> None:
        self.closed = False
        self._uri = uri
        self._copies = [OutputFile(copy, options) for copy in copies]
        self._options = options
        self._file: IO[bytes] | None = None

    def write(self, data: bytes) -> None:
        if not data:
            return
        if self._file is None:
            fs, path = filesystem(self._uri, self._options)
            self._file = fs.open(path, "wb")
        self._file.write(data)
        for copy in self._copies:
            copy.write(data)

    def close(self) -> None:
        self.closed = True
        if self._file is not None:
            self._file.close()
        for copy in self._copies:
            copy.close()
