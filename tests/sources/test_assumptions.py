"""What the site assumes of each outside source.

By default these run on stand-ins. Give a source's setting, such as RECSITE_WIKIDATA_URL, and its
tests run on that address instead: see docs/development.md.
"""

import gzip
import hashlib
import json
from contextlib import ExitStack
from datetime import date

import pytest

from movies.formats import wikidata as reading
from movies.formats.datasets import files, imdb
from movies.services.base import web
from movies.services.catalogue.artwork import tmdb
from movies.services.catalogue.releases import RELEASES
from movies.services.datasets import downloads
from movies.services.updates import wikidata, wikipedia
from movies.titles.spelling import FilmTitles
from tests.datasets import samples
from tests.support.wikimedia import MINUTE, Wikimedia

MATRIX, MATRIX_ON_IMDB = "Q83495", "tt0133093"
NAMED_ITEMS = {
    **reading.FILM_CLASSES,
    **reading.SHORT_CLASSES,
    **reading.OTHER_CLASSES,
    reading.LIST_ARTICLE: "Wikimedia list article",
    "Q11574": "second",
    "Q7727": "minute",
    "Q25235": "hour",
}


def stock_wikimedia(server):
    stand_in = Wikimedia(server)
    item = stand_in.item
    for id, label in NAMED_ITEMS.items():
        item(label, id=id)
    stand_in.film(
        "The Matrix",
        "1999-03-31 1999-06-17",
        100,
        id=MATRIX,
        imdb=MATRIX_ON_IMDB,
        length=[(136, MINUTE)],
        P4947='"603"',
        P57=[item("Lana Wachowski"), item("Lilly Wachowski")],
        P58=item("Lana Wachowski"),
        P161=item("Keanu Reeves", label_in="mul"),
        P136=item("science fiction film"),
        P179=item("The Matrix series"),
        P364=item("English", P218='"en"'),
        P1657=item("R"),
    )
    stand_in.article(MATRIX, "The Matrix", "The Matrix is a 1999 film.")
    stand_in.articles |= {str(year): f"{year} was a year." for year in range(1980, 2000)}
    return stand_in.addresses


def stock_files(server):
    archive = samples.zipped(samples.MOVIELENS, "ml-latest-small/")
    checksum = hashlib.md5(archive).hexdigest().encode()
    basics = (
        "tconst titleType primaryTitle originalTitle isAdult startYear runtimeMinutes genres\n"
    ).replace(
        " ", "\t"
    ) + f"{MATRIX_ON_IMDB}\tmovie\tThe Matrix\tThe Matrix\t0\t1999\t136\tAction\n"
    votes = f"tconst\taverageRating\tnumVotes\n{MATRIX_ON_IMDB}\t8.7\t2000000\n"
    server.answers |= {
        "/ml-latest-small.zip": archive,
        "/ml-latest-small.zip.md5": checksum,
        "/ml-32m.zip.md5": checksum,
        "/title.basics.tsv.gz": gzip.compress(basics.encode()),
        "/title.ratings.tsv.gz": gzip.compress(votes.encode()),
    }
    return {"GROUPLENS_URL": server.url, "IMDB_URL": server.url}


def stock_tmdb(server):
    film = {"title": "The Matrix", "release_date": "1999-03-31", "imdb_id": MATRIX_ON_IMDB}
    film |= {"poster_path": "/matrix.jpg", "overview": "A hacker wakes up."}
    answers = {
        "/movie/603": film,
        f"/find/{MATRIX_ON_IMDB}": {"movie_results": [film]},
        "/search/movie": {"results": [film]},
    }
    server.answers |= {path: json.dumps(answer).encode() for path, answer in answers.items()}
    return {"TMDB_URL": server.url, "TMDB_KEY": "a-token"}


@pytest.fixture(autouse=True)
def addresses(outside, settings, db):
    stand_ins = stock_wikimedia(outside) | stock_files(outside) | stock_tmdb(outside)
    for name, value in (stand_ins | settings.GIVEN_SOURCES).items():
        setattr(settings, name, value)


@pytest.fixture
def source():
    with wikidata.connect(lambda reason: None) as source:
        yield source


def test_wikidata_finds_a_film_by_its_ids_its_title_and_its_date(source):
    assert MATRIX in source.with_ids("imdb", [MATRIX_ON_IMDB])[MATRIX_ON_IMDB]
    assert MATRIX in source.with_ids("tmdb", ["603"])["603"]
    assert source.with_titles(["The Matrix"])["The Matrix"][MATRIX] == 1999
    assert MATRIX in source.released_between(date(1999, 3, 1), date(1999, 6, 1), 3)


def test_wikidata_states_a_films_facts_in_the_shape_that_is_read(source):
    film = source.films([MATRIX])[MATRIX]
    described, facts = film.described, film.described.facts
    assert (described.title, described.year, film.article) == ("The Matrix", 1999, "The Matrix")
    assert film.is_feature and film.sitelinks > 50 and "Sci-Fi" in described.genres
    assert "Wachowski" in facts.directors[0] and "Wachowski" in facts.writers[0]
    assert "Keanu Reeves" in facts.cast and "Matrix" in facts.series
    assert (facts.language, facts.age_rating) == ("en", "R") and 130 <= facts.runtime <= 140


def test_wikidata_gives_a_dates_precision_and_a_lengths_unit(source):
    film = source.statements("films", wikidata.FILM, [MATRIX])[MATRIX]
    assert set(film.texts("released")) <= set(film.texts("precision"))
    assert str(reading.DAY) in {value.detail for value in film["precision"]}
    assert MINUTE in {value.detail for value in film["unit"]}


def test_wikidatas_classes_and_units_mean_what_the_site_takes_them_for(source):
    items = source.statements("names", wikidata.ANY_ITEM, NAMED_ITEMS)
    assert {id: item.name for id, item in items.items()} == NAMED_ITEMS


def test_wikipedia_gives_twenty_openings_as_plain_text():
    titles = ["The Matrix", *map(str, range(1981, 2000))]
    with wikipedia.connect(lambda reason: None) as articles:
        plots = articles.plots(titles)
        assert articles.plots(["No article has this name 5f2c"]) == {}
    assert list(plots) == titles
    assert plots["The Matrix"].plot.startswith("The Matrix is a 1999")


def test_grouplens_publishes_each_release_beside_its_checksum(settings):
    with web.Client(settings.GROUPLENS_URL) as client:
        assert len(downloads.published_checksum(client, RELEASES["ml-32m"])) == 32
    download = downloads.movielens(RELEASES["ml-latest-small"], lambda done: None)
    with download as (archive,), ExitStack() as stack:
        names = {file.name for file in files.unzipped(archive, stack)}
    assert {"ratings.csv", "movies.csv", "links.csv"} <= names


def test_imdb_lists_films_with_their_votes(tmp_path):
    rows = imdb.read(downloads.imdb(tmp_path, lambda done: None), 10**6, lambda *progress: None)
    (matrix,) = (row for row in rows if row.key == MATRIX_ON_IMDB)
    assert (matrix.title, matrix.year) == ("The Matrix", 1999)


@pytest.mark.parametrize("ids", [{"tmdb": "603"}, {"imdb": MATRIX_ON_IMDB}, {}])
def test_tmdb_finds_a_poster_and_a_plot(ids):
    client = tmdb.Tmdb()
    with client.http:
        art = client.find(FilmTitles(1, "The Matrix", 1999), ids)
    assert art.poster_path.endswith(".jpg") and art.plot
