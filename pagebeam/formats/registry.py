"""The output formats. A new format is one more entry in FORMATS."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from msgspec import Struct, json

from pagebeam.figures.images import FigureRow
from pagebeam.formats import encoders
from pagebeam.formats.cells import CellRow
from pagebeam.formats.chunks import Chunk
from pagebeam.formats.encoders import DocumentContext
from pagebeam.formats.rows import DocumentRow, PageRow
from pagebeam.formats.whole_tables import csv_tables
from pagebeam.records.frames import Frame, Header
from pagebeam.records.options import Options


class Dataset(NamedTuple):
    """One folder of an output.

    `encoder(context)` gives a function to call with each of one document's frames, in order.
    That returns bytes, or records of the type `row` if the files are Parquet.
    """

    folder: str
    suffix: str
    encoder: Callable[[DocumentContext], Callable[[Frame], Any]]
    row: type[Struct] | None = None
    per_document: bool = False  # Otherwise the documents of a shard share one file.


FORMATS: dict[str, Sequence[Dataset]] = {
    "ndjson": [Dataset("ndjson", "ndjson", encoders.ndjson)],
    "parquet": [
        Dataset("parquet/documents", "parquet", encoders.document_rows, DocumentRow),
        Dataset("parquet/pages", "parquet", encoders.page_rows, PageRow),
        Dataset("parquet/cells", "parquet", encoders.cell_rows, CellRow),
    ],
    "markdown": [Dataset("markdown", "md", encoders.markdown, per_document=True)],
    "text": [Dataset("text", "txt", encoders.text, per_document=True)],
    "chunks": [Dataset("chunks", "parquet", encoders.chunk_rows, Chunk)],
    "figures": [Dataset("figures", "parquet", encoders.figure_rows, FigureRow)],
}
DELTA = "delta"
# Each Parquet table has a twin in Delta Lake, whose files hold the same bytes.
_IN_DELTA = {
    name: [
        dataset._replace(folder=f"{DELTA}/{dataset.folder.rpartition('/')[2]}") for dataset in datasets if dataset.row
    ]
    for name, datasets in FORMATS.items()
}
FORMATS[DELTA] = _IN_DELTA.pop("parquet")


def datasets_of(formats: Collection[str]) -> list[Dataset]:
    """What these formats write. With `delta` among them, that includes the twins of the others' tables."""
    twins = [dataset for name in formats for dataset in _IN_DELTA.get(name, ())] if DELTA in formats else []
    return [*(dataset for name in formats for dataset in FORMATS[name]), *twins]


DATASETS = {dataset.folder: dataset for dataset in datasets_of(FORMATS)}
# What `extract` can write: the formats that have one dataset, and the tables, which an output has in `cells` instead.
STREAMED = {name: datasets[0] for name, datasets in FORMATS.items() if len(datasets) == 1}
del STREAMED["figures"]  # Frames alone do not lead back to the PDF, which the images are drawn from.
STREAMED["csv"] = Dataset("", "csv", csv_tables)

if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[tuple(FORMATS)]  # So that options and flags accept these names and no others.


def pieces(frames: Iterable[Frame], dataset: Dataset, options: Options) -> Iterator[Any]:
    """One document's bytes or lists of rows, none of them empty, as its frames come."""
    header = next(frames := iter(frames))
    assert isinstance(header, Header)
    encoder = dataset.encoder(DocumentContext(header.source.uri, options, {}))
    yield from filter(None, map(encoder, chain([header], frames)))


def encode(frames: Iterable[Frame], format: str, options: Options) -> Iterator[bytes]:
    """One document in one of the STREAMED formats. Rows come as JSON lines."""
    encoded = pieces(frames, STREAMED[format], options)
    return map(json.Encoder().encode_lines, encoded) if STREAMED[format].row else encoded
