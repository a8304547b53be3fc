"""Making and deleting members' accounts."""

import logging

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from movies.errors import Conflict, InvalidInput, NotFound
from movies.models import Dataset, Invitation, Rater
from movies.services.accounts import invitations, permissions
from movies.services.builds import rebuilds
from movies.services.ratings import counting, raters, ratings

logger = logging.getLogger(__name__)

LOOPBACK = {"127.0.0.1", "::1"}


def named(name: str) -> QuerySet[User]:
    """Return the accounts that have this name in any letter case."""
    # Compared here, because SQLite knows the case of ASCII letters only.
    folded, everyone = name.casefold(), User.objects.values_list("pk", "username")
    return User.objects.filter(pk__in=[pk for pk, other in everyone if other.casefold() == folded])


def require_free_name(name: str, account: User) -> None:
    """Raise `Conflict` if an account other than this one has the name in any letter case.

    Call it in the transaction that saves the account. Others who want a name wait until that ends.
    """
    with transaction.atomic():
        members = raters.active_dataset(Dataset.MEMBERS)
        Dataset.objects.select_for_update(no_key=True).get(pk=members.pk)
        if namesake := named(name).exclude(pk=account.pk).first():
            raise Conflict(f"A member named {namesake} already exists.")


def sign_up_is_open(request: HttpRequest) -> bool:
    """Return whether sign-up needs no invitation: by default, while only this machine gets in."""
    if settings.SIGN_UP != "local":
        return settings.SIGN_UP == "open"
    # A proxy makes every visitor look local, even if the settings do not mention it.
    proxied = any(name in request.headers for name in ("X-Forwarded-For", "Forwarded", "X-Real-IP"))
    return (
        not (proxied or settings.PUBLIC_URL or settings.ON_NETWORK)
        and request.META.get("REMOTE_ADDR") in LOOPBACK
    )


def sign_up(user: User, invitation: Invitation | None, *, counts_alone: bool = False) -> None:
    """Save a new account, with its rater."""
    try:
        with transaction.atomic():
            require_free_name(user.username, user)
            if invitation:
                invitations.take_place(invitation)
                user.is_staff = user.is_superuser = invitation.makes_admin
            user.save()
            counting.choose(raters.of_member(user), counts_alone=counts_alone)
    except IntegrityError:
        raise Conflict("Someone has just taken that name. Choose another.") from None
    logger.info("%s signed up%s.", user, " as an admin" if user.is_superuser else "")


def delete(user: User) -> None:
    """Delete an account with all that is its own, and rebuild the model without it."""
    with transaction.atomic():
        permissions.require_another_admin(user)
        for rater in Rater.objects.filter(user=user):
            ratings.delete_rater(rater)
        User.objects.filter(pk=user.pk).delete()
        rebuilds.request_after_deletion()
    logger.info("Deleted account %s.", user.pk)


def check_new_name(username: str) -> None:
    """Raise `InvalidInput` unless a command can make an account with this name."""
    try:
        User(username=username).clean_fields(exclude=["password"])
    except ValidationError as error:
        raise InvalidInput(f"{username[:80]!r} cannot be a name. {error.messages[0]}") from None
    if namesake := named(User.normalize_username(username)).first():
        raise InvalidInput(f"There is already a member named {namesake.username!r}.")


def key_owner(username: str, *, create: bool = False, staff: bool = False) -> User:
    """Return the account that is to own a key. A new one has no password, and is `staff` or not."""
    if username.isprintable() and (account := User.objects.filter(username=username).first()):
        if not account.is_active:
            raise InvalidInput(f"The account {username!r} is switched off.")
        return account
    check_new_name(username)
    if not create:
        raise NotFound(f"There is no member {username!r}. Add --create to make the account.")
    return User.objects.create_user(username, is_staff=staff)
