"""What `run`, `status` and `compact` say, their exit codes, and job files."""

import json
import logging
import os
import pty
import re
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from pagebeam.pipeline import process
from pagebeam.pipeline.cli import main
from pagebeam.pipeline.config import Job, Runner
from tests.lake.lakes import PAGEBEAM, pagebeam

CONFIGS = sorted((Path(__file__).parents[2] / "configs").glob("*.yaml"))
JOB_FILE = "inputs:\n  - in\noutput: out\nformats: [text, parquet]\npages: 1-2\nprune: true\n"


@pytest.fixture
def cli(lake, monkeypatch):
    """Calls a command in this process, in the lake's folder, and returns its exit code and what it said."""
    monkeypatch.chdir(lake.folder)
    monkeypatch.setattr(process, "stop_on_signals", lambda: None)
    monkeypatch.setattr(logging, "disable", lambda: None)

    def call(line):
        result = CliRunner().invoke(main, line, catch_exceptions=False)
        said = result.output.replace(f"{lake.folder}/", "")
        return result.exit_code, re.sub(r"in [\d.]+ s: [\d.,]+ pages", "in T s: R pages", said)

    return call


def test_the_summary_is_all_that_is_printed(lake):
    lake.put("a.pdf", "1", pages=3)
    lake.put("bad\x1b[2J.pdf", b"")
    lake.put("notes.txt", b"text")
    done = pagebeam("run", "in", "nowhere", "-o", "out", "--runner", "DirectRunner", cwd=lake.folder)
    lines = done.stderr.replace(f"{lake.folder}/", "").splitlines()
    assert (done.returncode, done.stdout) == (3, "")
    assert re.fullmatch(r"2 documents, 3 pages in [\d.]+ s: [\d.]+ pages a second", lines[0])
    assert lines[1:6] == [
        "  1 ok, 1 failed",
        "  out: 2 added",
        "  1 file in folders skipped for not ending in .pdf",
        "Warning: nowhere matched no file",
        "NOT_A_PDF: in/bad\\x1b[2J.pdf",
    ]


def test_a_terminal_gets_a_progress_bar(lake):
    lake.put("a.pdf", "1", pages=70)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command, drawn = [PAGEBEAM, "run", lake.sources, "-o", lake.output], b""
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TQDM_MININTERVAL": "0"}), suppress(OSError):
        os.close(terminal)
        while data := os.read(screen, 4096):
            drawn += data
    os.close(screen)
    assert b"1 of 1 documents, 70 pages" in drawn


def test_a_run_with_nothing_new_does_not_load_beam(lake):
    lake.fill(a="1")
    lake.run()
    command = [sys.executable, "-X", "importtime", PAGEBEAM, "run", lake.sources, "-o", lake.output]
    done = subprocess.run(command, capture_output=True, text=True)
    assert ("Nothing new" in done.stderr, "apache_beam" in done.stderr) == (True, False)


def test_one_corrupt_file_fails_one_night(lake, cli):
    lake.fill(a="1", b=b"")
    assert cli("run in -o lenient --max-failed 0.5")[0] == 0
    code, said = cli("run in -o out --quiet")
    assert (code, said.splitlines()[0]) == (3, "NOT_A_PDF: in/b.pdf")
    assert cli("run in -o out --quiet") == (0, "")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run -o out", "Name an input"),
        ("run in", "Name the output"),
        ("run '' -o out", "A path is empty"),
        ("run in --manifest '' -o out", "A path is empty"),
        ("run in --config '' -o out", "A path is empty"),
        ("run in -o -", "takes no pipe"),
        ("run --manifest - -o out", "takes no pipe"),
        ("status ''", "A path is empty"),
        ("run in -o memory://out", "cannot be an output"),
        ("run in -o out --file-mb inf", "file_mb"),
        ("run in -o s3://", "then a bucket"),
        ("run in -o s3:/lake/pdfs", "then a bucket"),
        ("run in -o out --cache gs:/cache", "then a bucket"),
        ("report out -o s3:/lake/report.html", "then a bucket"),
        ("run inn -o out", "No PDF in inn"),
        ("run in -o in/a.pdf", "is a file"),
        ("run in -o https://example.invalid/out", "not listed or written"),
        ("run in -o out --runner spark", "'spark' is not one of"),
        ("run in -o out --max-failed 5", "max_failed"),
        ("run --manifest none.csv -o out", "cannot be read"),
        ("run --config none.yaml", "cannot read the job file"),
        ("status in", "has no ledger"),
        ("compact in", "has no ledger"),
    ],
)
def test_a_wrong_call_exits_2_and_names_its_cause(lake, cli, line, message):
    lake.fill(a="1")
    code, said = cli(line)
    assert (code, message in said) == (2, True), said
    assert os.listdir(lake.sources) == ["a.pdf"]


@pytest.mark.parametrize("output", ["theirs", "theirs/new/out"])
def test_a_refused_run_leaves_nothing_behind(lake, cli, output):
    os.mkdir("theirs")
    assert cli(f"run in -o {output}") == (2, "Error: No PDF in in\n")
    assert os.listdir("theirs") == []


