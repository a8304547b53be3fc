"""The headings under which tables hold each fact, for members' files and data sets alike.

A heading is compared by its key (see `layout.column_key`), so "Your Rating" is "yourrating".
"""

import re
from itertools import chain

Keys = tuple[str, ...]


def _keys(names: str, *endings: str) -> Keys:
    """Return each of the names with each of the endings, or as it is if there are none."""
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
        _keys("at playedat viewedat startedat"),
    ],
    # What a row records, such as a like or a view.
    "event": [_keys("feedback event interaction action", "type"), _keys("event action type")],
    "progress": [_keys("progress completion percentwatched watchedpercent percentcomplete")],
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
    "imdb": [_keys("imdbid imdb tconst"), _keys("const imdburl imdblink")],
    "tmdb": [_keys("tmdbid tmdb")],
    "tags": [_keys("tag tags keywords")],
    # The facts from here on are looked for only in members' files.
    "films": [
        _keys("film movie films movies titles titleyear englishtitle pelicula filme"),
        _keys("russkoyazychnoenazvanie russkoenazvanie nameru itemtitle fulltitle"),
    ],
    "original": [_keys("originaltitle originalname nameoriginal originalnoenazvanie akatitle")],
    "source id": [_keys("mediaid identifier externalid providerid id")],
    "source": [_keys("source provider mediasource")],
    "own id": [_keys("letterboxduri simklid traktid kinopoiskid url uri link slug filmid movieid")],
    "type": [
        _keys("anime title media item content entity", "type"),
        _keys("type typ tip tipo lot kind medium media format category"),
    ],
    "episode": [_keys("seasonnumber episodenumber episode")],
    "extra": [_keys("supplementalvideotype extratype")],
    "rated by": [_keys("rated reviewed watched seen", "by"), _keys("friendlyname who")],
    "public": [_keys("audiencerating votecount numvotes votes ratingkey")],
    "thumbs": [_keys("thumbsvalue thumbs thumb thumbsrating verdict")],
    "status": [
        _keys("status mystatus watchstatus watchedstatus state list listname shelf"),
        _keys("collections collectionscollectionname"),
    ],
    "seen": [
        _keys("watched seen checked played viewed completed finished iswatched gesehen vu visto"),
        _keys("viewcount playcount plays timeswatched"),
    ],
    "planned": [_keys("watchlist inwatchlist onwatchlist wishlist towatch wanttosee wanttowatch")],
    "favourite": [_keys("favorite favourite isfavorite liked disliked")],
    "played": [
        _keys("playduration playedduration watchduration watchtime timewatched bookmark"),
        _keys("seconds secs minutes mins duration", "watched", "played", "viewed"),
        _keys("watched played viewed watch play", "seconds", "minutes"),
    ],
    "percent played": [_keys("percentcomplete percentwatched playedpercentage progresspercent")],
    "rated on": [_keys("daterated ratedat ratedon ratingdate userratedat lastratedat")],
    "watched on": [
        _keys("watched lastwatched viewed lastviewed seen lastseen played", "at", "on", "date"),
        _keys("lastwatched datewatched dateseen dateviewed watchdate viewdate"),
        _keys("enddate endedon finishedat finishedon completedat datecompleted dataprosmotra"),
        _keys("lastplayeddate lastplayed starttime stopped"),
    ],
    "listed on": [_keys("listedat addedat addedtowatchlistat dateadded addedon added")],
    "dated": [_keys("data dataivremya eventutcts utctitleadddate datecreated")],
}


# A heading that may be of the people whose rows these are, such as "Account No" or "Author".
POSSIBLY_PEOPLE = re.compile(
    rf"(?:{'|'.join(_PEOPLE.split())}|critic|author|owner|login|nick|loggedby|postedby)"
    r"(?:id|no|nr|number|name)?$"
)


def keys_of(*facts: str) -> Keys:
    """Return every heading of these facts, the surest first."""
    return tuple(chain.from_iterable(tier for fact in facts for tier in HEADINGS[fact]))
