"""Films that are listed twice: finding them, and making one film of two."""

from typing_extensions import TypedDict

from movies.api import access, fields, paging
from movies.api.endpoint import Endpoint, operation
from movies.api.paging import PAGED, Page
from movies.services.accounts.permissions import Action
from movies.services.base.records import Input
from movies.services.catalogue import films, snapshots
from movies.services.curation import merging, twins
from movies.services.lists import payloads
from movies.services.lists.payloads import Film
from movies.services.lists.queries import Query


class TwinPair(TypedDict):
    film: Film
    """The better known of the two."""
    twin: Film
    reason: str


class TwinPairs(Endpoint):
    needs = Action.OPEN_ADMIN

    @operation("staff.twins", "Films that may be listed twice", takes=PAGED)
    def get(self, query: Query) -> Page[TwinPair]:
        """The surest pairs come first."""
        pairs = [
            TwinPair(film=payloads.film(it.film), twin=payloads.film(it.twin), reason=it.reason)
            for it in twins.likely(snapshots.current())
        ]
        return paging.page_of_list(self.request, query, pairs)


class FilmsToMerge(Input):
    twin: fields.FilmName
    """The film that goes."""
    into: fields.FilmName
    """The film that stays."""

    # One film twice, so that trying the example destroys nothing.
    example = {"twin": 260, "into": 260}


class MergeFilms(Endpoint):
    needs = Action.DELETE_FILMS

    @operation("staff.merge", "Merge a film into its twin")
    def post(self, body: FilmsToMerge) -> Film:
        """Ratings, marks and ids move to the film that stays. This cannot be undone."""
        access.require(self.request, Action.CHANGE_FILMS)
        twin_id, into_id = films.resolve([body.twin, body.into], snapshots.current().catalogue)
        merging.merge(twin_id, into_id)
        return payloads.film(snapshots.current().catalogue.film(into_id))


class DifferentFilms(Input):
    film: fields.FilmName
    twin: fields.FilmName

    example = {"film": 260, "twin": 1196}


class RuleOutTwins(Endpoint):
    needs = Action.CHANGE_FILMS

    @operation("staff.rule_out_twins", "Say that two films are different")
    def post(self, body: DifferentFilms) -> None:
        snapshot = snapshots.current()
        twins.rule_out(snapshot, *films.resolve([body.film, body.twin], snapshot.catalogue))
