from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def remember_corrections(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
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


class Migration(migrations.Migration):
    dependencies = [("movies", "0011_import_choices_and_jobs")]
    operations = [migrations.RunPython(remember_corrections, migrations.RunPython.noop)]
