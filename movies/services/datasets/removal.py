"""Taking data sets out of use, which is instant, and then deleting their rows bit by bit."""

from collections.abc import Callable

from django.db import connection, transaction
from django.db.models import F

from movies.models import Dataset, ExternalId, Rater, Site
from movies.models.site import new_token
from movies.services.base import bulk_writer, sql
from movies.services.catalogue import films
from movies.services.datasets import inventory

# Ids that anyone may add to a film. Any other shows that something else has listed it too.
_COMMON_SOURCES = ("imdb", "tmdb")


def retire(dataset: Dataset) -> int:
    """Take a data set out of use. Returns how many ratings it had."""
    with transaction.atomic():
        count = inventory.ratings_of(dataset)
        Dataset.objects.filter(pk=dataset.pk).update(state=Dataset.State.REMOVING)
        Site.change(rating_changes=F("rating_changes") + count, crowd_revision=new_token())
    return count


def has_leftovers() -> bool:
    return Dataset.objects.exclude(state=Dataset.State.ACTIVE).exists()


def delete_leftovers(progress: Callable[[float], None]) -> None:
    """Delete what is retired or half loaded. Only the running data set job may call this."""
    Dataset.objects.filter(state=Dataset.State.LOADING).update(state=Dataset.State.REMOVING)
    for dataset in Dataset.objects.filter(state=Dataset.State.REMOVING):
        raters = list(dataset.raters.order_by("pk").values_list("pk", flat=True))
        batches = bulk_writer.AdaptiveBatches(100)
        for part in batches.slices(len(raters)):
            with batches.take():
                for batch in sql.batches(raters[part]):
                    Rater.objects.filter(pk__in=batch).delete()
            progress(part.stop / len(raters))
        batches, deleted = bulk_writer.AdaptiveBatches(5000), True
        while deleted:
            with batches.take(), connection.cursor() as cursor:
                cursor.execute(
                    "DELETE FROM movies_tally WHERE id IN"
                    " (SELECT id FROM movies_tally WHERE dataset_id = %s LIMIT %s)",
                    [dataset.pk, batches.size],
                )
                deleted = cursor.rowcount > 0
            progress(1)
        dataset.delete()


def delete_unused_films(source: str, progress: Callable[[float], None]) -> int:
    """Delete the films with ids from this source that nothing else lists, rates or keeps."""
    if any(dataset.details.get("ids") == source for dataset in inventory.in_use()):
        return 0
    others = {source, *_COMMON_SOURCES}
    others -= {dataset.details.get("ids") for dataset in inventory.in_use()}
    listed = ExternalId.objects.filter(source=source).values_list("movie", flat=True).distinct()
    candidates, deleted = sorted(listed), 0
    batches = bulk_writer.AdaptiveBatches(500)
    for part in batches.slices(len(candidates)):
        with batches.take():
            for batch in sql.batches(candidates[part]):
                films.lock(batch)
                unused = set(batch) - films.in_use(batch, except_sources=others)
                films.delete(list(unused))
                deleted += len(unused)
        progress(part.stop / len(candidates))
    return deleted
