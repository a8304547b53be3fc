"""Radarr, version 3 of its API."""

from collections.abc import Mapping

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from movies.services.base import web
from movies.services.connections.interface import Identity, Progress, RequestService


class _Status(TypedDict):
    appName: str
    version: str


class _Profile(TypedDict):
    id: int
    name: str


class _Folder(TypedDict):
    path: str


class _Movie(TypedDict, total=False):
    tmdbId: int
    imdbId: str | None
    title: str | None
    year: int
    hasFile: bool | None
    monitored: bool


_MOVIE, _MOVIES = TypeAdapter(_Movie), TypeAdapter(list[_Movie])


class Radarr(RequestService):
    def identify(self) -> Identity:
        status = self.http.request("GET", "/api/v3/system/status").read_as(TypeAdapter(_Status))
        if status["appName"] != "Radarr":  # its sister programs answer at the same path
            raise web.Unreadable(f"{status['appName'][:40]} answers there.")
        profiles = self.http.request("GET", "/api/v3/qualityprofile")
        folders = self.http.request("GET", "/api/v3/rootfolder")
        choices = {
            "quality_profile": {
                str(each["id"]): each["name"]
                for each in profiles.read_as(TypeAdapter(list[_Profile]))
            },
            "root_folder": {
                each["path"]: each["path"] for each in folders.read_as(TypeAdapter(list[_Folder]))
            },
        }
        if not all(choices.values()):
            raise web.Failure("Radarr needs a root folder and a quality profile. Add them there.")
        return Identity("", "", status["version"], choices)

    def tmdb_id(self, imdb_id: str) -> int | None:
        path = "/api/v3/movie/lookup/imdb"
        answer = self.http.request("GET", path, params={"imdbId": imdb_id}, allow=[404])
        return None if answer.status == 404 else answer.read_as(_MOVIE).get("tmdbId")

    def progress(self, tmdb_id: int) -> Progress | None:
        answer = self.http.request("GET", "/api/v3/movie", params={"tmdbId": tmdb_id})
        for movie in answer.read_as(_MOVIES):
            if movie.get("tmdbId") == tmdb_id:
                if movie.get("hasFile"):
                    return "arrived"
                return "requested" if movie.get("monitored") else "declined"
        return None

    def request(self, tmdb_id: int, options: Mapping[str, str]) -> None:
        lookup = self.http.request("GET", "/api/v3/movie/lookup/tmdb", params={"tmdbId": tmdb_id})
        known = lookup.read_as(_MOVIE)
        movie = {
            "tmdbId": tmdb_id,
            "title": known.get("title"),
            "year": known.get("year", 0),
            "qualityProfileId": int(options["quality_profile"]),
            "rootFolderPath": options["root_folder"],
            "monitored": True,
            "minimumAvailability": "released",
            "addOptions": {"monitor": "movieOnly", "searchForMovie": True},
        }
        self.http.request("POST", "/api/v3/movie", json=movie)
