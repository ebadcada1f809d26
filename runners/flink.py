"""Apache Flink, through its REST API alone, so the launcher needs no Java and opens no port.

The graph travels inside a copy of Beam's job server jar. Beam's own code for that (`--flink_submit_uber_jar`) listens
on every interface, and tells neither the job's id nor why it restarts.
"""

import io
import json
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import apache_beam as beam
import requests
from apache_beam.options.pipeline_options import FlinkRunnerOptions, PortableOptions
from apache_beam.runners.pipeline_utils import group_by_key_input_visitor
from apache_beam.runners.portability.abstract_job_service import UberJarBeamJob
from apache_beam.runners.portability.flink_runner import MAGIC_HOST_NAMES, FlinkJarJobServer, FlinkRunner
from apache_beam.runners.portability.portable_runner import JobServiceHandle
from google.protobuf.json_format import MessageToJson
from tenacity import retry, stop_after_delay, wait_fixed

from pagebeam.lake.commits import Overlap
from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.runners.failures import cause_in
from pagebeam.runners.options import checked_pipeline, parse

PARTS_IN_A_JOB = 1  # Flink's optimizer walks every path of a graph, and each part multiplies the paths.
DEFAULTS = [
    "--job_name=pagebeam",
    "--flink_master=localhost:8081",
    "--environment_type=EXTERNAL",
    "--execution_mode_for_batch=BATCH_FORCED",  # Python steps that stream into each other can deadlock.
]
WORKER_POOL = "localhost:50000"  # As each TaskManager sees it. Beam's image listens there.
WORKER_KINDS = ("EXTERNAL", "DOCKER", "PROCESS")
STAGING_FLAGS = ("extra_packages", "files_to_stage", "requirements_file", "setup_file")
ENTRY_CLASS = "org.apache.beam.runners.flink.FlinkPipelineRunner"
ENDED = ("FINISHED", "FAILED", "CANCELED")
LARGE_RECORDS = "taskmanager.runtime.large-record-handler"  # Beam makes one record of all the values of a key.
NETWORK_MB_PER_SLOT = 192  # Each result being written takes 16 MB, and the graph can have 9 at once.
POLL_SECONDS = 1.0
REQUEST_SECONDS = 300  # For an upload of the jar, and for a standby JobManager to take over.


def new_pipeline(flags: Sequence[str], _output: str) -> beam.Pipeline:
    """An empty pipeline that would fill the cluster. Raises UsageError if the flags or the cluster will not do."""
    options, given = parse([*DEFAULTS, *flags])
    if staged := [name for name in STAGING_FLAGS if name in given]:
        raise UsageError(f"--{staged[0]} is not staged on Flink: install it where the Python workers run")
    flink, workers = options.view_as(FlinkRunnerOptions), options.view_as(PortableOptions)
    if workers.environment_type not in WORKER_KINDS or flink.flink_master in MAGIC_HOST_NAMES:
        raise UsageError(
            f"--runner flink needs a cluster with workers of its own: --environment_type is one of "
            f"{', '.join(WORKER_KINDS)}. On one machine, use --runner direct"
        )
    if workers.environment_type == "EXTERNAL" and not (workers.environment_config or workers.environment_options):
        workers.environment_config = WORKER_POOL
    flink.flink_master = FlinkRunner.add_http_scheme(flink.flink_master).rstrip("/")
    try:
        cluster = _call("GET", f"{flink.flink_master}/overview")
        flink.flink_version = ".".join(cluster["flink-version"].split(".")[:2])
    except (JobError, KeyError, TypeError) as error:
        reason = error if isinstance(error, JobError) else f"No Flink answers at {flink.flink_master}"
        raise UsageError(f"{reason}. Name the JobManager's REST address: -- --flink_master=HOST:8081") from None
    if flink.flink_version not in FlinkRunnerOptions.PUBLISHED_FLINK_VERSIONS:
        supported = ", ".join(FlinkRunnerOptions.PUBLISHED_FLINK_VERSIONS)
        raise UsageError(f"The cluster runs Flink {flink.flink_version}, and Beam {beam.__version__} needs {supported}")
    if flink.parallelism < 1:  # Flink's own default is 1.
        flink.parallelism = cluster["slots-total"]
    if not flink.parallelism:
        raise UsageError("The cluster has no TaskManager. If it starts them on demand, give -- --parallelism=N")
    return checked_pipeline(FlinkRunner(), options)


def translate(pipeline: beam.Pipeline) -> Any:
    """The graph as Flink would get it."""
    pipeline.visit(group_by_key_input_visitor())
    return FlinkRunner.get_proto_pipeline(pipeline, pipeline.options)


def is_watched(_pipeline: beam.Pipeline) -> bool:
    return True


