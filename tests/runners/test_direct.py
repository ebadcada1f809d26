"""Running in this process: nothing is downloaded, and errors come out as they were raised."""

import apache_beam as beam
import pytest
from apache_beam.runners.portability.prism_runner import PrismRunner

from pagebeam.records.diagnostics import JobError
from pagebeam.runners import direct
from pagebeam.transforms.threads import InThreads


class WentForPrism(BaseException):
    """Not an Exception, after which Beam would try another runner."""


def small_graph(pipeline):
    for label in "abc":
        pipeline | f"Create {label}" >> beam.Create([1]) | label >> beam.ParDo(InThreads(str))


def test_the_mark_is_what_keeps_direct_runner_from_downloading_prism(monkeypatch):
    def refuse(*_):
        raise WentForPrism

    monkeypatch.setattr(PrismRunner, "run_pipeline", refuse)
    with beam.Pipeline("DirectRunner", argv=[]) as pipeline:
        small_graph(pipeline)
    monkeypatch.delattr(InThreads, "is_materialize_values_do_fn")
    with pytest.raises(WentForPrism), beam.Pipeline("DirectRunner", argv=[]) as pipeline:
        small_graph(pipeline)


def test_an_error_of_ours_comes_out_without_beams_wrapping():
    def fail(_):
        raise JobError("the disk is full")

    pipeline = direct.new_pipeline()
    pipeline | beam.Create([1]) | beam.Reshuffle() | beam.Map(fail)
    with pytest.raises(JobError, match=r"^the disk is full$"):
        direct.execute(pipeline)
