"""The tags and filters that the site's templates load."""

from datetime import datetime

from django import template
from django.utils import dateformat, timezone
from django.utils.http import urlencode

from movies.formats.dates import day_of
from movies.services.catalogue import recent, snapshots
from movies.services.curation import member_films
from movies.services.ratings import scale

register = template.Library()


@register.filter
def day(moment: datetime) -> str:
    """Return "1 Mar 2024". A date that came without a time is that day in every time zone."""
    return dateformat.format(day_of(moment, timezone.get_current_timezone()), "j M Y")


@register.inclusion_tag("films/_add_link.html")
def add_film_link(title: str, year: int | None = None) -> dict[str, object]:
    """Offer to add the film that a search did not find, if members may."""
    query = {"title": title, "year": str(year)} if year else {"title": title}
    return {"is_open": member_films.is_open(), "query": urlencode(query)}


@register.simple_tag
def learns_only_from_members() -> bool:
    """Say whether the site has no data set, so that members gain most by counting alone."""
    return scale.members_only(snapshots.current())


register.simple_tag(recent.offer, name="recent_films_offer")
register.simple_tag(recent.imdb_credit)
