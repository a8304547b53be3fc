"""Staff's edits of one film. What they change is theirs, and no source overwrites it."""

from collections.abc import Collection, Mapping, Sequence

from django.db import transaction

from movies.errors import NotFound
from movies.formats.facts import NAMES, ROLES, Value
from movies.models import Movie, Person
from movies.services.catalogue import facts, films
from movies.services.catalogue.facts import Source

# Everything that staff can edit. The values of `_OWN_COLUMNS` and the genres are not `Facts`.
_OWN_COLUMNS = ("title", "year", "aliases", "tags")
FIELDS = (*_OWN_COLUMNS, "genres", *NAMES)

_SOURCE_WORDS = {
    Source.STAFF: "Set by staff",
    Source.SERVICE: "From the service API",
    Source.DATASET: "From a data set",
    Source.WIKIDATA: "From Wikidata or Wikipedia",
    Source.MEDIA_SERVER: "From a media server",
    Source.MEMBER: "From a member",
}


def values_of(movie: Movie) -> dict[str, Value]:
    """Return a stored film's value for each of `FIELDS`, with its people and genres by name."""
    people = facts.people([movie.pk])[movie.pk]
    return {
        **{name: getattr(movie, name) for name in (*_OWN_COLUMNS, *facts.COLUMNS)},
        **{role: [person.name for person in people[role]] for role in ROLES},
        "genres": sorted(movie.genres.values_list("name", flat=True)),
    }


def source_in_words(label: str) -> str:
    """Return a phrase such as "From a data set: imdb" for a label from `fact_sources`."""
    origin = label.partition(":")[2]
    return _SOURCE_WORDS[Source.of(label)] + (f": {origin}" if origin else "")


def edit(movie_id: int, changes: Mapping[str, Value], release: Collection[str] = ()) -> None:
    """Store tidy values, by name, as staff's. Give only those that staff really changed.

    The fields named in `release` keep their values, but stop being staff's.
    """
    with transaction.atomic():
        movie = Movie.objects.select_for_update(no_key=True).filter(pk=movie_id).first()
        if movie is None:
            raise NotFound("This film has just been deleted or merged.")
        own = {name: changes[name] for name in _OWN_COLUMNS if name in changes}
        sources = {name: by for name, by in movie.fact_sources.items() if name not in release}
        sources |= dict.fromkeys(changes, Source.STAFF.value)
        Movie.objects.filter(pk=movie_id).update(**own, fact_sources=sources)
        if "genres" in changes:
            films.set_genres({movie_id: _names(changes["genres"])})
        _correct_spellings(movie_id, [name for role in ROLES for name in _names(changes.get(role))])
        stated = {name: changes[name] for name in NAMES if name in changes}
        if "plot" in stated or "plot_url" in stated:  # the two are written as one
            stated = {"plot": movie.plot, "plot_url": movie.plot_url} | stated
        facts.write_values({movie_id: stated}, Source.STAFF)
        if not stated.keys().isdisjoint(ROLES):
            facts.delete_people_without_films()
        films.changed()


def _names(value: Value) -> Sequence[str]:
    return value if isinstance(value, list | tuple) else ()


def _correct_spellings(movie_id: int, names: Sequence[str]) -> None:
    """Rename those of the film's people whose names staff have typed with other accents or case."""
    credited = Person.objects.filter(credits__movie=movie_id).distinct()
    typed = {facts.person_key(name): name for name in names}
    for person in credited.filter(key__in=typed).exclude(name__in=names):
        Person.objects.filter(pk=person.pk).update(name=typed[person.key])
