from datetime import timedelta

import pytest
from django.db.models import F

import recommender
from movies.errors import Conflict
from movies.models import Chunk, Job, ModelVersion, Rater, Rating
from movies.services.builds import artifacts, rebuilds, versions
from movies.services.catalogue import snapshots
from movies.services.jobs import queue, runner
from movies.services.lists import recommending
from movies.services.lists.queries import Query
from movies.services.ratings import ratings
from movies.services.ratings.tastes import Taste
from tests.support.sample import ALIEN, HEAT, add_films, rebuild

pytestmark = pytest.mark.django_db(transaction=True)


def let_time_pass(hours):
    earlier = timedelta(hours=hours)
    Job.objects.update(started_at=F("started_at") - earlier, finished_at=F("finished_at") - earlier)
    ModelVersion.objects.update(created_at=F("created_at") - earlier)


def rebuild_automatically():
    job = queue.wait(queue.enqueue(rebuilds.KIND, automatic=True))
    return ModelVersion.objects.get(pk=job.result["version"])


def version_in_use():
    listing = recommending.recommend(Taste({ALIEN: 5}), Query())
    assert len(listing.entries) == 10 and listing.basis == "personal"
    return listing.model_version


def test_two_requests_make_one_rebuild(site):
    assert rebuilds.request() == rebuilds.request()


def test_nothing_is_rebuilt_while_nothing_changes(site):
    let_time_pass(hours=1000)
    assert rebuilds.start_if_due() is None


def test_one_new_rating_waits_for_the_schedule(member):
    ratings.rate(member, ALIEN, 5)
    let_time_pass(hours=1)
    assert rebuilds.start_if_due() is None
    let_time_pass(hours=6)
    assert rebuilds.start_if_due().automatic


def test_enough_new_ratings_start_a_rebuild(member, settings):
    settings.REBUILD_AFTER_RATINGS = 2
    let_time_pass(hours=1)
    ratings.rate(member, ALIEN, 5)
    assert rebuilds.start_if_due() is None
    ratings.rate(member, HEAT, 5)
    assert rebuilds.start_if_due().automatic


def test_the_active_version_and_two_others_are_kept(site):
    built = [rebuild().result["version"] for _ in range(3)]
    assert sorted(ModelVersion.objects.values_list("pk", flat=True)) == built
    assert set(Chunk.objects.values_list("artifact__version", flat=True)) == set(built)
    assert version_in_use() == built[-1]


def test_a_roll_back_holds_until_the_data_changes(site):
    first = versions.active()
    rebuild()
    versions.activate(first)
    let_time_pass(hours=100)
    assert rebuilds.start_if_due() is None
    assert version_in_use() == first.pk


def test_an_automatic_rebuild_is_held_when_most_data_is_gone(site):
    before = version_in_use()
    lost = Rating.objects.filter(rater__in=Rater.objects.all()[:130])
    ratings.apply([ratings.Change(*pair, None) for pair in lost.values_list("rater", "movie")])
    held = rebuild_automatically()
    assert "Most of the data is gone" in held.held_because
    assert version_in_use() == before
    assert rebuild().result["version"] == version_in_use()


def test_a_deletion_makes_a_rebuild_due_and_no_gate_holds_it(site):
    ModelVersion.objects.update(validation=3 * F("validation"))
    let_time_pass(hours=1)
    assert ratings.delete_raters(list(Rater.objects.values_list("pk", flat=True)[:130])) == 130
    job = queue.wait(rebuilds.start_if_due())
    assert (job.result["version"], job.result["held_because"]) == (version_in_use(), "")


def test_an_automatic_rebuild_is_held_when_its_quality_collapses(site):
    ModelVersion.objects.update(validation=3 * F("validation"))
    held = rebuild_automatically()
    assert "validation figure fell" in held.held_because
    assert version_in_use() != held.pk
    versions.activate(held)
    assert version_in_use() == held.pk


def test_a_failed_rebuild_leaves_the_old_model_and_nothing_else(site, monkeypatch):
    before, store = version_in_use(), artifacts.store

    def store_until_the_last(model, *rest):
        assert version_in_use() == before
        if model.method == recommender.METHODS[-1]:
            raise MemoryError("no room")
        store(model, *rest)

    monkeypatch.setattr(artifacts, "store", store_until_the_last)
    job = queue.wait(rebuilds.request())
    assert (job.state, job.error) == ("failed", "MemoryError: no room")
    assert [version.pk for version in ModelVersion.objects.all()] == [version_in_use()] == [before]


@pytest.mark.parametrize("stage", ["Reading ratings", "Training", "Activating"])
def test_a_cancelled_rebuild_never_activates(site, stage):
    before, job = version_in_use(), rebuilds.request()

    def cancel_at_stage(running):
        if running.stage == stage and job.is_live:
            queue.cancel(job)

    runner.run(job.pk, cancel_at_stage)
    job.refresh_from_db()
    assert job.state == "cancelled"
    assert [version.pk for version in ModelVersion.objects.all()] == [version_in_use()] == [before]


def test_a_finished_rebuild_cannot_be_cancelled(site):
    with pytest.raises(Conflict, match="already succeeded"):
        queue.cancel(rebuilds.latest())


def test_a_site_with_films_and_no_ratings_builds_and_recommends():
    titles = {1: "Alien (1979)", 2: "Annie Hall (1977)", 3: "The Thing (1982)"}
    add_films(titles, {1: ["Horror"], 2: ["Comedy"], 3: ["Horror"]})
    rebuild()
    assert snapshots.current().model_version is not None
    assert recommending.recommend(Taste({1: 5}), Query()).entries[0].film.id == 3
