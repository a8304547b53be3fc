"""Limits on tries at logging in, signing up and asking for mail, shared by every host."""

import hashlib
import ipaddress
import logging
import math
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from movies.errors import TooMany
from movies.models import Attempt

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Limit:
    name: str
    tries: int
    minutes: int


# A stranger's guesses lock out only their own address, until many addresses join in.
PASSWORDS_BY_PAIR = Limit("wrong passwords", 8, 15)
PASSWORDS_BY_ADDRESS = Limit("wrong passwords from this address", 40, 15)
PASSWORDS_BY_ACCOUNT = Limit("wrong passwords for this account", 100, 15)
SIGN_UPS_BY_ADDRESS = Limit("sign-ups from this address", 40, 60)
VISITORS_BY_ADDRESS = Limit("new visitors from this address", 600, 60)
CODES_BY_ADDRESS = Limit("log-in codes for this address", 20, 15)
MAILS_BY_ADDRESS = Limit("requests for mail from this address", 10, 60)
MAILS_BY_RECIPIENT = Limit("requests for mail to this recipient", 3, 60)


def spend(subjects: dict[Limit, str]) -> QuerySet[Attempt]:
    """Count one try against each limit, or raise `TooMany`. Delete the result to take it back."""
    now = timezone.now()
    keys = {limit: _key(limit, subject) for limit, subject in subjects.items()}
    # Written before it is counted, so that tries made at once cannot all slip through.
    rows = Attempt.objects.bulk_create(
        Attempt(key=key, expires_at=now + timedelta(minutes=limit.minutes))
        for limit, key in keys.items()
    )
    spent = Attempt.objects.filter(pk__in=[row.pk for row in rows])
    for limit, key in keys.items():
        live = Attempt.objects.filter(key=key, expires_at__gt=now).order_by("-expires_at")
        for blocking in live[limit.tries : limit.tries + 1]:
            spent.delete()
            seconds = math.ceil((blocking.expires_at - now).total_seconds())
            logger.warning("Too many %s: %.200r", limit.name, subjects[limit])
            message = f"Too many {limit.name}. Try again in {math.ceil(seconds / 60)} min."
            raise TooMany(message, seconds)
    return spent


def address_of(request: HttpRequest) -> str:
    """Return the address against which a request's tries count."""
    return network_of(request.META.get("REMOTE_ADDR", ""))


def network_of(address: str) -> str:
    """Return the address, or for IPv6 its /64 network, all of which one customer can use."""
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return address
    if isinstance(ip, ipaddress.IPv6Address):
        return str(ip.ipv4_mapped or ipaddress.ip_network((int(ip), 64), strict=False))
    return address


def forget_expired() -> None:
    Attempt.objects.filter(expires_at__lt=timezone.now()).delete()


def _key(limit: Limit, subject: str) -> str:
    return hashlib.sha256(ascii((limit.name, subject)).encode()).hexdigest()
