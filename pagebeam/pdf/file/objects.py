"""Loading objects and streams by number."""

import re
from functools import partial
from typing import TYPE_CHECKING

import cython
from cython.cimports.pagebeam.pdf.file.node import Node
from cython.cimports.pagebeam.pdf.file.syntax import Parser

from pagebeam.pdf.file import filters
from pagebeam.pdf.file.node import Stream
from pagebeam.pdf.file.raw_file import MAX_OBJECT_BYTES, USUAL_OBJECT_BYTES, RawFile
from pagebeam.pdf.file.syntax import DamageError, Ref
from pagebeam.pdf.file.xref_table import IN_FILE, IN_STREAM, XrefTable

if TYPE_CHECKING:
    from pagebeam.pdf.file.ciphers import FileKey

CACHED_OBJECTS = 2048  # In each of two generations, so that those in use stay.
CACHED_STREAM_BYTES = 8 << 20  # Of decoded object streams.
_STREAM_END = re.compile(rb"[\s\0]*end(?:stream|obj)")
_STREAM_END_BYTES = 32
_CHUNK_BYTES = 1 << 14  # It inflates to 17 MB at most.


class Objects:
    """An object that cannot be read is None, as a viewer takes it, and is counted in `losses`."""

    def __init__(self, raw_file: RawFile, stream_limit: int) -> None:
        self.raw_file = raw_file
        self.index = XrefTable()
        self.trailer: dict[str, object] = {}
        self.key: FileKey | None = None
        self.is_repaired = False
        self.losses = 0
        self.stream_limit = stream_limit
        self._cache: dict[object, object] = {}
        self._older: dict[object, object] = {}
        self._containers: dict[int, tuple[bytes, list[int], list[int]]] = {}
        self._container_bytes = 0

    def load(self, number: Ref) -> object:
        if (value := self._cache.get(number)) is not None:
            return value
        if len(self._cache) >= CACHED_OBJECTS:
            self._older, self._cache = self._cache, {}
        try:
            value = self._older.get(number)
            value = self._cache[number] = self._load(number) if value is None else value
        except (DamageError, EOFError):
            self.losses += 1
        return value

    def node(self, value: object) -> Node:
        return Node(self.load, value)

    def forget(self) -> None:
        """Drop what was loaded under an earlier index or key."""
        self._cache, self._older = {}, {}
        self._containers.clear()

    def _load(self, number: cython.longlong) -> object:
        kind, where, place = self.index.find(number)
        if kind == IN_FILE:
            found, value = self.parse_at(where)
            if found == number:
                return value
        elif kind == IN_STREAM:
            data, numbers, starts = self.container(where)
            if place < len(numbers) and numbers[place] == number:
                parser: Parser = Parser(data, starts[place], len(data))
                return parser.value()
        elif not self.is_repaired:
            return None  # Editors leave references to what they have deleted.
        raise DamageError("is missing")

    def parse_at(self, offset: int, most: int = MAX_OBJECT_BYTES) -> tuple[int, object]:
        """The number and the value of the object that starts at an offset."""
        return self.raw_file.parse(offset, self._parse, USUAL_OBJECT_BYTES, most)

    def _parse(self, parser: Parser) -> tuple[int, object]:
        number, generation = parser.object_header()
        value = parser.value(self.key and partial(self.key.decrypt, self.key.string_method, number, generation))
        if type(value) is dict and (start := parser.stream_start()):
            return number, Stream(value, start, number, generation)
        return number, value

    def container(self, number: cython.longlong) -> tuple[bytes, list[int], list[int]]:
        """An object stream's data, and its objects' numbers and starts."""
        if (found := self._containers.get(number)) is not None:
            return found
        if self._container_bytes > CACHED_STREAM_BYTES:
            self._containers.clear()
            self._container_bytes = 0
        self._containers[number] = b"", [], []  # What stays if it is damaged, or needs one of its own objects.
        node = self.node(Ref(number))
        data, first = self.data(node), node.integer("First")
        data += b" endobj "
        header: Parser = Parser(data, 0, len(data))
        numbers, starts = [], []
        for _ in range(node.integer("N")):
            member, offset = header.natural(), header.natural()
            if offset < 0:
                break
            numbers.append(member)
            starts.append(first + offset)
        found = data, numbers, starts
        self._containers[number] = found
        self._container_bytes += len(data)
        return found

    def data(self, node: Node, predicted: bool = True, limit: int = -1) -> bytes:
        """A stream's decoded data. Raises DamageError unless all of it is there, and within the limit."""
        if node.stream is None:
            raise DamageError("is missing")
        limit = self.stream_limit if limit < 0 else limit
        steps = [str(node.resolve(item)) for item in node.array("Filter")]
        if (length := self.stored_length(node)) > (self.stream_limit if steps or self.key else limit):
            raise filters.TooLargeError(f"is larger than {limit >> 20} MB")
        data = self.raw_file.read(node.stream.start, length)
        settings = node.array("DecodeParms")
        if key := self.key:
            method = key.stream_method(node.name("Type"))
            if steps[:1] == ["Crypt"]:
                method = key.methods.get(node.child(settings[0]).name("Name"), "") if settings else ""
            data = key.decrypt(method, node.stream.number, node.stream.generation, data)
        for step, name in enumerate(steps):
            data = filters.decode(data, name, limit if step == len(steps) - 1 else self.stream_limit)
            if predicted and step < len(settings) and (setting := node.child(settings[step])):
                row = setting.integer("Columns", 1), setting.integer("Colors", 1)
                data = filters.undo_predictor(
                    data, setting.integer("Predictor"), *row, setting.integer("BitsPerComponent", 8)
                )
        if len(data) > limit:
            raise filters.TooLargeError(f"is larger than {limit >> 20} MB")
        return data

    def size(self, node: Node) -> int:
        """A stream's decoded size. One that is plain or only compressed may be of any size. Raises DamageError."""
        steps = [node.resolve(item) for item in node.array("Filter")]
        if node.stream is None or self.key or "DecodeParms" in node or steps not in ([], ["FlateDecode"]):
            return len(self.data(node))
        start, end = node.stream.start, node.stream.start + self.stored_length(node)
        chunks = (self.raw_file.read(at, _CHUNK_BYTES) for at in range(start, end, _CHUNK_BYTES))
        return filters.inflated_size(chunks) if steps else end - start

    def data_or_none(self, node: Node) -> bytes | None:
        """A stream's data, or None and a loss."""
        try:
            return self.data(node)
        except DamageError:
            self.losses += 1
            return None

    def stored_length(self, node: Node) -> int:
        """A stream's /Length, or the distance to its end if that is misstated."""
        if node.stream is None:
            raise DamageError("is missing")
        start, length = node.stream.start, node.integer("Length", -1)
        if length >= 0 and _STREAM_END.match(self.raw_file.read(start + length, _STREAM_END_BYTES)):
            return length
        if (end := next(self.raw_file.find_all(b"endstream", start), None)) is None:
            raise DamageError("is cut short")
        ending = self.raw_file.read(end - 2, 2)
        return max(end - start - (2 if ending == b"\r\n" else ending.endswith((b"\r", b"\n"))), 0)
