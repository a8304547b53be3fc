"""The one way to call an outside host.

    with web.Client(server_url, credentials={"X-Api-Key": key}) as client:
        films = client.request("GET", "/api/v3/movie").json()

Whatever goes wrong is raised as a `Failure`, whose message is fit to show. It never holds a header,
a query string or a password, since any of those may be a token.
"""

import logging
import ssl
import time
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from pathlib import Path
from typing import Self, TypeVar

import httpx
import orjson
from django.conf import settings
from pydantic import JsonValue, TypeAdapter, ValidationError

from movies.errors import Conflict

CONNECT_SECONDS = 10
MAX_ANSWER_BYTES = 32 * 2**20
MAX_REDIRECTS = 5
# httpx logs each address that it calls, and some services take their key in the address.
logging.getLogger("httpx").setLevel(logging.WARNING)

Parameters = Mapping[str, str | int | float | bool | None]
T = TypeVar("T")


class Failure(Conflict):
    """An outside host gave no answer that can be used."""


class Unreachable(Failure):
    """No connection could be made."""


class Incomplete(Failure):
    """The answer took too long, broke off or was too large. Asking for less may help."""


class Unreadable(Failure):
    """The answer is not in the form that the service documents."""


class Refused(Failure):
    """The host answered with a status other than success."""

    def __init__(self, address: str, http_status: int, retry_after: float | None = None) -> None:
        phrase = httpx.codes.get_reason_phrase(http_status)
        super().__init__(f"{address} answered with status {http_status} {phrase}".rstrip() + ".")
        self.http_status = http_status
        self.retry_after = retry_after  # in seconds, if the host said how long to wait


@dataclass(frozen=True)
class Answer:
    address: str  # without its query string, so that it can be shown
    status: int
    headers: httpx.Headers
    content: bytes

    @property
    def retry_after(self) -> float | None:
        return _retry_after(self.headers)

    def json(self) -> JsonValue:
        try:
            return orjson.loads(self.content)
        except orjson.JSONDecodeError:
            raise Unreadable(f"{self.address} did not answer with JSON.") from None

    def read_as(self, shape: TypeAdapter[T]) -> T:
        """Return the JSON as a checked type, such as `TypeAdapter(list[SomeModel])` describes."""
        try:
            return shape.validate_json(self.content)
        except ValidationError:
            raise Unreadable(f"{self.address} did not answer in the expected form.") from None


