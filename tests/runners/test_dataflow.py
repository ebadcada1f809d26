"""Dataflow as far as it goes without Google: the storage emulator, and a stand-in for the service."""

import bz2
import json
import os
import re
import runpy
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import pytest
from apache_beam.runners.dataflow.dataflow_runner import DataflowRunner

from pagebeam.lake.ledger import Ledger
from pagebeam.pipeline import cluster
from pagebeam.pipeline.cluster import launch
from pagebeam.pipeline.config import Job
from pagebeam.pool.scratch import shared_folder
from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.runners.options import STAGE_NOTHING
from tests.runners import jobs
from tests.runners.service import JOB_ID, DataflowService, execute, staged_graph

ROOT = Path(__file__).parents[2]
IMAGE = "images.example/pagebeam:1"
FLAGS = ["--project=tide-tables", "--region=europe-west1", f"--sdk_container_image={IMAGE}"]


@pytest.fixture
def service(gcs, gcs_endpoint, monkeypatch):
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", gcs_endpoint)
    with DataflowService(gcs) as started:
        yield started


@pytest.fixture
def config(service, gcs, samples, tmp_path):
    for name in ("article.pdf", "table.pdf"):
        gcs.put(f"pdfs/{name}", (samples / name).read_bytes())
    gcs.put("pdfs/bad.pdf", b"<html>")
    return jobs.job_file(tmp_path, gcs, inputs=[f"{gcs.uri}/pdfs"], beam_options=FLAGS + service.flags)


def on_dataflow(config, *flags, **job):
    said = []
    return launch(Job.load(str(config), runner="dataflow", beam_options=flags, **job), said.append), said


def test_job_is_staged_submitted_and_summarised(service, config, gcs):
    result = jobs.run(config, "--runner", "dataflow")
    page = f"https://console.cloud.google.com/dataflow/jobs/europe-west1/{JOB_ID}?project=tide-tables"
    assert result.stderr.startswith(f"Dataflow job: {page}\n3 documents")

    here = jobs.run(config, "-o", f"{gcs.uri}/direct")
    assert result.returncode == here.returncode == 3
    assert jobs.summary(result) == jobs.summary(here)
    assert jobs.frames(gcs) == jobs.frames(gcs, "direct") != []

    ((path, job),) = service.submitted
    assert path == "/v1b3/projects/tide-tables/locations/europe-west1/jobs"
    (pool,) = job["environment"]["workerPools"]
    assert [image["containerImage"] for image in pool["sdkHarnessContainerImages"]] == [IMAGE]
    assert "no_use_multiple_sdk_containers" in job["environment"]["experiments"]
    assert [Path(name).name for name in jobs.files(gcs, "lake/_pagebeam/dataflow")] == ["pipeline.pb"]


def test_a_large_run_goes_on_in_a_second_job(service, config, gcs):
    run, said = on_dataflow(config, part_documents=2)
    assert re.fullmatch(r"Committed (1 document|2 documents); about 1 part to go", said[1])
    assert (run.finished, run.tally.added, run.tally.unchanged, len(service.submitted)) == (True, 3, 0, 2)
    assert sum(b'"frame":"header"' in line for line in jobs.frames(gcs)) == 3


def test_template_is_written_down_and_commits_by_itself(service, config, gcs, monkeypatch):
    monkeypatch.setenv("PATH", f"{jobs.PAGEBEAM.parent}{os.pathsep}{os.environ['PATH']}")
    config.write_text(json.dumps(json.loads(config.read_text()) | {"parts": 2, "part_documents": 1}))
    parameters = [f"--config={config}", f"--output={gcs.uri}/launched", "--formats=ndjson, markdown"]
    launchers = ["--runner=DataflowRunner", "--job_name=nightly", f"--template_location={gcs.uri}/launch/job_object"]
    launchers += [f"--temp_location={gcs.uri}/temp", f"--staging_location={gcs.uri}/staging", "--some_newer_flag=1"]
    command = [sys.executable, ROOT / "runners/template.py", *parameters, *launchers]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert (service.submitted, jobs.files(gcs, "launched")) == ([], {})

    job = json.loads(jobs.files(gcs, "launch")["job_object"])
    assert job["name"] == "nightly"
    execute(staged_graph(gcs, job))
    assert {"article.pdf.md", "table.pdf.md"} <= set(jobs.files(gcs, "launched/markdown"))
    held = Ledger(f"{gcs.uri}/launched", gcs.options)
    assert (held.head.number, held.head.run.finished, held.head.run.tally.added) == (2, True, 3)


