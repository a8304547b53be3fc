"""The entry point behind `manage.py` and `double-feature`."""

import os
import sys

# These must work without a database, or manage its schema themselves.
LEAVE_DATABASE_ALONE = {
    "check",
    "help",
    "makemigrations",
    "migrate",
    "restore",
    "showmigrations",
    "version",
}
# These have nothing to do without a site. Where there is none, the data folder is the wrong one.
NEED_A_SITE = {
    "backup",
    "dumpdata",
    "evaluate",
    "export_ratings",
    "import_ratings",
    "merge_films",
    "predict",
    "rebuild",
    "recommend",
    "similar",
    "sync",
    "top_lists",
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recsite.settings")
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import Error as DatabaseError

    from recsite import checks, schema  # noqa: F401 - importing the checks registers them

    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    wants_help = command.startswith("-") or {"-h", "--help"} & set(sys.argv)
    try:
        if command in NEED_A_SITE and not wants_help and (place := schema.place_without_site()):
            sys.exit(
                f"There is no site in {place}. Point RECSITE_DATA_DIR or DATABASE_URL at yours,"
                " or start one with `serve`."
            )
        django.setup()
        if command not in LEAVE_DATABASE_ALONE and not wants_help:
            schema.migrate_if_needed()
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Bad setting: {error}")
    except DatabaseError as error:
        sys.exit(f"Database error: {' '.join(str(error).split())}")
    except KeyboardInterrupt:
        sys.exit(130)
