"""Listing containers and reading their members."""

import gzip
import io
import json
import os
import random
import zipfile
from contextlib import suppress

import pyarrow
import pyarrow.parquet
import pytest

from pagebeam.inputs.listing import Listing
from pagebeam.inputs.reader import prefetch
from pagebeam.records.diagnostics import Code, ExtractionError, Severity
from pagebeam.records.options import Options
from pagebeam.sources.containers import container_file, unpacked
from pagebeam.sources.containers.cursor import copy_to_spool
from pagebeam.sources.containers.index import IndexFolder
from pagebeam.sources.probe import current
from pagebeam.sources.source import source_at
from tests.servers.web import Fault
from tests.sources.containers import DATE, SITE, SUFFIXES, pack, warc_record, write_parquet, write_zip
from tests.sources.reading import MB, error_of, noise, opened

FILES = [(f"in/{number} é.pdf", b"%PDF-1.4\n" + noise(20_000 + number, number)) for number in range(12)]
PDFS = [data for _, data in FILES]


def listed(address, options=None, **settings):
    listing = Listing(str(address), options or Options(), **settings)
    return list(listing), listing


def read(source, options=None):
    with opened(source, options) as reader:
        data = reader.read(0, reader.source.size)
        unpacked.release(reader.source)
        return data


def readable(sources):
    found = []
    for source in sources:
        with suppress(ExtractionError):
            found.append(read(source))
    return found


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_members_are_listed_and_read_in_any_order_and_by_their_addresses(tmp_path, suffix):
    sources, listing = listed(pack(tmp_path / f"A.{suffix.upper()}", FILES))
    assert listing.complete
    assert [read(source) for source in sources] == PDFS
    assert [read(source) for source in reversed(sources)] == PDFS[::-1]
    assert [source.size for source in sources] == list(map(len, PDFS))
    named = source_at(sources[5].uri)
    assert (named.document_id, named.path, read(named)) == (sources[5].document_id, sources[5].path, PDFS[5])
    assert [read(source) for source in listed(sources[7].uri)[0]] == [PDFS[7]]
    assert error_of(f"{listing.root}!/absent.pdf").code is Code.SOURCE_NOT_FOUND


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_member_keeps_its_version_while_others_change(tmp_path, suffix):
    before, _ = listed(path := pack(tmp_path / f"a.{suffix}", FILES))
    after, _ = listed(pack(path, [*FILES[:-1], (FILES[-1][0], PDFS[-1][:-1] + b"?"), ("new.pdf", PDFS[0])]))
    same = [(old.uri, old.version) == (new.uri, new.version) for old, new in zip(before, after, strict=False)]
    assert same == [True] * 11 + [False]
    assert error_of(before[-1]).code is Code.SOURCE_CHANGED
    assert read(prefetch(before[-1], Options())).endswith(b"?")


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("suffix", ["zip", "tar", "tar.gz", "warc.gz", "parquet"])
def test_a_remote_container_is_fetched_once_and_an_indexed_one_not_at_all(web, tmp_path, suffix, ranges):
    web.ranges = ranges
    files = [*FILES, ("large.pdf", b"%PDF-" + noise(5 * MB))]
    data = pack(tmp_path / f"a.{suffix}", files).read_bytes()
    url, indexes = web.put(f"a.{suffix}", data) + "?token=hunter2", IndexFolder(str(tmp_path / "index"))
    sources, _ = listed(url, indexes=indexes)
    assert [read(source) for source in sources] == [data for _, data in files]
    assert web.sent <= 1.01 * len(data)
    assert source_at(sources[0].uri.replace("***", "hunter2")).document_id == sources[0].document_id
    web.log.clear()
    assert listed(url, indexes=indexes)[0] == sources
    assert [request.method for request in web.log] == ["HEAD"]


@pytest.mark.parametrize("suffix", ["zip", "tar.gz"])
def test_containers_in_a_bucket(bucket, tmp_path, suffix):
    bucket.put(f"in/a.{suffix}", pack(tmp_path / f"a.{suffix}", FILES[:2]).read_bytes())
    options = Options(storage_options=bucket.storage_options)
    assert [read(source, options) for source in listed(f"{bucket.uri}/in/*", options)[0]] == PDFS[:2]
    assert listed(f"{bucket.uri}/in", options)[1].passed_over == [f"{bucket.uri}/in/a.{suffix}"]


