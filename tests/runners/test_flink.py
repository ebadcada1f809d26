"""The job on a real Flink cluster, from HTTP to S3. `make test-flink` runs these, and CI those named `short`."""

import json
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from pagebeam.lake.ledger import COMMITS, Ledger
from pagebeam.records.diagnostics import JobError, UsageError
from tests.books import make_book
from tests.lake.lakes import pdf
from tests.processes import eventually
from tests.runners import jobs
from tests.runners.cluster import PATIENCE, Cluster, free_port
from tests.servers.web import Fault
from tests.sources.containers import pack

pytestmark = [pytest.mark.flink, pytest.mark.timeout(3 * PATIENCE)]

EXAMPLE = Path(__file__).parents[2] / "examples/continuous.py"
STREAMING = [
    "--runner=FlinkRunner",
    "--flink_submit_uber_jar",
    "--environment_type=EXTERNAL",
    "--parallelism=2",
    "--checkpointing_interval=10000",
    "--state_backend=filesystem",
    "--number_of_execution_retries=1000",
    "--execution_retry_delay=3000",
]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("flink"), jobs.SECRET) as started:
        yield started


@pytest.fixture
def job_over(cluster, s3, tmp_path):
    """Makes a job file whose inputs are in a manifest in the bucket."""

    def make(urls, **job):
        manifest = s3.put("manifest.txt", "\n".join(urls).encode())
        return jobs.job_file(tmp_path, s3, manifest=manifest, beam_options=cluster.flags, **job)

    return make


@pytest.fixture
def books(web, tmp_path):
    return [
        web.put(f"{pages}.pdf", make_book(tmp_path / "book.pdf", pages).read_bytes()) for pages in (1, 2, 3, 40, 90)
    ]


def assert_same_as_direct(config, s3, on_flink):
    here = jobs.run(config, "-o", f"{s3.uri}/direct")
    assert on_flink.returncode == here.returncode, on_flink.stderr
    assert jobs.frames(s3) == jobs.frames(s3, "direct") != []
    assert jobs.files(s3, "lake/markdown") == jobs.files(s3, "direct/markdown")
    assert jobs.summary(on_flink) == jobs.summary(here)
    assert jobs.files(s3, "lake/_pagebeam/staging") == {}


def until(launcher, condition):
    while not condition():
        assert launcher.poll() is None, jobs.finish(launcher).stderr
        time.sleep(0.2)


def test_short_job_gives_the_frames_of_the_direct_runner(cluster, job_over, books, samples, web, s3):
    urls = [*books, *(web.put(path.name, path.read_bytes()) for path in samples.glob("*.pdf"))]
    urls += [web.put("page.pdf", b"<html>Sign in</html>"), web.put("empty.pdf", b""), f"{web.origin}/missing.pdf"]
    urls += [web.put("cut.pdf", (samples / "article.pdf").read_bytes()[:900]), books[0]]
    config = job_over(urls, formats=["ndjson", "markdown", "parquet"])

    result = jobs.run(config, "--runner", "flink")
    assert_same_as_direct(config, s3, result)
    assert result.returncode == 3
    page = f"{cluster.url}/#/job/running/{cluster.latest_job()['jid']}/overview"
    assert result.stderr.startswith(f"Flink job: {page}\n12 documents") and "(1 by OCR)" in result.stderr
    assert cluster.get("jars")["files"] == []


def test_a_run_does_what_changed_and_the_next_nothing(job_over, books, web, s3, tmp_path):
    assert jobs.run(job_over(books, prune=True)).returncode == 0
    web.put("2.pdf", make_book(tmp_path / "book.pdf", 7).read_bytes())
    config = job_over(books[1:], prune=True)
    assert "1 replaced, 1 removed, 3 unchanged" in jobs.run(config, "--runner", "flink").stderr
    before = jobs.files(s3, "lake")
    web.log.clear()

    second = jobs.run(config, "--runner", "flink")
    assert (second.returncode, jobs.summary(second)) == (0, f"Nothing new\n  {s3.uri}/lake: 4 unchanged\n")
    after = jobs.files(s3, "lake")
    assert {name: data for name, data in after.items() if name in before or "/runs/" not in name} == before
    assert web.sent <= len(books)
    jobs.run(config, "-o", f"{s3.uri}/direct")
    assert jobs.frames(s3) == jobs.frames(s3, "direct")


