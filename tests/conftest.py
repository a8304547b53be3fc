import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.core.management import call_command

from movies.services.ratings import raters
from movies.services.usage import shown
from tests.support import sample

pytest_plugins = ["tests.support.fixtures", "tests.support.outside"]


@pytest.fixture(autouse=True)
def no_lists_from_earlier_tests():
    shown.buffer.take_all()


@pytest.fixture(scope="session")
def sample_tables(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        sample.load()
        sample.set_aside()
        call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def site(sample_tables, db):
    """300 real films, 160 data set raters and an active model."""
    cache.clear()
    sample.bring_back()


@pytest.fixture
def make_member(db):
    """Make a member, whose password is "correct horse". Returns their rater."""

    def make(name, **fields):
        return raters.of_member(User.objects.create_user(name, password="correct horse", **fields))

    return make


@pytest.fixture
def member(site, make_member):
    return make_member("member")


@pytest.fixture
def staff(site, make_member):
    return make_member("staff", is_staff=True, is_superuser=True)
