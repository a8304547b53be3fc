"""A data set's job can be cancelled until it commits, and run again from any point."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from movies.errors import Conflict
from movies.models import Dataset, Job, Movie, Rating, UploadPiece
from movies.services.datasets import tasks, uploads
from movies.services.datasets.requests import ImportRequest, RemovalRequest
from movies.services.jobs import queue, runner
from tests.datasets.samples import MOVIELENS, MOVIELENS_RATINGS, stars, zipped

pytestmark = pytest.mark.django_db


def upload():
    token = uploads.save([SimpleUploadedFile("club.zip", zipped(MOVIELENS))])
    return tasks.enqueue(ImportRequest(upload=token, rebuild=False))


def hand_back(job, when):
    """Run a job until `when(job)` is true, and then give it up as a stopping worker does."""

    def show(running):
        if when(running):
            runner.requeue(Job.objects.filter(pk=job.pk))
            raise runner.Stopped

    runner.run(job.pk, show)
    job.refresh_from_db()


@pytest.mark.parametrize(
    "stage", ["Reading ratings", "Storing ratings", "Switching over", "Deleting replaced ratings"]
)
def test_an_import_that_is_handed_back_is_finished_by_the_next_attempt(load, stage):
    load("user,movie,rating\nx,X,4.5\n", "--name", "demo")
    job = upload()
    hand_back(job, lambda running: running.stage == stage)
    assert job.state == "queued"
    queue.wait(job)
    assert (job.state, job.attempts) == ("succeeded", 2)
    assert job.result["summary"].endswith(
        "5 ratings by 3 raters, 6 films (6 new to the catalogue)."
    )
    assert stars() == MOVIELENS_RATINGS and Rating.objects.count() == 5
    assert not UploadPiece.objects.exists()


@pytest.mark.parametrize("progress", [0.1, 0.95])
def test_a_removal_that_is_handed_back_still_deletes_the_films(load, progress):
    load(MOVIELENS)
    job = tasks.enqueue(RemovalRequest("club", with_films=True, rebuild=False))
    hand_back(job, lambda running: running.progress >= progress)
    assert job.state == "queued"
    assert queue.wait(job).state == "succeeded"
    assert not Dataset.objects.exists() and not Movie.objects.exists()


def test_a_later_job_finishes_a_removal_that_it_displaced(load):
    load(MOVIELENS)
    job = tasks.enqueue(RemovalRequest("club", with_films=True, rebuild=False))
    hand_back(job, lambda running: queue.enqueue(tasks.KIND, join_running=False))
    assert job.state == "succeeded"
    queue.wait(tasks.live().get())
    assert not Movie.objects.exists()


def test_a_removal_cannot_be_cancelled_once_it_has_begun(load, admin_client):
    load(MOVIELENS)
    job = tasks.enqueue(RemovalRequest("club", rebuild=False))
    hand_back(job, lambda running: running.progress > 0)
    assert 'value="Cancel"' not in admin_client.get("/admin/movies/dataset/").text
    page = admin_client.post(reverse("admin:cancel_dataset", args=[job.pk]), follow=True)
    assert "too late to cancel" in page.text
    with pytest.raises(Conflict, match="too late"):
        queue.cancel(job)
    assert queue.wait(job).state == "succeeded"


def test_an_import_that_is_cancelled_at_the_last_moment_changes_nothing():
    job = upload()
    runner.run(job.pk, lambda running: running.stage == "Switching over" and queue.cancel(job))
    job.refresh_from_db()
    assert job.state == "cancelled"
    assert stars() == {} and not Movie.objects.exists()


def test_a_job_queued_by_the_first_release_runs():
    token = uploads.save([SimpleUploadedFile("club.zip", zipped(MOVIELENS))])
    stored = {"source": "", "paths": [], "upload": token, "name": "", "replace": False}
    stored |= {"scale": "", "ids": "", "columns": {"user": "userId"}, "date_order": None}
    stored |= {"min_votes": 1000, "rebuild": False}
    queue.wait(queue.enqueue("dataset", {"import": stored}))
    assert stars("club") == MOVIELENS_RATINGS
    removal = {"name": "club", "with_films": False, "rebuild": False}
    assert queue.wait(queue.enqueue("dataset", {"remove": removal})).state == "succeeded"
