"""Which model versions are kept, and which one is active."""

import logging

from django.db import DatabaseError, InterfaceError, transaction

import recommender
from movies.errors import Conflict
from movies.models import ModelVersion, Site
from movies.models.site import new_token
from movies.services.builds import artifacts
from movies.services.catalogue import snapshots

logger = logging.getLogger(__name__)

KEEP_BESIDE_ACTIVE = 2
# An automatic rebuild is held back below these shares of the active version's figures.
MIN_VALIDATION_SHARE = 0.5
MIN_RATINGS_SHARE = 0.5
# With fewer raters the validation figure is mostly noise.
MIN_RATERS_TO_JUDGE = 100


def active() -> ModelVersion | None:
    """The version in use. One in another release's format counts as none."""
    version = Site.load().active_version
    return version if version and version.format == recommender.FORMAT else None


def activate(version: ModelVersion) -> None:
    """Switch every host to a version: a new one, a held one, or an older one."""
    if version.format != recommender.FORMAT:
        raise Conflict(f"Model {version} is in another release's format. Rebuild instead.")
    with transaction.atomic():
        if not ModelVersion.objects.filter(pk=version.pk, whole=True).update(held_because=""):
            raise Conflict(f"Model {version} is not whole.")
        Site.change(active_version=version, crowd_revision=new_token())
    snapshots.renew()
    logger.info("Activated model %s.", version)


def reason_to_hold(new: ModelVersion) -> str:
    old = active()
    if old is None:
        return ""
    if new.ratings < MIN_RATINGS_SHARE * old.ratings:
        return f"Most of the data is gone: {new.ratings:,} ratings, down from {old.ratings:,}."
    if (
        old.validation
        and new.validation is not None
        and old.raters >= MIN_RATERS_TO_JUDGE
        and new.validation < MIN_VALIDATION_SHARE * old.validation
    ):
        return f"The validation figure fell from {old.validation:.3f} to {new.validation:.3f}."
    return ""


def prune(before: ModelVersion | None = None) -> None:
    """Keep the active version and the newest others. Only a rebuild may call this.

    One that has finished names its version, for the next may already be making a later one.
    """
    with transaction.atomic():
        others = ModelVersion.objects.exclude(pk=Site.load().active_version_id or 0)
        keep = list(others.filter(whole=True).values_list("pk", flat=True)[:KEEP_BESIDE_ACTIVE])
        # From here on none of them can be activated.
        others.exclude(pk__in=keep).update(whole=False)
    unwanted = ModelVersion.objects.filter(whole=False)
    for version in unwanted.filter(pk__lt=before.pk) if before else unwanted:
        discard(version)


def discard(version: ModelVersion) -> None:
    """Delete a version that is not whole. If that fails, the next rebuild prunes it."""
    try:
        if not ModelVersion.objects.filter(pk=version.pk, whole=True).exists():
            artifacts.delete(version)
    except (DatabaseError, InterfaceError, OSError) as error:
        logger.warning("Could not delete model %s: %s", version, error)