def submit(pipeline: beam.Pipeline, say: Callable[[str], None]) -> None:
    """Start the job and wait for its end."""
    flink = pipeline.options.view_as(FlinkRunnerOptions)
    master = flink.flink_master
    content = _jar(pipeline)
    for advice in _advice(master, flink.flink_version):
        say(f"Warning: {advice}")
    upload = _call("POST", f"{master}/jars/upload", files={"jarfile": ("pagebeam.jar", content)})
    jar = f"{master}/jars/{Path(upload['filename']).name}"
    try:
        job_id = _call("POST", f"{jar}/run", json={"entryClass": ENTRY_CLASS})["jobid"]
    finally:
        _call("DELETE", jar)
    say(f"Flink job: {master}/#/job/running/{job_id}/overview")
    _wait(f"{master}/jobs/{job_id}", say)


def _advice(master: str, version: str) -> Iterator[str]:
    """What the cluster should set, since a batch job cannot set it for itself."""
    keys = {setting["key"] for setting in _call("GET", f"{master}/jobmanager/config")}
    if not any(key.startswith("restart-strategy") for key in keys):
        yield (
            "one lost worker will fail the job. Give the cluster `restart-strategy.type: exponential-delay`, "
            "and limit it by `restart-strategy.exponential-delay.attempts-before-reset-backoff`"
        )
    if version.startswith("1.") and LARGE_RECORDS not in keys:
        yield f"many small documents may overflow a sort buffer. Give the cluster `{LARGE_RECORDS}: true`"
    for manager in _call("GET", f"{master}/taskmanagers")["taskmanagers"][:1]:
        if manager["totalResource"]["networkMemory"] < (needed := NETWORK_MB_PER_SLOT * manager["slotsNumber"]):
            yield f"the job may run out of buffers. Give the cluster `taskmanager.memory.network.min: {needed}m`"


def _jar(pipeline: beam.Pipeline) -> io.BytesIO:
    graph = translate(pipeline)
    # The jar runs on the JobManager, which is its own master. An option that names the launcher's disk stays here.
    given = pipeline.options.get_all_options(drop_default=True, retain_unknown_options=True)
    sent = given | {"flink_master": "[auto]", "flink_job_server_jar": None, "jar_cache_dir": None, "runner": None}
    server = FlinkJarJobServer(pipeline.options)
    try:
        content = io.BytesIO(Path(server.local_jar(server.path_to_jar(), given.get("jar_cache_dir"))).read_bytes())
    except (RuntimeError, ValueError) as error:
        raise UsageError(f"No job server jar; name one with -- --flink_job_server_jar=FILE. {error}") from None
    with zipfile.ZipFile(content, "a") as jar:
        jar.writestr(UberJarBeamJob.PIPELINE_MANIFEST, json.dumps({"defaultJobName": UberJarBeamJob.PIPELINE_NAME}))
        jar.writestr(UberJarBeamJob.PIPELINE_PATH, MessageToJson(graph))
        jar.writestr(
            UberJarBeamJob.PIPELINE_OPTIONS_PATH, MessageToJson(JobServiceHandle.encode_pipeline_options(sent))
        )
    content.seek(0)
    return content


def _wait(job: str, say: Callable[[str], None]) -> None:
    """Tell of each failure as it comes, and cancel the job at one that no restart can mend."""
    state, told = "", None
    while state not in ENDED:
        time.sleep(POLL_SECONDS)
        state = _poll(f"{job}/status")["status"]
        for latest in _poll(f"{job}/exceptions?maxExceptions=1")["exceptionHistory"]["entries"]:
            cause = _cause(latest["stacktrace"])
            if isinstance(cause, UsageError | Overlap):
                _call("PATCH", job)
                raise cause
            if state == "FAILED":
                raise JobError(f"the Flink job failed: {cause}")
            if latest["timestamp"] != told:
                told = latest["timestamp"]
                say(f"Flink restarts what failed: {cause}")
    if state != "FINISHED":
        raise JobError(f"the Flink job ended as {state}")


def _cause(trace: str) -> UsageError | JobError:
    cause = cause_in(trace)
    if "ExternalEnvironmentFactory.createEnvironment" in trace:
        return JobError(f"no pool of Python workers answers beside a TaskManager ({cause})")
    return cause


@retry(stop=stop_after_delay(REQUEST_SECONDS), wait=wait_fixed(POLL_SECONDS), reraise=True)
def _poll(url: str) -> Any:
    return _call("GET", url)


def _call(method: str, url: str, **content: Any) -> Any:
    try:
        response = requests.request(method, url, timeout=(10, REQUEST_SECONDS), **content)
        answer = response.json()
    except requests.RequestException as error:
        raise JobError(f"No Flink answers at {url} ({type(error).__name__})") from None
    if not response.ok:
        raise JobError(f"Flink refused {method} {url}: {cause_in(' '.join(answer.get('errors', [response.reason])))}")
    return answer
