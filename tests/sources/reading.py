"""Shorthand for tests of readers."""

import random
from contextlib import closing

import pytest

from pagebeam.inputs.reader import open_reader
from pagebeam.records.diagnostics import ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.source import Source, source_at

MB = 1 << 20
FETCH_WARNINGS = ("REMOTE_NO_RANGE_SUPPORT", "REMOTE_NO_CONTENT_LENGTH", "XREF_REMOTE_NO_FORWARD_SCAN")


def noise(size: int, seed: int = 0) -> bytes:
    return random.Random(seed).randbytes(size)


def opened(source: Source | str, options: Options | None = None, *, whole: bool = False, **settings):
    source = source if isinstance(source, Source) else source_at(source)
    return closing(open_reader(source, options or Options(**settings), whole=whole))


def error_of(source: Source | str, options: Options | None = None, **settings) -> ExtractionError:
    with pytest.raises(ExtractionError) as caught, opened(source, options, **settings) as reader:
        reader.download()
    return caught.value


def comparable(frames: list[dict]) -> list[dict]:
    """Frames without what says where and how the document was fetched."""
    plain = [{key: value for key, value in frame.items() if key not in ("source", "document_id")} for frame in frames]
    plain[-1]["errors"] = [error for error in plain[-1]["errors"] if error["code"] not in FETCH_WARNINGS]
    return plain
