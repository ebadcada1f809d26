"""The record that names one PDF."""

import os
from hashlib import blake2b

from msgspec import Struct

from pagebeam.sources.addresses import absolute, file_name, identity, masked


class Source(Struct, frozen=True, omit_defaults=True):
    """One PDF. Once `version` is set, a reader gives that version's bytes or raises SOURCE_CHANGED."""

    address: str  # Absolute, and with its secrets: never store or log it.
    size: int | None = None
    version: str | None = None
    path: str = ""  # Below its input.
    root: str = ""  # The input or manifest that it came from, masked.
    extra: dict[str, str] = {}  # A manifest's other columns.
    row: int = 0  # Its row in a manifest, from 1; 0 if it came from none.
    # Of the content, if the server may give other bytes the same version. It is empty until the file has been read.
    checksum: str | None = None
    edits: str = ""  # A digest of its pages, if a user's step has changed them.

    @property
    def uri(self) -> str:
        return masked(self.address)

    @property
    def document_id(self) -> str:
        return blake2b(identity(self.address).encode(), digest_size=16).hexdigest()

    def __repr__(self) -> str:
        return f"Source({self.uri!r}, size={self.size}, version={self.version!r})"


def source_at(address: str | os.PathLike[str]) -> Source:
    """The source at a path or URI, which is not looked at."""
    address = absolute(os.fspath(address))
    return Source(address, path=file_name(address), root=masked(address))
