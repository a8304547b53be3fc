"""Adding, changing and removing servers. Only staff get here."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from movies.errors import Conflict, InvalidInput, NotFound
from movies.formats.entries import clean_title
from movies.formats.limits import MAX_NAME_LENGTH
from movies.models import Movie, Rater, Server
from movies.services.base import web
from movies.services.base.inputs import check_choice, clean_name
from movies.services.connections import kinds, links, tokens
from movies.services.connections.interface import Identity
from movies.services.connections.kinds import KINDS
from movies.services.ratings import raters

MAX_SERVERS = 20
MAX_ADDRESS_LENGTH = 500
# People copy the address from their browser, where it ends in the page that they had open.
_WEB_APP = re.compile(r"/web(/(index\.html)?)?(#.*)?$")


@dataclass(frozen=True)
class ServerSettings:
    """New settings for a server. What is not given stays as it is."""

    name: str | None = None
    url: str = ""
    browser_url: str | None = None
    allows_log_in: bool | None = None
    token: str = field(default="", repr=False)
    everyone_may_request: bool | None = None
    requesters: Sequence[str] | None = None  # members' names
    options: Mapping[str, str] = field(default_factory=dict)


def get(server_id: int) -> Server:
    if server := Server.objects.filter(pk=server_id).first():
        return server
    raise NotFound(f"There is no server with the id {server_id}.")


def media_servers() -> QuerySet[Server]:
    return Server.objects.filter(kind__in=kinds.MEDIA_SERVERS)


def film_count(server: Server) -> int:
    """Return how many films the linked accounts can play between them."""
    return Movie.objects.filter(library_items__links__server=server).distinct().count()


def add(kind: str, url: str, token: str, staff: Rater) -> Server:
    """Save a new server, if it answers as that kind. At first only `staff` may send it requests."""
    if token.strip() and kind not in kinds.REQUEST_SERVICES:
        raise InvalidInput("Only Seerr and Radarr take a key. Members link their own accounts.")
    server = look_up(kind, url, token.strip())
    if server.pk:
        raise Conflict(f"That server is connected already, as {server}.")
    save(server)
    if kind in kinds.REQUEST_SERVICES:
        server.requesters.add(staff)
    return server


def look_up(kind: str, url: str, token: str = "") -> Server:
    """Return the server that answers at this address. It is unsaved if it is a new one.

    A known server comes with its new address or key, which is not saved yet either.
    """
    check_choice("kind of server", kind, KINDS)
    if kind in kinds.REQUEST_SERVICES and not token:
        raise InvalidInput(f"{KINDS[kind].label} needs its API key, from its general settings.")
    usual_url = settings.LETTERBOXD_URL if kind == kinds.LETTERBOXD else ""
    server = Server(kind=kind, url=tidy_address(url.strip() or usual_url))
    identity = _identify(server, token)
    known = Server.objects.filter(kind=kind)
    same_id = known.filter(remote_id=identity.id).exclude(remote_id="")
    if twin := known.filter(url=server.url).first() or same_id.first():
        twin.url, server = server.url, twin
    if kind in kinds.REQUEST_SERVICES:
        server.sealed_token = tokens.seal(token)
    _describe(server, identity)
    return server


def greeting(server: Server) -> str:
    """Return what to say of a server that has just been added."""
    if server.kind == kinds.LETTERBOXD:
        return "Letterboxd is switched on. Members give their names under Connections."
    return f"{server} answers: {KINDS[server.kind].label} {server.version}."


def refresh(server: Server, token: str = "") -> None:
    """Check that a server still answers, and note its version and the choices that it offers."""
    identity = _identify(server, token, kinds.SYNC_SECONDS)
    server.refresh_from_db()  # staff may have chosen other options meanwhile
    _describe(server, identity)
    Server.objects.filter(pk=server.pk).update(
        version=server.version, choices=server.choices, options=server.options
    )


def change(server: Server, wanted: ServerSettings) -> None:
    """Save a server's settings. A new address or key is tried first."""
    kind = KINDS[server.kind]
    if wanted.allows_log_in and not kind.can_log_in:
        raise InvalidInput(f"Accounts on {kind.label} cannot be used to log in here.")
    if (
        wanted.token or wanted.requesters or wanted.everyone_may_request
    ) and not kind.takes_requests:
        raise InvalidInput(f"{kind.label} takes no key and no requests.")
    requesters = [raters.member(name) for name in wanted.requesters or ()]
    server.name = server.name if wanted.name is None else clean_name(wanted.name)
    if wanted.browser_url is not None:
        server.browser_url = tidy_address(wanted.browser_url) if wanted.browser_url.strip() else ""
    if wanted.allows_log_in is not None:
        server.allows_log_in = wanted.allows_log_in
    if wanted.everyone_may_request is not None:
        server.everyone_may_request = wanted.everyone_may_request
    for option, value in wanted.options.items():
        values = server.choices[check_choice("option", option, server.choices)]
        server.options[option] = check_choice(option.replace("_", " "), value, values)
    if wanted.token or is_move(server, wanted.url):
        _reconnect(server, wanted.url or server.url, wanted.token.strip())
    with transaction.atomic():
        save(server)
        if wanted.requesters is not None:
            server.requesters.set(requesters)


