import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from pagebeam.pool import pool as pool_module
from pagebeam.pool.child import ChildDied, DeathCause
from pagebeam.pool.pool import Pool
from pagebeam.records.diagnostics import JobError
from tests.processes import eventually, running, workers

LIMITED = "from pagebeam.pool.limits import *; import time\nwith limited(0.3, 0, 7):\n "


@pytest.fixture
def pool():
    pool = Pool()
    yield pool
    pool.release()


def test_a_child_is_kept_for_the_next_call(pool):
    assert pool.call(os.getpid) == pool.call(os.getpid) != os.getpid()


def test_an_exception_comes_back_and_the_child_lives(pool):
    child = pool.call(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        pool.call(int, "x")
    assert pool.call(os.getpid) == child


def test_what_a_library_prints_does_not_reach_the_reply(pool, capfd):
    assert pool.call(os.write, 1, b"noise") == 5
    assert capfd.readouterr() == ("", "")


def test_a_crash_costs_one_call(pool):
    with pytest.raises(ChildDied, match="Aborted") as died:
        pool.call(os.abort)
    assert died.value.cause is DeathCause.CRASH
    assert pool.call(abs, -3) == 3


def test_a_child_is_killed_at_its_deadline_even_when_stopped(pool):
    with pytest.raises(ChildDied) as died:
        pool.call(exec, LIMITED + "import os, signal; os.kill(os.getpid(), signal.SIGSTOP)", {})
    assert (died.value.cause, died.value.status.page_index) == (DeathCause.TIMEOUT, 7)


def test_network_waits_do_not_count_towards_a_deadline(pool):
    assert pool.call(exec, LIMITED + "with paused(): time.sleep(0.8)", {}) is None


def test_children_follow_the_environment_and_the_working_folder(pool, monkeypatch, tmp_path):
    assert pool.call(os.getenv, "HARBOUR") is None
    monkeypatch.setenv("HARBOUR", "north")
    assert pool.call(os.getenv, "HARBOUR") == "north"
    monkeypatch.chdir(tmp_path)
    assert pool.call(os.getcwd) == str(tmp_path)
    tmp_path.rmdir()
    assert pool.call(os.getenv, "HARBOUR") == "north"


def test_many_threads_share_a_child_for_each_core(pool):
    with ThreadPoolExecutor(16) as threads:
        children = set(threads.map(lambda _: pool.call(os.getpid), range(64)))
    assert len(children) <= pool_module.worker_count(0)


def test_idle_children_end(pool, monkeypatch):
    monkeypatch.setattr(pool_module, "IDLE_SECONDS", 0.1)
    child = pool.call(os.getpid)
    eventually(lambda: not psutil.pid_exists(child))


def test_a_child_that_cannot_start_fails_the_job(pool, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/bin/false")
    with pytest.raises(JobError, match="could not start"):
        pool.call(os.getpid)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a child ends when its task does")
def test_a_killed_parent_leaves_no_process_and_the_next_one_removes_its_files(tmp_path):
    script = "from pagebeam.pool.pool import shared_pool; import os, sys; shared_pool().call(os.system, sys.argv[1])"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script, "touch $TMPDIR/left; sleep 600"], env=environment) as parent:
        eventually(lambda: list(tmp_path.rglob("left")))
        family = psutil.Process(parent.pid).children(recursive=True)
        assert workers(parent.pid)
        parent.kill()
    eventually(lambda: not any(map(running, family)))
    subprocess.run([sys.executable, "-c", script, "true"], env=environment, check=True)
    assert list(Path(tmp_path).glob("*/*")) == []


def test_a_fork_gets_a_pool_of_its_own():
    script = """
import os
from pagebeam.pool.pool import shared_pool
first = shared_pool().call(os.getpid)
if not os.fork():
    raise SystemExit(shared_pool().call(os.getppid) != os.getpid())
assert os.wait()[1] == 0 and shared_pool().call(os.getpid) == first
"""
    assert subprocess.run([sys.executable, "-W", "ignore", "-c", script]).returncode == 0


def test_a_hung_child_ends_with_its_parent_where_sigio_is_ignored(tmp_path):
    """As it is by default on macOS."""
    script = f"""
import signal
from pagebeam.pool.pool import shared_pool
signal.signal(signal.SIGIO, signal.SIG_IGN)
shared_pool().call(exec, "import ctypes; open('{tmp_path}/hung', 'w'); ctypes.PyDLL(None).sleep(60)", {{}})
"""
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        eventually((tmp_path / "hung").exists)
        family = workers(parent.pid)
        parent.kill()
    eventually(lambda: not any(map(running, family)))


def test_pyarrow_works_in_a_child_without_loading_pandas(pool):
    script = "import sys, pyarrow; assert len(pyarrow.array([1])) == 1 and 'pandas' not in sys.modules"
    assert pool.call(exec, script, {}) is None
