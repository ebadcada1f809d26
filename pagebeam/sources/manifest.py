"""Manifests: a list of addresses, or a CSV or Parquet table with a `uri` or `url` column."""

import csv
import io
import json
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import BinaryIO
from urllib.parse import urljoin

from pagebeam.records.diagnostics import ExtractionError, UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import absolute, file_name, is_local, is_web, local_path, masked, safe_path
from pagebeam.sources.reader import open_reader
from pagebeam.sources.source import Source, source_at

ADDRESS_COLUMNS = ("uri", "url")
DELIMITERS = ",;\t|"
TITLE_LINES = 20  # How far down the header may be.
# What spreadsheets and database clients print below their rows.
_TOTAL = re.compile(r"(?i)(grand |sub-? ?)?(total[es]?|totaal|sum|summe|gesamt|count):?( [\d,.]+( \w+)?)?")
_FOOTER = re.compile(r"(?i)\(?\d+ rows?( \w+)*[.)]?|[-=_+ ]+|```\w*")

ManifestRow = tuple[str, dict[str, str]]  # An address as it was written, and the other columns.


def read_manifest(manifest: str, root: str, options: Options) -> Iterator[Source]:
    """A source for each row that has an address. A manifest that cannot be read raises a UsageError."""
    try:
        with closing(open_reader(source_at(manifest), options, whole=True)) as reader:
            reader.download()
            assert reader.path is not None
            with open(reader.path, "rb") as file:
                for row, (written, extra) in enumerate(_rows(file, file_name(manifest)), 1):
                    source = _source(written, extra, manifest, root, row)
                    if not _is_footer(written, source):
                        yield source
            reader.check()
    except ExtractionError as error:
        raise UsageError(f"The manifest {root} cannot be read. {error.message}") from None
    except UnicodeError:
        raise UsageError(f"The manifest {root} is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, OSError, csv.Error) as error:
        raise UsageError(f"The manifest {root} cannot be read: {error}") from None


def _rows(file: BinaryIO, name: str) -> Iterator[ManifestRow]:
    start = file.read(4)
    file.seek(0)
    if start == b"PAR1":
        return _parquet_rows(file)
    if start in (b"%PDF", b"PK\3\4"):
        raise ValueError("it is a PDF, a workbook or an archive, and not a list, a CSV file or a Parquet file")
    return _text_rows(io.TextIOWrapper(file, json.detect_encoding(start), newline=""), name)


def _parquet_rows(file: BinaryIO) -> Iterator[ManifestRow]:
    import pyarrow.parquet

    table = pyarrow.parquet.ParquetFile(file)
    rows = (map(_as_text, row.values()) for batch in table.iter_batches(4096) for row in batch.to_pylist())
    return _table_rows(table.schema_arrow.names, map(list, rows))


def _text_rows(lines: Iterator[str], name: str) -> Iterator[ManifestRow]:
    head = list(islice(lines, TITLE_LINES))
    for index, line in enumerate(head):
        headers = {mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in DELIMITERS}
        if fitting := [mark for mark, header in headers.items() if _address_column(header) is not None]:
            delimiter = fitting[0]
            rest = chain(head[index + 1 :], lines)
            if len(headers[delimiter]) == 1:
                return _list_rows(rest)
            rows = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
            return _table_rows(headers[delimiter], rows)
    first = next((address for address, _ in _list_rows(head)), "")
    if name.lower().endswith((".csv", ".tsv")) and first and not _is_one_address(first):
        raise ValueError("its header has no column called uri or url")
    return _list_rows(chain(head, lines))


def _list_rows(lines: Iterable[str]) -> Iterator[ManifestRow]:
    for line in map(str.strip, lines):
        if len(line) > 1 and line[0] == line[-1] == '"':  # As spreadsheets and "Copy as path" write it.
            line = line[1:-1].replace('""', '"').strip()
        if line and (not line.startswith("#") or _is_pdf_after_hash(line)):
            yield line, {}


def _table_rows(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[ManifestRow]:
    column = _address_column(header)
    if column is None:
        raise ValueError(f"it has no column called uri or url, only {', '.join(header)}")
    others = [(index, name.strip()) for index, name in enumerate(header) if index != column and name.strip()]
    if len({name for _, name in others}) < len(others):
        raise ValueError("two of its columns have the same name")
    for number, row in enumerate(rows, 1):
        if any(map(str.strip, row[len(header) :])):
            raise ValueError(f"row {number} has more cells than the header; put quotes round a cell with a delimiter")
        cells = [*map(str.strip, row), *[""] * (len(header) - len(row))]
        if cells[column] and cells[column] != header[column].strip():  # Files that were joined repeat their header.
            yield cells[column], {name: masked(cells[index]) for index, name in others if cells[index]}


def _address_column(header: Sequence[str]) -> int | None:
    names = [name.strip().lower() for name in header]
    return next((names.index(name) for name in ADDRESS_COLUMNS if name in names), None)


def _is_footer(written: str, source: Source) -> bool:
    """A row such as `Total`, or a count with `Total` beside it, unless there is a file of that name."""
    labels = source.extra.values() if written.isdecimal() else [written]
    is_labelled = any(map(_TOTAL.fullmatch, labels)) or _FOOTER.fullmatch(written) is not None
    return is_labelled and not (is_local(source.address) and os.path.lexists(local_path(source.address)))


def _is_one_address(line: str) -> bool:
    return ("/" in line or line.lower().endswith(".pdf")) and not any(mark in line for mark in DELIMITERS)


def _is_pdf_after_hash(line: str) -> bool:
    """`#12 minutes.pdf` is a file; `# old.pdf` and `#https://host/old.pdf` are comments."""
    return line[1:2].isdigit() and line.lower().endswith(".pdf")


def _as_text(value: object) -> str:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _source(written: str, extra: dict[str, str], manifest: str, root: str, row: int) -> Source:
    if "\0" in written:
        raise ValueError("it is not text")
    relative = is_local(written) and not written.lower().startswith(("/", "~/", "file://"))
    address = absolute(_beside(manifest, written) if relative else written)
    below = relative and not is_web(address) and not posixpath.normpath(written).startswith("../")
    return Source(address, None, None, safe_path(masked(written)) if below else file_name(address), root, extra, row)


def _beside(manifest: str, relative: str) -> str:
    """A relative path starts at the manifest's folder, unless the file is only found from the working folder."""
    if is_web(manifest):
        return urljoin(manifest, relative)
    if not is_local(manifest):
        scheme, _, path = manifest.partition("://")
        return f"{scheme}://{posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))}"
    beside = os.path.join(os.path.dirname(local_path(manifest)), relative)
    return relative if not os.path.lexists(beside) and os.path.lexists(relative) else beside
