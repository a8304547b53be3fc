"""The rebuild job: ratings in, a new model version out."""

import time
from typing import Any

from django.db import transaction

import recommender
from movies.models import Job, ModelVersion, Site
from movies.services.builds import artifacts, training_data, versions
from movies.services.catalogue import films, snapshots
from movies.services.jobs.runner import Run
from movies.services.ratings.raters import DEFAULT_METHOD

READING, TRAINING = 0.25, 0.7


def run(job: Run) -> dict[str, Any]:
    started = time.monotonic()
    versions.prune()
    artifacts.remove_drafts()
    # Before the data: a rating that slips in between then counts as new for the next build.
    snapshot = Site.load()
    catalogue = snapshots.current().catalogue

    job.report(0, "Reading ratings")
    frame = training_data.read(catalogue, lambda done: job.report(READING * done))
    version = ModelVersion.objects.create(
        job=job.job,
        format=recommender.FORMAT,
        ratings=len(frame),
        raters=frame["user"].nunique(),
        films=len(catalogue),
        rating_changes=snapshot.rating_changes,
        films_revision=catalogue.revision,
    )
    try:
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


def _finish(job: Run, version: ModelVersion) -> dict[str, Any]:
    with transaction.atomic():
        # Read again: someone may have asked for this rebuild since it began.
        if Job.objects.select_for_update().get(pk=job.job.pk).automatic:
            version.held_because = versions.reason_to_hold(version)
        version.whole = True
        version.save(force_update=True)
        result = {"version": version.pk, "held_because": version.held_because}
        job.succeed(result)
        if not version.held_because:
            versions.activate(version)
    return result
