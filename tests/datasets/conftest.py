import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from movies.services.base import bulk_writer
from movies.services.jobs import leases
from tests.datasets import samples


@pytest.fixture(autouse=True)
def no_outside_services(settings, outside):
    settings.GROUPLENS_URL = settings.IMDB_URL = settings.TMDB_URL = outside.url
    settings.TMDB_IMAGE_URL = settings.TMDB_LOGO_URL = outside.url


@pytest.fixture(autouse=True)
def alone(monkeypatch):
    """Jobs run inside the test's transaction, where no other writer or heartbeat can see them."""
    monkeypatch.setattr(leases, "RENEW_EVERY_SECONDS", 3600)
    monkeypatch.setattr(bulk_writer, "GAP_SECONDS", 0)


@pytest.fixture
def load(db, tmp_path):
    """Import files from a folder of this name."""

    def load(files, *options, folder="club"):
        files = files if isinstance(files, dict) else {"ratings.csv": files}
        return samples.run(samples.write(tmp_path / folder, files), *options)

    return load


@pytest.fixture
def outside(monkeypatch):
    """A local server. `answers` maps a path to bytes, or to a function of the request."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    state = SimpleNamespace(answers={}, requests=[], closing=threading.Event())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            self.route, self.query = url.path, dict(parse_qsl(url.query))
            state.requests.append(self)
            answer = state.answers.get(url.path)
            if callable(answer):
                answer(self)
            else:
                self.reply(answer or b"", 404 if answer is None else 200)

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

    with Server(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        state.stop = lambda: (server.shutdown(), server.server_close())
        yield state
        state.closing.set()
        server.shutdown()
