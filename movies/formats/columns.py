"""Which column of a member's table holds what, judged by its heading and by its values.

Where a table can be read in more than one way, `recognise` raises a `Question`.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from movies.errors import InvalidInput
from movies.formats import sites, words
from movies.formats.dates import parse_date
from movies.formats.entries import NO_RATINGS, Answers, Kind, Question, clean_title
from movies.formats.headings import HEADINGS, POSSIBLY_PEOPLE, Keys, keys_of
from movies.formats.layout import column_key
from movies.formats.scales import RATING_KEY, find_scale, parse_rating, read_thumb
from movies.formats.table import SAMPLE_CELLS, Table
from movies.formats.values import (
    IMDB_ID,
    TMDB_ADDRESS,
    mostly,
    parse_seconds,
    parse_whole,
    parse_year,
)

MAX_PROFILES = 30
_TITLES = keys_of("title", "films", "original", "name")
_NAMED = frozenset(keys_of(*HEADINGS.keys() - {"event", "tags"})) | sites.KNOWN
# Headings of numbers that are never the member's rating.
_OTHER_NUMBERS = re.compile(
    r"(?:count|rank|position|number|index|id|key|runtime|minutes|mins|length|duration|votes)$"
    r"|^(?:no|nr|num|plays|progress)$|imdb|tmdb|average|community|critic|audience|popularity"
)
# Headings of dates that are the film's or the record's, and not of anything that the member did.
_OTHER_DATES = re.compile(r"releas|premier|air|publish|birth|modif|updat|export|cinema|theat|expir")


class KnownColumns:
    """Every column key that marks a row as the header of a member's table."""

    def __contains__(self, key: object) -> bool:
        return key in _NAMED or bool(RATING_KEY.fullmatch(str(key)))


class NotAboutFilms(InvalidInput):
    """The table is something else, such as a read-me or a profile in a ZIP."""


@dataclass(frozen=True)
class Columns:
    """The keys of the columns that hold each fact. A table need not have them all."""

    title: str | None
    original_title: str | None = None
    year: str | None = None
    ids: Mapping[str, str] = field(default_factory=dict)  # by source: imdb, tmdb, movielens
    id_and_source: Keys = ()  # one column holds an id, and another says whose id it is
    own_id: str | None = None  # the writing site's id or address for the film
    types: Keys = ()
    episode_numbers: Keys = ()
    extra: str | None = None  # filled in for a trailer or a preview

    rating: str | None = None
    scale: float = 5
    lowest: float = 0
    thumbs: str | None = None
    statuses: Keys = ()
    ticks: Mapping[str, Kind] = field(default_factory=dict)  # what a yes in each column means
    favourites: Keys = ()
    played: Keys = ()  # for how long, or up to where
    percent_played: str | None = None

    rated_on: Keys = ()
    watched_on: Keys = ()
    listed_on: Keys = ()
    dated: Keys = ()  # dates that do not say what they are of

    @property
    def dates(self) -> Keys:
        return (*self.rated_on, *self.watched_on, *self.listed_on, *self.dated)

    @property
    def has_statuses(self) -> bool:
        return bool(self.statuses or self.ticks)

    @property
    def used(self) -> set[str]:
        """The keys of all of the columns that are read."""
        single = (self.title, self.original_title, self.year, self.own_id, self.extra)
        opinions = (self.rating, self.thumbs, *self.statuses, *self.ticks, *self.favourites)
        naming = (*self.ids.values(), *self.id_and_source, *self.types, *self.episode_numbers)
        everything = (*single, *opinions, *naming, *self.played, self.percent_played, *self.dates)
        return {key for key in everything if key}


def recognise(table: Table, answers: Answers, *, alone: bool = True) -> Columns:
    """Return what a table's columns mean. `alone` says that the upload has no other table."""
    site = sites.recognise(table)
    columns = _with_activity(table, _naming_columns(table, answers, site))
    if not site:
        columns = _with_unnamed_columns(table, columns)
    rating = _rating_column(table, answers, columns, may_ask=alone and not site)
    if site:
        return replace(columns, rating=rating, scale=site.scale, lowest=site.lowest)
    return replace(
        columns, rating=rating, scale=answers.scale or _scale(table, rating, columns.title)
    )


