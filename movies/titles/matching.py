"""Which film of a catalogue a title, a year and some outside ids mean."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from rapidfuzz.fuzz import ratio

from movies.titles.near import NearTitles
from movies.titles.spelling import (
    FilmTitles,
    essential_words,
    fold,
    is_distinctive,
    parse_title,
    title_key,
    without_article,
)

MAX_CANDIDATES = 8
MAX_NAMES = 6  # of a title's bracketed and other names, these many are tried
MAX_YEARS_APART = 5  # between two sites' years for one film, as when its release was held up
SAME_TITLE = "Same title and year."
_NEARLY = "Nearly the same title, and the same year."
# The ids that several sites share come first, and IMDb's is the only one that is never repeated.
_TRUSTED_FIRST = ("imdb", "tmdb")
_SOURCE_NAMES = {"imdb": "IMDb", "tmdb": "TMDB", "movielens": "MovieLens"}
# Other brackets hold another name of the film. These are read as a subtitle, which is not dropped.
_OTHER_WORK_IN_BRACKETS = re.compile(
    r" \((trailer|teaser|short|prologue|making of|behind the scenes|featurette"
    r"|(?:tv )?(?:mini[- ]?)?series|tv show|season \d+|(?:video )?game|book|novel)\)",
    re.IGNORECASE,
)
_BARE_YEAR = re.compile(r"(.+?)[ ,;-]+\[?(19\d\d|20\d\d)\]?")


@dataclass(frozen=True)
class Match:
    status: Literal["matched", "ambiguous", "unmatched"]
    movie: int | None = None
    candidates: tuple[int, ...] = ()  # an unmatched title may have some too, as suggestions
    reason: str = ""
    exact: bool = False  # by an id, or by title and year: nobody need check it


@dataclass(frozen=True)
class _Source:
    owners: dict[str, list[int]]  # films by key
    identified: set[int]


class Matcher:
    """An index of a catalogue. `keys` holds (film id, source, key), as in (1, "imdb", "tt01")."""

    def __init__(
        self, films: Iterable[FilmTitles], keys: Iterable[tuple[int, str, str]] = ()
    ) -> None:
        self._films = {film.id: film for film in films}
        self._by_title: dict[str, list[FilmTitles]] = defaultdict(list)
        words_of: dict[str, str] = {}
        for film in self._films.values():
            for name in (film.title, *film.aliases):
                words = words_of[name] = " ".join(essential_words(fold(name)))
                self._by_title[words.replace(" ", "")].append(film)
        self._near = NearTitles(self._films.values(), words_of)
        self._keys = list(keys)
        self._sources: dict[str, _Source] = {}

    def _source(self, name: str) -> _Source:
        """Return one source's ids. They are indexed on first use, since most files have none."""
        if name not in self._sources:
            owners = defaultdict(list)
            for film_id, source, key in self._keys:
                if source == name and film_id in self._films:
                    owners[key].append(film_id)
            self._sources[name] = _Source(owners, set(chain.from_iterable(owners.values())))
        return self._sources[name]

    def match(
        self,
        title: str,
        year: int | None = None,
        ids: Mapping[str, str] | None = None,
        *,
        aliases: Sequence[str] = (),
        exclude: Container[int] = (),
    ) -> Match:
        """Return the film that is meant. Ids decide first, then title and year, then spelling.

        An id that the title and year contradict is not trusted: its film is only offered.
        """
        ids = {source: key for source, key in (ids or {}).items() if key}
        owners, source = self._owners(ids) if ids else ([], "")
        owners = [film for film in owners if film.id not in exclude]
        if owners and not title:
            return _by_id_alone(owners, source, year)
        parsed = parse_title(_OTHER_WORK_IN_BRACKETS.sub(r": \1", title))
        year = year or parsed.year
        names = [parsed.name, *parsed.aliases, *(parse_title(alias).name for alias in aliases)]
        if parsed.aliases:  # the bracket may be part of the name after all
            names.insert(0, " ".join([parsed.name, *parsed.aliases]))
        names = [name for name in names if name][:MAX_NAMES]
        if len(owners) == 1:
            return self._checked(owners[0], source, names, year, exclude)

        def possible(film: FilmTitles) -> bool:
            if owners:
                return film in owners
            return not (film.id in exclude or (ids and self._other_id(film, ids)))

        named = self._named(names)
        namesakes = [] if owners else _namesakes(names, named)
        for films, reason in self._attempts(names, named, year):
            if films and (films := [f for f in films if possible(f) and f not in namesakes]):
                return _outcome(films, reason, exact=reason == SAME_TITLE)
        if owners:
            return _outcome(owners, "", exact=False)
        if not year and (bare := _BARE_YEAR.fullmatch(parsed.name)):
            return self.match(bare[1], int(bare[2]), ids, aliases=aliases, exclude=exclude)
        if others := sorted(filter(possible, named), key=lambda film: _years_apart(film, year)):
            reason = "The catalogue has this title, but as another film."
            return Match("unmatched", None, _first_ids(others), reason)
        if similar := list(filter(possible, self._similar(names, year))):
            reason = "No film has quite this title."
            return Match("unmatched", None, _first_ids(similar), reason)
        return Match("unmatched", reason="Not in the catalogue.")

    def _checked(
        self,
        owner: FilmTitles,
        source: str,
        names: Sequence[str],
        year: int | None,
        exclude: Container[int],
    ) -> Match:
        """Return the match for a film that has the row's id, unless the row describes another."""
        id_name = f"{_SOURCE_NAMES.get(source, source)} id"
        named = [film for film in self._named(names) if film.id not in exclude]
        gap = _years_apart(owner, year)
        rivals = [film for film in named if film != owner and _years_apart(film, year) <= 1]
        if owner in named:
            contradicted = gap > MAX_YEARS_APART or (gap > 1 and bool(rivals))
        elif rivals:
            contradicted = True
        elif _is_alike(names, owner):
            contradicted = gap > MAX_YEARS_APART
        else:
            # It may be a translation. But TMDB gives series the numbers of films, so there the
            # year has to bear the id out.
            contradicted = gap > 1 or (year is None and source != "imdb")
            if not contradicted:
                return Match("matched", owner.id, reason=f"Same {id_name}, but another title.")
        if not contradicted:
            return Match("matched", owner.id, reason=f"Same {id_name}.", exact=True)
        reason = f"Its {id_name} belongs to a film with another title or year."
        return Match(
            "ambiguous" if rivals else "unmatched", None, _first_ids([*rivals, owner]), reason
        )

    def _similar(self, names: Sequence[str], year: int | None) -> list[FilmTitles]:
        """Return the films to offer for a title that matches none."""
        if year:
            return self._near.with_a_subtitle_less(names, year)
        return self._near.beginning_with(names[0], MAX_CANDIDATES) if names else []

    def _owners(self, ids: Mapping[str, str]) -> tuple[list[FilmTitles], str]:
        """Return the films that hold the most trusted of these ids, and that id's source."""
        tried: dict[str, str] = {}
        for source in dict.fromkeys([*_TRUSTED_FIRST, *ids]):
            if source in ids:
                films = [self._films[i] for i in self._source(source).owners.get(ids[source], ())]
                # IMDb merges its duplicates, so an unknown IMDb id does not overrule TMDB's.
                if source not in _TRUSTED_FIRST:
                    films = [film for film in films if not self._other_id(film, tried)]
                if films:
                    return films, source
                tried[source] = ids[source]
        return [], ""

    def _other_id(self, film: FilmTitles, ids: Mapping[str, str]) -> bool:
        """Say whether the film has a different id from one of these ids' sources."""
        return any(
            film.id in self._source(source).identified
            and film.id not in self._source(source).owners.get(key, ())
            for source, key in ids.items()
        )

    def _named(self, names: Sequence[str]) -> list[FilmTitles]:
        films = (film for name in names for film in self._by_title.get(title_key(name), ()))
        return list({film.id: film for film in films}.values())

    def _attempts(
        self, names: Sequence[str], named: list[FilmTitles], year: int | None
    ) -> Iterator[tuple[list[FilmTitles], str]]:
        """Yield sets of films that the names could mean, the surest first, each with a reason."""
        if not named:
            if year:
                yield from ((films, _NEARLY) for films in self._near.attempts(names, year))
            return
        folded = {fold(name) for name in names}
        by_name = [film for film in named if fold(film.title) in folded]
        spelled = [film for film in named if folded & _spellings(film)]
        if year is None:
            yield spelled, "Same title; the row has no year."
            yield named, "Same title; the row has no year."
            return

        def within(films: list[FilmTitles], gap: int) -> list[FilmTitles]:
            return [film for film in films if film.year and abs(film.year - year) <= gap]

        long_title = any(map(is_distinctive, folded))
        for films in (by_name, spelled, named):
            yield within(films, 0), SAME_TITLE
        yield within(spelled, 1), "Same title, a year apart."
        if long_title:
            yield within(named, 1), "Same title, a year apart."
        for films in self._near.attempts(names, year):
            yield films, _NEARLY
        if long_title:
            yield within(spelled, 2), "Same title, two years apart."
        if len(named) == 1 and named[0].year is None:
            yield spelled, "Same title; the catalogue has no year."


