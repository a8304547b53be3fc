import pytest

from movies.models import ExternalId
from movies.services.sharing import film_files
from tests.imports.files import letterboxd_list, text, workbook


@pytest.mark.parametrize(
    "data",
    [
        text("Matrix, The", "", "heat (1995)", "The Matrix"),
        text("2571", "6"),
        text("tmdb:603", "https://www.imdb.com/title/tt0113277/"),
        text("tt0133093", "M6"),
        text("2571", "Heat"),
        text("Title;Year", "The Matrix;1999", "Heat;1995"),
        text("movieId,shelf", "2571,top", "6,bottom"),
        text("The Matrix,1999", "Heat,1995"),
        letterboxd_list(("The Matrix", 1999), ("Heat", 1995)),
        workbook(Shelf=[["The Matrix"], ["Heat"]]),
    ],
    ids=range(10),
)
def test_titles_and_ids_become_films(ann, data):
    ExternalId.objects.create(movie_id=6, source="shelf", key="M6")
    assert film_files.read(data, "shelf.csv") == film_files.FilmsInFile([2571, 6], [])


def test_every_other_line_is_accounted_for(ann):
    result = film_files.read(text("Alien", "Emma", "Nope", "300", "tt0000009"))
    assert result.movie_ids == [1214, 51662]
    assert [(row.place, row.text, row.candidates) for row in result.unmatched] == [
        ("Line 2", "Emma", (838, 26958)),
        ("Line 3", "Nope", ()),
        ("Line 5", "tt0000009", ()),
    ]


def test_among_titles_a_number_is_a_title(ann):
    result = film_files.read(text("1. Alien", "1214", "• Star Wars", "Godfather, The", "A New"))
    assert result.movie_ids == [1214, 858]
    offered = [(row.text, row.candidates) for row in result.unmatched]
    assert offered[:2] == [("1214", (1214,)), ("Star Wars", (260,))]


def test_among_ids_a_number_is_an_id(ann):
    assert film_files.read(text("300", "6")).movie_ids == [300, 6]


@pytest.mark.parametrize("rank", ["{} ", "{} - ", "({}) ", "{}: ", "{}\t", "#{}. "])
def test_lines_that_count_up_lose_their_numbers(ann, rank):
    lines = [rank.format(n) + title for n, title in enumerate(["Alien", "Heat", "300"], start=1)]
    assert film_files.read(text(*lines)).movie_ids == [1214, 6, 51662]


def test_a_title_keeps_its_own_number(ann):
    titles = ["2001: A Space Odyssey", "12 Monkeys", "13 Assassins"]
    assert [row.text for row in film_files.read(text(*titles)).unmatched] == titles
