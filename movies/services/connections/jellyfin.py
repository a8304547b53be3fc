"""Jellyfin 10.11 and 12, with a user's token or an administrator's API key."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Annotated

from pydantic import Field, JsonValue, TypeAdapter
from typing_extensions import TypedDict

from movies.formats.facts import OutsideFilm
from movies.services.base import sql, web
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

TICKS_PER_SECOND = 10**7
IDS_PER_REQUEST = 100
LIKE, DISLIKE = 10, 1  # as Jellyfin stores them, out of ten
LISTED_FIELDS = "ProviderIds,Etag"
# People are slow for Jellyfin to look up, so these are asked for only when a film has changed.
DESCRIBED_FIELDS = "ProviderIds,Genres,People,Overview,OriginalTitle"
# The parts of an account's policy that decide which films it sees.
RIGHTS = (
    "EnableAllFolders",
    "EnabledFolders",
    "BlockedMediaFolders",
    "MaxParentalRating",
    "MaxParentalSubRating",
    "BlockUnratedItems",
    "BlockedTags",
    "AllowedTags",
)

# Jellyfin's answers, as far as they are read here. Ids go into addresses, so they are checked.
Guid = Annotated[str, Field(pattern=r"^[\w-]{1,100}$")]


class _ServerInfo(TypedDict):
    Id: Guid
    Version: str


class _NamedServerInfo(_ServerInfo, total=False):
    ServerName: str | None


class _HasId(TypedDict):
    Id: Guid


class _User(_HasId, total=False):
    Name: str | None
    Policy: dict[str, JsonValue] | None


class _QuickConnect(TypedDict):
    Authenticated: bool
    Code: str
    Secret: str


class _LogIn(TypedDict):
    User: _User
    AccessToken: str


class _UserData(TypedDict, total=False):
    Played: bool
    LastPlayedDate: datetime | None
    IsFavorite: bool
    Rating: float | None
    Likes: bool | None


class _Person(TypedDict, total=False):
    Name: str | None
    Type: str | None


class _Item(_HasId, total=False):
    Name: str | None
    OriginalTitle: str | None
    ProductionYear: int | None
    ProviderIds: dict[str, str | None] | None
    Etag: str | None
    ImageTags: dict[str, str | None] | None
    UserData: _UserData | None
    Genres: list[str] | None
    People: list[_Person] | None
    Overview: str | None
    OfficialRating: str | None
    RunTimeTicks: int | None
    PlaylistItemId: str | None


class _Items(TypedDict):
    Items: list[_Item]
    TotalRecordCount: int


_ITEMS, _USER, _USERS = TypeAdapter(_Items), TypeAdapter(_User), TypeAdapter(list[_User])
_QUICK_CONNECT = TypeAdapter(_QuickConnect)


class Jellyfin(MediaServer):
    def credentials(self) -> dict[str, str]:
        # Jellyfin keeps one token for each device, so no two accounts may share a device's id.
        device_id = digest(self.token) if self.token else secrets.token_hex(8)
        token = f'Token="{self.token}", ' if self.token else ""
        names = f'Client="{interface.PRODUCT}", Device="{interface.PRODUCT}"'
        return {
            "Authorization": f'MediaBrowser {token}{names}, DeviceId="{device_id}", Version="1"'
        }

    def identify(self) -> Identity:
        answer = self.http.request("GET", "/System/Info/Public")
        info = answer.read_as(TypeAdapter(_NamedServerInfo))
        return Identity(info["Id"], info.get("ServerName") or "", info["Version"])

    def challenge(self) -> Challenge:
        answer = self.http.request("POST", "/QuickConnect/Initiate", allow=[401])
        if answer.status == 401:
            raise web.Failure("Quick Connect is switched off in Jellyfin's dashboard.")
        started = answer.read_as(_QUICK_CONNECT)
        return Challenge(started["Code"], started["Secret"])

    def collect(self, secret: str, server_id: str) -> Grant | None:
        params = {"secret": secret}
        answer = self.http.request("GET", "/QuickConnect/Connect", params=params, allow=[404])
        if answer.status == 404:
            raise web.Failure(interface.CODE_EXPIRED)
        if not answer.read_as(_QUICK_CONNECT)["Authenticated"]:
            return None
        path = "/Users/AuthenticateWithQuickConnect"
        log_in = self.http.request("POST", path, json={"Secret": secret}).read_as(
            TypeAdapter(_LogIn)
        )
        return Grant(_account(log_in["User"], is_tokens_own=True), log_in["AccessToken"])

    def accounts(self) -> list[Account]:
        # An API key has no user of its own. A bad token is refused again by the second call.
        own = self.http.request("GET", "/Users/Me", allow=range(400, 500))
        if own.status == 200:
            return [_account(own.read_as(_USER), is_tokens_own=True)]
        users = self.http.request("GET", "/Users").read_as(_USERS)
        return [_account(user, is_tokens_own=False) for user in users]

    def copies(self, account_id: str, newest: int | None = None) -> CopyListing:
        items, total = self._films(account_id, {"fields": LISTED_FIELDS}, newest)
        return CopyListing({key: _copy(item) for key, item in items.items()}, total)

    def touched(self, account_id: str) -> Mapping[str, Copy]:
        played, _ = self._films(account_id, {"fields": LISTED_FIELDS, "isPlayed": True})
        favourites, _ = self._films(account_id, {"fields": LISTED_FIELDS, "isFavorite": True})
        return {key: _copy(item) for key, item in (played | favourites).items()}

    def describe(self, account_id: str, keys: Collection[str]) -> dict[str, OutsideFilm]:
        ids = ",".join(keys) if len(keys) <= IDS_PER_REQUEST else None
        items, _ = self._films(account_id, {"fields": DESCRIBED_FIELDS, "ids": ids})
        return {key: _film(items[key]) for key in keys if key in items}

    def poster(self, key: str, name: str, width: int) -> web.Answer:
        return self.http.request(
            "GET",
            f"/Items/{key}/Images/Primary",
            params={"maxWidth": width, "tag": name},
            max_bytes=interface.MAX_POSTER_BYTES,
        )

    def write_playlist(
        self, account_id: str, playlist_id: str, name: str, keys: Sequence[str]
    ) -> str:
        path, owner = f"/Playlists/{playlist_id}/Items", {"userId": account_id}
        answer = self.http.request("GET", path, params=owner, allow=[404]) if playlist_id else None
        if answer is None or answer.status == 404:
            # Without `IsPublic`, everyone on the server would see it.
            new = {"Name": name, "Ids": list(keys), "UserId": account_id, "MediaType": "Video"}
            made = self.http.request("POST", "/Playlists", json={**new, "IsPublic": False})
            return made.read_as(TypeAdapter(_HasId))["Id"]
        entries = answer.read_as(_ITEMS)["Items"]
        # Replacing a playlist in one call needs its owner's token. This works with an API key too.
        if [entry["Id"] for entry in entries] != list(keys):
            entry_ids = [entry.get("PlaylistItemId") or entry["Id"] for entry in entries]
            for some in sql.batches(entry_ids, IDS_PER_REQUEST):
                self.http.request("DELETE", path, params={"entryIds": ",".join(some)})
            self.http.request("POST", path, params={"ids": ",".join(keys), **owner})
        return playlist_id

    def _films(
        self, account_id: str, params: web.Parameters, most: int | None = None
    ) -> tuple[dict[str, _Item], int]:
        """Return an account's films by id, the latest addition first, and how many there are."""
        query: web.Parameters = {
            "userId": account_id,
            "includeItemTypes": "Movie",
            "recursive": True,
            "collapseBoxSetItems": False,  # or a collection would hide its films
            "sortBy": "DateCreated,SortName",
            "sortOrder": "Descending",
            **params,
        }

        def page(start: int, size: int) -> tuple[dict[str, _Item], int]:
            paged = {**query, "startIndex": start, "limit": size}
            answer = self.http.request("GET", "/Items", params=paged).read_as(_ITEMS)
            return {item["Id"]: item for item in answer["Items"]}, answer["TotalRecordCount"]

        return interface.read_pages(page, most)


