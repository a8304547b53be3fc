"""The steps of an update, each with its stretch of the progress bar."""

from typing import NamedTuple

from movies.models import Job


class Step(NamedTuple):
    title: str
    start: float
    end: float


RATINGS = Step("Ratings from MovieLens", 0, 0.1)
RECENT_FILMS = Step("Recent films", 0.1, 0.3)
FACTS = Step("People, plots and other facts", 0.3, 0.97)
MODEL = Step("A new model", 0.97, 1)


def of(job: Job) -> list[Step]:
    """Return the steps that this update goes through."""
    return [*([RATINGS] if job.params["choice"] else []), RECENT_FILMS, FACTS, MODEL]
