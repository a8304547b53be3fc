"""Linking a member's own account on a server, and unlinking it."""

import json
from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from movies.errors import Conflict, InvalidInput, NotFound
from movies.formats.entries import clean_title
from movies.formats.limits import MAX_NAME_LENGTH
from movies.models import Link, Rater, Server
from movies.services.base import web
from movies.services.connections import history, kinds, syncing, tokens
from movies.services.connections.interface import CODE_EXPIRED, Account, Grant
from movies.services.imports.applying import Undone
from movies.services.ratings import ratings

CODE_SECONDS = 15 * 60
BAD_TOKEN = "The server does not accept that token."


@dataclass(frozen=True)
class Pending:
    """A link that waits for its code to be entered at the service."""

    code: str
    instructions: str
    ticket: str  # for `collect`; it is encrypted, as it holds the secret that fetches the token


def of(rater: Rater) -> QuerySet[Link]:
    return Link.objects.filter(rater=rater).select_related("server")


def get(rater: Rater, link_id: int) -> Link:
    if link := of(rater).filter(pk=link_id).first():
        return link
    raise NotFound(f"You have no link {link_id}.")


def start(server: Server, rater: Rater | None) -> Pending:
    """Get a code from a media server, for a member or for a visitor who wants to log in."""
    if server.kind not in kinds.MEDIA_SERVERS:
        raise InvalidInput(f"{server} has no accounts to link.")
    with kinds.open_media_server(server) as service:
        challenge = service.challenge()
    ticket = tokens.seal(json.dumps([server.pk, rater and rater.pk, challenge.secret]))
    return Pending(challenge.code, kinds.KINDS[server.kind].where_to_enter_code, ticket)


def collect(ticket: str, rater: Rater | None) -> tuple[Server, Grant | None]:
    """Return a ticket's server and, once its code has been entered, the account that did so."""
    try:
        server_id, rater_id, secret = json.loads(tokens.unseal(ticket, CODE_SECONDS))
    except (tokens.Unsealable, ValueError):
        raise InvalidInput(CODE_EXPIRED) from None
    server = Server.objects.filter(pk=server_id).first()
    if server is None or rater_id != (rater and rater.pk):
        raise InvalidInput(CODE_EXPIRED)
    with kinds.open_media_server(server) as service:
        return server, service.collect(secret, server.remote_id)


def finish(ticket: str, rater: Rater) -> Link | None:
    """Link the account that has entered a ticket's code. Returns None while none has."""
    server, grant = collect(ticket, rater)
    return save(server, rater, grant) if grant else None


def grant_for_token(server: Server, token: str, member_name: str, account_name: str = "") -> Grant:
    """Return the account that a token stands for.

    An administrator's key reaches every account, so there the name decides.
    """
    try:
        with kinds.open_media_server(server, token) as service:
            accounts = service.accounts()
    except web.Refused as error:
        raise (web.Failure(BAD_TOKEN) if is_refusal(error) else error) from None
    wanted = account_name or member_name
    for account in accounts:
        if account.is_tokens_own and not (account_name and account.name):
            return Grant(account, token)
        if account.name.casefold() == wanted.casefold():
            return Grant(account, token)
    names = ", ".join(account.name for account in accounts)
    raise InvalidInput(
        f"That token reaches no account named {wanted!r}. Choose from {names} with --account."
    )


def save(server: Server, rater: Rater, grant: Grant) -> Link:
    """Link an account, or renew its token, and start a sync.

    If the member had linked another account on this server, they keep what that one brought.
    """
    account = grant.account
    try:
        with transaction.atomic():
            ratings.lock([rater.pk], [])
            link = of(rater).filter(server=server).first()
            if link and link.account_id and account.id and link.account_id != account.id:
                unlink(link)
                link = None
            link = link or _new_link(server, rater, account)
            link.account_id = account.id or link.account_id
            link.sealed_token, link.is_proven = tokens.seal(grant.token), account.is_tokens_own
            link.problem, link.listed_at = "", None
            link.save()
            syncing.request(server)
    except IntegrityError:
        raise Conflict(f"Another member has linked the account {account.name}.") from None
    return link


def choose_playlist(link: Link, *, wanted: bool) -> None:
    """Start or stop updating the member's playlist. Stopping leaves it on the server as it is."""
    if link.server.kind not in kinds.MEDIA_SERVERS:
        raise InvalidInput(f"{link.server} has no playlists.")
    link.wants_playlist = wanted
    Link.objects.filter(pk=link.pk).update(wants_playlist=wanted)
    if wanted:
        syncing.request(link.server)


def leave(link: Link, *, take_back: bool) -> Undone | None:
    """Unlink at the member's own request, unless that would lock them out."""
    user = link.rater.user
    if link.server.allows_log_in and link.is_proven and user and not user.has_usable_password():
        raise Conflict(f"You log in with {link.server}. Set a password under Account first.")
    return unlink(link, take_back=take_back)


def unlink(link: Link, *, take_back: bool = False) -> Undone | None:
    """Forget a link and its token. With `take_back`, undo what it brought, and say how much."""
    with transaction.atomic():
        history.close(link.history)
        Link.objects.filter(pk=link.pk).delete()
        return history.take_back(link.history) if take_back else None


def is_refusal(error: Exception) -> bool:
    """Say whether a server has turned a token away."""
    return isinstance(error, web.Refused) and error.http_status in (401, 403)


def _new_link(server: Server, rater: Rater, account: Account) -> Link:
    name = clean_title(account.name or str(rater))[:MAX_NAME_LENGTH]
    link = Link(server=server, rater=rater, account_name=name)
    link.history = history.reopen(rater, str(link))
    return link
