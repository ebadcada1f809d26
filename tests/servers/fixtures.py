"""The servers as pytest fixtures."""

import logging
import socket
import ssl
import uuid
from dataclasses import dataclass
from typing import Any

import pytest

from pagebeam.records.options import Options
from pagebeam.sources.storage import filesystem
from tests.servers.web import WebServer


@dataclass
class Bucket:
    """A new, empty bucket."""

    uri: str
    storage_options: dict[str, dict[str, Any]]

    @property
    def options(self) -> Options:
        return Options(storage_options=self.storage_options)

    def put(self, name: str, data: bytes) -> str:
        """Add or replace an object, and return its URI."""
        fs, path = filesystem(f"{self.uri}/{name}", self.options)
        fs.pipe_file(path, data)
        return f"{self.uri}/{name}"


@pytest.fixture
def web():
    with WebServer() as server:
        yield server


@pytest.fixture
def secure_web(tmp_path):
    """An HTTPS server. A process trusts it if SSL_CERT_FILE names its `authority` when that process starts."""
    import trustme

    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with WebServer(context) as server:
        server.authority = str(tmp_path / "authority.pem")
        authority.cert_pem.write_to_path(server.authority)
        yield server


@pytest.fixture(scope="session")
def s3_endpoint():
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture(scope="session")
def gcs_endpoint():
    from gcp_storage_emulator.server import create_server

    from tests.servers.gcs_xml import add_xml_api

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with create_server("127.0.0.1", port, in_memory=True), pytest.MonkeyPatch.context() as patch:
        add_xml_api(patch)
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def s3(s3_endpoint):
    return _new_bucket("s3", {"endpoint_url": s3_endpoint, "key": "testing", "secret": "testing"})


@pytest.fixture
def gcs(gcs_endpoint):
    return _new_bucket("gs", {"endpoint_url": gcs_endpoint, "token": "anon", "project": "testing"})


@pytest.fixture(params=["s3", "gcs"])
def bucket(request):
    """Runs a test against both."""
    return request.getfixturevalue(request.param)


def _new_bucket(scheme: str, settings: dict[str, Any]) -> Bucket:
    made = Bucket(f"{scheme}://bucket-{uuid.uuid4().hex}", {scheme: settings})
    fs, path = filesystem(made.uri, made.options)
    fs.mkdir(path)
    return made
