"""The Delta tables, as their readers and other programs meet them."""

import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import Schema, write_deltalake
from deltalake.exceptions import DeltaError

from pagebeam import arrow_schema
from pagebeam.lake import delta_table, ledger
from pagebeam.lake.delta_storage import location
from pagebeam.lake.delta_table import Table
from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.records.options import Options
from pagebeam.runners import direct
from pagebeam.transforms import ReadPdfs, WriteFrames
from tests.lake.lakes import PAGEBEAM, Lake, pagebeam
from tests.pipeline.test_interruptions import KILLS, kill_at_random, start
from tests.servers import gcs_xml


def read(table):
    return pa.table(table.scan())


def marks(table):
    return sorted(text.split()[2].removeprefix("Mark") for text in read(table)["text"].to_pylist())


def actions(lake, name, version):
    lines = Path(lake.output, "delta", name, "_delta_log", f"{version:020}.json").read_text().splitlines()
    return [(kind, action) for line in lines for kind, action in json.loads(line).items() if kind in ("add", "remove")]


@pytest.fixture(scope="module")
def written_once(tmp_path_factory):
    lake = Lake(tmp_path_factory.mktemp("lakes") / "lake")
    lake.fill(a="1", b="2", c="3")
    lake.run(formats=["delta"], commit_documents=2)
    return lake, shutil.copytree(lake.folder, lake.folder.with_name("saved"))


@pytest.fixture
def filled(written_once):
    """Two commits, and so two files in each table."""
    lake, saved = written_once
    shutil.rmtree(lake.folder)
    shutil.copytree(saved, lake.folder)
    return lake


def test_each_commit_is_one_version_of_each_table_and_the_old_ones_stay(filled):
    filled.fill(a="4")
    (filled.sources / "c.pdf").unlink()
    filled.run(prune=True)
    assert [marks(filled.table("pages", version)) for version in range(3)] == [["1", "2"], ["1", "2", "3"], ["2", "4"]]
    assert filled.compact().vacuumed == 0
    assert [filled.table(name).version() for name in ("documents", "pages", "cells")] == [3, 3, 3]
    assert {action["dataChange"] for _, action in actions(filled, "pages", 2)} == {True}
    assert {action["dataChange"] for _, action in actions(filled, "pages", 3)} == {False}
    assert (filled.run().tried, filled.table("pages").version()) == (0, 3)
    assert "Not in the ledger" not in pagebeam("status", filled.output).stdout


def test_an_empty_table_has_its_columns_and_a_file_has_its_statistics(lake):
    lake.put("a.pdf", "1", pages=3)
    lake.output += " é%20#"
    pipeline = direct.new_pipeline()
    pipeline | ReadPdfs(str(lake.sources), workers=1) | WriteFrames(lake.output, formats=["delta", "figures"])
    direct.execute(pipeline)
    assert sorted(os.listdir(f"{lake.output}/delta")) == ["cells", "documents", "figures", "pages"]
    cells = read(lake.table("cells"))
    assert (cells.num_rows, cells.column_names) == (0, arrow_schema("cells").names)
    [(_, add)] = actions(lake, "pages", 0)
    statistics = json.loads(add["stats"])
    assert statistics["numRecords"] == 3
    assert (statistics["minValues"]["page_index"], statistics["maxValues"]["page_index"]) == (0, 2)
    assert statistics["minValues"]["document_id"] == lake.entries()["a"].document_id


def test_a_pruned_document_can_be_erased_at_once(filled):
    (filled.sources / "a.pdf").unlink()
    filled.run(prune=True)
    (unregistered := Path(filled.output, f"delta/pages/000099-{'0' * 16}.parquet")).write_bytes(b"Another run's")
    erased = pagebeam("compact", filled.output, "--retain-hours", 0)
    assert "Deleted 6 replaced files" in erased.stderr
    unregistered.unlink()
    [file] = Path(filled.output, "delta/pages").glob("*.parquet")
    assert len(pq.read_table(file)) == 2
    assert not any(b"Mark1" in data for data in filled.files().values())
    assert filled.holds() == {"b": "2", "c": "3"}


