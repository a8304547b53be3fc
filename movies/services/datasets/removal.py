"""Taking a data set out of use, which is instant, and then deleting its rows bit by bit."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import F

from movies.models import Dataset, ExternalId, Rater, Site, Tally
from movies.models.site import new_token
from movies.services.base import bulk_writer, sql
from movies.services.catalogue import films
from movies.services.datasets import fact_writes, inventory
from movies.services.datasets.joining import COMMON_SOURCES


def retire(dataset: Dataset, *, with_films: bool = False) -> int:
    """Take a data set out of use, and return how many ratings it had.

    `with_films` is noted on its row, so that whichever job deletes it also deletes its films.
    """
    with transaction.atomic():
        count = inventory.ratings_of(dataset)
        Dataset.objects.filter(pk=dataset.pk).update(
            state=Dataset.State.REMOVING, details={**dataset.details, "with_films": with_films}
        )
        Site.change(rating_changes=F("rating_changes") + count, crowd_revision=new_token())
    return count


def has_leftovers() -> bool:
    return (
        Dataset.objects.exclude(state=Dataset.State.ACTIVE).exists() or fact_writes.due().exists()
    )


def delete_leftovers(progress: Callable[[float], None]) -> int:
    """Delete the data sets that are retired or half loaded, and return how many films went too.

    Only the running data set job may call this, since it takes any loading set for abandoned.
    """
    Dataset.objects.filter(state=Dataset.State.LOADING).update(state=Dataset.State.REMOVING)
    deleted_films = 0
    for dataset in Dataset.objects.filter(state=Dataset.State.REMOVING):
        _delete_ratings(dataset, lambda done: progress(0.9 * done))
        if dataset.details.get("with_films"):
            source = inventory.id_source(dataset)
            deleted_films += _delete_unused_films(source, lambda done: progress(0.9 + 0.1 * done))
            fact_writes.withdraw(dataset)
        dataset.delete()
    return deleted_films


def _delete_ratings(dataset: Dataset, progress: Callable[[float], None]) -> None:
    raters = list(dataset.raters.order_by("pk").values_list("pk", flat=True))
    batches = bulk_writer.AdaptiveBatches(100)
    for part in batches.slices(len(raters)):
        with batches.take():
            for batch in sql.batches(raters[part]):
                Rater.objects.filter(pk__in=batch).delete()
        progress(part.stop / len(raters))
    batches = bulk_writer.AdaptiveBatches(5000)
    while dataset.tallies.exists():
        with batches.take():
            Tally.objects.filter(pk__in=dataset.tallies.values("pk")[: batches.size]).delete()
        progress(1)


def _delete_unused_films(source: str, progress: Callable[[float], None]) -> int:
    """Delete the films with ids from this source that nothing else lists, rates or keeps."""
    sources_in_use = {dataset.details.get("ids") for dataset in inventory.in_use()}
    if source in sources_in_use:
        return 0
    # Anyone may give a film one of these ids, so one does not show that something else lists it.
    own_sources = {source, *COMMON_SOURCES, "wikidata"} - sources_in_use
    listed = ExternalId.objects.filter(source=source).values_list("movie", flat=True).distinct()
    candidates, deleted = sorted(listed), 0
    batches = bulk_writer.AdaptiveBatches(500)
    for part in batches.slices(len(candidates)):
        with batches.take():
            films.lock(candidates[part])
            used = films.in_use(candidates[part], except_sources=own_sources)
            unused = [movie_id for movie_id in candidates[part] if movie_id not in used]
            films.delete(unused)
            deleted += len(unused)
        progress(part.stop / len(candidates))
    return deleted
