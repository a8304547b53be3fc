"""What a service does with events."""

from movies.models import Viewing


def event(user, item, type="play", **more):
    return {"user": user, "item": item, "type": type, **more}


def send(service, *events):
    return service.post("service/events/", {"events": events})


def stored():
    """Each user and item's progress in percent, and date in Unix seconds."""
    rows = Viewing.objects.values_list("rater__key", "movie__external_ids__key", "percent", "at")
    return {(user, item): (far, at and at.timestamp()) for user, item, far, at in rows}
