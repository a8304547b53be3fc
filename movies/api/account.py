"""The calling member: their account, their choices and their taste."""

from pydantic import Field
from typing_extensions import TypedDict

from movies.api import fields
from movies.api.access import scope_of
from movies.api.endpoint import Endpoint, operation
from movies.errors import InvalidInput
from movies.services.accounts import accounts
from movies.services.base.records import Input
from movies.services.lists import payloads, profiles
from movies.services.ratings import counting, raters, tastes


class MyAccount(TypedDict):
    username: str
    scope: str
    """What this key or session may do."""
    method: fields.Method
    current: float
    counts_alone: bool
    ratings: int


class Preferences(Input):
    method: fields.Method | None = None
    current: float | None = Field(None, ge=0, le=1)
    """How much my lists favour what is current, from 0 (not at all) to 1."""
    counts_alone: bool | None = None
    """Count my ratings and watches from the first, not five members at a time. On a small site
    others could then work them out."""

    example = {"method": "learned"}


class Confirmation(Input):
    confirm: str
    """The account's username."""


class Me(Endpoint):
    @operation("me.read", "My account")
    def get(self) -> MyAccount:
        return self._account()

    @operation("me.update", "Change my preferences")
    def patch(self, body: Preferences) -> MyAccount:
        if body.method:
            raters.choose_method(self.rater, body.method)
        if body.current is not None:
            raters.choose_current(self.rater, body.current)
        if body.counts_alone is not None:
            counting.choose(self.rater, counts_alone=body.counts_alone)
        return self._account()

    @operation("me.delete", "Delete my account")
    def delete(self, params: Confirmation) -> None:
        """For good, with its ratings, lists and keys. The ratings leave the next model."""
        user = self.rater.user
        assert user
        if params.confirm != user.username:
            raise InvalidInput("To delete the account, give its username as `confirm`.")
        accounts.delete(user)

    def _account(self) -> MyAccount:
        return {
            "username": str(self.rater),
            "scope": scope_of(self.request),
            "method": self.caller.method,
            "current": self.rater.current,
            "counts_alone": self.rater.counts_alone,
            "ratings": self.rater.ratings.count(),
        }


class StarCount(TypedDict):
    stars: float
    count: int


class Disagreement(TypedDict):
    movie: payloads.Film
    stars: float
    crowd_average: float


class TasteProfile(TypedDict):
    overall: profiles.Group | None
    by_stars: list[StarCount]
    by_genre: list[profiles.Group]
    by_decade: list[profiles.Group]
    directors: list[profiles.FavouritePerson]
    actors: list[profiles.FavouritePerson]
    liked_more: list[Disagreement]
    liked_less: list[Disagreement]


class MyTaste(Endpoint):
    @operation("me.taste", "My taste beside the crowd's")
    def get(self) -> TasteProfile:
        profile = profiles.profile(tastes.of(self.rater))
        return {
            "overall": profile.overall,
            "by_stars": [{"stars": stars, "count": n} for stars, n in profile.by_stars.items()],
            "by_genre": profile.by_genre,
            "by_decade": profile.by_decade,
            "directors": profile.directors,
            "actors": profile.actors,
            "liked_more": list(map(_disagreement, profile.liked_more)),
            "liked_less": list(map(_disagreement, profile.liked_less)),
        }


def _disagreement(difference: profiles.CrowdDifference) -> Disagreement:
    return {
        "movie": payloads.film(difference.film),
        "stars": difference.stars,
        "crowd_average": difference.crowd_average,
    }