def names_films(keys: Keys) -> bool:
    """Say whether a header has a column that could tell which film a row is."""
    return not set(keys).isdisjoint([*_TITLES, *keys_of("imdb", "tmdb", "source id")])


def of_one_person(table: Table, answers: Answers) -> tuple[Table, str | None]:
    """Return only the member's rows of a table that may hold several people's, and its column."""
    title = _chosen(table, answers.title_column) or table.first_of(*_TITLES)
    if not (title or names_films(table.header.keys) or _id_columns(table)):
        return table, None  # no question is worth asking until the table is known to be of films
    person = _person_column(table, title)
    people = _people(table, person)
    if not people or (len(people) == 1 and not answers.profile):
        return table, person
    if answers.profile:
        chosen = answers.profile.casefold()
        rows = [r for r in table.rows if clean_title(table.cell(r, person)).casefold() == chosen]
        return replace(table, rows=rows), person
    if len(people) > MAX_PROFILES:
        raise _several_people()
    options = [(name, f"{name} ({count:,} of the rows)") for name, count in people.items()]
    raise Question("profile", "The file holds several people's rows. Which are yours?", options)


def _person_column(table: Table, title: str | None) -> str | None:
    if person := next(iter(_filled(table, "user", "rated by")), None):
        return person
    # Beside a column of titles, names that repeat are people's.
    if title and title != "name" and table.has("name"):
        names = table.sample("name")
        if len(set(names)) < min(len(names), len(set(table.sample(title)))):
            return "name"
    possible = (key for key in table.columns if POSSIBLY_PEOPLE.search(key) and key != title)
    return next((key for key in possible if title and _share_a_title(table, key, title)), None)


def _share_a_title(table: Table, person: str, title: str) -> bool:
    """Whether a film is listed under two of a column's values, as it is for two people."""
    year = table.first_of(*keys_of("year"))
    films = zip(table.column(title), table.column(year), strict=True)
    first_person: dict[tuple[str, str], str] = {}
    return any(
        name and first_person.setdefault(film, name) != name
        for film, name in zip(films, table.column(person), strict=True)
    )


def _people(table: Table, key: str | None) -> Counter[str]:
    """Count each person's rows, under the first spelling of their name."""
    spellings: dict[str, str] = {}
    people: Counter[str] = Counter()
    for cell, count in Counter(table.column(key) if key else ()).items():
        if name := clean_title(cell):
            people[spellings.setdefault(name.casefold(), name)] += count
    return people


def _several_people() -> InvalidInput:
    return InvalidInput(
        "This file holds several people's ratings. Staff can load it as a data set."
    )


def _filled(table: Table, *facts: str) -> Keys:
    """Return the columns with these facts' headings that hold anything, the surest first."""
    return tuple(key for key in keys_of(*facts) if table.has(key) and table.sample(key))


def _holding(table: Table, test: Callable[[str], object], *facts: str) -> Keys:
    return tuple(key for key in _filled(table, *facts) if any(map(test, table.sample(key))))


def _naming_columns(table: Table, answers: Answers, site: sites.SiteExport | None) -> Columns:
    """Find the columns that say which film a row is, and whether it is a film at all."""
    titles = [key for key in _TITLES if table.has(key) and table.sample(key)]
    title = _chosen(table, answers.title_column) or next(iter(titles), table.first_of(*_TITLES))
    ids = _id_columns(table)
    if site and site.name == "MovieLens":
        ids["movielens"] = "movieid"
    pair = (*_filled(table, "source id")[:1], *_holding(table, _is_source, "source")[:1])
    id_and_source = pair if len(pair) == 2 else ()
    year = next(iter(_holding(table, parse_year, "year")), None)
    if not table.header.present:
        year = next(
            (k for k in table.columns if k != title and mostly(_is_year, table.sample(k))), None
        )
    # Files of all sorts have a column called "name".
    has_titles = title and (title != "name" or year or site or _filled(table, "type"))
    if not (has_titles or ids or id_and_source or _chosen(table, answers.title_column)):
        _ask_for_titles(table, title)
    return Columns(
        title,
        original_title=next(iter(_filled(table, "original")), None),
        year=year,
        ids=ids,
        id_and_source=id_and_source,
        types=_filled(table, "type"),
        episode_numbers=_holding(table, parse_whole, "episode"),
        extra=table.first_of(*keys_of("extra")),
    )


