"""The rebuild job: ratings and watches in, a new model version out.

It is safe to run again from any point. What it settles about members' ratings stays settled, a
version that is not whole is never used, and one transaction both ends the job and switches.
"""

import time

import numpy as np
from django.db import transaction

import recommender
from movies.models import Job, MemberTally, ModelVersion, Site
from movies.models.jobs import JsonObject
from movies.services.base.bulk_writer import AdaptiveBatches
from movies.services.builds import activity, artifacts, live_trend, training_data, versions
from movies.services.catalogue import films, snapshots
from movies.services.jobs.runner import Run
from movies.services.ratings import counting
from movies.services.ratings.raters import DEFAULT_METHOD

# These stages' shares of the progress bar.
READING, TRAINING = 0.25, 0.7


def run(job: Run) -> JsonObject:
    """Build and store a version of every method, and activate it unless it is held back."""
    started = time.monotonic()
    versions.prune()
    artifacts.remove_drafts()
    # Read before the data, so that a change or deletion in between calls for another build.
    counters = Site.load()
    catalogue = snapshots.current().catalogue

    job.report(0, "Reading ratings")
    counting.settle(lambda done: job.report())
    members = training_data.of_members(catalogue)
    frame = training_data.read(catalogue, lambda done: job.report(READING * done), members)
    member_ratings = members[members[:, 2] != activity.NO_STARS]
    ratings = frame["rating"].count()
    version = ModelVersion.objects.create(
        job=job.job,
        format=recommender.FORMAT,
        ratings=ratings,
        member_ratings=len(member_ratings),
        watches=len(frame) - ratings,
        raters=frame["user"].nunique(),
        films=len(catalogue),
        rating_changes=counters.rating_changes,
        erasures=counters.erasures,
        fact_changes=counters.fact_changes,
        # Read after the data, so that the live trend never counts a rating a second time.
        last_rating_id=live_trend.last_rating_id(),
        films_revision=catalogue.revision,
    )
    try:
        _store_tallies(version, member_ratings)
        job.report(stage="Training")
        for model in recommender.train_all(
            frame,
            films=films.descriptions(catalogue, catalogue.ids.tolist()),
            progress=lambda done: job.report(READING + TRAINING * done),
        ):
            job.report(stage=f"Storing {model.method}")
            artifacts.store(model, version, job.report)
            if model.method == DEFAULT_METHOD:
                version.validation = model.info.get("validation")
                version.has_stars = model.has_stars
            job.report(stage="Training")
        job.report(stage="Activating")
        version.build_seconds = time.monotonic() - started
        result = _finish(job, version)
    except BaseException:
        versions.discard(version)
        raise
    versions.prune(before=version)
    snapshots.current().crowd  # noqa: B018 - fills the cache before the web processes ask
    return result


def _store_tallies(version: ModelVersion, members: np.ndarray) -> None:
    """Tally the very ratings that the models are trained on, so that figures and models agree."""
    values, counts = np.unique(members[:, 1:3], axis=0, return_counts=True)
    rows = np.column_stack([values, counts]).tolist()
    batches = AdaptiveBatches(2000)
    for part in batches.slices(len(rows)):
        with batches.take():
            MemberTally.objects.bulk_create(
                MemberTally(version=version, movie_id=film, half_stars=half_stars, count=count)
                for film, half_stars, count in rows[part]
            )


def _finish(job: Run, version: ModelVersion) -> JsonObject:
    with transaction.atomic():
        # Read again: someone may have asked for this rebuild since it began.
        if Job.objects.select_for_update().get(pk=job.job.pk).automatic:
            version.held_because = versions.reason_to_hold(version)
        version.whole = True
        version.save(force_update=True)
        result = {"version": version.pk, "held_because": version.held_because}
        job.succeed(result)
        if not version.held_because:
            versions.activate(version, just_built=True)
    return result
