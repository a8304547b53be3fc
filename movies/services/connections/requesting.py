"""Members' requests for films, which go to Seerr or Radarr.

A film has at most one `FilmRequest`, whoever asks. Only its server's sync sends it, and no two of
those run at once. A sync first asks whether the service has the film, so that a request whose
answer was lost is not sent again.
"""

from collections.abc import Callable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from movies.errors import Conflict, Forbidden, NotFound, TooMany
from movies.models import FilmRequest, Rater, Server
from movies.services.base import web
from movies.services.base.inputs import as_id
from movies.services.catalogue import films
from movies.services.connections import kinds, playing, servers, syncing, tokens
from movies.services.connections.interface import RequestService
from movies.services.ratings import ratings

State = FilmRequest.State

REQUESTS_A_DAY = 20  # by one member
DAY = timedelta(days=1)
# A service that gave no answer may still be at work on the request for this long.
WAIT_FOR_LOST_ANSWER = timedelta(minutes=10)
CHECKS_PER_SYNC = 50


def server_for(rater: Rater) -> Server | None:
    """Return where this member may send requests. Seerr comes first, as it passes them on."""
    allowed = Q(everyone_may_request=True) | Q(requesters=rater)
    candidates = Server.objects.filter(allowed, kind__in=kinds.REQUEST_SERVICES)
    return min(candidates, key=lambda each: kinds.REQUEST_SERVICES.index(each.kind), default=None)


def of_films(movie_ids: Sequence[int]) -> dict[int, FilmRequest]:
    requests = FilmRequest.objects.filter(movie__in=movie_ids).select_related("server")
    return {request.movie_id: request for request in requests}


def get(rater: Rater, movie_id: int) -> FilmRequest:
    _require_server(rater)
    if request := of_films([movie_id]).get(movie_id):
        return request
    raise NotFound("Nobody has requested this film.")


def with_ids(movie_ids: Sequence[int]) -> set[int]:
    """Return those of the films that can be requested. A title alone could fetch the wrong film."""
    return {id for id, keys in films.outside_ids(movie_ids).items() if {"imdb", "tmdb"} & set(keys)}


def make(rater: Rater, movie_id: int) -> FilmRequest:
    """Request a film, or return the request that anyone has already made for it."""
    server = _require_server(rater)
    if playing.of_films(playing.links_of(rater), [movie_id]):
        raise Conflict("You can play this film already.")
    with transaction.atomic():
        if not ratings.lock([rater.pk], [movie_id]).movie_ids:
            raise NotFound(f"There is no film with the id {movie_id}.")
        if not with_ids([movie_id]):
            raise Conflict("This film has no IMDb or TMDB id, so it cannot be requested.")
        FilmRequest.objects.filter(movie=movie_id, state=State.FAILED).delete()
        request, is_new = FilmRequest.objects.get_or_create(
            movie_id=movie_id, defaults={"server": server, "rater": rater}
        )
        if is_new:
            recent = FilmRequest.objects.filter(rater=rater, made_at__gt=timezone.now() - DAY)
            if recent.count() > REQUESTS_A_DAY:
                raise TooMany(f"You can request {REQUESTS_A_DAY} films a day.", 3600)
            syncing.request(server)
    return request


def sync(server: Server, report: Callable[[float], None]) -> None:
    """Send the requests that are waiting, and see how those checked longest ago are doing."""
    token = tokens.unseal(server.sealed_token)
    servers.refresh(server, token)
    is_open = Q(state__in=[State.REQUESTED, State.DECLINED])
    may_be_gone = Q(state=State.ARRIVED, checked_at__lt=timezone.now() - DAY)
    standing = server.requests.filter(is_open | may_be_gone)
    requests = [
        *server.requests.filter(state=State.WAITING).order_by("made_at"),
        *standing.order_by("checked_at")[:CHECKS_PER_SYNC],
    ]
    errors = []
    with kinds.open_service(server, token, kinds.SYNC_SECONDS) as service:
        assert isinstance(service, RequestService)
        for done, request in enumerate(requests):
            report(done / len(requests))
            _save(request, checked_at=timezone.now())
            try:
                _follow(service, request, server)
            except web.Refused as error:
                errors.append(error)
                is_final = error.http_status < 500 or timezone.now() > request.made_at + DAY
                if request.state == State.WAITING and is_final:
                    _fail(request, f"{server} refused it, with status {error.http_status}.")
    if errors:
        raise errors[0]


def _require_server(rater: Rater) -> Server:
    if server := server_for(rater):
        return server
    raise Forbidden("You may not request films. Staff choose who may.")


def _follow(service: RequestService, request: FilmRequest, server: Server) -> None:
    """Bring one request up to date with the service, and send it if that does not know it."""
    tmdb_id = request.tmdb_id or _tmdb_id(service, request.movie_id)
    if tmdb_id is None:
        _fail(request, f"{server} knows no film with this one's id.")
    elif progress := service.progress(tmdb_id):
        _save(request, state=progress, tmdb_id=tmdb_id)
    elif request.state != State.WAITING:
        _fail(request, f"It has been removed from {server}.")
    elif request.sent_at is None or timezone.now() > request.sent_at + WAIT_FOR_LOST_ANSWER:
        _save(request, sent_at=timezone.now(), tmdb_id=tmdb_id)
        service.request(tmdb_id, server.options)
        _save(request, state=State.REQUESTED)


def _tmdb_id(service: RequestService, movie_id: int) -> int | None:
    keys = films.outside_ids([movie_id])[movie_id]
    # IMDb's id goes first, because MovieLens has some films under another film's TMDB id.
    by_imdb = service.tmdb_id(keys["imdb"]) if "imdb" in keys else None
    tmdb_id = by_imdb or as_id(keys.get("tmdb", ""))
    return tmdb_id if tmdb_id and tmdb_id < 2**31 else None


def _fail(request: FilmRequest, problem: str) -> None:
    _save(request, state=State.FAILED, problem=problem)


def _save(request: FilmRequest, **values: object) -> None:
    FilmRequest.objects.filter(pk=request.pk).update(**values)
