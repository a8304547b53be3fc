"""Which films of two lists are the same. Every case is tried in both orders."""

import pytest

from movies.titles.pairing import Listed, pair


def film(title, year, genres="", **facts):
    return Listed(title, year, genres=genres.split(), **facts)


def partners(one, others):
    forwards = [each.second for each in pair([one], others).pairs]
    assert forwards == [each.first for each in pair(others, [one]).pairs]
    return forwards


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (film("Raw", 2016, "Horror Drama"), film("Raw", 2017, "Drama")),
        (
            film("Raw", 2016, directors=["Julia Ducournau"]),
            film("Raw", 2017, directors=["Ducournau, Julia"]),
        ),
        (film("Moonlight", 2016, "Drama"), film("Moonlight", None, "Drama")),
        (film("Andrei Rublev", 1966, "Drama"), film("Andrei Rublev", 1969, "Drama War")),
        (film("A Song of Winter", 1998, "Drama"), film("Winter Song", 1998, "Drama")),
        (film("Voyage of Marta", 1931, "Drama"), film("Voyage de Marta", 1931, "Drama")),
        (
            film("Otto III: Homeward", 2019, "Action"),
            film("Otto the 3rd: Homeward", 2019, "Action"),
        ),
        (film("Lanterns", 2015, "Drama"), film("Lanterns", 2016, "Thriller")),
        (
            film("Robo Cats", 1998, "Action"),
            film("Robo Cats: Tibbles Strikes Back", 1998, "Action"),
        ),
        (film("Mirror", 1975), film("The Mirror", 1975)),
        (film("Three Colours: Red", 1994), film("Three Colors: Red", 1994)),
        (
            film("Star Wars", 1977, "Action"),
            film("Star Wars: Episode IV - A New Hope", 1977, "Action"),
        ),
        (film("Ice Age: The Meltdown", 2006), film("Ice Age 2: The Meltdown", 2006)),
        (
            film("Life of Brian", 1979, "Comedy"),
            film("Monty Python's Life of Brian", 1979, "Comedy"),
        ),
    ],
)
def test_one_film_under_two_descriptions(first, second):
    assert partners(first, [second]) == [0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (film("Heat", 1995), film("Heat", 1996)),
        (film("Heat", 1995), film("Heat", None)),
        (film("Heat", 1995, "Crime"), film("Heat", 1986, "Crime")),
        (film("Heat", 1995, id_sources=["imdb"]), film("Heat", 1995, id_sources=["imdb"])),
        (
            film("Leo", 2023, directors=["A Bee"], runtime=164),
            film("Leo", 2023, directors=["C Dee"], runtime=102),
        ),
        (film("Fear Street: 1666", 2021, "Horror"), film("Fear Street: 1978", 2021, "Horror")),
        (film("The Lanterns", 2015, "Drama"), film("Lanterns", 2016, "Thriller")),
        (
            film("The Masked Rider", 1962, "Action"),
            film("The Masked Rider Returns", 1962, "Action"),
        ),
        (
            film("Harbour Ghost", 1962, "Horror"),
            film("Harbour Ghost Strikes Again", 1962, "Horror"),
        ),
        (film("The 2nd Night Patrol", 1940, "War"), film("The 3rd Night Patrol", 1940, "War")),
        (film("Team Thor", 2016, "Comedy"), film("Team Thor: Part 2", 2016, "Comedy")),
        (film("Jaws", 1975, "Thriller"), film("Jaws: The Making of a Classic", 1975, "Thriller")),
        (film("La Llorona", 2019, "Horror"), film("The Curse of La Llorona", 2019, "Horror")),
        (
            film("Inception", 2010, "Action"),
            film("Inception: The Cobol Job", 2010, "Action Animation"),
        ),
    ],
)
def test_two_films_that_look_alike(first, second):
    assert partners(first, [second]) == []


def test_genres_choose_among_namesakes_and_can_outweigh_the_year():
    splits = [film("Split", 2016, "Comedy"), film("Split", 2017, "Horror Thriller")]
    assert partners(film("Split", 2016, "Horror Thriller"), splits) == [1]


def test_of_namesakes_that_fit_alike_the_earlier_is_taken_but_never_without_evidence():
    aladdins = [
        film("Aladdin", 1992, "Animation Comedy Musical"),
        film("Aladdin", 1992, "Animation Comedy"),
    ]
    assert partners(film("Aladdin", 1992, "Animation Comedy"), aladdins) == [0]
    assert partners(film("Aladdin", 1992), aladdins) == []
    assert pair([film("Aladdin", 1992)], aladdins).doubtful == {0}


def test_being_listed_earlier_does_not_make_up_for_a_worse_fit_in_another_year():
    envoys = [film("Envoy", 2011, "Action Drama Thriller"), film("Envoy", 2013, "Drama Thriller")]
    assert partners(film("Envoy", 2012, "Drama Thriller"), envoys) == []
