"""Pages kept between runs, so that a new format or destination pays for no OCR twice."""

import hashlib
import zlib
from contextlib import suppress

import msgspec

from pagebeam.extraction.drafts import Draft, Packed
from pagebeam.records.diagnostics import JobError, Severity
from pagebeam.records.options import Options
from pagebeam.sources.source import Source
from pagebeam.sources.storage import filesystem
from pagebeam.version import __version__


class PageCache:
    """One file a page, so that any window size finds it. zlib's checksum tells a damaged or half-written one."""

    def __init__(self, uri: str, source: Source, options: Options) -> None:
        # With `pages`, links have no destinations.
        choices = (
            options.ocr,
            options.ocr_lang,
            options.max_megapixels,
            options.attachment_data,
            options.pages is None,
        )
        key = hashlib.sha256(msgspec.json.encode((__version__, source.size, source.version, choices))).hexdigest()
        self._fs, root = filesystem(uri, options)
        self._folder = f"{root}/{source.document_id}/{key[:32]}"

    @classmethod
    def of(cls, source: Source, options: Options) -> "PageCache | None":
        """The document's cache, if there is one and a change to the document could be told."""
        return cls(options.cache, source, options) if options.cache and source.version else None

    def get(self, pages: list[int]) -> dict[int, Packed]:
        nothing = [None] * len(pages)
        entries = self._fs.cat_ranges([self._path(index) for index in pages], nothing, nothing, on_error="return")
        found = {}
        for index, entry in zip(pages, entries, strict=True):
            with suppress(zlib.error, msgspec.DecodeError):
                if isinstance(entry, bytes):
                    draft = msgspec.msgpack.decode(zlib.decompress(entry), type=Draft)
                    if draft.page.page_index == index:
                        found[index] = draft.packed()
        return found

    def put(self, drafts: dict[int, Packed]) -> None:
        """Keep the pages that were read whole."""
        entries = {
            self._path(index): zlib.compress(draft.data, level=1)
            for index, draft in drafts.items()
            if not any(error.severity is Severity.ERROR for error in draft.errors)
        }
        try:
            if entries:
                self._fs.pipe(entries)
        except OSError as error:
            raise JobError(f"cannot write to the cache: {error}") from error

    def _path(self, index: int) -> str:
        return f"{self._folder}/{index}"
