"""Staff have the same rights in the admin and in the API, and cannot widen them."""

from io import StringIO

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core.management import CommandError, call_command

from movies.models import ApiKey, Job
from movies.services.accounts import keys
from movies.services.top_lists import files
from tests.accounts.steps import logged_in, shown_secrets
from tests.api.client import Api

pytestmark = pytest.mark.django_db
USERS = "/admin/auth/user/"
NEW_PASSWORD = {"password1": "battery staple", "password2": "battery staple"}


def staff_key(user):
    return Api(keys.create(user, "test", "staff"))


def edit(client, user, **fields):
    return client.post(f"{USERS}{user.pk}/change/", {"username": user.username, **fields})


def act(client, action, *users, **fields):
    form = {"action": action, "_selected_action": [user.pk for user in users], **fields}
    return client.post(USERS, form, follow=True)


@pytest.mark.parametrize(("held", "statuses"), [([], (403, 403)), (["add_movie"], (302, 200))])
def test_adding_missing_films_takes_the_same_right_everywhere(make_staff, held, statuses):
    helper = make_staff("helper", *held)
    in_admin = logged_in(helper).post("/admin/movies/missingfilm/", {"all": "1"})
    assert in_admin.status_code == statuses[0]
    staff_key(helper).post("missing-films/", {}, status=statuses[1])


def test_the_commands_staff_key_can_add_films_until_its_owner_may_not():
    call_command("create_api_key", "--user=bot", "--create", "--staff", stdout=(key := StringIO()))
    bot = Api(key.getvalue().strip())
    bot.post("missing-films/", {}, status=200)
    User.objects.get().user_permissions.clear()
    assert "Can add " in bot.post("missing-films/", {}, status=403)["detail"]


def test_only_an_admin_exports_members_lists(member, boss, make_staff):
    helper = staff_key(make_staff("helper", "change_user", "add_movie"))

    def holds_the_member(job):
        return member in files.TopListsRequest(**Job.objects.get(pk=job["id"]).params).raters()

    helper.post("top-lists/", {"dataset": "members"}, status=403)
    everyone_else = helper.post("top-lists/", {}, status=202)
    assert not holds_the_member(everyone_else)
    helper.get(everyone_else["url"])
    for order in ({}, {"dataset": "members"}):
        job = staff_key(boss).post("top-lists/", order, status=202)
        assert holds_the_member(job)
        helper.get(job["url"], status=404)
        helper.get(f"{job['url']}file/", status=404)


def test_cancelling_a_data_sets_job_takes_the_right_to_start_it(make_staff):
    job = Job.objects.create(kind="dataset", key="dataset", params={"remove": {"name": "old"}})
    form = {"action": "cancel", "_selected_action": job.pk}
    for right, state in [("add_dataset", "queued"), ("delete_dataset", "cancelled")]:
        logged_in(make_staff(right, right)).post("/admin/movies/job/", form)
        assert Job.objects.get().state == state


@pytest.fixture
def helper(make_staff):
    return make_staff("helper", "change_user", "delete_user", "change_group", "delete_apikey")


@pytest.fixture(params=["an admin", "a permission", "a group's permission", "switched off"])
def superior(request, boss, make_staff):
    if request.param == "an admin":
        return boss
    user = make_staff("superior", "add_dataset")
    if request.param == "a group's permission":
        user.groups.create(name="Importers").permissions.set(user.user_permissions.all())
        user.user_permissions.clear()
    User.objects.filter(pk=user.pk).update(is_active=request.param != "switched off")
    return user


def test_staff_cannot_take_over_an_account_with_more_rights(helper, superior):
    keys.create(superior, "theirs")
    client, before = logged_in(helper), User.objects.values().get(pk=superior.pk)
    refusal = act(client, "make_reset_link", superior)
    assert "has rights that you lack" in refusal.text and not shown_secrets(refusal)
    answers = [
        edit(client, superior, email="helper@example.org", is_active="on"),
        client.post(f"{USERS}{superior.pk}/password/", NEW_PASSWORD),
        client.post(f"{USERS}{superior.pk}/delete/", {"post": "yes"}),
        act(client, "delete_selected", superior, post="yes"),
        client.post(f"/admin/movies/apikey/{ApiKey.objects.get().pk}/delete/", {"post": "yes"}),
    ]
    assert [answer.status_code for answer in answers] == [403] * 5
    assert User.objects.values().get(pk=superior.pk) == before


def test_staff_help_a_member_but_give_no_rights(helper, make_member):
    client, ada = logged_in(helper), make_member("ada").user
    group = helper.groups.create(name="Helpers")
    everything = list(Permission.objects.values_list("pk", flat=True))
    assert len(shown_secrets(act(client, "make_reset_link", ada))) == 1
    for user in (ada, helper):
        rights = {"is_staff": "on", "is_superuser": "on", "user_permissions": everything}
        assert edit(client, user, is_active="on", **rights).status_code == 302
    client.post(f"/admin/auth/group/{group.pk}/change/", {"name": "x", "permissions": everything})
    assert list(User.objects.filter(is_staff=True)) == [helper]
    assert not User.objects.filter(is_superuser=True).exists()
    assert (helper.user_permissions.count(), Group.objects.get().permissions.count()) == (4, 0)


@pytest.mark.parametrize("unticked", ["is_active", "is_staff", "is_superuser"])
def test_the_only_admin_stays_one_until_there_is_another(boss, make_member, unticked):
    client = logged_in(boss)
    ticks = {flag: "on" for flag in ("is_active", "is_staff", "is_superuser") if flag != unticked}
    make_member("locked-out", is_superuser=True)
    assert "boss is the only admin" in edit(client, boss, **ticks).text
    assert getattr(User.objects.get(pk=boss.pk), unticked)
    make_member("second", is_staff=True, is_superuser=True)
    edit(client, boss, **ticks)
    assert not getattr(User.objects.get(pk=boss.pk), unticked)


@pytest.mark.parametrize(("taken", "wanted"), [("tia", "Tia"), ("émile", "Émile")])
def test_no_two_names_differ_only_in_case(client, boss, make_member, taken, wanted):
    owner, other, admin = make_member(taken).user, make_member("other").user, logged_in(boss)
    for answer in (
        client.post("/accounts/signup/", {"username": wanted, **NEW_PASSWORD}),
        admin.post(f"{USERS}add/", {"username": wanted, **NEW_PASSWORD}),
        edit(admin, other, username=wanted),
    ):
        assert f"A member named {taken} already exists" in answer.text
    form = {"username": wanted, "password": "correct horse"}
    assert client.post("/accounts/login/", form).status_code == 302
    assert edit(admin, owner, username=wanted).status_code == 302


def test_createsuperuser_refuses_a_name_that_differs_only_in_case():
    call_command("createsuperuser", username="tia", email="", interactive=False, verbosity=0)
    with pytest.raises(CommandError, match="already a member named 'tia'"):
        call_command("createsuperuser", username="Tia", email="", interactive=False)
    assert [user.username for user in User.objects.filter(is_superuser=True)] == ["tia"]
