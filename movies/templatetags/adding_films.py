from django import template
from django.utils.http import urlencode

from movies.services.curation import member_films

register = template.Library()


@register.inclusion_tag("films/_add_link.html")
def add_film_link(title: str, year: int | None = None) -> dict[str, object]:
    """Offer to add the film that a search did not find, if members may."""
    query = {"title": title, "year": str(year)} if year else {"title": title}
    return {"is_open": member_films.is_open(), "query": urlencode(query)}
