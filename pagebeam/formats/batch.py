"""Writes a batch of documents in several formats, reading each document's frames once."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack
from typing import Protocol

from msgspec import Struct

from pagebeam.formats.kinds import Format
from pagebeam.formats.rendering import Rendered
from pagebeam.formats.sinks import BatchFiles, Sink
from pagebeam.records.document import Quality
from pagebeam.records.frames import Frame, Header, Page
from pagebeam.records.options import Options
from pagebeam.records.page import PageType
from pagebeam.sources.source import Source


class Framed(Protocol):
    """A document, as far as writing it goes."""

    @property
    def source(self) -> Source: ...

    def frames(self, options: Options) -> Iterator[Frame]: ...


class Written(Struct):
    """What became of a document. `files` are those that hold some of it, by relative path."""

    quality: Quality
    page_types: dict[PageType, int]
    files: list[str]


def write_batch(
    documents: Iterable[Framed], formats: Collection[Format], folder: str, stem: str, options: Options
) -> list[Written]:
    """Write below `folder`: shared files named by `stem`, and Markdown and text by each source's path.

    Gives a result for each document, in order. No file is empty, and a failed write raises.
    """
    with ExitStack() as stack:
        files = BatchFiles(folder, stem, options, stack)
        return [_write_document(document, formats, files) for document in documents]


def _write_document(document: Framed, formats: Collection[Format], files: BatchFiles) -> Written:
    sinks: list[Sink] = []
    page_types: Counter[PageType] = Counter()
    quality = Quality.NONE
    for frame in document.frames(files.options):
        if isinstance(frame, Header):
            sinks = files.begin_document(formats, document.source, frame)
        elif isinstance(frame, Page):
            page_types[frame.page_type] += 1
        else:
            quality = frame.extraction_quality.overall_quality
        rendered = Rendered(frame, files.options.keep_headers)
        for sink in sinks:
            sink(rendered)
    return Written(quality, dict(page_types), sorted(files.written_to))
