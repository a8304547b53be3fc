import pytest

from movies.services.base import bulk_writer
from tests.api.conftest import admin, me, no_rate_limit, service  # noqa: F401
from tests.api.shop import LOVE, SPACE


@pytest.fixture(autouse=True)
def no_gaps_for_other_writers(monkeypatch):
    monkeypatch.setattr(bulk_writer, "GAP_SECONDS", 0)


@pytest.fixture
def stocked(service):  # noqa: F811
    """A service with twelve space films and twelve love films, and no users yet."""
    rows = [{"id": item, "genres": ["Sci-Fi"], "year": 1980} for item in SPACE]
    rows += [{"id": item, "genres": ["Romance"], "year": 2010} for item in LOVE]
    service.post("service/items/", {"items": rows})
    return service
