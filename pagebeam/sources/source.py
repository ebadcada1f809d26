"""The record that names one PDF."""

import os
from hashlib import blake2b

from msgspec import Struct

from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.sources.addresses import (
    INSIDE,
    absolute,
    container_kind,
    file_name,
    identity,
    is_web,
    masked,
    split_member,
    web_root,
)


class Member(Struct, frozen=True, omit_defaults=True):
    """A PDF in a container, and where it lies there. If a user named it, only `name` is set until it is located."""

    name: str
    offset: int | None = None  # Of its bytes, or of the stream that holds it. In Parquet, its row group.
    length: int = 0  # Of those bytes, if known.
    position: int | None = None  # Its number in a stream that can only be read from the start.
    method: int | None = 0  # Of a zip member's compression; None if it is encrypted.
    size: int = 0  # Unpacked.
    crc: int | None = None  # Of its unpacked bytes. Without this, it has its container's version.
    columns: dict[str, str] = {}  # What the container says about it.
    container_size: int | None = None
    container_version: str | None = None
    copy: str = ""  # A file in the job's spool that holds it unpacked, at `offset`.

    @classmethod
    def named(cls, name: str, container: str, length: int = 0) -> "Member":
        """A WARC record is named by its offset, and so needs no search."""
        is_offset = name.isdecimal() and container_kind(container) == "warc"
        return cls(str(int(name)), int(name), length) if is_offset else cls(name)

    @property
    def path(self) -> str:
        """Its path below its container. A record or a row, which is named by a number, gets a suffix."""
        return self.name if "." in self.name else f"{self.name}.pdf"


class Source(Struct, frozen=True, omit_defaults=True):
    """One PDF. Once `version` is set, a reader gives that version's bytes or raises SOURCE_CHANGED."""

    address: str  # Absolute, and with its secrets: never store or log it. A member has its container's.
    size: int | None = None
    version: str | None = None
    path: str = ""  # Below its input.
    root: str = ""  # The input or manifest that it came from, masked.
    extra: dict[str, str] = {}  # A manifest's other columns.
    row: int = 0  # Its row in a manifest, from 1; 0 if it came from none.
    # Of the content, if the server may give other bytes the same version. It is empty until the file has been read.
    checksum: str | None = None
    edits: str = ""  # A digest of its pages, if a user's step has changed them.
    member: Member | None = None
    copy: str = ""  # If it was given as bytes, the address of a file that holds them.
    seen_at: float = 0.0  # When it arrived in a stream, on the wall clock. What was read of it is no older.

    @property
    def uri(self) -> str:
        return masked(self.address) + self._inside

    @property
    def document_id(self) -> str:
        return blake2b((identity(self.address) + self._inside).encode(), digest_size=16).hexdigest()

    @property
    def columns(self) -> dict[str, str]:
        """What its manifest and its container say about it."""
        return self.extra | self.member.columns if self.member else self.extra

    @property
    def known_faults(self) -> list[Diagnostic]:
        """What its container says is wrong with it."""
        if not (self.member and (reason := self.member.columns.get("warc_truncated"))):
            return []
        message = f"The crawler truncated this record (reason: {reason[:40]}), so the end of the PDF is missing"
        return [Diagnostic(Code.DOCUMENT_CORRUPT, message, Severity.ERROR, hint="Fetch the PDF from its own URL.")]

    @property
    def is_packed(self) -> bool:
        """Whether the PDF must be unpacked from the file at its address."""
        return self.member is not None or container_kind(self.address) == "gzip"

    @property
    def stream_order(self) -> tuple[str, int, int] | None:
        """For a member that is reached only by reading all before it: its stream, and then its place there."""
        if self.member is None or self.member.position is None:
            return None
        return identity(self.address), self.member.offset or 0, self.member.position

    @property
    def _inside(self) -> str:
        return INSIDE + self.member.name if self.member else ""

    def __repr__(self) -> str:
        return f"Source({self.uri!r}, size={self.size}, version={self.version!r})"


def source_at(address: str | os.PathLike[str]) -> Source:
    """The source at a path or URI. Nothing is opened or fetched."""
    address = absolute(os.fspath(address))
    container, name = split_member(address)
    root = web_root(address) if is_web(address) and not name else masked(address)
    if not name:
        return Source(address, path=file_name(address), root=root)
    member = Member.named(name, container)
    return Source(container, path=f"{file_name(container)}/{member.path}", root=root, member=member)