def _reconnect(server: Server, url: str, new_token: str) -> None:
    token = new_token or tokens.unseal(server.sealed_token)
    server.url, server.sealed_token = tidy_address(url), tokens.seal(token)
    identity = _identify(server, token)
    if identity.id != server.remote_id:
        raise Conflict("Another server answers at that address. Add it as a new one.")
    _describe(server, identity)


def is_move(server: Server, url: str) -> bool:
    """Say whether this address is a new one, to which the stored tokens would be sent."""
    return bool(url) and tidy_address(url) != server.url


def save(server: Server) -> None:
    if not server.pk and Server.objects.count() >= MAX_SERVERS:
        raise Conflict(f"The limit is {MAX_SERVERS} servers. Remove one first.")
    try:
        with transaction.atomic():
            server.save()
    except IntegrityError:
        raise Conflict("A server at that address is connected already.") from None


def remove(server: Server) -> None:
    """Forget a server and its tokens. Its films stay, and members keep what it brought them."""
    with transaction.atomic():
        for link in server.links.order_by("rater"):
            links.unlink(link)
        server.delete()


def tidy_address(text: str) -> str:
    """Return a server's address as it is stored: with a scheme, and without a final slash."""
    address = _WEB_APP.sub("", text.strip() if "://" in text else f"http://{text.strip()}")
    try:
        parts = urlsplit(address)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or not address.isprintable() or len(address) > MAX_ADDRESS_LENGTH:
        raise InvalidInput("That is not a web address. Write it as http://host:port.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InvalidInput("Give only the server's address, with no password, token or query.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def _identify(server: Server, token: str, seconds: float = kinds.WAITING_SECONDS) -> Identity:
    try:
        with kinds.open_service(server, token, seconds) as service:
            return service.identify()
    except (web.Refused, web.Unreadable) as error:
        if token and links.is_refusal(error):
            raise web.Failure(links.BAD_TOKEN) from None
        raise web.Failure(f"{error} Is that a {KINDS[server.kind].label} server?") from None


def _describe(server: Server, identity: Identity) -> None:
    own_name = clean_title(identity.name)[:MAX_NAME_LENGTH]
    server.name = server.name or own_name or KINDS[server.kind].label
    server.remote_id = clean_title(identity.id)[:MAX_NAME_LENGTH]
    server.version = clean_title(identity.version)[:MAX_NAME_LENGTH]
    server.choices = {option: dict(labels) for option, labels in identity.choices.items()}
    server.options = {
        option: chosen if (chosen := server.options.get(option)) in labels else next(iter(labels))
        for option, labels in identity.choices.items()
    }
    server.problem, server.tried_at, server.worked_at = "", timezone.now(), timezone.now()
