"""Requests for films that a member does not own."""

from typing import Annotated

from typing_extensions import TypedDict

from movies.api.endpoint import Endpoint, operation
from movies.models import FilmRequest
from movies.services.base.records import OneOf
from movies.services.catalogue import films, snapshots
from movies.services.connections import requesting
from movies.services.lists import payloads


class RequestState(TypedDict):
    movie: payloads.Film
    state: Annotated[str, OneOf(FilmRequest.State.values)]
    """`waiting` until the service has taken it. One that has `failed` can be made again."""
    problem: str | None


def _show(request: FilmRequest) -> RequestState:
    film = payloads.film(snapshots.current().catalogue.film(request.movie_id))
    return {"movie": film, "state": request.state, "problem": request.problem or None}


class OneRequest(Endpoint):
    @operation("requests.read", "Whether a film has been requested")
    def get(self, movie: str) -> RequestState:
        return _show(requesting.get(self.rater, films.named(movie).id))

    @operation("requests.make", "Request a film from Seerr or Radarr", status=202)
    def put(self, movie: str) -> RequestState:
        """A film is sent once, however often and by whomever it is requested."""
        return _show(requesting.make(self.rater, films.named(movie).id))
