import gzip
import json
import sys
from pathlib import Path

import fsspec
import pytest
from fsspec.implementations.local import LocalFileSystem

from pagebeam.inputs.listing import Listing
from pagebeam.inputs.reader import read_bytes
from pagebeam.records.diagnostics import Code, ExtractionError, UsageError
from pagebeam.records.options import Options
from pagebeam.sources.probe import probe
from pagebeam.sources.source import source_at
from pagebeam.sources.storage import filesystem
from tests.servers.fixtures import Bucket
from tests.servers.web import Fault, WebServer
from tests.sources.reading import MB, error_of, noise, opened

DATA = noise(MB + 200_001)
NAMES = ["a b.pdf", "résumé.PDF", "x[1].pdf", "no#1.pdf", "why?.pdf", "a::b.pdf", "50%20.pdf", "sub [2]/deep/c+d.pdf"]


@pytest.fixture(params=["s3", "gcs", "other"])
def store(request, tmp_path):
    if request.param == "other":
        return Bucket(f"local://{tmp_path}", {"local": {"auto_mkdir": True}})
    return request.getfixturevalue(request.param)


def paths(store, pattern):
    return sorted(source.path for source in Listing(f"{store.uri}/{pattern}", store.options))


def test_listed_files_are_read_at_the_listed_version(store):
    for name in [*NAMES, "notes.txt"]:
        store.put(f"in/{name}", name.encode())
    store.put("inner/other.pdf", b"outside")
    listing = Listing(f"{store.uri}/in/", store.options)
    sources = list(listing)
    assert sorted(source.path for source in sources) == sorted(NAMES)
    assert (listing.root, listing.skipped, listing.complete) == (f"{store.uri}/in", 1, True)
    for source in sources:
        with opened(source, store.options) as reader:
            assert Path(reader.path).read_bytes() == source.path.encode()
        (named,) = Listing(source.address, store.options)
        with opened(source.address, store.options, whole=True) as reader:
            assert named == reader.source == probe(source_at(source.address), store.options)
        assert (named.size, named.version) == (source.size, source.version)


def test_globs(store):
    for name in ["a.pdf", "b.PDF", "c.bin", "2020/d.pdf", "2020/e.txt", "2021/x/f.pdf", "old [1]/g.pdf"]:
        store.put(name, b"x")
    assert paths(store, "*.pdf") == ["a.pdf", "b.PDF"]
    assert paths(store, "c.*") == ["c.bin"]
    assert paths(store, "202?/**/*.pdf") == paths(store, "202[01]") == ["2020/d.pdf", "2021/x/f.pdf"]
    assert paths(store, "old [1]") == ["g.pdf"]
    assert paths(store, "old [1]/*.pdf") == ["old [1]/g.pdf"]
    assert len(paths(store, "")) == len(paths(store, "**.pdf")) == 5
    assert paths(store, "absent") == paths(store, "absent.pdf") == []


@pytest.mark.parametrize("replacement", [DATA[::-1], b"short"], ids=["as long", "shorter"])
def test_ranges_are_of_one_version(store, replacement):
    with opened(store.put("a.pdf", DATA), store.options) as reader:
        assert reader.read(MB // 2, 50_000) == DATA[MB // 2 :][:50_000]
        assert reader.fetched < 110_000  # The tail, those four blocks, and the one after them.
        store.put("a.pdf", replacement)
        with pytest.raises(ExtractionError, match="SOURCE_CHANGED"):
            reader.read(100_000, 10)


def test_empty_and_absent_objects(store):
    assert read_bytes(store.put("empty.pdf", b""), store.options) == b""
    assert error_of(f"{store.uri}/absent.pdf", store.options).code is Code.SOURCE_NOT_FOUND


def test_a_listing_is_read_a_page_at_a_time(s3, monkeypatch):
    monkeypatch.setenv("MOTO_S3_DEFAULT_MAX_KEYS", "2")
    for index in range(5):
        s3.put(f"{index}.pdf", b"x")
    assert paths(s3, "") == [f"{index}.pdf" for index in range(5)]


@pytest.mark.parametrize(
    ("scheme", "settings"), [("s3", {"anon": True}), ("gs", {"token": "anon", "project": "testing"})]
)
def test_a_refusal_fails_a_file_and_leaves_a_listing_incomplete(web, scheme, settings):
    web.faults.extend([Fault(403)] * 20)
    options = Options(storage_options={scheme: {"endpoint_url": web.origin, **settings}})
    (named,) = Listing(f"{scheme}://bucket/a.pdf", options)
    assert error_of(named, options).code is Code.SOURCE_PERMISSION_DENIED
    listing = Listing(f"{scheme}://bucket/folder", options)
    assert (list(listing), listing.complete, len(listing.problems)) == ([], False, 1)


def test_storage_options_come_from_the_environment(s3, monkeypatch):
    uri = s3.put("a.pdf", b"x")
    monkeypatch.setenv("ENDPOINT", s3.storage_options["s3"]["endpoint_url"])
    settings = {"client_kwargs": {"endpoint_url": "${ENDPOINT}"}, "key": "testing", "secret": "testing"}
    assert read_bytes(uri, Options(storage_options={"s3": settings})) == b"x"


@pytest.mark.parametrize(("scheme", "package", "extra"), [("s3", "s3fs", "s3"), ("gs", "gcsfs", "gcp")])
def test_a_missing_extra_is_named(monkeypatch, scheme, package, extra):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules["fsspec.registry"]._registry, scheme, raising=False)
    command = f"pip install '.[{extra}]'"
    with pytest.raises(UsageError) as caught:
        list(Listing(f"{scheme}://bucket/folder", Options()))
    assert command in str(caught.value)
    assert command in error_of(f"{scheme}://bucket/a.pdf").message


