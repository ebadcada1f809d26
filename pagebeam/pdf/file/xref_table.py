"""The cross-reference index: where each object is."""

import cython
from cython.cimports.pagebeam.pdf.file.syntax import Parser

from pagebeam.pdf.file.syntax import DamageError

MAX_OBJECTS = cython.declare(cython.longlong, 4 << 20)  # PDFium's limit.
FREE = 0  # The object was deleted. Its entry holds a 1, to tell it from a number that has none yet.
IN_FILE = 1  # The entry holds an offset.
IN_STREAM = 2  # The entry holds an object stream's number, and a place in it.
SPARE_ENTRIES = cython.declare(cython.int, 32)  # Room is made for this many at a time.
WIDTHS = [1, 4, 3]  # The bytes of an entry's three fields.


@cython.final
@cython.cclass
class XrefTable:
    """Eight bytes an object, laid out as in a cross-reference stream. The first entry for a number stands."""

    entries: bytearray
    freed: list[int]  # Not yet entered: see `apply_frees`.

    def __init__(self) -> None:
        self.entries = bytearray()
        self.freed = []

    def __len__(self) -> int:
        return len(self.entries) // 8

    def find(self, number: cython.longlong) -> tuple[cython.int, cython.longlong, cython.int]:
        """An object's kind of entry, which is 0 if it has none; its offset or stream; and its place in the stream."""
        if not 0 < number < len(self.entries) // 8:
            return 0, 0, 0
        at: cython.Py_ssize_t = 8 * number
        return self.entries[at], _field(self.entries, at + 1, 4), _field(self.entries, at + 5, 3)

    @cython.ccall
    def add(
        self, number: cython.longlong, kind: cython.longlong, where: cython.longlong, place: cython.longlong
    ) -> cython.bint:
        """Whether the entry was taken."""
        if not (0 < number < MAX_OBJECTS and where > 0 and where >> 32 == 0):
            return False
        if 8 * number >= len(self.entries):
            self.entries += bytes(8 * (number + SPARE_ENTRIES) - len(self.entries))
        elif self.entries[8 * number] or _field(self.entries, 8 * number + 1, 4):
            return False
        entry: cython.longlong = kind << 56 | where << 24 | place & 0xFFFFFF
        at: cython.int
        for at in range(8):
            self.entries[8 * number + at] = entry >> (56 - 8 * at) & 0xFF
        return True

    def add_stream(self, data: bytearray, widths: list[int], ranges: list[int]) -> None:
        """Take the entries of a cross-reference stream. `ranges` holds first numbers and counts in turn."""
        counts = ranges[1::2]
        if len(widths) != 3 or not all(0 <= width <= 8 for width in widths) or not widths[1]:
            raise DamageError("is damaged")
        if min(ranges, default=-1) < 0 or max(ranges) > MAX_OBJECTS or sum(counts) * sum(widths) > len(data):
            raise DamageError("is cut short")
        kind_bytes: cython.int = widths[0]
        where_bytes: cython.int = widths[1]
        place_bytes: cython.int = widths[2]
        at: cython.Py_ssize_t = 0
        number: cython.longlong
        for first, count in zip(ranges[::2], counts, strict=False):
            for number in range(first, first + count):
                kind: cython.longlong = _field(data, at, kind_bytes) if kind_bytes else IN_FILE
                where: cython.longlong = _field(data, at + kind_bytes, where_bytes)
                place: cython.longlong = _field(data, at + kind_bytes + where_bytes, place_bytes)
                if IN_FILE <= kind <= IN_STREAM:
                    self.add(number, kind, where, place if kind == IN_STREAM else 0)
                elif kind == FREE:
                    self.freed.append(number)
                at += kind_bytes + where_bytes + place_bytes

    def add_table(self, parser: Parser) -> object:
        """Take the entries of a cross-reference table, and return its trailer."""
        number: cython.longlong
        parser.take(b"xref")
        while (first := parser.natural()) >= 0:
            for number in range(first, first + parser.natural()):
                if (offset := parser.table_entry()) < 0:
                    self.freed.append(number)
                else:
                    self.add(number, IN_FILE, offset, 0)
        return parser.value() if parser.take(b"trailer") else None

    def apply_frees(self) -> None:
        """Call after each revision. A hybrid file's table lists as free the objects that its stream then gives."""
        for number in self.freed:
            self.add(number, FREE, 1, 0)
        self.freed.clear()

    def as_stream(self, offsets: dict[int, int]) -> bytes:
        """The data of a cross-reference stream for these objects, and for new or rewritten ones at these offsets."""
        entries = self.entries.ljust(8 * max(offsets) + 8, b"\0")
        for number, offset in offsets.items():
            entries[8 * number : 8 * number + 8] = (IN_FILE << 56 | offset << 24).to_bytes(8)
        return bytes(entries)


@cython.cfunc
def _field(data: bytearray, start: cython.Py_ssize_t, width: cython.int) -> cython.longlong:
    total: cython.ulonglong = 0
    at: cython.Py_ssize_t
    for at in range(start, start + width):
        byte: cython.uchar = data[at]
        total = total << 8 | byte
    return total
