"""Scenarios, and the lists that are new with them: personal similar items, trending and rows."""

import random
from collections import Counter

import numpy as np
import pytest
from django.core.cache import cache

from movies.models import Experiment, Scenario, ShownList
from movies.services.catalogue.arrays import Catalogue
from movies.services.service_api import arranging
from movies.services.service_api.fields import Column, Type
from movies.services.usage import shown
from tests.api import shop
from tests.api.client import items
from tests.api.shop import LOVE, SPACE, address, when

ROMANCE = [when("genres", "is", "Romance")]


@pytest.fixture
def rated(transactional_db, service):
    """What u0, who likes space, has rated."""
    cache.clear()
    shown.buffer.take_all()
    return {row["item"] for row in shop.open_for_business(service) if row["user"] == "u0"}


def under(service, rules, user="u0", n=100, **options):
    service.put("service/scenarios/test/", rules)
    return service.get(address("recommendations", user=user, n=n, scenario="test", **options))


def scores(answer):
    return {each["item"]: each["score"] for each in answer["results"]}


def test_a_scenario_is_stored_replaced_and_deleted(service):
    shop.stock(service, users=2)
    service.put("service/scenarios/kids/", {"pins": [{"item": LOVE[0], "place": 1}]})
    stored = service.put("service/scenarios/kids/", {"conditions": ROMANCE})
    assert (stored["rules"]["conditions"], stored["rules"]["pins"]) == (ROMANCE, [])
    assert service.put("service/scenarios/kids/", stored["rules"]) == stored
    assert service.get("service/scenarios/")["results"] == [stored]
    experiment = Experiment.objects.create(name="trial", b_scenario="kids")
    assert "'trial'" in service.delete("service/scenarios/kids/", status=409)["detail"]
    experiment.delete()
    service.delete("service/scenarios/kids/")
    service.get("service/recommendations/?user=u0&scenario=kids", status=404)
    service.put("service/scenarios/a b/", {}, status=400)


def test_a_faulty_scenario_is_refused_with_the_place_of_its_fault(service):
    shop.stock(service, users=2)
    promotion = {"items": LOVE[:1], "share": 0.6}
    for rules, place in [
        ({"conditions": [when("nope", "is", 1)]}, "conditions.0"),
        ({"boosts": [{"conditions": ROMANCE, "factor": 0}]}, "boosts.0.factor"),
        ({"boosts": [{"conditions": [], "factor": 2}]}, "boosts.0.conditions"),
        ({"pins": [{"item": "nope", "place": 1}]}, "pins.0.item"),
        ({"pins": [{"item": item, "place": 1} for item in LOVE[:2]]}, "pins"),
        ({"pins": [{"item": LOVE[0], "place": place} for place in (1, 2)]}, "pins"),
        ({"promotions": [{"share": 0.5}]}, "promotions.0"),
        ({"promotions": [promotion, promotion]}, "promotions"),
        ({"variety": [{"field": "nope", "most": 1}]}, "variety.0.field"),
        ({"variety": [{"field": "year", "most": 10}]}, "variety.0"),
        ({"rotation": {"factor": 2}}, "rotation.factor"),
    ]:
        assert list(service.put("service/scenarios/x/", rules, status=400)["fields"]) == [place]
    assert not Scenario.objects.exists()


def test_a_scenario_whose_attribute_has_vanished_lists_nothing(service):
    service.post("service/items/", {"items": [{"id": "a", "attributes": {"adult": False}}]})
    rules = {"conditions": [when("adult", "is_not", True)], "pins": [{"item": "a", "place": 1}]}
    assert items(under(service, rules)) == ["a"]
    for value in (None, 0):
        service.post("service/items/", {"items": [{"id": "a", "attributes": {"adult": value}}]})
        assert items(service.get("service/recommendations/?user=u0&scenario=test")) == []
        assert "'adult'" in service.get("service/scenarios/test/")["problems"]["conditions.0"]


