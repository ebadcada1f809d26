"""What depends on whether a pipeline runs in this process."""

import tempfile
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import GoogleCloudOptions

from pagebeam.lake.store import unique
from pagebeam.pool.scratch import shared_folder
from pagebeam.records.options import Options
from pagebeam.sources.secrets import refuse_literal_secrets

LOCAL_RUNNERS = ("FnApiRunner", "SwitchingDirectRunner", "BundleBasedDirectRunner")


class Spread(beam.PTransform):
    """Shares elements of a `kind` out among the workers. In this process there is only one, and steps stay fused."""

    def __init__(self, kind: Any = None) -> None:
        super().__init__()
        self._kind = kind

    def expand(self, elements: beam.PCollection) -> beam.PCollection:
        elements.element_type = self._kind or elements.element_type
        # Reshuffle's own steps, which a runner cannot replace: Flink drops a rebalancing that follows another.
        return elements if runs_here(elements.pipeline) else beam.Reshuffle().expand(elements)


def default_spool(pipeline: beam.Pipeline) -> str | None:
    if runs_here(pipeline):
        return tempfile.mkdtemp(dir=shared_folder())
    location = pipeline.options.view_as(GoogleCloudOptions).temp_location
    return f"{location.rstrip('/')}/pagebeam-{unique()}" if location else None


def guard_secrets(pipeline: beam.Pipeline, options: Options, *addresses: str | None) -> None:
    """Raise a UsageError if these hold a secret, and the graph is to leave this process."""
    if not runs_here(pipeline):
        refuse_literal_secrets(options, filter(None, addresses))


def runs_here(pipeline: beam.Pipeline) -> bool:
    return type(pipeline.runner).__name__ in LOCAL_RUNNERS
