import base64
import socket
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagebeam.inputs.reader import prefetching, read_bytes
from pagebeam.pool.pool import shared_pool
from pagebeam.records.diagnostics import Code, ExtractionError
from pagebeam.records.options import Options
from pagebeam.sources.probe import probe
from pagebeam.sources.source import source_at
from tests.servers.web import Fault, WebServer
from tests.sources.reading import MB, error_of, noise, opened

LARGE = noise(9 * MB + 123)
MEDIUM = LARGE[: 2 * MB + 77]
SMALL = LARGE[:30_000]


def asked(server):
    return [(request.method, request.headers.get("Range")) for request in server.log]


def test_a_probe_then_the_tail_then_blocks_on_demand(web):
    with opened(web.put("a.pdf", LARGE[: 8 * MB])) as reader:
        assert reader.read(MB + 20_000, 10) == LARGE[MB + 20_000 :][:10]
        assert reader.read(MB, 100_000) == LARGE[MB:][:100_000]
        assert reader.read(8 * MB - 5, 100) == LARGE[8 * MB - 5 : 8 * MB]
        assert (reader.path, reader.warnings, reader.fetched) == (None, [], web.sent)
    kb = [(8176, 8192), (1040, 1072), (1024, 1040), (1072, 1152)]
    assert asked(web) == [("HEAD", None), *(("GET", f"bytes={start << 10}-{(end << 10) - 1}") for start, end in kb)]
    assert web.connections == 1
    assert web.log[0].headers["User-Agent"].startswith("Pagebeam/")


@pytest.mark.parametrize("status", [403, 405])
def test_a_refused_head_becomes_a_get_of_one_byte(web, status):
    web.head_status = status
    with opened(web.put("a.pdf", LARGE)) as reader:
        assert reader.source.size == len(LARGE)
    assert asked(web)[:2] == [("HEAD", None), ("GET", "bytes=0-0")]
    assert web.sent < 40_000


def test_a_known_size_and_version_skip_the_probe(web):
    source = probe(source_at(web.put("a.pdf", LARGE)), Options())
    with opened(source) as reader:
        assert reader.source == source
    assert [method for method, _ in asked(web)] == ["HEAD", "GET"]


@pytest.mark.parametrize("data", [SMALL, b"x"])
def test_a_small_file_takes_one_request(web, data):
    with opened(web.put("a.pdf", data), whole=True) as reader:
        assert (Path(reader.path).read_bytes(), reader.warnings, len(web.log)) == (data, [], 1)


@pytest.mark.parametrize("whole", [False, True])
def test_an_empty_file(web, whole):
    with opened(web.put("a.pdf", b""), whole=whole) as reader:
        assert (reader.source.size, reader.read(0, 10), reader.warnings) == (0, b"", [])


def test_readers_of_a_whole_file_read_ahead_and_share_what_they_fetch(web):
    with opened(web.put("a.pdf", LARGE), whole=True) as first, opened(first.source, whole=True) as second:
        for index, offset in enumerate(range(0, len(LARGE), 100_000)):
            assert (first, second)[index % 2].read(offset, 100_000) == LARGE[offset : offset + 100_000]
    assert web.sent == len(LARGE)
    assert len(web.log) <= 5


def test_any_reads_give_the_files_bytes_and_none_is_fetched_twice(web):
    @given(st.lists(st.tuples(st.integers(0, len(MEDIUM) + 9), st.integers(0, 300_000)), max_size=8), st.booleans())
    def check(reads, whole):
        web.log.clear()
        with opened(web.put(f"{time.monotonic_ns()}.pdf", MEDIUM), whole=whole) as reader:
            for offset, length in reads:
                assert reader.read(offset, length) == MEDIUM[offset : offset + length]
            reader.download()
            assert Path(reader.path).read_bytes() == MEDIUM
        assert web.sent == len(MEDIUM)

    check()


UNRANGED = [
    ("ranges", False, Code.REMOTE_NO_RANGE_SUPPORT),
    ("content_length", False, Code.REMOTE_NO_CONTENT_LENGTH),
    ("gzip", True, Code.REMOTE_NO_RANGE_SUPPORT),
    ("range_shift", 7, Code.REMOTE_NO_RANGE_SUPPORT),
    ("validator", None, Code.REMOTE_NO_RANGE_SUPPORT),
]


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(("setting", "value", "code"), UNRANGED)
def test_without_usable_ranges_the_machine_downloads_once(web, setting, value, code, whole):
    setattr(web, setting, value)
    with opened(web.put("a.pdf", MEDIUM), whole=whole) as first, opened(first.source) as second:
        assert [warning.code for warning in first.warnings] == [code]
        assert second.read(0, len(MEDIUM)) == Path(first.path).read_bytes() == MEDIUM
    assert [request.status for request in web.log if request.method == "GET"].count(200) == 1
    assert probe(source_at(first.source.address), Options()) == first.source


