"""Committing an unbounded collection of documents, a window at a time.

A commit is planned against the one before it, and a graph has no cycles, so one key does all the writing. It keeps the
documents in the global window, where no runner drops any as late.
"""

import threading
import time
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from math import inf
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.transforms.timeutil import TimeDomain
from apache_beam.transforms.userstate import BagStateSpec, ReadModifyWriteStateSpec, TimerSpec, on_timer
from apache_beam.transforms.window import GlobalWindow, GlobalWindows
from apache_beam.utils.timestamp import Timestamp

from pagebeam.extraction.document import Document
from pagebeam.lake import hourly_spool
from pagebeam.lake.continuous import StreamWriter
from pagebeam.lake.ledger import Commit
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.store import unique
from pagebeam.transforms.coders import OPTIONS, StructCoder, only_options

WINDOW_SECONDS = 60  # For a collection that is in the global window.
MOST_WAITING = 5000  # Documents. With more, all are committed at once, which bounds the runner's state and a commit.
WAITING_BYTES = 32 << 10  # A document that carries more counts for several.
_DOCUMENT = StructCoder(Document)


class _Waiting(NamedTuple):
    window_end: int  # Its last millisecond, as runners keep time.
    seen_at: float
    encoded: bytes


class CommitWindows(beam.PTransform):
    """Commits each window's documents once the watermark has passed it, in order, and late ones as they come."""

    def __init__(self, output: str, own: LakeOptions, compact_every: int) -> None:
        super().__init__()
        self._commit = _CommitInOrder(output, own, compact_every)

    def expand(self, documents: beam.PCollection) -> beam.PCollection:
        return (
            documents
            | "Key" >> beam.Map(_keyed).with_output_types(tuple[str, tuple[int, float, bytes]])
            | beam.WindowInto(GlobalWindows())
            | "Commit" >> beam.ParDo(self._commit)
        )


class _CommitInOrder(beam.DoFn):
    WAITING = BagStateSpec("waiting", beam.coders.registry.get_coder(tuple[int, float, bytes]))
    WEIGHT = ReadModifyWriteStateSpec("weight", beam.coders.VarIntCoder())
    WINDOW_END = TimerSpec("window_end", TimeDomain.WATERMARK)

    def __init__(self, output: str, own: LakeOptions, compact_every: int) -> None:
        self._output = output
        self._own = own
        self._compact_every = compact_every
        self._job = unique()

    def process(
        self,
        keyed: tuple[str, tuple[int, float, bytes]],
        waiting: Any = beam.DoFn.StateParam(WAITING),
        weight: Any = beam.DoFn.StateParam(WEIGHT),
        window_end: Any = beam.DoFn.TimerParam(WINDOW_END),
    ) -> Iterator[Commit]:
        arrival = _Waiting(*keyed[1])
        _add(arrival, waiting, weight)
        window_end.set(Timestamp(micros=arrival.window_end * 1000), dynamic_timer_tag=str(arrival.window_end))
        if weight.read() >= MOST_WAITING:
            yield from self._commit(inf, waiting, weight)

    @on_timer(WINDOW_END)  # type: ignore[untyped-decorator]
    def end_window(
        self,
        end: Any = beam.DoFn.DynamicTimerTagParam,
        waiting: Any = beam.DoFn.StateParam(WAITING),
        weight: Any = beam.DoFn.StateParam(WEIGHT),
    ) -> Iterator[Commit]:
        yield from self._commit(int(end), waiting, weight)

    def _commit(self, until: float, waiting: Any, weight: Any) -> Iterator[Commit]:
        """Earlier windows go first, in whatever order a runner fires their timers."""
        held = sorted(_Waiting(*each) for each in waiting.read())
        if not (due := [each for each in held if each.window_end <= until]):
            return
        writer, lock = _writer(self._job, self._output, self._compact_every)
        spools: set[str | None] = set()
        for _, window in groupby(due, key=lambda each: each.window_end):
            documents = [_DOCUMENT.decode(each.encoded) for each in window]
            options = self._own.laid_over(only_options(OPTIONS.encode(each.options) for each in documents))
            with lock:
                made = writer.write(documents, options)
            yield from made
            spools.update(map(hourly_spool.spool_of, documents))
        for spool in filter(None, spools):
            hourly_spool.expire(spool, min(each.seen_at for each in held if each.seen_at), options)
        waiting.clear()
        weight.clear()
        for each in held[len(due) :]:
            _add(each, waiting, weight)


@lru_cache(maxsize=4)
def _writer(_job: str, output: str, compact_every: int) -> tuple[StreamWriter, threading.Lock]:
    """A job's one writer in this process. It has read the whole ledger, so it outlives the DoFns that a runner remakes.

    The lock is for a restart, after which the abandoned DoFn may still be writing.
    """
    return StreamWriter(output, compact_every), threading.Lock()


def _keyed(
    document: Document, window: Any = beam.DoFn.WindowParam, moment: Any = beam.DoFn.TimestampParam
) -> tuple[str, tuple[int, float, bytes]]:
    if isinstance(window, GlobalWindow):  # An earlier step may have moved its time to that window's far end.
        end = (int(min(float(moment), time.time()) // WINDOW_SECONDS) + 1) * WINDOW_SECONDS * 1000 - 1
    else:
        end = window.max_timestamp().micros // 1000
    return "output", (end, document.source.seen_at, _DOCUMENT.encode(document))


def _add(arrival: _Waiting, waiting: Any, weight: Any) -> None:
    waiting.add(tuple(arrival))
    weight.write((weight.read() or 0) + 1 + len(arrival.encoded) // WAITING_BYTES)
