"""Every URL, with every method, as each kind of caller, aimed at another member's things."""

import re
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from movies.models import ApiKey, Collection, Job, ModelVersion, Rater
from movies.services.accounts import keys
from movies.services.imports import uploads
from movies.services.ratings import marks, ratings
from movies.services.sharing import collections, feeds, nights
from tests.support.sample import ALIEN, HEAT

EVERYONE = {"visitor", "member", "service", "staff"}
MEMBERS, SERVICES, STAFF = {"member", "staff"}, {"service", "staff"}, {"staff"}
ONLY_THE_OWNER = NOBODY_BY_DEFAULT = set()

# Who gets in. The first pattern that fits a route counts, and `{}` stands for an argument.
AUDIENCES = [
    (EVERYONE, "healthz readyz admin/login/ admin/logout/ api/ api/schema/ api/docs/"),
    (STAFF, "admin/* setup/ raters/{}/"),
    (ONLY_THE_OWNER, "api/v1/me/feeds/{}/ api/v1/me/imports/{}/* api/v1/collections/{}/*"),
    (ONLY_THE_OWNER, "api/v1/nights/{}/recommendations/"),
    (NOBODY_BY_DEFAULT, "api/v1/me/requests/{}/"),
    (MEMBERS, "api/v1/me/* api/v1/nights/*"),
    (SERVICES, "api/v1/service/* api/v1/top-lists/* metrics"),
    (STAFF, "api/v1/rebuilds/* api/v1/versions/* api/v1/raters/* api/v1/missing-films/"),
    (STAFF, "api/v1/twins/* api/v1/servers/*"),
    (MEMBERS, "connections/* posters/{}/"),
    (MEMBERS, "accounts/login/code/"),  # a visitor with no code is sent back to log in
    (MEMBERS, "films/{}/request/"),
    (NOBODY_BY_DEFAULT, "accounts/login/servers/{}/"),
    (EVERYONE, "api/v1/movies/ api/v1/movies/{}/ api/v1/movies/{}/similar/ api/v1/similar/"),
    (EVERYONE, "api/v1/recommendations/ api/v1/starters/ api/v1/genres/ api/v1/collections/"),
    (
        EVERYONE,
        "api/v1/feeds/{}/ feeds/{}.json nights/{}/ nights/{}/poll/ join/{}/ accounts/reset/{}/{}/",
    ),  # by token
    (ONLY_THE_OWNER, "collections/{}/* feeds/{}/* imports/{}/* keys/{}/*"),
    (EVERYONE, "accounts/login/ accounts/logout/ accounts/signup/ accounts/reset/"),
    (MEMBERS, "accounts/* keys/ imports/ export/{}/ feeds/ collections/new/ nights/new/"),
    (MEMBERS, "nights/{}/attendance/ films/add/"),
    # A visitor's ratings and marks live in their session.
    (EVERYONE, "/ start/ start/{}/ search/ similar/ methods/ current/ theme/ collections/ nights/"),
    (EVERYONE, "films/ films/{}/ films/{}/rate/ films/{}/mark/ films/{}/why/"),
    (EVERYONE, "people/{}/ people/names/ api/v1/people/ api/v1/people/{}/"),
    (EVERYONE, "films/{}/undo/ resume/"),
    (EVERYONE, "watchlist/ ratings/ taste/ seen/ not-interested/"),
]
# Beyond the API and the admin, this is all that an API-only site has.
API_ONLY_KEEPS = "api/* admin/* healthz readyz join/* keys/* accounts/logout/ accounts/reset/{}/{}/"
API_ONLY_KEEPS += " resume/ setup/ metrics"
PRIVATE = "owner-only"
ARGUMENT = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
INLINE_CODE = re.compile(r"<style|<script(?![^>]*(src=|json))|<[^>]*\s(style|on[a-z]+)=")


def routes(patterns=None, prefix=""):
    for each in patterns or get_resolver().url_patterns:
        route = prefix + str(each.pattern).strip("^$")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route)
        else:
            yield route or "/"


def fits(route, patterns):
    return any(fnmatchcase(ARGUMENT.sub("{}", route), each) for each in patterns.split())


def audience(route):
    found = [who for who, patterns in AUDIENCES if fits(route, patterns)]
    assert found, f"Say in AUDIENCES who may open {route}"
    return found[0]


class Owner:
    """A member with one of everything."""

    def __init__(self, rater):
        self.rater = rater
        ratings.rate(rater, ALIEN, 0.5)
        marks.add(rater, HEAT, "watchlist")
        keys.create(rater.user, "the owner's key")
        self.shelf = collections.create(rater, f"{PRIVATE} shelf")
        collections.add_films(self.shelf, [ALIEN])
        self.feed, self.night = feeds.create(rater, "watchlist"), nights.start(rater)
        self.batch = uploads.start(rater, b"Title,Year,Stars\nHeat,1995,4.5\n", f"{PRIVATE}.csv")

    def state(self):
        rater = self.rater
        things = (rater.ratings, rater.marks, rater.feeds, rater.imports, rater.hosted_nights)
        things += (rater.collections, rater.user.api_keys, self.shelf.movies, self.batch.rows)
        return [list(each.values()) for each in things]

    def address(self, route):
        """The route, with each argument naming something real."""
        by_route = {
            "*feeds/{}.json api/v1/feeds/*": self.feed.token,
            "*nights/*": self.night.token,
            "*feeds/*": self.feed.pk,
            "api/v1/collections/* collections/*": self.shelf.pk,
            "*imports/*": self.batch.pk,
            "keys/* admin/movies/apikey/*": ApiKey.objects.get(user=self.rater.user).pk,
            "admin/auth/user/*": self.rater.user_id,
            "admin/movies/rating/*": self.rater.ratings.get().pk,
            "admin/movies/collection/*": Collection.objects.get(owner=self.rater).pk,
            "*rebuilds/* admin/movies/job/*": Job.objects.get().pk,
            "*version*": ModelVersion.objects.get().pk,
            "*rater*": Rater.objects.filter(user=None).first().pk,
        }
        by_name = {"kind": "watchlist", "format": "csv", "number": 1, "app_label": "movies"}
        by_name |= {"user": "sample:201", "movie": ALIEN}
        usual = next((value for where, value in by_route.items() if fits(route, where)), ALIEN)
        filled = ARGUMENT.sub(lambda found: str(by_name.get(found[1] or found[2], usual)), route)
        return "/" + filled.lstrip("/")


