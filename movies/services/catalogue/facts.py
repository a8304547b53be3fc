"""Reading and writing films' people, plots and other facts. Each fact remembers its source."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from anyascii import anyascii
from django.db import connection, transaction

from movies.formats.facts import MAX_NAME_LENGTH, NAMES, ROLES, Facts
from movies.models import Credit, Movie, Person, Site
from movies.services.base import bulk_writer, sql

COLUMNS = [name for name in NAMES if name not in ROLES]


class Source(StrEnum):
    """Where a fact came from. A source overwrites only itself and those listed after it."""

    STAFF = "staff"
    SERVICE = "service"
    DATASET = "dataset"
    WIKIDATA = "wikidata"
    MEDIA_SERVER = "media server"
    MEMBER = "member"

    def may_overwrite(self, earlier: str | None) -> bool:
        """Say whether this source may replace a fact from that one, or from an unknown one."""
        return earlier is None or _RANK[self] <= _RANK[earlier]


_RANK = {source.value: rank for rank, source in enumerate(Source)}


class Credited(NamedTuple):
    id: int
    name: str


# The people of one film, by role, in order of billing.
People = dict[str, list[Credited]]
# Some facts of one film, by name.
Stated = Mapping[str, object]


def write(facts_of: Mapping[int, Facts], source: Source) -> set[int]:
    """Store what a source says of these films, and return the ids of those that it changed.

    An empty text or list removes a fact, and keeps lesser sources from filling it in again. Call
    `films.changed` afterwards. It makes every process reload, so a long job does that seldom.
    """
    return _write({movie_id: facts.stated() for movie_id, facts in facts_of.items()}, source)


def remove(names_of: Mapping[int, Iterable[str]], source: Source) -> set[int]:
    """Remove the named facts of these films, numbers too, by the same rules as `write`."""
    empty = {name: Movie._meta.get_field(name).get_default() for name in COLUMNS}
    empty |= dict.fromkeys(ROLES, ())
    return _write({id: {name: empty[name] for name in names_of[id]} for id in names_of}, source)


def people(movie_ids: Sequence[int]) -> dict[int, People]:
    """Return each film's people. A film or a role without any gives an empty value."""
    people_of: dict[int, People] = defaultdict(lambda: defaultdict(list))
    for batch in sql.batches(movie_ids):
        credits = Credit.objects.filter(movie__in=batch).order_by("place", "pk")
        for movie_id, role, *person in credits.values_list(
            "movie", "role", "person", "person__name"
        ):
            people_of[movie_id][role].append(Credited._make(person))
    return people_of


def person_key(name: str) -> str:
    """Return what every spelling of a name shares, as "Bong Joon-ho" and "BONG Joon Ho" do."""
    letters = "".join(filter(str.isalnum, anyascii(name).casefold()))
    return (letters or name)[:MAX_NAME_LENGTH]


def _write(facts_of: Mapping[int, Stated], source: Source) -> set[int]:
    changed: set[int] = set()
    for batch in sql.batches(sorted(facts_of), 1000):
        with transaction.atomic():
            changed |= _write_batch({movie_id: facts_of[movie_id] for movie_id in batch}, source)
    Site.add_on_commit("fact_changes", len(changed))
    return changed


def _write_batch(facts_of: Mapping[int, Stated], source: Source) -> set[int]:
    movies = Movie.objects.select_for_update(no_key=True).filter(pk__in=facts_of).order_by("pk")
    rows = list(movies.values("pk", "fact_sources", *COLUMNS))
    people_of = people(list(facts_of))
    changed, new_rows = set(), []
    new_credits: dict[tuple[int, str], Sequence[str]] = {}
    for row in rows:
        movie_id, sources = row["pk"], row["fact_sources"]
        allowed = {
            name: value
            for name, value in facts_of[movie_id].items()
            if source.may_overwrite(sources.get(name))
        }
        new_row = {name: allowed.get(name, row[name]) for name in COLUMNS}
        if "plot" in allowed:  # a credit belongs to its own plot, and goes with it
            new_row["plot_url"] = allowed.get("plot_url", "")
        else:
            new_row["plot_url"] = row["plot_url"]
        for role in ROLES:
            names = allowed.get(role)
            credited = (person.name for person in people_of[movie_id][role])
            if isinstance(names, tuple) and _keys(names) != _keys(credited):
                new_credits[movie_id, role] = names
                changed.add(movie_id)
        if any(new_row[name] != row[name] for name in COLUMNS):
            changed.add(movie_id)
        new_sources = sources | dict.fromkeys(allowed, source.value)
        if movie_id in changed or new_sources != sources:
            new_rows.append((*new_row.values(), _as_json(new_sources), movie_id))
    # The ORM's `bulk_update` builds one CASE for each cell, which takes many times as long.
    assignments = ", ".join(f"{name} = %s" for name in [*COLUMNS, "fact_sources"])
    sql.execute_many(f"UPDATE movies_movie SET {assignments} WHERE id = %s", new_rows)
    _replace_credits(new_credits)
    return changed


def _keys(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(person_key, names)))


def _as_json(sources: dict[str, str]) -> object:
    return Movie._meta.get_field("fact_sources").get_db_prep_save(sources, connection)


def _replace_credits(names_of: Mapping[tuple[int, str], Sequence[str]]) -> None:
    person_ids = _person_ids(name for names in names_of.values() for name in names)
    for role in ROLES:
        movie_ids = [movie_id for movie_id, its_role in names_of if its_role == role]
        Credit.objects.filter(movie__in=movie_ids, role=role).delete()
    credits = [
        (movie_id, person_ids[key], role, place)
        for (movie_id, role), names in names_of.items()
        for place, key in enumerate(_keys(names))
    ]
    if credits:
        bulk_writer.insert("movies_credit", ["movie_id", "person_id", "role", "place"], credits)


def _person_ids(names: Iterable[str]) -> dict[str, int]:
    """Return each name's person by key, adding those who are new."""
    name_of: dict[str, str] = {}
    for name in names:
        name_of.setdefault(person_key(name), name)
    sql.execute_many(
        "INSERT INTO movies_person (key, name) VALUES (%s, %s) ON CONFLICT DO NOTHING",
        sorted(name_of.items()),
    )
    person_ids: dict[str, int] = {}
    for keys in sql.batches(list(name_of)):
        person_ids.update(Person.objects.filter(key__in=keys).values_list("key", "pk"))
    return person_ids
