"""Lets Django read a request body that is sent in chunks, as some proxies forward every body."""

import json
from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# A body is spooled to disk before any view can refuse it.
MAX_BODY_BYTES = 128 * 2**20
BLOCK_BYTES = 2**20


def with_chunked_bodies(application: WSGIApplication) -> WSGIApplication:
    """Spool such a body and give it a Content-Length, without which Django reads nothing."""

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "HTTP_TRANSFER_ENCODING" not in environ or environ.get("CONTENT_LENGTH"):
            return application(environ, start_response)
        with SpooledTemporaryFile(BLOCK_BYTES) as body:
            while block := environ["wsgi.input"].read(BLOCK_BYTES):
                body.write(block)
                if body.tell() > MAX_BODY_BYTES:
                    return _too_large(start_response)
            environ |= {"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body}
            body.seek(0)
            return application(environ, start_response)

    return serve


def _too_large(start_response: StartResponse) -> list[bytes]:
    detail = f"A body that is sent in chunks can hold at most {MAX_BODY_BYTES // 2**20} MB."
    start_response("413 Content Too Large", [("Content-Type", "application/json")])
    return [json.dumps({"code": "too_large", "detail": detail, "fields": {}}).encode()]
