"""Django logs out a session that names an authentication backend which is no longer listed."""

from django.apps.registry import Apps
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone

BACKEND = "movies.services.accounts.passwords.Backend"


def name_the_moved_backend(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    sessions = apps.get_model("sessions", "Session").objects.using(schema_editor.connection.alias)
    store = SessionStore()
    for session in sessions.filter(expire_date__gt=timezone.now()).iterator():
        data = store.decode(session.session_data)
        if BACKEND_SESSION_KEY in data:
            session.session_data = store.encode(data | {BACKEND_SESSION_KEY: BACKEND})
            session.save(update_fields=["session_data"])


class Migration(migrations.Migration):
    dependencies = [
        ("movies", "0006_sent_forms_and_lasting_invitations"),
        ("sessions", "0001_initial"),
    ]

    operations = [migrations.RunPython(name_the_moved_backend, migrations.RunPython.noop)]
