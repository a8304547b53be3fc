"""Asking TMDB about one film: by its TMDB id, its IMDb id, or its title and year."""

import json
import re
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings

from movies.errors import Conflict
from movies.formats.entries import clean_title
from movies.models.jobs import JsonObject
from movies.services.base import web
from movies.text import one_line
from movies.titles.matching import Matcher
from movies.titles.spelling import FilmTitles

REQUESTS_PER_SECOND = 20  # half of what TMDB allows
TIMEOUT_SECONDS = 4
DEFAULT_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 10, 3600
MAX_PLOT_LENGTH = 2000
# Of two films with one title and year, the one with this many times the votes is meant.
FAR_BETTER_KNOWN = 10


class Busy(Exception):
    """TMDB asks for a pause."""

    def __init__(self, seconds: int) -> None:
        self.seconds = seconds


class NoAnswer(Exception):
    """A time-out, a server error or something that is not TMDB's JSON. It may pass."""


@dataclass(frozen=True)
class TmdbArt:
    poster_path: str = ""
    plot: str = ""


class Tmdb:
    """A connection to TMDB. Threads that share it keep to one rate, and all stop at a 429."""

    def __init__(self) -> None:
        key = settings.TMDB_KEY.strip()
        if not re.fullmatch(r"[\w.-]+", key, re.ASCII):
            raise Conflict("RECSITE_TMDB_KEY has characters that no TMDB key has.")
        # TMDB hands out both a short "API key" and a long "read access token".
        is_short = re.fullmatch(r"[0-9a-f]{32}", key)
        self._key_in_address = {"api_key": key} if is_short else {}
        credentials = {} if is_short else {"Authorization": f"Bearer {key}"}
        self.http = web.Client(settings.TMDB_URL, credentials=credentials, seconds=TIMEOUT_SECONDS)
        self._turn = threading.Lock()
        self._busy: Busy | None = None

    def find(self, film: FilmTitles, ids: Mapping[str, str]) -> TmdbArt:
        """Return a film's poster and plot, which are empty if TMDB does not have it."""
        result = None
        if re.fullmatch(r"[0-9]{1,12}", ids.get("tmdb", "")):
            result = self._get(f"movie/{ids['tmdb']}")
        if re.fullmatch(r"tt[0-9]{1,12}", imdb := ids.get("imdb", "")):
            # MovieLens has some TMDB ids wrong.
            if not result or (result.get("imdb_id") or imdb) != imdb:
                answer = self._get(f"find/{imdb}", external_source="imdb_id")
                result = next(iter(_objects(answer, "movie_results")), None)
        elif not result and film.year:
            result = self._search(film)
        path, plot = _text(result or {}, "poster_path"), _text(result or {}, "overview")
        return TmdbArt(
            path if re.fullmatch(r"/[\w-]{1,100}\.(jpg|png|webp)", path, re.ASCII) else "",
            plot[:MAX_PLOT_LENGTH],
        )

    def _search(self, film: FilmTitles) -> JsonObject | None:
        title: dict[str, str | int | None] = {"query": film.title}
        others = [{"query": alias, "year": film.year} for alias in film.aliases[:1]]
        for params in ({**title, "year": film.year}, title, *others):
            results = _objects(self._get("search/movie", **params), "results")
            matcher = Matcher(_as_film(at, result) for at, result in enumerate(results))
            match = matcher.match(film.title, film.year, aliases=film.aliases)
            if match.movie is not None:
                return results[match.movie]
            if match.status == "ambiguous":
                best, second, *_ = sorted((results[at] for at in match.candidates), key=_fame)[::-1]
                return best if _fame(best) > FAR_BETTER_KNOWN * _fame(second) else None
        return None

    def _get(self, path: str, **params: str | int | None) -> JsonObject:
        with self._turn:
            if not self._busy:
                time.sleep(1 / REQUESTS_PER_SECOND)
        if self._busy:
            raise self._busy
        try:
            response = self.http.request(
                "GET", path, params={**params, **self._key_in_address}, allow=[401, 404, 429]
            )
        except web.Failure as failure:
            raise NoAnswer(str(failure)) from None
        if response.status == 429:
            wait = DEFAULT_WAIT_SECONDS if response.retry_after is None else response.retry_after
            self._busy = Busy(min(round(wait), LONGEST_WAIT_SECONDS))
            raise self._busy
        if response.status == 401:
            raise Conflict("TMDB refuses the key in RECSITE_TMDB_KEY.")
        if response.status == 404:
            return {}
        # `response.json` would refuse a whole answer for half an emoji in its plot.
        with suppress(ValueError):
            if isinstance(answer := json.loads(response.content), dict):
                return answer
        raise NoAnswer(f"{response.address} did not answer with a JSON object.")


def _objects(answer: JsonObject, name: str) -> list[JsonObject]:
    items = answer.get(name)
    return [each for each in items if isinstance(each, dict)] if isinstance(items, list) else []


def _text(result: JsonObject, name: str) -> str:
    value = result.get(name)
    return one_line(value) if isinstance(value, str) else ""


def _fame(result: JsonObject) -> int:
    return votes if isinstance(votes := result.get("vote_count"), int) else 0


def _as_film(number: int, result: JsonObject) -> FilmTitles:
    title, original = (clean_title(_text(result, name)) for name in ("title", "original_title"))
    year = _text(result, "release_date")[:4]
    # Without a date it is taken to be from no year that a film could match.
    return FilmTitles(
        number, title, int(year) if year.isdecimal() else 1, [original] if original else []
    )
