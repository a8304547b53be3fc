"""The update job: MovieLens if it was chosen, then recent films, then facts, then the model.

Every step stores how far it has come, so any later job carries on where this one stopped.
"""

import time
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from movies.errors import Conflict
from movies.models import Job, Lookup, Movie, Site
from movies.models.jobs import JsonObject
from movies.services.base import sql
from movies.services.builds import rebuilds, versions
from movies.services.datasets import tasks
from movies.services.datasets.requests import ImportRequest
from movies.services.imports import rematching
from movies.services.jobs import queue, runner
from movies.services.jobs.leases import Stopped
from movies.services.jobs.runner import Run
from movies.services.updates import choices, lookups, recent_films, wikidata, wikipedia
from movies.services.updates.pacing import SourceIsDown
from movies.services.updates.steps import FACTS, MODEL, RATINGS, RECENT_FILMS, Step
from movies.text import counted

ANNOUNCE_EVERY_SECONDS = 180
# A job that has waited this long has found no free place in any worker.
OVERDUE = timedelta(seconds=15)


def run(attempt: Run) -> JsonObject:
    progress = StepProgress(attempt)
    if choice := choices.CHOICES.get(attempt.job.params["choice"]):
        _load_ratings(choice, progress)
    films_before = Movie.objects.count()
    try:
        missing_plots = _fetch_films_and_facts(progress)
    finally:
        lookups.announce()
    progress.show(MODEL, 0, "Matching members' imports")
    rematching.catch_up(lambda done: attempt.report())
    _renew_model(progress)
    if missing_plots:
        raise SourceIsDown(f"{missing_plots} The films and their other facts are in.")
    recent_films.forget_progress()
    return {"summary": _summary(max(0, Movie.objects.count() - films_before))}


class StepProgress:
    """Shows which step the job is at, and follows the other jobs that it waits for."""

    def __init__(self, attempt: Run) -> None:
        self.attempt = attempt
        self._stage = ""
        self._announced_at = time.monotonic()

    def show(self, step: Step, done: float, stage: str) -> None:
        self._stage = stage
        self.attempt.report(step.start + (step.end - step.start) * done, stage)

    def heartbeat(self, waiting_for: str) -> None:
        self.attempt.report(stage=waiting_for or self._stage)

    def follow(self, job: Job, step: Step, start: float = 0, end: float = 1) -> None:
        """Wait for another job, or run it here if no worker does. Its failure is this job's."""

        def show(job: Job) -> None:
            with suppress(Stopped):  # the other job would take it for its own cancellation
                self.show(step, start + (end - start) * job.progress, job.stage or step.title)

        queue.wait(job, show)
        self.attempt.report()
        if job.state == Job.State.CANCELLED:
            queue.cancel(self.attempt.job)
            raise Stopped
        if job.state == Job.State.FAILED:
            raise Conflict(job.error)

    def between_steps(self) -> None:
        """Keep the site going during a job that takes hours."""
        if time.monotonic() - self._announced_at > ANNOUNCE_EVERY_SECONDS:
            lookups.announce()
            self._announced_at = time.monotonic()
        # An import has to start again if films get ids while it joins the catalogue.
        for loading in tasks.live():
            queue.wait(loading)
        # This job may hold the worker's only place, so it lends that to others.
        if queue.worker_is_up():
            queued = Job.objects.filter(state=Job.State.QUEUED).order_by("id")
            for job in queued.filter(created_at__lt=timezone.now() - OVERDUE):
                runner.run(job.pk)


def _load_ratings(choice: choices.CatalogueChoice, progress: StepProgress) -> None:
    if choice.is_loaded:
        return
    progress.show(RATINGS, 0, RATINGS.title)
    request = ImportRequest(
        source=choice.release.name,
        replace=True,
        supersedes=list(choices.releases_of_the_same_users()),
    )
    loading = tasks.enqueue(request)
    progress.follow(loading, RATINGS, end=0.8)
    progress.follow(Job.objects.get(pk=loading.result["rebuild"]), RATINGS, start=0.8)


def _fetch_films_and_facts(progress: StepProgress) -> SourceIsDown | None:
    """Add the recent films, and then every film's facts. Returns Wikipedia's failure, if any.

    That failure is not raised at once, because only the plots need Wikipedia.
    """
    missing_plots = None

    def end_step() -> None:
        nonlocal missing_plots
        progress.between_steps()
        try:
            if not missing_plots:
                lookups.fetch_plots(articles)
        except SourceIsDown as failure:
            missing_plots = failure

    with (
        wikidata.connect(progress.heartbeat) as source,
        wikipedia.connect(progress.heartbeat) as articles,
    ):
        for done, day in recent_films.add(source):
            progress.show(RECENT_FILMS, done, f"Finding the films of {day.year}")
            end_step()
        lookups.announce()
        progress.show(FACTS, 0, "Matching members' imports")
        rematching.catch_up(lambda done: progress.attempt.report())
        due, total = lookups.due(), Movie.objects.count()
        done = total - len(due)
        for batch in sql.batches(due, lookups.FILMS_A_STEP):
            progress.show(FACTS, done / total, f"Facts: {done:,} of {total:,} films")
            lookups.look_up(source, batch)
            done += len(batch)
            end_step()
        end_step()
    return missing_plots


def _renew_model(progress: StepProgress) -> None:
    """Rebuild if films have changed, because a model learns from their facts."""
    active = versions.active()
    is_current = active and active.films_revision == Site.load().films_revision
    if not is_current and Movie.objects.exists():
        automatic = progress.attempt.job.automatic
        progress.follow(
            queue.enqueue(rebuilds.KIND, automatic=automatic, join_running=False), MODEL
        )


def _summary(added: int) -> str:
    identified = Lookup.objects.exclude(movie=None).exclude(item="").count()
    return (
        f"Added {counted(added, 'recent film')}. The catalogue has"
        f" {counted(Movie.objects.count(), 'film')}, and Wikidata knows {identified:,} of them."
    )
