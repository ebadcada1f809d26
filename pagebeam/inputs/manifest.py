"""Manifests: a list of addresses, or a CSV, JSON or Parquet table with a `uri` or `url` column."""

import csv
import gzip
import io
import json
import os
import posixpath
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, filterfalse, islice
from typing import IO, cast
from urllib.parse import urljoin

from pagebeam.inputs.reader import open_reader
from pagebeam.records.diagnostics import ExtractionError, UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import (
    absolute,
    container_kind,
    file_name,
    is_local,
    is_web,
    local_path,
    masked,
    safe_path,
    split_member,
)
from pagebeam.sources.column_values import as_text
from pagebeam.sources.source import Member, Source, source_at

ADDRESS_COLUMNS = ("uri", "url", "warc_filename")
# Where a WARC record lies, as Common Crawl's two indexes say it.
WARC_COLUMNS = ("warc_filename", "filename")
OFFSET_COLUMNS = ("offset", "warc_record_offset")
LENGTH_COLUMNS = ("length", "warc_record_length")
DELIMITERS = ",;\t|"
TITLE_LINES = 20  # How far down the header may be.
# What spreadsheets and database clients print below their rows.
_TOTAL = re.compile(r"(?i)(grand |sub-? ?)?(total[es]?|totaal|sum|summe|gesamt|count):?( [\d,.]+( \w+)?)?")
_FOOTER = re.compile(r"(?i)\(?\d+ rows?( \w+)*[.)]?|[-=_+ ]+|```\w*")
_JSON_COMMENT = re.compile(r"\s*(#|//|```)")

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
    except (ValueError, OSError, EOFError, zlib.error, csv.Error) as error:
        raise UsageError(f"The manifest {root} cannot be read: {error}") from None


def _rows(file: IO[bytes], name: str) -> Iterator[ManifestRow]:
    if _start_of(file).startswith(b"\x1f\x8b"):
        file, name = cast(IO[bytes], gzip.open(file)), name.lower().removesuffix(".gz")  # noqa: SIM115
    start = _start_of(file)
    if start == b"PAR1":
        return _parquet_rows(file)
    if start in (b"%PDF", b"PK\3\4") or _start_of(file, 6) == b"WARC/1":
        raise ValueError("it is a PDF, a workbook or an archive, and not a list, a CSV file or a Parquet file")
    return _text_rows(io.TextIOWrapper(file, json.detect_encoding(start), newline=""), name)


def _start_of(file: IO[bytes], length: int = 4) -> bytes:
    start = file.read(length)
    file.seek(0)
    return start


def _parquet_rows(file: IO[bytes]) -> Iterator[ManifestRow]:
    import pyarrow.parquet

    table = pyarrow.parquet.ParquetFile(file)
    rows = (map(as_text, row.values()) for batch in table.iter_batches(4096) for row in batch.to_pylist())
    return _table_rows(table.schema_arrow.names, map(list, rows))


def _text_rows(lines: Iterator[str], name: str) -> Iterator[ManifestRow]:
    head = list(islice(lines, TITLE_LINES))
    start = "".join(filterfalse(_JSON_COMMENT.match, head))
    if re.match(r'\s*\[\s*["{\]]', start):
        return _json_rows(json.loads("".join(filterfalse(_JSON_COMMENT.match, chain(head, lines)))))
    if re.match(r'\s*\{\s*"', start):
        return _json_rows(_json_lines(chain(head, lines)))
    for index, line in enumerate(head):
        headers = {mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in DELIMITERS}
        if fitting := [mark for mark, header in headers.items() if _address_column(header) is not None]:
            delimiter = fitting[0]
            # Above the header are titles, but also rows if the file was sorted, or joined to another.
            above = [each for each in head[:index] if _has_address(each, delimiter)]
            rest = chain(above, head[index + 1 :], lines)
            if len(headers[delimiter]) == 1:
                return _list_rows(rest)
            rows = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
            return _table_rows(headers[delimiter], rows)
    first = next((address for address, _ in _list_rows(head)), "")
    if name.lower().endswith((".csv", ".tsv")) and first and not _is_one_address(first):
        raise ValueError("its header has no column called uri or url")
    return _list_rows(chain(head, lines))


def _has_address(line: str, delimiter: str) -> bool:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return not line.startswith("#") and any(re.fullmatch(r"(?i)\w+://\S+|.*\.pdf", cell.strip()) for cell in cells)


