"""This machine: Beam's FnApiRunner in memory, which downloads nothing and opens no port.

Its one Beam worker is the calling thread, and the pool's children do the work.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.transforms import userstate

from pagebeam.records.diagnostics import JobError, UsageError

_producers: dict[int, Callable[[], Iterable[Any]]] = {}


def execute(build: Callable[[beam.Pipeline], object]) -> None:
    """Run the graph that `build` makes, to its end. An error of ours is raised as it was, without Beam's wrapping."""
    options = _ViewedOnce([], direct_running_mode="in_memory", direct_num_workers=1)
    try:
        with _stateless():
            pipeline = beam.Pipeline(FnApiRunner(), options)
            build(pipeline)
            pipeline.run(test_runner_api=False).wait_until_finish()
    except Exception as error:
        cause: BaseException | None = error
        while hasattr(cause, "_tagged_with_step"):
            cause = cause and cause.__context__
        raise cause if isinstance(cause, UsageError | JobError | OSError) else error from None


class _ViewedOnce(PipelineOptions):
    """Beam builds an argument parser for each look at its options, a quarter of a small pipeline's time."""

    def view_as(self, kind: type[PipelineOptions]) -> PipelineOptions:
        views: dict[type, PipelineOptions] = self.__dict__.setdefault("_views", {})
        if kind not in views:
            views[kind] = super().view_as(kind)
        return views[kind]


@contextmanager
def _stateless() -> Iterator[None]:
    """Beam searches each DoFn for state and timers eight times, a third of a small pipeline's time. Ours have none."""
    search = userstate.get_dofn_specs
    userstate.get_dofn_specs = lambda _dofn: (set(), set())
    try:
        yield
    finally:
        userstate.get_dofn_specs = search


@contextmanager
def by_reference(produce: Callable[[], Iterable[Any]]) -> Iterator[Callable[[bytes], Iterable[Any]]]:
    """A function for a FlatMap after an Impulse. It calls `produce` in this process, and pickles none of its data."""
    _producers[id(produce)] = produce
    try:
        yield partial(_produced, id(produce))
    finally:
        del _producers[id(produce)]


def _produced(key: int, _impulse: bytes) -> Iterable[Any]:
    return _producers[key]()
