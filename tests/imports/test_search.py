import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from movies.services.catalogue import search, snapshots
from movies.titles.search import SearchIndex, fame_of
from movies.titles.spelling import Film, parse_title
from tests.support import sample

RATINGS = {
    "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)": 120,
    "Matrix, The (1999)": 280,
    "Matrix Reloaded, The (2003)": 90,
    "Pulp Fiction (1994)": 300,
    "Seven (a.k.a. Se7en) (1995)": 200,
    "It (2017)": 15,
    "It's a Wonderful Life (1946)": 60,
    "Heat (1995)": 100,
    "Heat (1972)": 1,
    "Blade Runner (1982)": 120,
    "Blade Runner 2049 (2017)": 18,
    "Spider-Man (2002)": 120,
    "Godfather: Part II, The (1974)": 130,
    "Godfather, The (1972)": 190,
    "WALL·E (2008)": 100,
    "Interstellar (2014)": 70,
}
TITLES = list(RATINGS)
INDEX = SearchIndex(
    [Film(id, t.name, t.year, t.aliases) for id, t in enumerate(map(parse_title, TITLES))]
)
FAME = fame_of(list(RATINGS.values()))


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("amélie", "Amelie"),
        ("fabuleux destin", "Amelie"),
        ("the matrix", "Matrix, The"),
        ("matrix, the", "Matrix, The"),
        ("matrix rel", "Matrix Reloaded"),
        ("pulp fiktion", "Pulp Fiction"),
        ("se7en", "Seven"),
        ("it", "It (2017)"),
        ("its a wonder", "It's a"),
        ("heat", "Heat (1995)"),
        ("heat 1972", "Heat (1972)"),
        ("heat (1972)", "Heat (1972)"),
        ("blade runner 2049", "Blade Runner 2049"),
        ("spiderman", "Spider-Man"),
        ("godfather 2", "Godfather: Part II"),
        ("wall-e", "WALL"),
        ("intersetl", "Interstellar"),
    ],
)
def test_the_film_that_is_meant_comes_first(query, first):
    assert TITLES[INDEX.search(query, FAME)[0]].startswith(first)


def test_nonsense_finds_nothing():
    assert not INDEX.search("zzqqx", FAME).size
    assert not SearchIndex([]).search("heat", fame_of([])).size


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_text_gives_each_film_at_most_once(query):
    found = INDEX.search(query, FAME).tolist()
    assert len(found) == len(set(found))


def found(text, without=()):
    site = snapshots.current()
    return site.catalogue.ids[search.find(site, text, ~site.catalogue.mask(without))].tolist()


def test_search_keeps_to_the_allowed_films_and_follows_the_catalogue(ann):
    assert found("emma", without=[838]) == [26958]
    assert found("se7en") == [47]
    sample.add_films({2: "Jumanji (1995)"})
    assert found("jumanjy") == [2]


def test_a_new_process_takes_the_index_from_the_cache(ann, django_assert_num_queries):
    found("heat")
    site = snapshots.current()
    allowed = np.ones(len(site.crowd.counts), bool)
    search._search_index.forget()
    with django_assert_num_queries(0):
        assert site.catalogue.ids[search.find(site, "alien", allowed)].tolist() == [1214]
