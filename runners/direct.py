"""This machine: Beam's FnApiRunner in memory, which downloads nothing and opens no port.

Its one Beam worker is the calling thread, and the pool's children do the work.
"""

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions

from pagebeam.records.diagnostics import JobError, UsageError


def new_pipeline() -> beam.Pipeline:
    options = PipelineOptions([], direct_running_mode="in_memory", direct_num_workers=1, pipeline_type_check=False)
    return beam.Pipeline("FnApiRunner", options)


def execute(pipeline: beam.Pipeline) -> None:
    """Run a pipeline to its end. An error of ours is raised as it was, without the step's name that Beam adds."""
    try:
        pipeline.run(test_runner_api=False).wait_until_finish()
    except Exception as error:
        cause: BaseException | None = error
        while cause and "[while running" in str(cause):
            cause = cause.__context__
        raise cause if isinstance(cause, UsageError | JobError | OSError) else error from None
