from datetime import datetime

from django import template
from django.utils import dateformat, timezone

from movies.formats.dates import day_of

register = template.Library()


@register.filter
def day(moment: datetime) -> str:
    """Return "1 Mar 2024". A date that came without a time is that day in every time zone."""
    return dateformat.format(day_of(moment, timezone.get_current_timezone()), "j M Y")
