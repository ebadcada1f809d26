"""BatchWriter and merge_files, checked by reading their files with DuckDB, pyarrow and a JSON Schema validator."""

import gc
import json
import os
import subprocess
import sys
import tracemalloc

import duckdb
import fsspec
import jsonschema
import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagebeam.formats import parquet
from pagebeam.formats.batch import BatchWriter
from pagebeam.formats.files import storable_path
from pagebeam.formats.registry import DATASETS, FORMATS, encode
from pagebeam.formats.rewrite import merge_files
from pagebeam.formats.schema import json_schema
from pagebeam.records.document import Quality, Status
from pagebeam.records.frames import Footer, Frame, Header, Page
from pagebeam.records.options import Options
from pagebeam.records.page import BlockKind, PageType
from tests.formats.documents import Made, block, document, heading, random_document, table

OPTIONS = Options(chunk_chars=300)
TABLES = ["parquet/documents", "parquet/pages", "parquet/cells", "chunks"]
DOCUMENTS = [random_document(seed) for seed in range(40)]
FRAMES = [frame for made in DOCUMENTS for frame in made.all_frames]


def write_batch(documents, formats, folder, stem, options):
    with BatchWriter(formats, folder, stem, options) as writer:
        return [writer.write(made.source, made.all_frames) for made in documents]


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lake")
    for stem, documents in ("a", DOCUMENTS[:25]), ("b", DOCUMENTS[25:]):
        write_batch(documents, FORMATS, str(folder), stem, OPTIONS)
    return folder


def rows_of(path):
    return pq.read_table(path).to_pylist(maps_as_pydicts="strict")


def files_below(folder):
    return {str(path.relative_to(folder)): path.stat().st_size for path in folder.rglob("*") if path.is_file()}


def test_ndjson_holds_the_frames_and_follows_the_schema(lake):
    lines = [line for path in sorted(lake.glob("ndjson/*.ndjson")) for line in path.read_bytes().splitlines()]
    assert [msgspec.json.decode(line, type=Frame) for line in lines] == FRAMES
    assert all(line.startswith(b'{"frame":') for line in lines)
    jsonschema.Draft202012Validator.check_schema(json_schema())
    validator = jsonschema.Draft202012Validator(json_schema())
    for line in lines[:60]:
        validator.validate(json.loads(line))
    assert not validator.is_valid({"frame": "page", "document_id": "x"})
    assert not validator.is_valid(json.loads(lines[0]) | {"frame": "footer"})


def test_parquet_rows_convert_back_to_the_frames(lake):
    assert msgspec.convert(rows_of(lake / "parquet/pages"), list[Page]) == [f for f in FRAMES if isinstance(f, Page)]
    for row, made in zip(rows_of(lake / "parquet/documents"), DOCUMENTS, strict=True):
        header, *_, footer = made.all_frames
        assert msgspec.convert(row, Footer) == footer
        assert msgspec.convert(row | {"outline": None}, Header) == msgspec.structs.replace(header, outline=None)
        assert (row["uri"], row["manifest"]) == (made.source.uri, made.source.extra)
        assert row["outline"] == (
            header.outline
            and [
                {"title": "A", "level": 0, "page_index": 0, "parent": None},
                {"title": "B", "level": 1, "page_index": None, "parent": 0},
                {"title": "C", "level": 0, "page_index": 1, "parent": None},
            ]
        )


@pytest.mark.parametrize("name", TABLES)
def test_duckdb_pandas_and_pyarrow_read_the_same_rows_by_plain_glob(lake, name):
    read = duckdb.sql(f"from '{lake}/{name}/*.parquet'")
    assert read.columns[:2] == ["document_id", "uri"]
    assert [dict(zip(read.columns, row, strict=True)) for row in read.fetchall()] == rows_of(lake / name)
    assert list(pd.read_parquet(lake / name)["uri"]) == [row["uri"] for row in rows_of(lake / name)]


@pytest.mark.parametrize("name", TABLES)
def test_files_have_one_schema_that_bigquery_loads(lake, name):
    first, second = (pq.ParquetFile(path) for path in lake.glob(f"{name}/*.parquet"))
    assert first.schema_arrow == second.schema_arrow
    assert first.metadata.row_group(0).column(0).compression == "ZSTD"
    for column in first.schema:
        assert "list.element.list" not in column.path
        assert column.max_definition_level <= 15


