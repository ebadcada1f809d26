"""The graph that extracts one slice of a job on this machine.

Its sources come in, and its documents go out, through the spool. The runner keeps several copies of whatever passes
from one of its stages to the next, so the graph ends where the documents are whole.
"""

from collections.abc import Iterator
from pathlib import Path

import apache_beam as beam
from msgspec import json, msgpack
from msgspec.structs import replace

from pagebeam.extraction.document import Document
from pagebeam.pipeline.progress import report
from pagebeam.records.options import Options
from pagebeam.runners import direct
from pagebeam.sources.source import Source
from pagebeam.transforms.extract import ExtractSources

_NO_OPTIONS = Options()  # The real ones may hold secrets, and are the same for every document.


def extract_slice(sources: list[Source], options: Options, spool: str, deadline: float) -> list[Document]:
    """The documents of the sources that can be begun by the deadline, and of at least one."""
    inbox, outbox = Path(spool, "sources"), Path(spool, "documents")
    inbox.write_bytes(msgpack.encode(sources))
    pipeline = direct.new_pipeline()
    fed = pipeline | beam.Impulse() | "Feed" >> beam.FlatMap(_feed, inbox).with_output_types(Source)
    fed | ExtractSources(options, spool, deadline, report) | "Keep" >> beam.Map(_keep, outbox)
    direct.execute(pipeline)
    with outbox.open("rb") as lines:
        return [replace(json.decode(line, type=Document), options=options) for line in lines]


def _feed(_: bytes, inbox: Path) -> Iterator[Source]:
    yield from msgpack.decode(inbox.read_bytes(), type=list[Source])


def _keep(document: Document, outbox: Path) -> None:
    with outbox.open("ab") as file:
        file.write(json.encode(replace(document, options=_NO_OPTIONS)) + b"\n")
