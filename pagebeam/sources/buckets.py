"""Files on an fsspec filesystem.

S3 and GCS are sent plain API requests, since fsspec's `cat_file` does not tell which version a range came from, and its
`find` holds a whole listing in memory. Reads use `_call_s3` and `_call`, the coroutines behind the public `call_s3` and
`call` (fsspec gives its coroutines a leading underscore). The public ones block, so the circuit breaker
could not cancel them.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache, partial
from io import BytesIO
from typing import Any, NamedTuple, TypeVar

from fsspec.asyn import sync

from pagebeam.records.diagnostics import Code, ExtractionError, UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import GCS_SCHEMES, S3_SCHEMES, scheme_of
from pagebeam.sources.circuit_breaker import CircuitBreaker
from pagebeam.sources.failures import failure, interrupted
from pagebeam.sources.remote_file import FileResponse, range_header
from pagebeam.sources.retries import diagnosed, retried, timed
from pagebeam.sources.storage import filesystem

T = TypeVar("T")

_TAG_KEYS = ("etag", "ETag", "generation", "blob_id", "sha")
_TIME_KEYS = ("mtime", "last_modified", "LastModified", "modificationTime", "modify", "updated", "created")


class ListedFile(NamedTuple):
    path: str  # Below the folder that was listed.
    size: int | None
    version: str | None


class FsspecPath:
    """A RemoteFile or a folder on any filesystem. After each read it asks for the file's version."""

    needs_probe = True

    def __init__(self, fs: Any, path: str, options: Options) -> None:
        self._fs = fs
        self._path = path
        self._bucket, _, self._key = path.partition("/")
        self._options = options

    def probe(self) -> FileResponse:
        return retried(_diagnosing()(self._stat), self._options)

    def fetch(self, start: int, end: int) -> FileResponse:
        return retried(_diagnosing()(partial(self._get, start, end)), self._options)

    def files(self, prefix: str) -> Iterator[ListedFile]:
        """Every file below this folder, a page at a time. Those that do not start with `prefix` may be left out."""
        with _diagnosing():
            yield from self._files(prefix)

    def _stat(self) -> FileResponse:
        self._fs.invalidate_cache(self._path)
        info = self._fs.info(self._path)
        if info["type"] == "directory":
            raise FileNotFoundError
        return FileResponse(info["size"], _any_version(info))

    def _get(self, start: int, end: int) -> FileResponse:
        data = self._fs.cat_file(self._path, start=start, end=end)
        return _checked(self._stat(), start, end, data)

    def _files(self, prefix: str) -> Iterator[ListedFile]:
        if not self._fs.isdir(self._path):
            return
        for _, _, files in self._fs.walk(self._path, detail=True, on_error="raise"):
            for info in files.values():
                yield ListedFile(info["name"].removeprefix(self._path).lstrip("/"), info["size"], _any_version(info))

    def _call(self, method: Callable[..., Awaitable[T]], *arguments: Any, **named: Any) -> T:
        """Run one of the filesystem's coroutines. The time-out covers the retries that its library makes."""
        request = partial(timed, partial(method, *arguments, **named), self._options.request_timeout)
        result: T = sync(self._fs.loop, _breaker_of(self._fs, self._bucket).call, request)
        return result

    @property
    def _folder(self) -> str:
        return f"{self._key}/" if self._key else ""


class S3Path(FsspecPath):
    needs_probe = False

    def _stat(self) -> FileResponse:
        if not self._key:
            raise FileNotFoundError
        found = self._call(self._fs._call_s3, "head_object", Bucket=self._bucket, Key=self._key)
        return FileResponse(found["ContentLength"], found["ETag"].strip('"'))

    def _get(self, start: int, end: int) -> FileResponse:
        try:
            found = self._call(
                self._fs._call_s3, "get_object", Bucket=self._bucket, Key=self._key, **range_header(start, end)
            )
        except OSError as error:
            if "InvalidRange" in str(error.__cause__):  # It is empty, or has shrunk.
                return self._stat()
            raise
        data = self._call(_read_body, found["Body"])
        size = _whole_size(found.get("ContentRange"), data)
        return _checked(FileResponse(size, found["ETag"].strip('"')), start, end, data)

    def _files(self, prefix: str) -> Iterator[ListedFile]:
        query = {"Bucket": self._bucket, "Prefix": self._folder + prefix}
        while True:
            page = self._fs.call_s3("list_objects_v2", **query)
            for item in page.get("Contents", []):
                yield ListedFile(item["Key"].removeprefix(self._folder), item["Size"], item["ETag"].strip('"'))
            if not page["IsTruncated"]:
                return
            query["ContinuationToken"] = page["NextContinuationToken"]


