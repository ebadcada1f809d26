"""Beam's own flags, checked before a cluster sees them."""

import io
import re
from collections.abc import Sequence
from contextlib import redirect_stderr
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions

from pagebeam.records.diagnostics import UsageError
from pagebeam.sources.addresses import masked

# The workers have all that they need. Beam would stage the launcher's variables and its `pip freeze`.
STAGE_NOTHING = [
    "--sdk_location=container",
    "--no_save_main_session",
    "--experiments=disable_logging_submission_environment",
]
_SECRET_FLAG = re.compile(r"access_?key|connection_?string|password|token", re.IGNORECASE)


def parse(flags: Sequence[str]) -> tuple[PipelineOptions, dict[str, Any]]:
    """The options, and by name all that were given. A later flag wins, so defaults go first."""
    for flag in flags:
        name, _, value = flag.partition("=") if flag.startswith("--") else ("", "", flag)
        if _SECRET_FLAG.search(name) or masked(value) != value:
            raise UsageError(
                f"{name or masked(value)} holds a secret, and a cluster shows a job's Beam options to all its users. "
                "Write ${NAME} in storage_options or http_headers instead, and set that variable on the workers"
            )
    try:
        with redirect_stderr(io.StringIO()) as usage:
            options = PipelineOptions([*STAGE_NOTHING, *flags])
            given = options.get_all_options(drop_default=True, retain_unknown_options=True)
    except SystemExit:
        raise UsageError(f"Beam options: {usage.getvalue().rpartition('error: ')[2].strip()}") from None
    if given.get("streaming"):
        raise UsageError(
            "`pagebeam run` has an end, so it cannot run with --streaming. For that, see docs/streaming.md"
        )
    return options, given


def checked_pipeline(runner: beam.runners.PipelineRunner, options: PipelineOptions) -> beam.Pipeline:
    """An empty pipeline. What Beam finds wrong with the options is raised as a UsageError."""
    try:
        return beam.Pipeline(runner, options)
    except ValueError as error:
        raise UsageError(" ".join(str(error).split())) from None
