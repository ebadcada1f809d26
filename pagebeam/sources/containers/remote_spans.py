"""Ranges of a remote container.

Unlike a PDF's, they are mostly wanted once, and the whole may not fit on the disk. So each is fetched exactly and not
kept, unless this machine has it already, or it is part of a listing that extraction will read again.
"""

import io
import shutil

from msgspec.structs import replace

from pagebeam.pool.scratch import shared_folder
from pagebeam.records.options import Options
from pagebeam.sources.block_cache import BLOCK, BlockCache, blocks_in, scratch_errors
from pagebeam.sources.failures import changed
from pagebeam.sources.range_reader import STRIDE, remote_file
from pagebeam.sources.remote_file import FileResponse
from pagebeam.sources.source import Source

_sent_whole: set[str] = set()  # Files whose servers ignore ranges. The next reader asks for the version first.


class RemoteSpans:
    """The first response pins the version, and each later one is checked against it."""

    def __init__(self, source: Source, options: Options, *, keep: bool) -> None:
        self.source = source
        self._file = remote_file(source.address, options)
        self._blocks: BlockCache | None = None
        self._keep = keep
        self._cache_decided = False
        if source.document_id in _sent_whole:
            self.pin()

    def pin(self) -> None:
        if self.source.size is not None:
            return
        response = self._file.probe()
        if response.body is None and None in (response.size, response.version):
            response = self._file.fetch(0, 1)
        self._accept(response, 0, 0)

    def read(self, offset: int, length: int) -> bytes:
        if self.source.size is not None:
            length = min(length, self.source.size - offset)
            if length <= 0:
                return b""
            with scratch_errors():
                if (kept := self._kept(offset, length)) is not None:
                    return kept
        return self._accept(self._file.fetch(offset, offset + length), offset, length)

    def close(self) -> None:
        if self._blocks:
            self._blocks.close()

    def _kept(self, offset: int, length: int) -> bytes | None:
        """These bytes from the machine's block cache, if it has them or is to keep them."""
        size = self.source.size or 0
        if not self._cache_decided:
            self._cache_decided = True
            self._keep = self._keep and size <= shutil.disk_usage(shared_folder()).free // 2
            if not self._blocks and (self._keep or BlockCache.exists(self.source)):
                self._blocks = BlockCache(self.source)
        if not (blocks := self._blocks):
            return None
        first, stop = offset // BLOCK, blocks_in(offset + length)
        if self._keep and blocks.missing(first, stop):
            with blocks.filling():
                while run := blocks.missing(first, stop):
                    start, end = blocks.missing(run[0], run[0] + STRIDE) or run
                    response = self._file.fetch(start * BLOCK, min(end * BLOCK, size))
                    self._pin_to(response)
                    if response.body is None:
                        raise changed()
                    with response.body as body:
                        blocks.write(response.start, body)
        return None if blocks.missing(first, stop) else blocks.read(offset, length)

    def _accept(self, response: FileResponse, offset: int, length: int) -> bytes:
        """These bytes of a response. If it has the whole file though less was asked for, that is kept."""
        self._pin_to(response)
        if response.body is None:
            return b""
        with response.body as body, scratch_errors():
            if response.start == 0 and body.seek(0, io.SEEK_END) == response.size != length:
                body.seek(0)
                self._blocks = self._blocks or BlockCache(self.source)
                self._blocks.write(0, body)
                _sent_whole.add(self.source.document_id)
            body.seek(offset - response.start)
            return body.read(length)

    def _pin_to(self, response: FileResponse) -> None:
        response.check(self.source)
        self.source = replace(self.source, size=response.size, version=response.version)
