"""Search among people and series."""

import random

import numpy as np
from rapidfuzz.distance import OSA

from movies.formats.facts import Facts
from movies.services.lists import browsing
from movies.services.lists.queries import Query
from movies.titles.names import NameIndex
from tests.api.client import Api, ids
from tests.pages.reading import films, link, text
from tests.support import sample, sample_facts
from tests.support.sample import ALIEN, ALIENS, HEAT, MATRIX
from tests.support.sample_facts import KUBRICKS, LAST_CRUSADE, RAIDERS, SHINING, person_id

BRICK, KUBRICK_DOCUMENTARY = 900_001, 900_002


def search(words, sort=""):
    page = browsing.browse(Query(100, text=words, sort=sort))
    return [film.id for film in page.films], [person.name for person in page.people], page.note


def test_a_name_gives_that_persons_films_and_not_titles_spelled_alike(with_facts):
    sample.add_films({BRICK: "Brick (2005)", KUBRICK_DOCUMENTARY: "Color Me Kubrick (2005)"})
    for words in ("Kubrick", "kubrik", "stanley kubrick", "Kubrick, Stanley", "stanly kubirck"):
        movie_ids, names, _ = search(words)
        assert (set(movie_ids[:4]), names) == (KUBRICKS, ["Stanley Kubrick"]), words
        assert BRICK not in movie_ids
    assert search("kubrick")[0][4:] == [KUBRICK_DOCUMENTARY]
    assert search("kubrick", "oldest")[0] == [750, 924, 1206, 1258, KUBRICK_DOCUMENTARY]
    assert search("brick")[:2] == ([BRICK], [])


def test_a_title_is_not_crowded_by_names_that_are_only_alike(with_facts):
    sample_facts.write({MATRIX: Facts(cast=("Heath Ledger", "Woody Allen"))})
    for words, first in (("heat", HEAT), ("alien", ALIEN)):
        movie_ids, names, note = search(words)
        assert (movie_ids[0], names, note) == (first, [], "") and MATRIX not in movie_ids


def test_a_surname_that_is_a_plain_word_gives_titles_first(with_facts):
    sample_facts.write({MATRIX: Facts(cast=("Ringo Star",))})
    page = browsing.browse(Query(100, text="star"))
    assert all("Star" in film.title for film in page.films[:6])
    assert MATRIX in [film.id for film in page.films]


def test_a_name_and_a_title_are_found_together(with_facts):
    for words in ("scott alien", "Alien Ridley Scott", "ridley scott alien 1979"):
        movie_ids, names, _ = search(words)
        assert (movie_ids, names) == ([ALIEN], ["Ridley Scott"]), words
    assert set(search("weaver alien")[0]) == {ALIEN, ALIENS}
    assert search("kubrick shining") == ([SHINING], ["Stanley Kubrick"], "")
    assert search("kubrick heat")[:2] == ([], [])


def test_a_series_is_found_by_its_name(with_facts):
    for words in ("indiana jones", "indianna jones", "Indiana Jones trilogy"):
        assert {RAIDERS, LAST_CRUSADE} <= set(search(words)[0][:3]), words
    assert search("alien")[0][:2] == [ALIEN, ALIENS]
    assert search("collection")[0] == []


def test_only_a_doubtful_name_gets_the_note(with_facts):
    assert search("kubrick")[2] == search("tom skerritt")[2] == ""
    assert search("kubrik")[2].startswith("No title matches that exactly")
    assert search("greta gerwig")[2].startswith("The catalogue ends in")


def test_a_search_with_no_good_match_offers_to_add_the_film(with_facts, client):
    for path, words in (("/films/", "qqqq"), ("/search/", "qqqq"), ("/films/", "heet")):
        assert link(client.get(path, {"q": words}), "Add the film") == f"/films/add/?title={words}"
    for address in ("/films/?q=kubrick", "/films/?q=heat&language=fr", "/ratings/?q=qqqq"):
        assert "Add the film" not in client.get(address).text


def test_the_page_the_type_ahead_and_the_api_agree(with_facts, client):
    kubrick = person_id("Stanley Kubrick")
    page, answer = client.get("/films/?q=kubrik"), Api().get("movies/?q=kubrik")
    assert films(page) == ids(answer) and set(ids(answer)) == KUBRICKS
    assert [(each["id"], each["roles"]) for each in answer["people"]] == [
        (kubrick, ["directors", "writers"])
    ]
    assert Api().get("people/?q=stanley+k")["results"] == answer["people"]
    assert link(page, "Stanley Kubrick") == f"/people/{kubrick}/"
    assert link(client.get("/search/?q=kubr"), "match") == f"/people/{kubrick}/"
    assert 'value="Stanley Kubrick"' in client.get("/people/names/?person=kubr").text
    series = client.get(link(client.get("/search/?q=indiana"), "The series"))
    assert films(series) == [RAIDERS, LAST_CRUSADE] and "Indiana Jones Collection" in text(series)


def test_names_are_found_as_people_type_them():
    typed_as = {
        "Robert De Niro": "deniro",
        "Leonardo DiCaprio": "di caprio",
        "Bong Joon-ho": "joonho bong",
        "Robert Downey Jr.": "downey jr",
        "Pedro Almodóvar": "ALMODOVAR",
        "J. J. Abrams": "J.J. Abrams",
        "Catherine O’Hara": "ohara",
        "Apichatpong Weerasethakul": "werasethakul",
        "宮崎 駿": "宮崎",
        "?": "?",
    }
    index = NameIndex(typed_as)
    for number, words in enumerate(typed_as.values()):
        assert np.flatnonzero(index.search(words).scores).tolist() == [number], words


def test_the_index_finds_what_comparing_every_word_finds():
    rng = random.Random(1)

    def word():
        return "".join(rng.choices("bcdeo", k=rng.randint(3, 9)))

    names = [f"{word()} {word()}" for _ in range(400)]
    index = NameIndex(names)
    for typed in (word() for _ in range(100)):
        slips = 1 if len(typed) < 7 else 2
        expected = [
            any(
                each.startswith(typed) or OSA.distance(each, typed) <= slips
                for each in name.split()
            )
            for name in names
        ]
        assert (index.search(typed).scores > 0).tolist() == expected
    assert not NameIndex([]).search("kubrick").scores.size
