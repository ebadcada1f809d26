"""A local job commits by the clock, and no host holds back another."""

import threading
from contextlib import ExitStack

import pytest

from pagebeam.lake import commits
from pagebeam.pipeline import local
from pagebeam.transforms import fetch
from tests.lake.lakes import ALL_FORMATS, pdf
from tests.servers.web import WebServer


@pytest.fixture
def committed(monkeypatch):
    """The run's tally at each commit."""
    tallies, create = [], commits.create

    def noting(before, commit):
        tallies.append(commit.run.tally)
        return create(before, commit)

    monkeypatch.setattr(commits, "create", noting)
    return tallies


def test_slow_urls_are_committed_as_they_come(lake, web, committed, monkeypatch):
    monkeypatch.setattr(local, "SLICE_SECONDS", 0.0)
    urls = [web.put(f"{number}.pdf", pdf(str(number))) for number in range(4)]
    web.latency = 0.05
    assert lake.run(inputs=urls, host_connections=1).ok == 4
    assert [tally.added for tally in committed] == [1, 2, 3, 4]
    assert sorted(request.target for request in web.log) == [f"/{number}.pdf" for number in range(4)]


def test_a_slice_may_end_among_the_documents_of_one_shard(lake, committed, monkeypatch):
    lake.fill(a="1", b="2", c="3", d="4")
    lake.run(formats=ALL_FORMATS)
    monkeypatch.setattr(local, "SLICE_SECONDS", 0.0)
    lake.put("a.pdf", "5", pages=3)
    lake.fill(b=b"", c="6")
    tally = lake.run(window_pages=1)
    assert (len(committed), tally.replaced, tally.stale) == (4, 2, 1)
    assert lake.holds() == {"a": "5", "b": "2", "c": "6", "d": "4"}


def test_good_urls_are_committed_while_a_dead_host_keeps_others_waiting(lake, web, committed, monkeypatch):
    monkeypatch.setattr(fetch, "PATIENCE_SECONDS", 1.0)
    with WebServer() as dead:
        dead.hanging = {"/", *(f"/{number}.pdf" for number in range(8))}
        urls = [server.put(f"{number}.pdf", pdf("1")) for number in range(8) for server in (dead, web)]
        tally = lake.run(inputs=urls, request_timeout=5, retries=0)
    assert (committed[0].ok, committed[0].failed) == (8, 0)
    assert (tally.ok, tally.faults["REMOTE_FETCH_INTERRUPTED"].documents) == (8, 8)


@pytest.mark.parametrize("runs_before", [0, 1])
def test_all_hosts_are_asked_at_once(lake, runs_before):
    """No server answers until each has all its requests, so a job that took them in turn would never end."""

    class Gate(list):
        def append(self, request):
            all_asking.wait(timeout=30)

    all_asking = threading.Barrier(12 * 4)
    with ExitStack() as stack:
        servers = [stack.enter_context(WebServer()) for _ in range(12)]
        urls = [server.put(f"{number}.pdf", pdf("1")) for server in servers for number in range(4)]
        for _ in range(runs_before):
            lake.run(inputs=urls)
        for server in servers:
            server.log = Gate()
        tally = lake.run(inputs=urls, retries=0)
    assert (tally.ok + tally.unchanged, all_asking.broken) == (48, False)
