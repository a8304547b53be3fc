"""What members see of people and facts: a film's page, a person's, My taste and For you."""

import re
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from movies.formats.facts import Facts
from movies.models import Movie
from movies.services.accounts import keys
from movies.services.catalogue import films as film_service
from movies.services.catalogue import franchises, snapshots
from movies.services.lists import starters
from movies.services.ratings import ratings
from movies.services.ratings.tastes import Taste
from tests.api.client import Api, ids
from tests.pages.reading import films, link, picks, text
from tests.support import sample, sample_facts
from tests.support.sample import ALIEN, ALIENS, EMPIRE, HEAT, JEDI, STAR_WARS
from tests.support.sample_facts import (
    BLADE_RUNNER,
    CLOCKWORK,
    KUBRICKS,
    LAST_CRUSADE,
    ODYSSEY,
    RAIDERS,
    SHINING,
    STRANGELOVE,
    person_id,
)

pytestmark = pytest.mark.usefixtures("with_facts")


@pytest.fixture
def me(member, client):
    client.force_login(member.user)
    return client


@pytest.fixture
def api(member):
    return Api(keys.create(member.user, "test"))


def rows(page):
    return {each.row.id: [card.film.id for card in each.cards] for each in page.context["shelves"]}


def test_a_films_page_and_the_api_have_its_facts(client):
    page = client.get(f"/films/{ALIEN}/")
    for words in (
        "1979 · 117 min · English · Age rating: R",
        "answers a call <and> regrets it. From Wikipedia, under CC BY-SA 4.0",
        "StarringSigourney Weaver, Tom Skerritt",
        "Alien in order of release All 2",
        "Alien 1979 · This film",
    ):
        assert words in text(page)
    assert link(page, "Wikipedia") == "https://en.wikipedia.org/wiki/Alien_(film)"
    assert link(page, "Ridley Scott") == f"/people/{person_id('Ridley Scott')}/"
    film = Api().get(f"movies/{ALIEN}/")
    assert film["directors"] == [{"id": person_id("Ridley Scott"), "name": "Ridley Scott"}]
    assert [each["id"] for each in film["series_movies"]] == [ALIEN, ALIENS]
    assert (film["language"], film["language_name"], film["trailer"]) == ("en", "English", None)
    assert film["sources"]["plot"] == film["sources"]["cast"] == "dataset"


def test_a_long_series_shows_the_films_around_this_one(client):
    sample.add_films({900_100 - n: f"Part {n} ({1950 + n})" for n in range(30)})
    sample_facts.write({900_100 - n: Facts(series="Parts") for n in range(30)})
    for part, first in ((0, 0), (15, 9), (29, 18)):
        shown = client.get(f"/films/{900_100 - part}/").context["series_cards"]
        assert [card.film.year - 1950 for card in shown] == list(range(first, first + 12))


def test_a_persons_films_are_ranked_for_the_member_with_the_seen_ones_last(member, me, api):
    ford = person_id("Harrison Ford")
    ratings.rate_many(member, {STAR_WARS: 3, RAIDERS: 5, ALIEN: 5})
    unseen = [
        film
        for film in ids(api.get("me/recommendations/?n=300"))
        if film in (EMPIRE, LAST_CRUSADE, BLADE_RUNNER)
    ]
    expected = [*unseen, RAIDERS, STAR_WARS]
    assert films(me.get(f"/people/{ford}/")) == expected
    pages = [api.get(f"people/{ford}/?n=2&offset={offset}") for offset in (0, 2, 4)]
    assert [film for page in pages for film in ids(page)] == expected
    assert [page["has_more"] for page in pages] == [True, True, False]
    assert (pages[0]["name"], pages[0]["roles"]) == ("Harrison Ford", {"cast": 5})
    assert films(me.get(f"/people/{ford}/?year_from=1985")) == [LAST_CRUSADE]


def test_a_persons_page_keeps_to_a_role_and_names_what_is_wrong(client):
    address = f"/people/{person_id('Stanley Kubrick')}/"
    assert "Director of 4 films · Writer of 1 film" in text(client.get(address))
    assert set(films(client.get(address))) == KUBRICKS
    assert films(client.get(f"{address}?role=writers")) == [STRANGELOVE]
    assert films(client.get(f"{address}?role=cast")) == []
    assert "Unknown role" in text(client.get(f"{address}?role=grip"))
    for missing in (987_654, 10**30):
        assert client.get(f"/people/{missing}/").status_code == 404


