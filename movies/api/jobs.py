"""What all background work answers."""

from django.db.models import QuerySet
from rest_framework import serializers

from movies.errors import NotFound
from movies.models import Job
from movies.services.lists.payloads import Data


class JobState(serializers.Serializer):
    id = serializers.IntegerField()
    url = serializers.URLField(help_text="Ask this for the present state.")
    state = serializers.ChoiceField(Job.State.values)
    stage = serializers.CharField()
    progress = serializers.FloatField(help_text="From 0 to 1.")
    error = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


def state(job: Job, url: str) -> Data:
    return {
        "id": job.pk,
        "url": url,
        "state": job.state,
        "stage": job.stage,
        "progress": job.progress,
        "error": job.error or None,
        "created_at": job.created_at,
        "finished_at": job.finished_at,
    }


def find(jobs: QuerySet[Job], id: int) -> Job:
    job = jobs.filter(pk=id).first()
    if job is None:
        raise NotFound(f"There is no such job with the id {id}.")
    return job