@pytest.mark.parametrize(("setting", "value"), [("ranges", True), *(case[:2] for case in UNRANGED)])
def test_a_download_has_a_size_limit(web, setting, value):
    setattr(web, setting, value)
    assert error_of(web.put("a.pdf", bytes(3 * MB)), max_download_mb=2).code is Code.LIMIT_EXCEEDED


@pytest.mark.parametrize("validator", ["ETag", "Last-Modified"])
@pytest.mark.parametrize("replacement", [LARGE[::-1], SMALL], ids=["as long", "shorter"])
def test_two_versions_are_never_mixed(web, validator, replacement):
    web.validator = validator
    with opened(web.put("a.pdf", LARGE)) as reader:
        url = web.put("a.pdf", replacement)
        with pytest.raises(ExtractionError, match="SOURCE_CHANGED"):
            reader.read(MB, 10)
        assert error_of(reader.source).code is Code.SOURCE_CHANGED
    assert read_bytes(url, Options()) == replacement


@pytest.mark.parametrize("fault", [Fault(429), Fault(500), Fault(503), Fault(drop=True), Fault(stall=2)], ids=str)
def test_a_passing_fault_is_tried_again(web, fault):
    with opened(web.put("a.pdf", LARGE), request_timeout=0.5) as reader:
        web.faults.append(fault)
        assert reader.read(MB, 50_000) == LARGE[MB:][:50_000]
    assert len(web.log) == 4


def test_retries_back_off_and_end(web):
    web.faults.extend([Fault(503)] * 9)
    error = error_of(web.put("a.pdf", SMALL), retries=2)
    assert (error.code, error.message) == (Code.REMOTE_FETCH_INTERRUPTED, "The server answered 503 Service Unavailable")
    first, second, third = (request.time for request in web.log)
    assert second - first >= 0.25 and third - second >= 0.5


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(web, as_date):
    web.faults.append(Fault(429, {"Retry-After": formatdate(time.time() + 2, usegmt=True) if as_date else "1"}))
    start = time.monotonic()
    assert read_bytes(web.put("a.pdf", SMALL), Options()) == SMALL
    assert web.log[1].time - start >= 0.95


def test_a_host_that_asks_for_a_long_pause_is_left_alone(web):
    web.faults.append(Fault(429, {"Retry-After": "3600"}))
    for name in ("a.pdf", "b.pdf"):
        assert "pause of 3" in error_of(web.put(name, SMALL)).message
    assert len(web.log) == 1