def test_a_job_that_nobody_watches_has_all_its_parts_in_its_graph(service, config, gcs, monkeypatch):
    built = []
    monkeypatch.setattr(cluster, "whole_job", lambda _, job, __, parts: built.append((job.parts, parts)))
    for flags in ([], [f"--template_location={gcs.uri}/launch/job"]):
        on_dataflow(config, *flags, dry_run=True)
    assert built == [(0, 1), (10, 10)]


def test_dry_run_validates_a_graph_of_one_size_for_any_corpus(service, config, gcs, web):
    sizes = []
    for count in (10, 1_000_000):
        manifest = web.put("manifest.txt", b"".join(b"gs://pdfs/%d.pdf\n" % number for number in range(count)))
        run, (line,) = on_dataflow(config, manifest=manifest, dry_run=True)
        sizes.append(int(line.removeprefix("The graph is valid for Dataflow, in ").split()[0].replace(",", "")))
        assert (run, web.log, service.submitted, jobs.files(gcs, "lake")) == (None, [], [], {})
    assert sizes[0] == pytest.approx(sizes[1], rel=0.01)  # Each run's id compresses a little differently.
    assert sizes[1] < 1e6


def test_graph_holds_no_secret_or_client(service, config, gcs, monkeypatch):
    monkeypatch.setenv("ARCHIVE_KEY", "hunter2")
    headers = {"https://archive.example": {"X-Key": "${ARCHIVE_KEY}"}}
    on_dataflow(config, f"--template_location={gcs.uri}/launch/job", http_headers=headers, parts=1)
    job = jobs.files(gcs, "launch")["job"]
    graph = staged_graph(gcs, json.loads(job)).SerializeToString()
    pickles = re.findall(rb"QlpoOTFBWSZTW[\w+/]+", graph)  # Beam compresses each with bzip2, and writes it in Base64.
    unpacked = [bz2.BZ2Decompressor().decompress(b64decode(each + b"A" * (-len(each) % 4))) for each in pickles]
    everything = b"".join([job, graph, *unpacked])
    assert b"${ARCHIVE_KEY}" in everything
    unwanted = ["hunter2", str(shared_folder()), "GCSFileSystem\x94", "aiohttp"]
    assert [text for text in unwanted if text.encode() in everything] == []


def test_the_streaming_example_is_a_valid_streaming_job(service, gcs, monkeypatch):
    flags = [*FLAGS, *service.flags, *STAGE_NOTHING, f"--temp_location={gcs.uri}/temp", "--dry_run=True"]
    monkeypatch.setattr(sys, "argv", ["", f"{gcs.uri}/*.pdf", f"{gcs.uri}/lake", "--runner=DataflowRunner", *flags])
    results, run = [], DataflowRunner.run_pipeline
    monkeypatch.setattr(DataflowRunner, "run_pipeline", lambda *given: results.append(run(*given)) or results[0])
    runpy.run_path(str(ROOT / "examples/continuous.py"), run_name="__main__")
    assert results[0].job.proto.type_.name == "JOB_TYPE_STREAMING"
    assert "beam:requirement:pardo:stateful:v1" in results[0].job.proto_pipeline.requirements
    assert (service.submitted, jobs.files(gcs, "lake")) == ([], {})


def test_missing_bucket_is_found_before_staging(service, config):
    with pytest.raises(UsageError, match="The bucket of gs://no-such-bucket/temp is missing"):
        on_dataflow(config, "--temp_location=gs://no-such-bucket/temp")
    assert service.submitted == []


def test_refusal_is_passed_on(service, config):
    service.refusal = "Dataflow API has not been used in project tide-tables"
    with pytest.raises(JobError, match=f"Google Cloud refused the job: .*{service.refusal}"):
        on_dataflow(config)


def test_failure_on_a_worker_is_passed_on(service, config):
    service.failure = (
        'Traceback (most recent call last):\n  File "graph.py", line 1\n'
        "pagebeam.records.diagnostics.UsageError: Tesseract lacks deu [while running 'Map(_check_worker)']"
    )
    with pytest.raises(UsageError, match=r"^Tesseract lacks deu$"):
        on_dataflow(config)
