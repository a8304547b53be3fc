"""Make IMAX a tag, and make one genre of names that differ only in letter case."""

import secrets

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Model


def tidy_genres(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    database = editor.connection.alias
    first_named: dict[str, Model] = {}
    for genre in apps.get_model("movies", "Genre").objects.using(database).order_by("pk"):
        name = genre.name.casefold()
        if name == "imax":
            for film in genre.movies.all():
                film.tags = list(dict.fromkeys([*film.tags, "imax"]))
                film.save(update_fields=["tags"])
        elif name in first_named:
            first_named[name].movies.add(*genre.movies.all())
        else:
            first_named[name] = genre
            continue
        genre.delete()
        sites = apps.get_model("movies", "Site").objects.using(database)
        sites.update(films_revision=secrets.token_urlsafe(16))


class Migration(migrations.Migration):
    dependencies = [("movies", "0004_parts_are_not_committed")]

    operations = [migrations.RunPython(tidy_genres, migrations.RunPython.noop)]
