"""Remembers the forms that have been sent, so that one sent twice is acted on once.

A form is known by its fingerprint, which `views.sent_forms` works out. Its answer may hold a new
key or a log-in cookie, so it is stored encrypted, with the fingerprint as the key. Only a hash of
the fingerprint is stored, so nobody can read the answer without sending the same form.
"""

import hashlib
import time
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from cryptography.fernet import Fernet, InvalidToken
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from movies.errors import Conflict
from movies.models import SentForm

REPEAT_ANSWER_FOR = timedelta(minutes=5)
REMEMBER_FOR = timedelta(days=30)
WAIT_FOR = timedelta(minutes=1)
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Submission:
    page: str  # the same for all forms of one drawing of one page
    fingerprint: bytes  # 32 bytes that cannot be guessed, from the page and all that was sent

    def claim(self) -> bool:
        """Return True if this request is to act on the form, or False if another has.

        While another is still at it, this waits. If that one fails, this one takes its place.
        """
        while True:
            earlier = self._row.only("sent_at", "answered_at").first()
            if earlier is None:
                if self._insert():
                    return True
            elif earlier.answered_at:
                return False
            elif timezone.now() - earlier.sent_at > WAIT_FOR:
                raise Conflict(
                    "This form was already sent, and has had no answer yet. "
                    "Look whether it went through before you fill it in again."
                )
            time.sleep(POLL_SECONDS)

    def finish(self, answer: bytes) -> None:
        """Record that the form has been acted on, with the answer that a repeat should get."""
        self._row.update(answer=self._cipher.encrypt(answer), answered_at=timezone.now())
        # Join, leave and join again from one page are three forms, and not a repeat.
        from_this_page = SentForm.objects.filter(page=self.page, answered_at__isnull=False)
        from_this_page.exclude(digest=self._digest).delete()

    def release(self) -> None:
        """Forget a form that was refused, so that it can be tried again."""
        self._row.delete()

    def answer(self) -> bytes | None:
        """Return the answer that the form got, or None if that is too long ago to repeat."""
        encrypted = self._row.values_list("answer", flat=True).first() or b""
        try:
            return self._cipher.decrypt(bytes(encrypted), int(REPEAT_ANSWER_FOR.total_seconds()))
        except InvalidToken:
            return None

    def _insert(self) -> bool:
        try:
            with transaction.atomic():
                SentForm.objects.create(digest=self._digest, page=self.page)
        except IntegrityError:
            return False
        return True

    @property
    def _row(self) -> QuerySet[SentForm]:
        return SentForm.objects.filter(digest=self._digest)

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(self.fingerprint).hexdigest()

    @cached_property
    def _cipher(self) -> Fernet:
        return Fernet(urlsafe_b64encode(self.fingerprint))


def forget_old() -> None:
    """Delete the answers that are no longer repeated, and later the forms themselves."""
    now = timezone.now()
    SentForm.objects.filter(sent_at__lt=now - REMEMBER_FOR).delete()
    with_answers = SentForm.objects.filter(answer__isnull=False)
    with_answers.filter(answered_at__lt=now - REPEAT_ANSWER_FOR).update(answer=None)