def test_a_dry_run_lists_the_work(lake, cli):
    lake.fill(a="1", b="2", c="3")
    cli("run in -o out")
    lake.fill(b="4", d="5")
    (lake.sources / "c.pdf").unlink()
    before = lake.files()
    assert cli("run in -o out --prune --dry-run")[1].splitlines() == [
        "changed  in/b.pdf",
        "vanished in/c.pdf",
        "new      in/d.pdf",
        "Dry run, nothing written: 1 new, 1 changed, 1 to remove, 1 unchanged",
    ]
    assert lake.files() == before


def test_status_and_compact(lake, cli):
    lake.fill(a="1", b="2")
    cli("run in -o out")
    lake.fill(b=b"", c=b"")
    cli("run in -o out")
    assert cli("compact out") == (0, "Merged 2 small files of each table into 1 file\n")
    [file] = Path("out/ndjson").iterdir()
    file.rename("out/ndjson/renamed.ndjson")
    said = cli("status out")[1]
    assert said.startswith("out: 3 documents, 2 pages, as ndjson\n  2 ok, 1 failed, 1 stale\n  3 from in\n")
    assert "stale: in/b.pdf (waits for a change or --retry-failed)\n  NOT_A_PDF" in said
    held = json.loads(cli("status out --json")[1])
    assert [(each["uri"], each["stale"]) for each in held["problems"]] == [("in/b.pdf", True), ("in/c.pdf", False)]
    assert (held["missing_files"], held["unknown_files"]) == ([f"ndjson/{file.name}"], ["ndjson/renamed.ndjson"])
    assert held["last_run"]["tally"]["stale"] == 1


def test_warnings_are_counted_although_their_documents_are_ok(lake, cli, samples):
    lake.fill(a="1", b=(samples / "scan.pdf").read_bytes(), c=(samples / "scan.pdf").read_bytes())
    assert "  3 ok\n  Documents with warnings: 2 OCR_SKIPPED\n" in cli("run in -o out --ocr never")[1]
    assert "\nWarnings: 2 OCR_SKIPPED\n" in cli("status out")[1]
    assert json.loads(cli("status out --json")[1])["warnings"] == {"OCR_SKIPPED": 2}


def test_a_moved_input_is_noticed_and_can_be_forgotten(lake, cli):
    lake.fill(a="1", b="2")
    cli("run in -o out --format markdown --format parquet")
    lake.sources = lake.sources.rename(lake.folder / "mounted")
    assert "twice until a run has --forget in\n" in cli("run mounted -o out --prune --quiet")[1]
    assert cli("run mistyped -o out --forget in")[0] == 2
    assert cli("run mounted -o out --forget in/") == (0, "  out: 2 removed, 2 unchanged\n")
    assert lake.holds() == {"a": "1", "b": "2"}
    assert cli("run -o out --forget mounted") == (0, "  out: 2 removed\n")
    assert lake.holds() == {}


def test_a_job_files_addresses_take_variables(lake, cli, monkeypatch):
    lake.fill(a="1")
    Path("job.yaml").write_text("inputs:\n  - ${PDFS}/*.pdf\noutput: ${LAKE}\n")
    monkeypatch.setenv("PDFS", "in")
    assert cli("run --config job.yaml") == (
        2,
        "Error: The environment variable LAKE, which the options name, is not set\n",
    )
    monkeypatch.setenv("LAKE", "out")
    assert cli("run --config job.yaml")[0] == 0
    assert lake.holds() == {"a": "1"}
    monkeypatch.delenv("PDFS")
    assert cli("status out --config job.yaml")[0] == 0


def test_flags_win_over_a_job_file(lake, cli):
    lake.fill(a="1", b="2")
    Path("job.yaml").write_text(JOB_FILE)
    assert cli("run in/a.pdf --config job.yaml --format markdown")[0] == 0
    [entry] = lake.entries().values()
    assert (entry.path, entry.options.formats, entry.options.pages) == ("a.pdf", ("markdown",), "1-2")


@pytest.mark.parametrize(
    "saved",
    [
        JOB_FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        JOB_FILE.encode("utf-16"),
        f"---\n# Nightly\n\n{JOB_FILE}cache:\n".replace("\n  - in", " in").replace("true", "yes").encode(),
        JOB_FILE.replace("formats", "format").encode() + b"ocr-lang: eng",
    ],
)
def test_job_files_as_people_save_them(tmp_path, saved):
    (file := tmp_path / "job.yaml").write_bytes(saved)
    expected = Job.checked(inputs=["in"], output="out", formats=["text", "parquet"], pages="1-2", prune=True)
    assert replace(Job.load(str(file)), given=expected.given) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("outptu: x", "Unknown option `outptu`"),
        ("workers: many", "workers: Expected `int`"),
        ("- a", "`key: value`"),
        ("http_headers: {a: {Authorization: hunter2}", "line 1"),
        ("http_headers: hunter2", "http_headers"),
        ("inputs: a\ninputs: b", "`inputs` twice"),
    ],
)
def test_a_wrong_job_file_is_explained_without_its_secrets(cli, text, message):
    Path("job.yaml").write_text(text)
    code, said = cli("run in -o out --config job.yaml")
    assert (code, message in said, "hunter2" in said) == (2, True, False), said


@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.name)
def test_each_example_job_file_loads(config):
    job = Job.load(str(config))
    assert job.inputs or job.manifest
    assert job.output
    assert job.chosen_runner == next((runner for runner in Runner if runner in config.stem), Runner.DIRECT)