def test_a_favourite_needs_two_liked_films_and_a_good_average(member, me, api):
    stars = {ODYSSEY: 4, CLOCKWORK: 4.5, ALIEN: 5, BLADE_RUNNER: 5, HEAT: 5, RAIDERS: 4}
    ratings.rate_many(member, stars | {STAR_WARS: 1, EMPIRE: 1, ALIENS: 4})
    taste = api.get("me/taste/")
    assert [(each["label"], each["count"], each["average"]) for each in taste["directors"]] == [
        ("Ridley Scott", 2, 5),
        ("Stanley Kubrick", 2, 4.25),
    ]
    assert [each["person"] for each in taste["actors"]] == [person_id("Sigourney Weaver")]
    assert link(me.get("/taste/"), "Ridley Scott") == f"/people/{person_id('Ridley Scott')}/"


def test_for_you_has_rows_for_a_director_and_for_films_that_are_really_new(member, me):
    ratings.rate_many(member, {ODYSSEY: 5, CLOCKWORK: 5})
    assert "new-releases" not in rows(me.get("/"))
    rest = list(Movie.objects.exclude(pk__in=KUBRICKS).values_list("pk", flat=True))
    sample_facts.write({film: Facts(directors=("Stanley Kubrick",)) for film in rest[:40]})
    this_year = date.today().year
    for films_of_year, year in ((rest[100:140], this_year - 1), (rest[140:200], this_year + 1)):
        Movie.objects.filter(pk__in=films_of_year).update(year=year)
    film_service.changed()
    page = me.get("/")
    assert "More from Stanley Kubrick" in text(page)
    assert len(rows(page)["director"]) == len(rows(page)["new-releases"]) == 6
    assert set(rows(page)["director"]) <= {*rest[:40], SHINING, STRANGELOVE}
    assert set(rows(page)["new-releases"]) <= set(rest[100:140])
    assert len(films(page)) == len(set(films(page)))


def test_a_real_series_replaces_the_guess_from_titles(member, me):
    sample_facts.write({JEDI: Facts(series="Ewoks"), ALIENS: Facts(series="")})
    raiders, crusade, jedi, empire, alien, aliens = franchises.of(
        snapshots.current(), [RAIDERS, LAST_CRUSADE, JEDI, EMPIRE, ALIEN, ALIENS]
    )
    assert raiders == crusade and jedi != empire and alien == aliens

    ratings.rate(member, HEAT, 5)
    saga = picks(me.get("/"))[:8]
    sample_facts.write({film: Facts(series="Saga") for film in [HEAT, *saga]})
    assert [film for film in picks(me.get("/"))[:12] if film in saga] == saga[:2]
    assert not {film.id for film in starters.following(Taste(), HEAT, 20)} & set(saga)


def test_the_form_has_controls_only_for_known_facts_and_keeps_every_filter(client):
    def controls(page):
        form = re.search(r'<form class="filters".*?</form>', page.text, re.S)[0]
        return set(re.findall(r'<(?:select|input type="(?!hidden)\w+") [^>]*?name="(\w+)"', form))

    of_facts = {"person", "language", "runtime_from", "runtime_to", "suitable_for", "age_rating"}
    address = f"/films/?person={person_id('Ang Lee')}&runtime_to=131&language=zh,fr"
    page = client.get(address)
    assert of_facts <= controls(page)
    for markup in ('value="Ang Lee"', '"131" selected', 'hidden" name="language" value="fr"'):
        assert markup in page.text
    nothing = Facts((), (), (), language="", age_rating="")
    sample_facts.write(dict.fromkeys(sample_facts.FACTS, nothing))
    Movie.objects.update(runtime=None)
    film_service.changed()
    page = client.get(address)
    assert not of_facts & controls(page) and 'hidden" name="runtime_to" value="131"' in page.text


def test_more_people_cost_no_more_queries(member, me):
    ratings.rate_many(member, {ODYSSEY: 5, CLOCKWORK: 5})
    everything = list(Movie.objects.values_list("pk", flat=True))
    paths = ["/", "/taste/", "/films/?q=kubrick", f"/films/{ALIEN}/"]
    paths.append(f"/people/{person_id('Stanley Kubrick')}/")

    def counts_with(size):
        cast = tuple(f"Actor{n} Kubrick" for n in range(size))
        facts = Facts(("Stanley Kubrick",), cast=cast, series="All")
        sample_facts.write(dict.fromkeys([*everything[: 15 * size], *KUBRICKS, ALIEN], facts))
        counts = []
        for path in paths:
            me.get(path)
            with CaptureQueriesContext(connection) as queries:
                assert me.get(path).status_code == 200
            counts.append(len(queries))
        return counts

    assert counts_with(4) == counts_with(20)
