"""A process's one pool of HTTP connections, on fsspec's event loop, with each host's limits and pauses."""

import asyncio
import atexit
import os
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from email.utils import mktime_tz, parsedate_tz
from functools import cache, lru_cache, partial
from urllib.parse import unquote, urljoin

import aiohttp
from fsspec.asyn import get_loop, sync
from yarl import URL

from pagebeam.records.diagnostics import Code
from pagebeam.records.options import Options
from pagebeam.sources.addresses import absolute, is_web
from pagebeam.sources.circuit_breaker import CircuitBreaker
from pagebeam.sources.failures import HostGivenUp, failure, interrupted
from pagebeam.sources.proxies import proxy_for
from pagebeam.sources.redirects import CachingResolver, check_redirect
from pagebeam.sources.retries import timed
from pagebeam.sources.secrets import resolved
from pagebeam.version import __version__

MAX_REDIRECTS = 10
REDIRECTS = (301, 302, 303, 307, 308)
BUSY = (429, 503)
MAX_HEADER_BYTES = 256 << 10  # What browsers accept.
PING_SECONDS = 30.0
MAX_HOSTS = 4096  # Whose state is kept. The least recently used are forgotten first.
LOOKUP_THREADS = 256


class Host:
    """One origin's share of the connections, and how it has been answering."""

    def __init__(self, session: aiohttp.ClientSession, origin: str) -> None:
        self.proxy = proxy_for(origin)
        self._session = session
        self._origin = origin
        self._breaker = CircuitBreaker()
        self._slots: dict[int, asyncio.Semaphore] = {}  # For each value of host_connections that callers use.
        self._paused_until = 0.0
        self._open_responses = 0

    @asynccontextmanager
    async def request(
        self, method: str, url: URL, headers: dict[str, str], options: Options
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        slots = self._slots.setdefault(options.host_connections, asyncio.Semaphore(options.host_connections))
        async with AsyncExitStack() as held:

            async def send_in_turn() -> aiohttp.ClientResponse:
                await held.enter_async_context(slots)
                await self._honour_retry_after(options)
                return await held.enter_async_context(await self._send(method, url, headers, options.request_timeout))

            response = await self._breaker.call(send_in_turn, partial(self._ping, options))
            if response.status in BUSY and (seconds := _retry_after(response)) > 0:
                self._paused_until = time.monotonic() + seconds
            self._open_responses += 1
            try:
                yield response
            finally:
                self._open_responses -= 1

    async def _send(self, method: str, url: URL, headers: dict[str, str], seconds: float) -> aiohttp.ClientResponse:
        send = partial(self._session.request, method, url, headers=headers, proxy=self.proxy, allow_redirects=False)
        return await timed(send, seconds)

    async def _ping(self, options: Options) -> None:
        """Any answer shows that the host is alive, as does a body that is still arriving."""
        if not self._open_responses:
            (await self._send("HEAD", URL(self._origin), {}, min(options.request_timeout, PING_SECONDS))).close()

    async def _honour_retry_after(self, options: Options) -> None:
        """Wait for as long as the host has asked to be left alone."""
        while (wait := self._paused_until - time.monotonic()) > 0:
            if wait > options.request_timeout:
                raise interrupted(f"The server asks for a pause of {wait:.0f} s", HostGivenUp)
            await asyncio.sleep(wait)


class Client:
    """Lives on the event loop: make and use it only in coroutines."""

    def __init__(self) -> None:
        # Names are looked up in the loop's threads. With its usual handful, a few slow names would hold back the rest.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(LOOKUP_THREADS))
        self._resolver = CachingResolver()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self._resolver, use_dns_cache=False, limit=0),
            headers={"User-Agent": f"Pagebeam/{__version__}", "Accept-Encoding": "identity"},
            timeout=aiohttp.ClientTimeout(),
            read_bufsize=1 << 20,
            cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),  # As browsers: from any host, and unquoted.
            max_line_size=MAX_HEADER_BYTES,
            max_field_size=MAX_HEADER_BYTES,
        )
        self._host = lru_cache(MAX_HOSTS)(partial(Host, self._session))

    @asynccontextmanager
    async def request(
        self, method: str, address: str, headers: dict[str, str], options: Options
    ) -> AsyncIterator[tuple[aiohttp.ClientResponse, asyncio.Timeout]]:
        """The response at the end of any redirects, and the deadline by which its body must be read."""
        url = _exact_url(address)
        for _ in range(MAX_REDIRECTS + 1):
            host = self._host(_origin(url))
            async with (
                host.request(method, url, _headers_for(url, options) | headers, options) as response,
                asyncio.timeout(options.request_timeout) as deadline,
            ):
                if response.status not in REDIRECTS or "Location" not in response.headers:
                    yield response, deadline
                    return
                address = urljoin(address, response.headers["Location"])
                target = _exact_url(address) if is_web(address) else URL(address)
                await check_redirect(url, target, self._resolver, proxied=host.proxy is not None)
            url = target
        raise failure(Code.SOURCE_UNREADABLE, f"The server redirects more than {MAX_REDIRECTS} times")

    async def close(self) -> None:
        await self._session.close()


def shared_client() -> Client:
    return _client_of(os.getpid())  # A fork must not use its parent's connections.


@cache
def _client_of(pid: int) -> Client:
    client = Client()
    atexit.register(lambda: os.getpid() == pid and sync(get_loop(), client.close))
    return client


def _exact_url(address: str) -> URL:
    """A signature covers a URL's exact bytes, so nothing but the host's name is encoded again."""
    url = URL(absolute(address), encoded=True)
    return url.with_host(unquote(url.raw_host or ""))


def _origin(url: URL) -> str:
    return f"{url.scheme}://{url.host_subcomponent}:{url.port}"


def _headers_for(url: URL, options: Options) -> dict[str, str]:
    for origin, headers in options.http_headers.items():
        if _origin(_exact_url(origin if is_web(origin) else f"https://{origin}")) == _origin(url):
            return dict(resolved(headers))
    return {}


def _retry_after(response: aiohttp.ClientResponse) -> float:
    text = response.headers.get("Retry-After", "").strip()
    if text.isdecimal():
        return float(text)
    return mktime_tz(date) - time.time() if (date := parsedate_tz(text)) else 0