def _is_source(text: str) -> bool:
    return text.lower() in ("imdb", "tmdb")


def _is_year(text: str) -> bool:
    return len(text) <= 6 and parse_year(text) is not None


def _id_columns(table: Table) -> dict[str, str]:
    """Find the IMDb and TMDB ids: in a column named for them, or in any that shows them."""
    ids = {}
    for source, pattern in (("imdb", IMDB_ID), ("tmdb", TMDB_ADDRESS)):
        # A column called just "IMDb" often holds that site's own rating, out of ten.
        named = [
            key
            for key in _filled(table, source)
            if key != source or any(_could_be_id(cell) for cell in table.sample(key))
        ]
        shown = (key for key in table.columns if mostly(pattern.search, table.sample(key)))
        if key := next(iter(named), None) or next(shown, None):
            ids[source] = key
    return ids


def _could_be_id(text: str) -> bool:
    return (parse_whole(text) or 0) > 100 or bool(IMDB_ID.search(text) or TMDB_ADDRESS.search(text))


def _ask_for_titles(table: Table, doubtful_title: str | None) -> None:
    """Raise the question or the refusal for a table without a column that is surely titles."""
    named = _named_ratings(table)
    if named and doubtful_title:
        return
    worded = [key for key in table.columns if any(cell[0].isalpha() for cell in table.sample(key))]
    unheaded = not table.header.present and any(_holds_ratings(table, k) for k in table.columns)
    person = _person_column(table, None)
    if named and len(_people(table, person)) > 1 and set(worded) <= {person}:
        raise _several_people()
    if worded and (named or unheaded):
        others = [key for key in table.columns if key not in named]
        raise Question("title_column", "Which column holds the titles?", _options(table, others))
    if named:
        raise NotAboutFilms("The file has ratings, but no column of titles or IMDb ids.")
    headings = clean_title(", ".join(filter(None, table.header.names)))[:120]
    raise NotAboutFilms(
        "This does not look like film ratings: no column is called Title, IMDb id or Rating"
        + (f" (found: {headings})." if table.header.present else ". Add a header row.")
    )


def _with_activity(table: Table, columns: Columns) -> Columns:
    """Add the columns that say what the member did with each film, and when."""

    def dates(*facts: str) -> Keys:
        return _holding(table, lambda cell: parse_date(cell, "dmy"), *facts)

    # A column called "Watchlist" may hold ticks, or the name of the list that each film is on.
    statuses = _holding(table, words.status_of, "status", "seen", "planned")
    tickable: dict[str, Kind] = {"seen": "watched", "planned": "watchlist"}
    ticks = {
        key: kind
        for fact, kind in tickable.items()
        for key in _holding(table, lambda cell: words.is_yes(cell) is not None, fact)
        if key not in statuses
    }
    watched_on, rated_on = dates("watched on", "seen"), dates("rated on")
    # In a log of viewings, each row has an id of its own, so that id tells no films apart.
    is_log = watched_on or table.has("watcheddate")
    own_ids = () if is_log else _filled(table, "own id")
    return replace(
        columns,
        own_id=next(iter(own_ids), None),
        thumbs=next(iter(_holding(table, read_thumb, "thumbs")), None),
        statuses=statuses,
        ticks=ticks,
        favourites=_holding(table, words.is_yes, "favourite"),
        played=_played_columns(table),
        percent_played=_percent_column(table),
        rated_on=rated_on,
        watched_on=watched_on,
        listed_on=dates("listed on"),
        dated=tuple(key for key in dates("time", "dated") if key not in rated_on + watched_on),
    )


def _played_columns(table: Table) -> Keys:
    played = _holding(table, lambda cell: parse_seconds(cell) is not None, "played")
    # "Duration" is the length of a viewing in a log of them, and otherwise that of the film.
    if not table.has("duration"):
        return played
    has_false_start = any(re.fullmatch(r"0?0:00:\d\d", cell) for cell in table.column("duration"))
    is_log = played or has_false_start or table.first_of("starttime", "started", "startedat")
    return (*played, "duration") if is_log else played


def _percent_column(table: Table) -> str | None:
    # "Progress" may also count episodes or pages, so it has to show the sign.
    shown = _holding(table, lambda cell: cell.endswith("%"), "progress")
    return next(iter((*_filled(table, "percent played"), *shown)), None)


