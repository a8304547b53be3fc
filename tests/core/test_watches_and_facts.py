"""Watches and films' facts as evidence, in lists and in builds."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

import recommender
from movies.formats.facts import Facts
from movies.models import Mark, ModelVersion, Movie
from movies.services.builds import rankers, rebuilds, versions
from movies.services.catalogue import facts, films, snapshots
from movies.services.catalogue.facts import Source
from movies.services.lists import recommending
from movies.services.lists.queries import Query
from movies.services.ratings import counting, film_states, marks, raters, tastes
from movies.services.ratings.tastes import Taste
from movies.services.sharing import feeds, nights
from tests.core.test_commands import listed, run
from tests.core.test_rebuilds import let_time_pass
from tests.support.sample import ALIEN, ALIENS, AMELIE, HEAT, add_films, rebuild
from tests.support.trends import rush_to_see

NEW = 900_001


def score(taste, film):
    return recommending.explain(taste, film, Query()).score


def test_watches_are_read_in_the_order_of_their_dates(member):
    marks.add_many(
        [
            Mark(
                rater=member, movie_id=film, kind="seen", marked_at=timezone.now() - timedelta(ago)
            )
            for film, ago in {HEAT: 1, ALIEN: 30, AMELIE: 7}.items()
        ]
    )
    assert list(tastes.of(member).watched) == [ALIEN, AMELIE, HEAT]


def test_a_watch_raises_similar_films_and_not_interested_lowers_them(site):
    plain = score(Taste({HEAT: 5}), ALIENS)
    assert score(Taste({HEAT: 5}, watched={ALIEN: 1}), ALIENS) > plain
    assert score(Taste({HEAT: 5}, hidden=frozenset([ALIEN])), ALIENS) < plain


def test_an_abandoned_play_only_leaves_its_film_out(site):
    favourite = recommending.recommend(Taste(), Query(1)).entries[0].film.id
    listing = recommending.recommend(Taste(watched={favourite: 0}), Query())
    assert listing.basis == "popular"
    assert favourite not in [entry.film.id for entry in listing.entries]


def test_feeds_movie_night_and_commands_follow_watches(member):
    marks.add(member, ALIEN, "seen")
    assert feeds.read(feeds.create(member, "top").token)[0]["title"].startswith("Aliens")
    assert nights.listing(nights.start(member), member, Query()).picks[0].film.id == ALIENS
    assert listed("recommend --user member")[0] == ALIENS
    assert listed(f"recommend --watched {ALIEN}") == listed("recommend --user member")
    assert "(Alien (1979)), watched" in run(f"recommend --watched {ALIEN} -n 1 --explain")


def test_movie_night_and_commands_follow_the_trend_and_the_dial(member):
    night = nights.start(member)
    assert nights.listing(night, member, Query()).picks[0].film.id != AMELIE
    rush_to_see(AMELIE, people=60)
    assert nights.listing(night, member, Query()).picks[0].film.id == AMELIE
    assert listed("recommend --user member")[0] == AMELIE
    assert listed("recommend --user member --current 0")[0] != AMELIE
    raters.choose_current(member, 0)
    assert nights.listing(night, member, Query()).picks[0].film.id != AMELIE


@pytest.mark.django_db(transaction=True)
def test_a_new_film_is_in_the_main_list_for_its_director(site):
    add_films({NEW: "Cold Orbit (2026)"}, {NEW: ["Horror", "Sci-Fi"]})
    by_scott = Facts(directors=("Ridley Scott",), public_score=8.0, public_votes=90_000)
    facts.write({NEW: by_scott, ALIEN: by_scott}, Source.STAFF)
    films.changed()
    rebuild()
    line = f"recommend --ratings {ALIEN}=5 -n 60"
    [pick] = [p for p in json.loads(run(f"{line} --json"))["results"] if p["movie"]["id"] == NEW]
    assert pick["reason"] == "Directed by Ridley Scott, like Alien"
    assert pick["because"][0]["link"] == {"kind": "director", "name": "Ridley Scott"}
    assert 3 < pick["stars"] <= 5
    assert "(Alien (1979)), rated 5. Directed by Ridley Scott" in run(f"{line} --explain")


def test_of_too_many_new_films_the_latest_and_best_known_are_ranked(site, monkeypatch):
    monkeypatch.setattr(rankers, "MAX_FILMS_SINCE_BUILD", 3)
    monkeypatch.setattr(rankers, "LATEST_FILMS", 1)
    votes_of = {NEW: 10, NEW + 1: 9000, NEW + 2: 20, NEW + 3: 8000, NEW + 4: 1}
    add_films({film: f"Orbit {film} (2026)" for film in votes_of})
    facts.write({film: Facts(public_votes=n) for film, n in votes_of.items()}, Source.STAFF)
    films.changed()
    listing = recommending.recommend(Taste({ALIEN: 5}), Query(1000))
    ranked = {entry.film.id for entry in listing.entries}
    assert ranked & votes_of.keys() == {NEW + 1, NEW + 3, NEW + 4}
    let_time_pass(hours=1)
    assert rebuilds.start_if_due().automatic


def test_the_engine_is_told_every_fact(site):
    known = {
        "directors": ("Michael Mann",),
        "writers": ("Michael Mann",),
        "cast": ("Robert De Niro", "Al Pacino"),
        "series": "Heat",
        "language": "en",
        "runtime": 170,
        "age_rating": "R",
        "public_score": 8.3,
        "public_votes": 700_000,
    }
    facts.write({HEAT: Facts(**known)}, Source.STAFF)
    assert films.descriptions(snapshots.current().catalogue, [HEAT, ALIEN]) == [
        recommender.Film(HEAT, ("Action", "Crime", "Thriller"), 1995, (), "Heat", **known),
        recommender.Film(ALIEN, ("Horror", "Sci-Fi"), 1979, (), "Alien"),
    ]


@pytest.mark.django_db(transaction=True)
def test_watches_make_a_rebuild_due_and_it_learns_from_them(member, settings):
    settings.REBUILD_AFTER_RATINGS = 2
    before = versions.active()
    counting.choose(member, counts_alone=True)
    add_films({NEW: "Cold Orbit (2026)"})
    let_time_pass(hours=1)
    for kind in ("seen", "seen", "hidden", "watchlist"):
        marks.add(member, NEW, kind)
    assert rebuilds.start_if_due() is None
    marks.add(member, HEAT, "seen")
    assert rebuilds.start_if_due().automatic
    rebuild()
    version, snapshot = versions.active(), snapshots.current()
    assert (version.ratings, version.member_ratings, version.watches) == (before.ratings, 0, 2)
    model = rankers.find(snapshot).model
    assert model.counts[model.positions([NEW])] == 1
    assert snapshot.crowd.counts[snapshot.catalogue.positions([NEW])] == 0

    marks.remove(member, HEAT, "seen")
    film_states.restore(member, NEW, film_states.FilmState())
    assert rebuilds.changes_since(version) == 2


@pytest.mark.django_db(transaction=True)
def test_facts_for_a_tenth_of_the_films_make_a_rebuild_due(site):
    let_time_pass(hours=1)
    movie_ids = list(Movie.objects.values_list("pk", flat=True))
    facts.write(dict.fromkeys(movie_ids[:29], Facts(language="en")), Source.WIKIDATA)
    assert rebuilds.start_if_due() is None
    facts.write(dict.fromkeys(movie_ids[:30], Facts(language="en")), Source.WIKIDATA)
    assert rebuilds.start_if_due().automatic


@pytest.mark.django_db(transaction=True)
def test_a_site_with_nothing_but_watches_builds_and_recommends(make_member):
    add_films({film: f"Film {'ABCDEF'[film - 1]} (2000)" for film in range(1, 7)})
    for number in range(6):
        member = make_member(f"member{number}")
        counting.choose(member, counts_alone=True)
        for film in (1, 2) if number % 2 else (3, 4, 5):
            marks.add(member, film, "seen")
    rebuild()
    assert ModelVersion.objects.get().watches == 15
    assert listed("recommend --watched 1")[0] == 2