def test_a_listing_that_the_network_cuts_short_is_not_kept(web, tmp_path):
    url = web.put("a.tar.gz", pack(tmp_path / "a.tar.gz", FILES).read_bytes())
    indexes = IndexFolder(str(tmp_path / "index"))
    web.faults.extend([Fault(), Fault(503)])
    assert "503" in listed(url, Options(retries=0), indexes=indexes)[1].problems[0]
    assert len(listed(url, indexes=indexes)[0]) == len(FILES)


@pytest.mark.parametrize("suffix", ["tar.gz", "solid.warc.gz", "parquet"])
def test_copies_in_a_spool_need_no_container(tmp_path, suffix):
    sources, _ = listed(path := pack(tmp_path / f"a.{suffix}", FILES))
    copies = list(copy_to_spool(sources[::-2], str(tmp_path / "spool"), Options()))
    path.unlink()
    assert [read(source) for source in copies] == PDFS[1::2]
    assert [source.document_id for source in copies] == [source.document_id for source in sources[1::2]]


@pytest.mark.parametrize("suffix", ["zip", "tar.gz"])
@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_names_are_made_safe_and_distinct_and_other_files_are_counted(tmp_path, suffix):
    names = ["../../up.pdf", "/etc/root.PDF", "./a.pdf", "a.pdf", "a.pdf", "a~2.pdf"]
    others = [("__MACOSX/._a.pdf", b"x"), ("notes.txt", b"x"), ("inner.zip", b"x")]
    files = [*zip(names, PDFS, strict=False), ("b.pdf.gz", gzip.compress(PDFS[6])), ("empty.pdf", b""), *others]
    sources, listing = listed(pack(tmp_path / f"c.{suffix}", files))
    safe = ["up.pdf", "etc/root.PDF", "a.pdf", "a~2.pdf", "a~3.pdf", "a~2~2.pdf", "b.pdf.gz", "empty.pdf"]
    assert [source.path for source in sources] == [f"c.{suffix}/{name}" for name in safe]
    assert [read(source) for source in sources] == [*PDFS[:7], b""]
    assert (listing.skipped, listing.passed_over) == (3, [f"{listing.root}!/inner.zip"])


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_each_zip_method(tmp_path, method):
    write_zip(path := tmp_path / "a.zip", FILES[:2], method)
    assert [read(source) for source in listed(path)[0]] == PDFS[:2]


def test_a_folder_names_its_containers_and_a_glob_opens_them(tmp_path):
    pack(tmp_path / "a.zip", FILES[:2])
    (tmp_path / "b.pdf.gz").write_bytes(gzip.compress(PDFS[2]))
    (tmp_path / "misnamed.tar").write_bytes(PDFS[3])
    sources, listing = listed(tmp_path)
    assert (sources, sorted(listing.passed_over)) == ([], sorted(map(str, tmp_path.iterdir())))
    assert sorted(read(source) for source in listed(tmp_path / "*")[0]) == sorted(PDFS[:4])


def test_a_gzipped_pdf_has_the_version_of_its_file(web):
    source = source_at(web.put("a.pdf.gz", gzip.compress(PDFS[0])))
    with opened(source) as reader:
        assert (reader.read(0, MB), reader.source.version) == (PDFS[0], current(source, Options()).version)
    assert current(source, Options()).size is None


@pytest.mark.parametrize("suffix", ["zip", "tar", "tar.gz", "warc", "warc.gz", "solid.warc.gz"])
def test_a_container_that_is_cut_short_keeps_its_whole_members(tmp_path, suffix):
    path = pack(tmp_path / f"a.{suffix}", FILES)
    os.truncate(path, int(path.stat().st_size * 0.54))
    sources, listing = listed(path)
    assert [read(source) for source in sources] == PDFS[:6]
    assert listing.problems and not listing.complete


