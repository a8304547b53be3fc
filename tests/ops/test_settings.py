import os
import re
import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from recsite import checks, middleware
from recsite.environment import Env
from tests.support.processes import PROJECT

PUBLIC = "https://films.example.org"


@pytest.fixture
def read_settings(monkeypatch):
    def read(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(PROJECT / "recsite" / "settings.py")

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RECSITE_DEBUG", "ture"),
        ("RECSITE_REBUILD_AFTER_HOURS", "nan"),
        ("RECSITE_REBUILD_AFTER_RATINGS", "-1"),
        ("RECSITE_TIME_ZONE", "Mars/Olympus"),
        ("RECSITE_SIGN_UP", "maybe"),
        ("RECSITE_PUBLIC_URL", "films.example.org"),
        ("RECSITE_PUBLIC_URL", "https://example.org/films"),
        ("DATABASE_URL", "mysql://user:hunter2@host/films"),
        ("DATABASE_URL", "postgres://user:hunter2@host:port/films"),
        ("REDIS_URL", "localhost:6379"),
    ],
)
def test_a_bad_value_is_named_and_not_repeated(read_settings, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must be") as error:
        read_settings(**{name: value})
    assert value not in str(error.value)


def test_the_public_address_is_read_as_a_browser_sends_it(read_settings):
    found = read_settings(RECSITE_PUBLIC_URL="HTTPS://Films.example.org:443/")
    assert found["CSRF_TRUSTED_ORIGINS"] == [PUBLIC]
    assert "films.example.org" in found["ALLOWED_HOSTS"]
    assert found["PROXIES"] == 1


def test_hsts_covers_other_sites_under_the_name_only_if_asked(read_settings):
    names = ["SECURE_HSTS_INCLUDE_SUBDOMAINS", "SECURE_HSTS_PRELOAD"]
    assert not any(map(read_settings(RECSITE_PUBLIC_URL=PUBLIC).get, names))
    assert all(map(read_settings(RECSITE_HSTS_SUBDOMAINS="true").get, names))


def test_other_image_hosts_are_allowed_only_with_a_tmdb_key(read_settings):
    def sources(**variables):
        return read_settings(**variables)["CONTENT_SECURITY_POLICY"]["DIRECTIVES"]["img-src"]

    assert sources() == ["'self'"]
    assert "https://image.tmdb.org" in sources(RECSITE_TMDB_KEY="key")


@pytest.mark.parametrize(
    ("changed", "id"),
    [
        ({"DEBUG": True, "ON_NETWORK": True}, "E001"),
        ({"ALLOWED_HOSTS": ["https://example.org"]}, "E002"),
        ({"JOB_LEASE_SECONDS": 0}, "E003"),
        ({"SECRET_KEY": "short"}, "W002"),
        ({"HTTPS": True, "PROXIES": 0}, "W003"),
        ({"MAIL_URL": "smtp://mail.example.org"}, "W004"),
    ],
)
def test_a_check_gives_a_hint(settings, changed, id):
    assert checks.check_settings() == []
    for name, value in changed.items():
        setattr(settings, name, value)
    (message,) = checks.check_settings()
    assert message.id == f"recsite.{id}"
    assert "RECSITE_" in message.msg + message.hint


def test_a_misspelt_variable_is_pointed_out(monkeypatch):
    monkeypatch.setitem(os.environ, "RECSITE_SIGNUP", "open")
    assert [message.hint for message in checks.check_settings()] == [
        "Did you mean RECSITE_SIGN_UP?"
    ]


def test_the_docs_name_every_variable_and_no_other(read_settings):
    read_settings(RECSITE_PUBLIC_URL=PUBLIC)
    text = (PROJECT / "docs" / "settings.md").read_text()
    assert set(re.findall(r"`(RECSITE_\w+|DATABASE_URL|REDIS_URL)`", text)) == Env.known


def test_a_public_site_passes_the_deployment_checks_and_works_behind_its_proxy(make_host):
    host = make_host(RECSITE_PUBLIC_URL=PUBLIC)
    assert "no issues" in host.run("check", "--deploy").stdout
    serve = host.serve("--no-demo", "--no-worker")
    client = serve.client()
    assert client.get("/readyz").status_code == 200
    assert client.get("/accounts/login/").headers["Location"] == f"{PUBLIC}/accounts/login/"

    client.headers.update({"Host": "films.example.org", "X-Forwarded-Proto": "https"})
    page = client.get(serve.admin_link.removeprefix(PUBLIC))
    assert page.headers["Strict-Transport-Security"] == "max-age=2592000"
    assert "Secure" in page.headers["Set-Cookie"]
    assert "By invitation" in client.get("/accounts/signup/").text


@pytest.mark.django_db
@pytest.mark.parametrize("path", ["/accounts/login/", "/api/v1/recommendations/"])
def test_an_oversized_body_is_refused_unread(client, path):
    response = client.post(path, CONTENT_LENGTH=str(middleware.MAX_BODY_BYTES + 1))
    assert response.status_code == 413
    assert "128 MB" in response.text


@pytest.mark.django_db
def test_the_log_holds_no_token(client, caplog):
    client.handler.enforce_csrf_checks = True
    client.post("/join/0123456789abcdefghij-_/")
    assert [text for text in caplog.messages if text.endswith("/join/.../")]
    assert "0123456789" not in caplog.text
