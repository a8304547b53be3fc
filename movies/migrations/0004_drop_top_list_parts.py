from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("movies", "0003_carry_over_stored_data")]

    operations = [migrations.DeleteModel(name="TopListPart")]
