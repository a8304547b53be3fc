"""What kind of ratings this site has: stars or likes, and members' alone or a data set's too."""

from movies.models import Rater
from movies.services.base.memo import PerProcess
from movies.services.catalogue import crowd
from movies.services.catalogue.snapshots import Snapshot
from movies.stars import THUMB_DOWN, THUMB_UP

_likes_only = PerProcess[bool]()
_members_only = PerProcess[bool]()


def likes_only(snapshot: Snapshot) -> bool:
    """Say whether the model was built from a data set of likes, with or without dislikes.

    A new site whose first members gave only five stars looks the same, but it must go on asking
    for stars.
    """

    def decide() -> bool:
        has_stars = snapshot.has_stars and crowd.has_values_besides(THUMB_UP, THUMB_DOWN)
        return not has_stars and not members_only(snapshot)

    return snapshot.model_version is not None and _likes_only.get(snapshot, decide)


def members_only(snapshot: Snapshot) -> bool:
    """Say whether the site has no ratings to learn from but its members'."""
    return _members_only.get(snapshot, lambda: not Rater.objects.non_members().exists())
