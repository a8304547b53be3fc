"""Watches with no stars and films marked as not interesting, in queries and in builds."""

import numpy as np
import pandas as pd
import pytest

import recommender
from tests.engine.frames import frame_of

pytestmark = pytest.mark.slow

TOY_STORY, STAR_WARS, EMPIRE, JEDI, GODFATHER = 1, 260, 1196, 1210, 858


def ids(picks):
    return [pick.item for pick in picks]


def test_watches_alone_give_a_personal_list(sample_model):
    first = sample_model.recommend({}, watched=[STAR_WARS, JEDI])[0]
    assert first.item == EMPIRE
    reasons = {(part.item, part.label, part.rating) for part in first.strongest(5, rated_above=3)}
    assert reasons == {(STAR_WARS, "watched", None), (JEDI, "watched", None)}


def test_a_glance_counts_less_than_a_play_and_a_play_less_than_five_stars(sample_model):
    def part(ratings, watched):
        [pick] = sample_model.explain(ratings, [EMPIRE], watched=watched)
        return sum(part.value for part in pick.parts if part.item == STAR_WARS)

    none, glance, play = (part({}, {STAR_WARS: strength}) for strength in (0, 0.2, 1))
    assert 0 == none < glance < play < part({STAR_WARS: 5}, [])


def test_not_interested_pushes_similar_films_down_less_than_a_dislike(sample_model):
    member, empire = {TOY_STORY: 5, GODFATHER: 4}, sample_model.positions([EMPIRE])
    plain = sample_model.scores(member)[empire]
    marked = sample_model.scores(member, not_interested=[STAR_WARS])[empire]
    assert sample_model.scores(member | {STAR_WARS: 0.5})[empire] < marked < plain


def test_a_rating_outranks_a_mark_and_not_interested_a_watch(sample_model):
    recommend, both = sample_model.recommend, [STAR_WARS]
    assert recommend({STAR_WARS: 2}, watched=both, not_interested=both) == recommend({STAR_WARS: 2})
    assert recommend({}, watched=both, not_interested=both) == recommend({}, not_interested=both)


def test_marks_do_not_change_predicted_stars(sample_model):
    marked = sample_model.predict({TOY_STORY: 3}, [EMPIRE], watched=[JEDI])
    assert marked == sample_model.predict({TOY_STORY: 3}, [EMPIRE])


@pytest.mark.parametrize("method", ["binary", "centered"])
def test_the_textbook_methods_only_leave_marked_films_out(sample, method):
    model = recommender.train(sample, method)
    first, second, *rest = model.recommend({STAR_WARS: 5})
    marks = {"watched": {first.item: 0}, "not_interested": [second.item]}
    assert model.recommend({STAR_WARS: 5}, 8, **marks) == rest


def test_many_members_at_once(sample_model):
    shared = {"candidates": iter([EMPIRE, JEDI, TOY_STORY]), "exclude": iter([TOY_STORY])}
    lists = sample_model.recommend_many([{JEDI: 5}, {}], 5, watched=[[], [EMPIRE]], **shared)
    assert list(map(ids, lists)) == [[EMPIRE], [JEDI]]


def test_a_build_learns_from_watches_alone(sample):
    model = recommender.train(sample.assign(rating=np.nan))
    assert not model.has_stars
    assert model.info["validation"] > 0.2
    assert EMPIRE in ids(model.recommend({}, 3, watched=[STAR_WARS]))


def test_watches_teach_links_but_not_stars():
    rated = [(user, film, 2 + film) for user in range(8) for film in (1, 2)]
    watched = [(user, film, None) for user in range(8, 20) for film in (2, 3)]
    learned, *textbook = recommender.train_all(frame_of(rated + watched))
    assert learned.info["average"] == 3.5
    assert ids(learned.similar([3], 1)) == [2]
    for model in textbook:
        assert (model.items.tolist(), model.counts.tolist()) == ([1, 2], [8, 8])


def test_a_later_watch_does_not_replace_a_rating():
    rows = [(1, 1, 5, 100), (1, 1, np.nan, 200), (1, 2, 1, 300)]
    model = recommender.train(pd.DataFrame(rows, columns=["user", "item", "rating", "timestamp"]))
    assert (model.info["average"], model.counts.tolist()) == (3, [1, 1])