def test_containers_give_the_frames_of_the_direct_runner_and_then_nothing(job_over, web, s3, tmp_path):
    files = [(f"{pages}.pdf", make_book(tmp_path / "book.pdf", pages).read_bytes()) for pages in (1, 2, 3, 90)]
    paths = [pack(tmp_path / f"all.{suffix}", files) for suffix in ("zip", "tar.gz", "warc.gz", "parquet")]
    config = job_over([web.put(path.name, path.read_bytes()) for path in paths], formats=["ndjson", "markdown"])
    result = jobs.run(config, "--runner", "flink")
    assert "16 documents, 384 pages" in result.stderr
    assert_same_as_direct(config, s3, result)
    web.log.clear()
    assert "16 unchanged" in jobs.run(config, "--runner", "flink").stderr
    assert {request.method for request in web.log} == {"HEAD"}


def test_one_long_file_is_spread_over_both_task_managers(cluster, job_over, corpus, web, s3):
    config = job_over([web.put("fullrefman.pdf", (corpus / "long/fullrefman.pdf").read_bytes())])
    result = jobs.run(config, "--runner", "flink")
    assert "1 document, 2,415 pages" in result.stderr
    assert_same_as_direct(config, s3, result)

    job = cluster.latest_job()
    (reading,) = (vertex for vertex in job["vertices"] if re.search(r"ExtractSources/\{[^}]*\bRead\b", vertex["name"]))
    ranges = Counter()
    for subtask in cluster.get(f"jobs/{job['jid']}/vertices/{reading['id']}")["subtasks"]:
        ranges[subtask["taskmanager-id"]] += subtask["metrics"]["read-records"]
    assert len(ranges) == 2
    assert min(ranges.values()) > 0.25 * ranges.total()  # Each range goes to one of them at random.


def test_small_documents_that_outgrow_a_sort_buffer_together(job_over, web, tmp_path):
    canvas = Canvas(str(tmp_path / "note.pdf"))
    canvas.drawString(72, 700, "High water at noon")
    canvas.setSubject("tide " * 5000)  # Just small enough to travel in the shuffle.
    canvas.save()
    urls = [web.put(f"{number}.pdf", (tmp_path / "note.pdf").read_bytes()) for number in range(800)]
    result = jobs.run(job_over(urls), "--runner", "flink")
    assert result.returncode == 0, result.stderr
    assert jobs.summary(result).startswith("800 documents, 800 pages\n  800 ok")


@pytest.mark.parametrize(
    ("victim", "moment"), [("worker", "reading"), ("taskmanager", "reading"), ("taskmanager", "committed")]
)
def test_a_kill_leaves_each_document_once(cluster, job_over, books, web, s3, victim, moment):
    config = job_over(books, formats=["ndjson", "markdown"])
    if moment == "reading":
        web.faults.append(Fault(stall=10))
    launcher = jobs.start(config, "--runner", "flink")
    until(launcher, lambda: web.log if moment == "reading" else jobs.files(s3, f"lake/{COMMITS}"))
    if victim == "worker":
        for worker in cluster.python_workers():
            worker.kill()
    else:
        cluster.kill("taskmanager-1")
        cluster.start_task_manager(1)
    result = jobs.finish(launcher)
    cluster.await_task_managers()

    assert "Flink restarts what failed: " in result.stderr
    assert_same_as_direct(config, s3, result)
    headers = [frame for frame in map(json.loads, jobs.frames(s3)) if frame["frame"] == "header"]
    assert len({header["document_id"] for header in headers}) == len(headers) == len(books)


