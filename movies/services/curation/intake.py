"""Taking in films that an outside source describes, so that each is in the catalogue once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Q, QuerySet

from movies.errors import Conflict
from movies.formats.datasets.films import outside_ids, tidy_genres
from movies.formats.entries import clean_title, plausible_year
from movies.formats.facts import MAX_ALIASES, OutsideFilm
from movies.models import ExternalId, Movie, Site
from movies.services.base import sql
from movies.services.base.memory import gc_paused
from movies.services.catalogue import facts, films
from movies.services.catalogue.facts import Source
from movies.services.curation import improving, listing
from movies.titles import pairing
from movies.titles.spelling import title_key

# Each attempt fails only if somebody else adds a film during it.
ATTEMPTS = 5


@dataclass(frozen=True)
class Intake:
    # One for each film that was given, in order. It is None where the film was not to be added,
    # has no title, or could be more than one of the catalogue's.
    ids: list[int | None]
    added: set[int]
    changed: bool  # whether anything in the catalogue is different now


def take_in(
    described: Sequence[OutsideFilm], source: Source, *, add: bool = True, announce: bool = True
) -> Intake:
    """Find each film in the catalogue or add it, store its ids and facts, and return the film ids.

    Outside ids decide first, then title and year. Of two namesakes that fit one of the catalogue's
    films, `pairing` prefers the earlier, so give the best known first. A second call with the same
    films changes nothing. Give a few hundred to a few thousand films at a time.

    With `announce=False` no process learns of the changes until the caller calls `films.changed`.
    """
    described = [_tidied(film) for film in described]
    ids, added = _find_or_add(described, source, add)
    # Nobody checks what a member's file says, so it changes no film that was here before.
    open_ids = [id if id in added or source != Source.MEMBER else None for id in ids]
    changed = _store(open_ids, described, source, added)
    if changed and announce:
        films.changed()
    return Intake(ids, added, changed)


def enrich(film_of: Mapping[int, OutsideFilm], source: Source) -> bool:
    """Store what a source says of films whose ids the caller knows. Returns whether any changed.

    Call `films.changed` afterwards.
    """
    return _store(list(film_of), [_tidied(film) for film in film_of.values()], source, set())


def agree(first: Mapping[str, str], second: Mapping[str, str]) -> bool:
    """Say whether two sets of outside ids could be one film's. IMDb's decides if both have one."""
    shared = first.keys() & second.keys()
    return all(first[source] == second[source] for source in shared & {"imdb"} or shared)


def _store(
    ids: Sequence[int | None], described: Sequence[OutsideFilm], source: Source, added: set[int]
) -> bool:
    """Give each film its ids and facts, and say whether the catalogue has changed."""
    film_of: dict[int, OutsideFilm] = {}
    for movie_id, film in zip(ids, described, strict=True):
        if movie_id is not None:
            film_of.setdefault(movie_id, film)
    with transaction.atomic():
        earlier = [movie_id for movie_id in film_of if movie_id not in added]
        films.lock(earlier)
        improvements = improving.plan({id: film_of[id] for id in earlier}, source)
        improving.write(improvements)
        attached = _attach_ids(ids, described)
    with_new_facts = facts.write({id: film.facts for id, film in film_of.items()}, source)
    return bool(added or improvements or attached or with_new_facts)


def _tidied(film: OutsideFilm) -> OutsideFilm:
    title = clean_title(film.title)
    aliases = dict.fromkeys(map(clean_title, film.aliases))
    own_ids = {name: key for name, key in film.ids.items() if key and name not in ("imdb", "tmdb")}
    return replace(
        film,
        title=title,
        year=plausible_year(film.year),
        aliases=tuple(name for name in aliases if name not in ("", title))[:MAX_ALIASES],
        genres=tidy_genres(film.genres),
        ids=outside_ids(film.ids) | own_ids,
    )


def _find_or_add(
    described: Sequence[OutsideFilm], source: Source, add: bool
) -> tuple[list[int | None], set[int]]:
    """Return each film's id, and the ids of those that are new.

    The search is slow, so it holds no lock. It is repeated if a film was added in the meantime.
    """
    for _ in range(ATTEMPTS):
        next_id = Site.load().next_movie_id
        ids, groups = _find(described)
        if not (add and groups):
            return ids, set()
        with transaction.atomic():
            new_ids = films.new_ids(len(groups))
            if new_ids.start == next_id:
                for movie_id, places in zip(new_ids, groups, strict=True):
                    for place in places:
                        ids[place] = movie_id
                insert(new_ids, [described[places[0]] for places in groups], source)
                _attach_ids([id if id in new_ids else None for id in ids], described)
                return ids, set(new_ids)
    raise Conflict("Others are adding films just now. Try again in a moment.")


@gc_paused()
def _find(described: Sequence[OutsideFilm]) -> tuple[list[int | None], list[list[int]]]:
    """Return each film's id if the catalogue has it, and the places of each film that it lacks."""
    ids = _by_outside_ids(described)
    waiting = [at for at, film in enumerate(described) if ids[at] is None and film.title]
    if not waiting:
        return ids, []
    groups = _same_films(described, waiting)
    # Editions of one film may differ in title or year, and any of them may be the catalogue's.
    editions = {
        (place, title_key(described[at].title), described[at].year): described[at]
        for place, group in enumerate(groups)
        for at in reversed(group)
    }
    group_of = [place for place, _, _ in editions]
    sought = [
        listing.of_outside(film, {name for at in groups[place] for name in described[at].ids})
        for place, film in zip(group_of, editions.values(), strict=True)
    ]
    nearby = listing.of_catalogue(_from_about([film.year for film in sought]))
    movie_ids, taken = list(nearby), set(ids)
    result = pairing.pair(sought, list(nearby.values()))
    settled = {group_of[edition] for edition in result.doubtful}
    for pair in sorted(result.pairs, key=lambda pair: pair.exact):  # so an exact one wins
        # A film that the source has by an id is not also one with a slightly different title.
        if pair.exact or movie_ids[pair.second] not in taken:
            settled.add(group_of[pair.first])
            for at in groups[group_of[pair.first]]:
                ids[at] = movie_ids[pair.second]
    return ids, [group for place, group in enumerate(groups) if place not in settled]


