"""Filling the index by a scan of the whole file, when the file's own is damaged."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from pagebeam.pdf.file.node import Node, Stream
from pagebeam.pdf.file.objects import Objects
from pagebeam.pdf.file.syntax import DamageError, Parser, Ref
from pagebeam.pdf.file.xref_table import IN_FILE, IN_STREAM, XrefTable

HEADER_BYTES = 32  # Room for the two numbers before `obj`.
TRAILER_BYTES = 1 << 16
_NUMBERS = re.compile(rb"\d{1,10}\s+\d{1,5}\s*\Z")
_STREAM_END = b"endstream"


class FoundObject(NamedTuple):
    number: int
    offset: int
    is_container: bool


class ObjectScan:
    """Indexes the objects that stand in the file. Those in object streams must wait until it is decrypted."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._trailers: list[tuple[int, dict[str, object]]] = []
        self._found = list(self._scan())
        for offset in objects.raw_file.find_all(b"trailer"):
            with suppress(DamageError):
                trailer = objects.raw_file.parse(offset + len(b"trailer"), Parser.value, TRAILER_BYTES, TRAILER_BYTES)
                if isinstance(trailer, dict):
                    self._trailers.append((offset, trailer))
        for _, trailer in sorted(self._trailers, key=lambda pair: pair[0]):
            objects.trailer |= trailer
        for found in reversed(self._found):
            objects.index.add(found.number, IN_FILE, found.offset, 0)

    @property
    def is_cut_short(self) -> bool:
        """Whether objects follow the last thing that can end a file."""
        last = self._found[-1].offset if self._found else 0
        raw_file = self._objects.raw_file
        return not any(next(raw_file.find_all(ending, last), None) for ending in (b"%%EOF", b"startxref", b"trailer"))

    def _scan(self) -> Iterator[FoundObject]:
        raw_file = self._objects.raw_file
        resume = 0
        for offset, following in pairwise([*self._headers(), raw_file.size]):
            if offset < resume:
                continue  # It is part of a stream, such as an attached PDF.
            try:
                number, value = self._objects.parse_at(offset, following - offset + HEADER_BYTES)
            except DamageError:
                continue
            kind = None
            if isinstance(value, Stream):
                kind, length = value.entries.get("Type"), value.entries.get("Length")
                end = value.start + length if type(length) is int else 0
                if end > value.start and _STREAM_END in raw_file.read(end, HEADER_BYTES):
                    resume = end
                if kind == "XRef":
                    self._trailers.append((offset, value.entries))
            yield FoundObject(number, offset, kind == "ObjStm")

    def _headers(self) -> Iterator[int]:
        raw_file = self._objects.raw_file
        for offset in raw_file.find_all(b"obj"):
            start = max(offset - HEADER_BYTES, 0)
            if numbers := _NUMBERS.search(raw_file.read(start, offset - start)):
                yield start + numbers.start()

    def add_compressed(self) -> None:
        """Index everything anew, the latest version of each object first."""
        objects, index = self._objects, XrefTable()
        for found in reversed(self._found):
            if index.add(found.number, IN_FILE, found.offset, 0) and found.is_container:
                with suppress(DamageError):
                    for place, number in enumerate(objects.container(found.number)[1]):
                        index.add(number, IN_STREAM, found.number, place)
        objects.index = index
        objects.forget()


def find_by_type(objects: Objects, kind: str) -> list[Node]:
    """Every dictionary of one /Type, by number."""
    numbers = (number for number in range(len(objects.index)) if objects.index.find(number)[0])
    return [node for number in numbers if (node := objects.node(Ref(number))).name("Type") == kind]
