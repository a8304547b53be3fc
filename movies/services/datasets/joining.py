"""Which of a data set's films the catalogue has: by ids, then by title and year.

In any doubt a film is added as a new one, for a rating on the wrong film cannot be found again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.db.models.functions import Greatest

from movies.errors import InvalidInput
from movies.models import Site
from movies.services.catalogue import films
from movies.services.datasets.film_rows import FilmRow
from movies.services.datasets.id_sources import SITE
from movies.services.datasets.known_films import KnownFilms, alike, could_be
from movies.titles.matching import Matcher

LARGEST_KEPT_ID = 2**53 - 1  # what JSON carries exactly
# A list that has this share of a source's ids is its whole catalogue: the rest were withdrawn.
WHOLE_CATALOGUE = 0.95
_EVERYONES = ("imdb", "tmdb")


@dataclass
class Join:
    film_of: dict[str, int] = field(default_factory=dict)  # by the data set's key
    new: dict[int, FilmRow] = field(default_factory=dict)
    old: dict[int, FilmRow] = field(default_factory=dict)
    keys: list[tuple[int, str, str]] = field(default_factory=list)  # to add: film, source, key
    doubtful: list[FilmRow] = field(default_factory=list)


def join(rows: Sequence[FilmRow], source: str, known: KnownFilms) -> Join:
    result = Join()
    holders = {name: set(known.owners[name].values()) for name in {source, *_EVERYONES}}
    for row in rows:
        if (film := _by_ids(row, source, known, holders)) is not None:
            result.film_of[row.key] = film
    result.film_of.update(_by_title(rows, source, known, result))
    for row in rows:
        if row.key in result.film_of:
            result.old.setdefault(result.film_of[row.key], row)
    _number_the_rest([row for row in rows if row.key not in result.film_of], known, result)
    result.keys = list(_new_keys(rows, source, known, holders, result.film_of))
    return result


def _ids(row: FilmRow, source: str) -> dict[str, str]:
    return row.ids if source in (*_EVERYONES, SITE) else {source: row.key, **row.ids}


def _by_ids(
    row: FilmRow, source: str, known: KnownFilms, holders: dict[str, set[int]]
) -> int | None:
    if source == SITE:
        if not row.key.isdecimal() or int(row.key) not in known.films:
            raise InvalidInput(f"This site has no film with the id {row.key!r}.")
        return int(row.key)
    own = None if source in _EVERYONES else known.owner(source, row.key)
    imdb = known.owner("imdb", row.ids.get("imdb", ""))
    if own and could_be(row, own, known):
        has_other_imdb_id = "imdb" in row.ids and own != imdb and own.id in holders["imdb"]
        if not (has_other_imdb_id and row.title) or alike(row, own):
            return own.id
    if imdb:
        return imdb.id
    # MovieLens gives some TMDB ids to two films.
    tmdb = known.owner("tmdb", row.ids.get("tmdb", ""))
    if tmdb and could_be(row, tmdb, known):
        others = _ids(row, source).keys() - {"tmdb"}
        if not any(tmdb.id in holders[other] for other in others):
            return tmdb.id
    return None


def _by_title(
    rows: Sequence[FilmRow], source: str, known: KnownFilms, result: Join
) -> dict[str, int]:
    taken = set(result.film_of.values())
    free = [film for film in known.films.values() if film.id not in taken]
    waiting = [row for row in rows if row.title and row.year and row.key not in result.film_of]
    if not (free and waiting):
        return {}
    sources = {source, *_EVERYONES}
    listed = sum(row.key in known.owners[source] for row in rows)
    if source not in _EVERYONES and listed >= WHOLE_CATALOGUE * len(known.owners[source]):
        sources.remove(source)
    keys = ((film, name, key) for name in sources for key, film in known.owners[name].items())
    matcher = Matcher(free, keys)
    claims: dict[int, list[tuple[bool, FilmRow]]] = defaultdict(list)
    for row in waiting:
        # Ids that some film holds were weighed above. Here they only rule films out.
        ids = dict.fromkeys(_ids(row, source), "another")
        match = matcher.match(row.title, row.year, ids, aliases=row.aliases, strict=True)
        if match.movie is not None:
            claims[match.movie].append((match.exact, row))
        elif match.status == "ambiguous":
            result.doubtful.append(row)
    found = {}
    for film, rivals in claims.items():
        best = [row for exact, row in rivals if exact] or [row for _, row in rivals]
        if len({row.ids.get("imdb", row.key) for row in best}) == 1:
            found.update({row.key: film for row in best})
        else:
            result.doubtful += best
    return found


def _number_the_rest(rows: list[FilmRow], known: KnownFilms, result: Join) -> None:
    """On an empty site integer ids are kept. Rows with one IMDb id are one film."""
    firsts: dict[str, FilmRow] = {}
    same_as = {row.key: firsts.setdefault(row.ids.get("imdb", f" {row.key}"), row) for row in rows}
    unnumbered = []
    for row in firsts.values():
        number = int(row.key) if row.key.isdecimal() and not known.films else -1
        if 0 <= number <= LARGEST_KEPT_ID and number not in result.new:
            result.new[number] = row
        else:
            unnumbered.append(row)
    Site.change(next_movie_id=Greatest("next_movie_id", max(result.new, default=0) + 1))
    result.new.update(zip(films.new_ids(len(unnumbered)), unnumbered, strict=True))
    numbers = {row.key: number for number, row in result.new.items()}
    result.film_of.update({key: numbers[first.key] for key, first in same_as.items()})


def _new_keys(
    rows: Sequence[FilmRow],
    source: str,
    known: KnownFilms,
    holders: dict[str, set[int]],
    film_of: dict[str, int],
) -> Iterator[tuple[int, str, str]]:
    given: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        film = film_of[row.key]
        for name, key in _ids(row, source).items():
            second = name in _EVERYONES and film in holders[name]
            if not (second or key in known.owners[name] or key in given[name]):
                given[name].add(key)
                holders[name].add(film)
                yield film, name, key
