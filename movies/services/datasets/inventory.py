"""The data sets that are in use."""

from dataclasses import dataclass

from django.db.models import QuerySet, Sum

from movies.errors import Conflict, NotFound
from movies.models import Dataset

# The data set of the service API's users. Its ratings may be in no file that could restore them.
SERVICE = "service"


@dataclass(frozen=True)
class DatasetSize:
    dataset: Dataset
    raters: int
    ratings: int

    @property
    def origin(self) -> str:
        return self.dataset.details.get("origin", "the API")


def in_use() -> QuerySet[Dataset]:
    """Return the active data sets. Members' own ratings are not one to list or remove."""
    return Dataset.objects.filter(state=Dataset.State.ACTIVE).exclude(name=Dataset.MEMBERS)


def sizes() -> list[DatasetSize]:
    datasets = in_use().order_by("name")
    return [
        DatasetSize(dataset, dataset.raters.count(), ratings_of(dataset)) for dataset in datasets
    ]


def id_source(dataset: Dataset) -> str:
    """Return the source under which a data set's film ids are stored."""
    return dataset.details.get("ids", dataset.name)


def ratings_of(dataset: Dataset) -> int:
    return dataset.tallies.aggregate(all=Sum("count"))["all"] or 0


def find(name: str) -> Dataset:
    if name == Dataset.MEMBERS:
        raise Conflict("Members' ratings leave only with their accounts.")
    datasets = {dataset.name: dataset for dataset in in_use().order_by("name")}
    if name not in datasets:
        there = f"There are: {', '.join(datasets)}." if datasets else "There are none."
        raise NotFound(f"There is no data set named {name[:80]!r}. {there}")
    return datasets[name]
