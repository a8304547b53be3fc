from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from movies.models import Job
from movies.services.jobs import queue, runner
from movies.services.operations import upkeep

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def handle(monkeypatch):
    """Make a function the handler of every job."""
    return lambda handler: monkeypatch.setattr(runner, "import_string", lambda name: handler)


def lose(job):
    past = timezone.now() - timedelta(seconds=1)
    Job.objects.filter(pk=job.pk).update(state="running", lease_until=past)
    queue.release_lost()
    job.refresh_from_db()
    return job.state


def test_a_job_that_keeps_killing_its_worker_is_given_up():
    job = queue.enqueue("rebuild")
    assert [lose(job) for _ in range(queue.MAX_ATTEMPTS)] == ["queued", "queued", "failed"]
    assert "short of memory" in job.error


def test_a_lost_job_gives_way_to_a_later_one():
    job = queue.enqueue("rebuild")
    Job.objects.update(state="running")
    later = queue.enqueue("rebuild", join_running=False)
    assert not runner.run(later.pk)
    assert lose(job) == "failed"
    assert queue.enqueue("rebuild") == later


def test_a_worker_that_was_replaced_cannot_finish_the_job(handle):
    def replaced(run):
        Job.objects.update(attempts=2)
        run.succeed({"by": "the old worker"})

    handle(replaced)
    job = queue.enqueue("rebuild")
    runner.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.result) == ("running", {})


def test_a_process_does_not_take_its_own_job_for_lost(handle):
    handle(lambda run: {"state": lose(Job.objects.get())})
    assert queue.wait(queue.enqueue("rebuild")).result == {"state": "running"}


def test_a_database_fault_is_retried_and_named_if_it_lasts(handle, settings):
    def fail(run):
        raise OperationalError("database or disk is full")

    handle(fail)
    settings.JOB_LEASE_SECONDS = 0.01
    job = queue.wait(queue.enqueue("rebuild"))
    assert (job.state, job.attempts) == ("failed", queue.MAX_ATTEMPTS)
    assert "disk is full" in job.error


def test_every_step_of_upkeep_runs_on_an_empty_site(caplog):
    old = Job.objects.create(state="failed", finished_at=timezone.now() - 2 * queue.KEEP_FINISHED)
    assert not queue.worker_is_up()
    upkeep.run_once(upkeep.STEPS + upkeep.SWEEPS)
    assert caplog.messages == []
    assert queue.worker_is_up()
    assert not Job.objects.filter(pk=old.pk).exists()
