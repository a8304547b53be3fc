"""The calling member: their account, their method and their taste."""

from rest_framework import serializers

import recommender
from movies.api import fields, shapes
from movies.api.access import scope_of
from movies.api.endpoint import Endpoint, Input, operation
from movies.api.lists import Asked
from movies.errors import InvalidInput
from movies.services.accounts import accounts
from movies.services.lists import payloads, profiles
from movies.services.lists.payloads import Data
from movies.services.ratings import raters, tastes
from movies.services.ratings.raters import DEFAULT_METHOD


class Account(serializers.Serializer):
    username = serializers.CharField()
    scope = serializers.CharField(help_text="What this key or session may do.")
    method = serializers.ChoiceField(recommender.METHODS)
    ratings = serializers.IntegerField()


class Preferences(Input):
    method = fields.method()


class DeletionQuery(Input):
    confirm = serializers.CharField(help_text="The account's username.")


class Me(Endpoint):
    @operation("me.read", "My account", answer=Account)
    def get(self) -> Data:
        return self._account()

    @operation("me.update", "Choose my method", body=Preferences, answer=Account)
    def patch(self, body: Asked) -> Data:
        if "method" in body:
            raters.choose_method(self.rater, body["method"])
        return self._account()

    @operation("me.delete", "Delete my account", query=DeletionQuery)
    def delete(self, query: Asked) -> None:
        """For good, with its ratings, lists and keys. The ratings leave the next model."""
        user = self.rater.user
        assert user
        if query["confirm"] != user.username:
            raise InvalidInput("To delete the account, give its username as `confirm`.")
        accounts.delete(user)

    def _account(self) -> Data:
        return {
            "username": str(self.rater),
            "scope": scope_of(self.request),
            "method": self.rater.method or DEFAULT_METHOD,
            "ratings": self.rater.ratings.count(),
        }


class TasteGroup(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    count = serializers.IntegerField()
    average = serializers.FloatField()
    above_crowd = shapes.number_or_null("The mean difference from each film's average.")


class StarCount(serializers.Serializer):
    stars = serializers.FloatField()
    count = serializers.IntegerField()


class Disagreement(serializers.Serializer):
    movie = shapes.Film()
    stars = serializers.FloatField()
    crowd_average = serializers.FloatField()


class TasteProfile(serializers.Serializer):
    overall = TasteGroup(allow_null=True)
    by_stars = StarCount(many=True)
    by_genre = TasteGroup(many=True)
    by_decade = TasteGroup(many=True)
    liked_more = Disagreement(many=True)
    liked_less = Disagreement(many=True)


class MyTaste(Endpoint):
    @operation("me.taste", "My taste beside the crowd's", answer=TasteProfile)
    def get(self) -> Data:
        return payloads.profile(profiles.profile(tastes.of(self.rater)))
