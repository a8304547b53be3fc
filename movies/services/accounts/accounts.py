"""Making, entering, recovering and deleting members' accounts."""

import logging
import threading
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from movies.errors import Conflict
from movies.models import Invitation, Rater
from movies.services.accounts import attempts, invitations, keys, permissions
from movies.services.ratings import raters, ratings

logger = logging.getLogger(__name__)

LOOPBACK = {"127.0.0.1", "::1"}


class Backend(ModelBackend):
    """Checks every password, the admin's too: with a limit on guesses, and in any letter case."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        if username is None or password is None:
            return None
        names = list(
            User.objects.filter(username__iexact=username).values_list("username", flat=True)
        )
        name = names[0] if len(names) == 1 else username
        address = address_of(request) if request else ""
        spent = attempts.spend(
            {
                attempts.PASSWORDS_BY_PAIR: f"{address} {name.casefold()}",
                attempts.PASSWORDS_BY_ADDRESS: address,
                attempts.PASSWORDS_BY_ACCOUNT: name.casefold(),
            }
        )
        user = super().authenticate(request, name, password)
        if user:
            spent.delete()
        else:
            # An unknown name is not logged: it may be a password in the wrong box.
            logger.info("Wrong password for %s from %s.", name if names else "nobody", address)
        return user


class NewPasswordEndsKeys:
    """Listed as a validator, since Django tells those of each new password, wherever it is set."""

    def validate(self, password: str, user: User | None = None) -> None:
        """Any password will do."""

    def get_help_text(self) -> str:
        return "A new password revokes the account's personal API keys."

    def password_changed(self, password: str, user: User) -> None:
        # Before a first log-in, only the operator can have made a key.
        if user.last_login:
            keys.revoke_personal(user)


def address_of(request: HttpRequest) -> str:
    return attempts.network_of(request.META.get("REMOTE_ADDR", ""))


def sign_up_is_open(request: HttpRequest) -> bool:
    """By default only while no other machine can reach the site."""
    if settings.SIGN_UP != "local":
        return settings.SIGN_UP == "open"
    # A proxy makes every visitor look local, whether or not the settings own up to it.
    proxied = any(name in request.headers for name in ("X-Forwarded-For", "Forwarded", "X-Real-IP"))
    return (
        not (proxied or settings.PUBLIC_URL or settings.ON_NETWORK)
        and request.META.get("REMOTE_ADDR") in LOOPBACK
    )


def sign_up(user: User, invitation: Invitation | None) -> None:
    """Save a new account, with its rater."""
    try:
        with transaction.atomic():
            if invitation:
                invitations.take_place(invitation)
                user.is_staff = user.is_superuser = invitation.makes_admin
            user.save()
            raters.of_member(user)
    except IntegrityError:
        raise Conflict("Someone has just taken that name. Choose another.") from None
    logger.info("%s signed up%s.", user, " as an admin" if user.is_superuser else "")


def delete(user: User) -> None:
    """Delete an account with all that is its own. Its ratings leave the next model."""
    with transaction.atomic():
        permissions.require_another_admin(user)
        for rater in Rater.objects.filter(user=user):
            ratings.delete_rater(rater)
        User.objects.filter(pk=user.pk).delete()
    logger.info("Deleted account %s.", user.pk)


def reset_path(user: User) -> str:
    """A link's path for choosing a new password. It works once."""
    code = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[code, default_token_generator.make_token(user)])


def mail_reset_links(email: str, address: str) -> None:
    attempts.spend(
        {attempts.MAILS_BY_ADDRESS: address, attempts.MAILS_BY_RECIPIENT: email.casefold()}
    )
    for user in User.objects.filter(email__iexact=email, is_active=True):
        # Never the request's host, which the sender chooses.
        context = {"name": user.username, "link": settings.SITE_URL + reset_path(user)}
        text = render_to_string("accounts/reset_mail.txt", context)
        # In a thread, so that the time taken does not tell who has an account.
        threading.Thread(target=_send, args=[text, user.email], daemon=True).start()


def _send(text: str, recipient: str) -> None:
    try:
        send_mail("Choose a new password for Double Feature", text, None, [recipient])
    except (OSError, ValueError) as error:
        logger.error("Could not send mail: %r. Check RECSITE_EMAIL_URL.", error)