def test_a_run_that_is_killed_after_its_first_part_keeps_it(cluster, job_over, web, s3):
    urls = [web.put(f"{number}.pdf", pdf(str(number))) for number in range(9)]
    config = job_over(urls, part_documents=4)
    launcher = jobs.start(config, "--runner", "flink")
    until(launcher, lambda: jobs.files(s3, "lake/ndjson"))
    first = cluster.latest_job()["jid"]
    web.faults.append(Fault(stall=10))
    until(launcher, lambda: cluster.latest_job()["jid"] != first and not web.faults)
    cluster.cancel_latest_job()
    stopped = jobs.finish(launcher)
    assert (stopped.returncode, "parts to go" in stopped.stderr, "CANCELED" in stopped.stderr) == (1, True, True)
    kept = {entry.uri for entry in Ledger(f"{s3.uri}/lake", s3.options).entries()}
    assert 0 < len(kept) <= 4
    web.log.clear()

    result = jobs.run(job_over(urls), "--runner", "flink")
    assert f"{9 - len(kept)} added, {len(kept)} unchanged" in result.stderr
    assert {web.origin + request.target for request in web.log if request.method == "GET"} == set(urls) - kept
    jobs.run(config, "-o", f"{s3.uri}/direct")
    assert jobs.frames(s3) == jobs.frames(s3, "direct")
    assert jobs.files(s3, "lake/_pagebeam/staging") == {}


def test_a_stream_takes_files_as_they_land_and_outlives_a_task_manager(cluster, lake, tmp_path):
    def land(name, content, pages=1):
        lake.put(f"{name}.part", content, pages).rename(lake.sources / f"{name}.pdf")

    def holds(*names):
        with suppress(UsageError, JobError):  # There is no ledger yet, or a commit is under way.
            entries = lake.entries()
            return all(
                name in entries and entries[name].size == (lake.sources / f"{name}.pdf").stat().st_size
                for name in names
            )
        return False

    land("held", "0")
    lake.run(formats=["markdown", "delta"])
    land("a", "1", pages=40)
    flags = [*cluster.flags, *STREAMING, f"--state_backend_storage_path=file://{tmp_path}/checkpoints"]
    command = [sys.executable, EXAMPLE, f"{lake.sources}/*.pdf", lake.output, "--seconds=3", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as launcher:
        try:
            until(launcher, lambda: holds("a"))
            job = f"jobs/{cluster.latest_job()['jid']}"
            land("b", "2")
            until(launcher, lambda: holds("b") and cluster.get(f"{job}/checkpoints")["counts"]["completed"])
            land("c", "3", pages=90)
            until(launcher, lambda: holds("c"))  # Most likely since the last checkpoint, so it is replayed.
            land("d", "4")
            cluster.kill("taskmanager-1")
            land("a", "5", pages=2)
            cluster.start_task_manager(1)
            until(launcher, lambda: holds("a", "d"))
            land("e", "6")
            until(launcher, lambda: holds("e") and not any(Path(lake.output).glob("_pagebeam/staging/*")))
            assert cluster.get(f"{job}/checkpoints")["counts"]["restored"]
        finally:
            launcher.kill()
            cluster.cancel_latest_job()
    assert lake.holds() == {"held": "0", "a": "5", "b": "2", "c": "3", "d": "4", "e": "6"}
    assert Counter(change for change, _ in lake.changes()) == {"added": 6, "replaced": 1}


def test_a_variable_that_the_workers_lack_ends_the_job_at_once(cluster, job_over, books, s3, monkeypatch):
    monkeypatch.setenv("ONLY_HERE", "testing")
    config = job_over(books)
    config.write_text(config.read_text().replace("LAKE_SECRET", "ONLY_HERE"))
    result = jobs.run(config, "--runner", "flink")
    assert result.returncode == 2
    assert result.stderr.endswith("The environment variable ONLY_HERE, which the options name, is not set\n")
    eventually(lambda: cluster.latest_job()["state"] == "CANCELED", PATIENCE)
    assert jobs.files(s3, "lake") == {}


def test_a_missing_worker_pool_is_named(job_over, books):
    result = jobs.run(job_over(books), "--runner", "flink", "--", f"--environment_config=workers:{free_port()}")
    assert result.returncode == 1
    assert "Error: the Flink job failed: no pool of Python workers answers beside a TaskManager" in result.stderr
