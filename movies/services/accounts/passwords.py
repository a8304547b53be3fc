"""Checking passwords, and links for choosing a new one."""

import logging
import threading

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from movies.errors import Conflict
from movies.services.accounts import accounts, attempts, keys

logger = logging.getLogger(__name__)


class Backend(ModelBackend):
    """Checks every log-in, the admin's too, with a limit on guesses and the name in any case.

    Django stores this class's dotted path in each session. Moving it logs everyone out, unless a
    migration rewrites the sessions.
    """

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: object,
    ) -> User | None:
        if username is None or password is None:
            return None
        namesakes = accounts.named(username)
        # An older site may hold both "Tia" and "tia". Each then has to be typed exactly.
        account = (
            namesakes if len(namesakes) == 1 else namesakes.filter(username=username)
        ).first()
        address = attempts.address_of(request) if request else ""
        guessed_at = _guessed_at(account) if account else username.casefold()
        spent = attempts.spend(
            {
                attempts.PASSWORDS_BY_PAIR: f"{address} {guessed_at}",
                attempts.PASSWORDS_BY_ADDRESS: address,
                attempts.PASSWORDS_BY_ACCOUNT: guessed_at,
            }
        )
        user = super().authenticate(request, account.username if account else username, password)
        if user:
            spent.delete()
        else:
            # An unknown name is not logged: it may be a password in the wrong box.
            logger.info("Wrong password for %s from %s.", account or "nobody", address)
        return user


def _guessed_at(account: User) -> str:
    """Return a name for the account's present password, so that a new one starts a new count."""
    return f"{account} ({account.get_session_auth_hash()[:8]})"


class NewPasswordEndsKeys:
    """Revokes an account's personal keys when it gets a new password.

    It is listed as a validator, because Django tells those of each change, wherever it is made.
    """

    def validate(self, password: str, user: User | None = None) -> None:
        """Accept any password."""

    def get_help_text(self) -> str:
        return "A new password revokes the account's personal API keys."

    def password_changed(self, password: str, user: User) -> None:
        # Before a first log-in, only the operator can have made a key.
        if user.last_login:
            keys.revoke_personal(user)


def reset_path(user: User) -> str:
    """Return the path of a link for choosing a new password. The link works once."""
    if not user.is_active:
        raise Conflict(f"The account {user} is switched off. Tick “Active” on its page first.")
    code = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[code, default_token_generator.make_token(user)])


def mail_reset_links(email: str, address: str) -> None:
    """Mail a link to each account that has this email. `address` is the asker's IP address."""
    attempts.spend(
        {attempts.MAILS_BY_ADDRESS: address, attempts.MAILS_BY_RECIPIENT: email.casefold()}
    )
    for user in User.objects.filter(email__iexact=email, is_active=True):
        # The link never uses the request's host, which the sender chooses.
        context = {"name": user.username, "link": settings.SITE_URL + reset_path(user)}
        text = render_to_string("accounts/reset_mail.txt", context)
        # A thread sends it, so that the time taken does not tell who has an account.
        threading.Thread(target=_send, args=[text, user.email], daemon=True).start()


def _send(text: str, recipient: str) -> None:
    try:
        send_mail("Choose a new password for Double Feature", text, None, [recipient])
    except (OSError, ValueError) as error:
        logger.error("Could not send mail: %r. Check RECSITE_EMAIL_URL.", error)
