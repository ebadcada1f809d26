"""Wrong calls, which must be refused before anything starts."""

import json
import zipfile

import pytest

from pagebeam.lake.commits import Overlap
from pagebeam.pipeline.cluster import launch
from pagebeam.pipeline.config import Job
from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.runners import dataflow, flink
from pagebeam.runners.failures import cause_in
from tests.runners.cluster import free_port
from tests.runners.jobs import job_file

GOOD = ["--project=tide-tables", "--region=europe-west1", "--sdk_container_image=images.example/pagebeam"]


@pytest.fixture
def master(web):
    """Makes the web server answer as a JobManager does, and gives the flag that names it."""

    def make(version="1.20.5", slots=6):
        web.put("overview", json.dumps({"flink-version": version, "slots-total": slots}).encode())
        return f"--flink_master={web.origin.removeprefix('http://')}"

    return make


@pytest.mark.parametrize("runner", ["flink", "dataflow"])
@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"inputs": ["s3://in/a.pdf", "pdfs/"]}, "The input pdfs/ is on this machine, which .* workers cannot see"),
        ({"manifest": "file:///urls.txt"}, "The manifest file:///urls.txt is on this machine"),
        ({"output": "lake"}, "The output lake is on this machine"),
        ({"output": "memory://lake"}, "The output memory://lake is on this machine"),
        ({"cache": "~/.cache"}, "The cache ~/.cache is on this machine"),
        ({"password_file": "passwords.txt"}, "The password file passwords.txt is on this machine"),
        ({"inputs": ["https://a.example/x.pdf?token=hunter2"]}, "holds a secret"),
        ({"storage_options": {"s3": {"secret": "hunter2"}}}, "storage_options.s3.secret is written out"),
        ({"http_headers": {"https://a.example": {"X-Key": "hunter2"}}}, "X-Key is written out"),
        ({"beam_options": ["--s3_secret_access_key=hunter2"]}, "--s3_secret_access_key holds a secret"),
        ({"beam_options": ["--s3_session_token", "hunter2"]}, "--s3_session_token holds a secret"),
        ({"beam_options": ["--flink_master", "https://me:hunter2@a.example"]}, "https://a.example holds a secret"),
        ({"beam_options": ["--num_workers=many"]}, "Beam options: argument --num_workers: invalid int value"),
        ({"inputs": [f"s3://in/{n}.pdf" for n in range(1001)]}, "at most 1,000 inputs; list them in a --manifest"),
        ({"parts": 31}, "One job on .* has at most (1 part|30 parts)"),
        ({"beam_options": ["--streaming"]}, "cannot run with --streaming"),
        ({"beam_options": ["--dry_run=True"]}, "give --dry-run before `--`"),
    ],
)
def test_wrong_job(runner, wrong, message):
    job = Job.checked(**{"inputs": ["s3://in"], "output": "s3://out", "runner": runner} | wrong)
    with pytest.raises(UsageError, match=message) as refusal:
        launch(job, pytest.fail)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--project=1234567"], "--project=1234567 must be a project's id"),
        (["--region=europe-west1-b"], "--region=europe-west1-b must be a region"),
        (["--temp_location=/tmp/beam"], "--temp_location=/tmp/beam must be a folder in Cloud Storage"),
        (["--staging_location=s3://out/x"], "--staging_location=s3://out/x must be a folder in Cloud Storage"),
        (["--max_workers=3"], r"--max_workers is unknown \(did you mean --max_num_workers\?\)"),
        (["--job_name=My Job"], r"Invalid job_name \(My Job\)"),
        (["--num_workers=9", "--max_num_workers=3"], "num_workers .* cannot exceed max_num_workers"),
    ],
)
def test_wrong_dataflow_flag(flags, message):
    with pytest.raises(UsageError, match=message):
        dataflow.new_pipeline(GOOD + flags, "gs://out/lake")


def test_all_that_dataflow_lacks_is_named_at_once():
    with pytest.raises(UsageError, match=r"--project is .*--region is .*--temp_location is .*runners/Dockerfile"):
        dataflow.new_pipeline([], "s3://out/lake")


