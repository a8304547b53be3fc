import pytest

from tests.connections.steps import Household
from tests.support.media_servers import Jellyfin, Plex


@pytest.fixture(autouse=True)
def stay_on_this_machine(monkeypatch, settings):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    settings.PLEX_TV_URL = settings.LETTERBOXD_URL = ""  # until a stand-in gives its own
    settings.API_CALLS_PER_MINUTE = 0


@pytest.fixture(params=[Jellyfin, Plex])
def home(request, member, settings):
    """A member, and a server of each kind in turn, on which they have an account."""
    with request.param.running() as server:
        settings.PLEX_TV_URL = server.url
        yield Household(server, member)
