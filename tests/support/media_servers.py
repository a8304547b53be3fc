"""Stand-ins for Jellyfin, Plex and plex.tv, written from their API files and from `plexapi`.

Both servers hold the same plain films and accounts, so that one test can run against each.
"""

import re
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from xml.etree.ElementTree import Element, SubElement, tostring

import orjson

from tests.support.outside import local_server

PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d49444154789c63d0abfdff1f00052d02aa5d4a2c3e0000000049454e44ae426082"
)


@dataclass(eq=False)
class Film:
    title: str
    year: int | None = None
    imdb: str = ""
    tmdb: str = ""
    plot: str = ""
    director: str = ""
    cast: tuple = ()
    genres: tuple = ()
    has_poster: bool = True
    revision: int = 1
    number: int = 0  # in the order of adding


@dataclass
class Viewing:
    played: bool = False
    at: datetime | None = None
    rating: float | None = None
    favourite: bool = False


@dataclass(eq=False)
class Account:
    name: str
    number: int
    token: str
    barred: set = field(default_factory=set)  # the films that it may not see
    viewings: dict = field(default_factory=dict)

    def play(self, film, at=None):
        viewing = self.viewing(film)
        viewing.played, viewing.at = True, at

    def viewing(self, film):
        return self.viewings.setdefault(film, Viewing())


@dataclass
class Playlist:
    name: str
    owner: Account
    entries: dict  # films by their entry's number
    is_public: bool = False


class Refusal(Exception):
    def __init__(self, status):
        self.status = status


class StandIn:
    """Answers a request with the first method in ROUTES whose pattern fits it."""

    ROUTES = ()

    def __init__(self, http):
        self.http, self.url, self.requests = http, http.url, http.requests
        self.id = uuid.uuid4().hex
        self.films, self.accounts, self.playlists, self.codes = [], [], {}, {}
        self.largest_page = 10**6
        self.interfere = None  # a function that answers every request in the server's place
        self.sent = 0  # how many films it has listed
        self.numbers = count(1)
        http.answers = self

    @classmethod
    @contextmanager
    def running(cls):
        with local_server() as http:
            yield cls(http)

    def add(self, *arguments, **fields):
        self.films.append(Film(*arguments, **fields, number=next(self.numbers)))
        return self.films[-1]

    def account(self, name):
        self.accounts.append(Account(name, next(self.numbers), uuid.uuid4().hex))
        return self.accounts[-1]

    def enter_code(self, code, account):
        assert code in self.codes
        self.codes[code] = account

    def hang(self, request):
        self.http.closing.wait(60)

    def get(self, path):
        return self.interfere or self.answer

    def answer(self, request):
        try:
            for pattern, name in self.ROUTES:
                if match := re.fullmatch(pattern, f"{request.command} {request.route}"):
                    return self.send(request, getattr(self, name)(request, *match.groups()))
            raise Refusal(404)
        except Refusal as refusal:
            request.reply(b"", refusal.status)

    def send(self, request, answer):
        if answer is None:
            request.reply(b"", 204)
        elif isinstance(answer, bytes):
            request.reply(answer, headers={"Content-Type": "image/png"})
        elif isinstance(answer, Element):
            request.reply(tostring(answer, "utf-8"), headers={"Content-Type": "text/xml"})
        else:
            request.reply(orjson.dumps(answer), headers={"Content-Type": "application/json"})

    def owner_of(self, token):
        return one((each for each in self.accounts if each.token == token), 401)

    def visible(self, account):
        return [film for film in self.films if film not in account.barred]

    def page(self, films, start, size):
        part = films[int(start) :][: min(int(size), self.largest_page)]
        self.sent += len(part)
        return part

    def new_code(self):
        code = str(100_000 + next(self.numbers))
        self.codes[code] = None
        return code

    def playlist_of(self, number):
        return one(each for key, each in self.playlists.items() if key == number)

    def append(self, playlist, numbers):
        by_number = {film.number: film for film in self.films}
        playlist.entries |= {next(self.numbers): by_number[number] for number in numbers}


def one(candidates, otherwise=404):
    for candidate in candidates:
        return candidate
    raise Refusal(otherwise)


