"""A virtual incremental update, through which an engine sees the file as it was read here.

The update holds the whole index, so the engine never scans the file and finds each object where it was checked.
Its page tree lists only the pages at hand, so the engine does not walk the earlier ones. Those pages keep their
real /Parent, and so what they inherit.
"""

import io
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, count
from typing import Any, NamedTuple

from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.opening import PdfFile
from pagebeam.pdf.file.syntax import Ref
from pagebeam.pdf.file.xref_table import WIDTHS

CATALOG_KEYS = ("AcroForm", "MarkInfo", "OCProperties", "StructTreeRoot")  # What bears on a page's content.
_IRREGULAR = re.compile(rb"[^A-Za-z0-9._-]")


class NewContent(NamedTuple):
    """What a page is to draw, in place of its own content streams."""

    page: Node
    content: bytes


class UpdatedFile(io.RawIOBase):
    """The bytes of the file and then of the update. Engines take a failed read for damage, so its error is kept."""

    def __init__(self, file: PdfFile, pages: Sequence[object], contents: Iterable[NewContent] = ()) -> None:
        self._raw_file = file.objects.raw_file
        self._update = _build_update(file, pages, contents)
        self._at = 0
        self.size = self._raw_file.size + len(self._update)
        self.failure: BaseException | None = None

    def read_at(self, offset: int, length: int) -> bytes:
        """Never raises, since an exception cannot pass through PDFium."""
        if self.failure:
            return b""
        start = offset - self._raw_file.size
        try:
            return self._raw_file.read(offset, length) + self._update[max(start, 0) : max(start + length, 0)]
        except BaseException as error:
            self.failure = error
            return b""

    def raise_failed_read(self) -> None:
        if self.failure:
            raise self.failure

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self.size)[whence]
        return self._at

    def readinto(self, buffer: Any) -> int:
        data = self.read_at(self._at, len(buffer))
        self.raise_failed_read()
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)


def _build_update(file: PdfFile, pages: Sequence[object], contents: Iterable[NewContent]) -> bytes:
    objects = file.objects
    new_numbers = map(Ref, count(len(objects.index)))
    catalog, tree = next(new_numbers), next(new_numbers)
    entries = _copy(file.catalog.entries, CATALOG_KEYS)
    if language := file.catalog.text("Lang"):
        entries += b"/Lang" + serialise(language)  # As a name, for a string would have to be encrypted.
    bodies: dict[int, bytes] = {
        catalog: b"<</Type/Catalog/Pages %d 0 R%s>>" % (tree, entries),
        tree: b"<</Type/Pages/Count %d/Kids%s>>" % (len(pages), serialise(list(pages))),
    }
    for page, content in contents:
        bodies[stream := next(new_numbers)] = _stream(b"", content)
        bodies[page.number] = serialise(page.entries | {"Contents": stream})
    parts = [b"\n", *map(_object, bodies, bodies.values())]
    offsets = list(accumulate(map(len, parts), initial=objects.raw_file.size))[1:]
    xref = next(new_numbers)
    trailer = b"/Type/XRef/Root %d 0 R/Size %d/W[%d %d %d]" % (catalog, xref + 1, *WIDTHS)
    trailer += _copy(objects.trailer, ("Encrypt", "ID")) if objects.key else b""
    index = objects.index.as_stream(dict(zip([*bodies, xref], offsets, strict=True)))
    return b"".join([*parts, _object(xref, _stream(trailer, index)), b"startxref\n%d\n%%%%EOF\n" % offsets[-1]])


def _object(number: int, body: bytes) -> bytes:
    return b"%d 0 obj\n%s\nendobj\n" % (number, body)


def _stream(entries: bytes, data: bytes) -> bytes:
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries, len(data), data)


def _copy(entries: dict[str, object], keys: Iterable[str]) -> bytes:
    return b"".join([b"%s %s" % (serialise(key), serialise(entries[key])) for key in keys if key in entries])


def serialise(value: object) -> bytes:
    match value:
        case Ref():
            return b"%d 0 R" % value
        case str():
            return b"/" + _IRREGULAR.sub(lambda match: b"#%02x" % ord(match[0]), value.encode("latin-1", "replace"))
        case bool():
            return b"true" if value else b"false"
        case int():
            return b"%d" % value
        case float():
            return b"%f" % value
        case bytes():
            return b"<%s>" % value.hex().encode()
        case list():
            return b"[%s]" % b" ".join(map(serialise, value))
        case dict():
            return b"<<%s>>" % _copy(value, value)
    return b"null"
