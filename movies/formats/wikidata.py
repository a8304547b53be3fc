"""Reading Wikidata's statements about a film. Any of them may be missing, doubled or odd."""

import calendar
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple
from urllib.parse import unquote

from movies.formats.entries import clean_title
from movies.formats.facts import MAX_NAME_LENGTH, Facts, OutsideFilm
from movies.formats.values import parse_number

# Classes, with their English labels. Naming them is far quicker than following "subclass of".
FILM_CLASSES = {
    "Q11424": "film",
    "Q24869": "feature film",
    "Q93204": "documentary film",
    "Q202866": "animated film",
    "Q229390": "3D film",
    "Q506240": "television film",
    "Q20650540": "anime film",
    "Q29168811": "animated feature film",
}
SHORT_CLASSES = {"Q24862": "short film", "Q17517379": "animated short film"}
OTHER_CLASSES = {
    "Q24856": "film series",
    "Q1259759": "miniseries",
    "Q5398426": "television series",
    "Q18011172": "film project",
    "Q21191270": "television series episode",
}
FILM_SERIES, LIST_ARTICLE = "Q24856", "Q13406463"
# Q199 is the unit of a bare number, and people who leave the unit out mean minutes.
NO_UNIT = "Q199"
MINUTES_IN = {"Q11574": 1 / 60, "Q7727": 1, "Q25235": 60, NO_UNIT: 1}
LONGEST_SHORT, LONGEST_FILM = 40, 1500  # in minutes
YEAR, MONTH, DAY = 9, 10, 11  # the precisions of a date
LEADING_CAST = 10
# The American and British ratings, mildest first.
AGE_RATINGS = ("G", "U", "PG", "12A", "12", "PG-13", "15", "R", "18", "NC-17", "X")
# Wikidata has hundreds of genres, such as "romantic comedy". Words in their names give the site's.
GENRE_WORDS = {
    "Action": "action|martial arts|superhero|wuxia|kung fu",
    "Adventure": "adventure|swashbuckler|survival|pirate",
    "Animation": "animat(ed|ion)|anime",
    "Children": "children's|family(?! drama| saga)",
    "Comedy": r"\w*comedy|parody|satir\w+|slapstick|mockumentary|dramedy",
    "Crime": "crime|gangster|heist|police|mafia|yakuza",
    "Documentary": "documentary|rockumentary|concert",
    "Drama": r"\w*drama|dramedy|tragedy|biographical|coming-of-age",
    "Fantasy": "fantasy|fairy tale|sword and sorcery",
    "Film-Noir": "film noir",
    "Horror": "horror|slasher|zombie|splatter",
    "Musical": "musical",
    "Mystery": "mystery|detective|whodunit",
    "Romance": "romance|romantic",
    "Sci-Fi": "science fiction|science fantasy|cyberpunk|dystopian|post-apocalyptic|space opera",
    "Thriller": "thriller|suspense|spy",
    "War": "war",
    "Western": "western",
}
# Varieties such as Standard Mandarin and Brazilian Portuguese have no two-letter code.
LANGUAGE_WORDS = {
    "ar": "arabic",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fr": "french",
    "pt": "portuguese",
    "zh": "chinese|mandarin|cantonese",
}
# "Part of the series" is also used for a studio's output and for critics' lists.
_NO_SERIES = re.compile(r"^list of|filmography|feature films$|studios? films?$|greatest", re.I)
_DATE = re.compile(r"\+?(1[89]\d\d|2\d\d\d)-(\d\d)-(\d\d)")
_ITEM = re.compile(r"Q[1-9][0-9]{0,14}")


class Value(NamedTuple):
    text: str  # an item is written as "Q42"
    detail: str = ""  # the language of a text, the unit of an amount or the precision of a date


class WikidataItem(defaultdict[str, list[Value]]):
    """The values of one item's statements, by the name that the query gave to each kind."""

    def __init__(self) -> None:
        super().__init__(list)

    def texts(self, *kinds: str) -> list[str]:
        """Return the distinct values in a fixed order, because answers come in none."""
        return sorted({value.text for kind in kinds for value in self[kind]})

    def linked(self, *kinds: str) -> list[str]:
        """Return the values that are items, which leaves out "unknown value"."""
        return list(filter(is_item_id, self.texts(*kinds)))

    def first_like(self, kind: str, pattern: str) -> str | None:
        return next((text for text in self.texts(kind) if re.fullmatch(pattern, text)), None)

    @property
    def labels(self) -> list[str]:
        """The English label, and then the one for all languages ("mul")."""
        return [value.text for value in sorted(self["label"], key=lambda value: value.detail)]

    @property
    def name(self) -> str:
        return next((label for label in self.labels if len(label) <= MAX_NAME_LENGTH), "")

    @property
    def sitelinks(self) -> int:
        return int(self.first_like("sitelinks", "[0-9]{1,6}") or 0)


class ReleaseDate(NamedTuple):
    """The days on which a release may have been. Many are known only by month or year."""

    earliest: date
    latest: date


@dataclass(frozen=True)
class WikidataFilm:
    item: str
    described: OutsideFilm
    sitelinks: int
    article: str  # its title in English Wikipedia, if it has one
    releases: list[ReleaseDate]
    is_feature: bool

    def is_out_by(self, day: date) -> bool:
        """Say whether it has surely been released. A vague date counts only if none is exact."""
        exact = [release for release in self.releases if release.earliest == release.latest]
        return any(release.latest <= day for release in exact or self.releases)


# The kinds of statement whose values are items, of which a film needs the names.
LINKS = ("director", "writer", "cast", "voice", "series", "genre", "language", "mpa", "bbfc")