def _json_lines(lines: Iterable[str]) -> Iterator[object]:
    for number, line in enumerate(lines, 1):
        if line.strip() and not _JSON_COMMENT.match(line):
            try:
                yield json.loads(line)
            except json.JSONDecodeError as error:
                raise ValueError(f"line {number} is not JSON: {error.msg} at column {error.colno}") from None


def _json_rows(values: Iterable[object]) -> Iterator[ManifestRow]:
    """A row may lack its address, since some writers leave out null values. If all do, the key has another name."""
    other_keys: dict[str, object] = {}
    has_addresses = False
    for number, value in enumerate(values, 1):
        row = {"uri": value} if isinstance(value, str) else value
        if not isinstance(row, dict):
            raise ValueError(f"row {number} is neither a JSON object nor an address")
        if _address_column(list(row)) is None:
            other_keys |= row
        else:
            has_addresses = True
            yield from _table_rows(list(row), [list(map(as_text, row.values()))])
    if other_keys and not has_addresses:
        raise _no_address_column(other_keys)


def _list_rows(lines: Iterable[str]) -> Iterator[ManifestRow]:
    for line in map(str.strip, lines):
        if len(line) > 1 and line[0] == line[-1] == '"':  # As spreadsheets and "Copy as path" write it.
            line = line[1:-1].replace('""', '"').strip()
        if line and (not line.startswith("#") or _is_pdf_after_hash(line)):
            yield line, {}


def _table_rows(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[ManifestRow]:
    column = _address_column(header)
    if column is None:
        raise _no_address_column(header)
    others = [(index, name.strip()) for index, name in enumerate(header) if index != column and name.strip()]
    if len({name for _, name in others}) < len(others):
        raise ValueError("two of its columns have the same name")
    has_offsets = any(name.lower() in OFFSET_COLUMNS for _, name in others)
    warcs = [index for index, name in others if has_offsets and name.lower() in WARC_COLUMNS]
    for number, row in enumerate(rows, 1):
        if any(map(str.strip, row[len(header) :])):
            raise ValueError(f"row {number} has more cells than the header; put quotes round a cell with a delimiter")
        cells = [*map(str.strip, row), *[""] * (len(header) - len(row))]
        if cells[column] and cells[column] != header[column].strip():  # Files that were joined repeat their header.
            at = next((index for index in warcs if container_kind(cells[index]) == "warc"), column)
            extra = {name: masked(cells[index]) for index, name in others if cells[index] and index != at}
            yield cells[at], extra if at == column else extra | {header[column].strip(): masked(cells[column])}


def _address_column(header: Sequence[str]) -> int | None:
    names = [name.strip().lower() for name in header]
    wanted = ADDRESS_COLUMNS + (WARC_COLUMNS if "offset" in names else ())
    return next((names.index(name) for name in wanted if name in names), None)


def _no_address_column(header: Iterable[str]) -> ValueError:
    return ValueError(f"it has no column called uri or url, only {', '.join(header)}")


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


def _source(written: str, extra: dict[str, str], manifest: str, root: str, row: int) -> Source:
    if "\0" in written:
        raise ValueError("it is not text")
    written, name = split_member(written)
    relative = is_local(written) and not written.lower().startswith(("/", "~/", "file://"))
    address = absolute(_beside(manifest, written) if relative else written)
    below = relative and not is_web(address) and not posixpath.normpath(written).startswith("../")
    path = safe_path(masked(written)) if below else file_name(address)
    member = Member.named(safe_path(name), address) if name else _warc_record(address, extra, row)
    return Source(address, None, None, f"{path}/{member.path}" if member else path, root, extra, row, member=member)


def _warc_record(address: str, extra: dict[str, str], row: int) -> Member | None:
    if not extra or container_kind(address) != "warc":
        return None
    offset, length = (
        next((cell.removesuffix(".0") for name, cell in extra.items() if name.lower() in names), "")  # pandas adds .0
        for names in (OFFSET_COLUMNS, LENGTH_COLUMNS)
    )
    if not offset:
        return None
    if not (offset + length).isdecimal():
        raise ValueError(f"the offset or length in row {row} is not a number of bytes")
    return Member.named(offset, address, int(length or 0))


def _beside(manifest: str, relative: str) -> str:
    """A relative path starts at the manifest's folder, unless the file is only found from the working folder."""
    if is_web(manifest):
        return urljoin(manifest, relative)
    if not is_local(manifest):
        scheme, _, path = manifest.partition("://")
        return f"{scheme}://{posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))}"
    beside = os.path.join(os.path.dirname(local_path(manifest)), relative)
    return relative if not os.path.lexists(beside) and os.path.lexists(relative) else beside