def _by_outside_ids(described: Sequence[OutsideFilm]) -> list[int | None]:
    owners = _owners(described)
    held = films.outside_ids(list(set(owners.values())))

    def owner(film: OutsideFilm) -> int | None:
        if (by_imdb := owners.get(("imdb", film.ids.get("imdb", "")))) is not None:
            return by_imdb
        candidates = (owners[pair] for pair in film.ids.items() if pair in owners)
        # MovieLens gives some TMDB ids to two films, so another IMDb id overrules any other id.
        return next(
            (id for id in candidates if "imdb" not in held[id].keys() & film.ids.keys()), None
        )

    return [owner(film) for film in described]


def _owners(described: Sequence[OutsideFilm]) -> dict[tuple[str, str], int]:
    """Return the catalogue's film for each (source, key) of these films that it knows."""
    wanted = {pair for film in described for pair in film.ids.items()}
    owners = {}
    for keys in sql.batches([key for _, key in wanted]):
        rows = ExternalId.objects.filter(key__in=keys).values_list("source", "key", "movie")
        owners.update({(name, key): id for name, key, id in rows if (name, key) in wanted})
    return owners


def _from_about(years: Sequence[int | None]) -> QuerySet[Movie]:
    """Return the catalogue's films that a film of one of these years could be."""
    if None in years:
        return Movie.objects.all()
    gaps = range(-pairing.MAX_YEARS_APART, pairing.MAX_YEARS_APART + 1)
    near = {year + gap for year in years if year for gap in gaps}
    return Movie.objects.filter(Q(year__in=near) | Q(year=None))


def _same_films(described: Sequence[OutsideFilm], places: list[int]) -> list[list[int]]:
    """Return the places in groups, one for each film: a server may list a film in two editions."""
    groups: list[list[int]] = []
    known: dict[object, list[tuple[list[int], dict[str, str]]]] = defaultdict(list)
    for at in places:
        film = described[at]
        names = [*film.ids.items(), (title_key(film.title), film.year)]
        alike = (entry for name in names for entry in known[name] if agree(entry[1], film.ids))
        group, ids = entry = next(alike, ([], {}))
        if not group:
            groups.append(group)
        group.append(at)
        ids.update(film.ids)
        for name in names:
            known[name].append(entry)
    return groups


def insert(ids: Sequence[int], described: Sequence[OutsideFilm], source: Source) -> None:
    """Add films that are known to be new, under ids from `films.new_ids`, in its transaction."""
    film_of = dict(zip(ids, described, strict=True))
    Movie.objects.bulk_create(
        Movie(
            id=id,
            title=film.title,
            year=film.year,
            aliases=list(film.aliases),
            tags=list(film.tags),
            fact_sources=improving.marks(source),
        )
        for id, film in film_of.items()
    )
    films.set_genres({id: film.genres for id, film in film_of.items()})
    _attach_ids(ids, described)


def _attach_ids(ids: Sequence[int | None], described: Sequence[OutsideFilm]) -> bool:
    """Store the outside ids that no film has yet, and say whether there were any.

    No film gets a second id from one source.
    """
    pairs = [(id, film) for id, film in zip(ids, described, strict=True) if id is not None]
    owners = _owners([film for _, film in pairs])
    present = Movie.objects.filter(pk__in=[id for id, _ in pairs]).values_list("pk", flat=True)
    held = films.outside_ids(list(present))
    new = []
    for movie_id, film in pairs:
        for name, key in film.ids.items():
            if movie_id in held and name not in held[movie_id] and (name, key) not in owners:
                held[movie_id][name], owners[name, key] = key, movie_id
                new.append(ExternalId(movie_id=movie_id, source=name, key=key))
    ExternalId.objects.bulk_create(new, ignore_conflicts=True)
    return bool(new)
