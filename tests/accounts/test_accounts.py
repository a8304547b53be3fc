import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client

from movies.models import Attempt, Invitation, Rater
from movies.services.accounts import attempts, invitations, keys, passwords
from movies.services.builds import training_data
from movies.services.catalogue import snapshots
from movies.services.ratings import counting, ratings
from tests.accounts.steps import logged_in, shown_link
from tests.support.processes import wait_until
from tests.support.sample import ALIEN

pytestmark = pytest.mark.django_db
PASSWORD, NEW = "correct horse", "battery staple"


def sign_up(client, name="ada", path="/accounts/signup/", **options):
    form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    return client.post(path, form, **options)


def log_in(name="ada", password=PASSWORD, path="/accounts/login/", **options):
    return Client().post(path, {"username": name, "password": password}, **options)


def who(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def test_a_member_signs_up_logs_out_and_logs_in_in_any_letter_case(client):
    assert sign_up(client, path="/accounts/signup/?next=/films/1/").url == "/films/1/"
    assert not who(client).is_staff
    client.post("/accounts/logout/")
    assert who(client) is None
    assert log_in("Ada").status_code == 302
    assert "already exists" in sign_up(Client(), "ADA").text


@pytest.mark.parametrize(
    "target", ["//example.org/", "https://example.org/", "/\\example.org", "x"]
)
def test_sign_up_leads_only_to_this_site(client, target):
    assert sign_up(client, query_params={"next": target}).url == "/"


@pytest.mark.parametrize("name", ["", "a b", "a\0", "<b>", "x" * 151, "member:ada"])
def test_an_unusable_name_is_refused(client, name):
    assert sign_up(client, name).status_code == 200
    assert log_in(name).status_code == 200
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("changed", "request_has", "is_open"),
    [
        ({}, {}, True),
        ({}, {"REMOTE_ADDR": "192.0.2.7"}, False),
        ({}, {"HTTP_X_FORWARDED_FOR": "127.0.0.1"}, False),
        ({"ON_NETWORK": True}, {}, False),
        ({"PUBLIC_URL": "https://films.example.org"}, {}, False),
        ({"SIGN_UP": "invitation"}, {}, False),
        ({"SIGN_UP": "open", "ON_NETWORK": True}, {"REMOTE_ADDR": "192.0.2.7"}, True),
    ],
)
def test_sign_up_is_open_only_on_loopback(client, settings, changed, request_has, is_open):
    for name, value in changed.items():
        setattr(settings, name, value)
    assert sign_up(client, **request_has).status_code == (302 if is_open else 403)
    assert User.objects.exists() == is_open


def test_an_invitation_admits_as_many_as_it_has_places(make_member, settings):
    settings.SIGN_UP = "invitation"
    staff = logged_in(make_member("staff", is_staff=True).user)
    form = {"note": "The club", "places": 2, "makes_admin": "on"}
    link = shown_link(staff.post("/admin/movies/invitation/add/", form, follow=True))
    assert link.split("/")[2] not in str(Invitation.objects.values().get())
    assert sign_up(Client(), "staff", link).status_code == 200  # a refused form takes no place
    assert [sign_up(Client(), name, link).status_code for name in "abc"] == [302, 302, 404]
    assert User.objects.filter(is_staff=True).count() == 1


def test_an_invitation_runs_out(client):
    link = invitations.issue(Invitation())
    Invitation.objects.update(expires_at=F("expires_at") - invitations.LIFETIME)
    assert sign_up(client, path=link).status_code == 404
    invitations.forget_spent()
    assert not Invitation.objects.exists()


def test_the_first_admin_ends_every_admin_link(client):
    earlier, later = invitations.for_first_admin(), invitations.for_first_admin()
    sign_up(client, path=later)
    assert who(client).is_superuser
    assert sign_up(Client(), "eve", earlier).status_code == 404
    assert invitations.for_first_admin() is None


