"""Kinds of input that several endpoints take."""

from typing import Any

from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty

import recommender
from movies.services.catalogue.arrays import LARGEST_ID
from movies.services.ratings.tastes import MAX_GIVEN_RATINGS
from movies.stars import half_stars

MAX_NAMES = 100_000
MAX_TEXT = 300


class Many(serializers.ListField):
    """A list of limited length. In an address it is written a=1,2 or a=1&a=2."""

    separator: str | None = ","

    def get_value(self, dictionary: Any) -> Any:
        if not isinstance(dictionary, QueryDict):
            return super().get_value(dictionary)
        values = dictionary.getlist(self.field_name or "")
        if self.separator:
            values = [part.strip() for value in values for part in value.split(self.separator)]
        return [value for value in values if value] or empty

    def run_child_validation(self, data: Any) -> Any:
        _check_length(data, self.max_length)
        return super().run_child_validation(data)


@extend_schema_field({"oneOf": [{"type": "integer"}, {"type": "string"}], "example": 260})
class FilmName(serializers.Field):
    def to_internal_value(self, data: Any) -> int | str:
        if type(data) not in (int, str):
            raise serializers.ValidationError("Name a film by its id, or as source:key.")
        return data


@extend_schema_field({"type": "number", "minimum": 0.5, "maximum": 5, "multipleOf": 0.5})
class Stars(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, str) and isinstance(self.parent, GivenRatings):
            raise serializers.ValidationError("Must be a number.")
        return half_stars(data) / 2


def film_names(help_text: str, most: int = MAX_NAMES, *, required: bool = False) -> Many:
    return Many(
        child=FilmName(),
        max_length=most,
        required=required,
        min_length=1 if required else None,
        help_text=help_text,
    )


class GivenRatings(serializers.DictField):
    def run_child_validation(self, data: Any) -> Any:
        _check_length(data, MAX_GIVEN_RATINGS)
        return super().run_child_validation(data)


def _check_length(data: Any, most: int | None) -> None:
    # The library would do this only after checking every element.
    if most and len(data) > most:
        raise serializers.ValidationError(f"Give at most {most:,}, not {len(data):,}.")


def given_ratings() -> GivenRatings:
    return GivenRatings(child=Stars(), help_text="Stars by film, oldest first.")


def method() -> serializers.ChoiceField:
    return serializers.ChoiceField(
        recommender.METHODS,
        required=False,
        help_text="By default the member's choice, or else learned.",
        error_messages={
            "invalid_choice": f'Unknown method "{{input}}". Choose from '
            f"{', '.join(recommender.METHODS)}."
        },
    )


def row_id(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text=help_text
    )


def switch(help_text: str) -> serializers.BooleanField:
    return serializers.BooleanField(required=False, help_text=help_text)


def text(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=MAX_TEXT, help_text=help_text
    )
