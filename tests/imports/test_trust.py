"""An import does nothing that its member has not seen, and forgets nothing that they said."""

import pytest

from movies.formats import limits
from movies.models import Job
from movies.services.catalogue import films
from movies.services.imports import (
    applying,
    batches,
    corrections,
    exports,
    missing,
    rematching,
    reports,
    uploads,
)
from movies.services.jobs import queue
from movies.services.ratings import marks, ratings
from movies.services.sharing import collections
from tests.imports.files import LETTERBOXD, letterboxd, letterboxd_list, text
from tests.imports.steps import account, bring, stars
from tests.support import sample

HEAT = letterboxd(("2024-01-01", "Heat", 1995, 4))


def test_a_correction_holds_for_the_same_file_again(ann):
    data = letterboxd(("2024-01-01", "Heat", 1996, 4), ("2024-01-01", "Alien", 1980, 3))
    first = uploads.start(ann, data, "ratings.csv")
    corrections.choose(first, 1, 47)
    corrections.choose(first, 2, None)
    applying.apply(first)
    bring(ann, data)
    assert stars(ann) == {47: 4}
    assert applying.undo(first) == applying.Undone(reverted=1, left=0)


def test_two_films_of_one_title_and_year_are_not_merged(ann):
    data = text(f"{LETTERBOXD},Rating", "2024-01-01,Heat,1995,a,4", "2024-01-02,Heat,1995,b,1")
    batch = bring(ann, data)
    assert [row.status for row in batch.rows.all()] == ["ambiguous", "ambiguous"]
    corrections.choose(batch, 1, 6)
    sample.add_films({7: "Barbie (2023)"})
    rematching.catch_up()
    assert stars(ann) == {6: 4}


def test_only_an_exact_match_applies_by_itself(ann):
    batch = bring(ann, letterboxd(("2024-01-01", "Heat", 1995, 4), ("2024-01-01", "Emma", 1996, 3)))
    sample.add_films({7: "Heat (1996)"})
    films.delete([6, 838])
    assert rematching.catch_up() == 0
    assert (stars(ann), batch.rows.get(number=1).candidates) == ({}, [7])


def test_rematching_can_be_run_again_after_a_failure(ann, monkeypatch):
    batch = bring(ann, letterboxd(("2024-01-01", "Barbie", 2023, 3)))
    sample.add_films({7: "Barbie (2023)"})
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(type(batch), "save", lambda *_, **__: 1 / 0)
        rematching.catch_up()
    assert stars(ann) == {}
    assert (rematching.catch_up(), rematching.catch_up(), stars(ann)) == (1, 0, {7: 3})


def test_replace_my_ratings_holds_for_a_later_choice(ann):
    ratings.rate(ann, 838, 1)
    batch = bring(ann, letterboxd(("2020-01-01", "Emma", 1996, 5)), overwrite=True)
    corrections.choose(batch, 1, 838)
    assert stars(ann) == {838: 5}


def test_a_later_date_is_in_the_preview(ann):
    bring(ann, letterboxd(("2020-01-01", "Heat", 1995, 4)))
    assert reports.summary(uploads.start(ann, HEAT, "a.csv")).changes == "1 later rating date"


@pytest.mark.parametrize("data", [HEAT, letterboxd_list(("Heat", 1995))])
def test_a_film_leaves_the_watchlist_and_undo_puts_it_back(ann, data):
    marks.add(ann, 6, "watchlist")
    before = account(ann)
    batch = bring(ann, data, "watched.csv")
    assert (marks.film_ids(ann, "watchlist"), reports.summary(batch).leaving_watchlist) == ([], 1)
    assert applying.undo(batch) == applying.Undone(reverted=1, left=0)
    assert account(ann) == before


def test_an_old_watchlist_does_not_bring_back_a_film_rated_since(ann):
    ratings.rate(ann, 6, 4)
    bring(ann, letterboxd_list(("Heat", 1995)), "watchlist.csv")
    assert marks.film_ids(ann, "watchlist") == []


def test_an_import_adds_nothing_to_a_shared_collection(ann, make_member):
    collections.add_films(collections.create(ann, "Shelf"), [6])
    collections.create(bob := make_member("bob"), "Shelf", shared=True)
    batch = bring(bob, exports.export(ann, "json").data)
    assert account(bob)["collections"] == {"Shelf": (True, []), "Shelf (imported)": (False, [6])}
    applying.undo(batch)
    assert account(bob)["collections"] == {"Shelf": (True, [])}


def test_cancel_on_a_stale_page_keeps_the_undo(client, ann):
    client.force_login(ann.user)
    batch = bring(ann, HEAT)
    assert "imported meanwhile" in client.post(f"/imports/{batch.pk}/discard/", follow=True).text
    assert applying.undo(batch).reverted == 1


def test_a_missing_film_is_compared_with_few_of_its_namesakes(ann, monkeypatch):
    bring(ann, text("Title,Year,IMDb id,Stars", *(f"Twin,2020,tt9{n:06},4" for n in range(200))))
    comparisons = []
    monkeypatch.setattr(missing.intake, "agree", lambda *pair: comparisons.append(pair))
    assert len(missing.wanted()) == 200
    assert len(comparisons) <= 2000


def test_a_long_file_is_read_applied_and_undone_by_jobs(transactional_db, client, ann, monkeypatch):
    def finish():
        assert "Working on" in client.get(f"/imports/{batch.pk}/").text
        queue.wait(Job.objects.filter(kind=batches.JOB_KIND).latest("id"))
        batch.refresh_from_db()
        return batch.state, batch.problem, stars(ann)

    client.force_login(ann.user)
    monkeypatch.setattr(limits, "REQUEST_ROWS", 1)
    batch = uploads.start(ann, text("Title,Stars", "Heat,4", "Alien,3"), "long.csv")
    assert finish() == ("preview", "", {})
    applying.request_apply(batch)
    assert finish() == ("applied", "", {6: 4, 1214: 3})
    applying.request_undo(batch)
    assert finish() == ("undone", "", {})


@pytest.mark.parametrize(
    ("lines", "offered"),
    [
        (["tmdb,year,stars", "603,2008,4"], [2571]),
        (["imdb_id,year,stars", "tt0113277,1950,4"], [6]),
        (["title,year,stars", "Heat (Trailer),1995,4"], [6]),
        (["title,stars", "Alien (short) (1979),4"], [1214]),
    ],
)
def test_a_row_that_describes_another_work_is_only_offered_the_film(ann, lines, offered):
    (row,) = uploads.preview(ann, text(*lines), "mine.csv").rows
    assert (row.status, row.candidates) == ("unmatched", offered)
