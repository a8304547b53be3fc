"""Types of input that several endpoints take."""

from typing import Annotated

from django.core.files.uploadedfile import UploadedFile
from pydantic import AfterValidator, BeforeValidator, Field, InstanceOf, WithJsonSchema

import recommender
from movies.errors import InvalidInput
from movies.formats.limits import MAX_NAME_LENGTH
from movies.services.base.records import OneOf
from movies.services.list_parameters.filters import MAX_FILMS
from movies.services.list_parameters.values import FilmNames, StarRating
from movies.services.ratings.tastes import MAX_GIVEN_RATINGS
from movies.stars import half_stars


def _film_name(value: object) -> str:
    if type(value) not in FilmNames.json_types:
        raise ValueError(f"Must be {FilmNames.described_as}.")
    return str(value)


def _on_the_scale(stars: float) -> float:
    try:
        return half_stars(stars) / 2
    except InvalidInput as error:
        raise ValueError(error) from None


def _not_too_many(ratings: object) -> object:
    # pydantic would count them only after checking every one.
    if isinstance(ratings, dict) and len(ratings) > MAX_GIVEN_RATINGS:
        raise ValueError(f"Give at most {MAX_GIVEN_RATINGS:,}, not {len(ratings):,}.")
    return ratings


FilmName = Annotated[str, BeforeValidator(_film_name), WithJsonSchema(FilmNames().schema())]
Films = Annotated[list[FilmName], Field(max_length=MAX_FILMS, fail_fast=True)]
Stars = Annotated[
    float,
    AfterValidator(_on_the_scale),
    WithJsonSchema(StarRating().schema()),
]
StarsByFilm = Annotated[
    dict[str, Stars],
    BeforeValidator(_not_too_many),
    Field(description="Stars by film, oldest first."),
]
Method = Annotated[str, OneOf(recommender.METHODS)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
Text = Annotated[str, Field(max_length=300)]
File = Annotated[InstanceOf[UploadedFile], WithJsonSchema({"type": "string", "format": "binary"})]