def _by_id_alone(owners: list[FilmTitles], source: str, year: int | None) -> Match:
    """Return the match for a row without a title, whose year may still contradict its id."""
    id_name = f"{_SOURCE_NAMES.get(source, source)} id"
    # TMDB gives series the numbers of films, so there the year has to be close.
    allowed = 1 if source == "tmdb" else MAX_YEARS_APART
    if fitting := [film for film in owners if _years_apart(film, year) <= allowed]:
        return _outcome(fitting, f"Same {id_name}.", exact=True)
    reason = f"Its {id_name} belongs to a film of another year."
    return Match("unmatched", None, _first_ids(owners), reason)


def _years_apart(film: FilmTitles, year: int | None) -> int:
    return abs(film.year - year) if film.year and year else 0


def _is_alike(names: Sequence[str], film: FilmTitles) -> bool:
    """Say whether one of the names is this film's title with some words more, or a few slips."""
    titles = [essential_words(title) for title in _spellings(film)]
    return any(
        set(words) <= set(title)
        or set(title) <= set(words)
        or ratio(words_text, "".join(title)) > 80
        for words in (essential_words(fold(name)) for name in names)
        if (words_text := "".join(words))
        for title in titles
    )


def _spellings(film: FilmTitles) -> set[str]:
    return {fold(name) for name in (film.title, *film.aliases)}


def _namesakes(names: Sequence[str], named: list[FilmTitles]) -> list[FilmTitles]:
    """Return the films that differ from the name by an article, if another has exactly that name.

    "Matrix" can only be short for The Matrix, but "Heat" is a title itself, so not The Heat.
    """
    if len(named) < 2:
        return []
    folded = set(map(fold, names))
    others = [film for film in named if not folded & _spellings(film)]
    if len(others) == len(named):
        return []
    bare = set(map(without_article, folded))
    return [film for film in others if bare & set(map(without_article, _spellings(film)))]


def _outcome(films: Sequence[FilmTitles], reason: str, exact: bool) -> Match:
    ids = _first_ids(films)
    if len(ids) == 1:
        return Match("matched", ids[0], reason=reason, exact=exact)
    return Match("ambiguous", None, ids, "More than one film fits.")


def _first_ids(films: Iterable[FilmTitles]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(film.id for film in films))[:MAX_CANDIDATES]
