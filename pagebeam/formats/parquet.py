"""Parquet files, written in flat memory."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct

from pagebeam.formats.arrow import BatchBuilder, schema_of
from pagebeam.formats.files import OutputFile
from pagebeam.formats.migration import upgraded

ROW_GROUP_BYTES = 12 << 20  # In memory, for each table that a child writes. That is about 500 pages.
BATCH_BYTES = 1 << 20  # A builder's buffers double as they grow, so they are emptied long before a row group is full.
SELDOM_REPEATED = ("text", "markdown", "bbox")  # A dictionary makes these columns larger, and slower to write.


class ParquetFile:
    """One table's file, made from records of one type or from other files' rows. Without rows there is no file."""

    def __init__(self, file: OutputFile, record: type[Struct]) -> None:
        self._file = file
        self._record = record
        self._writer: pq.ParquetWriter | None = None
        self._builder: BatchBuilder | None = None
        self._batches: list[pa.RecordBatch] = []
        self._batch_bytes = 0

    def write(self, rows: Sequence[Struct]) -> None:
        self._builder = self._builder or BatchBuilder(self._record)
        if self._builder.add(rows) >= BATCH_BYTES:
            self._add_batch(self._builder.take())

    def copy_documents(self, file: IO[bytes], document_ids: set[str]) -> set[str]:
        """Add the rows that these documents have in another file, and give the ids that had some."""
        found: set[str] = set()
        reader = pq.ParquetFile(file, pre_buffer=False)  # A thread that still holds a Python buffer at exit aborts.
        for group in range(reader.num_row_groups):
            for batch in reader.read_row_group(group, use_threads=False).to_batches():
                found.update(ids := batch.column("document_id").to_pylist())
                start = 0
                for wanted, run in groupby(ids, document_ids.__contains__):
                    length = len(list(run))
                    if wanted:  # A copy, since a slice would hold on to the whole row group.
                        self._add_batch(upgraded(pa.concat_batches([batch.slice(start, length)]), self._record))
                    start += length
        return found & document_ids

    def close(self) -> None:
        with closing(self._file):
            if self._builder and len(batch := self._builder.take()):
                self._add_batch(batch)
            self._write_row_group()
            if self._writer is not None:
                self._writer.close()

    def _add_batch(self, batch: pa.RecordBatch) -> None:
        self._batches.append(batch)
        self._batch_bytes += batch.get_total_buffer_size()
        if self._batch_bytes >= ROW_GROUP_BYTES:
            self._write_row_group()

    def _write_row_group(self) -> None:
        if not self._batches:
            return
        table = pa.Table.from_batches(self._batches)
        self._batches, self._batch_bytes = [], 0
        if self._writer is None:
            # Readers skip row groups by plain columns only, and statistics are a quarter of the cost of writing.
            plain = [field.name for field in table.schema if not pa.types.is_nested(field.type)]
            repeating = [path for field in table.schema for path in _repeating_columns(field, field.name)]
            self._writer = pq.ParquetWriter(
                self._file, table.schema, compression="zstd", write_statistics=plain, use_dictionary=repeating
            )
        self._writer.write_table(table)


def _repeating_columns(field: pa.Field, path: str) -> Iterator[str]:
    """The paths in Parquet of a field's columns that a dictionary helps."""
    if field.name in SELDOM_REPEATED:
        return
    if pa.types.is_list(field.type):
        yield from _repeating_columns(field.type.value_field, f"{path}.list.element")
    elif pa.types.is_struct(field.type):
        for child in field.type:
            yield from _repeating_columns(child, f"{path}.{child.name}")
    else:
        yield path


def is_current(file: IO[bytes], record: type[Struct]) -> bool:
    """Whether a file has today's schema for its records. A damaged one has not, and copying it says what is wrong."""
    try:
        return bool(pq.read_schema(file).equals(schema_of(record)))
    except pa.ArrowInvalid:
        return False
