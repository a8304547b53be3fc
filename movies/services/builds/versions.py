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
    """Return the version in use. One in another release's format counts as none."""
    version = Site.load().active_version
    return version if version and version.format == recommender.FORMAT else None


def holds_erased_data(version: ModelVersion) -> bool:
    """Say whether a rater was deleted, or stopped counting alone, after a version read its data."""
    return version.erasures < Site.load().erasures


def activate(version: ModelVersion, *, just_built: bool = False) -> None:
    """Switch every host to a version: a new one, a held one, or an older one.

    One that was just built goes in even if someone was deleted meanwhile, and the next rebuild
    follows it. Otherwise a busy service would never get a new model.
    """
    if version.format != recommender.FORMAT:
        raise Conflict(f"Model {version} is in another release's format. Rebuild instead.")
    with transaction.atomic():
        if version.erasures < _lock_site().erasures and not just_built:
            raise Conflict(
                f"Model {version} may hold the ratings of someone who has since been deleted or"
                " has withdrawn them, so it cannot be activated. Rebuild instead."
            )
        if not ModelVersion.objects.filter(pk=version.pk, whole=True).update(held_because=""):
            raise Conflict(f"Model {version} is not whole.")
        Site.change(active_version=version, crowd_revision=new_token())
    snapshots.renew()
    logger.info("Activated model %s.", version)


def reason_to_hold(new: ModelVersion) -> str:
    """Return why an automatic rebuild should not replace the active version, or ""."""
    old = active()
    if old is None or holds_erased_data(old):
        return ""
    # Members' ratings are left out, since those only ever go by their owners' choice.
    if new.ratings - new.member_ratings < MIN_RATINGS_SHARE * (old.ratings - old.member_ratings):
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
    """Delete all versions but the active one and the newest that could still be activated.

    Only a rebuild may call this. One that has finished passes its own version as `before`, since
    the next rebuild may already be making a later one.
    """
    with transaction.atomic():
        site = _lock_site()
        others = ModelVersion.objects.exclude(pk=site.active_version_id or 0)
        usable = others.filter(whole=True, erasures__gte=site.erasures)
        keep = list(usable.values_list("pk", flat=True)[:KEEP_BESIDE_ACTIVE])
        # From here on none of the rest can be activated.
        others.exclude(pk__in=keep).filter(whole=True).update(whole=False)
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


def _lock_site() -> Site:
    """Return the site's row, locked so that no switch or deletion overlaps the caller's work."""
    return Site.objects.select_for_update().get_or_create(pk=1)[0]
