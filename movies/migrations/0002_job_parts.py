import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models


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


class Migration(migrations.Migration):
    dependencies = [
        ("movies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="JobPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stage", models.CharField(max_length=20)),
                ("number", models.PositiveIntegerField()),
                ("params", models.JSONField(default=dict)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease_until", models.DateTimeField(null=True)),
                ("result", models.JSONField(default=dict)),
                ("data", models.BinaryField(help_text="Empty until the part is made.", null=True)),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="movies.job",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="jobpart",
            constraint=models.UniqueConstraint(
                fields=("job", "stage", "number"), name="one_job_part"
            ),
        ),
        migrations.RunPython(keep_top_lists),
        migrations.DeleteModel(
            name="TopListPart",
        ),
    ]
