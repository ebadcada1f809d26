"""Real processes that are killed, stopped, run twice at once, or cannot write."""

import os
import random
import resource
import signal
import subprocess
import time
from glob import glob

import psutil
import pytest

from pagebeam.lake import commits, ledger
from pagebeam.lake.transaction import Transaction
from tests.lake.faults import Fault, failing
from tests.lake.lakes import ALL_FORMATS, PAGEBEAM, Lake, pagebeam
from tests.processes import eventually, running, workers

KILLS = int(os.environ.get("PAGEBEAM_KILLS", 4))
EVERY_FORMAT = [f"--format={kind}" for kind in ALL_FORMATS]


def start(lake, *flags, **settings):
    command = [PAGEBEAM, "run", lake.sources, "-o", lake.output, "--workers=2", *flags]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **settings)


def children_of(process):
    return eventually(lambda: list(filter(running, workers(process.pid))))


def kill_at_random(lake, process, rng):
    """Returns its children. Most of a short run is start-up, so three kills in four wait for it to stage a file."""

    def staged():
        return set(glob(f"{lake.output}/_pagebeam/staging/*Z-*/*/*"))

    earlier, children, parent = staged(), children_of(process), psutil.Process(process.pid)
    if rng.random() < 0.75:
        eventually(lambda: staged() - earlier or not running(parent), seconds=200)
    time.sleep(rng.random() ** 2 * 0.6)
    children += parent.children(recursive=True)
    process.kill()
    return children


def test_kills_at_random_moments_leave_each_document_once_and_no_child(lake):
    rng, marks = random.Random(1), {f"d{number}": "0" for number in range(12)}
    lake.fill(**marks)
    for kill in range(KILLS):
        changed = dict.fromkeys(rng.sample(sorted(marks), 8), f"v{kill}")
        lake.fill(**changed)
        marks |= changed
        with start(lake, *EVERY_FORMAT, "--commit-documents=4") as process:
            children = kill_at_random(lake, process, rng)
        eventually(lambda: not any(map(running, children)))  # noqa: B023
    assert pagebeam("run", lake.sources, "-o", lake.output, *EVERY_FORMAT).returncode == 0
    assert lake.holds() == marks


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_run_quietly_and_a_second_run_is_refused_until_then(lake, tmp_path, number):
    lake.put("a.pdf", "1", pages=200)
    (temporary := tmp_path / "tmp").mkdir()
    with start(lake, env=os.environ | {"TMPDIR": str(temporary)}) as process:
        children = children_of(process)
        process.send_signal(signal.SIGSTOP)
        second = pagebeam("run", lake.sources, "-o", lake.output)
        process.send_signal(number)
        process.send_signal(signal.SIGCONT)
        assert process.stderr.read().strip().startswith("Stopped.")
    assert process.returncode == 128 + number
    assert (second.returncode, "another run is writing" in second.stderr) == (1, True)
    eventually(lambda: not any(map(running, children)))
    assert [path for path in temporary.rglob("*") if path.is_file()] == []
    lake.run()
    assert lake.holds() == {"a": "1"}


def test_a_disk_that_refuses_a_write_fails_the_job_and_gets_its_space_back(lake):
    lake.fill(a="1")
    lake.run()
    marks = {f"d{number}": "2" for number in range(40)}
    lake.fill(**marks)
    small_files = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16_000, 16_000))  # noqa: E731
    failed = pagebeam("run", lake.sources, "-o", lake.output, preexec_fn=small_files)
    assert failed.returncode == 1
    assert failed.stderr.startswith(f"Error: cannot write to {lake.output}: [Errno 27] File too large.")
    assert lake.holds() == {"a": "1"}
    lake.run()
    assert lake.holds() == {"a": "1"} | marks


def test_a_commit_made_while_a_run_starts_is_not_swept_away(s3, tmp_path, monkeypatch):
    lake = Lake(tmp_path, s3)
    lake.fill(a="1")
    lake.run()
    lake.fill(b="2")
    begin = Transaction.begin

    def another_commits_and_dies(*arguments):
        transaction = begin(*arguments)
        monkeypatch.setattr(Transaction, "begin", begin)
        with failing(5, Fault.KILLED):
            lake.run()
        assert ledger.is_unfinished(transaction.store, ledger.read_head(transaction.store))
        lake.fill(c="3")
        return transaction

    monkeypatch.setattr(Transaction, "begin", another_commits_and_dies)
    with pytest.raises(commits.Overlap):
        lake.run()
    lake.run()
    assert lake.holds() == {"a": "1", "b": "2", "c": "3"}


def test_an_interrupted_commit_counts_as_made(lake):
    lake.fill(a="1", b="2")
    lake.run()
    for at in range(100):
        lake.fill(a=f"v{at}")
        with failing(at, Fault.KILLED):
            lake.run()
        if ledger.is_unfinished(store := Transaction.begin(lake.output, lake.job()).store, ledger.read_head(store)):
            break
    assert "2 documents" in (said := pagebeam("status", lake.output).stdout)
    assert "the next run finishes it" in said
    assert "nothing written: 2 unchanged" in pagebeam("run", lake.sources, "-o", lake.output, "--dry-run").stderr
    assert lake.run().tried == 0
    assert lake.holds() == {"a": f"v{at}", "b": "2"}
