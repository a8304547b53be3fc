"""Members adding the films that the catalogue lacks.

Everyone sees such a film, but nobody sees who added it. A rating that comes with it is an ordinary
one, and so counts for others only by the rule of five.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from movies.errors import Forbidden, InvalidInput, TooMany
from movies.formats.facts import OutsideFilm
from movies.formats.values import FILM_YEARS
from movies.models import Genre, MemberFilm, Movie, Rater, Site
from movies.services.base.inputs import check_choice
from movies.services.catalogue import films, search
from movies.services.catalogue.facts import Source
from movies.services.curation import adding, improving, intake
from movies.services.ratings import ratings
from movies.stars import half_stars
from movies.text import counted
from movies.titles.spelling import FilmTitles
from movies.titles.twins import Lookalikes

MAX_YEARS_AHEAD = 3


@dataclass(frozen=True)
class AddingLimit:
    films: int
    period: timedelta
    words: str
    counts_imports: bool

    def __str__(self) -> str:
        return f"A member can add {self.films:,} films {self.words}."


# Each film that is added by hand makes every process reload the catalogue.
BY_HAND = AddingLimit(50, timedelta(days=1), "a day by hand", counts_imports=False)
IN_ALL = AddingLimit(2000, timedelta(days=30), "in 30 days", counts_imports=True)


@dataclass(frozen=True)
class AddedInBulk:
    films: int
    likely_twins: int  # left out, because the catalogue may have them
    over_limit: int

    def __str__(self) -> str:
        sentences = [f"Added {counted(self.films, 'film')} to the catalogue."]
        if self.likely_twins:
            sentences.append(
                f"Left out {counted(self.likely_twins, 'film')} that it may have already:"
                " use Search beside each row."
            )
        if self.over_limit:
            sentences.append(f"Left out {counted(self.over_limit, 'film')}. {IN_ALL}")
        return " ".join(sentences)


def is_open() -> bool:
    """Say whether members may add films."""
    return Site.load().members_add_films


def set_open(may_add: bool) -> None:
    Site.change(members_add_films=may_add)


def require_open() -> None:
    if not is_open():
        raise Forbidden("On this site only staff add films.")


def add(
    rater: Rater,
    title: str,
    year: int | None,
    *,
    genres: Sequence[str] = (),
    ids: Mapping[str, str] = {},
    stars: object = None,
    not_twins: Collection[int] = (),
) -> Movie:
    """Add one film, with the member's rating if they give one. It is both or neither.

    This raises `adding.LikelyTwins` until `not_twins` holds every film that looks like it.
    """
    require_open()
    _check_year(adding.tidy_title(title, year).year)
    genres = _known_genres(genres)
    rating = None if stars is None else half_stars(stars)
    with transaction.atomic():
        ratings.lock([rater.pk], [])  # so that two requests cannot both take the last place
        _room(rater, BY_HAND)
        _room(rater, IN_ALL)
        film = Movie(title=title, year=year, fact_sources=improving.marks(Source.MEMBER))
        adding.add(film, ids, not_twins=not_twins)
        films.set_genres({film.pk: genres})
        MemberFilm.objects.create(movie=film, rater=rater)
        if rating is not None:
            ratings.apply([ratings.Change(rater.pk, film.pk, rating, timezone.now())])
    return film


def add_many(rater: Rater, described: Sequence[OutsideFilm]) -> AddedInBulk:
    """Add the films of a member's import, but none that looks like one of the catalogue's."""
    require_open()
    room = _room(rater, IN_ALL)
    lookalikes = Lookalikes(search.titles())
    lacking = [
        film
        for film in described
        if not any(lookalikes.of(FilmTitles(-1, film.title, film.year, film.aliases)))
    ]
    chosen = lacking[:room]
    added = intake.take_in(chosen, Source.MEMBER).added
    MemberFilm.objects.bulk_create(
        MemberFilm(movie_id=movie_id, rater=rater, from_import=True) for movie_id in sorted(added)
    )
    over_limit = len(lacking) - len(chosen)
    return AddedInBulk(len(added), len(described) - len(added) - over_limit, over_limit)


def listed() -> QuerySet[MemberFilm]:
    """Return the members' films that are still in the catalogue, the newest first."""
    return MemberFilm.objects.exclude(movie=None).select_related("movie").order_by("-pk")


def _check_year(year: int | None) -> None:
    last = timezone.now().year + MAX_YEARS_AHEAD
    if year is None:
        raise InvalidInput("Give the film's year, which tells it from others of that title.")
    if not FILM_YEARS.start <= year <= last:
        raise InvalidInput(f"The year must be from {FILM_YEARS.start} to {last}, not {year}.")


def _known_genres(names: Sequence[str]) -> list[str]:
    """Return the names as the catalogue spells them. A member cannot make up a genre."""
    known = {name.casefold(): name for name in Genre.objects.values_list("name", flat=True)}
    spelled = [known.get(name.strip().casefold(), name) for name in names]
    return [check_choice("genre", name, list(known.values())) for name in spelled]


def _room(rater: Rater, limit: AddingLimit) -> int:
    """Return how many more films the member may add, or raise `TooMany` if that is none."""
    now = timezone.now()
    recent = rater.added_films.filter(added_at__gt=now - limit.period)
    if not limit.counts_imports:
        recent = recent.filter(from_import=False)
    times = list(recent.order_by("added_at").values_list("added_at", flat=True))
    if len(times) >= limit.films:
        wait = times[-limit.films] + limit.period - now
        raise TooMany(f"{limit} Try again later.", int(wait.total_seconds()) + 1)
    return limit.films - len(times)
