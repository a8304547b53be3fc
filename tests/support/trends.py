"""Making a film trend."""

from uuid import uuid4

from django.utils import timezone

from movies.models import Rater
from movies.services.builds import live_trend, versions
from movies.services.ratings import raters, ratings


def rush_to_see(film, people, at=None):
    """Have new users of a service give a film five stars, and refresh the trend. Returns them."""
    shop = raters.active_dataset("shop")
    fans = Rater.objects.bulk_create(Rater(dataset=shop, key=uuid4().hex) for _ in range(people))
    ratings.apply([ratings.Change(fan.pk, film, 10, at or timezone.now()) for fan in fans])
    live_trend.refresh(versions.active())
    return fans
