"""Keeps a web process's catalogue, search index and models loaded, so that no request waits."""

import logging
import threading
import time

import numpy as np
from django.db import close_old_connections

from movies.models import Artifact
from movies.services.builds import artifacts, rankers, rebuilds
from movies.services.catalogue import search, snapshots
from movies.services.lists import queries, recommending
from movies.services.ratings import tastes

logger = logging.getLogger(__name__)

EVERY_SECONDS = 1.5
# A process starts cold after this long, so that a slow database cannot keep the port shut.
FIRST_SECONDS = 10


def start() -> None:
    loaded = threading.Event()
    threading.Thread(target=_keep_warm, args=[loaded], name="warming", daemon=True).start()
    loaded.wait(FIRST_SECONDS)


def _load_models(snapshot: snapshots.Snapshot) -> None:
    for artifact in Artifact.objects.filter(version=snapshot.model_version or 0):
        try:
            artifacts.local_file(artifact, thorough=True)
        except artifacts.Damaged:
            if snapshots.current().model_version == snapshot.model_version:
                rebuilds.replace_damaged()
            raise
        rankers.find(snapshot, artifact.method)


def _exercise(snapshot: snapshots.Snapshot) -> None:
    """Use everything once, since much of it is worked out on first use."""
    search.find(snapshot, "film", np.ones(len(snapshot.catalogue), bool))
    famous = snapshot.catalogue.ids[snapshot.crowd.by_liking[:1]].tolist()
    recommending.recommend(tastes.Taste(dict.fromkeys(famous, 5.0)), queries.Query())


def _keep_warm(loaded: threading.Event) -> None:
    warmed: snapshots.Snapshot | None = None
    seen: snapshots.Snapshot | None = None
    last_error = ""
    while True:
        try:
            close_old_connections()
            before, seen = seen, snapshots.current()
            # While an import changes the catalogue, what is loaded would be stale at once.
            if before is None or before.films_revision == seen.films_revision:
                _load_models(seen)
                if seen != warmed:
                    _exercise(seen)
                    warmed = seen
            last_error = ""
        except Exception as error:  # the loop has to outlive any outage
            if repr(error) != last_error:
                logger.warning("Could not load the site's data: %r", error)
            last_error = repr(error)
        loaded.set()
        time.sleep(EVERY_SECONDS)