def test_flink_fills_the_cluster_that_it_finds(master):
    options = flink.new_pipeline([master("2.1.3")], "s3://out").options.get_all_options()
    chosen = [options[name] for name in ("flink_version", "parallelism", "environment_type", "environment_config")]
    assert chosen == ["2.1", 6, "EXTERNAL", "localhost:50000"]
    assert flink.new_pipeline([master(slots=0), "--parallelism=2"], "").options.get_all_options()["parallelism"] == 2


@pytest.mark.parametrize(
    ("cluster", "flags", "message"),
    [
        ({"version": "1.17.2"}, [], "The cluster runs Flink 1.17, and Beam .* needs 1.19, 1.20"),
        ({"slots": 0}, [], "The cluster has no TaskManager"),
        ({}, ["--environment_type=LOOPBACK"], "use --runner direct"),
        ({}, ["--flink_master=[local]"], "use --runner direct"),
        ({}, ["--environment_type=KUBERNETES"], "environment_type"),
        ({}, ["--extra_package=more.whl"], "--extra_package.* is not staged on Flink"),
    ],
)
def test_wrong_flink(master, cluster, flags, message):
    with pytest.raises(UsageError, match=message):
        flink.new_pipeline([master(**cluster), *flags], "s3://out")


def test_a_cluster_with_flinks_own_defaults_gets_advice(master, web, tmp_path):
    zipfile.ZipFile(tmp_path / "server.jar", "w").close()
    web.put("jobmanager/config", b'[{"key": "parallelism.default", "value": "1"}]')
    web.put("taskmanagers", b'{"taskmanagers": [{"slotsNumber": 2, "totalResource": {"networkMemory": 128}}]}')
    pipeline = flink.new_pipeline([master(), f"--flink_job_server_jar={tmp_path / 'server.jar'}"], "")
    said = []
    with pytest.raises(JobError, match="/jars/upload"):
        flink.submit(pipeline, said.append)
    settings = [line.split("`")[1] for line in said]
    assert settings == [
        "restart-strategy.type: exponential-delay",
        "taskmanager.runtime.large-record-handler: true",
        "taskmanager.memory.network.min: 384m",
    ]


@pytest.mark.parametrize("answer", [None, b"<html>Another service</html>", b"{}", b"[]"])
def test_no_flink_at_the_address(web, answer):
    address = web.put("overview", answer).removesuffix("/overview") if answer else f"127.0.0.1:{free_port()}"
    with pytest.raises(UsageError, match=r"No Flink answers at http://127.0.0.1:.* --flink_master=HOST:8081"):
        flink.new_pipeline([f"--flink_master={address}"], "s3://out")


def test_missing_output_bucket_and_jar_are_found_before_any_upload(master, web, s3, tmp_path, monkeypatch):
    monkeypatch.setenv("LAKE_SECRET", "testing")
    flags = [master(), "--flink_job_server_jar=no-such.jar"]
    config = str(job_file(tmp_path, s3, inputs=[s3.uri], runner="flink", beam_options=flags))
    with pytest.raises(JobError, match="s3://no-such-bucket"):
        launch(Job.load(config, output="s3://no-such-bucket/lake"), pytest.fail)
    with pytest.raises(UsageError, match="No job server jar; name one with -- --flink_job_server_jar=FILE"):
        launch(Job.load(config), pytest.fail)
    assert {request.method for request in web.log} == {"GET"}


@pytest.mark.parametrize(
    ("trace", "message"),
    [
        (
            "java.lang.Exception: x\n\tat a.B\nCaused by: java.io.IOException: No space\n\tat c.D",
            "IOException: No space",
        ),
        ("java.lang.RuntimeException: Traceback\n  File x\nMemoryError: out\n\tat a.B", "MemoryError: out"),
        ("pagebeam.lake.commits.Overlap: late\n\nRuntimeError: Overlap: late [while running 'Commit']", "late"),
        ("The zone has no resources.\n", "The zone has no resources."),
    ],
)
def test_cause_of_a_failure(trace, message):
    cause = cause_in(trace)
    assert (type(cause), str(cause)) == (Overlap if "Overlap" in trace else JobError, message)
