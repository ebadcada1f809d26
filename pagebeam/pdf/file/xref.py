"""Filling the index from the file's own cross-reference sections."""

import re

from pagebeam.pdf.file.node import Stream
from pagebeam.pdf.file.objects import Objects
from pagebeam.pdf.file.raw_file import USUAL_OBJECT_BYTES
from pagebeam.pdf.file.syntax import DamageError

TAIL_BYTES = 4096  # Where viewers look for `startxref`.
ENTRY_BYTES = 20

_START = re.compile(rb"startxref\s+(\d{1,18})")
_TABLE = re.compile(rb"\s*xref\s*\d*\s*(\d{0,9})")
_OBJECT = re.compile(rb"\d\s+\d+\s+obj\b")


def read_xref(objects: Objects) -> None:
    """Read each section, the newest first. Raises DamageError."""
    raw_file = objects.raw_file
    tail = raw_file.read(max(raw_file.size - TAIL_BYTES, 0), TAIL_BYTES)
    start = _START.match(tail, max(tail.rfind(b"startxref"), 0))
    if not start or _OBJECT.search(tail, start.end()):  # Objects after it belong to an update that was cut off.
        raise DamageError("is missing")
    offset, seen = int(start[1]), set()
    while True:
        seen.add(offset)
        trailer = _read_section(objects, offset)
        objects.trailer = objects.trailer or trailer
        section = objects.node(trailer)
        if (hybrid := section.integer("XRefStm")) > 0 and hybrid not in seen:
            _read_section(objects, hybrid)
        objects.index.apply_frees()
        if (offset := section.integer("Prev")) <= 0:
            return
        if offset in seen:
            raise DamageError("loops")


def _read_section(objects: Objects, offset: int) -> dict[str, object]:
    raw_file = objects.raw_file
    if table := _TABLE.match(raw_file.read(offset, USUAL_OBJECT_BYTES)):
        expected = int(table[1] or 0) * ENTRY_BYTES + USUAL_OBJECT_BYTES
        trailer = raw_file.parse(offset, objects.index.add_table, expected, raw_file.size)
        if isinstance(trailer, dict):
            return trailer
    elif isinstance(stream := objects.parse_at(offset)[1], Stream):
        node = objects.node(stream)
        ranges = node.integers("Index") or [0, node.integer("Size")]
        objects.index.add_stream(bytearray(objects.data(node)), node.integers("W"), ranges)
        return stream.entries
    raise DamageError("is damaged")
