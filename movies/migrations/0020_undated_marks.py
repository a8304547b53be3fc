from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("movies", "0019_members_films_and_pending_facts"),
    ]

    operations = [
        migrations.AddField(
            model_name="mark",
            name="is_dated",
            field=models.BooleanField(
                db_default=True,
                default=True,
                help_text="False if its source had no date, so that `marked_at` is only when it came in.",
            ),
        ),
    ]
