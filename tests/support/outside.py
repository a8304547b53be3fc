"""A local server that stands in for an outside service."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        url = urlsplit(self.path)
        self.route, self.query = url.path, dict(parse_qsl(url.query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.state.requests.append(self)
        answer = self.server.state.answers.get(url.path)
        if callable(answer):
            answer(self)
        else:
            self.reply(answer or b"", 404 if answer is None else 200)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def reply(self, body, status=200, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def local_server():
    """`answers` maps a path to bytes or to a function of the request. `requests` is the log."""
    state = SimpleNamespace(answers={}, requests=[], closing=threading.Event())
    with Server(("127.0.0.1", 0), Handler) as server:
        server.state = state
        state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        state.stop = lambda: (server.shutdown(), server.server_close())
        try:
            yield state
        finally:
            state.closing.set()
            server.shutdown()


@pytest.fixture
def outside(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with local_server() as state:
        yield state
