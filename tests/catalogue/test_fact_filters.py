"""Filtering by person, series, language, length and age rating, and leaving a collection out."""

import io
import json
from urllib.parse import urlencode

import pytest
from django.core.management import call_command

from movies.errors import InvalidInput
from movies.formats.age_ratings import youngest_age
from movies.services.catalogue import people
from movies.services.sharing import collections
from tests.api.client import Api, ids
from tests.pages.reading import films, text
from tests.support.sample import ALIEN, ALIENS, AMELIE, EMPIRE, MATRIX, STAR_WARS, TOY_STORY
from tests.support.sample_facts import (
    CLOCKWORK,
    KUBRICKS,
    LAST_CRUSADE,
    ODYSSEY,
    STRANGELOVE,
    TIGER,
    person_id,
)


def test_each_filter_keeps_the_same_films_in_every_interface(with_facts, client):
    shelf = collections.create(None, "Shelf")
    collections.add_films(shelf, [ODYSSEY, ALIEN])
    kubrick = ("person", person_id("Stanley Kubrick"))
    for_everyone = {ODYSSEY, TIGER, TOY_STORY}
    for pairs, expected in [
        ([kubrick], KUBRICKS),
        ([("person", "Harrison Ford"), ("person", "george lucas")], {STAR_WARS, EMPIRE}),
        ([("series", "alien")], {ALIEN, ALIENS}),
        ([("language", "zh")], {TIGER}),
        ([("language", "ZH"), ("language", "french")], {TIGER, AMELIE}),
        ([("language", "ko")], set()),
        ([("runtime_to", 95)], {STRANGELOVE, TOY_STORY}),
        ([("runtime_from", 125), ("runtime_to", 140)], {TIGER, CLOCKWORK}),
        ([("age_rating", "g"), ("age_rating", "PG"), ("age_rating", "12A")], {1, STRANGELOVE}),
        ([("suitable_for", 0)], for_everyone),
        ([("suitable_for", 13)], {*for_everyone, STRANGELOVE, LAST_CRUSADE}),
        ([kubrick, ("suitable_for", 99)], {STRANGELOVE, ODYSSEY, CLOCKWORK}),
        ([kubrick, ("without_collection", shelf.pk)], KUBRICKS - {ODYSSEY}),
    ]:
        assert set(ids(Api().get(f"movies/?{urlencode(pairs)}"))) == expected, pairs
        assert set(films(client.get(f"/films/?{urlencode(pairs)}"))) == expected
        body = {name: [value for key, value in pairs if key == name] for name, _ in pairs}
        assert set(ids(Api().post("recommendations/", {"ratings": {MATRIX: 5}} | body))) == expected
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in pairs]
        output = io.StringIO()
        call_command("recommend", f"--ratings={MATRIX}=5", "--json", *flags, stdout=output)
        assert set(ids(json.loads(output.getvalue()))) == expected


def test_a_value_that_means_nothing_is_an_error_that_names_it(with_facts, client):
    for address, cause in [
        ("person=Nobody Atall", "Unknown person 'Nobody Atall'."),
        ("person=999999", "Unknown person '999999'."),
        ("person=Stanly Kubrik", "Did you mean Stanley Kubrick?"),
        ("person=Allen", "Karen Allen"),
        ("series=Heat", "Unknown series 'Heat'."),
        ("language=Elvish", "Unknown language 'Elvish'."),
        ("age_rating=mild", "Unknown age rating 'mild'."),
        ("runtime_from=120&runtime_to=90", "The lengths run backwards: 120 to 90."),
    ]:
        assert cause in Api().get(f"movies/?{address}", status=400)["detail"]
        page = client.get(f"/films/?{address}")
        assert page.status_code == 400 and cause in text(page)


def test_a_person_is_known_in_any_spelling(with_facts):
    for typed in ("JEAN PIERRE JEUNET", " jéan-pierre  jeunet", "Jeunet, Jean-Pierre", "jeunet"):
        assert people.named(typed).name == "Jean-Pierre Jeunet"
    for typed in ("jeun", "Tom", "?", "0"):
        with pytest.raises(InvalidInput, match="Unknown person"):
            people.named(typed)


def test_an_age_rating_tells_an_age_only_where_that_is_sure():
    for age, ratings in {
        0: ["G", "U", "0", "FSK 0", "TV-Y", "gb-u"],
        7: ["TV-Y7", "TV-Y7-FV", "7+", "K-7"],
        8: ["PG", "Rated PG"],
        12: ["12", "12A", "FSK-12", "DE:12", "-12", "M/12", "PG12"],
        13: ["PG-13", "PG13", "US:PG-13"],
        15: ["15", "MA15+", "MA 15+", "R15+"],
        17: ["R", "TV-MA"],
        18: ["NC-17", "NC17", "X", "18", "R18", "18+"],
        None: ["", "Not Rated", "Unrated", "Approved", "A", "III", "Category 3", "99", "R-3D"],
    }.items():
        assert {rating: youngest_age(rating) for rating in ratings} == dict.fromkeys(ratings, age)