def test_a_boost_raises_scores_of_either_sign_and_the_parts_add_up(service, rated):
    dislikes = [{"user": "u0", "item": LOVE[0], "stars": 0.5}]
    service.post("service/ratings/", {"ratings": dislikes})
    service.put("service/scenarios/up/", {"boosts": [{"conditions": ROMANCE, "factor": 4}]})
    signs = set()
    for user in ("u0", "u1", "stranger"):
        plain = shop.every_list(service, user)
        for kind, answer in shop.every_list(service, user, scenario="up", parts=True).items():
            before, after = scores(plain[kind]), scores(answer)
            assert before.keys() == after.keys(), kind
            assert list(after.values()) == pytest.approx(sorted(after.values(), reverse=True))
            for pick in answer["results"]:
                old, parts = before[pick["item"]], pick["parts"]
                factor = 1 if pick["item"] in SPACE else 4 if old > 0 else 0.25
                assert pick["score"] == pytest.approx(old * factor), (user, kind)
                assert sum(part["value"] for part in parts) == pytest.approx(pick["score"])
                labels = [part["label"] for part in parts]
                assert ('boost: genres is "Romance"' in labels) == (factor != 1)
                signs.add(factor)
    assert signs == {1, 4, 0.25}


def test_pins_and_promotions_launch_a_new_title_within_the_conditions(service, rated):
    new = [{"id": "new", "genres": ["Western"], "year": 2027}, {"id": "undescribed"}]
    service.post("service/items/", {"items": new})
    rules = {
        "conditions": [when("year", "gte", 1900)],
        "pins": [
            {"item": "undescribed", "place": 1},
            {"item": LOVE[5], "place": 2},
            {"item": min(rated), "place": 3},
            {"item": LOVE[6], "place": 900},
        ],
        "promotions": [{"items": ["new", "undescribed"], "share": 0.125}],
    }
    for method in ("learned", "binary", "centered"):
        results = under(service, rules, method=method)["results"]
        placed = {place: each["item"] for place, each in enumerate(results, 1) if "placed" in each}
        assert placed == {2: LOVE[5], 4: "new", len(results): LOVE[6]}, method
    assert LOVE[5] not in items(under(service, rules, exclude=LOVE[5]))


def test_a_new_title_gets_into_lists_by_its_facts(service, rated):
    by_scott = [{"id": item, "directors": ["Ridley Scott"]} for item in sorted(rated)[:3]]
    service.post("service/items/", {"items": by_scott})
    shop.sample.rebuild()
    new = [{"id": "his", "directors": ["Ridley Scott"]}, {"id": "hers", "directors": ["A Other"]}]
    service.post("service/items/", {"items": new})
    listed = scores(service.get("service/recommendations/?user=u0&n=100"))
    assert listed["his"] > listed["hers"]


def test_pages_are_slices_of_one_list_even_while_it_rotates(service, rated):
    rules = {
        "boosts": [{"conditions": ROMANCE, "factor": 0.5}],
        "pins": [{"item": LOVE[3], "place": 5}],
        "promotions": [{"items": LOVE[:2], "share": 0.3}],
        "variety": [{"field": "year", "most": 2, "within": 3}],
        "rotation": {"after": 1, "factor": 0.01},
    }
    for _ in range(3):
        pages = [under(service, rules, n=4, offset=offset) for offset in range(0, 18, 4)]
        listed = [item for page in pages for item in items(page)]
        assert sorted(listed) == sorted({*SPACE, *LOVE} - rated) and listed[4] == LOVE[3]
        assert [page["has_more"] for page in pages] == [True] * 4 + [False]


def test_rotation_lowers_only_what_this_user_ignored_often(service, rated):
    rules = {"rotation": {"after": 2, "factor": 0.01}}
    tops = [items(under(service, rules, n=2)) for _ in range(3)]
    assert tops[0] == tops[1] and not set(tops[1]) & set(tops[2])
    for user, lowered in [("u0", set(tops[0])), ("u2", set())]:
        results = under(service, rules, user, parts=True)["results"]
        parts = [(each["item"], part) for each in results for part in each["parts"]]
        assert {item for item, part in parts if part["label"] == "rotation"} == lowered


def places(kind, listed):
    return sum(place for place, item in enumerate(listed) if item in kind)


def test_similar_items_lean_to_the_user_and_leave_out_what_they_rated(service, rated):
    basket = {"like": [SPACE[0], LOVE[0]], "n": 100}
    anyones = scores(service.post("service/similar/", basket))
    for user, kind in [("u0", SPACE), ("u1", LOVE)]:
        answer = service.post("service/similar/", {**basket, "user": user})
        for_anyone = [item for item in anyones if item in scores(answer)]
        assert items(answer)[0] in kind
        assert places(kind, items(answer)) < places(kind, for_anyone)
        assert all(
            anyones[item] <= score <= 2 * anyones[item] for item, score in scores(answer).items()
        )
    assert not rated & set(items(service.post("service/similar/", {**basket, "user": "u0"})))
    both = {"like": SPACE[:1], "unlike": SPACE[:1], "user": "u0"}
    assert "both" in service.post("service/similar/", both, status=400)["detail"]


