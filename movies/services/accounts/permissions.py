"""Who may do what. Pages, the admin and the API all ask here, so they cannot disagree.

Every caller has a scope: visitor, member, service or staff. A log-in has the widest scope of its
account, and a key has the scope that it was made with. An action names the scopes that reach it,
and may also ask for a permission of the account. So a key never does more than its owner may.

Commands ask nothing: whoever can run them can already read the database.
"""

from dataclasses import dataclass
from enum import Enum

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, Permission, User
from django.db.models import Q, QuerySet

from movies.errors import Conflict, Forbidden
from movies.models import ApiKey, Job
from movies.services.datasets import tasks
from movies.services.updates import schedule

Scope = ApiKey.Scope
Person = User | AnonymousUser

VISITOR = "visitor"
_STAFF = (Scope.STAFF,)


@dataclass(frozen=True)
class Rule:
    words: str  # they complete "You may not ..."
    scopes: tuple[str, ...]
    permission: str = ""  # one of Django's, which an admin gives under Users or Groups
    admins_only: bool = False


class Action(Enum):
    """What a caller can ask to do. Templates test these in lower case, as `may.add_films`."""

    BROWSE = Rule("browse the catalogue", (VISITOR, *Scope))
    USE_OWN_DATA = Rule("keep ratings and lists", (Scope.MEMBER, Scope.STAFF))
    USE_SERVICE_API = Rule("use the service API", (Scope.SERVICE, Scope.STAFF))
    READ_METRICS = Rule("read the metrics", (Scope.SERVICE, Scope.STAFF))
    SEND_IN_BULK = Rule("send large or frequent requests", (Scope.SERVICE, Scope.STAFF))

    OPEN_ADMIN = Rule("see the site's administration", _STAFF)
    INVITE = Rule("invite people", _STAFF)
    MANAGE_SERVERS = Rule("connect servers", _STAFF)
    MANAGE_MODELS = Rule("rebuild or switch the model", _STAFF)
    KEEP_SITE_COLLECTIONS = Rule("keep the site's collections", _STAFF)
    SEE_DATASET_USERS = Rule("see the lists of a data set's users", _STAFF)

    ADD_FILMS = Rule("add films", _STAFF, "movies.add_movie")
    CHANGE_FILMS = Rule("change films", _STAFF, "movies.change_movie")
    DELETE_FILMS = Rule("delete films", _STAFF, "movies.delete_movie")
    IMPORT_DATASETS = Rule("import data sets", _STAFF, "movies.add_dataset")
    REMOVE_DATASETS = Rule("remove data sets", _STAFF, "movies.delete_dataset")

    # Whoever can give rights can give them all to themselves.
    GIVE_RIGHTS = Rule("change anyone's rights", _STAFF, admins_only=True)
    EXPORT_MEMBERS_LISTS = Rule("export members' lists", _STAFF, admins_only=True)
    # Whoever answers at a server's address gets the members' tokens, and can log in as them.
    MOVE_SERVERS = Rule("change a server's address", _STAFF, admins_only=True)

    @property
    def scopes(self) -> tuple[str, ...]:
        """Return the scopes that reach this action. An API-only site has no visitors."""
        return tuple(
            scope for scope in self.value.scopes if scope != VISITOR or not settings.API_ONLY
        )


def scope_of(person: Person) -> str:
    """Return the scope of someone who uses the site in a browser."""
    if not person.is_active:
        return VISITOR
    return Scope.STAFF if person.is_staff else Scope.MEMBER


def key_scopes(owner: User) -> list[Scope]:
    """Return the scopes that this account's keys can have. A key of any other does not work."""
    scope = scope_of(owner)
    return [each for each in Scope if scope in (each, Scope.STAFF)]


def allows(person: Person, action: Action, key_scope: str = "") -> bool:
    """Return whether the person may do this, in a browser or else with a key of `key_scope`."""
    rule = action.value
    return (
        (key_scope or scope_of(person)) in action.scopes
        and (not rule.admins_only or person.is_superuser)
        and (not rule.permission or person.has_perm(rule.permission))
    )


def require(person: Person, action: Action, key_scope: str = "") -> None:
    """Raise `Forbidden`, saying what is missing, unless the person may do this."""
    if allows(person, action, key_scope):
        return
    rule = action.value
    if (key_scope or scope_of(person)) not in action.scopes:
        missing = f"a {' or '.join(action.scopes)} {'key' if key_scope else 'account'}"
    elif rule.admins_only:
        missing = "an admin's account"
    else:
        missing = f"the permission “{_permission(action).name}”, which an admin can give"
    raise Forbidden(f"You may not {rule.words}. That takes {missing}.")


def may_manage(person: Person, account: User) -> bool:
    """Return whether the person may change, reset or delete this account, or revoke its keys.

    Whoever sets an account's password or email can log in to it. So the account must have no
    right that the person lacks, even while it is switched off.
    """
    if not isinstance(person, User) or not allows(person, Action.OPEN_ADMIN):
        return False
    return person.is_superuser or (
        not account.is_superuser and _permission_ids(account) <= _permission_ids(person)
    )


def to_cancel(job: Job) -> Action:
    """Return the action that cancelling a job counts as: the one that starts such a job."""
    if job.kind not in (tasks.KIND, schedule.KIND):
        return Action.MANAGE_MODELS
    return Action.REMOVE_DATASETS if "remove" in job.params else Action.IMPORT_DATASETS


def admins() -> QuerySet[User]:
    """Return the accounts that can open the admin and do everything there."""
    return User.objects.filter(is_active=True, is_staff=True, is_superuser=True)


def require_another_admin(account: User) -> None:
    """Raise `Conflict` if the site would have no admin without this account.

    Call it in the transaction that makes the change. The admins' rows stay locked until that
    ends, so two admins cannot remove each other at once.
    """
    if list(admins().select_for_update().order_by("pk")) == [account]:
        raise Conflict(f"{account} is the only admin. Make another admin first.")


def make_staff(account: User) -> None:
    """Make an account staff, with the one permission that a staff key's endpoints ask for."""
    account.is_staff = True
    account.save(update_fields=["is_staff"])
    account.user_permissions.add(_permission(Action.ADD_FILMS))


def _permission(action: Action) -> Permission:
    app_label, codename = action.value.permission.split(".")
    return Permission.objects.get(content_type__app_label=app_label, codename=codename)


def _permission_ids(account: User) -> set[int]:
    held = Permission.objects.filter(Q(user=account) | Q(group__user=account))
    return set(held.values_list("pk", flat=True))
