import pytest

from movies.errors import InvalidInput
from movies.formats.facts import Facts
from movies.models import Movie, Person
from movies.services.catalogue import fact_columns, facts, films, snapshots
from movies.services.catalogue.facts import Source
from tests.support.sample import ALIEN, ALIENS


def names(movie_id, role):
    return [person.name for person in facts.people([movie_id])[movie_id][role]]


def test_a_fact_is_overwritten_only_by_its_own_source_or_a_better_one(site):
    facts.write({ALIEN: Facts(series="Alien", runtime=110, cast=("A", "B"))}, Source.WIKIDATA)
    facts.write({ALIEN: Facts(runtime=117, series="")}, Source.STAFF)
    facts.write({ALIEN: Facts(series="Aliens", runtime=90, cast=("B", "C"))}, Source.WIKIDATA)
    facts.write({ALIEN: Facts(cast=("D",), language="EN")}, Source.MEDIA_SERVER)

    alien = Movie.objects.get(pk=ALIEN)
    assert (alien.series, alien.runtime, alien.language) == ("", 117, "en")
    assert names(ALIEN, "cast") == ["B", "C"]
    assert alien.fact_sources == {
        "series": "staff",
        "runtime": "staff",
        "cast": "wikidata",
        "language": "media server",
    }


def test_spellings_of_a_name_are_one_person_and_a_repeat_changes_nothing(site):
    told = {ALIEN: Facts(writers=("BONG  Joon Ho",)), ALIENS: Facts(cast=("Bong Joon-ho",))}
    assert facts.write(told, Source.DATASET) == {ALIEN, ALIENS}
    assert facts.write(told | {999_999: Facts(runtime=1)}, Source.DATASET) == set()
    assert [person.name for person in Person.objects.all()] == ["Bong Joon-ho"]
    assert names(ALIEN, "writers") == ["Bong Joon-ho"]


def test_a_credit_for_a_plot_stays_with_that_plot(site):
    quoted = Facts(plot="Quoted.", plot_url="https://example.org/alien")
    facts.write({ALIEN: quoted}, Source.WIKIDATA)
    assert Movie.objects.get(pk=ALIEN).plot_url == "https://example.org/alien"
    facts.write({ALIEN: Facts(plot="Our own.")}, Source.STAFF)
    facts.write({ALIEN: quoted}, Source.WIKIDATA)
    assert Movie.objects.values_list("plot", "plot_url").get(pk=ALIEN) == ("Our own.", "")


@pytest.mark.parametrize(
    ("told", "cause"),
    [
        ({"language": "Japanese"}, "two-letter code"),
        ({"runtime": 0}, "runtime must be from 1"),
        ({"public_score": float("nan")}, "public score must be"),
        ({"cast": ("x" * 201,)}, "longer than 200"),
        ({"plot_url": "javascript:alert(1)"}, "web address"),
    ],
)
def test_a_value_that_cannot_be_right_is_named(told, cause):
    with pytest.raises(InvalidInput, match=cause):
        Facts(**told)


def test_the_columns_line_up_with_the_catalogue(site):
    facts.write({ALIENS: Facts(language="en", runtime=137, age_rating="r")}, Source.DATASET)
    films.changed()
    snapshot = snapshots.current()
    columns, ids = fact_columns.of(snapshot), snapshot.catalogue.ids
    assert ids[columns.language.is_any_of({"en", "ja"})].tolist() == [ALIENS]
    assert ids[columns.age_rating.is_any_of({"R"})].tolist() == [ALIENS]
    assert columns.runtime[ids == ALIENS].tolist() == [columns.runtime.sum()] == [137]
