import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import movies.models.site


class Migration(migrations.Migration):
    dependencies = [
        ("movies", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Attribute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=50, unique=True)),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("text", "Text"),
                            ("number", "Number"),
                            ("true or false", "Boolean"),
                            ("list of text", "List"),
                        ],
                        max_length=20,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "key",
                    models.CharField(
                        help_text="The name without case, accents, spaces or punctuation.",
                        max_length=200,
                        unique=True,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "people",
            },
        ),
        migrations.CreateModel(
            name="Scenario",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(unique=True)),
                ("description", models.CharField(blank=True, max_length=200)),
                ("conditions", models.JSONField(blank=True, default=list)),
                ("boosts", models.JSONField(blank=True, default=list)),
                ("pins", models.JSONField(blank=True, default=list)),
                ("promotions", models.JSONField(blank=True, default=list)),
                ("variety", models.JSONField(blank=True, default=list)),
                ("rotation", models.JSONField(blank=True, null=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="SentForm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("page", models.CharField(db_index=True, max_length=64)),
                ("sent_at", models.DateTimeField(auto_now_add=True)),
                ("answered_at", models.DateTimeField(null=True)),
                ("answer", models.BinaryField(help_text="Encrypted.", null=True)),
            ],
        ),
        migrations.CreateModel(
            name="UpdateState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_weekly", models.BooleanField(null=True)),
                ("listed_on", models.DateField(null=True)),
                ("unlisted_from", models.DateField(null=True)),
                ("unlisted_until", models.DateField(null=True)),
                ("has_unannounced_changes", models.BooleanField(default=False)),
                (
                    "pauses",
                    models.JSONField(
                        default=dict,
                        help_text="For each source, the Unix time before which it wants no call.",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="current",
            field=models.FloatField(db_default=1.0, default=1.0),
        ),
        migrations.AddField(
            model_name="import",
            name="overwrite",
            field=models.BooleanField(default=False, help_text="Its ratings replace newer ones."),
        ),
        migrations.AddField(
            model_name="import",
            name="problem",
            field=models.TextField(blank=True, help_text="Why its last job did not succeed."),
        ),
        migrations.AddField(
            model_name="importrow",
            name="leaves_watchlist",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="committed",
            field=models.BooleanField(
                default=False,
                help_text="It has passed the point of no return, and cannot be cancelled.",
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="is_dated",
            field=models.BooleanField(
                db_default=True,
                default=True,
                help_text="False if its source had no date, so that `marked_at` is only when it came in.",
            ),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="erasures",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="fact_changes",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="last_rating_id",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="member_ratings",
            field=models.BigIntegerField(default=0, help_text="Those among them by members."),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="watches",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="movie",
            name="age_rating",
            field=models.CharField(blank=True, db_default="", default="", max_length=20),
        ),
        migrations.AddField(
            model_name="movie",
            name="fact_sources",
            field=models.JSONField(db_default={}, default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="movie",
            name="language",
            field=models.CharField(blank=True, db_default="", default="", max_length=2),
        ),
        migrations.AddField(
            model_name="movie",
            name="plot",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="movie",
            name="plot_url",
            field=models.CharField(blank=True, db_default="", default="", max_length=500),
        ),
        migrations.AddField(
            model_name="movie",
            name="series",
            field=models.CharField(blank=True, db_default="", default="", max_length=200),
        ),
        migrations.AddField(
            model_name="movie",
            name="trailer",
            field=models.CharField(blank=True, db_default="", default="", max_length=20),
        ),
        migrations.AddField(
            model_name="rater",
            name="counts_alone",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="The member lets their ratings and watches count without waiting for others'.",
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="current",
            field=models.FloatField(
                db_default=1.0,
                default=1.0,
                help_text="How much their lists favour what is current, 0 to 1.",
            ),
        ),
        migrations.AddField(
            model_name="site",
            name="erasures",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="site",
            name="fact_changes",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="site",
            name="last_member_erasure",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="site",
            name="members_add_films",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AlterField(
            model_name="import",
            name="state",
            field=models.CharField(
                choices=[
                    ("reading", "Not read yet"),
                    ("question", "Needs an answer"),
                    ("preview", "Not imported yet"),
                    ("applied", "Imported"),
                    ("undone", "Undone"),
                    ("linked", "Still being synced"),
                ],
                default="question",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="importchange",
            name="kind",
            field=models.CharField(
                help_text="A row's kind, 'unlisted' or 'method'.", max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="importrow",
            name="effect",
            field=models.CharField(
                blank=True,
                choices=[
                    ("new", "New"),
                    ("same", "Already there"),
                    ("replaces", "Replaces your rating"),
                    ("kept", "Your rating stays"),
                    ("redated", "Same stars, with a later date"),
                    ("outdated", "You have seen it since"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="invitation",
            name="created_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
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
            name="Contribution",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("rating", "Rating"), ("watch", "Watch")], max_length=10
                    ),
                ),
                ("half_stars", models.SmallIntegerField(null=True)),
                (
                    "at",
                    models.DateTimeField(
                        help_text="When the film was rated or watched.", null=True
                    ),
                ),
                ("group", models.UUIDField(help_text="Empty if it was counted alone.", null=True)),
                (
                    "erased",
                    models.BooleanField(
                        default=False, help_text="A deleted account left this gap."
                    ),
                ),
                ("counted_at", models.DateTimeField()),
                (
                    "movie",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="contributions",
                        to="movies.movie",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contributions",
                        to="movies.rater",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DistinctPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="movies.movie",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="movies.movie",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(max_length=100, unique=True)),
                ("a_scenario", models.CharField(blank=True, max_length=100)),
                ("a_method", models.CharField(blank=True, max_length=20)),
                ("b_scenario", models.CharField(blank=True, max_length=100)),
                ("b_method", models.CharField(blank=True, max_length=20)),
                ("b_share", models.FloatField(default=0.5)),
                (
                    "salt",
                    models.CharField(
                        default=movies.models.site.new_token, editable=False, max_length=32
                    ),
                ),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("stopped_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "ordering": ["-id"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("stopped_at", None)),
                        fields=("a_scenario",),
                        name="one_running_experiment_per_scenario",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ImportChoice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(blank=True, max_length=300)),
                ("alias", models.CharField(blank=True, max_length=300)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                ("ids", models.JSONField(default=dict)),
                ("is_the_film", models.BooleanField()),
                (
                    "movie",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="movies.movie",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="import_choices",
                        to="movies.rater",
                    ),
                ),
            ],
        ),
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
        migrations.CreateModel(
            name="LibraryItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="The server's id for it.", max_length=100)),
                (
                    "poster",
                    models.CharField(
                        blank=True, help_text="The server's name for it.", max_length=200
                    ),
                ),
                (
                    "version",
                    models.CharField(
                        help_text="Changes with the server's description.", max_length=32
                    ),
                ),
                (
                    "movie",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="library_items",
                        to="movies.movie",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ListDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lists", models.BigIntegerField(default=0)),
                ("views", models.BigIntegerField(default=0)),
                ("plays", models.BigIntegerField(default=0)),
                ("day", models.DateField()),
                ("scenario", models.CharField(blank=True, max_length=100)),
                (
                    "films",
                    models.BinaryField(
                        default=bytes, help_text="The ids of those shown, compressed."
                    ),
                ),
            ],
            options={
                "verbose_name": "list usage",
                "verbose_name_plural": "list usage",
                "constraints": [
                    models.UniqueConstraint(fields=("day", "scenario"), name="one_list_day")
                ],
            },
        ),
        migrations.CreateModel(
            name="LiveTrend",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "activity",
                    models.BinaryField(default=b"", help_text="See `services.builds.live_trend`."),
                ),
                (
                    "revision",
                    models.CharField(
                        blank=True, help_text="The activity's SHA-256.", max_length=64
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(help_text="When a worker next brings it up to date."),
                ),
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="live_trend",
                        to="movies.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lookup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "clues",
                    models.TextField(
                        help_text="The ids, or the title and year, that it was sought by."
                    ),
                ),
                ("item", models.CharField(blank=True, db_index=True, max_length=20)),
                ("sitelinks", models.PositiveIntegerField(default=0)),
                (
                    "article",
                    models.CharField(blank=True, help_text="In English Wikipedia.", max_length=300),
                ),
                ("needs_plot", models.BooleanField(db_index=True, default=False)),
                ("due_at", models.DateTimeField()),
                (
                    "movie",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="lookup",
                        to="movies.movie",
                    ),
                ),
            ],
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
            name="MemberTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("half_stars", models.SmallIntegerField()),
                ("count", models.IntegerField()),
                (
                    "movie",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="member_tallies",
                        to="movies.movie",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="member_tallies",
                        to="movies.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MergedFilm",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=500)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                (
                    "movie",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="merged_films",
                        to="movies.movie",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attributes", models.JSONField(default=dict)),
                ("available_from", models.DateTimeField(null=True)),
                ("available_until", models.DateTimeField(null=True)),
                (
                    "movie",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="offer",
                        to="movies.movie",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lists", models.BigIntegerField(default=0)),
                ("views", models.BigIntegerField(default=0)),
                ("plays", models.BigIntegerField(default=0)),
                ("user", models.BigIntegerField(help_text="A digest of the user's id.")),
                ("arm", models.CharField(max_length=1)),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="movies.experiment",
                    ),
                ),
            ],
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
        migrations.CreateModel(
            name="Credit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("directors", "Director"),
                            ("writers", "Writer"),
                            ("cast", "Cast"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "place",
                    models.PositiveSmallIntegerField(help_text="The order of billing, from 0."),
                ),
                (
                    "movie",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="credits",
                        to="movies.movie",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="credits",
                        to="movies.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Server",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "problem",
                    models.TextField(blank=True, help_text="Empty if the last try worked."),
                ),
                (
                    "tried_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="last tried"),
                ),
                (
                    "worked_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="last worked"),
                ),
                (
                    "kind",
                    models.CharField(
                        help_text="A key of `connections.kinds.KINDS`.", max_length=20
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("url", models.CharField(max_length=500, verbose_name="address")),
                (
                    "browser_url",
                    models.CharField(
                        blank=True, max_length=500, verbose_name="address for browsers"
                    ),
                ),
                (
                    "remote_id",
                    models.CharField(blank=True, help_text="The server's own id.", max_length=100),
                ),
                ("version", models.CharField(blank=True, max_length=100)),
                (
                    "sealed_token",
                    models.TextField(blank=True, help_text="For a service with one key for all."),
                ),
                (
                    "allows_log_in",
                    models.BooleanField(default=False, verbose_name="its accounts may log in here"),
                ),
                ("everyone_may_request", models.BooleanField(default=False)),
                (
                    "choices",
                    models.JSONField(default=dict, help_text="Each option's labels, by value."),
                ),
                (
                    "options",
                    models.JSONField(default=dict, help_text="The value chosen for each option."),
                ),
                (
                    "requesters",
                    models.ManyToManyField(blank=True, related_name="+", to="movies.rater"),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "problem",
                    models.TextField(blank=True, help_text="Empty if the last try worked."),
                ),
                (
                    "tried_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="last tried"),
                ),
                (
                    "worked_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="last worked"),
                ),
                (
                    "account_id",
                    models.CharField(blank=True, help_text="Empty if not known.", max_length=100),
                ),
                ("account_name", models.CharField(max_length=100)),
                ("sealed_token", models.TextField(blank=True)),
                (
                    "is_proven",
                    models.BooleanField(
                        default=False,
                        help_text="The account itself agreed to the link, so it can log in here.",
                    ),
                ),
                (
                    "playable_revision",
                    models.CharField(default=movies.models.site.new_token, max_length=32),
                ),
                (
                    "rights",
                    models.CharField(
                        blank=True, help_text="Changes with what it may see.", max_length=32
                    ),
                ),
                (
                    "listed_at",
                    models.DateTimeField(
                        help_text="When its whole library was last read.", null=True
                    ),
                ),
                (
                    "short_since",
                    models.DateTimeField(help_text="Since when many films are missing.", null=True),
                ),
                ("wants_playlist", models.BooleanField(default=False)),
                ("playlist_id", models.CharField(blank=True, max_length=100)),
                (
                    "history",
                    models.OneToOneField(
                        help_text="What the account has brought in.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="link",
                        to="movies.import",
                    ),
                ),
                ("playable", models.ManyToManyField(related_name="links", to="movies.libraryitem")),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="movies.rater",
                    ),
                ),
                (
                    "server",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="movies.server",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="libraryitem",
            name="server",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="movies.server",
            ),
        ),
        migrations.CreateModel(
            name="FilmRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tmdb_id", models.PositiveIntegerField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Request queued"),
                            ("requested", "Requested"),
                            ("arrived", "Arrived"),
                            ("declined", "Request declined"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("problem", models.TextField(blank=True, help_text="Why it failed.")),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                ("sent_at", models.DateTimeField(null=True)),
                ("checked_at", models.DateTimeField(null=True)),
                (
                    "movie",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="request",
                        to="movies.movie",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="movies.rater",
                    ),
                ),
                (
                    "server",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="requests",
                        to="movies.server",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ShownList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("list_id", models.UUIDField(unique=True)),
                (
                    "user",
                    models.BigIntegerField(
                        help_text="A digest of the user's id, if it had one.", null=True
                    ),
                ),
                ("scenario", models.CharField(blank=True, max_length=100)),
                ("arm", models.CharField(blank=True, max_length=1)),
                ("shown_at", models.DateTimeField()),
                ("films", models.BinaryField(help_text="Their ids, as 64-bit integers.")),
                ("tallied", models.BooleanField(default=False)),
                (
                    "experiment",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="movies.experiment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ListEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "film",
                    models.BigIntegerField(
                        help_text="Its id, which only tells the list's events apart."
                    ),
                ),
                (
                    "type",
                    models.CharField(choices=[("view", "View"), ("play", "Play")], max_length=4),
                ),
                ("received_at", models.DateTimeField()),
                ("tallied", models.BooleanField(db_default=False, default=False)),
                (
                    "list",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="events",
                        to="movies.shownlist",
                        to_field="list_id",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Viewing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "percent",
                    models.SmallIntegerField(
                        help_text="How far the furthest play got. Empty if there were only views.",
                        null=True,
                    ),
                ),
                (
                    "at",
                    models.DateTimeField(
                        help_text="The latest play, or else view. Empty if the source had no date.",
                        null=True,
                    ),
                ),
                (
                    "counted_at",
                    models.DateTimeField(
                        help_text="When the site learned that the film was watched. Empty until it is.",
                        null=True,
                    ),
                ),
                (
                    "movie",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="viewings",
                        to="movies.movie",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="viewings",
                        to="movies.rater",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="contribution",
            index=models.Index(fields=["rater", "movie"], name="contributions_by_rater"),
        ),
        migrations.AddConstraint(
            model_name="distinctpair",
            constraint=models.UniqueConstraint(fields=("first", "second"), name="one_pair"),
        ),
        migrations.AddConstraint(
            model_name="jobpart",
            constraint=models.UniqueConstraint(
                fields=("job", "stage", "number"), name="one_job_part"
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                fields=("user", "experiment"), name="one_participant"
            ),
        ),
        migrations.AddConstraint(
            model_name="credit",
            constraint=models.UniqueConstraint(
                fields=("movie", "role", "person"), name="one_credit"
            ),
        ),
        migrations.AddConstraint(
            model_name="server",
            constraint=models.UniqueConstraint(fields=("kind", "url"), name="one_server_per_url"),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                fields=("rater", "server"), name="one_link_per_server"
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                condition=models.Q(("account_id", ""), _negated=True),
                fields=("server", "account_id"),
                name="one_member_per_account",
            ),
        ),
        migrations.AddConstraint(
            model_name="libraryitem",
            constraint=models.UniqueConstraint(fields=("server", "key"), name="one_library_item"),
        ),
        migrations.AddIndex(
            model_name="shownlist",
            index=models.Index(fields=["user", "id"], name="shown_lists_by_user"),
        ),
        migrations.AddIndex(
            model_name="shownlist",
            index=models.Index(
                condition=models.Q(("tallied", False)), fields=["id"], name="untallied_lists"
            ),
        ),
        migrations.AddIndex(
            model_name="listevent",
            index=models.Index(
                condition=models.Q(("tallied", False)), fields=["id"], name="untallied_events"
            ),
        ),
        migrations.AddConstraint(
            model_name="listevent",
            constraint=models.UniqueConstraint(
                fields=("list", "film", "type"), name="one_event_per_list_item"
            ),
        ),
        migrations.AddIndex(
            model_name="viewing",
            index=models.Index(
                condition=models.Q(("counted_at__isnull", False)),
                fields=["counted_at"],
                name="new_watches",
            ),
        ),
        migrations.AddConstraint(
            model_name="viewing",
            constraint=models.UniqueConstraint(fields=("rater", "movie"), name="one_viewing"),
        ),
    ]