@pytest.fixture
def owner(site, make_member):
    return Owner(make_member("owner"))


@pytest.fixture
def caller(member, staff, settings):
    settings.API_CALLS_PER_MINUTE = 0
    service_key = keys.create(staff.user, "test", "service")

    def make(who, **options):
        headers = {"Authorization": f"Bearer {service_key}"} if who == "service" else {}
        client = Client(headers=headers, **options)
        if who in MEMBERS:
            client.force_login({"member": member, "staff": staff}[who].user)
        return client

    return make


def answers(client, path, owner, methods=("GET", "POST", "PUT", "PATCH", "DELETE")):
    """Each method's answer, with whether it changed the owner's things. All is then undone."""
    before, cookies = owner.state(), client.cookies.output(header="")
    for method in methods:
        with transaction.atomic():
            is_api = path.startswith("/api/")
            kind = "application/json" if is_api else "application/x-www-form-urlencoded"
            body = "" if method == "GET" else "{}" if is_api else "action=end&delete=1"
            response = client.generic(method, path, body, kind)
            if response.status_code != 405:
                done = response.status_code < 400 and not is_refusal(response)
                yield method, response, done and owner.state() != before
            transaction.set_rollback(True)
        client.cookies.load(cookies)


def is_refusal(response):
    to_log_in = urlsplit(response.get("Location", "")).path.endswith("/login/")
    return to_log_in or response.status_code in {401, 403}


@pytest.mark.slow
@pytest.mark.parametrize("who", sorted(EVERYONE))
def test_each_caller_reaches_only_what_is_theirs(owner, caller, who):
    client, faults = caller(who), []
    for route in routes():
        allowed, path, let_in = audience(route), owner.address(route), False
        for method, response, changed in answers(client, path, owner):
            text, status = response.getvalue().decode(errors="replace"), response.status_code
            is_page = "html" in response.get("Content-Type", "")
            turned_away = is_refusal(response) or (status >= 400 and not allowed)
            let_in |= not turned_away
            checks = {
                "crashed": status >= 500,
                "let them in": who not in allowed and not turned_away,
                "showed the owner's things": PRIVATE in text or owner.feed.token in text,
                "changed the owner's things": changed and not fits(route, "admin/*/delete/"),
                "may be cached": "no-store" not in response["Cache-Control"],
                "has no policy": "default-src 'self'" not in response["Content-Security-Policy"],
                "has inline code": is_page and INLINE_CODE.search(text),
            }
            faults += [f"{method} {path} ({status}) {name}" for name in checks if checks[name]]
        # The admin refuses even staff the pages that would edit what only services may.
        if who in allowed and not let_in and not fits(route, "admin/*"):
            faults.append(f"{path} turned them away")
    assert not faults, "\n".join(faults)


@pytest.mark.slow
def test_no_url_takes_a_post_from_another_site(owner, caller):
    client = caller("staff", enforce_csrf_checks=True)
    taken = {
        route: response.status_code
        for route in routes()
        for _, response, _ in answers(client, owner.address(route), owner, ["POST"])
        if response.status_code not in {403, 404, 415}
    }
    assert taken == {}


def test_a_logged_in_browser_can_post_to_the_api_with_its_token(caller):
    client = caller("member", enforce_csrf_checks=True)
    client.get("/accounts/")
    headers = {"X-CSRFToken": client.cookies["csrftoken"].value}
    made = client.post(
        "/api/v1/collections/", {"name": "Shelf"}, "application/json", headers=headers
    )
    assert made.status_code == 201
    file = SimpleUploadedFile("mine.csv", b"Title,Year,Stars\nHeat,1995,4.5\n")
    assert client.post("/api/v1/me/imports/", {"file": file}, headers=headers).status_code == 201


@pytest.mark.slow
def test_an_api_only_site_has_no_other_page(owner, caller, settings):
    settings.API_ONLY = True
    client = caller("staff")
    for route in routes():
        if not fits(route, API_ONLY_KEEPS):
            assert client.get(owner.address(route)).status_code == 404, route
    assert client.get("/keys/").status_code == 200


def test_staff_cannot_open_a_members_list(owner, caller):
    client = caller("staff")
    for path in (f"/raters/{owner.rater.pk}/", "/api/v1/raters/owner/recommendations/"):
        assert client.get(path).status_code in {400, 403, 404}, path
