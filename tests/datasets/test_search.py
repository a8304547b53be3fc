import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from movies.services.catalogue import search, snapshots
from movies.services.lists import browsing
from movies.services.lists.queries import Query
from movies.titles.search import SearchIndex, fame_of
from movies.titles.spelling import FilmTitles, parse_title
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
    "Terminator, The (1984)": 130,
    "Terminator 2: Judgment Day (1991)": 240,
    "Harry Potter and the Sorcerer's Stone (2001)": 40,
    "Harry Potter and the Goblet of Fire (2005)": 90,
    "Air Force One (1997)": 30,
    "Air Force (1943)": 60,
}
TITLES = list(RATINGS)
INDEX = SearchIndex(
    [FilmTitles(id, t.name, t.year, t.aliases) for id, t in enumerate(map(parse_title, TITLES))]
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
        ("terminator 1", "Terminator, The"),
        ("terminator 2", "Terminator 2"),
        ("the godfather part I", "Godfather, The"),
        ("harry potter one", "Harry Potter and the Sorcerer"),
        ("air force one", "Air Force One"),
    ],
)
def test_the_film_that_is_meant_comes_first(query, first):
    assert TITLES[INDEX.search(query, FAME).ids[0]].startswith(first)


def test_nonsense_finds_nothing():
    assert not INDEX.search("zzqqx", FAME).ids.size
    assert not SearchIndex([]).search("heat", fame_of([])).ids.size


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_text_gives_each_film_at_most_once(query):
    found = INDEX.search(query, FAME).ids.tolist()
    assert len(found) == len(set(found))


@pytest.fixture
def catalogue(db):
    sample.add_films(
        {
            6: "Heat (1995)",
            7: "Head of State (2003)",
            8: "Heat (1972)",
            9: "Nerds in Paradise (1987)",
            47: "Seven (a.k.a. Se7en) (1995)",
            838: "Emma (1996)",
            1214: "Alien (1979)",
            26958: "Emma (1996)",
        }
    )


def found(text, without=()):
    site = snapshots.current()
    return site.catalogue.ids[search.find(site, text, ~site.catalogue.mask(without))].tolist()


def test_search_keeps_to_the_allowed_films_and_follows_the_catalogue(catalogue):
    assert found("emma", without=[838]) == [26958]
    assert found("se7en") == [47]
    sample.add_films({2: "Jumanji (1995)"})
    assert found("jumanjy") == [2]


def test_a_new_process_takes_the_index_from_the_cache(catalogue, django_assert_num_queries):
    found("heat")
    site = snapshots.current()
    allowed = np.ones(len(site.crowd.counts), bool)
    search._search_index.forget()
    with django_assert_num_queries(0):
        assert site.catalogue.ids[search.find(site, "alien", allowed)].tolist() == [1214]


@pytest.mark.parametrize(
    ("text", "ids", "note"),
    [
        ("alien", [1214], ""),
        ("ali", [1214], ""),
        ("oppenheimer", [], "The catalogue ends in 2003, so a newer film may not be here."),
        ("parasite", [9], "No title matches that exactly"),
        ("head", [7, 6, 8], "The catalogue ends in 2003"),
        ("alien 2024", [1214], "No title matches that exactly"),
    ],
)
def test_a_search_without_a_good_match_says_so(catalogue, text, ids, note):
    page = browsing.browse(Query(text=text))
    assert [film.id for film in page.films] == ids
    assert page.note.startswith(note) and bool(page.note) == bool(note)


def test_a_sorted_search_leaves_out_films_that_are_only_spelled_alike(catalogue):
    assert [film.id for film in browsing.browse(Query(text="heat")).films] == [6, 8, 7]
    assert [film.id for film in browsing.browse(Query(text="heat", sort="newest")).films] == [6, 8]
