"""Rows for films that the catalogue lacks."""

from movies.models import Job, Movie
from movies.services.catalogue import films
from movies.services.imports import applying, corrections, missing, rematching, reports, uploads
from movies.services.jobs import queue
from movies.services.ratings import ratings
from tests.imports.files import IMDB, letterboxd, text
from tests.imports.steps import bring, stars
from tests.support import sample

BARBIE = letterboxd(("2024-01-01", "Barbie", 2023, 3))


def test_the_worker_matches_rows_when_the_catalogue_grows(transactional_db, ann):
    batch = bring(ann, BARBIE)
    rematching.start_if_due()
    assert not Job.objects.exists()
    sample.add_films({7: "Barbie (2023)"})
    rematching.start_if_due()
    assert queue.wait(Job.objects.get()).result == {"matched": 1}
    assert stars(ann) == {7: 3}
    rematching.start_if_due()
    assert Job.objects.count() == 1
    applying.undo(batch)
    assert stars(ann) == {}


def test_a_late_match_keeps_a_newer_rating_and_revives_no_removed_one(ann):
    bring(ann, letterboxd(("2024-01-01", "Barbie", 2023, 3), ("2024-01-01", "Heat", 1995, 3)))
    ratings.unrate(ann, 6)
    sample.add_films({7: "Barbie (2023)"})
    ratings.rate(ann, 7, 5)
    assert rematching.catch_up() == 1
    assert stars(ann) == {7: 5}


def test_previews_and_undone_imports_write_nothing(ann):
    applying.undo(bring(ann, BARBIE))
    preview = uploads.start(ann, BARBIE, "ratings.csv")
    sample.add_films({7: "Barbie (2023)"})
    rematching.catch_up()
    reports.refresh(preview)
    assert (preview.rows.get().film_id, stars(ann)) == (7, {})


def test_a_film_that_the_member_turned_down_is_not_offered_again(ann):
    corrections.choose(bring(ann, letterboxd(("2024-01-01", "Heat", 1996, 3))), 1, None)
    sample.add_films({7: "Barbie (2023)"})
    assert rematching.catch_up() == 0
    sample.add_films({8: "Heat (1996)"})
    assert (rematching.catch_up(), stars(ann)) == (1, {8: 3})


def test_a_row_waits_again_when_its_film_is_deleted(ann):
    batch = bring(ann, letterboxd(("2024-01-01", "Alien", 1979, 3)))
    films.delete([1214])
    rematching.catch_up()
    assert batch.rows.get().status == "unmatched"


def test_staff_add_each_missing_film_once(ann, make_member):
    bob = make_member("bob")
    bring(ann, letterboxd(("2024-01-01", "barbie", 2023, 3), ("2024-01-01", "No Year", "", 3)))
    rows = [
        "tt1517268,8,2024-01-01,Barbie,Barbie,,Movie,7,2023",
        "tt7000001,4,2024-01-01,Twin,Twin,,Movie,7,2020",
        "tt7000002,6,2024-01-01,Twin,Zwilling,,Movie,7,2020",
    ]
    bring(bob, text(IMDB, *rows))
    wanted = missing.wanted()
    assert [(str(film), film.members) for film in wanted] == [
        ("Barbie (2023)", 2),
        ("Twin (2020)", 1),
        ("Twin (2020)", 1),
    ]
    assert missing.add([wanted[0].key]) == missing.Added(films=1, rows=2)
    barbie = Movie.objects.get(external_ids__key="tt1517268").pk
    assert barbie >= 10**9
    assert (stars(ann), stars(bob)) == ({barbie: 3}, {barbie: 4})
    assert missing.add() == missing.Added(films=2, rows=2)
    assert missing.add() == missing.Added(films=0, rows=0)


def test_many_unmatched_recent_films_bring_the_offer_of_a_larger_catalogue(ann):
    def offer(year):
        data = letterboxd(*(("2024-01-01", f"Film {n}", year, 3) for n in range(40)))
        return reports.summary(uploads.start(ann, data, "ratings.csv")).offer

    assert offer(2021).name == "ml-32m"
    assert offer(1980) is None
