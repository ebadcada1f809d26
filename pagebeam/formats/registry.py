"""The output formats. A new format is one more entry in FORMATS."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from msgspec import Struct, json

from pagebeam.formats import encoders
from pagebeam.formats.cells import CellRow
from pagebeam.formats.chunks import Chunk
from pagebeam.formats.encoders import RenderedFrame
from pagebeam.formats.rows import DocumentRow, PageRow
from pagebeam.records.frames import Frame
from pagebeam.records.options import Options


class Dataset(NamedTuple):
    """One folder of an output.

    `encoder(options, manifest_columns)` gives a function to call with each of one document's frames, in order.
    That returns bytes, or records of the type `row` if the files are Parquet.
    """

    folder: str
    suffix: str
    encoder: Callable[[Options, dict[str, str]], Callable[[RenderedFrame], Any]]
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
}
DATASETS = {dataset.folder: dataset for datasets in FORMATS.values() for dataset in datasets}
STREAMED = [name for name, datasets in FORMATS.items() if len(datasets) == 1]

if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[tuple(FORMATS)]  # So that options and flags accept these names and no others.


def encode(frames: Iterable[Frame], format: Format, options: Options) -> Iterator[bytes]:
    """One document in one of the STREAMED formats, in pieces that are never empty. Rows come as JSON lines."""
    (dataset,) = FORMATS[format]
    encoder = dataset.encoder(options, {})
    pieces = filter(None, map(encoder, encoders.rendered(frames, options)))
    return map(json.Encoder().encode_lines, pieces) if dataset.row else pieces
