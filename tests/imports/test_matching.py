import pytest

from movies.titles.matching import Matcher
from movies.titles.spelling import FilmTitles, Title, parse_title

CATALOGUE = [
    "Matrix, The (1999)",
    "Heat (1995)",
    "Heat, The (2013)",
    "Emma (1996)",
    "Emma (1996)",
    "Postman, The (Postino, Il) (1994)",
    "8 1/2 (8½) (1963)",
    "Star Wars: Episode IV - A New Hope (1977)",
    "Army of Darkness (1993)",
    "Fast & Furious (2009)",
    "Twelve Monkeys (1995)",
    "Dune (2021)",
    "Shawshank Redemption, The (1994)",
    "Ice Age 2: The Meltdown (2006)",
    "Kill Bill: Vol. 1 (2003)",
    "Friday the 13th Part IV: The Final Chapter (1984)",
    "Léon: The Professional (1994)",
]
FILMS = [
    FilmTitles(id, title.name, title.year, title.aliases)
    for id, title in enumerate(map(parse_title, CATALOGUE))
]
MATCHER = Matcher(FILMS, [(0, "imdb", "tt0133093"), (0, "tmdb", "603"), (1, "tmdb", "949")])


@pytest.mark.parametrize(
    ("raw", "title"),
    [
        ("Matrix, The (1999)", Title("The Matrix", 1999)),
        ("Postman, The (Postino, Il) (1994)", Title("The Postman", 1994, ("Il Postino",))),
        ("Avventura, L' (1960) ", Title("L'Avventura", 1960)),
        ("Seven (a.k.a. Se7en)\xa0(1995)", Title("Seven", 1995, ("Se7en",))),
        ("(500) Days of Summer (2009)", Title("(500) Days of Summer", 2009)),
        ("Die, Mommie, Die (2003)", Title("Die, Mommie, Die", 2003)),
        ("Fawlty Towers (1975-1979)", Title("Fawlty Towers", 1975)),
        ("1917", Title("1917", None)),
    ],
)
def test_catalogue_titles_are_read_as_people_say_them(raw, title):
    assert parse_title(raw) == title


@pytest.mark.parametrize(
    ("title", "year", "film"),
    [
        ("the MATRIX", 1999, 0),
        ("Matrix", 1999, 0),
        ("Matrix, The (1999)", None, 0),
        ("The Matrix 1999", None, 0),
        ("Heat", None, 1),
        ("The Heat", 2013, 2),
        ("Il Postino", 1994, 5),
        ("8½", 1963, 6),
        ("Star Wars", 1977, 7),
        ("Army of Darkness", 1992, 8),
        ("Fast and Furious", 2009, 9),
        ("12 Monkeys", 1995, 10),
        ("Dune: Part One", 2021, 11),
        ("The Shawshenk Redemption", 1994, 12),
        ("Ice Age: The Meltdown", 2006, 13),
        ("Kill Bill Volume I", 2003, 14),
        ("Friday the 13th: The Final Chapter", 1984, 15),
        ("Leon", 1994, 16),
    ],
)
def test_other_spellings_find_their_film(title, year, film):
    assert MATCHER.match(title, year).movie == film


@pytest.mark.parametrize(
    ("title", "year"),
    [
        ("Heat", 2013),
        ("Heat", 1986),
        ("Dune: Part Two", 2021),
        ("Kill Bill: Vol. 2", 2003),
        ("The Matrix: Behind the Scenes", 1999),
        ("Star Wars", 2015),
        ("", 1999),
    ],
)
def test_other_films_are_left_unmatched(title, year):
    assert MATCHER.match(title, year).status == "unmatched"


def test_the_same_title_and_year_twice_is_ambiguous():
    match = MATCHER.match("Emma", 1996)
    assert (match.status, match.candidates) == ("ambiguous", (3, 4))
    assert MATCHER.match("Emma", 1996, exclude=[3]).movie == 4


def test_ids_decide_before_titles_and_imdb_before_tmdb():
    assert MATCHER.match("", None, {"imdb": "tt0133093", "tmdb": "949"}).movie == 0
    assert MATCHER.match("", ids={"tmdb": "949"}).movie == 1


@pytest.mark.parametrize(
    ("title", "year", "outcome"),
    [
        ("Heat", 1995, ("ambiguous", False, (1, 0))),
        ("Some Series", 2008, ("unmatched", False, (0,))),
        ("Some Series", None, ("unmatched", False, (0,))),
        ("The Matrix", 2021, ("unmatched", False, (0,))),
        ("Matriisi", 1999, ("matched", False, ())),
        ("Matrix", 1998, ("matched", True, ())),
    ],
)
def test_an_id_is_checked_against_the_title_and_year(title, year, outcome):
    match = MATCHER.match(title, year, {"tmdb": "603"})
    assert (match.status, match.exact, match.candidates) == outcome


@pytest.mark.parametrize("title", ["Dune: The Sand Job", "Dune - Prologue: Supper"])
def test_a_short_is_only_offered_its_feature(title):
    match = MATCHER.match(title, 2021)
    assert (match.status, match.candidates) == ("unmatched", (11,))


def test_a_title_never_overrules_a_different_id():
    assert MATCHER.match("The Matrix", 1999, {"imdb": "tt0000001"}).status == "unmatched"
    assert MATCHER.match("Dune", 2021, {"imdb": "tt0000001"}).movie == 11


@pytest.mark.parametrize(("title", "year"), [("Star Wars", 1977), ("Heat", None), ("Dune", 2020)])
def test_a_short_title_or_a_year_that_is_off_still_matches(title, year):
    assert MATCHER.match(title, year).status == "matched"