def test_a_session_alone_gives_a_personal_list(service, rated):
    answer = service.get(address("recommendations", session=[*LOVE[:2], "unknown"], n=5))
    assert (answer["user"], answer["basis"]) == (None, "personal")
    assert set(items(answer)) < set(LOVE[2:])
    assert "user" in service.get("service/recommendations/", status=400)["fields"]


def test_rows_share_no_item_and_each_is_logged_once(service, rated):
    service.put("service/scenarios/love/", {"conditions": ROMANCE})
    rows = [
        {"name": "Yours", "n": 3},
        {"name": "More", "kind": "similar", "like": [min(rated)], "n": 2},
        {"name": "Love", "scenario": "love", "n": 4},
        {"name": "Now", "kind": "trending", "n": 100},
    ]
    service.post("service/rows/", {"rows": [*rows, {"scenario": "typo"}]}, status=404)
    answer = service.post("service/rows/", {"user": "u0", "rows": rows, "exclude": [LOVE[0]]})
    listed = [items(row) for row in answer["rows"]]
    assert [len(row) for row in listed] == [3, 2, 4, 8] and set(listed[2]) < set(LOVE)
    assert {item for row in listed for item in row} == {*SPACE, *LOVE[1:]} - rated
    shown.write_waiting()
    assert {each.list_id.hex: each.scenario for each in ShownList.objects.all()} == {
        row["list_id"]: row.get("scenario", "") for row in answer["rows"]
    }


def test_every_list_follows_a_running_experiment(service, rated):
    service.put("service/scenarios/love/", {"conditions": ROMANCE})
    Experiment.objects.create(name="trial", b_scenario="love", salt="fixed")
    arms = Counter()
    for user in (f"u{number}" for number in range(8)):
        answers = shop.every_list(service, user).values()
        (scenario,) = {answer.get("scenario") for answer in answers}
        assert {set(items(answer)) <= set(LOVE) for answer in answers} == {scenario == "love"}
        arms[scenario] += 1
    assert arms.keys() == {None, "love"}


def plainly_arranged(order, pins, promotions, values_of, most, within):
    """Fill each place by looking through every item that is left."""
    listed, pins = [], dict(pins)
    left = [item for item in order if item not in pins.values()]

    def fits(item):
        recent = Counter(value for each in listed[1 - within :] for value in values_of[each])
        return all(recent[value] < most for value in values_of[item])

    while left or pins:
        place, pool = len(listed) + 1, left
        if place in pins or not left:
            listed.append(pins.pop(place if place in pins else min(pins)))
            continue
        for share, promoted in reversed(promotions):
            if sum(promoted[listed]) < int(share * place + 0.5):
                pool = [item for item in left if promoted[item]] or pool
        listed.append(next(filter(fits, pool), pool[0]))
        left.remove(listed[-1])
    return listed


@pytest.mark.parametrize("seed", range(10))
def test_arranging_agrees_with_a_plain_version(seed, monkeypatch):
    monkeypatch.setattr(arranging, "FIRST_SORTED", 2)
    draw, size = random.Random(seed), 60
    everything = np.arange(size)
    catalogue = Catalogue("", everything, [], everything, [], everything, {})
    values_of = {item: draw.sample("abcde", draw.randrange(3)) for item in range(size)}
    points = np.array([draw.randrange(-5, 20) for _ in range(size)], float)
    pins = dict(zip(draw.sample(range(1, 80), 4), draw.sample(range(size), 4), strict=True))
    promotions = [(share, np.array([draw.random() < 0.2 for _ in points])) for share in (0.25, 0.5)]
    most, within = draw.randint(1, 3), draw.randint(4, 9)

    def arranged(count):
        variety = arranging.Variety(Column(Type.LIST, catalogue, values_of), most, within)
        places = arranging.arrange(everything, points, count, pins, promotions, [variety])
        return [place.position for place in places]

    order = sorted(range(size), key=lambda item: -points[item])
    assert arranged(100) == plainly_arranged(order, pins, promotions, values_of, most, within)
    # Past the arranged places, the list goes on by score.
    monkeypatch.setattr(arranging, "ARRANGED_PLACES", 20)
    pins = {place: item for place, item in pins.items() if place <= 20}
    whole = arranged(100)
    assert sorted(whole) == list(range(size))
    assert all(arranged(count) == whole[:count] for count in (1, 7, 20, 21, 40))