def _account(user: _User, *, is_tokens_own: bool) -> Account:
    policy = user.get("Policy") or {}
    return Account(
        user["Id"],
        user.get("Name") or user["Id"],
        is_tokens_own,
        can_play=policy.get("EnableMediaPlayback") is not False and not policy.get("IsDisabled"),
        rights=digest(*map(policy.get, RIGHTS)),
    )


def _copy(item: _Item) -> Copy:
    poster = (item.get("ImageTags") or {}).get("Primary") or ""
    naming = (item.get("Name"), item.get("ProductionYear"), item.get("ProviderIds"))
    copy = Copy(item["Id"], digest(item.get("Etag"), poster, *naming), poster)
    if done := item.get("UserData"):
        # The date and the count of plays also move when a film is only started.
        copy.is_played = done.get("Played", False)
        copy.played_at = descriptions.moment(done.get("LastPlayedDate")) if copy.is_played else None
        copy.half_stars, copy.rated_at = _half_stars(done), copy.played_at
    return copy


def _half_stars(done: _UserData) -> int | None:
    if rating := descriptions.half_stars(done.get("Rating")):
        return rating
    if done.get("Likes") is False:
        return DISLIKE
    return LIKE if done.get("Likes") or done.get("IsFavorite") else None


def _film(item: _Item) -> OutsideFilm:
    ids = {source.lower(): key for source, key in (item.get("ProviderIds") or {}).items()}
    people = item.get("People") or []

    def named(role: str) -> list[str]:
        return [person.get("Name") or "" for person in people if person.get("Type") == role]

    return OutsideFilm(
        title=item.get("Name") or "",
        year=item.get("ProductionYear"),
        aliases=(item.get("OriginalTitle") or "",),
        genres=tuple(item.get("Genres") or ()),
        ids={source: key for source in ("imdb", "tmdb") if (key := ids.get(source))},
        facts=descriptions.facts(
            named("Director"),
            named("Writer"),
            named("Actor"),
            item.get("Overview"),
            item.get("OfficialRating"),
            (item.get("RunTimeTicks") or 0) / TICKS_PER_SECOND,
        ),
    )
