"""Embedded files."""

from contextlib import suppress

from pagebeam.pdf.file.filters import TooLargeError
from pagebeam.pdf.file.node import Node
from pagebeam.pdf.file.objects import Objects
from pagebeam.pdf.file.strings import decode_text
from pagebeam.pdf.file.syntax import DamageError
from pagebeam.records.diagnostics import Code, Diagnostic, Severity
from pagebeam.records.document import Attachment
from pagebeam.records.options import Options

MD5_BYTES = 16
MEMORY_SHARE = 8  # One document's attachments may take an eighth of the memory: writing copies them several times.


def embedded_files(catalog: Node) -> list[tuple[str | None, Node]]:
    """The specification of each file that the catalog holds or is associated with, and the name it is listed by."""
    listed = catalog.node("Names").node("EmbeddedFiles").tree("Names")
    found = [(decode_text(name), catalog.child(value)) for name, value in listed]
    streams = {_stream(specification).number for _, specification in found}
    return found + [(None, node) for node in catalog.nodes("AF") if _stream(node).number not in streams]


def read_attachments(
    objects: Objects, files: list[tuple[str | None, Node]], options: Options, errors: list[Diagnostic]
) -> list[Attachment]:
    """The files that are embedded, and not only referred to. With `attachment_data`, each that fits has its bytes."""
    room = limit = (options.max_memory_mb << 20) // MEMORY_SHARE
    attachments, left_out = [], 0
    for name, specification in files:
        if not (stream := _stream(specification)).stream:
            continue
        attachments.append(attachment := _described(specification, name))
        try:
            if options.attachment_data:
                attachment.data = _data_within(objects, stream, attachment.size, room)
                if attachment.data is not None:
                    attachment.size = len(attachment.data)
                    room -= attachment.size
                    continue
                left_out += 1
                if (attachment.size or 0) <= room:  # The stated size is wrong.
                    attachment.size = None
            if attachment.size is None:
                attachment.size = objects.size(stream)
        except DamageError:
            objects.losses += 1
    if left_out:
        message = f"The attachments hold more than {limit >> 20} MB, so the data of {left_out} of them was left out"
        hint = f"Raise --max-memory-mb to {MEMORY_SHARE} times their total size."
        errors.append(Diagnostic(Code.LIMIT_EXCEEDED, message, Severity.ERROR, hint=hint))
    return attachments


def _data_within(objects: Objects, stream: Node, stated_size: int | None, room: int) -> bytes | None:
    if (stated_size or 0) <= room:
        with suppress(TooLargeError):
            return objects.data(stream, limit=room)
    return None


def _described(specification: Node, name: str | None) -> Attachment:
    stream = _stream(specification)
    stated = stream.node("Params")
    size, checksum = stated.integer("Size", -1), stated.get("CheckSum")
    return Attachment(
        filename=specification.text("UF") or specification.text("F") or name or "",
        description=specification.text("Desc"),
        mime_type=stream.text("Subtype"),
        size=size if size >= 0 else None,
        created=stated.date("CreationDate"),
        modified=stated.date("ModDate"),
        checksum=checksum.hex() if type(checksum) is bytes and len(checksum) == MD5_BYTES else decode_text(checksum),
    )


def _stream(specification: Node) -> Node:
    streams = specification.node("EF")
    return streams.node("UF") or streams.node("F")
