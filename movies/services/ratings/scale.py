"""Whether this site asks for stars or for likes."""

from movies.models import Dataset, Rater, Tally
from movies.services.base.memo import PerProcess
from movies.services.catalogue.snapshots import Snapshot
from movies.stars import THUMB_DOWN, THUMB_UP

_likes_only = PerProcess[bool]()


def likes_only(snapshot: Snapshot) -> bool:
    """True if the model was built from a data set of likes, with or without dislikes.

    A new site whose first members gave only five stars looks the same, but it must go on asking
    for stars.
    """

    def decide() -> bool:
        given = Tally.objects.filter(dataset__state=Dataset.State.ACTIVE, count__gt=0)
        if snapshot.has_stars and given.exclude(half_stars__in=[THUMB_UP, THUMB_DOWN]).exists():
            return False
        return Rater.objects.in_use().filter(user=None).exists()

    return snapshot.model_version is not None and _likes_only.get(snapshot, decide)