def test_duckdb_queries_defaults_and_manifest_columns(tmp_path):
    documents = [document("a.pdf", [[block("one")]], extra={"customer": "Åsa"}), document("b.pdf", [[heading("Two")]])]
    write_batch(documents, ["parquet"], str(tmp_path), "s", OPTIONS)
    query = f"""
        select manifest['customer'], text, markdown, spans[1].color, spans[1].confidence, rotation
        from '{tmp_path}/parquet/documents/*.parquet' join '{tmp_path}/parquet/pages/*.parquet' p using (document_id)
        order by p.uri"""
    assert duckdb.sql(query).fetchall() == [
        ("Åsa", "one", "one", "#000000", 1, 0),
        (None, "Two", "# Two", "#000000", 1, 0),
    ]


def test_files_hold_the_same_bytes_as_the_stream(lake):
    for made in DOCUMENTS:
        for kind, suffix in ("markdown", "md"), ("text", "txt"):
            path = lake / kind / f"{made.source.path}.{suffix}"
            assert (path.read_bytes() if path.exists() else b"") == b"".join(encode(made.all_frames, kind, OPTIONS))
    streamed = b"".join(data for made in DOCUMENTS for data in encode(made.all_frames, "chunks", OPTIONS))
    assert [json.loads(line) for line in streamed.splitlines()] == rows_of(lake / "chunks")


def test_markdown_and_text_join_pages():
    frames = document(
        "a.pdf", [[block("Top", BlockKind.HEADER), heading("A"), block("b")], [], [block("c")]]
    ).all_frames
    assert list(encode(frames, "markdown", OPTIONS)) == [b"# A\n\nb\n", b"\nc\n"]
    assert list(encode(frames, "text", OPTIONS)) == [b"A\n\nb\n", b"\f\n", b"\fc\n"]
    assert next(encode(frames, "text", Options(keep_headers=True))) == b"Top\n\nA\n\nb\n"


def test_the_stream_takes_no_frame_early():
    frames = iter(DOCUMENTS[0].all_frames)
    assert next(encode(frames, "ndjson", OPTIONS)).startswith(b'{"frame":"header"')
    assert next(frames).page_index == 0


def test_written_names_each_documents_files_and_none_is_empty(tmp_path):
    documents = [
        document("sub/table.pdf", [[table([["a"], ["b"]])], []]),
        document("blank.pdf", [[]]),
        document("broken.pdf", [], status=Status.FAILED),
    ]
    full, blank, broken = write_batch(documents, FORMATS, str(tmp_path), "s", OPTIONS)
    assert (full.quality.overall_quality, full.page_types) == (Quality.HIGH, {PageType.TEXT: 2})
    assert set(broken.files) == {"ndjson/s.ndjson", "parquet/documents/s.parquet", "delta/documents/s.parquet"}
    assert set(blank.files) - set(broken.files) == {
        "parquet/pages/s.parquet",
        "delta/pages/s.parquet",
        "markdown/blank.pdf.md",
        "text/blank.pdf.txt",
    }
    assert {"parquet/cells/s.parquet", "chunks/s.parquet", "markdown/sub/table.pdf.md"} < set(full.files)
    assert {*full.files, *blank.files} == files_below(tmp_path).keys()
    assert all(files_below(tmp_path).values())
    assert (tmp_path / "delta/chunks/s.parquet").read_bytes() == (tmp_path / "chunks/s.parquet").read_bytes()
    assert len((tmp_path / "ndjson/s.ndjson").read_bytes().splitlines()) == 9


@pytest.mark.parametrize(
    "path", ["../../up.pdf", "/etc/root.pdf", "a//b.pdf", "new\nline.pdf", "é" * 200, "d/" * 600 + "x"]
)
def test_any_path_stays_below_its_folder(tmp_path, path):
    (written,) = write_batch([document(path, [[block("a")]])], ["text"], str(tmp_path / "a/b/out"), "s", OPTIONS)
    assert files_below(tmp_path) == {f"a/b/out/{name}": 2 for name in written.files}
    assert all(name.startswith("text/") and name.isprintable() for name in written.files)


@given(st.sets(st.text("./_\\\n\0aé\udc80", max_size=5), min_size=30))
def test_storable_paths_stay_distinct(paths):
    assert len({storable_path(path) for path in paths}) == len(paths)


def test_a_folder_may_have_the_name_of_a_siblings_output(tmp_path):
    documents = [document(path, [[block(path)]]) for path in ("a.pdf", "a.pdf.txt/b.pdf")]
    write_batch(documents, ["text"], str(tmp_path), "s", OPTIONS)
    assert sorted(path.read_text() for path in tmp_path.rglob("*.txt")) == ["a.pdf\n", "a.pdf.txt/b.pdf\n"]