def test_an_unknown_scheme_is_named():
    assert "s4" not in fsspec.available_protocols()
    with pytest.raises(UsageError, match="s4://"):
        filesystem("s4://bucket/a", Options())


class StrictFileSystem(LocalFileSystem):
    """Takes its host from the address and refuses unknown settings, as SFTP and WebDAV do."""

    def __init__(self, host):
        super().__init__()

    @classmethod
    def _strip_protocol(cls, path):
        return fsspec.utils.infer_storage_options(path)["path"]

    @staticmethod
    def _get_kwargs_from_urls(path):
        return {"host": fsspec.utils.infer_storage_options(path)["host"]}


def test_a_filesystem_gets_only_the_settings_that_were_given(tmp_path):
    fsspec.register_implementation("strict", StrictFileSystem, clobber=True)
    for name in NAMES[:-1]:
        (tmp_path / name).write_text(name)
    found = [read_bytes(source.address, Options()) for source in Listing(f"strict://host{tmp_path}", Options())]
    assert sorted(found) == sorted(name.encode() for name in NAMES[:-1])


def test_memory_is_refused_as_an_input():
    with pytest.raises(UsageError, match="memory of its own"):
        list(Listing("memory://in", Options()))


def s3_at(server, **settings):
    return Options(retries=0, storage_options={"s3": {"endpoint_url": server.origin, "anon": True, **settings}})


def gcs_with(server, data, **metadata):
    server.put("storage/v1/b/bucket/o/a.pdf", json.dumps({"size": len(data), "generation": 1, **metadata}).encode())
    server.put("download/storage/v1/b/bucket/o/a.pdf", data)
    settings = {"endpoint_url": server.origin, "token": "anon", "project": "testing"}
    return Options(retries=0, request_timeout=2, storage_options={"gs": settings})


@pytest.mark.parametrize("transcodes", [True, False])
def test_a_gcs_object_that_is_stored_compressed(web, transcodes):
    web.transcodes = transcodes
    data = DATA + bytes([transcodes])
    assert read_bytes("gs://bucket/a.pdf", gcs_with(web, gzip.compress(data), contentEncoding="gzip")) == data


def test_gcs_goes_through_the_proxy(web, monkeypatch):
    with WebServer() as proxy:
        gcs_with(proxy, b"proxied")
        monkeypatch.setenv("http_proxy", proxy.origin)
        assert read_bytes("gs://bucket/a.pdf", gcs_with(web, b"direct")) == b"proxied"


def test_s3_trusts_ssl_cert_file(secure_web, monkeypatch):
    for name in ("AWS_CA_BUNDLE", "REQUESTS_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SSL_CERT_FILE", secure_web.authority)
    secure_web.put("bucket/a.pdf", b"trusted")
    assert read_bytes("s3://bucket/a.pdf", s3_at(secure_web)) == b"trusted"


def test_an_archived_object_is_no_permission_fault(s3):
    fs, bucket = filesystem(s3.uri, s3.options)
    fs.call_s3("put_object", Bucket=bucket, Key="a.pdf", Body=b"x", StorageClass="GLACIER")
    error = error_of(f"{s3.uri}/a.pdf", s3.options)
    assert error.code is Code.SOURCE_UNREADABLE and "archived" in error.message and "Restore" in error.hint


def test_the_requester_pays_on_s3(web):
    web.put("bucket/a.pdf", b"paid")
    web.put("bucket", b"<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>")
    options = s3_at(web, requester_pays=True)
    assert read_bytes("s3://bucket/a.pdf", options) == b"paid"
    assert list(Listing("s3://bucket/folder", options)) == []
    assert {request.headers.get("x-amz-request-payer") for request in web.log} == {"requester"}


def test_a_gcs_bucket_whose_requester_pays_says_so(web):
    message = {"error": {"message": "Bucket is a requester pays bucket but no user project provided."}}
    web.faults.append(Fault(400, body=json.dumps(message).encode()))
    error = error_of("gs://bucket/a.pdf", gcs_with(web, b"x"))
    assert error.code is Code.SOURCE_PERMISSION_DENIED and "requester_pays: true" in error.hint


def test_an_object_that_cannot_be_asked_about_is_not_taken_for_absent(web):
    web.put("bucket", b"<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>")
    web.head_status = 500
    listing = Listing("s3://bucket/report", s3_at(web, config_kwargs={"retries": {"max_attempts": 0}}))
    assert (list(listing), listing.complete) == ([], False)