def test_a_streamed_zip_that_is_cut_short(tmp_path):
    class Pipe(io.BytesIO):
        def seek(self, *_):
            raise OSError

    write_zip(pipe := Pipe(), FILES)
    (path := tmp_path / "a.zip").write_bytes(pipe.getvalue()[:110_000])
    assert [read(source) for source in listed(path)[0]] == PDFS[:5]


def test_a_tar_that_ends_between_members_is_incomplete(tmp_path):
    os.truncate(path := pack(tmp_path / "a.tar", [("a.pdf", bytes(512)), ("b.pdf", b"x")]), 1024)
    sources, listing = listed(path)
    assert (len(sources), listing.complete) == (1, False)


@pytest.mark.parametrize(("suffix", "mark"), [("tar", b"in/4 "), ("warc", b"WARC/1"), ("warc.gz", b"\x1f\x8b\x08")])
def test_members_after_a_damaged_header_are_found(tmp_path, suffix, mark):
    path = pack(tmp_path / f"a.{suffix}", [(name.replace("é", "e"), data) for name, data in FILES])
    data = bytearray(path.read_bytes())
    data[data.index(mark, 75_000)] ^= 0xFF
    path.write_bytes(data)
    sources, listing = listed(path)
    assert ([read(source) for source in sources], len(listing.problems)) == (PDFS[:4] + PDFS[5:], 1)


@pytest.mark.parametrize("suffix", ["zip", "tar.gz", "tar.xz", "tar.zst", "warc.gz"])
def test_random_damage_raises_nothing_and_loses_nothing_in_silence(tmp_path, suffix):
    files = [(f"{number}.pdf", b"%PDF-" + noise(60, number).hex().encode()) for number in range(4)]
    sound, rng = pack(tmp_path / f"a.{suffix}", files).read_bytes(), random.Random(0)
    for trial in range(60):
        data = bytearray(sound)
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        (path := tmp_path / f"{trial}.{suffix}").write_bytes(data if trial % 3 else sound[: rng.randrange(len(data))])
        sources, listing = listed(path)
        found = readable(sources)
        if listing.complete and suffix != "tar.zst":  # pyarrow writes Zstandard without a checksum.
            assert len(sources) + listing.skipped == len(files)
            assert set(found) <= {data for _, data in files}


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("data", [b"", b"<html>Sign in</html>"])
def test_what_is_no_container_is_a_problem_so_that_nothing_is_pruned(tmp_path, suffix, data):
    (path := tmp_path / f"a.{suffix}").write_bytes(data)
    sources, listing = listed(path)
    assert (sources, len(listing.problems)) == ([], 1)


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz", "a.warc.gz", "a.pdf.gz"])
def test_a_bomb_costs_only_itself(tmp_path, monkeypatch, name):
    monkeypatch.setattr(container_file, "FREE_BYTES", MB)
    bomb, path = b"%PDF-" + bytes(8 * MB), tmp_path / name
    if name == "a.pdf.gz":
        path.write_bytes(gzip.compress(bomb))
    else:
        pack(path, [("bomb.pdf", bomb), ("b.pdf", b"%PDF-b")])
    if name == "a.warc.gz":
        path.write_bytes(warc_record("a", bomb, http={"Content-Type": "application/pdf"}) + warc_record("b", b"%PDF-b"))
    first, *others = listed(path)[0]
    assert error_of(first).code is Code.LIMIT_EXCEEDED
    assert [read(source) for source in others] == ([] if name == "a.pdf.gz" else [b"%PDF-b"])


def test_a_container_that_unpacks_without_end_is_given_up(tmp_path):
    path = pack(tmp_path / "a.tar.gz", [("a.pdf", b"%PDF-"), ("zeros", bytes(8 * MB)), ("b.pdf", b"%PDF-")])
    sources, listing = listed(path, Options(max_download_mb=1))
    assert len(sources) == 1
    assert "unpacks to over 1 MB plus 200 times its size" in listing.problems[0]


