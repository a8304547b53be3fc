"""Takes out of use the models that were trained on members' ratings one by one.

The next rebuild, which `serve` or a worker starts by itself, replaces them and deletes their files.
"""

from django.apps.registry import Apps
from django.db import migrations

from movies.models.site import new_token


def retire_models(apps: Apps, schema_editor: object) -> None:
    # A tally stays behind, at zero, when its ratings are removed, so this finds past members too.
    if apps.get_model("movies", "Tally").objects.filter(dataset__name="members").exists():
        site = apps.get_model("movies", "Site").objects
        site.update(active_version=None, crowd_revision=new_token())
        apps.get_model("movies", "ModelVersion").objects.update(whole=False)


class Migration(migrations.Migration):
    dependencies = [("movies", "0008_members_contributions")]

    operations = [migrations.RunPython(retire_models, migrations.RunPython.noop)]
