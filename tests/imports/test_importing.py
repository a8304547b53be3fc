from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from movies.errors import Conflict, NotFound
from movies.models import Import, ImportRow, Tally
from movies.services.imports import applying, batches, corrections, reports, uploads, writes
from movies.services.ratings import marks, ratings, tastes
from tests.imports.files import IMDB, letterboxd, letterboxd_list, text, zipped
from tests.imports.steps import account, bring, stars

EXPORT = zipped(
    {
        "ratings.csv": letterboxd(
            ("2024-03-01", "The Matrix", 1999, 4.5),
            ("2024-03-02", "Emma", 1996, 4),
            ("2024-03-03", "Barbie", 2023, 3),
            ("2024-03-04", "Alien", 1979, "lots"),
        ),
        "watched.csv": letterboxd_list(("The Matrix", 1999), ("Emma", 1996), ("Toy Story", 1995)),
        "watchlist.csv": letterboxd_list(("Se7en", 1995)),
    }
)


def heat(day, value):
    return letterboxd((day, "Heat", 1995, value))


def statuses(batch):
    return [(row.status, row.film_id) for row in batch.rows.all()]


def test_a_preview_accounts_for_every_row_and_changes_nothing(ann):
    batch = uploads.start(ann, EXPORT, "export.zip")
    assert statuses(batch) == [
        ("matched", 2571),
        ("ambiguous", None),
        ("unmatched", None),
        ("skipped", None),
        ("skipped", None),
        ("skipped", None),
        ("matched", 1),
        ("matched", 47),
    ]
    summary = reports.summary(batch)
    assert summary.changes == "1 new rating, 1 watched film and 1 watchlist film"
    assert {view: reports.select(batch, view).count() for view in reports.VIEWS} == summary.counts
    assert tastes.of(ann) == tastes.Taste()


def test_ratings_keep_their_dates_and_lists_come_along(ann):
    bring(ann, EXPORT)
    assert tastes.of(ann) == tastes.Taste({2571: 4.5}, watched={1: 1}, watchlist={47})
    assert ann.ratings.get().rated_at == datetime(2024, 3, 1, tzinfo=UTC)


def test_importing_twice_changes_nothing(ann):
    first = bring(ann, EXPORT)
    before = account(ann)
    applying.apply(first)
    second = bring(ann, EXPORT)
    assert account(ann) == before
    assert reports.summary(second).changes == "nothing new"
    applying.undo(second)
    assert account(ann) == before


def test_of_two_rows_for_a_film_the_later_counts(ann):
    batch = bring(
        ann, letterboxd(("2024-01-01", "Se7en", 1995, 2), ("2020-01-01", "Seven", 1995, 5))
    )
    assert statuses(batch) == [("matched", 47), ("skipped", None)]
    assert stars(ann) == {47: 2}


def test_a_lookalike_does_not_displace_the_film_itself(ann):
    batch = bring(ann, letterboxd(("2020-01-01", "Heat", 1995, 5), ("2024-01-01", "Heat", 1996, 1)))
    assert statuses(batch) == [("matched", 6), ("unmatched", None)]


def test_television_counts_only_if_the_catalogue_has_its_id(ann):
    data = text(
        IMDB,
        "tt0113277,8,2024-01-01,Heat,Heat,,TV Mini Series,8,1995",
        "tt7000001,8,2024-01-01,Alien,Alien,,TV Episode,8,1979",
    )
    batch = bring(ann, data)
    assert statuses(batch) == [("matched", 6), ("skipped", None)]
    assert batch.rows.get(number=2).reason == "This is a TV episode, not a film."


def test_the_original_title_goes_before_a_translated_one(ann):
    bring(ann, text(IMDB, "tt7000001,8,2024-01-01,Toy Story,Se7en,,Film,8,1995"))
    assert stars(ann) == {47: 4}


@pytest.mark.parametrize(
    ("day", "overwrite", "effect", "result"),
    [
        ("2023-01-01", False, "replaces", 2),
        ("2021-01-01", False, "kept", 5),
        ("", False, "kept", 5),
        ("2021-01-01", True, "replaces", 2),
        ("", True, "replaces", 2),
    ],
)
def test_only_a_newer_rating_replaces_one_unasked(ann, day, overwrite, effect, result):
    bring(ann, heat("2022-01-01", 5))
    before = account(ann)
    batch = bring(ann, heat(day, 2), overwrite=overwrite)
    row = reports.select(batch, "changes").get()
    assert (row.effect, row.existing_stars, stars(ann)) == (effect, 5, {6: result})
    applying.undo(batch)
    assert account(ann) == before


def test_a_repeated_rating_takes_the_later_date(ann):
    for day, value in [("2020-01-01", 5), ("2024-01-01", 5), ("2022-01-01", 1)]:
        bring(ann, heat(day, value))
    assert stars(ann) == {6: 5}


def test_a_rating_made_after_the_preview_is_seen_and_kept(ann):
    batch = uploads.start(ann, heat("2024-01-01", 2), "ratings.csv")
    ratings.rate(ann, 6, 5)
    reports.refresh(batch)
    assert batch.rows.get().effect == "kept"
    applying.apply(batch)
    assert stars(ann) == {6: 5}


