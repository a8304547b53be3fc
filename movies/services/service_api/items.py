"""A service's catalogue."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from movies.errors import InvalidInput
from movies.models import ExternalId, Genre, Movie, Rating, Site
from movies.models.films import FIRST_YEAR, LAST_YEAR
from movies.services.base import sql
from movies.services.catalogue import films
from movies.services.datasets.inventory import SERVICE
from movies.services.ratings import ratings
from movies.services.service_api import bulk, ids
from movies.services.service_api.bulk import Outcome

FIELDS = ("id", "title", "year", "genres", "tags")
MAX_TITLE = 500
MAX_SITE_GENRES = 500
MAX_LABEL = 100
MAX_LABELS = {"genres": 20, "tags": 100}


@dataclass(frozen=True, slots=True)
class Facts:
    title: str
    year: int | None = None
    genres: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    def key(self) -> tuple[object, ...]:
        """Genres have no order, and those that differ only in case are the same."""
        return self.title, self.year, {name.casefold() for name in self.genres}, self.tags


def listed() -> QuerySet[ExternalId]:
    return ExternalId.objects.filter(source=SERVICE).order_by("id")


def upsert(rows: Sequence[object]) -> Outcome:
    """Add items, or change the fields given. A new item without a title is called by its id."""
    outcome = Outcome()
    given: dict[str, dict[str, Any]] = defaultdict(dict)
    genres = {name.casefold() for name in Genre.objects.values_list("name", flat=True)}
    for item, values in outcome.sift(rows, lambda row: _read(row, genres)):
        given[item] |= values
    Site.load()
    with transaction.atomic():
        Site.objects.select_for_update().get()  # two calls must not both add one item
        film_of = ids.films_of(given)
        before = facts_of(list(film_of.values()))
        new = [item for item in given if item not in film_of]
        film_of |= zip(new, films.new_ids(len(new)), strict=True)
        after = {}
        for item, values in given.items():
            old = before.get(film_of[item])
            facts = replace(old or Facts(item), **values)
            if old is None or facts.key() != old.key():
                after[film_of[item]] = facts
        if after:
            _write(after, {item: film_of[item] for item in new})
    outcome.changed = len(after)
    return outcome


def delete(items: Sequence[object]) -> Outcome:
    """Delete items with the service's ratings of them. A film that others use stays, for them."""
    outcome = Outcome()
    named = outcome.sift(items, bulk.text)
    with transaction.atomic():
        movie_ids = list(ids.films_of(named).values())
        films.lock(movie_ids)
        shared = films.in_use(
            movie_ids,
            except_sources=[SERVICE],
            except_dataset=SERVICE,
            except_site_collections=True,
        )
        for batch in sql.batches(sorted(shared)):
            theirs = Rating.objects.filter(movie__in=batch, rater__dataset__name=SERVICE)
            pairs = theirs.values_list("rater_id", "movie_id")
            ratings.apply([ratings.Change(*pair, None) for pair in pairs])
            listed().filter(movie__in=batch).delete()
        if movie_ids:
            films.delete([film for film in movie_ids if film not in shared])
    outcome.changed = len(movie_ids)
    return outcome


def facts_of(movie_ids: Sequence[int]) -> dict[int, Facts]:
    found = {}
    for batch in sql.batches(movie_ids):
        genres = defaultdict(list)
        links = Movie.genres.through.objects.filter(movie__in=batch)
        for film, name in links.values_list("movie_id", "genre__name"):
            genres[film].append(name)
        rows = Movie.objects.filter(pk__in=batch).values_list("id", "title", "year", "tags")
        for film, title, year, tags in rows:
            found[film] = Facts(title, year, tuple(sorted(genres[film])), tuple(tags))
    return found


def _read(row: object, genres: set[str]) -> tuple[str, dict[str, Any]]:
    """`genres` are the site's, in lower case. The row's are added to them."""
    values = dict(bulk.record(row, FIELDS))
    item = bulk.text(values.pop("id", None), "id")
    if "title" in values:
        values["title"] = _words(values["title"], "title", MAX_TITLE)
    year = values.get("year")
    if year is not None and not (type(year) is int and FIRST_YEAR <= year <= LAST_YEAR):
        raise InvalidInput(
            f"year must be a whole number from {FIRST_YEAR} to {LAST_YEAR}, not {bulk.shown(year)}."
        )
    for name, most in MAX_LABELS.items():
        if name in values:
            if not isinstance(values[name], list) or len(values[name]) > most:
                raise InvalidInput(f"{name} must be a list of at most {most} strings.")
            labels = (_words(label, f"Each of {name}", MAX_LABEL) for label in values[name])
            # Tags are stored in lower case, whichever way they arrive.
            values[name] = tuple(dict.fromkeys(map(str.lower if name == "tags" else str, labels)))
    if new := {name.casefold() for name in values.get("genres", ())} - genres:
        if len(genres) + len(new) > MAX_SITE_GENRES:
            raise InvalidInput(f"A site has at most {MAX_SITE_GENRES} genres. Use tags for more.")
        genres |= new
    return item, values


def _words(value: object, name: str, most: int) -> str:
    return bulk.text(" ".join(value.split()) if isinstance(value, str) else value, name, most)


def _write(facts_of: dict[int, Facts], new: dict[str, int]) -> None:
    sql.execute_many(
        "INSERT INTO movies_movie (id, title, year, tags, aliases) VALUES (%s, %s, %s, %s, '[]')"
        " ON CONFLICT (id) DO UPDATE"
        " SET title = excluded.title, year = excluded.year, tags = excluded.tags",
        [(film, it.title, it.year, json.dumps(it.tags)) for film, it in facts_of.items()],
    )
    sql.execute_many(
        "INSERT INTO movies_externalid (source, key, movie_id) VALUES (%s, %s, %s)",
        [(SERVICE, item, film) for item, film in new.items()],
    )
    films.set_genres({film: facts.genres for film, facts in facts_of.items()})
    films.changed()
