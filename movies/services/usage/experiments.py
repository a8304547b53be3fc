"""Starting and stopping experiments, and comparing their two arms.

The units are users, since it is they who were split at random, and one user's lists are much alike.
Each user gives one number, their own plays per list, so someone who reloads all day counts once.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal, NamedTuple

from django.core.validators import slug_re
from django.db import IntegrityError, transaction
from django.db.models import Avg, Count, F, FloatField, Sum
from django.db.models.functions import Cast
from django.utils import timezone

from movies.errors import Conflict, InvalidFields, NotFound
from movies.formats.limits import MAX_NAME_LENGTH
from movies.models import Experiment, Scenario
from movies.services.ratings.raters import check_method
from movies.services.usage import tallies
from movies.services.usage.arms import A, B

CONFIDENCE = 0.95
# With fewer users in an arm, their average is too far from normal for the interval to hold.
MIN_USERS = 30
LEAST_SHARE = 0.01

Verdict = Literal["too_few_users", "no_clear_difference", "a_is_better", "b_is_better"]


@dataclass(frozen=True)
class ArmResult:
    """How an arm's lists are made, and what came of them."""

    scenario: str | None
    method: str | None
    users: int
    lists: int
    views: int
    plays: int
    views_per_list: float
    """The average of each user's own views per list."""
    plays_per_list: float
    """The average of each user's own plays per list."""


@dataclass(frozen=True)
class Difference:
    """Arm B's average less arm A's, with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Results:
    a: ArmResult
    b: ArmResult
    views_per_list: Difference | None
    """Null until each arm has 30 users."""
    plays_per_list: Difference | None
    verdict: Verdict
    """By the interval of `plays_per_list`."""


class Rates(NamedTuple):
    """A summary of the rates of an arm's users."""

    users: int
    mean: float
    mean_square: float

    @property
    def variance_of_mean(self) -> float:
        return max(self.mean_square - self.mean**2, 0) / (self.users - 1)


def start(experiment: Experiment) -> Experiment:
    """Check a new experiment and store it, which starts it. Arm B's scenario defaults to A's."""
    # Having none would silently drop that scenario's conditions, such as a children's filter.
    experiment.b_scenario = experiment.b_scenario or experiment.a_scenario
    check(experiment)
    try:
        with transaction.atomic():
            experiment.save()
    except IntegrityError:
        raise Conflict("Another call has just started such an experiment.") from None
    return experiment


def check(experiment: Experiment) -> None:
    """Raise an error that says why this experiment cannot start, if it cannot."""
    if not slug_re.match(experiment.name) or len(experiment.name) > MAX_NAME_LENGTH:
        problem = f"Use 1 to {MAX_NAME_LENGTH} letters, digits, hyphens and underscores."
        raise InvalidFields({"name": problem})
    if not LEAST_SHARE <= experiment.b_share <= 1 - LEAST_SHARE:
        raise InvalidFields({"b_share": f"It must be from {LEAST_SHARE} to {1 - LEAST_SHARE}."})
    for method in filter(None, (experiment.a_method, experiment.b_method)):
        check_method(method)
    for scenario in filter(None, (experiment.a_scenario, experiment.b_scenario)):
        if not Scenario.objects.filter(name=scenario).exists():
            raise NotFound(f"There is no scenario {scenario[:80]!r}.")
    if Experiment.objects.filter(name=experiment.name).exists():
        raise Conflict(f"There is already an experiment named {experiment.name!r}.")
    running = Experiment.objects.filter(a_scenario=experiment.a_scenario, stopped_at=None).first()
    if running:
        raise Conflict(f"The experiment {running.name!r} splits the same users. Stop it first.")


def get(name: str) -> Experiment:
    experiment = Experiment.objects.filter(name=name).first() if name.isprintable() else None
    if experiment is None:
        raise NotFound(f"There is no experiment named {name[:100]!r}.")
    return experiment


def stop(experiment: Experiment) -> None:
    """Give everyone what they ask for again. Lists that were shown go on earning credit."""
    Experiment.objects.filter(pk=experiment.pk, stopped_at=None).update(stopped_at=timezone.now())
    experiment.refresh_from_db()


def delete(experiment: Experiment) -> None:
    """Delete an experiment with its results."""
    with transaction.atomic():
        # The lock waits for a tally that is adding participants.
        if Experiment.objects.select_for_update().filter(pk=experiment.pk).first():
            experiment.delete()


def results(experiment: Experiment) -> Results:
    tallies.update()
    a, a_views, a_plays = _arm(experiment, A, experiment.a_scenario, experiment.a_method)
    b, b_views, b_plays = _arm(experiment, B, experiment.b_scenario, experiment.b_method)
    plays = difference(a_plays, b_plays)
    return Results(a, b, difference(a_views, b_views), plays, _verdict(plays))


def difference(a: Rates, b: Rates) -> Difference | None:
    """Return B's mean less A's, with a normal interval that lets their variances differ."""
    if min(a.users, b.users) < MIN_USERS:
        return None
    error = math.sqrt(a.variance_of_mean + b.variance_of_mean)
    margin = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * error
    value = b.mean - a.mean
    return Difference(value, value - margin, value + margin)


def _verdict(plays: Difference | None) -> Verdict:
    if plays is None:
        return "too_few_users"
    if plays.low > 0:
        return "b_is_better"
    return "a_is_better" if plays.high < 0 else "no_clear_difference"


def _arm(
    experiment: Experiment, arm: str, scenario: str, method: str
) -> tuple[ArmResult, Rates, Rates]:
    """Return an arm's result, with the summaries of its users' views and plays per list."""
    view_rate, play_rate = (Cast(count, FloatField()) / F("lists") for count in ("views", "plays"))
    sums = experiment.participants.filter(arm=arm, lists__gt=0).aggregate(
        users=Count("pk"),
        all_lists=Sum("lists", default=0),
        all_views=Sum("views", default=0),
        all_plays=Sum("plays", default=0),
        view_mean=Avg(view_rate, default=0.0),
        view_square=Avg(view_rate * view_rate, default=0.0),
        play_mean=Avg(play_rate, default=0.0),
        play_square=Avg(play_rate * play_rate, default=0.0),
    )
    views = Rates(sums["users"], sums["view_mean"], sums["view_square"])
    plays = Rates(sums["users"], sums["play_mean"], sums["play_square"])
    result = ArmResult(
        scenario=scenario or None,
        method=method or None,
        users=sums["users"],
        lists=sums["all_lists"],
        views=sums["all_views"],
        plays=sums["all_plays"],
        views_per_list=views.mean,
        plays_per_list=plays.mean,
    )
    return result, views, plays
