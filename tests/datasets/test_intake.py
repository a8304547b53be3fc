import pytest

from movies.formats.facts import Facts, OutsideFilm
from movies.models import ExternalId, Movie
from movies.services.catalogue import films, snapshots
from movies.services.catalogue.facts import Source
from movies.services.curation import intake
from movies.services.curation.intake import take_in

HEAT, CRASH, OTHER_CRASH = 1, 2, 3


@pytest.fixture(autouse=True)
def catalogue(db):
    Movie.objects.create(id=HEAT, title="Heat", year=1995)
    Movie.objects.create(id=CRASH, title="Crash", year=2004)
    Movie.objects.create(id=OTHER_CRASH, title="Crash", year=2004)
    ExternalId.objects.create(movie_id=CRASH, source="tmdb", key="1640")


def test_films_are_found_or_added_once_and_a_repeat_changes_nothing():
    told = [
        OutsideFilm("Heat", 1995, ids={"imdb": "113277"}, facts=Facts(runtime=170)),
        OutsideFilm("L.A. Crash", 2005, ids={"tmdb": "1640", "wikidata": "Q188000"}),
        OutsideFilm("Anora", 2024, genres=("science fiction",), ids={"tmdb": "1064213"}),
        OutsideFilm("ANORA", 2024, ids={"imdb": "tt28607951"}),
        OutsideFilm("Crash", 2004),
        OutsideFilm(ids={"imdb": "tt0000001"}),
    ]
    first = take_in(told, Source.WIKIDATA)
    (anora,) = first.added
    assert first.ids == [HEAT, CRASH, anora, anora, None, None]
    assert films.outside_ids([HEAT, CRASH, anora]) == {
        HEAT: {"imdb": "tt0113277"},
        CRASH: {"tmdb": "1640", "wikidata": "Q188000"},
        anora: {"tmdb": "1064213", "imdb": "tt28607951"},
    }
    assert snapshots.current().catalogue.film(anora).genres == ("Sci-Fi",)
    assert Movie.objects.get(pk=HEAT).runtime == 170
    assert Movie.objects.values_list("title", "year").get(pk=CRASH) == ("Crash", 2004)
    assert take_in(told, Source.WIKIDATA) == intake.Intake(first.ids, set(), changed=False)


def test_a_namesake_with_another_imdb_id_is_another_film():
    films.set_genres({HEAT: ["Crime"]})
    namesakes = [
        OutsideFilm("Heat", 1995, genres=("Crime",), ids={"imdb": key}) for key in ("113277", "999")
    ]
    assert take_in(namesakes, Source.WIKIDATA, add=False).ids == [HEAT, None]
    result = take_in(namesakes, Source.WIKIDATA)
    assert result.ids == [HEAT, *result.added]


def test_a_proper_source_corrects_a_members_film_and_not_the_other_way_round():
    (movie_id,) = take_in([OutsideFilm("the substance", 2024)], Source.MEMBER).ids
    take_in([OutsideFilm("The Substance", 2024, genres=("Horror",))], Source.WIKIDATA)
    take_in([OutsideFilm("Substance", 2024, genres=("Comedy",))], Source.MEDIA_SERVER)
    film = snapshots.current().catalogue.film(movie_id)
    assert (film.title, film.genres) == ("The Substance", ("Horror",))
    assert Movie.objects.get(pk=movie_id).aliases == []


def test_a_film_that_is_added_during_the_search_gets_no_twin(monkeypatch):
    find = intake._find

    def find_while_another_adds(described):
        result = find(described)
        monkeypatch.undo()
        take_in(described, Source.MEMBER)
        return result

    monkeypatch.setattr(intake, "_find", find_while_another_adds)
    assert take_in([OutsideFilm("Anora", 2024)], Source.WIKIDATA).added == set()
    assert Movie.objects.filter(title="Anora").count() == 1
