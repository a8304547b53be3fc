"""Frames as callers really have them, and clear errors for the rest."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import recommender
from recommender.ratings import prepare
from tests.engine.frames import frame_of, random_frame

FRAME = random_frame(0, users=40, films=30, density=1)
NAMES = {
    "far apart": lambda id: id * 10**15,
    "at the ends of int64": lambda id: 2**63 - 1 - id if id >= 0 else -(2**63) - id,
    "past int64": lambda id: id + 2**63 + 1000,
    "huge": lambda id: id + 10**30,
    "strings": lambda id: f"é {id}",
    "strings with NUL": lambda id: f"a\0{id}",
    "lone surrogates": lambda id: f"\ud800{id}",
    "mixed": lambda id: str(id - 1) if id % 2 else id,
}


def assert_same_scores(frame, name=lambda id: id):
    expected, model = (recommender.train(f, "centered") for f in (FRAME, frame))
    films = expected.items.tolist()
    member = dict(zip(films, [5, 1, 3.5], strict=False))
    found = model.predict({name(id): stars for id, stars in member.items()}, map(name, films))
    assert_allclose(found, expected.predict(member, films), atol=1e-5)
    assert set(model.items.tolist()) == set(map(name, films))
    return model


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
def test_ids_are_any_integers_or_strings(name, tmp_path):
    renamed = {column: list(map(name, FRAME[column].tolist())) for column in ("user", "item")}
    as_objects = {column: pd.Series(ids, FRAME.index, object) for column, ids in renamed.items()}
    assert_same_scores(FRAME.assign(**as_objects), name)
    model = assert_same_scores(FRAME.assign(**renamed), name)
    recommender.save(model, tmp_path / "model")
    assert recommender.load(tmp_path / "model").items.tolist() == model.items.tolist()


@pytest.mark.parametrize("kind", ["int8", "int32", "Int64", "float64", "category", "object"])
def test_any_type_of_column(kind):
    stars = {"Int64": "Float64", "category": "category", "object": "object"}.get(kind, "float32")
    assert_same_scores(FRAME.astype({"user": kind, "item": kind, "rating": stars}))


@pytest.mark.parametrize(
    "names", ["userId movieId rating", "UserID MovieID Rating", "user_id item_id rating"]
)
def test_columns_may_have_a_data_sets_own_names(names):
    assert_same_scores(FRAME.set_axis(names.split(), axis="columns"))


def test_the_frame_is_left_as_it_was(method):
    frame = pd.concat([FRAME, FRAME[:5]]).astype({"rating": "float32"})
    copy = frame.copy(deep=True)
    recommender.train(frame, method, 3)
    pd.testing.assert_frame_equal(frame, copy)


def test_of_repeated_ratings_the_later_row_counts():
    assert_same_scores(pd.concat([FRAME[::3].assign(rating=1.0)] * 2 + [FRAME]))


@pytest.mark.parametrize(
    ("old", "new"),
    [(1, 2), (None, 2), ("2020-01-01", "2020-01-01T10:00Z"), (pd.NaT, pd.Timestamp("2021"))],
)
def test_of_repeated_ratings_the_newest_counts(old, new):
    repeats = FRAME[::3].assign(rating=1.0)
    times = [new] * len(FRAME) + [old] * len(repeats)
    assert_same_scores(pd.concat([FRAME, repeats]).assign(timestamp=times))


def test_times_follow_their_ratings_and_constant_ones_are_none():
    ratings = prepare(FRAME.assign(timestamp=FRAME.user * 1000 + FRAME.item))
    expected = ratings.user_ids[ratings.users] * 1000 + ratings.items[ratings.films]
    assert ratings.times.tolist() == expected.tolist()
    assert prepare(FRAME.assign(timestamp=7)).times is None


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ([(1, 1, 5)], "DataFrame"),
        (FRAME.rename(columns={"item": "isbn"}), "named item.*isbn"),
        (FRAME.rename(columns={"item": "movieId"}).assign(item_id=1), "one column named item"),
        (frame_of([(1, 1, 0.3)]), "from 0.5 to 5, not 0.3"),
        (frame_of([(1, 1, np.nan), (1, 2, 6)]), "not 6"),
        (frame_of([(1, 1, 1e300)]), "not inf"),
        (frame_of([(1, 1, "good")]), "must hold numbers"),
        (FRAME[:1].assign(rating=pd.Series(10**400, FRAME.index, object)), "must hold numbers"),
        (frame_of([(1, 1, 5), (None, 1, 5)]), "user has no value in row 2"),
        (frame_of([(1, "a", 5), (1, None, 5)]), "item has no value in row 2"),
        (frame_of([(1, 1.5, 5)]), "integer or a string, not .*1.5"),
        (frame_of([(1, [1], 5)]), "item must hold integers or strings"),
    ],
)
def test_a_bad_frame_is_refused(frame, cause):
    with pytest.raises(ValueError, match=cause):
        recommender.train(frame, "binary")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "pearson"}, "Unknown method 'pearson'"),
        ({"neighbors": 0}, "neighbors must be"),
        ({"neighbors": 2.5}, "neighbors must be"),
        ({"method": "centered", "neighbors_used": 0}, "neighbors_used must be"),
        ({"method": "learned", "neighbors_used": 5}, "option of binary and centered"),
    ],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        recommender.train(FRAME, **options)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda model: model.recommend({"M1": 0.3}), "not 0.3"),
        (lambda model: model.recommend({"M1": np.nan}), "not nan"),
        (lambda model: model.recommend({"M1": 10**400}), "to numbers"),
        (lambda model: model.recommend([1, 2]), "to numbers"),
        (lambda model: model.recommend({None: 3}), "integer or a string"),
        (lambda model: model.recommend({"M1": 3}, n=-1), "n must be"),
        (lambda model: model.recommend({"M1": 3}, candidates=np.ones(2, bool)), "mask"),
        (lambda model: model.recommend({"M1": 3}, neighbors_used=0), "neighbors_used must be"),
        (lambda model: model.similar(["M1"], min_ratings=-1), "min_ratings must be"),
        (lambda model: model.predict({"M1": 3}, ["M2"], min_ratings=0.5), "min_ratings must be"),
        (lambda model: model.recommend({}, watched="M1"), "list of film ids"),
        (lambda model: model.recommend({}, watched={"M1": 2}), "from 0 to 1, not 2"),
        (lambda model: model.scores({}, at="today"), "Unix time"),
        (lambda model: model.trending(np.nan), "Unix time"),
        (lambda model: model.recommend({}, current=1.5), "current must be"),
        (lambda model: model.recommend_many([{}, {}], watched=[[]]), "each member"),
        (lambda model: model.similar("M1"), "list of film ids"),
        (lambda model: model.predict({"M1": 3}, 7), "list of film ids"),
        (lambda model: model.similar(["M1"], unlike=["M1"]), "both like and unlike"),
    ],
)
def test_a_bad_query_is_refused(method, worked_example, ask, cause):
    with pytest.raises(ValueError, match=cause):
        ask(recommender.train(worked_example, method))
