import json
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from tests.books import make_book
from tests.processes import eventually, running, workers

PAGEBEAM = Path(sys.executable).with_name("pagebeam")


def pagebeam(*args):
    return subprocess.run([PAGEBEAM, *args], capture_output=True, text=True)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return make_book(tmp_path_factory.mktemp("book") / "a böok #1.PDF", 100, lines=40)


def test_100_pages_give_102_lines_that_follow_the_schema(book):
    result = pagebeam("extract", book)
    lines = result.stdout.splitlines()
    assert (result.returncode, result.stderr, len(lines)) == (0, "", 102)
    assert all(line.startswith('{"frame":') for line in lines)
    validator = jsonschema.Draft202012Validator(json.loads(pagebeam("schema").stdout))
    for line in lines[:3] + lines[-1:]:
        validator.validate(json.loads(line))


def test_markdown_of_the_samples(samples):
    assert "| Island loop | 31,075 |" in pagebeam("extract", samples / "table.pdf", "--format", "markdown").stdout
    assert "east breakwater will be dark" in pagebeam("extract", samples / "scan.pdf", "--format", "text").stdout


@pytest.mark.parametrize("ending", ["closed pipe", "ctrl-c"])
def test_an_early_end_is_quiet_and_leaves_no_child(book, ending):
    with subprocess.Popen([PAGEBEAM, "extract", book], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["frame"] == "header"
        children = eventually(lambda: workers(process.pid))
        if ending == "ctrl-c":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == {"ctrl-c": 130, "closed pipe": 141}[ending]
    assert not any(map(running, children))


def test_a_bad_document_exits_3_and_its_name_stays_text(tmp_path):
    result = pagebeam("extract", tmp_path / "gone\x1b[2J.pdf")
    assert result.returncode == 3
    assert [json.loads(line)["frame"] for line in result.stdout.splitlines()] == ["header", "footer"]
    assert "SOURCE_NOT_FOUND" in result.stderr
    assert "\x1b" not in result.stderr + result.stdout


@pytest.mark.parametrize(("flag", "value"), [("--pages", "9-2"), ("--ocr", "maybe"), ("--ocr-lang", "klingon")])
def test_a_wrong_flag_exits_2_and_is_named(book, flag, value):
    result = pagebeam("extract", book, flag, value)
    assert (result.returncode, result.stdout) == (2, "")
    assert value in result.stderr


def test_a_job_file_gives_options_and_flags_win(book, tmp_path):
    config = tmp_path / "job.yaml"
    config.write_text("output: lake\npages: 1-3\n")
    assert len(pagebeam("extract", book, "--config", config).stdout.splitlines()) == 5
    assert len(pagebeam("extract", book, "--config", config, "--pages", "7").stdout.splitlines()) == 3


def test_peak_memory_for_100_pages_is_under_twice_that_for_5(book):
    def peak(pages):
        script = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"
        command = [sys.executable, "-c", script, PAGEBEAM, "extract", book, "--pages", pages]
        return int(subprocess.check_output(command).splitlines()[-1])

    assert peak("1-100") < 2 * peak("1-5")


def test_version_and_help():
    assert pagebeam("--version").stdout.startswith("pagebeam 0.")
    assert all("Example" in pagebeam(*command, "--help").stdout for command in ([], ["extract"], ["run"], ["status"]))
