"""A service's catalogue."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated

from django.db import transaction
from django.db.models import QuerySet
from pydantic import AfterValidator, Field

from movies.errors import InvalidInput
from movies.models import ExternalId, Genre, Movie, Site
from movies.models.films import FIRST_YEAR, LAST_YEAR
from movies.services.base import sql
from movies.services.base.records import Input
from movies.services.catalogue import films
from movies.services.datasets.inventory import SERVICE
from movies.services.ratings import ratings
from movies.services.service_api import bulk, ids
from movies.services.service_api.bulk import Id, Outcome

MAX_SITE_GENRES = 500


def _one_line(text: str, *, longest: int) -> str:
    return bulk.printable(" ".join(text.split()), longest)


def _each_once(labels: list[str]) -> list[str]:
    return list(dict.fromkeys(labels))


Title = Annotated[str, AfterValidator(partial(_one_line, longest=500))]
Label = Annotated[str, AfterValidator(partial(_one_line, longest=100))]
# Tags are stored in lower case, whichever way they arrive.
Tag = Annotated[Label, AfterValidator(str.lower)]


class Item(Input):
    """A row that adds an item, or changes the fields that it gives."""

    id: Id
    title: Title = ""
    year: int | None = Field(None, ge=FIRST_YEAR, le=LAST_YEAR)
    genres: Annotated[list[Label], Field(max_length=20), AfterValidator(_each_once)] = []
    tags: Annotated[list[Tag], Field(max_length=100), AfterValidator(_each_once)] = []


@dataclass(frozen=True, slots=True)
class StoredItem:
    """An item as it is stored."""

    id: str
    title: str
    year: int | None = None
    genres: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    def facts(self) -> tuple[object, ...]:
        """Return what two equal items share. The order and case of their genres do not count."""
        return self.title, self.year, {name.casefold() for name in self.genres}, self.tags


def listed() -> QuerySet[ExternalId]:
    return ExternalId.objects.filter(source=SERVICE).order_by("id")


def upsert(rows: Sequence[object]) -> Outcome:
    """Add items, or change the fields given. A new item without a title is called by its id."""
    outcome = Outcome()
    site_genres = {name.casefold() for name in Genre.objects.values_list("name", flat=True)}
    given = outcome.sift(rows, lambda row: _read(row, site_genres)).values()
    Site.load()
    with transaction.atomic():
        # Films are locked before the site's row, as in every writer that locks both.
        films.lock(list(ids.films_of(item.id for item in given).values()))
        Site.objects.select_for_update().get()  # two calls must not both add one item
        film_of = ids.films_of(item.id for item in given)
        before = stored(film_of)
        after = dict(before)
        for item in given:
            old = after.get(item.id) or StoredItem(item.id, title=item.id)
            after[item.id] = replace(old, **item.model_dump(exclude_unset=True))
        new = [id for id in after if id not in before]
        changed = [
            item
            for id, item in after.items()
            if id not in before or item.facts() != before[id].facts()
        ]
        if changed:
            _write(changed, film_of | dict(zip(new, films.new_ids(len(new)), strict=True)), new)
    outcome.changed = len(changed)
    return outcome


def delete(items: Sequence[object]) -> Outcome:
    """Delete items with the service's ratings of them. A film that others use stays, for them."""
    outcome = Outcome()
    named = outcome.sift(items, bulk.read_id).values()
    with transaction.atomic():
        film_of = ids.films_of(named)
        films.lock(list(film_of.values()))
        for batch in sql.batches(list(film_of)):
            outcome.changed += listed().filter(key__in=batch).delete()[0]
        # A merged film can have a second id, and then only loses this one.
        orphans = set(film_of.values())
        for batch in sql.batches(list(orphans)):
            orphans.difference_update(
                listed().filter(movie__in=batch).values_list("movie", flat=True)
            )
        movie_ids = sorted(orphans)
        shared = films.in_use(
            movie_ids,
            except_dataset=SERVICE,
            except_site_collections=True,
        )
        ratings.delete_of_films(SERVICE, sorted(shared))
        if film_of:
            films.delete([film for film in movie_ids if film not in shared])
    return outcome


def stored(film_of: Mapping[str, int]) -> dict[str, StoredItem]:
    """Return these items by id, in the order given, without any that has just been deleted."""
    genres_of, facts_of = defaultdict(list), {}
    for batch in sql.batches(list(film_of.values())):
        links = Movie.genres.through.objects.filter(movie__in=batch)
        for film, name in links.values_list("movie_id", "genre__name"):
            genres_of[film].append(name)
        rows = Movie.objects.filter(pk__in=batch).values_list("id", "title", "year", "tags")
        for film, title, year, tags in rows:
            facts_of[film] = (title, year, sorted(genres_of[film]), tags)
    return {id: StoredItem(id, *facts_of[film]) for id, film in film_of.items() if film in facts_of}


def _read(row: object, site_genres: set[str]) -> Item:
    """Check a row, and add its genres to the site's, which are in lower case."""
    item = Item.parse(row)
    new = {name.casefold() for name in item.genres} - site_genres
    if new and len(site_genres) + len(new) > MAX_SITE_GENRES:
        raise InvalidInput(f"A site has at most {MAX_SITE_GENRES} genres. Use tags for more.")
    site_genres |= new
    return item


def _write(items: Sequence[StoredItem], film_of: Mapping[str, int], new: Iterable[str]) -> None:
    sql.execute_many(
        "INSERT INTO movies_movie (id, title, year, tags, aliases) VALUES (%s, %s, %s, %s, '[]')"
        " ON CONFLICT (id) DO UPDATE"
        " SET title = excluded.title, year = excluded.year, tags = excluded.tags",
        [(film_of[item.id], item.title, item.year, json.dumps(item.tags)) for item in items],
    )
    sql.execute_many(
        "INSERT INTO movies_externalid (source, key, movie_id) VALUES (%s, %s, %s)",
        [(SERVICE, id, film_of[id]) for id in new],
    )
    films.set_genres({film_of[item.id]: item.genres for item in items})
    films.changed()
