"""Containers of every kind, made by the formats' own libraries from pairs of a name and bytes."""

import gzip
import io
import tarfile
import zipfile

import pyarrow
import pyarrow.parquet
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

DATE = "2030-01-02T03:04:05Z"
SITE = "https://example.org"
SUFFIXES = ["zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst", "warc", "warc.gz", "solid.warc.gz", "parquet"]


def pack(path, files):
    """Write a container of the kind that its name says."""
    name = path.name.lower()
    with path.open("wb") as file:
        if name.endswith(".zip"):
            write_zip(file, files)
        elif name.endswith(".parquet"):
            write_parquet(file, files)
        elif name.endswith(".solid.warc.gz"):
            with gzip.open(file, "wb") as inner:
                write_warc(inner, files, compress=False)
        elif ".warc" in name:
            write_warc(file, files, compress=name.endswith(".gz"))
        elif name.endswith(".zst"):
            with pyarrow.CompressedOutputStream(file, "zstd") as inner:
                write_tar(inner, files, "")
        else:
            write_tar(file, files, name.rpartition(".tar")[2].lstrip("."))
    return path


def write_zip(file, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files:
            archive.writestr(name, data)


def write_tar(file, files, compression):
    with tarfile.open(fileobj=file, mode=f"w|{compression}") as archive:
        for name, data in files:
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))


def write_parquet(file, files, group_rows=None):
    names, contents = zip(*files, strict=True)
    table = pyarrow.table({"name": names, "pdf": pyarrow.array(contents, pyarrow.large_binary())})
    pyarrow.parquet.write_table(table, file, row_group_size=group_rows)


def write_warc(file, files, *, compress=True):
    for name, data in files:
        file.write(warc_record(name, data, compress=compress))


def warc_record(name, data, *, compress=True, status="200 OK", http=None, warc=None, kind="response"):
    writer = WARCWriter(out := io.BytesIO(), gzip=compress)
    headers = StatusAndHeaders(status, list((http or {}).items()), protocol="HTTP/1.1") if kind == "response" else None
    fields = {"WARC-Date": DATE, "WARC-Record-ID": "<urn:uuid:0>"} | (warc or {})
    record = writer.create_warc_record(
        f"{SITE}/{name}", kind, io.BytesIO(data), len(data), "", warc_headers_dict=fields, http_headers=headers
    )
    writer.write_record(record)
    return out.getvalue()
