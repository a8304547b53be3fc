"""Experiments split users stably, find a real effect, and seldom find one that is not there."""

import numpy as np
import pytest
from scipy import stats

from movies.models import Experiment, Participant
from movies.services.usage import arms, experiments
from tests.api.client import items
from tests.api.shop import LOVE, SPACE
from tests.events.steps import event, send

USERS = [f"u{number}" for number in range(400)]


@pytest.fixture
def two_scenarios(stocked):
    for name, genre in (("home", "Sci-Fi"), ("love", "Romance")):
        condition = {"field": "genres", "op": "is", "value": genre}
        stocked.put(f"service/scenarios/{name}/", {"conditions": [condition]})
    return stocked


def start(service, name="trial", **more):
    body = {"name": name, "a": {"scenario": "home"}, "b": {"scenario": "love"}, **more}
    service.post("service/experiments/", body)
    Experiment.objects.filter(name=name).update(salt=name)  # in place of a random one


def lists_of(service, users):
    body = {"users": users, "scenario": "home", "n": 1}
    return service.post("service/recommendations/", body)["users"]


def in_arm_b(service):
    return {each["user"] for each in lists_of(service, USERS) if items(each)[0] in LOVE}


def test_users_keep_their_arm_until_it_stops_and_are_dealt_afresh_for_the_next(two_scenarios):
    start(two_scenarios, b_share=0.25)
    first = in_arm_b(two_scenarios)
    assert 75 < len(first) < 125 and in_arm_b(two_scenarios) == first
    two_scenarios.post("service/experiments/trial/stop/")
    assert not in_arm_b(two_scenarios)
    report = two_scenarios.get("service/experiments/trial/")
    assert (report["b"]["users"], report["b"]["lists"]) == (len(first), 2 * len(first))

    start(two_scenarios, "next", b_share=0.25)
    assert 10 < len(first & in_arm_b(two_scenarios)) < 40
    two_scenarios.delete("service/experiments/next/")
    assert not in_arm_b(two_scenarios)
    assert two_scenarios.get("service/experiments/")["count"] == 1


def test_it_finds_a_planted_effect_with_the_interval_of_a_test_on_users(two_scenarios):
    start(two_scenarios)
    assert two_scenarios.get("service/experiments/trial/")["verdict"] == "too_few_users"
    draw = np.random.default_rng(0)
    outcomes, events = {}, []
    for shown in lists_of(two_scenarios, USERS + USERS[:100] * 3 + USERS[:1] * 100):
        user, item = shown["user"], items(shown)[0]
        plays = draw.random() < (0.4 if item in LOVE else 0.2)
        outcomes.setdefault((item in SPACE, user), []).append(plays)
        events += [event(user, item, list_id=shown["list_id"])] * plays
    send(two_scenarios, *events)

    report = two_scenarios.get("service/experiments/trial/")
    found = report["plays_per_list"]
    assert report["verdict"] == "b_is_better" and found["low"] < 0.2 < found["high"]
    b, a = ([np.mean(each) for key, each in outcomes.items() if key[0] == is_a] for is_a in (0, 1))
    expected = stats.ttest_ind(b, a, equal_var=False).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(expected, abs=0.001)


@pytest.mark.slow
def test_between_equal_arms_it_cries_wolf_about_one_time_in_twenty(db):
    """Users differ greatly in how often they come and play, which fools a test on lists."""
    draw, trials = np.random.default_rng(0), 400
    alarms = alarms_by_lists = 0
    experiment = Experiment.objects.create(name="same")
    for trial in range(trials):
        Experiment.objects.update(salt=str(trial))
        split = arms.split()
        names = [split.arm_of(user).name for user in USERS[:120]]
        lists = draw.lognormal(1.5, 1.2, 120).astype(int) + 1
        plays = draw.binomial(lists, draw.beta(0.6, 2.4, 120))
        Participant.objects.all().delete()
        Participant.objects.bulk_create(
            Participant(experiment=experiment, user=user, arm=arm, lists=shown, plays=played)
            for user, (arm, shown, played) in enumerate(zip(names, lists, plays, strict=True))
        )
        results = experiments.results(experiment)
        alarms += results.verdict != "no_clear_difference"
        table = [[arm.plays, arm.lists - arm.plays] for arm in (results.a, results.b)]
        alarms_by_lists += stats.chi2_contingency(table).pvalue < 0.05
    assert 0.025 <= alarms / trials <= 0.08 and alarms_by_lists / trials > 0.3


def test_another_method_keeps_the_scenario_s_conditions(two_scenarios):
    start(two_scenarios, b={"method": "binary"})
    assert not in_arm_b(two_scenarios)
    arm = two_scenarios.get("service/experiments/trial/")["b"]
    assert (arm["scenario"], arm["method"]) == ("home", "binary") and arm["users"] > 150


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"name": "trial", "b": {}}, 409, "already an experiment named 'trial'"),
        ({"name": "x", "a": {"scenario": "home"}, "b": {}}, 409, "'trial' splits the same users"),
        ({"name": "x", "b": {"scenario": "nope"}}, 404, "no scenario 'nope'"),
        ({"name": "x", "b": {"method": "magic"}}, 400, "b.method"),
        ({"name": "a b", "b": {}}, 400, "name: Use 1 to 100 letters"),
        ({"name": "x", "b": {}, "b_share": 50}, 400, "b_share"),
    ],
)
def test_an_experiment_that_cannot_run_is_refused(two_scenarios, body, status, cause):
    start(two_scenarios)
    assert cause in two_scenarios.post("service/experiments/", body, status=status)["detail"]