OTHERS_CHANGES = {
    "OPTIMIZE": lambda table: table.optimize.compact(),
    "DELETE": lambda table: table.delete("text LIKE '%Mark3%'"),  # A whole file, so it writes none.
    "RESTORE": lambda table: table.restore(0),
    "WRITE": lambda table: write_deltalake(table, read(table), mode="append"),
}


@pytest.mark.parametrize("operation", OTHERS_CHANGES)
def test_another_programs_change_stops_a_run_until_it_is_undone(filled, operation):
    OTHERS_CHANGES[operation](filled.table("pages"))
    filled.fill(a="4")
    for command in filled.run, filled.compact:
        with pytest.raises(JobError, match=rf"delta/pages \({operation}\).*RESTORE it to version 1,"):
            command()
    filled.table("pages").restore(1)
    filled.run()
    assert marks(filled.table("pages")) == ["2", "3", "4"]


def test_an_optimize_during_a_commit_doubles_nothing_and_a_vacuum_is_harmless(filled, monkeypatch):
    commit, others = Table.commit, [OTHERS_CHANGES["OPTIMIZE"], lambda table: table.vacuum(0, False, False)]

    def overtaken(table, *arguments, **settings):
        if table.folder == "delta/pages" and others:
            others.pop(0)(filled.table("pages"))
        return commit(table, *arguments, **settings)

    monkeypatch.setattr(Table, "commit", overtaken)
    filled.fill(a="4")
    with pytest.raises(JobError, match="OPTIMIZE"):
        filled.run()
    assert marks(filled.table("pages")) == ["1", "2", "3"]
    assert "the next run finishes it" in pagebeam("status", filled.output).stdout
    filled.table("pages").restore(1)
    others[0] = lambda table: table.alter.set_table_properties(
        {"delta.deletedFileRetentionDuration": "interval 30 days"}
    )
    assert filled.run().tried == 0
    filled.table("pages").vacuum(0, False, False)
    assert (filled.run().tried, filled.holds()) == (0, {"a": "4", "b": "2", "c": "3"})


@pytest.mark.parametrize(
    ("deleted", "extracted"),
    [("pages/_delta_log", 0), ("pages/_delta_log/*1.json", 0), ("pages/000001-*", 2), ("pages", 3)],
)
def test_what_is_deleted_from_a_table_is_written_again(filled, deleted, extracted):
    [path] = Path(filled.output, "delta").glob(deleted)
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert filled.run().tried == extracted
    assert (marks(filled.table("pages")), filled.holds()) == (["1", "2", "3"], {"a": "1", "b": "2", "c": "3"})


def test_a_table_that_is_not_this_ledgers_is_refused(filled, tmp_path):
    shutil.copytree(private := f"{filled.output}/_pagebeam", backup := tmp_path / "backup")
    filled.compact()
    shutil.copytree(backup, private, dirs_exist_ok=True)
    shutil.rmtree(f"{filled.output}/{os.path.dirname(ledger.commit_file(3))}")
    with pytest.raises(JobError, match="newer than the ledger"):
        filled.run()
    write_deltalake(tmp_path / "other/delta/pages", pa.table({"a": [1]}))
    with pytest.raises(JobError, match="Pagebeam did not write"):
        filled.run(output=str(tmp_path / "other"), formats=["delta"])


def test_new_columns_arrive_by_schema_evolution(filled, monkeypatch):
    """The older table lacks a column, and a field of its blocks."""
    today = arrow_schema("pages")
    fewer = pa.list_(pa.struct([field for field in today.field("blocks").type.value_type if field.name != "level"]))
    older = pa.schema(
        [(each.name, fewer if each.name == "blocks" else each.type) for each in today if each.name != "annotations"]
    )
    for file in Path(filled.output, "delta/pages").glob("*.parquet"):
        pq.write_table(pa.Table.from_pylist(pq.read_table(file).to_pylist(), older), file)
    shutil.rmtree(f"{filled.output}/delta/pages/_delta_log")
    with monkeypatch.context() as patch:
        patch.setattr(Table, "_schema", lambda _: Schema.from_arrow(older))
        filled.run()
    head = Path(filled.output, ledger.commit_file(2))
    head.write_text(json.dumps(json.loads(head.read_text()) | {"schema": "older"}))

    filled.fill(d="4")
    filled.run()
    before, between, after = (read(filled.table("pages", version)) for version in range(3))
    assert ("annotations" in before.column_names, between["annotations"].to_pylist()) == (False, [None] * 3)
    assert after["annotations"].to_pylist() == [[]] * 4
    assert all("level" in blocks[0] for blocks in after["blocks"].to_pylist())
    assert filled.holds() == {"a": "1", "b": "2", "c": "3", "d": "4"}


