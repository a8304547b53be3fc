"""Films that are known by their facts: people, series, genres and public votes."""

from dataclasses import replace

import numpy as np
import pytest

import recommender
from recommender import Film, Link
from tests.engine.frames import frame_of

HORROR, COMEDY = range(30), range(30, 60)
NEW = [
    Film("horror", ("Horror",), 2021, directors=("Director 0",), public_score=8, public_votes=9000),
    Film("comedy", ("Comedy",), 2021, public_score=8, public_votes=9000),
    Film("obscure", ("Horror",), 2021, public_score=8, public_votes=20),
    Film("panned", ("Horror",), 2021, public_score=3.5, public_votes=9000),
]


def ids(picks):
    return [pick.item for pick in picks]


@pytest.fixture(scope="module")
def catalogue():
    return [
        Film(
            item,
            ("Horror" if item in HORROR else "Comedy",),
            2000 + item % 20,
            directors=(f"Director {item // 3}",),
            public_score=5 + item % 4,
            public_votes=10_000 // (1 + item % 30),
        )
        for item in [*HORROR, *COMEDY]
    ]


@pytest.fixture(scope="module")
def rows(catalogue):
    """People keep to one genre, see what has many votes, and agree with the public score."""
    rng = np.random.default_rng(0)
    return [
        (user, film.item, min(film.public_score / 2 + rng.choice([0, 0.5, 1]), 5))
        for user in range(300)
        for film in catalogue
        if (film.item in HORROR) == user % 2 and rng.random() < (film.public_votes / 20_000) ** 0.5
    ]


@pytest.fixture(scope="module", params=["at the build", "later"])
def model(request, rows, catalogue):
    if request.param == "later":
        return recommender.train(frame_of(rows), films=catalogue).with_films(NEW)
    return recommender.train(frame_of(rows), films=catalogue + NEW)


def test_a_promising_new_film_is_in_the_main_list_of_those_it_suits(model):
    listed = ids(model.recommend({item: 3 + item % 4 / 2 for item in HORROR[:10]}, 8))
    assert [item for item in listed if isinstance(item, str)] == ["horror"]
    horror, comedy = model.explain(dict.fromkeys(COMEDY[:10], 5), ["horror", "comedy"])
    assert horror.score < 0.7 * comedy.score


def test_a_new_films_stars_follow_its_facts(model):
    praised, panned = model.predict({0: 3, 3: 4.5}, ["horror", "panned"])
    assert praised > 4 > 3 > panned


def test_a_reason_names_the_link(model):
    [pick] = model.explain({1: 5, 10: 5}, ["horror"])
    links = {part.item: part.link for part in pick.parts if part.item}
    assert links == {1: Link("director", "Director 0"), 10: None}


def test_a_new_film_is_not_said_to_be_liked_here(model):
    assert [part.label for part in model.explain({}, ["horror"])[0].parts] == ["public votes"]


@pytest.mark.slow
def test_a_film_moves_smoothly_from_facts_to_ratings(rows, catalogue):
    scores, stars, member = [], [], dict.fromkeys(HORROR[:10], 4)
    for raters in (0, 1, 3):
        ratings = [(user, "horror", 4.5) for user in range(1, 2 * raters, 2)]
        model = recommender.train(frame_of(rows + ratings), films=catalogue + NEW)
        scores.append(model.explain(member, ["horror"])[0].score)
        stars.append(model.predict(member, ["horror"])[0])
    assert max(scores) < 1.4 * min(scores)
    assert np.ptp(stars) < 0.3


def test_public_votes_count_where_no_rated_film_has_any(rows, catalogue):
    bare = [replace(film, public_score=None, public_votes=None) for film in catalogue]
    model = recommender.train(frame_of(rows), films=bare).with_films(NEW)
    listed = ids(model.recommend({0: 5}, candidates=["horror", "obscure", "panned"]))
    assert listed[0] == "horror"
    assert model.predict({}, ["panned"]) < model.predict({}, ["horror"]) - 1


def linked(films, item):
    """Return the films that share a word with this one, in a catalogue with no other facts."""
    model = recommender.train(frame_of([]), films=films[:1]).with_films(films)
    return {pick.item for pick in model.similar([item]) if pick.score > 0}


@pytest.mark.parametrize(
    "titles",
    [
        ("Gladiator (2000)", "Gladiator (1992)"),
        ("The Bourne Identity", "Bourne Identity, The"),
        ("Heat", "The Heat"),
        ("Henry V", "Henry V"),
    ],
)
def test_a_shared_title_alone_links_nothing(titles):
    films = [Film(0), *(Film(item, title=title) for item, title in enumerate(titles, 1))]
    assert linked(films, 1) == linked(films[1:], 1) == set()


def test_a_sequel_is_linked_to_the_first_of_two_namesakes():
    titles = "Gladiator", "Gladiator", "Gladiator II"
    assert linked([Film(item, title=title) for item, title in enumerate(titles)], 2) == {0}


def test_a_real_series_replaces_the_guess():
    films = [
        Film(0),
        Film(1, title="Casino Royale", series="James Bond Collection"),
        Film(2, title="Skyfall", series="James Bond Collection"),
        Film(3, title="Casino Royale 2"),
        Film(4, title="Heat"),
        Film(5, title="Heat", series="Heat Collection"),
        Film(6, title="Heat 2"),
    ]
    assert linked(films, 1) == {2}
    assert linked(films, 5) == {6}
    model = recommender.train(frame_of([]), films=films)
    assert model.similar([1])[0].parts[0].link == Link("series", "James Bond Collection")
