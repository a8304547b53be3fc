"""When the artwork job runs, and which films it asks about."""

from datetime import timedelta

import numpy as np
from django.conf import settings
from django.utils import timezone

from movies.models import Artwork, Job, Site
from movies.services.catalogue import snapshots
from movies.services.jobs import queue

KIND = "artwork"


def start_if_due() -> Job | None:
    """Queue the job if some film needs artwork, and no other job is waiting."""
    if not settings.TMDB_KEY or others_are_waiting() or queue.is_resting(KIND):
        return None
    last, now = Job.objects.filter(kind=KIND).first(), timezone.now()
    if last:
        if last.finished_at is None:
            return None
        if now < last.finished_at + timedelta(seconds=last.result.get("rest", 0)):
            return None
        nothing_new = last.result.get("covered") == Site.load().films_revision
        if nothing_new and not Artwork.objects.filter(due_at__lte=now).exists():
            return None
    return queue.enqueue(KIND, automatic=True)


def others_are_waiting() -> bool:
    return Job.objects.filter(state=Job.State.QUEUED).exclude(kind=KIND).exists()


def due(snapshot: snapshots.Snapshot) -> list[int]:
    """Return the ids of the films to ask about, the best known first."""
    settled = Artwork.objects.filter(due_at__gt=timezone.now()).values_list("pk", flat=True)
    by_fame = snapshot.catalogue.ids[snapshot.crowd.by_fame]
    return by_fame[~np.isin(by_fame, list(settled))].tolist()
