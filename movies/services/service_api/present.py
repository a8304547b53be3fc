"""The time for which a service's lists are made."""

from dataclasses import replace

from movies.services.builds import rankers
from movies.services.catalogue.snapshots import Snapshot


def of_service(snapshot: Snapshot) -> Snapshot:
    """Return the snapshot, set to the time of the latest play on a site that runs on plays.

    On a live service that is now. With an old log, as in a trial or after an outage, lists go on
    from where the log ends, and do not find that everything has stopped trending.
    """
    ranker = rankers.find(snapshot) if snapshot.is_mostly_watches else None
    if ranker is None:
        return snapshot
    # This is the latest at the build. The model itself moves on to any that it has counted since.
    latest = int(ranker.model.info.get("trend_time", snapshot.at))
    return replace(snapshot, at=min(snapshot.at, latest))
