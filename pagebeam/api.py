"""The Python interface to one document."""

import os
from collections.abc import Generator

from msgspec.structs import replace

from pagebeam.records.diagnostics import UsageError
from pagebeam.records.frames import Frame
from pagebeam.records.options import Options


def extract(uri: str | os.PathLike[str], **options: object) -> Generator[Frame, None, None]:
    """Stream a PDF's frames: a Header, each Page in order, and a Footer.

    `options` are the fields of Options, such as `pages="47-52"` or `ocr="never"`; a wrong one raises UsageError
    at once. A bad document raises nothing: its footer's `status` and `errors` say what happened.
    Closing or dropping the iterator early ends the work and the child processes.
    """
    # Children import this package too, and have no use for the pool's side of it.
    from pagebeam.extraction.stream import stream
    from pagebeam.sources.addresses import absolute
    from pagebeam.sources.source import source_at

    if not isinstance(uri, str | os.PathLike):
        raise UsageError(f"extract takes a path or a URI, not {type(uri).__name__}; save the PDF to a file first")
    checked = checked_options(**options)
    # The working folder may change before the first frame is asked for.
    paths = {name: absolute(path) for name in ("cache", "password_file") if (path := getattr(checked, name))}
    return stream(source_at(uri), replace(checked, **paths))


def checked_options(**options: object) -> Options:
    """The options, or a UsageError that names the wrong one or the OCR language to install."""
    checked = Options.checked(**options)
    if "ocr_lang" in options:
        from pagebeam.ocr.engines import check_ocr

        check_ocr(checked)
    return checked
