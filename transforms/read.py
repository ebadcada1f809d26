"""From folders, globs, URLs and manifests to sources, and on to documents."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import apache_beam as beam

from pagebeam.extraction.document import Document
from pagebeam.inputs.listing import ContainerListing, Findings, Listing
from pagebeam.lake.planning import ListingResult
from pagebeam.records.diagnostics import JobError, UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import checked_address
from pagebeam.sources.containers.index import IndexFolder
from pagebeam.sources.source import Source
from pagebeam.transforms.coders import GroupRecords
from pagebeam.transforms.extract import ExtractPdfs
from pagebeam.transforms.locality import guard_secrets

BATCH_SOURCES = 10_000  # In one element, so that each of planning's buckets gets many at a time.


class ListPdfs(beam.PTransform):
    """Lists on the workers. Gives a collection of lists of sources, and one of `ListingResult`.

    Below the folders in `ignoring`, only files that are named like PDFs count.
    """

    def __init__(
        self,
        inputs: Iterable[str | os.PathLike[str]],
        manifest: str | None,
        options: Options,
        ignoring: tuple[str, ...] = (),
        indexes: IndexFolder | None = None,
        *,
        prune: bool = False,
    ) -> None:
        super().__init__()
        self._inputs = [(checked_address(address), False) for address in inputs]
        self._inputs += [] if manifest is None else [(checked_address(manifest), True)]
        self._options = options
        self._ignoring = ignoring
        self._indexes = indexes
        self._prune = prune

    def expand(self, begin: beam.pvalue.PBegin) -> Any:
        found = (
            begin
            | beam.Create(self._inputs)
            | "List" >> beam.FlatMap(_list, self._options, self._ignoring).with_outputs()
        )
        inside = (
            (found.containers,)
            | "ByContainer" >> GroupRecords([Source], lambda source: [(f"{source.root} {source.address}", source)])
            | "ListContainers" >> beam.FlatMap(_list_container, self._options, self._indexes).with_outputs()
        )
        ended = (
            (found.ended, inside.ended)
            | "ByInput" >> GroupRecords([ListingResult] * 2, lambda result: [(result.root, result)])
            | "Ended" >> beam.Map(_joined, self._prune)
        )
        return (found[None], inside[None]) | beam.Flatten(), ended


@beam.typehints.with_output_types(Document)
class ReadPdfs(beam.PTransform):
    """Extracts the PDFs in files, folders, globs, URLs and a manifest, into one `Document` each.

    An input that matches nothing, or cannot be listed in full, fails the pipeline. The rest is as for `ExtractPdfs`.
    """

    def __init__(
        self,
        *inputs: str | os.PathLike[str],
        manifest: str | None = None,
        spool: str | None = None,
        unless_in: str | os.PathLike[str] | None = None,
        **options: object,
    ) -> None:
        super().__init__()
        if not (inputs or manifest):
            raise UsageError("ReadPdfs needs an input or a manifest")
        self._addresses = [os.fspath(address) for address in (*inputs, manifest) if address]
        self._options = Options.checked(**options)
        self._list = ListPdfs(inputs, manifest, self._options)
        self._extract = ExtractPdfs(spool=spool, unless_in=unless_in, **options)

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection:
        guard_secrets(begin.pipeline, self._options, *self._addresses)
        batches, ended = begin | self._list
        ended | "Check" >> beam.Map(_require_whole)
        return batches | "Unbatch" >> beam.FlatMap().with_output_types(Source) | self._extract


def _list(named: tuple[str, bool], options: Options, ignoring: tuple[str, ...]) -> Iterator[Any]:
    address, is_manifest = named
    listing = Listing(address, options, manifest=is_manifest, ignoring=ignoring, open_containers=False)
    yield from _batches(listing)
    for sources in listing.containers.values():
        yield from (beam.pvalue.TaggedOutput("containers", source) for source in sources)


def _list_container(named: tuple[str, list[Source]], options: Options, indexes: IndexFolder | None) -> Iterator[Any]:
    return _batches(ContainerListing(named[1], options, indexes))


def _batches(listing: Findings) -> Iterator[Any]:
    sources = iter(listing)
    while batch := list(islice(sources, BATCH_SOURCES)):
        yield batch
    yield beam.pvalue.TaggedOutput("ended", ListingResult.of(listing, prune=False))


def _joined(ended: tuple[str, list[ListingResult], list[ListingResult]], prune: bool) -> ListingResult:
    return ListingResult.joined(ended[1] + ended[2], prune)


def _require_whole(listed: ListingResult) -> None:
    if listed.tally.incomplete:
        raise JobError(f"{listed.root} could not be listed in full: {listed.tally.incomplete[0]}")
    if listed.tally.unmatched:
        raise UsageError(f"{listed.root} matched no file")
