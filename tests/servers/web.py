"""An HTTP(S) server of files in memory, which logs each request and misbehaves on demand."""

import gzip
import re
import ssl
import threading
import time
import zlib
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote, urlsplit

PIECE = 64 << 10


@dataclass
class Request:
    method: str
    target: str  # The path and query, exactly as sent.
    headers: dict[str, str]
    connection: int  # The client's port.
    time: float
    status: int = 0
    sent: int = 0  # Bytes of the body.


@dataclass
class Fault:
    """What to do with one request in place of the usual."""

    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""  # Sent with `status`.
    drop: bool = False  # Close the connection halfway through the body.
    stall: float = 0.0  # Seconds before the reply.


class WebServer(ThreadingHTTPServer):
    """Serves inside a `with` block. Set its attributes at any time."""

    request_queue_size = 128

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.files: dict[str, tuple[bytes, int]] = {}
        self.log: list[Request] = []
        self.faults: deque[Fault] = deque()  # Each is used up by one request.
        self.redirects: dict[str, str] = {}  # From a path to a Location.
        self.required: dict[str, str] = {}  # Headers without which the answer is 401.
        self.hanging: set[str] = set()  # Paths that are never answered.
        self.gate: threading.Barrier | None = None  # Each request waits at it.
        self.headers: dict[str, str] = {}  # Sent with every file, in place of the usual ones.
        self.transcodes = False  # Decompress a GCS object for a client that does not accept gzip.
        self.latency = 0.0
        self.trickle = 0.0  # Seconds between two pieces of a body.
        self.head_status: int | None = None
        self.ranges = True
        self.range_shift = 0  # Send another range than the one that was asked for, and say so.
        self.content_length = True
        self.gzip = False
        self.validator: str | None = "ETag"  # Or Last-Modified.

    def put(self, name: str, data: bytes) -> str:
        """Add or replace a file, and return its URL."""
        self.files[f"/{name}"] = data, zlib.crc32(data)
        return f"{self.origin}/{quote(name)}"

    @property
    def sent(self) -> int:
        return sum(request.sent for request in self.log)

    @property
    def connections(self) -> int:
        return len({request.connection for request in self.log})

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on faults."""


class _Handler(BaseHTTPRequestHandler):
    server: WebServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server = self.server
        entry = Request(self.command, self.path, dict(self.headers), self.client_address[1], time.monotonic())
        server.log.append(entry)
        if self.path in server.hanging:
            self.rfile.read()  # Until the client hangs up.
            return
        if server.gate:
            server.gate.wait()
        fault = server.faults.popleft() if server.faults else Fault()
        time.sleep(server.latency + fault.stall)
        entry.status, headers, body = (fault.status, {}, fault.body) if fault.status else self._answer()
        if server.content_length or not body:
            headers["Content-Length"] = str(len(body))
        else:
            headers["Connection"] = "close"
        self.send_response(entry.status)
        for name, value in (headers | fault.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "HEAD":
            return
        if fault.drop:
            body, self.close_connection = body[: len(body) // 2], True
        for start in range(0, len(body), PIECE):
            time.sleep(server.trickle)
            entry.sent += len(piece := body[start : start + PIECE])
            self.wfile.write(piece)

    do_HEAD = do_GET

    def _answer(self) -> tuple[int, dict[str, str], bytes | memoryview]:
        server, path = self.server, unquote(urlsplit(self.path).path)  # A proxy is sent the whole URL.
        if self.command == "HEAD" and server.head_status:
            return server.head_status, {}, b""
        if any(self.headers[name] != value for name, value in server.required.items()):
            return 401, {}, b""
        if path in server.redirects:
            return 302, {"Location": server.redirects[path]}, b""
        if path not in server.files:
            return 404, {}, b""
        data, checksum = server.files[path]
        validators = {"ETag": f'"{checksum:x}"', "Last-Modified": self.date_time_string(checksum // 4)}
        headers = {server.validator: validators[server.validator]} if server.validator else {}
        headers |= server.headers
        if path.startswith("/download/") and data.startswith(b"\x1f\x8b"):  # An object that GCS stores compressed.
            if server.transcodes and "gzip" not in self.headers.get("Accept-Encoding", ""):
                return 200, headers, gzip.decompress(data)
            headers["Content-Encoding"] = "gzip"
        if server.gzip:
            return 200, headers | {"Content-Encoding": "gzip"}, gzip.compress(data, 1)
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        if not (asked and server.ranges and server.content_length):
            return 200, headers, memoryview(data)
        start, end = int(asked[1]) + server.range_shift, min(int(asked[2]) + 1, len(data))
        if start >= len(data):
            return 416, {"Content-Range": f"bytes */{len(data)}"}, b""
        return 206, headers | {"Content-Range": f"bytes {start}-{end - 1}/{len(data)}"}, memoryview(data)[start:end]

    def log_message(self, *_):
        pass