def is_item_id(text: str) -> bool:
    return bool(_ITEM.fullmatch(text))


def read_film(item_id: str, film: WikidataItem, others: Mapping[str, WikidataItem]) -> WikidataFilm:
    """Return a film from its statements, and from those of the `others` that it links to."""

    def named(*kinds: str) -> list[WikidataItem]:
        """Return the linked items that have a name, the most famous first."""
        items = (others[id] for id in film.linked(*kinds) if id in others and others[id].name)
        return sorted(items, key=lambda item: -item.sitelinks)

    def names(*kinds: str) -> tuple[str, ...] | None:
        return tuple(item.name for item in named(*kinds)) or None

    classes = film.linked("class")
    class_names = [(FILM_CLASSES | SHORT_CLASSES).get(id, "") for id in classes]
    kinds_of_film = " / ".join([*(names("genre") or ()), *class_names]).lower()
    article, releases, runtime = _article(film), release_dates(film), _runtime(film)
    article_name = re.sub(r" \([^()]*\)$", "", article)
    titles = map(clean_title, [*film.labels, article_name, *film.texts("title")])
    title, *aliases = list(filter(None, titles)) or [""]
    ids = {
        "imdb": film.first_like("imdb", "tt[0-9]{7,10}"),
        "tmdb": film.first_like("tmdb", "[1-9][0-9]{0,11}"),
        "wikidata": item_id,
    }
    cast = names("cast", "voice")
    described = OutsideFilm(
        title=title,
        year=releases[0].earliest.year if releases else None,
        aliases=tuple(aliases),
        genres=tuple(_keys_of_words(GENRE_WORDS, kinds_of_film)),
        ids={source: key for source, key in ids.items() if key},
        facts=Facts(
            directors=names("director"),
            writers=names("writer"),
            cast=cast and cast[:LEADING_CAST],
            series=_series(named("series")),
            language=_language(
                film, [others[id] for id in film.linked("language") if id in others]
            ),
            runtime=runtime,
            age_rating=_age_rating(named("mpa")) or _age_rating(named("bbfc")),
            trailer=film.first_like("trailer", "[A-Za-z0-9_-]{11}"),
        ),
    )
    is_feature = not (
        OTHER_CLASSES.keys() & set(classes)
        or re.search(r"\b(short film|pornographic)", kinds_of_film)
        or (runtime and runtime <= LONGEST_SHORT)
    )
    return WikidataFilm(item_id, described, film.sitelinks, article, releases, is_feature)


def release_dates(film: WikidataItem) -> list[ReleaseDate]:
    """Return a film's releases, the first one first. Those vaguer than a year are left out."""
    releases = []
    for text in film.texts("released"):
        stated = [value.detail for value in film["precision"] if value.text == text]
        precision = max(map(int, filter(str.isdecimal, stated)), default=DAY)
        parts = _DATE.match(text)
        if not parts or precision < YEAR:
            continue
        year, month, day = map(int, parts.groups())
        if precision == YEAR or not 1 <= month <= 12:
            releases.append(ReleaseDate(date(year, 1, 1), date(year, 12, 31)))
            continue
        last_day = calendar.monthrange(year, month)[1]
        days = (day, day) if precision >= DAY and 1 <= day <= last_day else (1, last_day)
        releases.append(ReleaseDate(*(date(year, month, each) for each in days)))
    return sorted(releases)


def _keys_of_words(patterns: Mapping[str, str], text: str) -> list[str]:
    return [key for key, words in patterns.items() if re.search(rf"\b({words})\b", text)]


def _article(film: WikidataItem) -> str:
    address = film.first_like("article", r"https://en\.wikipedia\.org/wiki/.+") or ""
    title = unquote(address.partition("/wiki/")[2]).replace("_", " ")
    return title if len(title) <= 255 and title.isprintable() and "|" not in title else ""


def _runtime(film: WikidataItem) -> int | None:
    """Return the length in minutes. Of several cuts it takes the middle one, or the shorter."""
    lengths = []
    for text in film.texts("length"):
        amount = parse_number(text.lstrip("+")) or 0
        units = [unit for given, unit in film["unit"] if parse_number(given.lstrip("+")) == amount]
        lengths += [amount * MINUTES_IN.get(unit, 0) for unit in set(units) or [NO_UNIT]]
    plausible = [minutes for minutes in lengths if 1 <= minutes <= LONGEST_FILM]
    return round(statistics.median_low(plausible)) if plausible else None


def _series(candidates: Iterable[WikidataItem]) -> str | None:
    real = [
        series
        for series in candidates
        if LIST_ARTICLE not in series.linked("class") and not _NO_SERIES.search(series.name)
    ]
    real.sort(key=lambda series: FILM_SERIES not in series.linked("class"))
    return real[0].name if real else None


def _language(film: WikidataItem, languages: Iterable[WikidataItem]) -> str | None:
    """Return the main language: that of the original title, or else the best known."""
    codes = []
    for language in sorted(languages, key=lambda language: -language.sitelinks):
        code = language.first_like("code", "[a-z]{2}")
        codes += [code] if code else _keys_of_words(LANGUAGE_WORDS, language.name.lower())
    of_title = {value.detail.partition("-")[0] for value in film["title"]}
    return min(codes, key=lambda code: code not in of_title, default=None)


def _age_rating(ratings: Iterable[WikidataItem]) -> str | None:
    """Return the strictest rating, since another cut of the film may have a milder one."""
    names = {rating.name.removesuffix(" certificate").upper() for rating in ratings}
    return next((name for name in reversed(AGE_RATINGS) if name in names), None)
