"""Brings the rows that version 0.1.0 stored into line with the new tables and rules."""

from django.apps.registry import Apps
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations, models
from django.utils import timezone

from movies.models.site import new_token

BACKEND = "movies.services.accounts.passwords.Backend"
FROM_IMDB = dict.fromkeys(["public_score", "public_votes"], "dataset:imdb")


def keep_top_lists(apps: Apps, schema_editor: object) -> None:
    """Carry over the files of top lists that are finished or on their way."""
    for old in apps.get_model("movies", "TopListPart").objects.order_by("pk").iterator(10):
        apps.get_model("movies", "JobPart").objects.create(
            job_id=old.job_id,
            stage="top_lists",
            number=old.number,
            params={
                name: getattr(old, name) for name in ("model_version", "first_rater", "last_rater")
            },
            result={"users": old.users, "bytes": old.size},
            data=old.data,
        )


def tidy_genres(apps: Apps, schema_editor: object) -> None:
    """Make IMAX a tag, and make one genre of names that differ only in letter case."""
    first_named: dict[str, int] = {}
    for genre in apps.get_model("movies", "Genre").objects.order_by("pk"):
        name = genre.name.casefold()
        if name == "imax":
            for film in genre.movies.all():
                film.tags = list(dict.fromkeys([*film.tags, "imax"]))
                film.save(update_fields=["tags"])
        elif name in first_named:
            for film in genre.movies.all():
                film.genres.add(first_named[name])
        else:
            first_named[name] = genre.pk
            continue
        genre.delete()
        sites = apps.get_model("movies", "Site").objects
        sites.update(films_revision=new_token())


def name_the_moved_backend(apps: Apps, schema_editor: object) -> None:
    """Keep people logged in. Django ends a session that names a backend which is not listed."""
    sessions = apps.get_model("sessions", "Session").objects
    store = SessionStore()
    for session in sessions.filter(expire_date__gt=timezone.now()).iterator():
        data = store.decode(session.session_data)
        if BACKEND_SESSION_KEY in data:
            session.session_data = store.encode(data | {BACKEND_SESSION_KEY: BACKEND})
            session.save(update_fields=["session_data"])


def retire_models(apps: Apps, schema_editor: object) -> None:
    """Take out of use the models that were trained on members' ratings one by one."""
    # A tally stays behind, at zero, when its ratings are removed, so this finds past members too.
    if apps.get_model("movies", "Tally").objects.filter(dataset__name="members").exists():
        site = apps.get_model("movies", "Site").objects
        site.update(active_version=None, crowd_revision=new_token())
        apps.get_model("movies", "ModelVersion").objects.update(whole=False)


def remember_corrections(apps: Apps, schema_editor: object) -> None:
    """Keep the corrections that members have already made, for their later imports."""
    rows = (
        apps.get_model("movies", "ImportRow").objects.select_related("batch").defer("batch__upload")
    )
    films = apps.get_model("movies", "Movie").objects
    choices = apps.get_model("movies", "ImportChoice").objects
    for row in rows.filter(models.Q(match_reason="Your choice.") | ~models.Q(rejected=[])):
        chosen = row.movie_id if row.match_reason == "Your choice." else None
        for film in films.filter(pk__in=[*row.rejected, chosen]).values_list("pk", flat=True):
            choices.create(
                rater_id=row.batch.rater_id,
                title=row.title,
                alias=row.alias,
                year=row.year,
                ids=row.ids,
                movie_id=film,
                is_the_film=film == chosen,
            )


def name_the_sources(apps: Apps, schema_editor: object) -> None:
    """Label the lengths and public figures that were stored before facts had sources.

    Only IMDb's list gave public figures. A length is staff's if they ever saved its film.
    """
    movies = apps.get_model("movies", "Movie").objects
    saves = apps.get_model("admin", "LogEntry").objects.filter(content_type__model="movie")
    saved = [int(id) for id in set(saves.values_list("object_id", flat=True)) if id.isdecimal()]
    for movie_id in saved:
        edited = movies.filter(pk=movie_id, fact_sources={}).exclude(runtime=None)
        from_imdb = FROM_IMDB if edited.exclude(public_votes=None).exists() else {}
        edited.update(fact_sources=from_imdb | {"runtime": "staff"})
    unlabelled = movies.filter(fact_sources={})
    unlabelled.exclude(public_votes=None).update(fact_sources=FROM_IMDB | {"runtime": "dataset"})
    unlabelled.exclude(runtime=None).update(fact_sources={"runtime": "dataset"})


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("movies", "0002_new_tables_and_columns"),
        ("sessions", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(keep_top_lists),
        migrations.RunPython(tidy_genres),
        migrations.RunPython(name_the_moved_backend),
        migrations.RunPython(retire_models),
        migrations.RunPython(remember_corrections),
        migrations.RunPython(name_the_sources),
    ]
