import pytest
from django.core.cache import cache

from movies.models import ExternalId
from movies.services.catalogue import films
from tests.imports.files import FILMS
from tests.support import sample

KEYS = [(2571, "imdb", "tt0133093"), (2571, "tmdb", "603"), (6, "imdb", "tt0113277")]


@pytest.fixture
def ann(make_member):
    """A member of a site with twelve films and no model."""
    cache.clear()
    sample.add_films(FILMS)
    ExternalId.objects.bulk_create(ExternalId(movie_id=m, source=s, key=k) for m, s, k in KEYS)
    films.changed()
    return make_member("ann")
