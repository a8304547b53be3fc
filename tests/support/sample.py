"""A small slice of the demo data, loaded through the services."""

from datetime import UTC, datetime
from importlib.resources import files

import pandas as pd
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction

from movies.models import ExternalId, Job, ModelVersion, Movie, Rater, Site
from movies.models.site import new_token
from movies.services.builds import rebuilds
from movies.services.catalogue import films
from movies.services.jobs import queue
from movies.services.ratings import raters, ratings
from movies.titles.spelling import parse_title

TOY_STORY, HEAT, SEVEN, STAR_WARS, PULP_FICTION, SHAWSHANK = 1, 6, 47, 260, 296, 318
GODFATHER, ALIENS, EMPIRE, JEDI, ALIEN, MATRIX, AMELIE = 858, 1200, 1196, 1210, 1214, 2571, 4973


def add_films(titles, genres=None):
    """Add films from {id: "Matrix, The (1999)"}."""
    parsed = {id: parse_title(raw) for id, raw in titles.items()}
    Movie.objects.bulk_create(
        Movie(id=id, title=title.name, year=title.year, aliases=list(title.aliases))
        for id, title in parsed.items()
    )
    films.set_genres(genres or {})
    films.changed()


def rebuild():
    """Run a real rebuild here. The test needs `transactional_db`."""
    job = queue.wait(rebuilds.request())
    assert job.state == Job.State.SUCCEEDED, job.error
    return job


def load():
    """The 300 most-rated films, as rated by users 201 to 360, with an active model."""
    demo = files("movies") / "demo"
    rows = pd.read_csv(demo / "ratings.csv.xz")
    top = rows.movieId.value_counts().index[:300]
    rows = rows[rows.movieId.isin(top) & rows.userId.between(201, 360)]
    listed = pd.read_csv(demo / "movies.csv.xz", index_col="movieId").loc[top]
    add_films(listed.title.to_dict(), listed.genres.str.split("|").to_dict())
    ExternalId.objects.bulk_create(
        ExternalId(movie_id=id, source="movielens", key=str(id)) for id in top
    )
    dataset = raters.active_dataset("sample")
    ids = {
        user: Rater.objects.create(dataset=dataset, key=str(user)).pk
        for user in rows.userId.unique()
    }
    ratings.apply(
        [
            ratings.Change(ids[user], film, int(stars * 2), datetime.fromtimestamp(time, UTC))
            for user, film, stars, time in rows.itertuples(index=False)
        ]
    )
    rebuild()


def _models():
    models = apps.get_app_config("movies").get_models(include_auto_created=True)
    return [model for model in models if not model._meta.proxy]


def set_aside():
    """Copy every table, inside the database, to one that emptying the database leaves alone."""
    with connection.cursor() as cursor:
        for table in (model._meta.db_table for model in _models()):
            cursor.execute(f"CREATE TABLE sample_{table} AS SELECT * FROM {table}")


def bring_back():
    """Fill the empty tables from the copies, which is much quicker than `load`."""
    with transaction.atomic(), connection.cursor() as cursor:
        for table in (model._meta.db_table for model in _models()):
            cursor.execute(f"INSERT INTO {table} SELECT * FROM sample_{table}")
        for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
            cursor.execute(statement)
        Site.change(films_revision=new_token(), crowd_revision=new_token())
        ModelVersion.objects.update(films_revision=Site.load().films_revision)
