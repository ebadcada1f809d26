"""What one host's trouble costs its own documents, and those of other hosts."""

import asyncio
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from pagebeam.inputs.reader import read_bytes
from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources import circuit_breaker
from pagebeam.sources.failures import HostGivenUp, Unanswered, interrupted
from tests.servers.web import WebServer

QUICK = Options(request_timeout=0.3)


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    monkeypatch.setattr(circuit_breaker, "SILENT_SECONDS", 0.2)


def outcomes(urls, options=QUICK):
    def outcome(url):
        try:
            return read_bytes(url, options)
        except ExtractionError as error:
            return error

    with ThreadPoolExecutor(len(urls)) as threads:
        return list(threads.map(outcome, urls))


def test_a_silent_host_is_given_up_and_later_tried_again(web, monkeypatch):
    monkeypatch.setattr(circuit_breaker, "PAUSE_SECONDS", 1.5)
    urls = [web.put(f"{index}.pdf", b"x") for index in range(60)]
    web.hanging = {"/", *web.files}
    for error in outcomes(urls):
        assert error.code is Code.REMOTE_FETCH_INTERRUPTED and "given up" in error.message
    assert len(web.log) < 20
    web.hanging = set()
    time.sleep(1.5)
    monkeypatch.setattr(circuit_breaker, "SILENT_SECONDS", 5)  # The others wait this long for the trial's answer.
    assert outcomes(urls) == [b"x"] * 60


def test_a_host_that_is_still_silent_gets_one_trial(web, monkeypatch):
    monkeypatch.setattr(circuit_breaker, "PAUSE_SECONDS", 1.0)
    urls = [web.put(f"{index}.pdf", b"x") for index in range(12)]
    web.hanging = {"/", *web.files}
    outcomes(urls)
    time.sleep(1.0)
    web.log.clear()
    outcomes(urls)
    assert len([request for request in web.log if request.target != "/"]) == 1


def test_a_request_that_times_out_as_its_host_is_given_up_asks_for_no_second_ping(monkeypatch):
    monkeypatch.setattr(circuit_breaker, "SILENT_SECONDS", 0)
    pinged, pings = asyncio.Event(), []

    async def silent():
        raise interrupted("The request timed out", Unanswered)

    async def silent_until_the_ping_ends():
        await pinged.wait()
        await silent()

    async def ping():
        pings.append("/")
        pinged.set()
        await silent()

    async def errors():
        breaker = circuit_breaker.CircuitBreaker()
        requests = [silent_until_the_ping_ends] + [silent] * circuit_breaker.MIN_FAILURES
        return await asyncio.gather(*(breaker.call(request, ping) for request in requests), return_exceptions=True)

    assert (type(asyncio.run(errors())[0]), pings) == (HostGivenUp, ["/"])


def test_urls_that_hang_do_not_cost_the_hosts_other_urls(web):
    hanging = [web.put(f"{index}.pdf", b"x") for index in range(12)]
    web.hanging = set(web.files)
    errors = outcomes(hanging, Options(request_timeout=0.3, retries=0))
    assert {error.message for error in errors} == {"The request timed out"}
    assert read_bytes(web.put("good.pdf", b"y"), QUICK) == b"y"


def test_a_host_that_refuses_connections_is_given_up():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        urls = [f"http://127.0.0.1:{closed.getsockname()[1]}/{index}.pdf" for index in range(8)]
        assert all("given up" in error.message for error in outcomes(urls))


@pytest.mark.parametrize(("scheme", "settings"), [("s3", {"anon": True}), ("gs", {"token": "anon", "project": "p"})])
def test_a_silent_bucket_is_given_up(web, scheme, settings):
    web.latency = 5
    options = Options(request_timeout=0.3, storage_options={scheme: {"endpoint_url": web.origin, **settings}})
    errors = outcomes([f"{scheme}://silent/{index}.pdf" for index in range(4)], options)
    assert all("given up" in error.message for error in errors)
    assert len(web.log) <= 12


def test_the_connection_limit_is_each_requests_own(web):
    web.gate = threading.Barrier(9, timeout=5)
    with ThreadPoolExecutor() as threads:
        first = threads.submit(read_bytes, web.put("first.pdf", b"x"), Options(host_connections=1, retries=0))
        while not web.log:
            time.sleep(0.01)
        urls = [web.put(f"{index}.pdf", b"x") for index in range(8)]
        assert [*outcomes(urls, Options(host_connections=16, retries=0)), first.result()] == [b"x"] * 9


def test_no_limit_on_connections_spans_hosts():
    gate = threading.Barrier(120, timeout=10)  # Nobody is answered until all have asked.
    with ExitStack() as stack:
        servers = [stack.enter_context(WebServer()) for _ in range(3)]
        for server in servers:
            server.gate = gate
        urls = [server.put(f"{index}.pdf", b"x") for server in servers for index in range(40)]
        assert outcomes(urls, Options(host_connections=40, retries=0)) == [b"x"] * 120


def test_slow_names_do_not_hold_back_others(web, monkeypatch):
    gate = threading.Barrier(40, timeout=5)

    def getaddrinfo(host, *arguments, real=socket.getaddrinfo, **named):
        gate.wait()
        return real("127.0.0.1", *arguments, **named)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    urls = [web.put("a.pdf", b"x").replace("127.0.0.1", f"host{index}.test") for index in range(40)]
    assert outcomes(urls, Options(retries=0)) == [b"x"] * 40
