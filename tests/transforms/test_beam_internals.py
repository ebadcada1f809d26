"""The parts of Beam that are not public, and that Pagebeam leans on. These must pass before Beam's bound is raised."""

import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.prism_runner import PrismRunner
from apache_beam.transforms import userstate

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


def test_no_step_is_searched_for_state_and_beam_is_left_as_it_was(monkeypatch):
    search, searched = userstate.get_dofn_specs, []

    def counting(dofn):
        searched.append(dofn)
        return search(dofn)

    monkeypatch.setattr(userstate, "get_dofn_specs", counting)
    direct.execute(small_graph)
    assert searched == []
    small_graph(beam.Pipeline("FnApiRunner", argv=[]))
    assert searched


def test_each_view_of_the_options_is_built_once(monkeypatch):
    view_as, seen = PipelineOptions.view_as, []

    def counting(options, kind):
        seen.append(kind if isinstance(options, direct._ViewedOnce) else None)
        return view_as(options, kind)

    monkeypatch.setattr(PipelineOptions, "view_as", counting)
    direct.execute(small_graph)
    kinds = list(filter(None, seen))
    assert 0 < len(kinds) == len(set(kinds))


def test_an_error_of_ours_comes_out_without_beams_wrapping():
    def fail(_):
        raise JobError("the disk is full")

    with pytest.raises(JobError, match=r"^the disk is full$"):
        direct.execute(lambda pipeline: pipeline | beam.Create([1]) | beam.Reshuffle() | beam.Map(fail))
