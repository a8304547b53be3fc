import gzip
import time
from email.utils import formatdate

import pytest
from pydantic import TypeAdapter

from movies.services.base import web
from tests.support.outside import local_server

KEY = {"X-Api-Key": "hush"}


def call(url, method="GET", path="/a", **options):
    with web.Client(url, credentials=KEY, seconds=options.pop("seconds", 10)) as client:
        return client.request(method, path, **options)


def redirect(to, status=302):
    return lambda request: request.reply(b"", status, {"Location": to})


def test_a_call_names_the_product_and_stays_under_the_base_path(outside, settings):
    settings.CONTACT = "club@example.org"
    outside.answers["/films/a"] = b"[1, 2]"
    answer = call(f"{outside.url}/films/", params={"n": 3, "none": None})
    assert answer.json() == answer.read_as(TypeAdapter(list[int])) == [1, 2]
    (request,) = outside.requests
    assert (request.query, request.headers["X-Api-Key"]) == ({"n": "3"}, "hush")
    assert request.headers["User-Agent"].startswith("DoubleFeature/1 (club@example.org)")
    with pytest.raises(web.Unreadable, match="expected form"):
        answer.read_as(TypeAdapter(list[str]))


def test_credentials_follow_a_redirect_only_on_their_own_host(outside):
    with local_server() as other:
        outside.answers = {"/a": redirect("/b"), "/b": redirect(f"{other.url}/c")}
        other.answers["/c"] = b"here"
        assert call(outside.url).content == b"here"
        assert [each.headers["X-Api-Key"] for each in outside.requests] == ["hush", "hush"]
        assert "X-Api-Key" not in other.requests.pop().headers

        outside.answers["/a"] = redirect(f"{other.url}/c", 307)
        with pytest.raises(web.Failure, match="redirects to"):
            call(outside.url, "POST", json={"password": "hush"})
        assert not other.requests


@pytest.mark.parametrize(
    ("answer", "kind", "cause"),
    [
        (lambda r: r.reply(b"", 401), web.Refused, "/a answered with status 401 Unauthorized"),
        (lambda r: r.reply(b"{", 200, {"Content-Length": 9}), web.Incomplete, "broke off"),
        (
            lambda r: r.reply(gzip.compress(b" " * 2000), 200, {"Content-Encoding": "gzip"}),
            web.Incomplete,
            "limit of 1,000 bytes",
        ),
        (b"<html>", web.Unreadable, "did not answer with JSON"),
        (redirect("/a"), web.Failure, "redirects more than 5 times"),
    ],
)
def test_a_failure_names_its_cause_and_no_token(outside, answer, kind, cause):
    outside.answers["/a"] = answer
    url = outside.url.replace("//", "//me:hush@")
    with pytest.raises(kind, match=cause) as failure:
        call(url, params={"token": "hush"}, max_bytes=1000).json()
    assert "hush" not in str(failure.value)


def test_a_silent_host_is_given_up_on(outside):
    outside.answers["/a"] = lambda request: outside.closing.wait()
    with pytest.raises(web.Incomplete, match=r"within 0\.1 seconds"):
        call(outside.url, seconds=0.1)


def test_retry_after_may_be_seconds_or_a_date(outside):
    def wait_asked_by(header):
        outside.answers["/a"] = lambda request: request.reply(b"", 429, {"Retry-After": header})
        return call(outside.url, allow=[429]).retry_after

    assert wait_asked_by("120") == 120
    assert 3500 < wait_asked_by(formatdate(time.time() + 3600, usegmt=True)) <= 3600
    assert wait_asked_by("soon") is None


@pytest.mark.parametrize("text", ["", "films:8096", "ftp://films", "http://", "http://a..b"])
def test_what_is_no_web_address_is_refused_before_any_call(text):
    with pytest.raises(web.Failure, match="not a web address"):
        web.Client(text)
