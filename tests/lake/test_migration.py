"""An output of version 0.1.0 opens, is updated and is compacted, and each of its tables always has one schema.

`released/lake` is what that version wrote, in two runs and five formats, from a manifest of `released/in` with a column
`team`, when those files were in s3://released/in. Never change it.
"""

import shutil
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from msgspec import Struct

from pagebeam.formats.arrow import BatchBuilder, schema_of
from pagebeam.formats.migration import upgraded
from pagebeam.formats.registry import DATASETS
from pagebeam.sources.storage import filesystem
from tests.lake.lakes import FAILED, Lake, has_all, pdf

RELEASED = Path(__file__).with_name("released")
TABLES = {
    folder: dataset.row for folder, dataset in DATASETS.items() if dataset.row and (RELEASED / "lake" / folder).exists()
}
HELD = {"a": "a", "b": "b", "c": "c", "d": FAILED}


@pytest.fixture
def lake(tmp_path, s3):
    lake = Lake(tmp_path)
    shutil.copytree(RELEASED / "lake", lake.output)
    lake.sources, lake.settings["storage_options"] = "s3://released/in", s3.storage_options
    lake.bucket, _ = filesystem(s3.uri, s3.options)
    lake.bucket.mkdir("released")
    lake.bucket.pipe({f"released/in/{path.name}": path.read_bytes() for path in (RELEASED / "in").iterdir()})
    yield lake
    lake.bucket.rm("released", recursive=True)


def rows(output, folder, names):
    files = sorted(Path(output, folder).iterdir())
    found = [row for file in files for row in pq.read_table(file).to_pylist() if row["uri"][-5] in names]
    return sorted(found, key=lambda row: row["uri"])


def assert_migrated(lake, untouched):
    for folder, record in TABLES.items():
        assert {pq.read_schema(file) == schema_of(record) for file in Path(lake.output, folder).iterdir()} == {True}
        assert duckdb.sql(f"FROM '{lake.output}/{folder}/*.parquet'").columns == schema_of(record).names
        assert has_all(rows(lake.output, folder, untouched), rows(RELEASED / "lake", folder, untouched))


def test_a_released_output_is_updated_and_compacted(lake):
    assert lake.holds() == HELD
    assert lake.run().tried == 0
    lake.bucket.pipe({"released/in/a.pdf": pdf("new"), "released/in/e.pdf": pdf("e")})
    assert lake.run().tried == 2
    assert_migrated(lake, "bcd")
    assert lake.compact().into == 1
    assert_migrated(lake, "bcd")
    assert lake.holds() == HELD | {"a": "new", "e": "e"}
    assert lake.entries()["e"].options.chunk_chars == 400
    assert [dict(row["manifest"]) for row in rows(lake.output, "parquet/documents", "ae")] == [{"team": "team a"}, {}]


def test_a_released_output_gains_delta_tables(lake):
    assert lake.run(formats=["delta"]).tried == 4
    assert lake.holds() == HELD
    assert sorted(path.name for path in Path(lake.output, "delta").iterdir()) == [
        "cells",
        "chunks",
        "documents",
        "pages",
    ]


def test_compact_alone_migrates(lake):
    assert lake.compact(file_mb=0.001).merged == 0
    assert_migrated(lake, "abcd")
    assert (lake.holds(), lake.run().tried) == (HELD, 0)


def record_batch(records):
    builder = BatchBuilder(type(records[0]))
    builder.add(records)
    return builder.take()


def test_rows_gain_defaults_at_any_depth_and_derived_columns():
    class OldItem(Struct):
        text: str

    class Old(Struct):
        index: int
        items: list[OldItem] | None

    class Item(OldItem):
        weight: float = 0.5
        tags: list[str] = []

    class New(Struct):
        derived_columns = {"number": lambda row: row["index"] + 1}
        number: int
        index: int
        items: list[Item] | None
        note: str | None = None

    old = record_batch([Old(0, []), Old(1, [OldItem("a"), OldItem("b")]), Old(2, None)]).slice(1)
    expected = record_batch([New(2, 1, [Item("a"), Item("b")]), New(3, 2, None)])
    assert pa.Table.from_batches([upgraded(old, New)]) == pa.Table.from_batches([expected])
