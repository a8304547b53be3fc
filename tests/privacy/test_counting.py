"""What counts, through real rebuilds, roll-backs and deletions."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse

from movies.errors import Conflict
from movies.models import Contribution, Job, ModelVersion, Rater
from movies.services.accounts import accounts
from movies.services.builds import rebuilds, versions
from movies.services.catalogue import crowd, films, snapshots
from movies.services.curation import merging
from movies.services.jobs import queue, runner
from movies.services.ratings import counting, marks, raters, ratings, scale
from tests.support.sample import rebuild

FILM = 3


def rate(members, stars, film=FILM):
    for member in members:
        ratings.rate(member, film, stars)


def counts():
    """How many ratings the film's page, the orders and the active model have."""
    snapshot = snapshots.current()
    in_orders = snapshot.crowd.counts[snapshot.catalogue.positions([FILM])].item()
    return crowd.summaries([FILM])[FILM].count, in_orders, versions.active().ratings


def run_queued_rebuild():
    job = queue.wait(Job.objects.get(kind=rebuilds.KIND, state="queued"))
    assert (job.state, job.automatic, job.result["held_because"]) == ("succeeded", True, "")


def test_figures_and_models_switch_together(club):
    rate(club[:4], 5)
    rebuild()
    first = versions.active()
    rate(club[4:7], 2.5)
    assert counts() == (0, 0, 0)
    rebuild()
    assert counts() == (5, 5, 5)
    assert crowd.summaries([FILM])[FILM] == crowd.Summary(5, 4.5, (0, 0, 0, 0, 1, 0, 0, 0, 0, 4))
    versions.activate(first)
    assert counts() == (0, 0, 0)


def test_a_data_set_s_ratings_count_at_once(club):
    dataset = raters.active_dataset("service")
    for key, stars in enumerate([5, 4, 3]):
        assert crowd.summaries([FILM])[FILM] == crowd.Summary(key, None, None)
        rate([Rater.objects.create(dataset=dataset, key=key)], stars)
    assert crowd.summaries([FILM])[FILM] == crowd.Summary(3, 4, (0, 0, 0, 0, 0, 1, 0, 1, 0, 1))


def test_watches_count_five_at_a_time_and_make_up_no_five_with_ratings(club):
    rate(club[:1], 5)
    for member in club[1:5]:
        marks.add(member, FILM, "seen")
    counting.settle()
    assert not Contribution.objects.counting().exists()
    for member in club[5:7]:
        marks.add(member, FILM, "seen")
    counting.settle()
    counted = Contribution.objects.counting().values_list("rater", "kind")
    assert sorted(counted) == [(member.pk, "watch") for member in club[1:6]]


def test_one_member_s_stars_do_not_end_a_site_of_likes(club):
    dataset = raters.active_dataset("service")
    for key in range(4):
        ratings.rate_many(Rater.objects.create(dataset=dataset, key=key), {1: 5, 2 + key: 1})
    rebuild()
    assert scale.likes_only(snapshots.current())
    rate(club[:1], 3)
    rebuild()
    assert scale.likes_only(snapshots.current())


def test_a_deletion_reaches_the_model_and_no_older_version_comes_back(club):
    leaver = club[0]
    rate(club[:5], 4)
    rebuild()
    counting.choose(leaver, counts_alone=True)
    ratings.rate_many(leaver, dict.fromkeys(range(4, 13), 1))
    older = versions.active()
    rebuild()
    assert counts() == (5, 5, 14)

    accounts.delete(leaver.user)
    with pytest.raises(Conflict, match="deleted"):
        versions.activate(older)
    run_queued_rebuild()
    assert counts() == (0, 0, 0)
    assert list(ModelVersion.objects.all()) == [versions.active()]
    remains = Contribution.objects.exclude(rater__in=club[1:5])
    assert list(remains.values_list("rater", "half_stars", "at")) == [(None, None, None)]


@pytest.mark.parametrize("stage", ["Reading ratings", "Training", "Activating"])
def test_a_deletion_during_a_rebuild_is_followed_by_another(club, stage):
    rate(club[:5], 4)
    rebuild()
    leavers = [club[0].user]

    def delete_at_stage(job):
        if job.stage == stage and leavers:
            accounts.delete(leavers.pop())

    runner.run(rebuilds.request().pk, delete_at_stage)
    run_queued_rebuild()
    assert counts() == (0, 0, 0)


def test_a_rebuild_that_is_cut_short_settles_the_same_ratings_again(club):
    rate(club[:7], 4)
    job = rebuilds.request()
    runner.run(job.pk, lambda run: run.stage == "Training" and job.is_live and queue.cancel(job))
    assert crowd.total_ratings() == 0
    settled = list(Contribution.objects.values())
    rebuild()
    assert list(Contribution.objects.values()) == settled
    assert counts() == (5, 5, 5)


def test_merged_films_keep_their_groups_and_count_nobody_twice(club):
    rate(club[:5], 4)
    rate(club[5:10], 2, film=4)
    rate([club[0], *club[8:12]], 4, film=5)
    rebuild()
    merging.merge(4, FILM)
    assert counts() == (10, 10, 15)
    merging.merge(5, FILM)
    rebuild()
    assert counts() == (10, 10, 10)


def test_withdrawing_the_choice_to_count_alone_makes_a_rebuild_due(club, settings, monkeypatch):
    settings.REBUILD_AFTER_HOURS = settings.REBUILD_AFTER_RATINGS = 0
    monkeypatch.setattr(rebuilds, "REST_FACTOR", 0)
    counting.choose(club[0], counts_alone=True)
    rate(club[:1], 4)
    rebuild()
    assert counts() == (1, 1, 1) and rebuilds.start_if_due() is None
    counting.choose(club[0], counts_alone=False)
    rebuilds.start_if_due()
    run_queued_rebuild()
    assert counts() == (0, 0, 0)


def test_the_model_page_says_how_many_ratings_wait_and_why(club, admin_client):
    rate(club[:7], 4, film=1)
    rate(club[7:12], 4, film=2)
    counting.settle()
    rate(club[:1], 1, film=1)
    ratings.delete_rater(club[11])
    rate(club[:6], 4, film=3)
    page = admin_client.get(reverse("admin:movies_modelversion_changelist"))
    assert page.context["status"].waiting == counting.Waiting(
        for_rebuild=5, for_others=3, left_behind=4, outdated=1
    )
    assert "3 wait for more members to rate the same film" in page.text


def test_settling_rating_and_deleting_at_once_never_leave_a_group_of_four(club):
    for film in range(1, 13):
        rate(club, 4, film)
    together = Barrier(4, timeout=120)

    def repeat(act):
        for turn in range(3):
            together.wait()
            act(turn)
        connection.close()

    acts = [
        lambda turn: counting.settle(),
        lambda turn: ratings.delete_rater(club[turn]),
        lambda turn: films.delete([10 + turn]),
        lambda turn: ratings.rate_many(club[5 + turn], dict.fromkeys(range(1, 10), 2)),
    ]
    with ThreadPoolExecutor(len(acts)) as pool:
        list(pool.map(repeat, acts))
    counting.settle()
    assert Contribution.objects.counting().filter(movie=FILM).count() == 5
