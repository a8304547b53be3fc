"""The headings under which tables hold each fact, for members' files and data sets alike.

A heading is compared by its key (see `layout.column_key`), so "Your Rating" is "yourrating".
"""

from itertools import chain

Keys = tuple[str, ...]


def _keys(names: str, *endings: str) -> Keys:
    """Each of the names with each of the endings, or as it is if there are none."""
    return tuple(name + ending for name in names.split() for ending in endings or [""])


_PEOPLE = """user customer client member viewer rater account profile subscriber person visitor
reviewer"""
_THINGS = "movie film item product content video asset show programme program"

# For each fact, its headings in tiers, from the surest to the least sure.
HEADINGS: dict[str, list[Keys]] = {
    "user": [
        (*_keys(_PEOPLE, "id", "key"), "uid"),
        _keys(_PEOPLE),
        (*_keys(_PEOPLE, "name"), "email"),
    ],
    "film": [(*_keys(_THINGS, "id", "key"), *_keys("titleid movielensid iid sku")), _keys(_THINGS)],
    "rating": [
        _keys("rating ratings stars score userrating starrating ratingvalue grade"),
        _keys("thumb thumbs thumbsup liked like vote value rate"),
    ],
    "time": [
        _keys("timestamp ratedat ratedon daterated ratingdate ratingtimestamp"),
        _keys("datetime date likedat likedon updatedat unixtime ts datum fecha"),
        _keys("createdat created watchedat eventtime eventtimestamp time when"),
    ],
    # What a row records, such as a like or a view.
    "event": [_keys("feedback event interaction action", "type"), _keys("event action type")],
    "id": [("id", "key")],
    "title": [
        ("title", *_keys(_THINGS, "title", "name")),
        _keys("titlename primarytitle titel filmtitel titre titulo titolo tytul nazvanie"),
    ],
    # A title only in a list of films. Among ratings it may be a person's name, or the film's id.
    "name": [("name",), ("movie", "film")],
    "year": [
        _keys("year releaseyear movieyear"),
        _keys("filmyear yearreleased productionyear jahr annee ano anno jaar rok god"),
        _keys("releasedate released premieredate originallyavailableat"),
    ],
    "genres": [("genres", "genre"), ("categories", "category")],
    "runtime": [_keys("runtime runtimeminutes minutes")],
    "imdb": [_keys("imdbid imdb tconst")],
    "tmdb": [_keys("tmdbid tmdb")],
    "tags": [_keys("tag tags keywords")],
}


def keys_of(*facts: str) -> Keys:
    """Every heading of these facts, the surest first."""
    return tuple(chain.from_iterable(tier for fact in facts for tier in HEADINGS[fact]))
