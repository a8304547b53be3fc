"""Servers, which staff connect, and each member's own links to them."""

from datetime import datetime
from typing import Annotated, Literal

from django.urls import path
from pydantic import Field
from typing_extensions import TypedDict

from movies.api import access, paging, requesting
from movies.api.endpoint import Endpoint, operation
from movies.api.paging import PAGED, Page
from movies.errors import NotFound
from movies.models import ImportChange, Link, Server
from movies.services.accounts.permissions import Action
from movies.services.base.records import Input, OneOf
from movies.services.catalogue import films, snapshots
from movies.services.connections import diaries, history, links, playing, servers, syncing
from movies.services.connections.kinds import KINDS
from movies.services.lists import payloads
from movies.services.lists.queries import Query

ServerKind = Annotated[str, OneOf(KINDS)]


class ServerName(TypedDict):
    id: int
    kind: ServerKind
    name: str


class SyncStatus(TypedDict):
    syncing: bool
    """A sync is queued or running."""
    problem: str | None
    """What is wrong, if the last try did not work."""
    worked_at: datetime | None


class ServerDetail(ServerName, SyncStatus):
    url: str
    browser_url: str | None
    version: str
    allows_log_in: bool
    films: int
    links: int
    everyone_may_request: bool
    requesters: list[str]
    options: dict[str, str]
    choices: dict[str, dict[str, str]]
    """For each of `options`, the labels of the values that it can have."""


class NewServer(Input):
    kind: ServerKind
    url: str = ""
    """As this site reaches it. Letterboxd needs none."""
    token: str = ""
    """The API key of Seerr or Radarr."""

    example = {"kind": "jellyfin", "url": ""}


class ServerChange(Input):
    name: str = ""
    url: str = ""
    """Only an admin may change it, and the same server has to answer there."""
    browser_url: str = ""
    """What Play opens. An empty text means `url`."""
    allows_log_in: bool = False
    token: str = ""
    everyone_may_request: bool = False
    requesters: list[str] = Field([], max_length=10_000)
    """The names of the members who may request films."""
    options: dict[str, str] = {}

    example = {"allows_log_in": False}


def _name(server: Server) -> ServerName:
    return {"id": server.pk, "kind": server.kind, "name": server.name}


def _status(server: Server, problem: str, worked_at: datetime | None) -> SyncStatus:
    under_way = syncing.is_under_way(server)
    return {"syncing": under_way, "problem": problem or None, "worked_at": worked_at}


def _server(server: Server) -> ServerDetail:
    return {
        **_name(server),
        **_status(server, server.problem, server.worked_at),
        "url": server.url,
        "browser_url": server.browser_url or None,
        "version": server.version,
        "allows_log_in": server.allows_log_in,
        "films": servers.film_count(server),
        "links": server.links.count(),
        "everyone_may_request": server.everyone_may_request,
        "requesters": sorted(map(str, server.requesters.select_related("user"))),
        "options": server.options,
        "choices": server.choices,
    }


class Servers(Endpoint):
    needs = Action.MANAGE_SERVERS

    @operation("servers.list", "The connected servers", takes=PAGED)
    def get(self, query: Query) -> Page[ServerDetail]:
        return paging.page(self.request, query, Server.objects.all(), _server)

    @operation("servers.create", "Add a server", status=201)
    def post(self, body: NewServer) -> ServerDetail:
        """It is added only if it answers. Otherwise the 409 says what is wrong."""
        return _server(servers.add(body.kind, body.url, body.token, self.rater))


class OneServer(Endpoint):
    needs = Action.MANAGE_SERVERS

    @operation("servers.read", "A server and its status")
    def get(self, id: int) -> ServerDetail:
        return _server(servers.get(id))

    @operation("servers.update", "Change a server")
    def patch(self, id: int, body: ServerChange) -> ServerDetail:
        server = servers.get(id)
        if servers.is_move(server, body.url):
            access.require(self.request, Action.MOVE_SERVERS)
        servers.change(server, servers.ServerSettings(**body.model_dump(exclude_unset=True)))
        return _server(server)

    @operation("servers.delete", "Remove a server")
    def delete(self, id: int) -> None:
        """Its films stay, and members keep what it brought them."""
        servers.remove(servers.get(id))


class SyncServer(Endpoint):
    needs = Action.MANAGE_SERVERS

    @operation("servers.sync", "Sync a server now", status=202)
    def post(self, id: int) -> ServerDetail:
        server = servers.get(id)
        syncing.request(server)
        return _server(server)


class LinkDetail(SyncStatus):
    id: int
    server: ServerName
    account: str
    playlist: bool
    playable: int
    """How many films the account can play."""
    plays: int
    ratings: int
    waiting: int
    """Diary entries whose film the catalogue lacks."""


class LinkCode(TypedDict):
    code: str
    instructions: str
    ticket: str
    """Send this to `me/links/` until the code has been entered."""


