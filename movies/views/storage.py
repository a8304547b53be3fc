"""Sessions and messages that stay small, whatever a client does. The settings name both classes."""

from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.messages.storage.base import Message
from django.contrib.messages.storage.fallback import FallbackStorage
from django.contrib.sessions.backends import db
from django.contrib.sessions.base_session import AbstractBaseSession
from django.http import HttpResponseBase
from django.utils import timezone

TRIAL = timedelta(hours=1)
MAX_UNREAD = 10
RECEIPT = "receipt"  # the tag of a message that has an Undo button


class SessionStore(db.SessionStore):
    """A visitor's session lasts an hour, and gets its full life when its cookie first comes back.

    A browser returns the cookie at once, to draw its list again. A script that drops cookies
    starts a session with each call, and those should not be kept for months.
    """

    cookie_came_back = False

    def create_model_instance(self, data: dict[str, object]) -> AbstractBaseSession:
        row = super().create_model_instance(data)
        if not self.cookie_came_back and SESSION_KEY not in data:
            row.expire_date = timezone.now() + TRIAL
        return row

    def load(self) -> dict[str, object]:
        row = self.model.objects.filter(pk=self.session_key, expire_date__gt=timezone.now())
        if (stored := row.first()) is None:
            return super().load()
        self.cookie_came_back, data = True, self.decode(stored.session_data)
        if stored.expire_date <= timezone.now() + TRIAL and SESSION_KEY not in data:
            row.update(expire_date=self.get_expiry_date(expiry=None))
        return data


class MessageStorage(FallbackStorage):
    """Keeps the latest few unread messages, and of the receipts only the last."""

    def update(self, response: HttpResponseBase) -> list[Message] | None:
        if self.added_new and not self.used:
            unread = list(self)  # reading them drops them, so those that stay are added again
            notices = [message for message in unread if message.extra_tags != RECEIPT]
            receipts = [message for message in unread if message.extra_tags == RECEIPT]
            for message in notices[-MAX_UNREAD:] + receipts[-1:]:
                self.add(message.level, message.message, message.extra_tags)
        return super().update(response)
