"""What a service's module provides. It speaks to its service, and never touches the database.

Every method raises `web.Failure`, in words that are fit to show, if it gets no usable answer.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, Self, TypeVar

from movies.formats.facts import OutsideFilm
from movies.services.base import web

T = TypeVar("T")
Progress = Literal["requested", "arrived", "declined"]

MAX_FILMS = 200_000  # that one account may list
PAGE_SIZE = 1000
MAX_POSTER_BYTES = 8 * 2**20
PRODUCT = "Double Feature"  # as the services list it among an account's devices
CODE_EXPIRED = "That code has expired. Start again for a new one."


@dataclass(frozen=True)
class Identity:
    """What a server says of itself."""

    id: str  # empty if it has none
    name: str
    version: str
    # For each option that a request needs, such as a folder, the labels of its values.
    choices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


class Service(ABC):
    """A connection to one service, with one token or none. Use it in a `with` block."""

    def __init__(self, url: str, token: str = "", seconds: float = 60) -> None:
        self.url, self.token, self.seconds = url, token, seconds
        self.http = web.Client(url, credentials=self.credentials(), seconds=seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.http.close()

    @abstractmethod
    def credentials(self) -> dict[str, str]:
        """Return the headers that carry the token."""

    @abstractmethod
    def identify(self) -> Identity:
        """Ask who answers at this address. It fails if that is some other kind of service."""


@dataclass(frozen=True)
class Account:
    """Someone's account on a server."""

    id: str  # empty if the server does not say
    name: str
    is_tokens_own: bool = True  # and not merely one that an administrator's key reaches
    can_play: bool = True
    rights: str = ""  # a digest that changes when the account is given other films to see


@dataclass(frozen=True)
class Challenge:
    """A code that someone has to enter at the service, to show that an account is theirs."""

    code: str
    secret: str = field(repr=False)  # with this, the site collects the account's token


@dataclass(frozen=True)
class Grant:
    account: Account
    token: str = field(repr=False)


@dataclass(slots=True)
class Copy:
    """One item of a library, with what one account has done with it."""

    key: str
    version: str  # a digest that changes when the item's description does
    poster: str = ""
    is_played: bool = False
    played_at: datetime | None = None
    half_stars: int | None = None
    rated_at: datetime | None = None


@dataclass(frozen=True)
class CopyListing:
    copies: Mapping[str, Copy]  # by key
    total: int  # how many the server says that the account has in all
    is_scanning: bool = False


class MediaServer(Service):
    """A service that holds films, and knows who has played them."""

    @abstractmethod
    def challenge(self) -> Challenge:
        """Start to link an account without its password."""

    @abstractmethod
    def collect(self, secret: str, server_id: str) -> Grant | None:
        """Return the account that has entered a challenge's code, or None if none has yet."""

    @abstractmethod
    def accounts(self) -> list[Account]:
        """Return the token's own account or, for an administrator's key, all of them."""

    @abstractmethod
    def copies(self, account_id: str, newest: int | None = None) -> CopyListing:
        """List all that an account can play, or only so many of the latest additions."""

    @abstractmethod
    def touched(self, account_id: str) -> Mapping[str, Copy]:
        """Return the copies that an account has played or liked, without listing all the rest."""

    @abstractmethod
    def describe(self, account_id: str, keys: Collection[str]) -> dict[str, OutsideFilm]:
        """Return the films of copies that this connection has just listed, by key."""

    @abstractmethod
    def poster(self, key: str, name: str, width: int) -> web.Answer:
        """Fetch a copy's poster. `name` is its `Copy.poster`."""

    @abstractmethod
    def write_playlist(
        self, account_id: str, playlist_id: str, name: str, keys: Sequence[str]
    ) -> str:
        """Make a private playlist hold these copies, and return its id.

        It is made anew if `playlist_id` is empty or has been deleted.
        """


class RequestService(Service):
    """A service that fetches the films that it is asked for. It knows them by their TMDB id."""

    def credentials(self) -> dict[str, str]:
        return {"X-Api-Key": self.token}

    @abstractmethod
    def tmdb_id(self, imdb_id: str) -> int | None:
        """Return the TMDB id of the film with this IMDb id, if there is one."""

    @abstractmethod
    def progress(self, tmdb_id: int) -> Progress | None:
        """Return how far a film has got, or None if nobody has asked for it."""

    @abstractmethod
    def request(self, tmdb_id: int, options: Mapping[str, str]) -> None:
        """Ask for a film. `options` has a value for each of `Identity.choices`."""


def digest(*values: object) -> str:
    """Return a short text that changes when any of the values does."""
    return hashlib.blake2s(repr(values).encode(), digest_size=8).hexdigest()


def read_pages(
    page: Callable[[int, int], tuple[dict[str, T], int]], most: int | None = None
) -> tuple[dict[str, T], int]:
    """Return a list's items by key, and how many the server says that there are.

    `page` takes a start and a size, and returns the same two things for that part of the list.
    """
    items: dict[str, T] = {}
    start = 0
    while True:
        more, total = page(start, most or PAGE_SIZE)
        had = len(items)
        items |= more
        start += len(more)  # a server may send fewer than it was asked for
        if max(total, len(items)) > MAX_FILMS:
            raise web.Failure(f"The server lists more than the limit of {MAX_FILMS:,} films.")
        if most or start >= total or len(items) == had:
            return items, total
