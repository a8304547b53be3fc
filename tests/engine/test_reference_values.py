"""Published figures: Stanford CS124's for `binary`, LensKit's for `centered`."""

import doctest

import pytest
from pytest import approx

import recommender

NEWCOMER = {"M3": 5, "M4": 2, "M5": 3}


def listed(picks):
    return [(pick.item, round(pick.score, 3)) for pick in picks]


def test_the_worked_examples_cosines(worked_example):
    model = recommender.train(worked_example, "binary")
    table = {
        "M1": {"M2": 0.41, "M3": 0.67, "M4": 0, "M5": 0.67, "M6": 0.82},
        "M2": {"M3": -0.41, "M4": 0.5, "M5": 0.82, "M6": 0.5},
        "M3": {"M4": -0.41, "M5": 0, "M6": 0.41},
        "M4": {"M5": 0, "M6": 0.5},
        "M5": {"M6": 0.41},
    }
    for film, row in table.items():
        found = {pick.item: round(pick.score, 2) for pick in model.similar([film])}
        assert {other: found[other] for other in row} == row


@pytest.mark.parametrize("neighbors", [None, 5, 200])
def test_the_worked_examples_list(worked_example, neighbors):
    model = recommender.train(worked_example, "binary", neighbors)
    picks = model.recommend(NEWCOMER)
    assert listed(picks) == [("M1", 1.333), ("M6", 0.316), ("M2", -0.092)]
    assert model.predict(NEWCOMER, ["M2", "M1"]) == approx([-0.092, 1.333], abs=5e-4)
    terms = [(p.item, p.rating, round(p.weight, 3), p.factor) for p in picks[2].parts]
    assert terms == [("M5", 3, 0.816, 1), ("M4", 2, 0.5, -1), ("M3", 5, -0.408, 1)]


def test_the_courses_superhero_fan(demo):
    ratings = {108795: 5, 91529: 5, 60040: 5, 89745: 5, 72129: 1, 116977: 1}
    model = recommender.train(demo.ratings, "binary")
    assert model.info["neighbors"] is None
    assert listed(model.recommend(ratings, 5)) == [
        (111362, 1.445), (111759, 1.435), (122892, 1.383), (102125, 1.364), (112852, 1.272)
    ]  # fmt: skip


def test_user_320(demo):
    model = recommender.train(demo.ratings, "centered")
    assert model.info["neighbors"] is None
    ratings = demo.ratings_of(320)
    films = [153, 260, 527, 588]
    assert model.predict(ratings, films) == approx([2.622, 4.251, 4.152, 3.657], abs=5e-4)
    assert model.predict(ratings | {527: 0.5}, [527]) == approx([4.152], abs=5e-4)
    assert listed(model.recommend(ratings, 5)) == [
        (4696, 5.539), (4518, 4.992), (4783, 4.990), (2843, 4.971), (6273, 4.942)
    ]  # fmt: skip
    assert listed(model.similar(films, 5)) == [
        (595, 0.758), (364, 0.721), (1210, 0.720), (34, 0.682), (1, 0.592)
    ]  # fmt: skip
    assert len(model.explain_prediction(ratings, [260])[0].parts) == 21


@pytest.mark.parametrize("page", ["methods.md", "students.md"])
def test_the_manuals_examples(pytestconfig, page):
    manual = pytestconfig.rootpath / "docs" / page
    failed, attempted = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert attempted and not failed
