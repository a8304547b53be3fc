"""System checks for settings that are each valid, but would not do what the operator means."""

import os
from collections.abc import Iterator
from difflib import get_close_matches

from django.conf import settings
from django.core import checks
from django.http.request import split_domain_port

from recsite.environment import Env

TAG = "settings"
MIN_KEY_LENGTH = 50
MIN_LEASE_SECONDS = 2


@checks.register(TAG)
def check_settings(**_: object) -> list[checks.CheckMessage]:
    return [*_errors(), *_warnings()]


def _errors() -> Iterator[checks.Error]:
    if settings.DEBUG and (settings.PUBLIC_URL or settings.ON_NETWORK):
        yield checks.Error(
            "Debug pages would show the site's secrets to other machines.",
            hint="Unset RECSITE_DEBUG, or serve on loopback only.",
            id="recsite.E001",
        )
    for host in settings.ALLOWED_HOSTS:
        if host != "*" and split_domain_port(host) != (host.lower(), ""):
            yield checks.Error(
                f"{host!r} in RECSITE_ALLOWED_HOSTS matches no request.",
                hint="Give only the name, with no scheme or port: films.example.org.",
                id="recsite.E002",
            )
    if settings.JOB_LEASE_SECONDS < MIN_LEASE_SECONDS:
        yield checks.Error(
            "Jobs would be taken from workers that are still running them.",
            hint=f"Set RECSITE_JOB_LEASE_SECONDS to {MIN_LEASE_SECONDS} or more.",
            id="recsite.E003",
        )


def _warnings() -> Iterator[checks.Warning]:
    for name in sorted(os.environ.keys() - Env.known):
        if name.startswith("RECSITE_"):
            near = get_close_matches(name, Env.known, 1, 0.8)
            hint = f"Did you mean {near[0]}?" if near else "See docs/settings.md."
            yield checks.Warning(f"{name} is not a setting.", hint=hint, id="recsite.W001")
    if len(settings.SECRET_KEY) < MIN_KEY_LENGTH:
        yield checks.Warning(
            f"The secret key is shorter than {MIN_KEY_LENGTH} characters.",
            hint="Set RECSITE_SECRET_KEY to the output of: openssl rand -hex 32",
            id="recsite.W002",
        )
    if settings.HTTPS and not settings.PROXIES:
        yield checks.Warning(
            "Every visitor would share the proxy's address, and so its limits on log-ins.",
            hint="Set RECSITE_PROXIES to the number of proxies in front of the site.",
            id="recsite.W003",
        )
    if settings.MAIL_URL and settings.DEFAULT_FROM_EMAIL.endswith("@localhost"):
        yield checks.Warning(
            "Most mail servers refuse mail from @localhost.",
            hint="Set RECSITE_EMAIL_FROM.",
            id="recsite.W004",
        )
