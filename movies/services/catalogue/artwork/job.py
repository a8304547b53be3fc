"""The artwork job. It works in short stints, and gives its place up to any other job."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from movies.errors import Conflict
from movies.models import Artwork, Movie
from movies.models.jobs import JsonObject
from movies.services.base import sql
from movies.services.catalogue import films, snapshots
from movies.services.catalogue.artwork import schedule, tmdb
from movies.services.jobs.runner import Run
from movies.titles.spelling import FilmTitles

logger = logging.getLogger(__name__)

STINT_SECONDS = 300
FILMS_AT_ONCE = 8
RENEW_AFTER = timedelta(days=150)
LOOK_AGAIN_AFTER = timedelta(days=30)  # for a film without a poster
RETRY_AFTER = timedelta(minutes=15)
OUTAGE_REST_SECONDS = 120

Answer = tmdb.TmdbArt | tmdb.Busy | tmdb.NoAnswer


def run(job: Run) -> JsonObject:
    """Fetch artwork for one stint. The result's `rest` is the seconds to wait afterwards."""
    if not settings.TMDB_KEY:
        raise Conflict("This worker has no RECSITE_TMDB_KEY.")
    snapshot = snapshots.current()
    due, done = schedule.due(snapshot), 0
    until = time.monotonic() + STINT_SECONDS
    client = tmdb.Tmdb()
    with client.http, ThreadPoolExecutor(FILMS_AT_ONCE) as pool:
        for batch in sql.batches(due, FILMS_AT_ONCE):
            job.report(done / len(due), f"{len(due) - done:,} films to go")
            if schedule.others_are_waiting() or time.monotonic() > until:
                return {"films": done, "rest": 0}
            ids = films.outside_ids(batch)
            titles = films.titles(Movie.objects.filter(pk__in=batch))
            futures = {id: pool.submit(_ask, client, film, ids[id]) for id, film in titles.items()}
            answers = {movie_id: future.result() for movie_id, future in futures.items()}
            done += _save(answers)
            if waits := [each.seconds for each in answers.values() if isinstance(each, tmdb.Busy)]:
                return {"films": done, "rest": max(waits)}
            if answers and all(isinstance(each, tmdb.NoAnswer) for each in answers.values()):
                logger.warning("TMDB does not answer: %s", answers.popitem()[1])
                return {"films": done, "rest": OUTAGE_REST_SECONDS}
    return {"films": done, "rest": 0, "covered": snapshot.films_revision}


def _ask(client: tmdb.Tmdb, film: FilmTitles, ids: dict[str, str]) -> Answer:
    try:
        return client.find(film, ids)
    except (tmdb.Busy, tmdb.NoAnswer) as trouble:
        return trouble


def _save(answers: dict[int, Answer]) -> int:
    """Store the answers, and return for how many films TMDB gave one."""
    now = timezone.now()
    with transaction.atomic():
        still_here = Movie.objects.select_for_update(no_key=True).filter(pk__in=answers)
        for movie_id in still_here.values_list("pk", flat=True):
            answer = answers[movie_id]
            if isinstance(answer, tmdb.TmdbArt):
                due_at = now + (RENEW_AFTER if answer.poster_path else LOOK_AGAIN_AFTER)
                values = {**vars(answer), "fetched_at": now, "due_at": due_at}
                Artwork.objects.update_or_create(movie_id=movie_id, defaults=values)
            elif isinstance(answer, tmdb.NoAnswer):
                # What it had stays, and stays as old as it is.
                later = {"due_at": now + RETRY_AFTER}
                Artwork.objects.update_or_create(
                    movie_id=movie_id, defaults=later, create_defaults={**later, "fetched_at": now}
                )
    return sum(isinstance(answer, tmdb.TmdbArt) for answer in answers.values())
