"""Reading and writing films' people, plots and other facts. Each fact remembers its source."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii
from django.db import connection, transaction

from movies.formats.facts import EMPTY, MAX_NAME_LENGTH, NAMES, ROLES, Facts, Value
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

    @classmethod
    def of(cls, label: str) -> "Source":
        """Return the source of a label from a film's `fact_sources`."""
        return cls(label.partition(":")[0])

    def label(self, origin: str = "") -> str:
        """Return what a film's `fact_sources` holds for this source, such as "dataset:imdb"."""
        return f"{self}:{origin}" if origin else self.value

    def may_overwrite(self, label: str | None) -> bool:
        """Say whether this source may replace a fact with that label, or with none."""
        return label is None or _RANK[self] <= _RANK[label.partition(":")[0]]


_RANK = {source.value: rank for rank, source in enumerate(Source)}


class Credited(NamedTuple):
    id: int
    name: str


# The people of one film, by role, in order of billing.
People = dict[str, list[Credited]]


def write(facts_of: Mapping[int, Facts], source: Source) -> set[int]:
    """Store what a source says of these films, and return the ids of those that it changed.

    An empty text or list removes a fact, and keeps lesser sources from filling it in again. Call
    `films.changed` afterwards. It makes every process reload, so a long job does that seldom.
    """
    return write_values({movie_id: facts.stated() for movie_id, facts in facts_of.items()}, source)


def remove(names_of: Mapping[int, Iterable[str]], source: Source) -> set[int]:
    """Remove the named facts of these films, numbers too, by the same rules as `write`."""
    emptied = {id: {name: EMPTY[name] for name in names} for id, names in names_of.items()}
    return write_values(emptied, source)


def write_values(
    values_of: Mapping[int, Mapping[str, Value]], source: Source, origin: str = ""
) -> set[int]:
    """Do as `write` does, for tidy values by name. Here None removes a number.

    `origin` says which of the source's kind it is, such as a data set's name.
    """
    changed: set[int] = set()
    for batch in sql.batches(sorted(values_of), 1000):
        with transaction.atomic():
            changed |= _write_batch({id: values_of[id] for id in batch}, source, origin)
    Site.add_on_commit("fact_changes", len(changed))
    return changed


def withdraw(movie_ids: Sequence[int], label: str) -> None:
    """Remove these films' facts that have this label, so that any source may give them anew.

    Call it in a transaction.
    """
    movies = Movie.objects.select_for_update(no_key=True).filter(pk__in=movie_ids).order_by("pk")
    names_of, remaining = {}, []
    for movie_id, sources in movies.values_list("pk", "fact_sources"):
        names_of[movie_id] = [name for name in NAMES if sources.get(name) == label]
        others = {name: holder for name, holder in sources.items() if holder != label}
        remaining.append((_as_json(others), movie_id))
    remove(names_of, Source.of(label))
    sql.execute_many("UPDATE movies_movie SET fact_sources = %s WHERE id = %s", remaining)


def delete_people_without_films() -> None:
    """Delete those whose last credit has gone, so that no search finds an empty page."""
    with transaction.atomic(), connection.cursor() as cursor:
        # The ORM would load each person first, to look for the credits that go with them.
        cursor.execute(
            "DELETE FROM movies_person WHERE NOT EXISTS"
            " (SELECT 1 FROM movies_credit WHERE person_id = movies_person.id)"
        )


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


@lru_cache(maxsize=20_000)  # a batch asks for each name several times
def person_key(name: str) -> str:
    """Return what every spelling of a name shares, as "Bong Joon-ho" and "BONG Joon Ho" do."""
    letters = "".join(filter(str.isalnum, anyascii(name).casefold()))
    return (letters or name)[:MAX_NAME_LENGTH]


def _write_batch(
    values_of: Mapping[int, Mapping[str, Value]], source: Source, origin: str
) -> set[int]:
    movies = Movie.objects.select_for_update(no_key=True).filter(pk__in=values_of).order_by("pk")
    rows = list(movies.values("pk", "fact_sources", *COLUMNS))
    people_of = people(list(values_of))
    changed, new_rows = set(), []
    new_credits: dict[tuple[int, str], Sequence[str]] = {}
    for row in rows:
        movie_id, sources = row["pk"], row["fact_sources"]
        allowed = {
            name: value
            for name, value in values_of[movie_id].items()
            if source.may_overwrite(sources.get(name))
        }
        new_row = {name: allowed.get(name, row[name]) for name in COLUMNS}
        # A plot's page is its credit, so the two come and go together.
        new_row["plot_url"] = allowed.get("plot_url", "") if "plot" in allowed else row["plot_url"]
        differing = {name for name in COLUMNS if new_row[name] != row[name]}
        for role in ROLES:
            names = allowed.get(role)
            credited = (person.name for person in people_of[movie_id][role])
            if isinstance(names, tuple | list) and _keys(names) != _keys(credited):
                new_credits[movie_id, role] = names
                differing.add(role)
        # A data set that only repeats a fact leaves it to the one that gave it first.
        new_sources = sources | {
            name: source.label(origin)
            for name in allowed
            if name in differing or not sources.get(name, "").startswith(source)
        }
        if differing:
            changed.add(movie_id)
        if differing or new_sources != sources:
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
