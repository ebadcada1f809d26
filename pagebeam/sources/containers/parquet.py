"""Parquet files with a column of PDF bytes. A member is named by its row, and each row group is a stream."""

from collections.abc import Iterator
from typing import Any

import pyarrow
import pyarrow.parquet

from pagebeam.sources.addresses import masked
from pagebeam.sources.column_values import as_text
from pagebeam.sources.containers.container_file import ContainerFile
from pagebeam.sources.containers.index import Contents
from pagebeam.sources.containers.streams import Chunks, Damage, as_damage, measure
from pagebeam.sources.source import Member, Source

BATCH_ROWS = 8
BUFFER_BYTES = 1 << 20  # Without a buffer, pyarrow reads a row group's whole column at once.
BYTES = (pyarrow.binary(), pyarrow.large_binary(), pyarrow.binary_view())
MAX_CELL_CHARS = 2000  # A longer cell is content, such as the text, and would swell every record of the document.

_latest: tuple[Source, Any, str | None] | None = None  # A footer and its column, for the file's next row group.


def scan(file: ContainerFile, contents: Contents) -> Iterator[Member]:
    table, column = _open(file)
    if column is None:
        contents.is_container = False
        return
    others = [leaf.name for leaf in _leaves(table) if leaf.type not in BYTES and not leaf.type.num_fields]
    first = 0
    for group in range(table.num_row_groups):
        try:
            for position, row in enumerate(_rows(table, group, [column, *others])):
                if data := row.pop(column):
                    cells = {name: as_text(value) for name, value in row.items()}
                    columns = {name: masked(cell) for name, cell in cells.items() if 0 < len(cell) <= MAX_CELL_CHARS}
                    size, crc = measure(iter([data]))
                    yield Member(str(first + position), group, position=position, size=size, crc=crc, columns=columns)
                else:
                    contents.skipped += 1
        except Damage as error:
            contents.report(f"{error.message}, in the row group that starts at row {first:,}")
        first += table.metadata.row_group(group).num_rows


def stream(file: ContainerFile, offset: int) -> Iterator[Chunks]:
    table, column = _open(file)
    assert column
    return (iter([row[column] or b""]) for row in _rows(table, offset, [column]))


def _open(file: ContainerFile) -> tuple[Any, str | None]:
    global _latest
    known = _latest if _latest and _latest[0] == file.source else None
    table = pyarrow.parquet.ParquetFile(
        file.open_unbuffered(), metadata=known and known[1], buffer_size=BUFFER_BYTES, pre_buffer=False
    )
    _latest = known = known or (file.source, table.metadata, _pdf_column(table))
    return table, known[2]


def _rows(table: Any, group: int, columns: list[str]) -> Iterator[dict[str, Any]]:
    with as_damage():
        for batch in table.iter_batches(BATCH_ROWS, [group], columns, use_threads=False):
            is_flat = not any(field.type.num_fields for field in batch.schema)
            yield from (batch if is_flat else pyarrow.Table.from_batches([batch]).flatten()).to_pylist()


def _leaves(table: Any) -> list[Any]:
    """The columns, with a struct's fields in its place. Hugging Face keeps a file as a struct of `bytes` and `path`."""
    return [leaf for field in table.schema_arrow for leaf in field.flatten()]


def _pdf_column(table: Any) -> str | None:
    """The only column of bytes, or else the first in which a PDF is found."""
    columns = [leaf.name for leaf in _leaves(table) if leaf.type in BYTES]
    if len(columns) == 1:
        return str(columns[0])
    for group in range(table.num_row_groups if columns else 0):
        for row in _rows(table, group, columns):
            for column in columns:
                if b"%PDF-" in (row[column] or b"")[:1024]:
                    return str(column)
    return None
