import django.db.models.deletion
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps

FROM_IMDB = dict.fromkeys(["public_score", "public_votes"], "dataset:imdb")


def name_the_sources(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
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
        ("movies", "0018_film_requests"),
    ]

    operations = [
        migrations.AddField(
            model_name="site",
            name="members_add_films",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AlterField(
            model_name="movie",
            name="public_score",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="movie",
            name="public_votes",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.CreateModel(
            name="MemberFilm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("added_at", models.DateTimeField(auto_now_add=True)),
                ("from_import", models.BooleanField(default=False)),
                (
                    "movie",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="movies.movie",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="added_films",
                        to="movies.rater",
                    ),
                ),
            ],
            options={
                "verbose_name": "film added by a member",
                "verbose_name_plural": "films added by members",
            },
        ),
        migrations.CreateModel(
            name="PendingFacts",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("origin", models.CharField(max_length=64)),
                (
                    "values",
                    models.JSONField(help_text="Each film's facts by name, by the film's id."),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        help_text="Empty once due.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="movies.dataset",
                    ),
                ),
            ],
        ),
        migrations.RunPython(name_the_sources, migrations.RunPython.noop),
    ]