class GcsPath(FsspecPath):
    _is_compressed = False

    def _stat(self) -> FileResponse:
        if not self._key:
            raise FileNotFoundError
        item = self._call(self._fs._call, "GET", "b/{}/o/{}", self._bucket, self._key, json_out=True)
        self._is_compressed = _gcs_size(item) is None
        return FileResponse(_gcs_size(item), str(item["generation"]))

    def _get(self, start: int, end: int) -> FileResponse:
        from gcsfs.retry import HttpError

        # A compressed object is asked for whole, since a part of it cannot be decompressed.
        asked = {} if self._is_compressed else range_header(start, end) | {"Accept-Encoding": "identity"}
        try:
            headers, data = self._call(self._fs._call, "GET", self._fs.url(self._path), headers=asked)
        except HttpError as error:
            if error.code == 416:  # It has shrunk.
                return self._stat()
            raise
        size = _whole_size(headers.get("Content-Range"), data)
        return _checked(FileResponse(size, headers.get("X-Goog-Generation") or self._stat().version), start, end, data)

    def _files(self, prefix: str) -> Iterator[ListedFile]:
        query = {"prefix": self._folder + prefix, "fields": "nextPageToken,items(name,size,generation,contentEncoding)"}
        while True:
            page = self._fs.call("GET", "b/{}/o", self._bucket, json_out=True, **query)
            for item in page.get("items", []):
                yield ListedFile(item["name"].removeprefix(self._folder), _gcs_size(item), str(item["generation"]))
            if "nextPageToken" not in page:
                return
            query["pageToken"] = page["nextPageToken"]


def bucket_path(address: str, options: Options) -> FsspecPath:
    scheme = scheme_of(address)
    if scheme == "memory":
        raise UsageError("memory:// cannot be an input: several processes read, and each has a memory of its own")
    kind = S3Path if scheme in S3_SCHEMES else GcsPath if scheme in GCS_SCHEMES else FsspecPath
    with _diagnosing():
        return kind(*filesystem(address, options), options)


@cache
def _breaker_of(fs: Any, bucket: str) -> CircuitBreaker:
    return CircuitBreaker()


def _checked(stat: FileResponse, start: int, end: int, data: bytes) -> FileResponse:
    """A response that holds `data`, which must be the range that was asked for or else the whole file."""
    if len(data) == stat.size:
        start = 0
    elif stat.size is None or len(data) != max(min(end, stat.size) - start, 0):
        raise interrupted(f"The storage sent {len(data)} bytes in place of {end - start}")
    return FileResponse(stat.size, stat.version, start, BytesIO(data))


def _whole_size(content_range: str | None, data: bytes) -> int:
    return int(content_range.rpartition("/")[2]) if content_range else len(data)


async def _read_body(body: Any) -> bytes:
    async with body:
        return bytes(await body.read())


def _any_version(info: dict[str, Any]) -> str | None:
    if tag := next((info[key] for key in _TAG_KEYS if info.get(key)), None):
        return str(tag).strip('"')
    if moment := next((info[key] for key in _TIME_KEYS if info.get(key)), None):
        return f"{info['size']}-{moment.timestamp() if isinstance(moment, datetime) else moment}"
    return None


def _gcs_size(item: dict[str, Any]) -> int | None:
    """GCS serves a compressed object whole and decompressed, and knows only its stored size."""
    return None if item.get("contentEncoding") == "gzip" else int(item["size"])


@contextmanager
def _diagnosing() -> Iterator[None]:
    """Turn the errors of s3fs and gcsfs into diagnostics. Most can be told apart only by their text."""
    try:
        yield
    except UsageError:
        raise
    except Exception as error:
        if "InvalidObjectState" in str(error.__cause__):
            hint = "Restore it, then run again with --retry-failed."
            raise ExtractionError(Code.SOURCE_UNREADABLE, "The object is archived, as in Glacier", hint) from None
        if isinstance(error, ValueError) and "requester pays" in str(error):
            raise failure(Code.SOURCE_PERMISSION_DENIED, "The bucket's requester pays") from None
        lacks_credentials = "Credentials" in type(error).__name__ or type(error).__name__ == "RefreshError"
        if lacks_credentials or getattr(error, "code", None) == 401 or str(error).startswith("Forbidden"):
            raise failure(Code.SOURCE_PERMISSION_DENIED, "The credentials are missing, or were refused") from None
        raise diagnosed(error) from None