def test_ordinary_paths_are_kept():
    path = "2024 Q1/Résumé [final]*: 50%.PDF"
    assert storable_path(path) == path


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full disk")
@pytest.mark.parametrize("path", ["ndjson/s.ndjson", "parquet/pages/s.parquet", "chunks/s.parquet", "text/a.pdf.txt"])
def test_a_full_disk_raises(tmp_path, path):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        write_batch([document("a.pdf", [[block("a")]])], FORMATS, str(tmp_path), "s", OPTIONS)


@pytest.mark.parametrize("name", ["ndjson", *TABLES])
def test_merging_gives_the_files_of_the_kept_documents(lake, tmp_path, name):
    kept = DOCUMENTS[::3] + DOCUMENTS[-2:-1]
    kept.sort(key=DOCUMENTS.index)
    write_batch(kept, FORMATS, str(tmp_path), "expected", OPTIONS)
    (expected,) = (tmp_path / name).iterdir()
    merged = expected.with_stem("merged")
    ids = {made.source.document_id for made in kept}
    files = sorted(map(str, (lake / name).iterdir()))
    wanted = {
        file: ids & {row[0] for row in duckdb.sql(f"SELECT document_id FROM '{file}'").fetchall()} for file in files
    }

    merge_files(wanted, str(merged), DATASETS[name], OPTIONS)
    read = type(merged).read_bytes if name == "ndjson" else pq.read_table
    assert read(merged) == read(expected)


def test_other_stores_get_the_same_bytes(lake, tmp_path):
    folder, store = f"memory://{tmp_path.name}", fsspec.filesystem("memory")
    written = write_batch(DOCUMENTS[:25], FORMATS, folder, "a", OPTIONS)
    for path in written[0].files:
        assert store.cat(f"{folder}/{path}") == (lake / path).read_bytes()
    for path in "ndjson/a.ndjson", "chunks/a.parquet":
        ids = {made.source.document_id for made, each in zip(DOCUMENTS, written, strict=False) if path in each.files}
        merge_files({f"{folder}/{path}": ids}, f"{folder}/merged/{path}", DATASETS[os.path.dirname(path)], OPTIONS)
        assert store.size(f"{folder}/merged/{path}") == store.size(f"{folder}/{path}")


def test_the_sizes_of_batches_and_row_groups_change_no_row(lake, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "BATCH_BYTES", 3000)
    monkeypatch.setattr(parquet, "ROW_GROUP_BYTES", 10_000)
    write_batch(DOCUMENTS[:25], ["parquet", "chunks"], str(tmp_path), "a", OPTIONS)
    assert pq.read_metadata(tmp_path / "parquet/pages/a.parquet").num_row_groups > 2
    for name in TABLES:
        assert rows_of(tmp_path / name / "a.parquet") == rows_of(lake / name / "a.parquet")


def test_only_columns_that_repeat_have_dictionaries(lake):
    group = pq.read_metadata(lake / "parquet/pages/a.parquet").row_group(0)
    columns = {each.path_in_schema: each.has_dictionary_page for each in map(group.column, range(group.num_columns))}
    spans = [f"spans.list.element.{name}" for name in ("font", "text", "bbox.list.element")]
    assert [columns[name] for name in ("uri", "markdown", *spans)] == [True, False, True, False, False]


def test_memory_is_flat_in_a_long_document(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "BATCH_BYTES", 50_000)
    monkeypatch.setattr(parquet, "ROW_GROUP_BYTES", 200_000)
    made = document("long.pdf", [[heading("A"), block("word " * 400), table([["a", "b"], ["1", "2"]])]])
    header, page, footer = made.all_frames

    def held(count):
        sizes = []

        def frames():
            yield header
            for index in range(count):
                yield msgspec.structs.replace(page, page_index=index)
            assert pa.total_allocated_bytes() < 5_000_000
            gc.collect()  # It empties Python's lists of free tuples.
            sizes.append(tracemalloc.get_traced_memory()[0])
            yield footer

        tracemalloc.start()
        write_batch([Made(made.source, frames())], FORMATS, str(tmp_path), str(count), Options())
        tracemalloc.stop()
        return sizes[0]

    held(200)  # Modules are loaded.
    assert held(2000) < 2 * held(200)
    assert pq.read_table(tmp_path / "parquet/pages/2000.parquet")["page_index"].to_pylist() == list(range(2000))


def test_streaming_and_ndjson_import_no_pyarrow(tmp_path):
    script = f"""
import sys
from pagebeam.formats import batch, registry, rewrite
from pagebeam.records.options import Options
from tests.formats.documents import random_document
made, options = random_document(0), Options()
for kind in registry.STREAMED:
    assert list(registry.encode(made.all_frames, kind, options))
with batch.BatchWriter(["ndjson", "text"], "{tmp_path}", "a", options) as writer:
    writer.write(made.source, made.all_frames)
assert "pyarrow" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