class Ticket(Input):
    ticket: str = Field(max_length=2000)

    example = {"ticket": ""}


class LinkAttempt(TypedDict):
    link: LinkDetail | None
    """Null until the code has been entered."""


class LinkChange(Input):
    playlist: bool
    """Keep a private "For you" playlist on the server."""

    example = {"playlist": True}


class Unlinking(Input):
    take_back: bool = False
    """Also remove the plays and ratings that it brought, except those changed since."""


class Arrival(TypedDict):
    movie: payloads.Film
    kind: Literal["play", "rating"]
    stars: float | None
    at: datetime | None


class WhereToPlay(TypedDict):
    server: str
    url: str
    """Opens the film in the server's web app."""


def _link(link: Link) -> LinkDetail:
    totals = history.totals(link)
    return {
        **_status(link.server, link.trouble, link.worked_at),
        "id": link.pk,
        "server": _name(link.server),
        "account": link.account_name,
        "playlist": link.wants_playlist,
        "playable": totals.playable,
        "plays": totals.plays,
        "ratings": totals.ratings,
        "waiting": totals.waiting,
    }


def _arrival(change: ImportChange) -> Arrival:
    return {
        "movie": payloads.film(snapshots.current().catalogue.film(change.movie_id or 0)),
        "kind": "rating" if change.kind == history.RATING else "play",
        "stars": change.stars,
        "at": change.at,
    }


class LinkableServers(Endpoint):
    @operation("links.servers", "The servers on which I can link an account", takes=PAGED)
    def get(self, query: Query) -> Page[ServerName]:
        return paging.page(self.request, query, servers.media_servers(), _name)


class Code(Endpoint):
    @operation("links.code", "Get a code to enter at a server")
    def post(self, id: int) -> LinkCode:
        pending = links.start(servers.get(id), self.rater)
        return {
            "code": pending.code,
            "instructions": pending.instructions,
            "ticket": pending.ticket,
        }


class Links(Endpoint):
    @operation("links.list", "My linked accounts", takes=PAGED)
    def get(self, query: Query) -> Page[LinkDetail]:
        return paging.page(self.request, query, links.of(self.rater), _link)

    @operation("links.create", "Link the account that has entered a code")
    def post(self, body: Ticket) -> LinkAttempt:
        link = links.finish(body.ticket, self.rater)
        return {"link": _link(link) if link else None}


class DiaryName(Input):
    name: str = Field(max_length=200)
    """As in letterboxd.com/NAME."""

    example = {"name": ""}


class Diary(Endpoint):
    @operation("links.letterboxd", "Follow my Letterboxd diary")
    def put(self, body: DiaryName) -> LinkDetail:
        return _link(diaries.follow(self.rater, body.name))


class OneLink(Endpoint):
    @operation("links.read", "A link and its status")
    def get(self, id: int) -> LinkDetail:
        return _link(links.get(self.rater, id))

    @operation("links.update", "Start or stop the playlist")
    def patch(self, id: int, body: LinkChange) -> LinkDetail:
        link = links.get(self.rater, id)
        links.choose_playlist(link, wanted=body.playlist)
        return _link(link)

    @operation("links.delete", "Unlink")
    def delete(self, id: int, params: Unlinking) -> None:
        links.leave(links.get(self.rater, id), take_back=params.take_back)


class SyncLink(Endpoint):
    @operation("links.sync", "Sync now", status=202)
    def post(self, id: int) -> LinkDetail:
        link = links.get(self.rater, id)
        syncing.request(link.server)
        return _link(link)


class BroughtIn(Endpoint):
    @operation("links.history", "What a link has brought in", takes=PAGED)
    def get(self, id: int, query: Query) -> Page[Arrival]:
        changes = history.brought_in(links.get(self.rater, id))
        return paging.page(self.request, query, changes, _arrival)


class Play(Endpoint):
    @operation("links.play", "Where I can play a film")
    def get(self, movie: str) -> WhereToPlay:
        movie_id = films.named(movie).id
        showing = playing.of_films(playing.links_of(self.rater), [movie_id]).get(movie_id)
        if showing is None:
            raise NotFound("None of your linked accounts can play this film.")
        return {"server": showing.server, "url": showing.url}


urlpatterns = [
    path("servers/", Servers.as_view()),
    path("servers/<int:id>/", OneServer.as_view()),
    path("servers/<int:id>/sync/", SyncServer.as_view()),
    path("me/servers/", LinkableServers.as_view()),
    path("me/servers/<int:id>/code/", Code.as_view()),
    path("me/links/", Links.as_view()),
    path("me/links/<int:id>/", OneLink.as_view()),
    path("me/links/<int:id>/sync/", SyncLink.as_view()),
    path("me/links/<int:id>/history/", BroughtIn.as_view()),
    path("me/letterboxd/", Diary.as_view()),
    path("me/requests/<str:movie>/", requesting.OneRequest.as_view()),
    path("me/play/<str:movie>/", Play.as_view()),
]