def test_which_warc_records_are_documents_and_what_they_keep(tmp_path):
    zipped = gzip.compress(PDFS[0])
    chunked = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (zipped[:100], zipped[100:], b""))
    records = [
        warc_record("get?key=hunter2", chunked, http={"Transfer-Encoding": "Chunked", "Content-Encoding": "gzip"}),
        warc_record("about", b"<html>Files start with %PDF-1.4</html>"),
        warc_record("gone.pdf", b"Not found", status="404 Not Found", http={"Content-Type": "application/pdf"}),
        warc_record("saved", PDFS[1], kind="resource"),
        warc_record("long.pdf", PDFS[2], warc={"WARC-Truncated": "length"}),
    ]
    (path := tmp_path / "a.warc.gz").write_bytes(b"".join(records))
    sources, _ = listed(path)
    assert [read(source) for source in sources] == PDFS[:3]
    assert sources[0].columns == {"warc_url": f"{SITE}/get?key=***", "warc_date": DATE}
    assert sources[2].columns["warc_truncated"] == "length"
    with opened(sources[2]) as reader:
        assert [(one.severity, "crawler truncated" in one.message) for one in reader.warnings] == [
            (Severity.ERROR, True)
        ]


@pytest.mark.parametrize(
    "text",
    [
        "uri,offset,length\nc.warc.gz,{0},{1}\n",
        "url,warc_filename,warc_record_offset,warc_record_length\nhttps://example.org/b,c.warc.gz,{0},{1}\n",
        json.dumps({"url": "https://example.org/b", "filename": "c.warc.gz", "offset": "{0}", "length": "{1}"}).join(
            "{}"
        ),
    ],
)
def test_a_row_of_an_index_costs_one_range_request(web, text):
    records = [warc_record(name, b"%PDF-" + noise(5 * MB if name == "b" else 100)) for name in "abc"]
    web.put("c.warc.gz", b"".join(records))
    manifest = web.put("index.csv.gz", gzip.compress(text.format(*map(len, records)).encode()))
    (source,), _ = listed(manifest, manifest=True)
    web.log.clear()
    pinned = prefetch(source, Options())
    assert read(pinned) == b"%PDF-" + noise(5 * MB)
    assert [(request.status, request.sent) for request in web.log] == [(206, len(records[1]))]
    assert (pinned.uri, pinned.columns["warc_url"]) == (f"{web.origin}/c.warc.gz!/{len(records[0])}", f"{SITE}/b")
    assert current(source, Options()).version == pinned.version


def test_a_manifest_names_containers_and_members(tmp_path):
    pack(tmp_path / "a.zip", FILES[:2])
    pack(tmp_path / "b.tar.gz", FILES)
    (manifest := tmp_path / "list.csv").write_text(f"uri,team\na.zip,tax\nb.tar.gz!/{FILES[4][0]},law\ngone.zip,x\n")
    sources, listing = listed(manifest, manifest=True)
    found = [(read(source), source.columns["team"]) for source in sources]
    assert found == [(PDFS[0], "tax"), (PDFS[1], "tax"), (PDFS[4], "law")]
    assert listing.problems == [f"{tmp_path}/gone.zip: There is no such file"]


def test_parquet_columns_and_row_groups(tmp_path):
    rows = [{"id": 7 + n, "image": b"\x89PNG", "file": {"bytes": PDFS[n], "path": f"{n}.pdf"}} for n in range(5)]
    table = pyarrow.Table.from_pylist([{"id": 0, "image": b"\x89PNG", "file": None}, *rows])
    pyarrow.parquet.write_table(table, path := tmp_path / "a.parquet", row_group_size=2)
    sources, listing = listed(path)
    assert ([read(source) for source in sources], listing.skipped) == (PDFS[:5], 1)
    assert (sources[4].uri, sources[4].columns) == (f"{path}!/5", {"id": "11", "file.path": "4.pdf"})


def test_a_damaged_row_group_costs_only_its_rows(tmp_path):
    write_parquet(path := tmp_path / "a.parquet", FILES, group_rows=4)
    with path.open("r+b") as file:
        file.seek(pyarrow.parquet.read_metadata(path).row_group(1).column(1).dictionary_page_offset)
        file.write(b"\xff" * 20)
    sources, listing = listed(path)
    assert ([read(source) for source in sources], len(listing.problems)) == (PDFS[:4] + PDFS[8:], 1)
