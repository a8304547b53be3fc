"""Following members' Letterboxd diaries."""

import re
from collections.abc import Callable

from django.db import transaction

from movies.errors import Conflict, InvalidInput
from movies.models import Link, Rater, Server
from movies.services.connections import history, kinds, links, syncing
from movies.services.connections.interface import Account, Grant
from movies.services.connections.letterboxd import Letterboxd

_NAME = re.compile(r"(?:(?:https?://)?(?:www\.)?letterboxd\.com/|@)?(\w{1,50})(?:/\S*)?", re.ASCII)


def server() -> Server | None:
    """Return Letterboxd, if staff have switched it on."""
    return Server.objects.filter(kind=kinds.LETTERBOXD).first()


def follow(rater: Rater, typed: str) -> Link:
    """Link a member to the diary with this name or address, if there is one."""
    letterboxd = server()
    if letterboxd is None:
        raise Conflict("Staff have not switched Letterboxd on for this site.")
    match = _NAME.fullmatch(typed.strip().lower())
    if match is None:
        raise InvalidInput("Give the name in your profile's address, as in letterboxd.com/NAME.")
    name = match[1]
    with Letterboxd(letterboxd.url, seconds=kinds.WAITING_SECONDS) as service:
        service.diary(name)
    with transaction.atomic():
        for earlier in links.of(rater).filter(server=letterboxd).exclude(account_name=name):
            links.unlink(earlier)
        # The account has no id here, because nothing shows whose a public diary is.
        return links.save(letterboxd, rater, Grant(Account("", name, is_tokens_own=False), ""))


def sync(server: Server, report: Callable[[float], None]) -> None:
    def read_diary(link: Link) -> str:
        history.bring_in_entries(link, service.diary(link.account_name))
        return ""

    with Letterboxd(server.url, seconds=kinds.SYNC_SECONDS) as service:
        syncing.each_link(server, read_diary, report)
