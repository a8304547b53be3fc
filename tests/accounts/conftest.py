import pytest
from django.contrib.auth.models import Permission


@pytest.fixture
def make_staff(make_member):
    """Make a member of staff who has only the named permissions. Returns their account."""

    def make(name, *codenames):
        user = make_member(name, is_staff=True).user
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        return user

    return make


@pytest.fixture
def boss(make_member):
    return make_member("boss", is_staff=True, is_superuser=True).user
