"""The trend between rebuilds. The sample's own ratings ended in 2016."""

from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from movies.models import LiveTrend, Mark, Rater
from movies.services.builds import live_trend, rankers, training_data, versions
from movies.services.catalogue import snapshots
from movies.services.lists import recommending, trending
from movies.services.lists.queries import Query
from movies.services.ratings import counting, marks, raters, ratings
from movies.services.ratings.tastes import Taste
from tests.imports.steps import bring
from tests.support.filters import filters_of
from tests.support.sample import ALIEN, AMELIE, HEAT, rebuild
from tests.support.trends import rush_to_see


def trend():
    """Bring the trend up to date, and return the number of people by film, highest first."""
    live_trend.refresh(versions.active())
    return {entry.film.id: entry.score for entry in trending.films(Taste(), Query()).entries}


def first_for(taste, **query):
    return recommending.recommend(taste, Query(**query)).entries[0].film.id


def test_nothing_is_trending_where_the_data_ended_years_ago(site):
    assert trend() == {} and not trending.exists(snapshots.current())
    assert not recommending.recommend(Taste(), Query()).is_current
    for entry in recommending.recommend(Taste({ALIEN: 5}), Query(300)).entries:
        assert "trending" not in [part.label for part in entry.parts]


def test_new_ratings_make_a_trend_with_no_rebuild(site):
    assert first_for(Taste()) != AMELIE
    rush_to_see(AMELIE, people=60)
    rush_to_see(HEAT, people=10)
    assert list(trend().items()) == [
        (AMELIE, pytest.approx(60, rel=0.01)),
        (HEAT, pytest.approx(10, rel=0.01)),
    ]
    assert first_for(Taste()) == AMELIE
    assert first_for(Taste(), current=0) != AMELIE != first_for(Taste(current=0))
    assert first_for(Taste(current=0), current=1) == AMELIE


def test_the_trending_list_is_filtered_and_paged(site):
    rush_to_see(AMELIE, people=6)
    rush_to_see(HEAT, people=4)
    first = trending.films(Taste(), Query(1))
    assert [entry.film.id for entry in first.entries] == [AMELIE] and first.has_more
    assert sum(part.value for part in first.entries[0].parts) == first.entries[0].score
    for taste, query in [
        (Taste(), Query(1, offset=1)),
        (Taste(), Query(filters=filters_of(genre=["Action"]))),
        (Taste(watched={AMELIE: 1}), Query()),
    ]:
        assert [entry.film.id for entry in trending.films(taste, query).entries] == [HEAT]


def test_old_dates_deleted_users_and_repeats_make_no_trend(site):
    rush_to_see(HEAT, people=10, at=timezone.now() - timedelta(days=200))
    fans = rush_to_see(AMELIE, people=4)
    assert list(trend()) == [AMELIE]
    ratings.delete_raters([fan.pk for fan in fans[1:]])
    for _ in range(5):
        ratings.unrate(fans[0], AMELIE)
        ratings.rate(fans[0], AMELIE, 5)
        assert trend() == {}


def test_only_members_who_count_alone_are_live(site, make_member):
    club = [make_member(f"member{number}") for number in range(4)]
    for member in club:
        ratings.rate(member, AMELIE, 5)
        marks.add(member, AMELIE, "seen")
        marks.add(member, HEAT, "seen")
    assert trend() == {} and not snapshots.current().trend_revision
    for member in club:
        counting.choose(member, counts_alone=True)
    assert trend() == {AMELIE: 4, HEAT: 4}
    for member in club[:2]:
        counting.choose(member, counts_alone=False)
    assert trend() == {}


def test_a_data_set_that_is_still_loading_makes_no_trend(site):
    rush_to_see(AMELIE, people=10)
    loading = raters.active_dataset("shop")
    loading.state = "loading"
    loading.save()
    assert trend() == {}


def test_a_refresh_rests_and_is_loaded_only_when_it_changed(site):
    rush_to_see(AMELIE, people=4)
    ranker = rankers.find(snapshots.current())
    for _ in range(2):
        LiveTrend.objects.update(due_at=timezone.now())
        live_trend.refresh_if_due()
        assert rankers.find(snapshots.current()) is ranker
    ratings.rate(Rater.objects.create(dataset=raters.active_dataset("shop"), key="x"), AMELIE, 4)
    live_trend.refresh_if_due()
    assert rankers.find(snapshots.current()) is ranker
    LiveTrend.objects.update(due_at=timezone.now())
    live_trend.refresh_if_due()
    assert trending.films(Taste(), Query()).entries[0].score == 5


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_what_a_rebuild_has_read_is_not_counted_again(site):
    rush_to_see(AMELIE, people=40)
    rebuild()
    built = trend()
    assert list(built) == [AMELIE] and not snapshots.current().trend_revision
    rush_to_see(AMELIE, people=10)
    assert trend()[AMELIE] == pytest.approx(built[AMELIE] + 10, abs=0.3)


def test_a_group_of_watches_has_one_date_in_a_build(site, make_member):
    start = timezone.now().replace(microsecond=0) - timedelta(days=100)
    for day in (1, 2, 10, 30, 99, 100):
        member, at = make_member(f"member{day}"), start + timedelta(days=day)
        marks.add_many([Mark(rater=member, movie_id=HEAT, kind="seen", marked_at=at)])
    counting.settle()
    frame = training_data.read(snapshots.current().catalogue)
    watches = frame[frame.rating.isna()]
    assert watches.item.tolist() == [HEAT] * 5
    assert set(watches.timestamp) == {(start + timedelta(days=10)).timestamp()}


def test_viewings_imported_without_a_date_make_no_trend(site, make_member):
    club = [make_member(f"member{number}") for number in range(5)]
    for member in club[:4]:
        counting.choose(member, counts_alone=True)
        bring(member, b"Name,Year\nHeat,1995\n", "watched.csv")
        assert marks.film_ids(member, "seen") == [HEAT]
    assert trend() == {}
    for member in club[:4]:
        counting.choose(member, counts_alone=False)
    marks.add(club[4], HEAT, "seen")
    counting.settle()
    frame = training_data.read(snapshots.current().catalogue)
    assert frame[frame.rating.isna()].timestamp.tolist() == [0] * 5


def test_daily_counts_agree_with_a_plain_count():
    rng = np.random.default_rng(0)
    columns = [rng.integers(0, most, 500) for most in (6, 11, 3 * live_trend.DAY)]
    plain = {}
    for film, half_stars, seconds in np.transpose(columns).tolist():
        plain.setdefault((film, half_stars, seconds // live_trend.DAY), []).append(seconds)
    assert live_trend.count_by_day(*columns).tolist() == [
        (film, half_stars, sum(times) // len(times), len(times))
        for (film, half_stars, _), times in sorted(plain.items())
    ]