@pytest.mark.parametrize("path", ["/accounts/login/", "/admin/login/"])
def test_guessing_is_throttled_without_locking_the_member_out(make_member, path):
    make_member("ada", is_staff=True)
    for _ in range(attempts.PASSWORDS_BY_PAIR.tries):
        assert log_in(path=path).status_code == 302  # these do not count
        assert log_in("ADA", "wrong", path).status_code == 200
    refused = log_in(path=path)
    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= 15 * 60
    assert log_in(path=path, REMOTE_ADDR="192.0.2.7").status_code == 302
    Attempt.objects.update(expires_at=F("expires_at") - timedelta(minutes=15))
    assert log_in(path=path).status_code == 302
    attempts.forget_expired()
    assert not Attempt.objects.exists()


@pytest.mark.parametrize(
    ("proxies", "header", "other_is_let_in"),
    [(0, "192.0.2.{}", False), (1, "192.0.2.{}, 198.51.100.1", True), (1, "2001:db8::{}", True)],
)
def test_a_client_cannot_choose_its_address(
    make_member, settings, proxies, header, other_is_let_in
):
    settings.PROXIES = proxies
    make_member("ada")
    tries = range(attempts.PASSWORDS_BY_PAIR.tries + 1)
    answers = [log_in(password="wrong", HTTP_X_FORWARDED_FOR=header.format(n)) for n in tries]
    assert answers[-1].status_code == 429
    other = log_in(HTTP_X_FORWARDED_FOR="198.51.100.2")
    assert other.status_code == (302 if other_is_let_in else 429)


@pytest.mark.slow
def test_sign_up_is_throttled():
    tries = attempts.SIGN_UPS_BY_ADDRESS.tries
    answers = [sign_up(Client(), f"member{n}").status_code for n in range(tries + 1)]
    assert answers == [302] * tries + [429]


def test_changing_the_password_logs_other_devices_out(make_member):
    ada = make_member("ada")
    here, elsewhere = logged_in(ada.user), logged_in(ada.user)
    form = {"old_password": "wrong", "new_password1": NEW, "new_password2": NEW}
    assert "not your password" in here.post("/accounts/password/", form).text
    here.post("/accounts/password/", form | {"old_password": PASSWORD})
    assert [client.get("/accounts/").status_code for client in (here, elsewhere)] == [200, 302]
    assert log_in(password=NEW).status_code == 302


@pytest.mark.parametrize(
    "path", ["/accounts/password/", "/admin/password_change/", "/admin/auth/user/{}/password/"]
)
def test_a_new_password_ends_personal_keys_and_not_a_services(make_member, path):
    ada = make_member("ada", is_staff=True, is_superuser=True)
    made = {scope: keys.create(ada.user, "key", scope) for scope in ("member", "staff", "service")}
    form = dict.fromkeys(["password1", "password2", "new_password1", "new_password2"], NEW)
    response = logged_in(ada.user).post(path.format(ada.user_id), form | {"old_password": PASSWORD})
    assert response.status_code == 302
    assert [scope for scope, key in made.items() if keys.check(key)] == ["service"]


def test_a_first_password_keeps_the_key_that_the_operator_made(make_member):
    user = make_member("ada").user
    key = keys.create(user, "key")
    user.set_password(NEW)
    user.save()
    assert keys.check(key)


def assert_resets_once(link):
    client, key = Client(), keys.create(User.objects.get(username="ada"), "key")
    form = {"new_password1": NEW, "new_password2": NEW}
    client.post(client.get(link).url, form)
    assert "API keys are revoked" in client.get("/accounts/").text
    assert keys.check(key) is None
    assert who(client).username == "ada"
    assert log_in(password=NEW).status_code == 302
    assert "no longer works" in Client().get(link, follow=True).text


