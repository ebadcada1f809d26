"""Which redirects are followed: a web host must not steer a worker into its own network."""

import ipaddress
import socket
import time

from aiohttp.abc import ResolveResult
from aiohttp.resolver import ThreadedResolver
from yarl import URL

from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.sources.addresses import WEB_SCHEMES
from pagebeam.sources.failures import failure

NAME_SECONDS = 60


class CachingResolver(ThreadedResolver):
    """Keeps each answer for a minute. A name that passed as a public redirect target may not turn private later."""

    def __init__(self) -> None:
        super().__init__()
        self.judged_public: set[str] = set()
        self._answers: dict[str, tuple[float, list[ResolveResult]]] = {}  # The first to expire comes first.

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        while self._answers and self._answers[oldest := next(iter(self._answers))][0] < time.monotonic():
            del self._answers[oldest]
        host = host.rstrip(".")
        if host not in self._answers:
            found = await super().resolve(host, 0, socket.AF_UNSPEC)
            if host in self.judged_public and not all(_is_public(answer["host"]) for answer in found):
                raise _leads_inside(host)
            self._answers[host] = time.monotonic() + NAME_SECONDS, found
        return [{**answer, "port": port} for answer in self._answers[host][1]]

    async def addresses(self, url: URL, *, proxied: bool) -> list[str]:
        """A URL's IP addresses. There are none if only its proxy can resolve its name."""
        try:
            return [answer["host"] for answer in await self.resolve(url.raw_host or "")]
        except socket.gaierror:
            if proxied:
                return []
            raise


async def check_redirect(origin: URL, target: URL, resolver: CachingResolver, *, proxied: bool = False) -> None:
    """Raise REMOTE_REDIRECT_REFUSED unless a redirect from `origin` to `target` may be followed."""
    if target.scheme not in WEB_SCHEMES:
        raise failure(Code.REMOTE_REDIRECT_REFUSED, f"The server redirects to a {target.scheme}: address")
    host = (target.raw_host or "").rstrip(".")
    if target.raw_host == origin.raw_host:
        return
    if all(map(_is_public, await resolver.addresses(target, proxied=proxied))):
        resolver.judged_public.add(host)
        return
    sources = await resolver.addresses(origin, proxied=proxied)
    if not sources or any(map(_is_public, sources)):
        raise _leads_inside(host)


def _leads_inside(host: str) -> ExtractionError:
    message = f"A public host redirects to {host}, which is a private, loopback or link-local address"
    return failure(Code.REMOTE_REDIRECT_REFUSED, message)


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped.is_global
    return address.is_global
