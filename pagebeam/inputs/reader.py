"""Opening a source for reading, wherever it is."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, Protocol

from msgspec.structs import replace

from pagebeam.pool.limits import paused
from pagebeam.records.diagnostics import Diagnostic
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_local
from pagebeam.sources.local import LocalReader
from pagebeam.sources.probe import current
from pagebeam.sources.source import Source, source_at


class Reader(Protocol):
    """The bytes of one version of a source. Every failure is an ExtractionError."""

    source: Source  # With its size and version pinned.
    warnings: list[Diagnostic]
    fetched: int  # Bytes that this reader has taken from the network.

    @property
    def path(self) -> str | None:
        """A local file that holds all the bytes, if there is one."""

    def read(self, offset: int, length: int) -> bytes:
        """Fewer bytes than `length` come only at the end of the file."""

    def download(self) -> None:
        """Fetch whatever is missing, so that `path` is set."""

    def check(self) -> None:
        """Raise SOURCE_CHANGED if what was read may be of another version than the pinned one."""

    def close(self) -> None: ...


PREFETCH_THREADS = 16
PREFETCH_BYTES = 64 << 20  # The largest file that is downloaded ahead of its reader.

_prefetched: dict[tuple[str, str | None], Callable[[], Reader]] = {}


class _CopyReader:
    """A Reader of a source's copy, under the source's own name."""

    def __init__(self, source: Source, reader: Reader) -> None:
        self.source = source
        self._reader = reader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reader, name)


def open_reader(source: Source, options: Options, *, whole: bool) -> Reader:
    """A Reader of the source. `whole` says that every page is wanted, so that reading ahead wastes nothing."""
    if source.copy:
        return _CopyReader(source, open_reader(Source(source.copy), options, whole=whole))
    if is_local(source.address) and not source.is_packed:
        return LocalReader(source)
    with paused():
        if _prefetched and (opening := _prefetched.pop((source.document_id, source.version), None)):
            return opening()
        return _open(source, options, whole)


def prefetch(source: Source, options: Options, *, download: bool = False) -> Source:
    """The source, pinned to what is there now. Safe from any thread.

    What opening it needs is left in this machine's blocks, so that a reader in any process starts without a request.
    With `download`, so is the rest of the file, if every page is wanted and the file is not large.
    A PDF in a container is unpacked.
    """
    if source.is_packed:
        from pagebeam.sources.containers.member_reader import unpack_ahead

        return unpack_ahead(source, options)
    if is_local(source.address):
        return current(source, options)
    from pagebeam.sources.range_reader import RangeReader

    with closing(RangeReader(replace(source, version=None), options, whole=options.pages is None)) as reader:
        if download and options.pages is None and (size := reader.source.size or 0) <= PREFETCH_BYTES:
            reader.fetch(0, size)
        reader.hand_over()
        return reader.source


@contextmanager
def prefetching(sources: Sequence[Source], options: Options, *, whole: bool) -> Iterator[None]:
    """Open the remote sources in the background, for the calls of `open_reader` in this block."""
    remote = {
        (source.document_id, source.version): source
        for source in sources
        if not (is_local(source.address) or source.stream_order or source.copy)
    }
    if len(remote) < 2:
        yield
        return
    from concurrent.futures import ThreadPoolExecutor

    threads = ThreadPoolExecutor(PREFETCH_THREADS, "prefetch")
    _prefetched.update({key: threads.submit(_open, one, options, whole).result for key, one in remote.items()})
    try:
        yield
    finally:
        threads.shutdown(cancel_futures=True)
        for key in remote.keys() & _prefetched.keys():
            with suppress(Exception):
                _prefetched.pop(key)().close()


def read_bytes(address: str, options: Options) -> bytes:
    """All of a small file, wherever it is."""
    with closing(open_reader(source_at(address), options, whole=True)) as reader:
        return reader.read(0, reader.source.size or 0)


def _open(source: Source, options: Options, whole: bool) -> Reader:
    if source.is_packed:
        from pagebeam.sources.containers.member_reader import open_member

        return open_member(source, options)
    from pagebeam.sources.range_reader import RangeReader

    return RangeReader(source, options, whole=whole)
