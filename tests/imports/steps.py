"""What members do, through the services."""

from movies.services.imports import applying, uploads
from movies.services.ratings import tastes
from movies.services.sharing import collections


def bring(rater, data, name="ratings.csv", overwrite=False, **answers):
    batch = uploads.start(rater, data, name, answers)
    applying.apply(batch, overwrite=overwrite)
    return batch


def stars(rater):
    return dict(tastes.of(rater).ratings)


def account(rater):
    """All that an export has to carry."""
    rater.refresh_from_db()
    return {
        "ratings": list(
            rater.ratings.order_by("id").values_list("movie", "half_stars", "rated_at")
        ),
        "marks": set(rater.marks.values_list("movie", "kind", "marked_at")),
        "collections": {
            each.name: (each.shared, sorted(collections.film_ids(each)))
            for each in rater.collections.all()
        },
        "method": rater.method,
    }