def test_a_failure_leaves_nothing_half_written(ann, monkeypatch):
    batch = uploads.start(ann, EXPORT, "export.zip")
    monkeypatch.setattr(writes.storage, "insert", lambda changes: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        applying.apply(batch)
    assert tastes.of(ann) == tastes.Taste()
    assert Import.objects.get().state == "preview"


def test_undo_restores_the_account_and_the_tallies(ann):
    bring(ann, heat("", 3))
    marks.add(ann, 47, "watchlist")
    before = account(ann)
    for batch in [bring(ann, EXPORT), bring(ann, heat("2024-01-01", 3))]:
        applying.undo(batch)
    assert account(ann) == before
    assert list(Tally.objects.exclude(count=0).values_list("movie", "half_stars")) == [(6, 6)]
    with pytest.raises(Conflict, match="has been undone"):
        applying.apply(batch)


@pytest.mark.parametrize("since", [1, 4.5])
def test_undo_keeps_ratings_made_since(ann, since):
    batch = bring(ann, EXPORT)
    ratings.rate(ann, 2571, since)
    ratings.rate(ann, 6, 3)
    assert applying.undo(batch) == applying.Undone(reverted=2, left=1)
    assert tastes.of(ann) == tastes.Taste({2571: since, 6: 3})


def test_imports_can_be_undone_in_any_order(ann):
    first, second = bring(ann, heat("2020-01-01", 2)), bring(ann, heat("2021-01-01", 4))
    applying.undo(first)
    assert stars(ann) == {6: 4}
    applying.undo(second)
    assert stars(ann) == {}


def test_undo_leaves_what_a_later_export_has_too(ann):
    first = bring(ann, heat("2020-01-01", 2))
    second = bring(
        ann, letterboxd(("2020-01-01", "Heat", 1995, 2), ("2021-01-01", "Alien", 1979, 4))
    )
    assert applying.undo(first) == applying.Undone(reverted=0, left=1)
    assert stars(ann) == {6: 2, 1214: 4}
    applying.undo(second)
    assert stars(ann) == {}


def test_the_same_file_again_does_not_hold_up_an_undo(ann):
    first, _ = bring(ann, EXPORT), bring(ann, EXPORT)
    applying.undo(first)
    assert tastes.of(ann) == tastes.Taste()


def test_one_choice_settles_all_of_a_films_rows(ann):
    batch = uploads.start(ann, EXPORT, "export.zip")
    assert batch.rows.get(number=2).candidates == [838, 26958]
    corrections.choose(batch, 2, 26958)
    assert reports.summary(batch).counts["ambiguous"] == 0
    applying.apply(batch)
    assert stars(ann) == {2571: 4.5, 26958: 4}


def test_two_ratings_of_namesakes_are_chosen_one_by_one(ann):
    batch = bring(ann, letterboxd(("2024-01-01", "Emma", 1996, 2), ("2024-01-02", "Emma", 1996, 5)))
    corrections.choose(batch, 1, 838)
    corrections.choose(batch, 2, 26958)
    assert stars(ann) == {838: 2, 26958: 5}


def test_a_match_can_be_corrected_after_the_import(ann):
    batch = bring(ann, EXPORT)
    corrections.choose(batch, 1, 6)
    assert stars(ann) == {6: 4.5}
    assert corrections.choose(batch, 1, None).status == "unmatched"
    assert tastes.of(ann) == tastes.Taste({}, watched={1: 1}, watchlist={47})


def test_a_choice_needs_a_usable_row_and_a_film(ann):
    batch = uploads.start(ann, EXPORT, "export.zip")
    with pytest.raises(Conflict, match="not a rating"):
        corrections.choose(batch, 4, 6)
    for number, film in [(99, 6), (10**30, 6), (2, 10**30)]:
        with pytest.raises(NotFound):
            corrections.choose(batch, number, film)


def test_a_question_comes_before_the_preview_and_its_answer_can_change(ann):
    batch = uploads.start(ann, text("Title,Rating", "Heat,4"), "mine.csv")
    assert batch.question["name"] == "scale"
    with pytest.raises(Conflict, match="needs an answer"):
        applying.apply(batch)
    uploads.answer(batch, {"scale": 5})
    uploads.answer(batch, {"scale": 10})
    applying.apply(batch)
    assert stars(ann) == {6: 2}
    assert bytes(Import.objects.get().upload) == b""


def test_drafts_do_not_pile_up(ann):
    applied = bring(ann, EXPORT)
    for _ in range(batches.MAX_DRAFTS + 2):
        uploads.start(ann, EXPORT, "export.zip")
    assert Import.objects.count() == batches.MAX_DRAFTS + 1
    Import.objects.update(created_at=timezone.now() - batches.KEEP_DRAFTS - timedelta(hours=1))
    batches.expire_drafts()
    assert list(Import.objects.all()) == [applied]


def test_an_account_keeps_a_limited_number_of_rows(ann, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_STORED_ROWS", 10)
    first = bring(ann, EXPORT)
    with pytest.raises(Conflict, match="at most"):
        uploads.start(ann, EXPORT, "export.zip")
    batches.discard(first)
    assert not Import.objects.exists()
    assert stars(ann) == {2571: 4.5}


def test_imports_leave_with_their_member(ann):
    bring(ann, EXPORT)
    ratings.delete_rater(ann)
    assert not ImportRow.objects.exists()
