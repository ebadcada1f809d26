"""The system's limits are kept to, and named when they stop a command."""

import os
import resource
import signal
import subprocess
import sys

import pytest

from pagebeam.pool import resources
from tests.lake.lakes import PAGEBEAM, pagebeam
from tests.processes import eventually, workers


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/pods/one", {"pods/cpu.max": "300000 100000", "pods/one/cpu.max": "max 100000"}, 3),
        ("4:cpu,cpuacct:/x", {"cpu,cpuacct/cpu.cfs_quota_us": "50000", "cpu,cpuacct/cpu.cfs_period_us": "100000"}, 1),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_the_worker_count_follows_the_cpu_quota(tmp_path, monkeypatch, own, files, expected):
    for name, text in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    monkeypatch.setattr(resources, "CGROUPS", tmp_path)
    monkeypatch.setattr(resources, "OWN_CGROUP", tmp_path / "own")
    monkeypatch.setattr(resources, "_quotas", resources._quotas.__wrapped__)
    assert (resources.worker_count(0), resources.worker_count(7)) == (expected, 7)


@pytest.mark.parametrize(
    ("limit", "value", "named"),
    [(resource.RLIMIT_NOFILE, 24, "ulimit -n"), (resource.RLIMIT_AS, 300 << 20, "ulimit -v")],
)
def test_a_ulimit_is_named_in_one_line(lake, limit, value, named):
    lake.put("a.pdf", "1", pages=40)
    flags = ["--workers=16", "--window-pages=1"]
    done = pagebeam(
        "run", lake.sources, "-o", lake.output, *flags, preexec_fn=lambda: resource.setrlimit(limit, (value, value))
    )
    assert (done.returncode, len(done.stderr.splitlines()), named in done.stderr) == (1, 1, True), done.stderr


def test_accented_names_are_read_in_an_ascii_locale(lake):
    lake.fill(café="1")
    ascii_only = os.environ | {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C"}
    assert pagebeam("run", lake.sources, "-o", lake.output, "--format=text", env=ascii_only).returncode == 0
    assert (lake.holds(), lake.run().tried) == ({"café": "1"}, 0)


def test_ctrl_c_stops_compact_quietly(lake):
    lake.fill(a="1", b="2")
    lake.run(commit_documents=1, formats=["parquet"])
    with subprocess.Popen([PAGEBEAM, "compact", lake.output], stderr=subprocess.PIPE, text=True) as process:
        eventually(lambda: workers(process.pid))
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip().startswith("Stopped.")
    lake.run()
    assert (process.returncode, lake.holds()) == (130, {"a": "1", "b": "2"})


def test_a_service_outlives_the_deletion_of_its_scratch_folder(lake, web, tmp_path):
    script = """
import shutil, sys, tempfile, pagebeam
for _ in range(2):
    print(list(pagebeam.extract(sys.argv[1]))[-1].status)
    shutil.rmtree(tempfile.gettempdir())
"""
    (temporary := tmp_path / "tmp").mkdir()
    command = [sys.executable, "-c", script, web.put("a.pdf", lake.put("a.pdf", "1").read_bytes())]
    done = subprocess.run(command, env=os.environ | {"TMPDIR": str(temporary)}, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("ok\nok\n", "")
