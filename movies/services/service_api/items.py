"""A service's catalogue."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Annotated, NotRequired

from django.db import transaction
from django.db.models import QuerySet
from pydantic import AfterValidator, Field, TypeAdapter
from typing_extensions import TypedDict

from movies.errors import InvalidInput, UserError
from movies.formats.facts import NAMES, Facts
from movies.models import ExternalId, Genre, Movie, Site
from movies.models.films import FIRST_YEAR, LAST_YEAR
from movies.services.base import sql
from movies.services.base.records import Input
from movies.services.catalogue import facts, films
from movies.services.catalogue.facts import Source
from movies.services.datasets.inventory import SERVICE
from movies.services.ratings import ratings
from movies.services.service_api import bulk, ids, offers
from movies.services.service_api.bulk import AnyMoment, Id, Outcome
from movies.services.service_api.fields import Value
from movies.services.service_api.offers import NO_TERMS, Attributes, Terms

MAX_SITE_GENRES = 500
MAX_NAMES = 500
BASICS = {"title", "year", "genres", "tags"}


def _one_line(text: str, *, longest: int) -> str:
    return bulk.printable(" ".join(text.split()), longest)


def _each_once(labels: list[str]) -> list[str]:
    return list(dict.fromkeys(labels))


Title = Annotated[str, AfterValidator(partial(_one_line, longest=500))]
Label = Annotated[str, AfterValidator(partial(_one_line, longest=100))]
# Tags are stored in lower case, whichever way they arrive.
Tag = Annotated[Label, AfterValidator(str.lower)]
Names = Annotated[list[str], Field(max_length=MAX_NAMES)]


class Item(Input):
    """A row that adds an item, or changes the fields that it gives. A null removes a fact."""

    id: Id
    title: Title = ""
    year: int | None = Field(None, ge=FIRST_YEAR, le=LAST_YEAR)
    genres: Annotated[list[Label], Field(max_length=20), AfterValidator(_each_once)] = []
    tags: Annotated[list[Tag], Field(max_length=100), AfterValidator(_each_once)] = []
    directors: Names | None = None
    writers: Names | None = None
    cast: Names | None = None
    """The leading actors first."""
    series: str | None = None
    language: str | None = None
    """ISO 639-1, such as ja."""
    runtime: int | None = None
    """In minutes."""
    age_rating: str | None = None
    plot: str | None = None
    plot_url: str | None = None
    """The page that the plot is quoted from."""
    trailer: str | None = None
    """A YouTube id."""
    public_score: float | None = None
    """Out of 10."""
    public_votes: int | None = None
    attributes: Attributes = {}
    """The service's own. One that is left out keeps its value, and null removes it."""
    available_from: AnyMoment | None = None
    available_until: AnyMoment | None = None
    """From this instant on, the item is in no list."""

    def facts(self) -> Facts:
        return Facts(**self.model_dump(include=set(NAMES)))

    def terms_after(self, old: Terms) -> Terms:
        """Return the item's terms once this row has changed the old ones."""
        given = {name: getattr(self, name) for name in offers.WINDOW & self.model_fields_set}
        merged = {**old.attributes, **self.attributes}
        attributes = {name: value for name, value in merged.items() if value is not None}
        return replace(old, attributes=attributes, **given)


class StoredItem(TypedDict):
    """An item as it is stored. Facts and terms that it does not have are left out."""

    id: str
    title: str
    year: int | None
    genres: list[str]
    tags: list[str]
    directors: NotRequired[list[str]]
    writers: NotRequired[list[str]]
    cast: NotRequired[list[str]]
    series: NotRequired[str]
    language: NotRequired[str]
    runtime: NotRequired[int]
    age_rating: NotRequired[str]
    plot: NotRequired[str]
    plot_url: NotRequired[str]
    trailer: NotRequired[str]
    public_score: NotRequired[float]
    public_votes: NotRequired[int]
    attributes: NotRequired[dict[str, Value]]
    available_from: NotRequired[datetime]
    available_until: NotRequired[datetime]


@dataclass(frozen=True, slots=True)
class Basics:
    """What every item has, apart from its facts and terms."""

    title: str
    year: int | None = None
    genres: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    edited_by_staff: frozenset[str] = frozenset()

    def after(self, item: Item) -> "Basics":
        """Return these as a row changes them. What staff have edited stays."""
        changing = (BASICS & item.model_fields_set) - self.edited_by_staff
        return replace(self, **{name: getattr(item, name) for name in changing})

    def compared(self) -> tuple[object, ...]:
        """Return what two equal items share. The order and case of their genres do not count."""
        return self.title, self.year, {name.casefold() for name in self.genres}, self.tags


def listed() -> QuerySet[ExternalId]:
    return ExternalId.objects.filter(source=SERVICE).order_by("id")


def upsert(rows: Sequence[object]) -> Outcome:
    """Add items, or change the fields given. A new item without a title is called by its id."""
    outcome = Outcome()
    site_genres = {name.casefold() for name in Genre.objects.values_list("name", flat=True)}
    given = outcome.sift(rows, lambda row: _read(row, site_genres))
    Site.load()
    with transaction.atomic():
        # Films are locked before the site's row, as in every writer that locks both.
        films.lock(list(ids.films_of(item.id for item in given.values()).values()))
        Site.objects.select_for_update().get()  # two calls must not both add one item
        film_of = ids.films_of(item.id for item in given.values())
        old_terms = offers.terms_of(list(film_of.values()))
        terms = {id: old_terms.get(film, NO_TERMS) for id, film in film_of.items()}
        accepted = _apply_terms(given, terms, outcome)
        changed = _write_basics(accepted, film_of)
        changed |= _write_facts(accepted, film_of)
        new_terms = {
            film: terms[id]
            for id, film in film_of.items()
            if terms[id] != old_terms.get(film, NO_TERMS)
        }
        offers.write(new_terms)
        outcome.changed = len(changed.union(new_terms))
        if outcome.changed:
            films.changed()
    return outcome


