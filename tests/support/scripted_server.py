"""An HTTP server on 127.0.0.1 that answers however a test tells it to, badly included."""

import json
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Call(BaseHTTPRequestHandler):
    """One request, and the ways to answer it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.path).query))

    def reply(self, body, status=200, headers=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def stream(self, pieces, *, finish=True):
        """Send bytes as they are, and anything else as a line of JSON."""
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in pieces:
            content = piece if isinstance(piece, bytes) else json.dumps(piece).encode() + b"\n"
            self.wfile.write(b"%x\r\n%s\r\n" % (len(content), content))
        if finish:
            self.wfile.write(b"0\r\n\r\n")
        else:
            self.close_connection = True

    def hang(self):
        self.server.stopping.wait()

    def drip(self, piece):
        while not self.server.stopping.wait(0.02):
            yield piece

    def handle(self):
        with suppress(OSError):  # Clients are expected to hang up.
            super().handle()

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.paths.append(self.path)
        self.server.peers.add(self.client_address)
        self.server.answer(self)

    do_POST = do_CONNECT = do_GET

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def scripted_server(answer, *, certificate=None):
    """Call `answer(call)` for each request. `certificate` is a certificate file and its key file."""
    with _Server(("127.0.0.1", 0), Call) as server:
        server.answer, server.paths, server.peers, server.stopping = answer, [], set(), threading.Event()
        server.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


def kubeconfig(server, user=None, **cluster):
    """The text of a kubeconfig with one context. Underscores in `cluster`'s names become dashes."""
    settings = {name.replace("_", "-"): value for name, value in cluster.items()}
    return json.dumps(
        {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": {"server": server, **settings}}],
            "users": [{"name": "test", "user": user or {}}],
        }
    )