def guid(number):
    return f"{number:032x}"


def _numbers(guids):
    return [int(each, 16) for each in guids.split(",")]


class Jellyfin(StandIn):
    kind = "jellyfin"
    API_KEY = "0123456789abcdef0123456789abcdef"
    ROUTES = (
        ("GET /System/Info/Public", "info"),
        ("POST /QuickConnect/Initiate", "initiate"),
        ("GET /QuickConnect/Connect", "poll"),
        ("POST /Users/AuthenticateWithQuickConnect", "authenticate"),
        ("GET /Users/Me", "me"),
        ("GET /Users", "users"),
        ("GET /Items", "items"),
        (r"GET /Items/(\w+)/Images/Primary", "image"),
        ("POST /Playlists", "make_playlist"),
        (r"(GET|POST|DELETE) /Playlists/(\w+)/Items", "playlist_items"),
    )

    def header(self, request):
        """Only this way of sending a token works in version 12."""
        scheme, _, values = request.headers.get("Authorization", "").partition(" ")
        return dict(re.findall(r'(\w+)="([^"]*)"', values)) if scheme == "MediaBrowser" else {}

    def caller(self, request, user_id=None):
        """Return the account that a request acts as. An API key has none of its own."""
        token = self.header(request).get("Token")
        own = None if token == self.API_KEY else self.owner_of(token)
        if user_id is None:
            return own
        named = one(each for each in self.accounts if guid(each.number) == user_id)
        if own not in (None, named):
            raise Refusal(403)
        return named

    def info(self, request):
        return {"Id": self.id, "ServerName": "Attic", "Version": "10.11.0"}

    def initiate(self, request):
        if not {"Client", "Device", "DeviceId", "Version"} <= self.header(request).keys():
            raise Refusal(400)
        return self.state_of(f"secret{self.new_code()}")

    def poll(self, request):
        return self.state_of(request.query["secret"])

    def state_of(self, secret):
        code = one(code for code in self.codes if secret == f"secret{code}")
        return {"Authenticated": bool(self.codes[code]), "Secret": secret, "Code": code}

    def authenticate(self, request):
        state = self.state_of(orjson.loads(request.body)["Secret"])
        account = one(filter(None, [self.codes[state["Code"]]]))
        return {"User": self.user(account), "AccessToken": account.token, "ServerId": self.id}

    def user(self, account):
        policy = {
            "AuthenticationProviderId": "Default",
            "PasswordResetProviderId": "Default",
            "EnableMediaPlayback": True,
            "BlockedTags": sorted(film.title for film in account.barred),
        }
        return {"Id": guid(account.number), "Name": account.name, "Policy": policy}

    def me(self, request):
        return self.user(one(filter(None, [self.caller(request)]), 400))

    def users(self, request):
        self.caller(request)
        return [self.user(account) for account in self.accounts]

    def items(self, request):
        query = request.query
        account = self.caller(request, query["userId"])
        films = self.visible(account)
        if query.get("collapseBoxSetItems") != "false":
            films = films[2:]  # as if the first two were in a collection
        if query.get("sortOrder") == "Descending":
            films = films[::-1]
        if "ids" in query:
            films = [film for film in films if guid(film.number) in query["ids"]]
        for name, flag in (("isPlayed", "played"), ("isFavorite", "favourite")):
            if query.get(name) == "true":
                films = [each for each in films if getattr(account.viewings.get(each), flag, False)]
        start, fields = int(query.get("startIndex", 0)), query.get("fields", "").split(",")
        part = self.page(films, start, query.get("limit", len(films)))
        items = [self.item(film, account, fields) for film in part]
        return {"Items": items, "TotalRecordCount": len(films), "StartIndex": start}

    def item(self, film, account, fields=()):
        viewing, key = account.viewings.get(film) or Viewing(), guid(film.number)
        data = {"Key": key, "ItemId": key, "Played": viewing.played, "PlaybackPositionTicks": 0}
        data |= {"IsFavorite": viewing.favourite, "PlayCount": int(bool(viewing.at))}
        if viewing.at:
            data["LastPlayedDate"] = viewing.at.strftime("%Y-%m-%dT%H:%M:%S.%f0Z")
        if viewing.rating is not None:
            data |= {"Rating": viewing.rating, "Likes": viewing.rating >= 6.5}
        item = {"Id": key, "ServerId": self.id, "Name": film.title, "Type": "Movie"}
        item |= {"RunTimeTicks": 6 * 10**10, "OfficialRating": "PG-13", "UserData": data}
        item["ImageTags"] = {"Primary": guid(film.revision)} if film.has_poster else {}
        if film.year:
            item["ProductionYear"] = film.year
        if "ProviderIds" in fields:
            ids = {"Imdb": film.imdb, "Tmdb": film.tmdb}
            item["ProviderIds"] = {name: id for name, id in ids.items() if id}
        if "People" in fields:
            people = [(film.director, "Director"), *((name, "Actor") for name in film.cast)]
            item["People"] = [{"Name": name, "Type": role} for name, role in people if name]
        optional = {"Etag": str(film.revision), "Genres": film.genres, "Overview": film.plot}
        return item | {name: value for name, value in optional.items() if name in fields}

    def image(self, request, key):
        return one(PNG for film in self.films if guid(film.number) == key and film.has_poster)

    def make_playlist(self, request):
        body, number = orjson.loads(request.body), next(self.numbers)
        owner = self.caller(request, body["UserId"])
        self.playlists[number] = Playlist(body["Name"], owner, {}, body.get("IsPublic", True))
        self.append(self.playlists[number], _numbers(",".join(body["Ids"])))
        return {"Id": guid(number)}

    def playlist_items(self, request, method, key):
        playlist = self.playlist_of(int(key, 16))
        self.caller(request, guid(playlist.owner.number))
        if method == "POST":
            return self.append(playlist, _numbers(request.query["ids"]))
        if method == "DELETE":
            for number in _numbers(request.query["entryIds"]):
                del playlist.entries[number]
            return None
        items = [
            self.item(film, playlist.owner) | {"PlaylistItemId": guid(number)}
            for number, film in playlist.entries.items()
        ]
        return {"Items": items, "TotalRecordCount": len(items), "StartIndex": 0}


