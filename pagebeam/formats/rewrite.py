"""Copies documents from old output files into a new one, without extracting them again."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import msgspec

from pagebeam.formats.files import OutputFile
from pagebeam.formats.registry import Dataset
from pagebeam.records.diagnostics import JobError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import masked
from pagebeam.sources.storage import filesystem

_HEADER_START = b'{"frame":"header"'
_FOOTER_START = b'{"frame":"footer"'
_READ_BYTES = 1 << 20  # A remote file's own `readline` copies a whole block for each line.

_Copier = Callable[[Any, set[str]], set[str]]  # Takes an open file and the ids to copy, and gives those that it found.


class _Header(msgspec.Struct):
    document_id: str


def merge_files(wanted: Mapping[str, set[str]], destination: str, dataset: Dataset, options: Options) -> None:
    """Copy from each file of one table, NDJSON or Parquet, the rows of the documents with these ids, in their order.

    Parquet rows come out in today's schema. Raises JobError if a file lacks one, as when it was cut short.
    """
    with _copier(destination, dataset, options) as copy:
        for uri, document_ids in wanted.items():
            fs, path = filesystem(uri, options)
            with fs.open(path, "rb") as file:
                try:
                    problem = "" if copy(file, document_ids) == document_ids else "it lacks a document"
                except (ValueError, KeyError, OSError, msgspec.DecodeError) as error:
                    if getattr(error, "errno", None):  # The system's, such as a full disk. Arrow's own have none.
                        raise
                    problem = str(error).strip()
            if problem:
                raise JobError(
                    f"cannot copy the rows of {masked(uri)}: {problem}. "
                    "If that file is damaged, restore it, or delete it and the next run extracts its documents again"
                )


def is_outdated(uri: str, dataset: Dataset, options: Options) -> bool:
    """Whether a file lacks today's schema. NDJSON never does, since its schema only gains optional fields."""
    if not dataset.row:
        return False
    from pagebeam.formats.parquet import is_current

    fs, path = filesystem(uri, options)
    with fs.open(path, "rb") as file:
        return not is_current(file, dataset.row)


def manifest_columns(uri: str, options: Options) -> dict[str, dict[str, str]]:
    """The manifest's columns for each document in a file of the `documents` table."""
    import pyarrow.parquet

    fs, path = filesystem(uri, options)
    with fs.open(path, "rb") as file:
        table = pyarrow.parquet.ParquetFile(file, pre_buffer=False).read(["document_id", "manifest"], use_threads=False)
    return {row["document_id"]: dict(row["manifest"]) for row in table.to_pylist()}


@contextmanager
def _copier(destination: str, dataset: Dataset, options: Options) -> Iterator[_Copier]:
    with closing(OutputFile(destination, options)) as output:
        if not dataset.row:
            yield partial(_copy_lines, output)
        else:
            from pagebeam.formats.parquet import ParquetFile

            with closing(ParquetFile(output, dataset.row)) as table:
                yield table.copy_documents


def _copy_lines(output: OutputFile, file: Any, document_ids: set[str]) -> set[str]:
    copied, current = set(), ""
    for line in io.BufferedReader(file, _READ_BYTES):
        if line.startswith(_HEADER_START):
            current = msgspec.json.decode(line, type=_Header).document_id
        if current in document_ids:
            output.write(line)
            if line.startswith(_FOOTER_START) and line.endswith(b"\n"):
                copied.add(current)
    return copied