def test_a_reader_sees_each_document_once_through_rewrites_compactions_and_kills(lake):
    rng, held, done = random.Random(2), {f"d{number}": "0" for number in range(8)}, Event()
    lake.fill(**held)
    lake.run(formats=["delta"])
    once = Counter(entry.document_id for entry in lake.entries().values())

    def keep_reading():
        versions = set()
        while not done.wait(0.2):
            for name in "documents", "pages":
                table = lake.table(name)
                assert Counter(read(table)["document_id"].to_pylist()) == once
                versions.add(table.version())
        return versions

    with ThreadPoolExecutor() as threads:
        reader = threads.submit(keep_reading)
        try:
            for kill in range(KILLS):
                lake.fill(**(changed := dict.fromkeys(rng.sample(sorted(held), 6), f"v{kill}")))
                held |= changed
                if kill % 4 == 3:
                    process = subprocess.Popen([PAGEBEAM, "compact", lake.output, "--quiet"])
                else:
                    process = start(lake, "--commit-documents=2", "--workers=1")
                with process:
                    kill_at_random(lake, process, rng)
            lake.run()
            lake.compact()
        finally:
            done.set()
    assert len(reader.result()) > 1
    assert (lake.holds(), marks(lake.table("pages", 0))) == (held, ["0"] * 8)


def test_only_the_format_needs_the_library(filled, tmp_path):
    def without_it(*arguments):
        code = "import sys; sys.modules['deltalake'] = None; from pagebeam.pipeline.cli import main; main()"
        return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)

    refused = without_it("run", filled.sources, "-o", tmp_path / "new", "--format=delta")
    assert (refused.returncode, "pip install '.[delta]'" in refused.stderr) == (2, True)
    assert not (tmp_path / "new").exists()
    assert without_it("status", filled.output).returncode == 0


def test_s3_credentials_are_those_that_fsspec_finds(s3, tmp_path, monkeypatch):
    (file := tmp_path / "credentials").write_text("[lake]\naws_access_key_id = id\naws_secret_access_key = hidden\n")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(file))
    monkeypatch.setenv("AWS_SESSION_TOKEN", "another key's")
    s3.storage_options["s3"] = {"endpoint_url": s3.storage_options["s3"]["endpoint_url"], "profile": "lake"}
    s3.storage_options["delta"] = {"max_retries": 1}
    uri, settings = location(f"{s3.uri}/a b#", s3.options)
    assert uri == f"{s3.uri}/a%20b%23"
    given = {"aws_access_key_id": "id", "aws_secret_access_key": "hidden", "aws_session_token": "", "max_retries": "1"}
    assert given.items() < settings.items()

    def refuse(*_, **__):
        raise DeltaError("The signature does not match hidden")

    monkeypatch.setattr(delta_table, "DeltaTable", refuse)
    with pytest.raises(JobError, match=r"does not match \W+$"):
        Lake(tmp_path, s3).run(formats=["delta"])


def test_gcs_gets_the_tables_and_the_token(gcs, tmp_path, monkeypatch):
    from gcsfs.credentials import GoogleCredentials

    monkeypatch.setattr(GoogleCredentials, "apply", lambda _, headers: headers.update(authorization="Bearer abc"))
    lake = Lake(tmp_path, gcs)
    for mark in "12":
        lake.fill(a=mark)
        lake.run(formats=["delta"])
    assert (lake.compact(retain_hours=0).vacuumed, marks(lake.table("pages"))) == (2, ["2"])
    assert "Bearer abc" in gcs_xml.authorizations


def test_another_store_is_refused():
    with pytest.raises(UsageError, match="not to sftp://"):
        location("sftp://localhost/lake/delta/pages", Options())
