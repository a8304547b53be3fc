"""Finding the rater behind a login, a name or a data set's id."""

from django.contrib.auth.models import User

import recommender
from movies.errors import InvalidInput, NotFound
from movies.models import Dataset, Rater
from movies.services.base.inputs import check_choice

DEFAULT_METHOD = "learned"


def active_dataset(name: str) -> Dataset:
    """Return the data set of this name, and start an empty one if there is none."""
    return Dataset.objects.get_or_create(name=name, state=Dataset.State.ACTIVE)[0]


def of_member(user: User) -> Rater:
    """Return an account's rater, and make it if there is none yet."""
    try:
        return user.rater
    except Rater.DoesNotExist:
        defaults = {"dataset": active_dataset(Dataset.MEMBERS), "key": str(user.pk)}
        user.rater = Rater.objects.get_or_create(user=user, defaults=defaults)[0]
        return user.rater


def member(name: str) -> Rater:
    """Return the member of this name, and never a data set's or a service's user."""
    user = User.objects.filter(username=name).first() if name.isprintable() else None
    if user is None:
        raise NotFound(f"There is no member {name[:80]!r}.")
    return of_member(user)


def find(name: str) -> Rater:
    """Return the rater named by a member's name, a data set's user id, or `DATASET:ID`.

    The word `dataset` stands for any data set, and `member:NAME` always means a member.
    """
    prefix, _, rest = name.partition(":")
    others = Rater.objects.non_members().select_related("dataset")
    matches = []
    if name.isprintable():
        matches = list(others.filter(key=name))
        if prefix == "dataset":
            matches += others.filter(key=rest)
        elif rest:
            matches += others.filter(key=rest, dataset__name=prefix)
        username = name.removeprefix("member:")
        matches += map(of_member, User.objects.filter(username=username))
    if not matches:
        raise NotFound(f"There is no member or data set user {name[:80]!r}.")
    if len(matches) > 1:
        choices = [f"member:{rater}" if rater.user_id else str(rater) for rater in matches]
        raise InvalidInput(f"The user {name!r} is ambiguous. Write {' or '.join(choices)}.")
    return matches[0]


def check_method(method: str) -> str:
    return check_choice("method", method, recommender.METHODS)


def method_of(rater: Rater) -> str:
    """Return the method that a member has chosen for their lists, or else the default."""
    return rater.method or DEFAULT_METHOD


def choose_method(rater: Rater, method: str) -> None:
    rater.method = check_method(method)
    rater.save(update_fields=["method"])


def choose_current(rater: Rater, current: float) -> None:
    """Store how much a member's lists favour what is current, from 0 to 1."""
    rater.current = current
    rater.save(update_fields=["current"])
