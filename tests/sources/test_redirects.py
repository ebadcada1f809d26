"""The decision alone, with a stubbed resolver: nothing is sent."""

import asyncio
import socket

import pytest
from yarl import URL

from pagebeam.records.diagnostics import ExtractionError
from pagebeam.sources import redirects
from pagebeam.sources.redirects import CachingResolver, check_redirect

NAMES = {
    "public.test": ["93.184.216.34"],
    "cdn.test": ["151.101.1.1"],
    "intranet.test": ["10.1.2.3"],
    "mixed.test": ["151.101.1.1", "192.168.0.9"],
}


@pytest.fixture(autouse=True)
def names(monkeypatch):
    known = dict(NAMES)

    def getaddrinfo(host, port, *_, **__):
        if host.endswith(".test") and host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in known.get(host, [host])]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return known


def is_followed(origin, target, **how):
    async def decide():
        await check_redirect(URL(origin), URL(target), CachingResolver(), **how)

    try:
        asyncio.run(decide())
    except ExtractionError as error:
        assert error.code == "REMOTE_REDIRECT_REFUSED" and error.hint
        return False
    return True


@pytest.mark.parametrize(
    "host",
    [
        "intranet.test",
        "mixed.test",
        "127.0.0.1",
        "169.254.0.9",
        "172.16.0.1",
        "100.64.0.1",
        "0.0.0.0",
        "[::1]",
        "[fe80::1]",
        "[fd00::1]",
        "[::ffff:10.0.0.1]",
    ],
)
def test_a_public_host_may_not_lead_inside(host):
    assert not is_followed("https://public.test/a", f"http://{host}/b")
    assert is_followed("https://intranet.test/a", f"http://{host}/b")


@pytest.mark.parametrize("target", ["file:///tmp/a.pdf", "ftp://cdn.test/a.pdf", "s3://bucket/a.pdf"])
def test_only_web_schemes_are_followed(target):
    assert not is_followed("https://public.test/a", target)
    assert not is_followed("https://intranet.test/a", target)


def test_public_targets_are_followed():
    assert is_followed("https://public.test/a", "https://cdn.test/b")
    assert is_followed("https://intranet.test/a", "https://cdn.test/b")


def test_a_name_that_only_the_proxy_knows_counts_as_public():
    assert is_followed("https://unknown.test/a", "https://other.test/b", proxied=True)
    assert not is_followed("https://unknown.test/a", "http://10.0.0.1/b", proxied=True)


def test_the_connection_gets_the_address_that_was_judged(names):
    async def judge_then_connect():
        resolver = CachingResolver()
        await check_redirect(URL("https://public.test/"), URL("https://cdn.test/"), resolver)
        names["cdn.test"] = ["10.0.0.1"]
        return [(answer["host"], answer["port"]) for answer in await resolver.resolve("cdn.test", 443)]

    assert asyncio.run(judge_then_connect()) == [("151.101.1.1", 443)]


def test_an_answer_expires_however_often_it_is_used(names, monkeypatch):
    monkeypatch.setattr(redirects, "NAME_SECONDS", 0.1)

    async def use():
        resolver = CachingResolver()
        await resolver.resolve("cdn.test")
        names["cdn.test"] = ["151.101.2.2"]
        for _ in range(10):
            await asyncio.sleep(0.02)
            (answer,) = await resolver.resolve("cdn.test")
        return answer["host"]

    assert asyncio.run(use()) == "151.101.2.2"


def test_a_redirects_target_may_not_turn_private_once_its_answer_expires(names, monkeypatch):
    monkeypatch.setattr(redirects, "NAME_SECONDS", -1)

    async def judge_then_connect():
        resolver = CachingResolver()
        await check_redirect(URL("https://public.test/"), URL("https://cdn.test/"), resolver)
        names["cdn.test"] = ["10.0.0.1"]
        await resolver.resolve("cdn.test", 443)

    with pytest.raises(ExtractionError, match="REMOTE_REDIRECT_REFUSED"):
        asyncio.run(judge_then_connect())
