import re
from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.urls import reverse

from movies.models import ApiKey
from tests.api.client import Api

KEY = re.compile(r"df_[\w-]{43}")


def create_api_key(*arguments):
    call_command("create_api_key", *arguments, stdout=(output := StringIO()))
    key = output.getvalue().removesuffix("\n")
    assert KEY.fullmatch(key)
    return key


def test_the_command_prints_only_a_key_that_is_stored_nowhere(db):
    key = create_api_key("--user", "ada", "--create")
    assert Api(key).get("me/") == {
        "username": "ada",
        "scope": "member",
        "method": "learned",
        "current": 1,
        "counts_alone": False,
        "ratings": 0,
    }
    assert key[9:] not in str(ApiKey.objects.values().get())
    assert not User.objects.get().has_usable_password()


def test_the_command_makes_staff_and_service_keys(db):
    Api(create_api_key("--user", "root", "--create", "--staff")).get("versions/")
    Api(create_api_key("--user", "root", "--service")).get("service/items/")


def test_a_staff_key_makes_a_member_staff_and_says_so(make_member, capsys):
    make_member("ada")
    Api(create_api_key("--user", "ada", "--staff")).get("versions/")
    assert "ada is now staff" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--user", "nobody"], "--create"),
        (["--user", "ada", "--create", "--service"], "not staff"),
        (["--user", "ADA", "--create"], "already a member"),
        (["--user", "a\0b\udcff", "--create"], "cannot be a name"),
        (["--user", "new", "--create", "--name", " "], "A name needs"),
    ],
)
def test_the_command_refuses_with_the_cause_and_changes_nothing(make_member, arguments, cause):
    make_member("ada")
    with pytest.raises(CommandError, match=cause):
        create_api_key(*arguments)
    assert list(User.objects.values_list("username", "is_staff")) == [("ada", False)]


def test_the_page_shows_a_key_once_and_revokes_it(client, make_member):
    client.force_login(make_member("ada").user)
    made = client.post(reverse("keys"), {"name": "<b>Radarr</b>"})
    (key,) = KEY.findall(made.text)
    assert "no-store" in made["Cache-Control"]
    later = client.get(reverse("keys")).text
    assert key not in later and "&lt;b&gt;Radarr" in later
    Api(key).get("me/")
    client.post(reverse("key_revoke", args=[ApiKey.objects.get().pk]))
    Api(key).get("me/", status=401)


def test_a_member_can_neither_widen_a_key_nor_revoke_another_s(client, me, make_member):
    client.force_login(make_member("ada").user)
    for scope in ("staff", "service", "\0"):
        assert client.post(reverse("keys"), {"name": "x", "scope": scope}).status_code == 400
    assert client.post(reverse("key_revoke", args=[ApiKey.objects.get().pk])).status_code == 404
    me.get("me/")


def test_the_admin_lists_and_revokes_anyone_s_key(client, me, staff):
    client.force_login(staff.user)
    key = ApiKey.objects.get()
    assert key.prefix in client.get(reverse("admin:movies_apikey_changelist")).text
    assert key.digest not in client.get(reverse("admin:movies_apikey_change", args=[key.pk])).text
    assert client.get(reverse("admin:movies_apikey_add")).url == reverse("keys")
    client.post(reverse("admin:movies_apikey_delete", args=[key.pk]), {"post": "yes"})
    me.get("me/", status=401)
