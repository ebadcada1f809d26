"""A file behind an HTTP(S) address. Each response is checked against what was asked for."""

import asyncio
import hashlib
import re
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from tempfile import SpooledTemporaryFile
from typing import TypeVar

from aiohttp import ClientResponse
from fsspec.asyn import get_loop, sync
from yarl import URL

from pagebeam.records.diagnostics import Code, Diagnostic, ExtractionError, Severity
from pagebeam.records.options import Options
from pagebeam.sources.client import shared_client
from pagebeam.sources.failures import check_download_size, download_timed_out, failure, interrupted
from pagebeam.sources.remote_file import FileResponse, range_header
from pagebeam.sources.retries import diagnosed, retried

T = TypeVar("T")

IN_MEMORY_BYTES = 4 << 20
HEAD_REFUSALS = (400, 403, 404, 405, 501)  # A signed URL is signed for GET, and some routers know no other method.
_CONTENT_RANGE = re.compile(r"bytes[ =](\d+)-(\d+)/(\d+)")


class WebFile:
    """A RemoteFile that remembers its redirect's target, and downloads the whole file if ranges cannot be used."""

    needs_probe = False

    def __init__(self, address: str, options: Options) -> None:
        self._address = address
        self._target = address  # Where it last redirected to.
        self._options = options

    def probe(self) -> FileResponse:
        return self._run(self._head) or self.fetch(0, 1)

    def fetch(self, start: int, end: int) -> FileResponse:
        return self._run(lambda: self._get_range(start, end)) or self._run(self._get_whole)

    def _run(self, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request on the event loop, and again while it fails for a temporary reason."""

        async def diagnosing() -> T:
            try:
                return await request()
            except Exception as error:
                raise diagnosed(error) from None

        def attempt() -> T:
            try:
                result: T = sync(get_loop(), diagnosing)
            except ExtractionError:
                if self._target == self._address:
                    raise
                self._target = self._address  # A redirect's target is often signed for a short time.
                return attempt()
            return result

        return retried(attempt, self._options)

    def _remember_target(self, response: ClientResponse) -> None:
        """A response's URL has lost its user and password, so it is kept only after a redirect."""
        if response.url != URL(self._target, encoded=True).with_user(None):
            self._target = str(response.url)

    async def _head(self) -> FileResponse | None:
        async with shared_client().request("HEAD", self._target, {}, self._options) as (response, _):
            if response.status in HEAD_REFUSALS:
                return None
            _check_status(response)
            size = _plain_length(response)
            if not size:  # Many servers say 0 where they have not worked it out.
                return None
            self._remember_target(response)
            return FileResponse(size, _version(response, size), checksum="" if _is_weak(response) else None)

    async def _get_range(self, start: int, end: int) -> FileResponse | None:
        """The range, or the whole file if the server sends that. None if it sends a part that cannot be used."""
        headers = range_header(start, end)
        async with shared_client().request("GET", self._target, headers, self._options) as (response, deadline):
            if response.status == 416:
                return None
            _check_status(response)
            if response.status == 200:
                return await self._download(response, deadline)
            content_range = _CONTENT_RANGE.fullmatch(response.headers.get("Content-Range", ""))
            if content_range is None or _is_encoded(response):
                return None
            first, last, size = map(int, content_range.groups())
            end = min(end, size)
            if (first, last + 1) != (start, end):
                return None
            # Only parts with a strong validator may be joined (RFC 9110, 15.3.7.3). A probe's one byte is never kept.
            if end - start < size and (_version(response, size) is None or (_is_weak(response) and end > 1)):
                return None
            result = await self._receive(response, start, end - start, size)
            self._remember_target(response)
            return result

    async def _get_whole(self) -> FileResponse:
        async with shared_client().request("GET", self._target, {}, self._options) as (response, deadline):
            _check_status(response)
            if response.status != 200:
                raise interrupted("The server sent a part of the file when asked for all of it")
            return await self._download(response, deadline)

    async def _download(self, response: ClientResponse, deadline: asyncio.Timeout) -> FileResponse:
        length = _plain_length(response)
        check_download_size(length or 0, self._options)
        deadline.reschedule(asyncio.get_running_loop().time() + self._options.download_timeout)
        try:
            result = await self._receive(response, 0, length, length)
        except asyncio.CancelledError:  # The deadline has passed.
            raise download_timed_out(self._options) from None
        result.warning = _download_warning(response) if result.size else None
        return result

    async def _receive(
        self, response: ClientResponse, start: int, length: int | None, size: int | None
    ) -> FileResponse:
        """Read a body of `length` bytes from a file of `size` bytes; a whole file may tell neither."""
        with ExitStack() as unfinished:
            body = unfinished.enter_context(SpooledTemporaryFile(IN_MEMORY_BYTES))
            while chunk := await self._next_chunk(response):
                body.write(chunk)
                if length is None:
                    check_download_size(body.tell(), self._options)
                elif body.tell() > length:
                    break
            if length not in (None, body.tell()):
                raise interrupted(f"The server sent {body.tell()} bytes in place of {length}")
            size = size or body.tell()
            version, checksum = _version(response, size), None
            if version is None:
                version = f"sha256-{_sha256(body)}"
            elif _is_weak(response):
                checksum = _sha256(body) if body.tell() == size else ""
            body.seek(0)
            unfinished.pop_all()
        return FileResponse(size, version, start, body, checksum=checksum)

    async def _next_chunk(self, response: ClientResponse) -> bytes:
        # Python 3.11's `wait_for` swallows a cancellation that comes with the data, and with it the whole deadline.
        async with asyncio.timeout(self._options.request_timeout):
            return await response.content.readany()


def _check_status(response: ClientResponse) -> None:
    status = response.status
    message = f"The server answered {status} {responses.get(status, '')}".strip()
    if status in (401, 403, 407):
        raise failure(Code.SOURCE_PERMISSION_DENIED, message)
    if status in (404, 410):
        raise failure(Code.SOURCE_NOT_FOUND, message)
    if status in (202, 408, 429) or status >= 500:
        raise interrupted(message)
    if status not in (200, 206):
        raise failure(Code.SOURCE_UNREADABLE, message)


def _is_encoded(response: ClientResponse) -> bool:
    """Whether the body is compressed. Uploaders also put character sets and the like in this header."""
    return response.headers.get("Content-Encoding", "").lower() in ("gzip", "deflate", "br", "zstd")


def _plain_length(response: ClientResponse) -> int | None:
    return None if _is_encoded(response) else response.content_length


def _version(response: ClientResponse, size: int) -> str | None:
    if tag := response.headers.get("ETag", "").removeprefix("W/").strip('"').removesuffix("-gzip"):
        return tag.encode(errors="replace").decode()
    modified = response.headers.get("Last-Modified")
    return modified and f"{size}-{modified}".encode(errors="replace").decode()


def _is_weak(response: ClientResponse) -> bool:
    """Whether other bytes may have the same version: the ETag says so, or the file was modified this very second."""
    if tag := response.headers.get("ETag"):
        return tag.startswith("W/")
    modified, now = (parsedate_tz(response.headers.get(name, "")) for name in ("Last-Modified", "Date"))
    return modified is not None and now is not None and mktime_tz(modified) >= mktime_tz(now)


def _sha256(body: "SpooledTemporaryFile[bytes]") -> str:
    body.seek(0)
    return hashlib.file_digest(body, "sha256").hexdigest()


def _download_warning(response: ClientResponse) -> Diagnostic:
    code, reason = Code.REMOTE_NO_RANGE_SUPPORT, "serves no byte ranges that can be trusted to be of one version"
    if response.content_length is None:
        code, reason = Code.REMOTE_NO_CONTENT_LENGTH, "does not tell the file's length"
    elif _is_encoded(response):
        reason = "compresses the file"
    return Diagnostic(code, f"The server {reason}, so the file was downloaded whole", Severity.WARNING)