def test_a_password_is_reset_by_mail(make_member, client, settings, mailoutbox):
    assert "sends no mail" in client.post("/accounts/reset/", {"email": "ada@example.org"}).text
    settings.MAIL_URL, settings.SITE_URL = "smtp://mail.example.org", "https://films.example.org"
    form = {"email": "ada@example.org", "password": PASSWORD}
    logged_in(make_member("ada").user).post("/accounts/email/", form)
    for email in ("nobody@example.org", "Ada@example.org"):
        assert "on its way" in client.post("/accounts/reset/", {"email": email}, follow=True).text
    (mail,) = wait_until(lambda: mailoutbox)
    assert mail.to == ["ada@example.org"]
    assert_resets_once(re.search(r"https://films\.example\.org(\S+)", mail.body)[1])
    answers = [client.post("/accounts/reset/", {"email": "nobody@example.org"}) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [302, 302, 429]


def test_a_password_is_reset_by_a_link_from_staff(make_member):
    form = {"action": "make_reset_link", "_selected_action": make_member("ada").user_id}
    log_in()
    helper = logged_in(make_member("helper", is_staff=True).user)
    assert helper.post("/admin/auth/user/", form).status_code == 403
    admin = logged_in(make_member("admin", is_staff=True, is_superuser=True).user)
    assert_resets_once(shown_link(admin.post("/admin/auth/user/", form, follow=True)))


def test_a_switched_off_account_gets_no_reset(make_member, boss, client):
    ada = make_member("ada").user
    link = passwords.reset_path(ada)
    User.objects.filter(pk=ada.pk).update(is_active=False)
    assert "no longer works" in client.get(link, follow=True).text
    form = {"action": "make_reset_link", "_selected_action": ada.pk}
    page = logged_in(boss).post("/admin/auth/user/", form, follow=True).text
    assert "ada is switched off" in page and "/accounts/reset/" not in page


def test_a_new_password_lifts_the_lock_on_wrong_ones(make_member, client):
    ada = make_member("ada").user
    for _ in range(attempts.PASSWORDS_BY_PAIR.tries):
        log_in(password="wrong")
    assert log_in().status_code == 429
    client.post(
        client.get(passwords.reset_path(ada)).url, {"new_password1": NEW, "new_password2": NEW}
    )
    assert log_in(password=NEW).status_code == 302


def test_an_invitation_outlives_the_account_that_made_it(make_staff, client):
    helper = make_staff("helper")
    link = shown_link(logged_in(helper).post("/admin/movies/invitation/add/", {"places": 1}))
    logged_in(helper).post("/accounts/delete/", {"password": PASSWORD})
    sign_up(client, path=link)
    assert [user.username for user in User.objects.all()] == ["ada"]


def by_the_member(member, staff):
    client = logged_in(member.user)
    assert "not your password" in client.post("/accounts/delete/", {"password": "wrong"}).text
    return client.post("/accounts/delete/", {"password": PASSWORD})


def in_the_admin(member, staff):
    path = f"/admin/auth/user/{member.user_id}/delete/"
    assert "stars" not in logged_in(staff.user).get(path).text
    return logged_in(staff.user).post(path, {"post": "yes"})


def by_an_admin_action(member, staff):
    form = {"action": "delete_selected", "_selected_action": member.user_id, "post": "yes"}
    return logged_in(staff.user).post("/admin/auth/user/", form)


@pytest.mark.parametrize("delete", [by_the_member, in_the_admin, by_an_admin_action])
def test_a_deleted_members_ratings_leave_the_next_model(member, staff, delete):
    def figures():
        counting.settle()
        return len(training_data.read(snapshots.current().catalogue))

    before = figures()
    counting.choose(member, counts_alone=True)
    ratings.rate(member, ALIEN, 0.5)
    assert figures() == before + 1
    assert delete(member, staff).status_code == 302
    assert figures() == before
    assert not User.objects.filter(username="member").exists()
    assert not Rater.objects.filter(pk=member.pk).exists()


def test_the_only_admin_cannot_be_deleted(staff):
    assert by_the_member(staff, staff).status_code == 409
    assert in_the_admin(staff, staff).status_code == 409
    assert User.objects.filter(username="staff").exists()


def test_forms_need_their_csrf_token():
    assert sign_up(Client(enforce_csrf_checks=True)).status_code == 403
