import pytest

from movies.services.accounts import keys
from tests.api.client import Api
from tests.support import sample

SPACE_FAN = {sample.STAR_WARS: 5, sample.EMPIRE: 4.5, sample.ALIEN: 4, sample.TOY_STORY: 1.5}


@pytest.fixture(autouse=True)
def no_rate_limit(settings):
    settings.API_CALLS_PER_MINUTE = 0


@pytest.fixture
def visitor(site):
    return Api()


@pytest.fixture
def me(member):
    return Api(keys.create(member.user, "test"))


@pytest.fixture
def fan(me):
    me.post("me/ratings/", {"ratings": SPACE_FAN})
    return me


@pytest.fixture
def other(site, make_member):
    return Api(keys.create(make_member("other").user, "test"))


@pytest.fixture
def admin(staff):
    return Api(keys.create(staff.user, "test", "staff"))


@pytest.fixture
def service(make_member):
    """A service key, on an empty site unless the test asks for `site` first."""
    return Api(keys.create(make_member("operator", is_staff=True).user, "test", "service"))