class Client:
    """A connection to one service. Use it in a `with` block. Threads may share one.

    `credentials` are headers that are sent to the host of `base_url`, and never to another.
    `seconds` limits each call as a whole, but a download only while nothing arrives.
    """

    def __init__(
        self,
        base_url: str,
        *,
        credentials: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        seconds: float = 30,
    ) -> None:
        self._base = _web_address(base_url)
        self._credentials = dict(credentials or {})
        if not all(text.isascii() and text.isprintable() for text in self._credentials.values()):
            raise Failure("The key or token has characters that none can have. Copy it again.")
        self._seconds = seconds
        self._http = httpx.Client(
            headers={"User-Agent": user_agent(), **(headers or {})},
            timeout=httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
            verify=_trusted_authorities(),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def request(
        self,
        method: str,
        path: str = "",
        *,
        params: Parameters | None = None,
        json: object = None,
        form: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        allow: Container[int] = (),
        max_bytes: int = MAX_ANSWER_BYTES,
    ) -> Answer:
        """Make one call to a path under the base address, and return the whole answer.

        A status that is neither a success nor in `allow` raises `Refused`.
        """
        deadline = time.monotonic() + self._seconds
        with self._failures_in_words():
            given = {name: value for name, value in (params or {}).items() if value is not None}
            request = self._http.build_request(
                method, self._url(path), params=given, json=json, data=form, headers=headers
            )
            address, content = _shown(request.url), bytearray()
            with closing(self._send(request)) as response:
                if response.status_code not in allow:
                    _check_status(response, address)
                for piece in response.iter_bytes():
                    content += piece
                    _check_size(len(content), max_bytes, address)
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("The answer is trickling in.")
        return Answer(address, response.status_code, response.headers, bytes(content))

    def download(
        self, path: str, to: Path, max_bytes: int, progress: Callable[[float], None]
    ) -> None:
        """Save a file exactly as the host stores it, and report the share that has arrived."""
        with self._failures_in_words():
            request = self._http.build_request(
                "GET", self._url(path), headers={"Accept-Encoding": "identity"}
            )
            address = _shown(request.url)
            with closing(self._send(request)) as response, to.open("wb") as file:
                _check_status(response, address)
                size = int(response.headers.get("Content-Length", 0))
                for piece in response.iter_raw():
                    file.write(piece)
                    _check_size(max(size, file.tell()), max_bytes, address)
                    progress(file.tell() / size if size else 0)

    def _url(self, path: str) -> httpx.URL:
        if not path:
            return self._base
        return self._base.copy_with(path=f"{self._base.path.rstrip('/')}/{path.lstrip('/')}")

    def _send(self, request: httpx.Request) -> httpx.Response:
        """Send a request and follow its redirects. The caller closes the response."""
        request.headers.update(self._credentials)
        for _ in range(MAX_REDIRECTS + 1):
            response = self._http.send(request, stream=True)
            following = response.next_request
            if following is None:
                return response
            response.close()
            is_own_host = self._is_own_host(following.url)
            # A change must not become a mere reading, nor take its body to another host.
            if request.method != "GET" and not (is_own_host and following.method == request.method):
                raise Failure(
                    f"{_shown(request.url)} redirects to {_shown(following.url)}."
                    " Use the address at which the service itself answers."
                )
            if not is_own_host:
                for name in [*self._credentials, "Authorization"]:
                    following.headers.pop(name, None)
            request = following
        raise Failure(f"{self._base.host} redirects more than {MAX_REDIRECTS} times.")

    def _is_own_host(self, url: httpx.URL) -> bool:
        base = self._base
        return (url.host, url.port) == (base.host, base.port) and url.scheme in (
            base.scheme,
            "https",
        )

    @contextmanager
    def _failures_in_words(self) -> Iterator[None]:
        # No error is chained, because httpx's hold the request, and so its token.
        host = self._base.host
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise Unreachable(
                    f"{host} answered, but its certificate cannot be trusted ({error}). It may have"
                    " lapsed, or this machine's clock or list of authorities may be out of date."
                ) from None
            raise Unreachable(
                f"Cannot reach {host} ({error}). Is it down, or is this machine offline?"
            ) from None
        except httpx.TimeoutException:
            raise Incomplete(f"{host} did not answer within {self._seconds:g} seconds.") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError):
            raise Failure(
                f"The request to {host} has an address or header that is not valid."
            ) from None
        except httpx.HTTPError:
            raise Incomplete(f"The answer from {host} broke off.") from None


def user_agent() -> str:
    """Return how the site introduces itself. Wikimedia asks for a name and a contact."""
    contact = settings.CONTACT or "self-hosted film recommender"
    return f"DoubleFeature/1 ({contact}) httpx/{httpx.__version__}"


def _web_address(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16:
            url.host.encode("idna")  # the resolver raises for an empty or overlong label
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise Failure("That is not a web address. Write it as http://host:port or https://host.")


@cache
def _trusted_authorities() -> ssl.SSLContext:
    """Return one context for all clients, since loading the certificates is slow."""
    return httpx.create_ssl_context()


def _shown(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}{url.path}"[:200]


def _check_status(response: httpx.Response, address: str) -> None:
    if not response.is_success:
        raise Refused(address, response.status_code, _retry_after(response.headers))


def _check_size(size: int, max_bytes: int, address: str) -> None:
    if size > max_bytes:
        raise Incomplete(f"{address} is larger than the limit of {max_bytes:,} bytes.")


def _retry_after(headers: httpx.Headers) -> float | None:
    """Return the seconds that Retry-After asks for. It holds either their number or a date."""
    text = headers.get("Retry-After", "").strip()
    try:
        if text.isdecimal():
            return float(text[:9])
        until = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return max(0, (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
