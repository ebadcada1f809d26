"""What comes before extraction: each element becomes a source, and repeats and held versions are dropped."""

import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import apache_beam as beam
from apache_beam.io.fileio import ReadableFile
from apache_beam.io.filesystem import FileMetadata
from apache_beam.transforms.timeutil import TimeDomain
from apache_beam.transforms.userstate import ReadModifyWriteStateSpec, TimerSpec, on_timer
from msgspec.structs import replace

from pagebeam.lake.hourly_spool import this_hour
from pagebeam.lake.options import LakeOptions
from pagebeam.lake.planning import merge_sources
from pagebeam.lake.shard_index import HeldVersions
from pagebeam.lake.store import unique
from pagebeam.records.options import Options
from pagebeam.sources.given_bytes import spooled_source
from pagebeam.sources.probe import probe
from pagebeam.sources.source import Source
from pagebeam.transforms.coders import OPTIONS, GroupRecords, StructCoder
from pagebeam.transforms.locality import Spread
from pagebeam.transforms.threads import InThreads

REMEMBERED_SECONDS = 600  # A stream remembers a document's last version this long. By then the output should hold it.
_SOURCE = StructCoder(Source)


class DistinctSources(beam.PTransform):
    """Gives a source for each document, or in a stream for each version, unless the output `unless_in` holds it.

    A stream must be in the global window.
    """

    def __init__(self, options: Options, spool: str | None, unless_in: str | None) -> None:
        super().__init__()
        self._options = options
        self._spool = spool
        self._unless_in = unless_in

    def expand(self, given: beam.PCollection) -> beam.PCollection:
        look_up = beam.ParDo(_LookUp(self._options, self._unless_in))
        if not given.is_bounded:
            return (
                given
                | "Identify" >> beam.Map(_arrived, self._spool, self._options).with_output_types(Source)
                | Spread()  # One poll gives all its files to one worker.
                | "LookUp" >> look_up
                | "Key" >> beam.MapTuple(_keyed).with_output_types(tuple[str, tuple[bytes, str, bool]])
                | "Once" >> beam.ParDo(_NewVersions()).with_output_types(Source)
            )
        sources = (
            (given,)
            | "Identify" >> GroupRecords([Source], _by_document, self._spool, self._options)
            | "Once" >> beam.FlatMapTuple(lambda _, same: merge_sources(same)[0].values()).with_output_types(Source)
        )
        if not self._unless_in:
            return sources
        unheld = beam.FlatMapTuple(lambda source, _, held: [] if held else [source]).with_output_types(Source)
        return sources | "LookUp" >> look_up | "Unheld" >> unheld


class _LookUp(InThreads):
    """Gives each source with its present version, if that can be told, and whether the output holds it."""

    def __init__(self, options: Options, output: str | None) -> None:
        super().__init__(self._look_up)
        self._options = options
        self._output = output
        self._job = unique()

    def setup(self) -> None:
        self._held = _held_versions(self._job, self._output, OPTIONS.encode(self._options)) if self._output else ()
        super().setup()

    def _look_up(self, source: Source) -> tuple[Source, str, bool]:
        present = probe(source, self._options)
        return source, present.version or "", present in self._held


class _NewVersions(beam.DoFn):
    """Drops a repeat of a document's last version, and a version that the output holds.

    But a held version goes on if another came just before it, as that one is on its way to replace it.
    """

    LAST = ReadModifyWriteStateSpec("last", beam.coders.StrUtf8Coder())
    FORGET = TimerSpec("forget", TimeDomain.WATERMARK)

    def process(
        self,
        arrival: tuple[str, tuple[bytes, str, bool]],
        moment: Any = beam.DoFn.TimestampParam,
        last: Any = beam.DoFn.StateParam(LAST),
        forget: Any = beam.DoFn.TimerParam(FORGET),
    ) -> Iterator[Source]:
        encoded, version, held = arrival[1]
        source, before = _SOURCE.decode(encoded), last.read()
        request = f"{version} {sorted(source.extra.items())}"
        if (version and request == before) or (held and not before):
            return
        last.write(request)
        forget.set(min(float(moment), time.time()) + REMEMBERED_SECONDS)
        yield source

    @on_timer(FORGET)  # type: ignore[untyped-decorator]
    def forget(self, last: Any = beam.DoFn.StateParam(LAST)) -> None:
        last.clear()


@lru_cache(maxsize=4)
def _held_versions(_job: str, output: str, options: bytes) -> HeldVersions:
    """One for all of a job's threads in this process, however often the runner makes its steps anew."""
    return HeldVersions(output, LakeOptions.checked().laid_over(OPTIONS.decode(options)))


def _identified(given: Any, spool: str | None, options: Options) -> Source:
    given = given.metadata if isinstance(given, ReadableFile) else given
    given = given.path if isinstance(given, FileMetadata) else given
    return given if isinstance(given, Source) else spooled_source(given, spool, options)


def _by_document(given: Any, spool: str | None, options: Options) -> Iterable[tuple[str, Source]]:
    source = _identified(given, spool, options)
    return [(source.document_id, source)]


def _arrived(given: Any, spool: str | None, options: Options) -> Source:
    return replace(_identified(given, this_hour(spool), options), seen_at=time.time())


def _keyed(source: Source, version: str, held: bool) -> tuple[str, tuple[bytes, str, bool]]:
    return source.document_id, (_SOURCE.encode(source), version, held)
