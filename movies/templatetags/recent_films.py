from django import template

from movies.services.catalogue import recent

register = template.Library()
register.simple_tag(recent.offer, name="recent_films_offer")
register.simple_tag(recent.imdb_credit)
