"""Whether this host can serve lists, and what is amiss."""

from dataclasses import dataclass

from django.db import DatabaseError, InterfaceError

from movies.services.base import caching
from movies.services.builds import rankers
from movies.services.catalogue import crowd, snapshots
from movies.services.jobs import queue


@dataclass(frozen=True)
class Health:
    ready: bool
    model_version: int | None
    problems: list[str]

    @property
    def status(self) -> str:
        if not self.ready:
            return "unavailable"
        return "degraded" if self.problems else "ok"


def check() -> Health:
    """Try the database, the model, the cache and the workers."""
    try:
        snapshot = snapshots.current()
        ready = rankers.find(snapshot) is not None or not crowd.total_ratings()
        worker_is_up = queue.worker_is_up()
    except (DatabaseError, InterfaceError):
        return Health(False, None, ["The database does not answer."])
    checks = {
        "No model is loaded.": ready,
        "The cache does not work.": caching.is_working(),
        "No worker is taking jobs.": worker_is_up,
    }
    return Health(
        ready, snapshot.model_version, [text for text, fine in checks.items() if not fine]
    )