def test_a_slow_download_outlasts_a_request_but_not_its_own_deadline(web):
    web.ranges, web.trickle = False, 0.1
    url = web.put("a.pdf", LARGE[: MB // 2])
    assert read_bytes(url, Options(request_timeout=0.5)) == LARGE[: MB // 2]
    assert error_of(url, whole=True, download_timeout=0.3).message == "The download took over 0.3 s"
    assert len(web.log) == 2


@pytest.mark.parametrize(
    ("status", "code"),
    [
        (401, Code.SOURCE_PERMISSION_DENIED),
        (403, Code.SOURCE_PERMISSION_DENIED),
        (404, Code.SOURCE_NOT_FOUND),
        (410, Code.SOURCE_NOT_FOUND),
    ],
)
def test_a_lasting_refusal_has_a_code_and_a_hint(web, status, code):
    web.faults.extend([Fault(status)] * 2)
    error = error_of(web.put("a.pdf", SMALL))
    assert error.code is code and str(status) in error.message and error.hint


def test_an_untrusted_certificate(secure_web):
    error = error_of(secure_web.put("a.pdf", SMALL))
    assert error.code is Code.REMOTE_TLS_FAILED and "SSL_CERT_FILE" in error.hint


def test_a_name_that_does_not_resolve(monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    error = error_of("https://reports.invalid/a.pdf")
    assert error.code is Code.REMOTE_DNS_FAILED and error.hint


def test_a_header_goes_only_to_its_origin(web, monkeypatch):
    monkeypatch.setenv("API_KEY", "hunter2\n")
    with WebServer() as other:
        web.required = {"X-Api-Key": "hunter2"}
        web.redirects = {"/a.pdf": "/moved.pdf", "/moved.pdf": other.put("b.pdf", LARGE)}
        url = web.origin.replace("//", "//ann:pass%40word@") + "/a.pdf"
        with opened(url, http_headers={f"{web.origin}/": {"X-Api-Key": "${API_KEY}"}}) as reader:
            assert reader.read(MB, 10) == LARGE[MB:][:10]
    basic = "Basic " + base64.b64encode(b"ann:pass@word").decode()
    assert [request.headers["Authorization"] for request in web.log] == [basic] * 2  # Followed only once.
    assert len(other.log) == 3
    assert not any({"X-Api-Key", "Authorization"} & request.headers.keys() for request in other.log)


def test_an_unset_variable_is_named(web):
    error = error_of(web.put("a.pdf", SMALL), http_headers={web.origin: {"X-Api-Key": "${NO_SUCH_KEY}"}})
    assert "NO_SUCH_KEY" in error.message and not web.log


def test_an_expired_redirect_is_followed_afresh(web):
    web.redirects["/a.pdf"] = web.put("first", LARGE)
    with opened(f"{web.origin}/a.pdf") as reader:
        del web.files["/first"]
        web.redirects["/a.pdf"] = web.put("second", LARGE)
        assert reader.read(MB, 10) == LARGE[MB:][:10]


def test_a_redirect_loop_ends(web):
    web.redirects["/a.pdf"] = "/a.pdf"
    assert "redirects more than" in error_of(f"{web.origin}/a.pdf").message


@pytest.mark.parametrize("redirected", [False, True])
def test_a_signed_url_is_sent_byte_for_byte(web, redirected):
    target = "/x%2fy/%7Ea::b[1].pdf?X-Amz-Credential=AK%2F2030%2fs3&X-Amz-Signature=a%2Bb+c%3D&empty="
    web.put("x/y/~a::b[1].pdf", LARGE)
    web.redirects["/a.pdf"] = web.origin + target
    with opened(web.origin + ("/a.pdf" if redirected else target)):
        assert [request.target for request in web.log[-2:]] == [target] * 2


@pytest.mark.parametrize("fault", [Fault(403), Fault(drop=True), Fault(200, {"Bad Name": "x"})], ids=str)
def test_errors_hold_no_secret(web, fault):
    web.faults.append(fault)
    url = web.put("a.pdf", SMALL).replace("//", "//ann:hunter2@") + "?X-Amz-Signature=hunter2&token=hunter2"
    assert "hunter2" not in repr(error_of(url, whole=True, retries=0))


def test_prefetching_overlaps_requests_on_a_capped_number_of_connections(web):
    web.latency = 0.05
    sources = [source_at(web.put(f"{index}.pdf", SMALL + bytes([index]))) for index in range(12)]
    sources.insert(5, source_at(f"{web.origin}/absent.pdf"))
    with prefetching(sources, Options(host_connections=3), whole=True):
        assert error_of(sources.pop(5)).code is Code.SOURCE_NOT_FOUND
        for index, source in enumerate(sources):
            assert read_bytes(source.address, Options()) == SMALL + bytes([index])
    assert (len(web.log), web.connections) == (13, 3)


WEAK = [{"ETag": 'W/"same"'}, {"Last-Modified": formatdate(time.time() + 3600, usegmt=True)}]


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("headers", WEAK, ids=["weak ETag", "modified just now"])
def test_a_weak_validator_never_joins_ranges(web, headers, listed):
    web.validator, web.headers = None, headers
    source = source_at(web.put("a.pdf", LARGE))
    with opened(probe(source, Options()) if listed else source) as reader:
        web.put("a.pdf", LARGE[::-1])
        with opened(source) as later:
            assert later.read(MB, 10) == LARGE[::-1][MB:][:10]
        assert reader.read(0, len(LARGE)) == LARGE
        assert [warning.code for warning in reader.warnings] == [Code.REMOTE_NO_RANGE_SUPPORT]
        for path in (reader.path, f"{reader.path}.map"):  # As on another machine.
            Path(path).unlink()
    assert error_of(reader.source).code is Code.SOURCE_CHANGED


@pytest.mark.parametrize("head_status", [None, 403])
def test_a_weak_etag_is_the_version_that_older_ledgers_hold_and_takes_no_download_to_check(web, head_status):
    web.headers, web.head_status = {"ETag": 'W/"tag"'}, head_status
    source = source_at(web.put("a.pdf", LARGE))
    assert probe(source, Options()).version == "tag" and web.sent <= 1
    with opened(source) as reader:
        assert reader.source.version == "tag"


def test_a_cookie_goes_back_as_it_came(web):
    web.faults.append(Fault(302, {"Set-Cookie": "gate=a/b+c==; Path=/", "Location": "/a.pdf"}))
    web.required = {"Cookie": "gate=a/b+c=="}
    assert read_bytes(web.put("a.pdf", SMALL), Options()) == SMALL
    web.faults.append(Fault(headers={"Set-Cookie": "gate=; Path=/; Max-Age=0"}))
    read_bytes(web.put("b.pdf", SMALL), Options())


def test_a_long_header(web):
    web.headers = {"Content-Security-Policy": "x" * 60_000}
    assert read_bytes(web.put("a.pdf", SMALL), Options(retries=0)) == SMALL


@pytest.mark.parametrize(
    ("no_proxy", "proxied"),
    [("", True), ("127.0.0.1:1", True), ("127.0.0.1:{port}", False), ("a.test, 127.0.0.0/8", False), ("*", False)],
)
@pytest.mark.parametrize("scheme", ["http://", ""])
def test_proxies(web, monkeypatch, scheme, no_proxy, proxied):
    with WebServer() as proxy:
        proxy.put("a.pdf", b"proxied")
        monkeypatch.setenv("http_proxy", f"{scheme}127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", no_proxy.format(port=web.server_port))
        # In a new child, as a process remembers each host's proxy, and an earlier server may have had this port.
        fetched = shared_pool().call(read_bytes, web.put("a.pdf", b"direct"), Options(retries=0))
        assert fetched == (b"proxied" if proxied else b"direct")
