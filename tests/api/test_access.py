import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from movies.services.accounts import keys
from tests.api.client import Api, document

EVERYONE = {"visitor", "member", "service", "staff"}
# Written out, so that a new endpoint has to be placed here. The first match counts.
WHO_MAY = [
    (r"GET (movies|people|similar|genres|collections|feeds)/.*", EVERYONE),
    (r"(GET|POST) (recommendations|starters)/", EVERYONE),
    (r"\w+ (me|collections|nights)/.*", {"member", "staff"}),
    (r"\w+ (service|top-lists)/.*|GET /metrics", {"service", "staff"}),
    (r"\w+ (rebuilds|servers|versions|raters|missing-films|twins)/.*", {"staff"}),
]


def operations():
    for path, methods in document()["paths"].items():
        for method in methods:
            address = re.sub(r"{\w+}", "987654", path.removeprefix("/api/v1/"))
            line = f"{method.upper()} {address}"
            allowed = next(who for pattern, who in WHO_MAY if re.fullmatch(pattern, line))
            yield method.upper(), address, allowed


def test_each_kind_of_caller_reaches_only_its_own_operations(visitor, me, admin, service):
    callers = {"visitor": visitor, "member": me, "service": service, "staff": admin}
    for method, path, allowed in operations():
        for name, caller in callers.items():
            response = caller.send(method, path)
            if name in allowed:
                assert response.status_code not in (401, 403, 500), (name, method, path)
            else:
                refusal = 401 if name == "visitor" else 403
                assert response.status_code == refusal, (name, method, path)
            assert "no-store" in response["Cache-Control"]


def test_an_api_only_site_has_no_visitors_but_its_feeds_and_docs_are_open(visitor, me, settings):
    feed = me.post("me/feeds/", {"kind": "top"})["url"]
    settings.API_ONLY = True
    for method, path, _ in operations():
        if not path.startswith("feeds/"):
            assert visitor.send(method, path).status_code == 401, (method, path)
    assert visitor.get(feed)
    assert visitor.send("GET", "/api/docs/").status_code == 200
    assert me.get("movies/")["count"] == 300
    assert me.post("nights/", {})["page"] is None


@pytest.mark.parametrize("key", ["df_wrong", "é" * 5000, "a b", " "])
def test_a_wrong_key_is_refused_even_where_none_is_needed(site, key):
    response = Api(key).send("GET", "movies/")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_a_member_key_of_staff_allows_only_their_own_data(staff):
    narrow = Api(keys.create(staff.user, "narrow"))
    assert narrow.get("me/")["scope"] == "member"
    narrow.post("rebuilds/", status=403)
    narrow.post("collections/", {"name": "Ours", "site": True}, status=403)


def test_keys_stop_with_their_owner_s_rights(me, admin, service):
    User.objects.update(is_staff=False)
    admin.get("versions/", status=401)
    service.get("service/items/", status=401)
    me.get("me/")
    User.objects.update(is_active=False)
    me.get("me/", status=401)


def test_a_session_works_and_needs_the_csrf_token_to_write(member):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(member.user)
    assert browser.get("/api/v1/me/").json()["username"] == "member"
    rating = ("/api/v1/me/ratings/1/", {"stars": 4}, "application/json")
    assert browser.put(*rating).status_code == 403
    token = browser.get("/api/docs/").context["csrf_token"]
    assert browser.put(*rating, headers={"X-CSRFToken": str(token)}).status_code == 200


def test_members_see_only_their_own_ratings(fan, other, admin):
    assert other.get("me/ratings/")["count"] == 0
    other.get("me/ratings/260/", status=404)
    other.delete("me/ratings/260/")
    assert fan.get("me/ratings/260/")["stars"] == 5
    admin.get("raters/member/recommendations/", status=404)