def _with_unnamed_columns(table: Table, columns: Columns) -> Columns:
    """Add the types, statuses and dates that no known heading names, by their values."""
    usual = min(len(table.rows), SAMPLE_CELLS) / 2
    spare = [key for key in table.columns if key not in columns.used and table.sample(key)]
    # A stray word among notes or tags does not make them a column of types or statuses.
    filled = [key for key in spare if len(table.sample(key)) > usual]
    types = (
        key
        for key in filled
        if any(map(words.is_film_type, table.sample(key)))
        and mostly(
            lambda cell: words.is_film_type(cell) or words.what_else(cell), table.sample(key)
        )
    )
    statuses = (key for key in filled if mostly(words.status_of, table.sample(key)))
    dates = (
        key for key in spare if not _OTHER_DATES.search(key) and mostly(_is_date, table.sample(key))
    )
    return replace(
        columns,
        types=(*types, *columns.types),
        statuses=columns.statuses or tuple(statuses),
        dated=columns.dated if columns.dates else tuple(dates),
    )


def _is_date(text: str) -> bool:
    """Whether a cell is written as a date. A bare number might be anything."""
    has_year = re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)|/\d\d$", text)
    return bool(has_year and parse_whole(text) is None and parse_date(text, "dmy"))


def _chosen(table: Table, name: str) -> str | None:
    return table.first_of(column_key(name)) if name else None


def _named_ratings(table: Table) -> list[str]:
    return [k for k in table.columns if RATING_KEY.fullmatch(k) and _holds_ratings(table, k)]


def _rating_column(table: Table, answers: Answers, columns: Columns, may_ask: bool) -> str | None:
    if answers.rating_column == NO_RATINGS:
        return None
    if chosen := _chosen(table, answers.rating_column):
        return chosen
    named = _named_ratings(table)
    own = [key for key in table.columns if (match := RATING_KEY.fullmatch(key)) and match["own"]]
    if own and not any(map(table.sample, own)):
        return own[0]  # the member has rated nothing, so the other ratings are the public's
    own = [key for key in own if key in named]
    # Beside counts of votes, a plain "Rating" is the public's as often as not.
    doubtful = not own and table.first_of(*keys_of("public"))
    if len(own or named) == 1 and not doubtful:
        return (own or named)[0]
    taken = columns.used | set(keys_of("user"))
    possible = [
        key
        for key in table.columns
        if key in named
        or not (key in taken or _OTHER_NUMBERS.search(key) or "." in table.heading(key)[:-1])
        if _holds_ratings(table, key)
    ]
    if named or (possible and may_ask and not (columns.has_statuses or columns.thumbs)):
        options = [*_options(table, possible), (NO_RATINGS, "None of them")]
        raise Question("rating_column", "Which column holds your ratings?", options)
    # It is better to say why each row is skipped than to take the films for a watchlist.
    return table.first_of("rating", "stars", "myrating", "yourrating")


def _holds_ratings(table: Table, key: str) -> bool:
    cells = table.sample(key)
    ratings = [rating for cell in cells if (rating := parse_rating(cell)) and rating.value <= 100]
    return bool(ratings) and 3 * len(ratings) >= len(cells)


def _scale(table: Table, key: str | None, title: str | None) -> float:
    if key is None:
        return 5
    heading = RATING_KEY.fullmatch(key)
    if heading and heading["top"]:
        return int(heading["top"])
    in_stars = bool(heading and heading["word"].startswith("st"))
    rows = (row for row in table.rows if not words.names_a_sum(table.cell(row, title)))
    cells = (table.cell(row, key) for row in rows if not table.overflows(row))
    # A zero is no rating, so it says nothing of the scale.
    rated = [cell for cell in cells if cell.strip("0.,")]
    return find_scale(rated, in_stars or table.header.keys == sites.LETTERBOXD_UPLOAD)


def _options(table: Table, keys: list[str]) -> list[tuple[str, str]]:
    """Return each column's name, and a label that shows its first few values."""
    options = []
    for key in keys:
        name = clean_title(table.heading(key))
        values = ", ".join(clean_title(cell)[:30] for cell in table.sample(key)[:3])
        options.append((name, f"{name} ({values})" if values else name))
    return options