def delete(items: Sequence[object]) -> Outcome:
    """Delete items with the service's ratings of them. A film that others use stays, for them."""
    outcome = Outcome()
    named = outcome.sift(items, bulk.read_id).values()
    with transaction.atomic():
        film_of = ids.films_of(named)
        films.lock(list(film_of.values()))
        for keys in sql.batches(list(film_of)):
            outcome.changed += listed().filter(key__in=keys).delete()[0]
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
        offers.write(dict.fromkeys(shared, NO_TERMS))
        if film_of:
            films.delete([film for film in movie_ids if film not in shared])
    return outcome


def stored(film_of: Mapping[str, int]) -> list[StoredItem]:
    """Return these items in the order given, without any that has just been deleted."""
    movie_ids = list(film_of.values())
    basics_of, people_of = _basics_of(movie_ids), facts.people(movie_ids)
    terms_of = offers.terms_of(movie_ids)
    facts_of = {
        row["pk"]: row
        for row in Movie.objects.filter(pk__in=movie_ids).values("pk", *facts.COLUMNS)
    }

    def describe(id: str, film: int) -> dict[str, object]:
        names = {role: [each.name for each in people] for role, people in people_of[film].items()}
        more = {**facts_of.get(film, {}), **names, **vars(terms_of.get(film, NO_TERMS))}
        known = {name: value for name, value in more.items() if value not in (None, "", {})}
        return {"id": id, **asdict(basics_of[film]), **known}

    described = [describe(id, film) for id, film in film_of.items() if film in basics_of]
    return TypeAdapter(list[StoredItem]).validate_python(described)


def _read(row: object, site_genres: set[str]) -> Item:
    """Check a row, and add its genres to the site's, which are in lower case."""
    item = Item.parse(row)
    item.facts()  # It refuses a fact that cannot be right.
    new = {name.casefold() for name in item.genres} - site_genres
    if new and len(site_genres) + len(new) > MAX_SITE_GENRES:
        raise InvalidInput(f"A site has at most {MAX_SITE_GENRES} genres. Use tags for more.")
    site_genres |= new
    return item


def _apply_terms(
    given: Mapping[int, Item], terms: dict[str, Terms], outcome: Outcome
) -> list[Item]:
    """Change `terms` as the rows say. Return the rows that fit, and reject the others."""
    types, accepted = offers.AttributeTypes(), []
    for place, item in given.items():
        try:
            new_terms = item.terms_after(terms.get(item.id, NO_TERMS))
            types.admit(new_terms.attributes)
        except UserError as error:
            outcome.reject(place, error)
        else:
            terms[item.id] = new_terms
            accepted.append(item)
    return accepted


def _write_facts(items: Iterable[Item], film_of: Mapping[str, int]) -> set[int]:
    """Store the rows' facts, and return the films that changed. A null removes a fact."""
    row_of: dict[int, Item] = {}
    for item in items:
        if item.model_fields_set.intersection(NAMES):
            earlier = row_of.get(film_of[item.id], item)
            row_of[film_of[item.id]] = earlier.model_copy(
                update=item.model_dump(exclude_unset=True)
            )
    facts_of = {film: row.facts() for film, row in row_of.items()}
    nulls_of = {
        film: nulls
        for film, row in row_of.items()
        if (nulls := row.model_fields_set.intersection(NAMES) - facts_of[film].stated().keys())
    }
    return facts.write(facts_of, Source.SERVICE) | facts.remove(nulls_of, Source.SERVICE)


def _basics_of(movie_ids: Sequence[int]) -> dict[int, Basics]:
    genres_of, basics_of = defaultdict(list), {}
    for batch in sql.batches(movie_ids):
        links = Movie.genres.through.objects.filter(movie__in=batch)
        for film, name in links.values_list("movie_id", "genre__name"):
            genres_of[film].append(name)
        movies = Movie.objects.filter(pk__in=batch)
        for film, title, year, tags, sources in movies.values_list(
            "id", "title", "year", "tags", "fact_sources"
        ):
            edited = frozenset(name for name, source in sources.items() if source == Source.STAFF)
            basics_of[film] = Basics(title, year, sorted(genres_of[film]), tags, edited)
    return basics_of


def _write_basics(items: Sequence[Item], film_of: dict[str, int]) -> set[int]:
    """Store the rows' basics, and return the films that changed. New items join `film_of`."""
    before = _basics_of(list(film_of.values()))
    new = list(dict.fromkeys(item.id for item in items if item.id not in film_of))
    if new:
        film_of.update(zip(new, films.new_ids(len(new)), strict=True))
    after = before | {film_of[id]: Basics(title=id) for id in new}
    for item in items:
        after[film_of[item.id]] = after[film_of[item.id]].after(item)
    changed = {
        film: basics
        for film, basics in after.items()
        if film not in before or basics.compared() != before[film].compared()
    }
    sql.execute_many(
        "INSERT INTO movies_movie (id, title, year, tags, aliases) VALUES (%s, %s, %s, %s, '[]')"
        " ON CONFLICT (id) DO UPDATE"
        " SET title = excluded.title, year = excluded.year, tags = excluded.tags",
        [(film, each.title, each.year, json.dumps(each.tags)) for film, each in changed.items()],
    )
    sql.execute_many(
        "INSERT INTO movies_externalid (source, key, movie_id) VALUES (%s, %s, %s)",
        [(SERVICE, id, film_of[id]) for id in new],
    )
    if changed:
        films.set_genres({film: basics.genres for film, basics in changed.items()})
    return set(changed)