class Plex(StandIn):
    """A server and, under /api/v2/, plex.tv. There, an account has another token."""

    kind = "plex"
    is_scanning = False
    ROUTES = (
        ("GET /identity", "identity"),
        ("GET /", "root"),
        ("GET /library/sections", "sections"),
        ("GET /library/sections/1/all", "items"),
        (r"GET /library/metadata/([\d,]+)", "metadata"),
        ("GET /photo/:/transcode", "image"),
        ("POST /playlists", "make_playlist"),
        (r"GET /playlists/(\d+)", "playlist"),
        (r"(GET|PUT|DELETE) /playlists/(\d+)/items/?(\d*)", "playlist_items"),
        ("POST /api/v2/pins", "new_pin"),
        (r"GET /api/v2/pins/(\d+)", "pin"),
        ("GET /api/v2/user", "user"),
        ("GET /api/v2/resources", "resources"),
    )

    def caller(self, request):
        return self.owner_of(request.headers.get("X-Plex-Token"))

    def identity(self, request):
        return Element("MediaContainer", size="0", machineIdentifier=self.id, version="1.42.1")

    def root(self, request):
        self.caller(request)
        return Element("MediaContainer", self.identity(request).attrib, friendlyName="Attic")

    def sections(self, request):
        self.caller(request)
        container = Element("MediaContainer", size="3")
        films = {"agent": "tv.plex.agents.movie", "refreshing": str(int(self.is_scanning))}
        SubElement(container, "Directory", films, key="1", type="movie", title="Films")
        SubElement(container, "Directory", key="2", type="show", title="Series")
        SubElement(container, "Directory", key="3", type="movie", agent="tv.plex.agents.none")
        return container

    def items(self, request):
        account, query = self.caller(request), request.query
        films = self.visible(account)
        if query.get("sort") == "addedAt:desc":
            films = films[::-1]
        for name, flag in (("viewCount>>", "played"), ("userRating>>", "rating")):
            if name in query:
                films = [each for each in films if getattr(account.viewings.get(each), flag, None)]
        start = request.headers.get("X-Plex-Container-Start", 0)
        part = self.page(films, start, request.headers.get("X-Plex-Container-Size", len(films)))
        container = Element("MediaContainer", size=str(len(part)), totalSize=str(len(films)))
        container.extend(self.video(film, account, "includeGuids" in query) for film in part)
        return container

    def video(self, film, account, with_guids=False):
        viewing, key = account.viewings.get(film) or Viewing(), f"/library/metadata/{film.number}"
        values = {
            "ratingKey": film.number,
            "key": key,
            "guid": f"plex://movie/{film.number:024x}",
            "type": "movie",
            "title": film.title,
            "year": film.year,
            "summary": film.plot,
            "contentRating": "PG-13",
            "duration": 6_000_000,
            "updatedAt": film.revision,
            "thumb": film.has_poster and f"{key}/thumb/{film.revision}",
            "viewCount": int(viewing.played),
            "lastViewedAt": viewing.at and int(viewing.at.timestamp()),
            "userRating": viewing.rating,
        }
        video = Element("Video", {name: str(value) for name, value in values.items() if value})
        for tag, names in (
            ("Genre", film.genres),
            ("Director", [film.director]),
            ("Role", film.cast),
        ):
            video.extend(Element(tag, tag=name) for name in names if name)
        ids = {"imdb": film.imdb, "tmdb": film.tmdb} if with_guids else {}
        video.extend(Element("Guid", id=f"{name}://{id}") for name, id in ids.items() if id)
        return video

    def metadata(self, request, keys):
        account, container = self.caller(request), Element("MediaContainer")
        films = [film for film in self.visible(account) if str(film.number) in keys.split(",")]
        container.extend(self.video(film, account) for film in films)
        return container

    def image(self, request):
        self.caller(request)
        return PNG

    def numbers_in(self, uri):
        keys = uri.removeprefix(f"server://{self.id}/com.plexapp.plugins.library/library/metadata/")
        return map(int, keys.split(","))

    def make_playlist(self, request):
        number = next(self.numbers)
        self.playlists[number] = Playlist(request.query["title"], self.caller(request), {})
        self.append(self.playlists[number], self.numbers_in(request.query["uri"]))
        return self.playlist(request, number)

    def own_playlist(self, request, key):
        playlist = self.playlist_of(int(key))
        return one([playlist] if playlist.owner is self.caller(request) else [])

    def playlist(self, request, key):
        playlist, container = self.own_playlist(request, key), Element("MediaContainer", size="1")
        names = {"ratingKey": str(key), "key": f"/playlists/{key}/items", "title": playlist.name}
        SubElement(container, "Playlist", names, type="playlist", playlistType="video", smart="0")
        return container

    def playlist_items(self, request, method, key, entry):
        playlist, container = self.own_playlist(request, key), Element("MediaContainer")
        if method == "PUT":
            self.append(playlist, self.numbers_in(request.query["uri"]))
        elif method == "DELETE":
            del playlist.entries[int(entry)]
        else:
            for number, film in playlist.entries.items():
                container.append(self.video(film, playlist.owner))
                container[-1].set("playlistItemID", str(number))
        return container

    def new_pin(self, request):
        self.client_id = request.headers["X-Plex-Client-Identifier"]
        return self.pin(request, self.new_code())

    def pin(self, request, code):
        if code not in self.codes or request.headers["X-Plex-Client-Identifier"] != self.client_id:
            raise Refusal(404)
        account = self.codes[code]
        return {"id": int(code), "code": code, "authToken": account and f"tv-{account.token}"}

    def member_of_plex_tv(self, request):
        return self.owner_of(request.headers.get("X-Plex-Token", "").partition("tv-")[2])

    def user(self, request):
        account = self.member_of_plex_tv(request)
        return {"id": account.number, "username": account.name, "title": account.name}

    def resources(self, request):
        token = self.member_of_plex_tv(request).token
        player = {"clientIdentifier": "a-television", "accessToken": None}
        return [player, {"clientIdentifier": self.id, "accessToken": token}]
