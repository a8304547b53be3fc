"""Housekeeping for the SQLite broker, which never deletes a message that it has delivered."""

import sqlite3
from contextlib import closing

from django.conf import settings


def sweep() -> None:
    if settings.BROKER_FILE and settings.BROKER_FILE.exists():
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=10)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
