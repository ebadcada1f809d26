"""Pages kept between runs, so that a new format or destination pays for no OCR twice."""

import hashlib
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from pagebeam.extraction.drafts import PageDraft
from pagebeam.records.diagnostics import JobError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import is_local
from pagebeam.sources.source import Source
from pagebeam.sources.storage import filesystem
from pagebeam.version import __version__


class PageCache:
    """One file a page, so that any range finds it. zlib's checksum tells a damaged or half-written one."""

    def __init__(self, uri: str, source: Source, options: Options) -> None:
        with_links = options.pages is None  # With `pages`, links have no destinations.
        ocr = options.ocr, options.ocr_engine, options.ocr_lang
        choices = *ocr, options.max_megapixels, options.attachment_data, with_links
        self._is_local = is_local(uri)
        self._fs, root = filesystem(uri, options)
        self._document = f"{root}/{source.document_id}"
        self._folder = f"{self._document}/{_digest(source.size, source.version)}{_digest(__version__, choices)}"

    @classmethod
    def of(cls, source: Source, options: Options) -> "PageCache | None":
        """The document's cache, if there is one and a change to the document could be told."""
        return cls(options.cache, source, options) if options.cache and source.version else None

    def get(self, pages: list[int]) -> Iterator[PageDraft]:
        nothing = [None] * len(pages)
        entries = self._fs.cat_ranges([self._path(index) for index in pages], nothing, nothing, on_error="return")
        for index, entry in zip(pages, entries, strict=True):
            with suppress(zlib.error, msgspec.DecodeError):
                if isinstance(entry, bytes):
                    draft = msgspec.msgpack.decode(zlib.decompress(entry), type=PageDraft)
                    if draft.page.page_index == index:
                        yield draft

    def put(self, drafts: dict[int, bytes]) -> None:
        """Keep drafts in MessagePack, by page. On a disk, only this user can read them."""
        with _named_errors():
            if self._is_local:
                os.makedirs(self._document, mode=0o700, exist_ok=True)
            self._fs.pipe({self._path(index): zlib.compress(data, level=1) for index, data in drafts.items()})

    def _path(self, index: int) -> str:
        return f"{self._folder}/{index}"


def evict(uri: str, document_id: str, options: Options, keep: Source | None = None) -> None:
    """Delete a document's pages from a cache, but for those of the version to `keep`."""
    fs, root = filesystem(uri, options)
    folder = f"{root}/{document_id}"
    with _named_errors(), suppress(FileNotFoundError):
        kept = f"{document_id}/{_digest(keep.size, keep.version)}" if keep else None
        for name in fs.find(folder):
            if not (kept and kept in name):
                fs.rm_file(name)
        if is_local(uri) and not keep:
            fs.rm(folder, recursive=True)


@contextmanager
def _named_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JobError(f"cannot write to the cache: {error}") from error


def _digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:16]
