"""A Plex Media Server, through `plexapi`, and the PIN log-in of plex.tv."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import NotRequired
from urllib.parse import parse_qsl, urlsplit
from xml.etree.ElementTree import Element, ParseError

from django.conf import settings
from django.utils.crypto import salted_hmac
from plexapi.playlist import Playlist
from plexapi.server import PlexServer
from plexapi.utils import parseXMLString
from pydantic import TypeAdapter
from typing_extensions import TypedDict

from movies.formats.facts import OutsideFilm
from movies.formats.values import parse_number, parse_whole
from movies.services.base import web
from movies.services.connections import descriptions, interface
from movies.services.connections.interface import (
    Account,
    Challenge,
    Copy,
    CopyListing,
    Grant,
    Identity,
    MediaServer,
    digest,
)

TOKEN_HEADER = "X-Plex-Token"
LAST_SECOND = 2**33  # a later time is not one that Python can hold
# As "imdb://tt0133093" or, from the older agents, "com.plexapp.agents.themoviedb://603?lang=en".
_GUID = re.compile(r"(?:com\.plexapp\.agents\.)?(imdb|tmdb|themoviedb)://(\w+)")


class _Pin(TypedDict):
    id: int
    code: str
    authToken: NotRequired[str | None]


class _User(TypedDict):
    id: int
    title: str


class _Resource(TypedDict):
    clientIdentifier: str
    accessToken: NotRequired[str | None]


@dataclass(frozen=True)
class _Response:
    status_code: int
    text: str


class _Session:
    """Takes the place of the `requests` session in `plexapi`.

    That one would send the token on after a redirect, and has no limit on an answer's size.
    """

    def __init__(self, http: web.Client, base_url: str) -> None:
        self._http, self._base_url = http, base_url

    def get(self, url: str, headers: Mapping[str, str], **_: object) -> _Response:
        return self._call("GET", url, headers)

    def post(self, url: str, headers: Mapping[str, str], **_: object) -> _Response:
        return self._call("POST", url, headers)

    def put(self, url: str, headers: Mapping[str, str], **_: object) -> _Response:
        return self._call("PUT", url, headers)

    def delete(self, url: str, headers: Mapping[str, str], **_: object) -> _Response:
        return self._call("DELETE", url, headers)

    def _call(self, method: str, url: str, headers: Mapping[str, str]) -> _Response:
        address = urlsplit(url.removeprefix(self._base_url))
        paging = {name: value for name, value in headers.items() if "-Container-" in name}
        answer = self._http.request(
            method, address.path, params=dict(parse_qsl(address.query)), headers=paging
        )
        text = answer.content.decode(errors="replace")
        if method == "GET" and "<MediaContainer" not in text:
            raise web.Unreadable(f"{answer.address} did not answer as a Plex server does.")
        return _Response(answer.status, text)


class _Server(PlexServer):
    def query(self, key: str, *args: object, **options: object) -> Element:
        try:
            return super().query(key, *args, **options)
        except ParseError:
            raise web.Unreadable("The Plex server's answer is not whole XML.") from None


class Plex(MediaServer):
    """Lists are read as XML elements. `plexapi`'s objects ask the server again for each blank."""

    def credentials(self) -> dict[str, str]:
        return _headers(self.token)

    def identify(self) -> Identity:
        # Only the first of these gives the name, and only the second answers without a token.
        answer = self.http.request("GET", "/" if self.token else "/identity")
        try:
            root = parseXMLString(answer.content.decode(errors="replace"))
        except ParseError:
            root = None
        if root is None or not root.get("machineIdentifier"):
            raise web.Unreadable(f"{answer.address} did not answer as a Plex server does.")
        return Identity(
            root.get("machineIdentifier"), root.get("friendlyName", ""), root.get("version", "")
        )

    def challenge(self) -> Challenge:
        with self._plex_tv() as plex_tv:
            pin = plex_tv.request("POST", "/api/v2/pins").read_as(TypeAdapter(_Pin))
        return Challenge(pin["code"], str(pin["id"]))

    def collect(self, secret: str, server_id: str) -> Grant | None:
        with self._plex_tv() as plex_tv:
            answer = plex_tv.request("GET", f"/api/v2/pins/{secret}", allow=[404])
        if answer.status == 404:
            raise web.Failure(interface.CODE_EXPIRED)
        if not (account_token := answer.read_as(TypeAdapter(_Pin)).get("authToken")):
            return None
        with self._plex_tv(account_token) as plex_tv:
            user = plex_tv.request("GET", "/api/v2/user").read_as(TypeAdapter(_User))
            shared = plex_tv.request("GET", "/api/v2/resources")
        for resource in shared.read_as(TypeAdapter(list[_Resource])):
            if resource["clientIdentifier"] == server_id and (token := resource.get("accessToken")):
                return Grant(Account(str(user["id"]), user["title"]), token)
        raise web.Failure(f"This server is not shared with the Plex account {user['title']}.")

    def accounts(self) -> list[Account]:
        # The server answers as the token's account, but does not say whose that is.
        keys = sorted(section.get("key", "") for section in self._sections)
        return [Account("", "", rights=digest(keys) if keys else "")]

    def copies(self, account_id: str, newest: int | None = None) -> CopyListing:
        copies, total = self._list("&sort=addedAt:desc" if newest else "", newest)
        is_scanning = any(section.get("refreshing") == "1" for section in self._sections)
        return CopyListing(copies, total, is_scanning)

    def touched(self, account_id: str) -> Mapping[str, Copy]:
        # In Plex's filters, ">>=" means "is greater than".
        return self._list("&viewCount>>=0")[0] | self._list("&userRating>>=0")[0]

    def describe(self, account_id: str, keys: Collection[str]) -> dict[str, OutsideFilm]:
        return {key: _film(self._listed[key]) for key in keys}

    def poster(self, key: str, name: str, width: int) -> web.Answer:
        fetch = partial(self.http.request, "GET", max_bytes=interface.MAX_POSTER_BYTES)
        size: web.Parameters = {"url": name, "width": width, "height": width * 3 // 2}
        try:
            return fetch("/photo/:/transcode", params=size)
        except web.Refused:
            return fetch(name)  # in its full size, which needs no transcoder

    def write_playlist(
        self, account_id: str, playlist_id: str, name: str, keys: Sequence[str]
    ) -> str:
        playlist = self._playlist(playlist_id) if playlist_id else None
        entries = list(playlist.items()) if playlist else []
        if [str(entry.ratingKey) for entry in entries] == list(keys):
            return playlist_id
        fetched = self._server.fetchItems([int(key) for key in keys])
        films = sorted(fetched, key=lambda film: keys.index(str(film.ratingKey)))
        if playlist is None:  # every playlist in Plex is private
            return str(Playlist.create(self._server, name, items=films).ratingKey)
        playlist.removeItems(entries)
        playlist.addItems(films)
        return playlist_id

    def _playlist(self, playlist_id: str) -> Playlist | None:
        try:
            return next(iter(self._server.fetchItems(f"/playlists/{playlist_id}")), None)
        except web.Refused as error:
            if error.http_status == 404:
                return None
            raise

    @cached_property
    def _server(self) -> PlexServer:
        return _Server(self.url, session=_Session(self.http, self.url))

    @cached_property
    def _sections(self) -> list[Element]:
        """The libraries of films. Those of home videos have the same type, but no agent."""
        return [
            section
            for section in self._server.query("/library/sections")
            if section.get("type") == "movie" and not section.get("agent", "").endswith(".none")
        ]

    @cached_property
    def _listed(self) -> dict[str, Element]:
        """All that this connection has listed. A list describes its films in full."""
        return {}

    def _list(self, filters: str, most: int | None = None) -> tuple[dict[str, Copy], int]:
        copies: dict[str, Copy] = {}
        total = 0
        for section in self._sections:
            path = f"/library/sections/{section.get('key')}/all?type=1&includeGuids=1{filters}"
            videos, count = interface.read_pages(partial(self._page, path), most)
            self._listed.update(videos)
            copies.update({key: _copy(key, video) for key, video in videos.items()})
            total += count
        return copies, total

    def _page(self, path: str, start: int, size: int) -> tuple[dict[str, Element], int]:
        paging = {"X-Plex-Container-Start": str(start), "X-Plex-Container-Size": str(size)}
        page = self._server.query(path, headers=paging)
        videos = {
            key: video
            for video in page.iterfind("Video")
            if (key := video.get("ratingKey", "")).isdecimal() and len(key) < 20
        }
        return videos, _whole(page, "totalSize") or len(videos)

    def _plex_tv(self, token: str = "") -> web.Client:
        return web.Client(
            settings.PLEX_TV_URL,
            credentials=_headers(token),
            headers={"Accept": "application/json"},
            seconds=self.seconds,
        )


def _headers(token: str) -> dict[str, str]:
    site_id = salted_hmac("plex client", "", algorithm="sha256").hexdigest()[:32]
    names = {"X-Plex-Product": interface.PRODUCT, "X-Plex-Client-Identifier": site_id}
    return {**names, TOKEN_HEADER: token} if token else names


def _whole(element: Element, name: str) -> int:
    text = element.get(name)
    return (parse_whole(text) or 0) if text else 0


def _time(video: Element, name: str) -> datetime | None:
    seconds = _whole(video, name)
    if not 0 < seconds < LAST_SECOND:
        return None
    return descriptions.moment(datetime.fromtimestamp(seconds, UTC))


def _guids(video: Element) -> list[str]:
    return [video.get("guid", ""), *(guid.get("id", "") for guid in video.iterfind("Guid"))]


def _copy(key: str, video: Element) -> Copy:
    thumb = video.get("thumb", "")
    naming = [video.get(name) for name in ("updatedAt", "title", "year")]
    copy = Copy(key, digest(thumb, naming, _guids(video)), thumb if thumb.startswith("/") else "")
    # `lastViewedAt` is also set for a film that was only started.
    if _whole(video, "viewCount") > 0:
        copy.is_played, copy.played_at = True, _time(video, "lastViewedAt")
    if rating := video.get("userRating"):
        copy.half_stars = descriptions.half_stars(parse_number(rating))
        copy.rated_at = _time(video, "lastRatedAt") or copy.played_at
    return copy


def _film(video: Element) -> OutsideFilm:
    def tags(name: str) -> tuple[str, ...]:
        return tuple(each.get("tag", "") for each in video.iterfind(name))

    guids = filter(None, map(_GUID.match, _guids(video)))
    return OutsideFilm(
        title=video.get("title", ""),
        year=_whole(video, "year") or None,
        aliases=(video.get("originalTitle", ""),),
        genres=tags("Genre"),
        ids={"imdb" if guid[1] == "imdb" else "tmdb": guid[2] for guid in guids},
        facts=descriptions.facts(
            tags("Director"),
            tags("Writer"),
            tags("Role"),
            video.get("summary"),
            video.get("contentRating"),
            _whole(video, "duration") / 1000,
        ),
    )
