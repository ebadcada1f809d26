"""Google Cloud Dataflow. The workers run an image built from the Dockerfile beside this module."""

import logging
import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import GoogleCloudOptions, PipelineOptions, TestOptions
from apache_beam.options.pipeline_options_validator import PipelineOptionsValidator

from pagebeam.lake.store import PRIVATE, unique
from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.runners.failures import cause_in
from pagebeam.runners.options import checked_pipeline, parse

try:
    import google.auth
    from apache_beam.io.gcp.gcsio import create_storage_client, parse_gcs_path
    from apache_beam.runners.dataflow.dataflow_runner import DataflowRunner, DataflowRuntimeException
    from google.api_core.exceptions import GoogleAPIError
    from google.auth.exceptions import GoogleAuthError
except ImportError:
    raise UsageError("--runner dataflow needs more packages. In Pagebeam's clone: pip install '.[gcp]'") from None

PARTS_IN_A_JOB = 30  # Of the 10 MB that a graph may have, these take 4.
DEFAULTS = [
    # One Beam process a machine, not one a core: each has a pool with a child for every core.
    "--experiments=no_use_multiple_sdk_containers",
    "--dry_run=True",  # Until `submit`, so that Beam's checks ask Google nothing.
]
_BUCKET = (r"gs://[a-z0-9][-_.a-z0-9]+[a-z0-9]/.*", "a folder in Cloud Storage, such as gs://BUCKET/temp")
REQUIRED = {
    "project": (PipelineOptionsValidator.PROJECT_ID_PATTERN, "a project's id, not its name or number"),
    "region": (r"[a-z]+(-[a-z]+)+\d+", "a region, such as us-central1, not a zone"),
    "temp_location": _BUCKET,
    "staging_location": _BUCKET,
    "sdk_container_image": (r"\S+/\S+", "an image with Pagebeam and Tesseract, built from runners/Dockerfile"),
}


def new_pipeline(flags: Sequence[str], output: str) -> beam.Pipeline:
    """An empty pipeline. Raises UsageError, naming every flag that is missing or wrong."""
    beside_output = [f"--temp_location={output.rstrip('/')}/{PRIVATE}/dataflow"] if output.startswith("gs://") else []
    options, given = parse([*DEFAULTS, f"--job_name=pagebeam-{unique()[:8]}", *beside_output, *flags])
    if problems := _problems(given):
        raise UsageError(f"Dataflow needs other Beam options, after `--` or as beam_options: {'; '.join(problems)}")
    return checked_pipeline(DataflowRunner(), options)


def translate(pipeline: beam.Pipeline) -> Any:
    """The graph as Dataflow would get it, after Beam's own validation."""
    return pipeline.run(test_runner_api=False).job.proto_pipeline


def is_watched(pipeline: beam.Pipeline) -> bool:
    """Whether `submit` sees the job to its end. In a template's launcher it only writes the job down."""
    return not pipeline.options.view_as(GoogleCloudOptions).template_location


def submit(pipeline: beam.Pipeline, say: Callable[[str], None]) -> None:
    """Start the job and wait for its end, if it `is_watched`."""
    options = pipeline.options
    cloud = options.view_as(GoogleCloudOptions)
    options.view_as(TestOptions).dry_run = False
    logging.disable()  # Beam logs each failure that it then raises.
    try:
        _check_access(options)
        result = pipeline.run(test_runner_api=False)
        if cloud.template_location:
            say(f"Dataflow job written to {cloud.template_location}")
            return
        page = f"https://console.cloud.google.com/dataflow/jobs/{cloud.region}/{result.job_id()}"
        say(f"Dataflow job: {page}?project={cloud.project}")
        state = result.wait_until_finish()
    except DataflowRuntimeException as error:
        raise cause_in(str(error)) from None
    except (GoogleAPIError, GoogleAuthError) as error:
        raise JobError(f"Google Cloud refused the job: {error}") from None
    finally:
        logging.disable(logging.NOTSET)
    if state != "DONE":
        raise JobError(f"the Dataflow job ended as {state}")


def _problems(given: dict[str, Any]) -> list[str]:
    problems = []
    for name, (pattern, meaning) in REQUIRED.items():
        if name in given and not re.fullmatch(pattern, given[name]):
            problems.append(f"--{name}={given[name]} must be {meaning}")
        elif name not in given and name != "staging_location":
            problems.append(f"--{name} is missing ({meaning})")
    if "template_location" in given:  # Google's launcher wrote these flags, and may know newer ones.
        return problems
    known = PipelineOptions([]).get_all_options()
    for name in sorted(given.keys() - known.keys()):
        guesses = [f" (did you mean --{guess}?)" for guess in get_close_matches(name, known, 1)]
        problems.append(f"--{name} is unknown{''.join(guesses)}")
    return problems


def _check_access(options: PipelineOptions) -> None:
    """Beam would try for ten minutes to stage into a bucket that is not there."""
    cloud = options.view_as(GoogleCloudOptions)
    try:
        if not cloud.no_auth:
            google.auth.default()
    except GoogleAuthError:
        raise UsageError("No Google Cloud credentials: run `gcloud auth application-default login`") from None
    storage = create_storage_client(options, not cloud.no_auth)
    for location in sorted({cloud.temp_location, cloud.staging_location or cloud.temp_location}):
        try:
            storage.get_bucket(parse_gcs_path(location, object_optional=True)[0])
        except GoogleAPIError as error:
            raise UsageError(f"The bucket of {location} is missing or closed to you: {error}") from None
