import pytest

from movies.services.base import bulk_writer
from movies.services.jobs import leases
from tests.datasets import samples


@pytest.fixture(autouse=True)
def no_outside_services(settings, outside):
    settings.GROUPLENS_URL = settings.IMDB_URL = settings.TMDB_URL = outside.url
    settings.TMDB_IMAGE_URL = settings.TMDB_LOGO_URL = outside.url


@pytest.fixture(autouse=True)
def alone(monkeypatch):
    """Jobs run inside the test's transaction, where no other writer or heartbeat can see them."""
    monkeypatch.setattr(leases, "RENEW_EVERY_SECONDS", 3600)
    monkeypatch.setattr(bulk_writer, "GAP_SECONDS", 0)


@pytest.fixture
def load(db, tmp_path):
    """Import files from a folder of this name."""

    def load(files, *options, folder="club"):
        files = files if isinstance(files, dict) else {"ratings.csv": files}
        return samples.run(samples.write(tmp_path / folder, files), *options)

    return load
