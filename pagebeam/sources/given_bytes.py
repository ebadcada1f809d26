"""PDFs that a caller gives as bytes or as an open file. Each is named by its content, and copied for the workers."""

import hashlib
import io
import os
import shutil
import tempfile
from contextlib import ExitStack
from typing import IO, Any

from msgspec.structs import replace

from pagebeam.pool.scratch import shared_folder
from pagebeam.records.diagnostics import UsageError
from pagebeam.records.options import Options
from pagebeam.sources.source import Source, source_at
from pagebeam.sources.storage import filesystem

PdfInput = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]


def source_of(given: PdfInput, held: ExitStack) -> Source:
    """The source of an address, bytes or a binary file. A copy of the last two lasts as long as `held`."""
    if isinstance(given, str | os.PathLike):
        return source_at(given)
    file = _as_file(given)
    (folder := shared_folder() / "given").mkdir(exist_ok=True)
    copy = held.enter_context(tempfile.NamedTemporaryFile(dir=folder))  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    copy.flush()
    return _named_by_content(copy.name)


def spooled_source(given: PdfInput, spool: str | None, options: Options) -> Source:
    """As `source_of`, with the copy in a job's spool, where every worker reaches it."""
    with ExitStack() as held:
        source = source_of(given, held)
        if not source.copy:
            return source
        if spool is None:
            raise UsageError("A PDF that is given as bytes needs a spool: give one, or the pipeline a temp_location")
        fs, path = filesystem(uri := f"{spool}/{os.urandom(8).hex()}-{source.path}", options)
        fs.put_file(source.copy, path)
        return replace(source, copy=uri)


def _as_file(given: Any) -> IO[bytes]:
    if isinstance(given, bytes | bytearray | memoryview):
        return io.BytesIO(given)
    if isinstance(given, io.TextIOBase):
        raise UsageError("The file is open as text. Open it with mode 'rb'")
    if not hasattr(given, "read"):
        raise UsageError(f"A PDF is given as a path, a URL, bytes or a binary file, not as {type(given).__name__}")
    if getattr(given, "seekable", bool)():
        given.seek(0)  # One that has just been written, or looked at, is not at its start.
    return given  # type: ignore[no-any-return]


def _named_by_content(path: str) -> Source:
    with open(path, "rb") as file:
        digest, size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
    return Source(f"bytes://{digest}", size, f"sha256-{digest}", f"{digest[:16]}.pdf", "bytes://given", copy=path)
