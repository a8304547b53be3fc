"""Adding, changing and removing servers. Only staff get here."""

import re
from urllib.parse import urlsplit

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from movies.errors import Conflict, InvalidInput, NotFound
from movies.formats.entries import clean_title
from movies.models import Movie, Server
from movies.services.base import web
from movies.services.base.inputs import MAX_NAME_LENGTH, check_choice, clean_name
from movies.services.connections import kinds, links
from movies.services.connections.interface import Identity
from movies.services.connections.kinds import KINDS

MAX_SERVERS = 20
MAX_ADDRESS_LENGTH = 500
# People copy the address from their browser, where it ends in the page that they had open.
_WEB_APP = re.compile(r"/web(/(index\.html)?)?(#.*)?$")


def get(server_id: int) -> Server:
    if server := Server.objects.filter(pk=server_id).first():
        return server
    raise NotFound(f"There is no server with the id {server_id}.")


def media_servers() -> QuerySet[Server]:
    return Server.objects.filter(kind__in=kinds.MEDIA_SERVERS)


def film_count(server: Server) -> int:
    """Return how many films the linked accounts can play between them."""
    return Movie.objects.filter(library_items__links__server=server).distinct().count()


def add(kind: str, url: str) -> Server:
    """Save a new server, if it answers as that kind of service."""
    server = look_up(kind, url)
    if server.pk:
        raise Conflict(f"That server is connected already, as {server}.")
    save(server)
    return server


def look_up(kind: str, url: str, token: str = "") -> Server:
    """Return the server that answers at this address. It is unsaved if it is a new one.

    A known server that has moved comes with its new address, which is not saved yet either.
    """
    server = Server(kind=check_choice("kind of server", kind, KINDS), url=tidy_address(url))
    identity = _identify(server, token)
    known = Server.objects.filter(kind=kind)
    twin = known.filter(url=server.url).first() or known.filter(remote_id=identity.id).first()
    if twin:
        twin.url, server = server.url, twin
    _describe(server, identity)
    return server


def change(server: Server, *, name: str, url: str, browser_url: str, allows_log_in: bool) -> None:
    """Save a server's settings. A new address has to be answered by the same server."""
    kind = KINDS[server.kind]
    if allows_log_in and not kind.can_log_in:
        raise InvalidInput(f"Accounts on {kind.label} cannot be used to log in here.")
    server.name, server.allows_log_in = clean_name(name), allows_log_in
    server.browser_url = tidy_address(browser_url) if browser_url.strip() else ""
    if is_move(server, url):
        server.url = tidy_address(url)
        identity = _identify(server)
        if identity.id != server.remote_id:
            raise Conflict("Another server answers at that address. Add it as a new one.")
        _describe(server, identity)
    save(server)


def is_move(server: Server, url: str) -> bool:
    """Say whether this address is a new one, to which the members' tokens would be sent."""
    return tidy_address(url) != server.url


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


def _identify(server: Server, token: str = "") -> Identity:
    try:
        with kinds.open_service(server, token) as service:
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
    server.problem, server.tried_at, server.worked_at = "", timezone.now(), timezone.now()
