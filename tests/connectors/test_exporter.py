import gzip
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from gpufleet.connectors.exporter import MAX_REPLY_BYTES, FetchError, FetchOptions, fetch_all

PATIENT = FetchOptions(timeout=20)
TOGETHER = 120


class Exporter(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        with suppress(OSError):
            self.answer(*self.path[1:].split("/"))

    def answer(self, kind, argument=""):
        match kind:
            case "echo":
                self.reply(argument.encode())
            case "whoami":
                self.reply(self.headers["Authorization"].encode())
            case "together":
                self.server.barrier.wait(15)
                self.reply(argument.encode())
            case "status":
                self.reply(b"", int(argument), {"Location": "/echo/moved"})
            case "plain":
                self.reply(b"#" * int(argument))
            case "gzip":
                self.reply(gzip.compress(b"#" * int(argument), 1), headers={"Content-Encoding": "gzip"})
            case "cut":
                self.reply(b"up 1", headers={"Content-Length": "100"})
            case "drip":
                self.reply(b"", headers={"Content-Length": "1000"})
                while not self.server.closing.wait(0.05):
                    self.wfile.write(b"#")
            case "noise":
                self.wfile.write(b"SSH-2.0-server\r\n\r\n")

    def reply(self, body, status=200, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 2 * TOGETHER


@contextmanager
def serving(tls=None):
    with Server(("127.0.0.1", 0), Exporter) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.paths, server.closing, server.barrier = [], threading.Event(), threading.Barrier(TOGETHER)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


@pytest.fixture
def server():
    with serving() as running:
        yield running


@pytest.fixture
def closed_url():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound.getsockname()[1]}"


@pytest.fixture
def tls_server(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=exporter")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("exporter.test")]), critical=False)
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (tmp_path / "server.pem").write_bytes(certificate + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem")
    with serving(context) as running:
        running.ca_pem = certificate.decode()
        yield running


def test_urls_are_fetched_at_once_and_answered_in_order(server):
    numbers = range(TOGETHER)
    replies = fetch_all([f"{server.url}/together/{number}" for number in numbers], PATIENT)
    assert replies == [str(number).encode() for number in numbers]


def test_a_dripping_exporter_meets_its_deadline_and_harms_no_other(server):
    slow, good = fetch_all([f"{server.url}/drip", f"{server.url}/echo/ok"], FetchOptions(timeout=1.5))
    assert (str(slow), slow.unreachable) == ("The exporter did not finish its reply within 1.5 s.", False)
    assert good == b"ok"


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("status/500", "HTTP 500"),
        ("status/401", "credentials"),
        ("status/302", "Redirects are not followed"),
        (f"plain/{MAX_REPLY_BYTES + 1}", "larger than 8 MB"),
        (f"gzip/{MAX_REPLY_BYTES + 1}", "larger than 8 MB"),
        ("cut", "cut off"),
        ("noise", "could not be read as HTTP"),
        ("silence", "closed the connection"),
    ],
)
def test_a_bad_reply_is_explained_and_is_not_unreachable(server, path, cause):
    [error] = fetch_all([f"{server.url}/{path}"], PATIENT)
    assert cause in str(error)
    assert not error.unreachable
    assert set(server.paths) == {f"/{path}"}


def test_a_compressed_reply_at_the_limit_is_read(server):
    [body] = fetch_all([f"{server.url}/gzip/{MAX_REPLY_BYTES}"], PATIENT)
    assert len(body) == MAX_REPLY_BYTES


def test_a_refused_connection_is_unreachable(closed_url):
    [error] = fetch_all([closed_url], PATIENT)
    assert (str(error), error.unreachable) == ("Could not connect to the exporter: connection refused.", True)


def test_a_connection_that_is_never_set_up_is_unreachable():
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        [error] = fetch_all([f"https://127.0.0.1:{deaf.getsockname()[1]}"], FetchOptions(timeout=0.2))
    assert (str(error), error.unreachable) == ("Could not connect to the exporter within 0.2 s.", True)


@pytest.mark.parametrize(
    "url", ["", "127.0.0.1:9400", "ftp://127.0.0.1/", "http://127.0.0.1:99999", "http://["]
)
def test_a_bad_url_spoils_no_other(server, url):
    error, good = fetch_all([url, f"{server.url}/echo/ok"], PATIENT)
    assert "not a valid http or https URL" in str(error)
    assert good == b"ok"


def test_credentials_are_sent_and_never_shown(server, closed_url):
    options = FetchOptions(20, authorization="Bearer hunter2")
    assert fetch_all([f"{server.url}/whoami"], options) == [b"Bearer hunter2"]
    errors = [
        *fetch_all([closed_url.replace("//", "//app:hunter2@") + "/?token=hunter2"], PATIENT),
        *fetch_all([f"{server.url}/whoami"], FetchOptions(20, authorization="hunter2\r\nX-Extra: 1")),
    ]
    assert all(isinstance(error, FetchError) for error in errors)
    assert "hunter2" not in repr([errors, options])


def test_proxy_variables_are_ignored(server, closed_url, monkeypatch):
    monkeypatch.setenv("http_proxy", closed_url)
    monkeypatch.setenv("no_proxy", "")
    assert fetch_all([f"{server.url}/echo/ok"], PATIENT) == [b"ok"]


def test_tls_needs_the_right_authority_and_name_unless_switched_off(tls_server):
    def fetch(**options):
        return fetch_all([f"{tls_server.url}/echo/ok"], FetchOptions(20, **options))[0]

    assert fetch(ca_pem=tls_server.ca_pem, server_name="exporter.test") == b"ok"
    assert fetch(verify_tls=False) == b"ok"
    assert "certificate was not accepted" in str(fetch(server_name="exporter.test"))
    assert "certificate was not accepted" in str(fetch(ca_pem=tls_server.ca_pem))
    assert "not a valid PEM" in str(fetch(ca_pem="nonsense"))
