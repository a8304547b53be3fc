import pytest
from django.core.cache import cache

from tests.support.sample import add_films


@pytest.fixture
def club(transactional_db, make_member):
    """Twelve members of a site with twelve films and no ratings."""
    cache.clear()
    add_films(
        {film: f"Film {'ABCDEFGHIJKL'[film - 1]} ({1985 + 2 * film})" for film in range(1, 13)},
        {film: [["Drama", "Comedy", "Horror"][film % 3]] for film in range(1, 13)},
    )
    return [make_member(f"member{number}") for number in range(12)]
