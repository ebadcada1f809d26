"""The one range reader, for every kind of remote storage."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from pagebeam.pool.limits import paused
from pagebeam.records.diagnostics import Diagnostic, ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_web
from pagebeam.sources.block_cache import BLOCK, BlockCache, blocks_in, scratch_errors
from pagebeam.sources.failures import changed, check_download_size, download_timed_out
from pagebeam.sources.remote_file import FileResponse, RemoteFile
from pagebeam.sources.retries import diagnosed
from pagebeam.sources.source import Source

SMALL_FILE = 1 << 20  # Fetched in one request, which takes less time than the few that its parts would.
TAIL = 16 << 10  # Holds the trailer, and often the index.
STRIDE = (4 << 20) // BLOCK  # Blocks in a request when the whole document is wanted, and the most in any request.
# A gap this short between two reads is fetched too, since the parser usually comes back for the stream in it.
MAX_GAP = (192 << 10) // BLOCK


class RangeReader:
    """A Reader that fetches blocks on demand, and checks that every response is of the pinned version."""

    def __init__(self, source: Source, options: Options, *, whole: bool) -> None:
        self.warnings: list[Diagnostic] = []
        self.fetched = 0
        self._options = options
        self._whole = whole
        self._file = remote_file(source.address, options)
        self._position = 0  # The block after the last read.
        is_pinned = source.size is not None and source.version and source.checksum != ""
        first = None if is_pinned else self._first_response(source)
        self.source = source if first is None else first.pin(source)
        self._size = self.source.size or 0
        with scratch_errors():
            self._blocks = BlockCache(self.source)
        try:
            if first is not None:
                if source.version not in (None, first.version):
                    raise changed()
                with self._filling():
                    self._keep(first)
            self.fetch(*self._opening_range(self._size))
            with scratch_errors(), self._blocks.record() as record:
                self.warnings = record.warnings
                self.fetched, record.uncounted = self.fetched + record.uncounted, 0
        except ExtractionError:
            self.close()
            raise

    @property
    def path(self) -> str | None:
        return None if self._blocks.missing(0, blocks_in(self._size)) else self._blocks.path

    def read(self, offset: int, length: int) -> bytes:
        length = min(length, self._size - offset)
        if length <= 0:
            return b""
        first, stop = offset // BLOCK, blocks_in(offset + length)
        if self._blocks.missing(first, stop):
            with paused():
                self._fill(*self._widened(first, stop))
        self._position = stop
        return self._blocks.read(offset, length)

    def download(self) -> None:
        if self.path is None:
            check_download_size(self._size, self._options)
            with paused():
                self.fetch(0, self._size)

    def fetch(self, start: int, end: int) -> None:
        """Fetch what this machine lacks of these bytes, and no more."""
        self._fill(start // BLOCK, blocks_in(end))

    def check(self) -> None:
        """Each response was checked as it came."""

    def hand_over(self) -> None:
        """Leave the bytes that were fetched for the next reader on this machine to count."""
        with scratch_errors(), self._blocks.record() as record:
            record.uncounted += self.fetched

    def close(self) -> None:
        self._blocks.close()

    def _first_response(self, source: Source) -> FileResponse:
        """The response that pins the version. A GET is preferred, as some servers make a new file for each request."""
        size = source.size
        if self._file.needs_probe or (size is None and not self._whole):
            probed = self._file.probe()
            if probed.size is not None and (self._file.needs_probe or probed.warning):
                return probed
            probed.discard()
            size = probed.size
        return self._file.fetch(*((0, SMALL_FILE) if not size else self._opening_range(size)))

    def _opening_range(self, size: int) -> tuple[int, int]:
        if size <= (STRIDE * BLOCK if self._whole else SMALL_FILE):
            return 0, size
        return (size - TAIL) // BLOCK * BLOCK, size

    def _widened(self, first: int, stop: int) -> tuple[int, int]:
        """The blocks that are worth fetching when these are needed: a parser that starts an object will read on."""
        if self._whole:
            return first // STRIDE * STRIDE, -(-stop // STRIDE) * STRIDE
        return (self._position if 0 < first - self._position <= MAX_GAP else first), stop + 1

    def _fill(self, first: int, stop: int) -> None:
        """Fetch those of these blocks that the machine lacks, each run of them in one request."""
        if not self._blocks.missing(first, stop):
            return
        with self._filling():
            deadline = time.monotonic() + self._options.download_timeout
            while run := self._blocks.missing(first, stop):
                if time.monotonic() > deadline:
                    raise download_timed_out(self._options)
                end = min(run[1], run[0] + STRIDE) * BLOCK
                response = self._file.fetch(run[0] * BLOCK, min(end, self._size))
                self._keep(response)
                if response.body is None:
                    raise changed()

    def _keep(self, response: FileResponse) -> None:
        if response.body is None:
            return
        response.check(self.source)
        with response.body as body:
            if response.warning:
                with self._blocks.record() as record:
                    self.warnings = record.warnings = [response.warning]
            self.fetched += self._blocks.write(response.start, body)

    @contextmanager
    def _filling(self) -> Iterator[None]:
        with scratch_errors(), self._blocks.filling():
            yield


def remote_file(address: str, options: Options) -> RemoteFile:
    if is_web(address):
        from pagebeam.sources.web import WebFile

        return WebFile(address, options)
    from pagebeam.sources.buckets import bucket_path

    try:
        return bucket_path(address, options)
    except Exception as error:
        raise diagnosed(error) from None
