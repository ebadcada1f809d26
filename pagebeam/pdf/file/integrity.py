"""Checking that what a page draws is in the file and whole. Engines pass over damage without a word."""

from contextlib import suppress

from pagebeam.pdf.file.filters import FLATE, TooLargeError
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.objects import Objects
from pagebeam.pdf.file.syntax import DamageError, Ref, used_resources
from pagebeam.records.diagnostics import Code, ExtractionError

REMEMBERED = 4096  # Fonts and XObjects found to be whole.
SHARED_TABLE_ENTRIES = 64  # A longer table serves many pages, and is slower to go through than one page's content.
MAX_FORM_DEPTH = 39  # PDFium draws nothing of a form that lies deeper.
UNCHECKED_FILTERS = ("LZWDecode", "LZW")  # Slow to decode here, and without a checksum.
ZLIB_START, BASE85_END = b"x", b"~>"  # No operator starts or ends so.
PAGE_STREAMS = ("Thumb", "Metadata")  # All that a page holds in streams, beside its content.


class IntegrityChecker:
    """Follows a page's content streams, the forms that they draw, and the fonts and images of both.

    `with_pixels` decodes images that have a checksum too, which is worth its time only before OCR.
    """

    def __init__(self, objects: Objects, *, with_pixels: bool = False) -> None:
        self._with_pixels = with_pixels
        self._objects = objects
        self._whole: set[int] = set()
        self.content = b""  # That of the page last checked, if all of it was decoded.
        self._subject = ""  # What is being checked, for the message.

    def check(self, page: Node) -> str | None:
        """A sentence about the first fault, if any. Raises LIMIT_EXCEEDED for content that would not fit in memory."""
        if len(self._whole) > REMEMBERED:
            self._whole.clear()
        try:
            self._walk(page)
        except BaseException as error:
            self._whole.clear()  # It holds what was still to be checked.
            message = f"The page's {self._subject} {error}"
            if isinstance(error, TooLargeError):
                raise ExtractionError(Code.LIMIT_EXCEEDED, message, "Raise --max-memory-mb.") from None
            if isinstance(error, DamageError):
                return message
            raise
        return None

    def _walk(self, page: Node) -> None:
        self._subject = "content"
        if "Contents" not in page and _has_stray_stream(page):
            raise DamageError("is under a damaged name")
        _required(page, "Contents")
        streams = [page.child(item) for item in page.array("Contents") if item is not None]
        pending = [(streams, page.holder("Resources"), 0)]
        while pending:
            streams, holder, depth = pending.pop()
            if depth > MAX_FORM_DEPTH:
                raise DamageError(f"nests more than {MAX_FORM_DEPTH} deep")
            content = self._content(streams)
            if depth == 0:
                self.content = b"" if any(_last_filter(stream) in UNCHECKED_FILTERS for stream in streams) else content
            if not content:
                continue
            self._subject = "list of resources"
            resources = _required(holder, "Resources")
            fonts, xobjects = _required(resources, "Font"), _required(resources, "XObject")
            if self._may_have_new(fonts) or self._may_have_new(xobjects):
                selected, drawn = used_resources(content)
                self._check_fonts(fonts, selected)
                forms = self._check_xobjects(xobjects, drawn)
                pending += [([form], form if "Resources" in form else holder, depth + 1) for form in forms]

    def _content(self, streams: list[Node]) -> bytes:
        self._subject = "content"
        objects, parts, room = self._objects, [], self._objects.stream_limit
        for stream in streams:
            self._check_length(stream)
            if (last_filter := _last_filter(stream)) in UNCHECKED_FILTERS:
                continue
            parts.append(data := objects.data(stream))
            if last_filter is None and (data.startswith(ZLIB_START) or data.rstrip().endswith(BASE85_END)):
                raise DamageError("is encoded, and no longer says how")
            if (room := room - len(data)) < 0:
                raise TooLargeError(f"inflates to more than {objects.stream_limit >> 20} MB")
        return b"\n".join(parts)

    def _check_length(self, stream: Node) -> None:
        """Without a checksum, lost bytes show only in that the index is off and a stream is shorter than it states."""
        shortfall = stream.integer("Length") - self._objects.stored_length(stream)
        if shortfall > len(b"\r\n") and self._objects.is_repaired and _last_filter(stream) not in FLATE:
            raise DamageError("is shorter than it states")

    def _check_fonts(self, table: Node, names: set[str]) -> None:
        self._subject = "font"
        for name in self._take_new(table, names):
            mapping = _required(table, name).node("ToUnicode")
            if mapping.stream is not None:
                self._objects.data(mapping)

    def _check_xobjects(self, table: Node, names: set[str]) -> list[Node]:
        """Returns the forms among them, whose content is still to be checked."""
        self._subject = "image or drawing"
        forms = []
        for name in self._take_new(table, names):
            self._check_length(xobject := table.node(name))
            if xobject.name("Subtype") == "Form":
                forms.append(xobject)
            elif self._with_pixels and _last_filter(xobject) in FLATE:
                with suppress(TooLargeError):
                    self._objects.data(xobject, predicted=False)
        return forms

    def _may_have_new(self, table: Node) -> bool:
        if len(table.entries) > SHARED_TABLE_ENTRIES:
            return True
        return not self._whole.issuperset([value for value in table.entries.values() if type(value) is Ref])

    def _take_new(self, table: Node, names: set[str]) -> list[str]:
        new = []
        for name in sorted(names):
            if type(number := table.entries.get(name)) is Ref and number not in self._whole:
                self._whole.add(number)
                new.append(name)
        return new


def _has_stray_stream(page: Node) -> bool:
    return any(page.node(key).stream for key in page.entries if key not in PAGE_STREAMS)


def _last_filter(stream: Node) -> object:
    filters = stream.array("Filter")
    return stream.resolve(filters[-1]) if filters else None


def _required(holder: Node, key: str) -> Node:
    """An entry, which may be absent but must not refer to nothing."""
    if key in holder and holder.get(key) is None:
        raise DamageError("is missing")
    return holder.node(key)
