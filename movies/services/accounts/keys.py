"""Making, checking and revoking API keys."""

import hashlib
import secrets
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import DEFAULT_DB_ALIAS

from movies.errors import InvalidInput, NotFound
from movies.models import ApiKey, Rater
from movies.services.accounts import permissions
from movies.services.base import sql
from movies.services.base.inputs import check_choice, clean_name

Scope = ApiKey.Scope
MAX_PER_USER = 100
PREFIX_LENGTH = 9


@dataclass(frozen=True, slots=True)
class KeyGrant:
    """What a valid key allows. A service key acts for no account."""

    key_id: int
    scope: str
    user: User | None


def create(user: User, name: str, scope: str = Scope.MEMBER) -> str:
    """Make a key and return it. This is the only time that it can be read."""
    check_choice("scope", scope, Scope.values)
    if scope not in permissions.key_scopes(user):
        raise InvalidInput(f"{user} is not staff, and only staff can have a {scope} key.")
    if user.api_keys.count() >= MAX_PER_USER:
        raise InvalidInput(f"The limit is {MAX_PER_USER} keys. Revoke one first.")
    key = f"df_{secrets.token_urlsafe(32)}"
    user.api_keys.create(
        name=clean_name(name), scope=scope, prefix=key[:PREFIX_LENGTH], digest=_digest(key)
    )
    return key


def revoke(user: User, key_id: int) -> None:
    if not user.api_keys.filter(pk=key_id).delete()[0]:
        raise NotFound(f"You have no key {key_id}.")


def revoke_personal(user: User) -> None:
    """Revoke the account's member and staff keys, which whoever knew its old password may hold.

    Service keys stay, because they reach no member's data and a running service depends on them.
    """
    user.api_keys.exclude(scope=Scope.SERVICE).delete()


def check(key: str) -> KeyGrant | None:
    """Return what a key allows, or None if it is unknown or its owner has lost the right to it.

    Every API call runs this, so it is one query in plain SQL that also brings the member's rater.
    """
    rows = sql.rows(
        "SELECT k.id, k.scope, u.id, u.username, u.is_staff, r.id, r.dataset_id, r.key, r.method"
        " FROM movies_apikey k JOIN auth_user u ON u.id = k.user_id"
        " LEFT JOIN movies_rater r ON r.user_id = u.id"
        " WHERE k.digest = %s AND u.is_active",
        [_digest(key)],
    )
    if not rows:
        return None
    key_id, scope, user_id, username, is_staff, rater_id, dataset_id, rater_key, method = rows[0]
    user = User.from_db(
        DEFAULT_DB_ALIAS,
        ["id", "username", "is_staff", "is_active"],
        [user_id, username, bool(is_staff), True],
    )
    if scope not in permissions.key_scopes(user):
        return None
    if scope == Scope.SERVICE:
        return KeyGrant(key_id, scope, None)
    if rater_id is not None:
        user.rater = Rater.from_db(
            DEFAULT_DB_ALIAS,
            ["id", "dataset_id", "key", "user_id", "method"],
            [rater_id, dataset_id, rater_key, user_id, method],
        )
    return KeyGrant(key_id, scope, user)


def _digest(key: str) -> str:
    # A key is 256 random bits, so a slow password hash would add nothing but delay.
    return hashlib.sha256(key.encode()).hexdigest()
