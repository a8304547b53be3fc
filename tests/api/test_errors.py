import logging

import pytest
from django.db import OperationalError

from movies.services.lists import browsing
from movies.services.sharing import feeds

HUGE = "9" * 30


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("me/recommendations/?n=-1", 400, "n: "),
        ("me/recommendations/?n=abc", 400, "n: "),
        (f"me/recommendations/?offset={HUGE}", 400, "offset: "),
        ("me/recommendations/?method=magic", 400, "learned, binary, centered"),
        ("me/recommendations/?genre=Nope", 400, "Unknown genre 'Nope'"),
        ("me/recommendations/?genre=%00", 400, "genre"),
        ("me/recommendations/?year_from=2000&year_to=1990", 400, "backwards"),
        ("me/recommendations/?collection=77", 404, "collection 77"),
        (f"me/recommendations/?collection={HUGE}", 400, "collection: "),
        ("me/recommendations/?genre=&collection=", 400, "collection: Give it a value"),
        ("me/predictions/", 400, "movies: "),
        ("me/predictions/?movies=1,999999", 404, "999999"),
        ("me/ratings/?stars=nan", 400, "Stars must be"),
        ("me/marks/loved/", 400, "watchlist, seen, hidden"),
        ("movies/?q=%00", 400, "q: "),
        (f"movies/{HUGE}/", 404, HUGE),
        ("movies/%00/", 404, "no film"),
        ("movies/%ff%fe/similar/", 404, "no film"),
        (f"collections/{HUGE}/", 404, "collection"),
        ("similar/", 400, "empty"),
        ("similar/?like=1&unlike=1", 400, "both like and unlike"),
        pytest.param("similar/?like=" + "1," * 10_000, 400, "at most 200", id="huge basket"),
        pytest.param("similar/?" + "like=1&" * 2000, 400, "parameters", id="many parameters"),
    ],
)
def test_a_bad_address_gets_a_4xx_that_names_the_cause(me, path, status, cause):
    assert cause in me.get(path, status=status)["detail"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"stars": 0.3}, "steps of 0.5"),
        ({"stars": 10**400}, "JSON"),
        ({"stars": True}, "a number"),
        ({"stars": None}, "null"),
        ({"stars": 4, "starts": 4}, "starts: Unknown field"),
        ({}, "stars: This field is required"),
        ([4], "JSON object"),
        (b"null", "JSON object"),
        (b'{"stars": NaN}', "JSON"),
        (b'{"stars": "\\ud800"}', "JSON"),
        (b"\xff", "JSON"),
        pytest.param(b"[" * 100_000, "JSON", id="deep"),
    ],
)
def test_a_bad_body_is_refused_and_nothing_is_stored(me, member, body, cause):
    assert cause in me.put("me/ratings/1/", body, status=400)["detail"]
    assert not member.ratings.exists()


def test_faulty_fields_are_listed_by_name(me):
    error = me.post("recommendations/", {"ratings": {}, "n": 0, "like": [], "genre": 1}, status=400)
    assert (error["code"], list(error["fields"])) == ("invalid", ["like"])
    error = me.post("recommendations/", {"ratings": {}, "n": 0, "exclude": [1, {}]}, status=400)
    assert list(error["fields"]) == ["n", "exclude.1"]


def test_a_byte_order_mark_and_any_accept_header_are_fine(me):
    body = b'\xef\xbb\xbf{"stars": 4}'
    assert me.put("me/ratings/1/", body, headers={"Accept": "text/html"})["stars"] == 4


def test_a_form_and_a_large_body_are_told_what_to_send(me):
    form = {"content_type": "application/x-www-form-urlencoded", "status": 415}
    assert "application/json" in me.put("me/ratings/1/", b"stars=4", **form)["detail"]
    assert "4 MB" in me.put("me/ratings/1/", b" " * 5_000_000, status=413)["detail"]


def test_nesting_that_json_allows_but_python_does_not_is_refused(visitor):
    deep = b"[" * 1020 + b"]" * 1020
    for body in (b'{"ratings": {"1": %s}}', b'{"ratings": {}, "fame": %s}'):
        visitor.post("recommendations/", body % deep, status=400)


def test_too_many_given_ratings_are_refused_before_each_is_read(visitor):
    ratings = dict.fromkeys(range(20_001), "bad")
    assert "20,000" in visitor.post("recommendations/", {"ratings": ratings}, status=400)["detail"]


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("GET", "nothing/", 404), ("POST", "/api/v2/movies", 404), ("DELETE", "movies/", 405)],
)
def test_unknown_addresses_and_methods_have_the_same_shape(visitor, method, path, status):
    response = visitor.send(method, path)
    assert (response.status_code, set(response.json())) == (status, {"code", "detail", "fields"})


def test_a_missing_slash_is_added_without_changing_the_method(visitor):
    response = visitor.send("POST", "recommendations?n=3", {"ratings": {}})
    assert (response.status_code, response["Location"]) == (308, "/api/v1/recommendations/?n=3")


@pytest.mark.parametrize(("fault", "status"), [(OperationalError, 503), (RuntimeError, 500)])
def test_the_site_s_own_faults_keep_the_shape_and_their_secrets(
    visitor, monkeypatch, fault, status
):
    def fail(*arguments):
        raise fault("secret")

    monkeypatch.setattr(browsing, "browse", fail)
    response = visitor.send("GET", "movies/")
    assert (response.status_code, set(response.json())) == (status, {"code", "detail", "fields"})
    assert b"secret" not in response.content


def test_no_logger_writes_a_token(me, visitor, monkeypatch, caplog):
    feed = me.post("me/feeds/", {"kind": "top"})["url"]

    def fail(token):
        raise RuntimeError(f"Cannot read /feeds/{token}.json")

    monkeypatch.setattr(feeds, "read", fail)
    assert visitor.send("GET", feed).status_code == 500
    tokens = [feed.split("/")[-2], "onlylowercaseletters__", "cx1k2a-" + "0f" * 16, "aB3" * 8]
    logging.getLogger("any.library").error("/join/%s/ /reset/MQ/%s/ (token)=(%s)", *tokens[1:])
    assert "RuntimeError" in caplog.text and "any.library" in caplog.text
    assert [token for token in tokens if token in caplog.text] == []


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ('{"ratings": {"1": 5, "1": 1}}', 400),
        (r'{"ratings": {"1": 5}, "n": 1, "\u006e": 2}', 400),
        ('{"ratings": {"1": 5}, "n": 1}', 200),
    ],
)
def test_a_repeated_key_is_refused(site, client, body, status):
    answer = client.post("/api/v1/recommendations/", body, content_type="application/json")
    assert (answer.status_code, "more than once" in answer.text) == (status, status == 400)
