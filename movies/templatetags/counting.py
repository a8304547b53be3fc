from django import template

from movies.services.catalogue import snapshots
from movies.services.ratings import scale

register = template.Library()


@register.simple_tag
def learns_only_from_members() -> bool:
    """Say whether the site has no data set, so that members gain most by counting alone."""
    return scale.members_only(snapshots.current())
