"""Seerr, the successor of Overseerr and Jellyseerr. Requests are made as its key's own user."""

from collections.abc import Mapping
from typing import NotRequired

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from movies.services.connections.interface import Identity, Progress, RequestService

# The numbers of a film's status, and of a request's.
ON_ITS_WAY, AVAILABLE = (2, 3), (4, 5)
OPEN, DECLINED = (1, 2), 3


class _Status(TypedDict):
    version: str


class _Request(TypedDict):
    status: int
    is4k: NotRequired[bool]


class _MediaInfo(TypedDict, total=False):
    status: int
    requests: list[_Request]


class _Movie(TypedDict):
    id: int
    mediaType: NotRequired[str]
    imdbId: NotRequired[str | None]
    mediaInfo: NotRequired[_MediaInfo | None]


class _Results(TypedDict):
    results: list[_Movie]


_MOVIE = TypeAdapter(_Movie)


class Seerr(RequestService):
    def identify(self) -> Identity:
        status = self.http.request("GET", "/api/v1/status").read_as(TypeAdapter(_Status))
        self.http.request("GET", "/api/v1/auth/me")  # the status is public, so this tries the key
        return Identity("", "", status["version"])

    def tmdb_id(self, imdb_id: str) -> int | None:
        answer = self.http.request("GET", "/api/v1/search", params={"query": f"imdb:{imdb_id}"})
        results = answer.read_as(TypeAdapter(_Results))["results"]
        films = [each["id"] for each in results if each.get("mediaType") == "movie"]
        # A search can also go by words, so the film that it gives is checked.
        return films[0] if films and self._movie(films[0]).get("imdbId") == imdb_id else None

    def progress(self, tmdb_id: int) -> Progress | None:
        media = self._movie(tmdb_id).get("mediaInfo") or {}
        requests = {each["status"] for each in media.get("requests", []) if not each.get("is4k")}
        if media.get("status") in AVAILABLE:
            return "arrived"
        if requests.intersection(OPEN):
            return "requested"
        if DECLINED in requests:
            return "declined"
        return "requested" if media.get("status") in ON_ITS_WAY else None

    def request(self, tmdb_id: int, options: Mapping[str, str]) -> None:
        wanted = {"mediaType": "movie", "mediaId": tmdb_id}
        self.http.request("POST", "/api/v1/request", json=wanted)

    def _movie(self, tmdb_id: int) -> _Movie:
        return self.http.request("GET", f"/api/v1/movie/{tmdb_id}").read_as(_MOVIE)
