from movies.management.base import SiteCommand
from movies.models import ModelVersion
from movies.services.builds import rebuilds
from movies.services.ratings import counting


class Command(SiteCommand):
    help = "Build a new model from the current ratings, wait for it, and make it the active one."

    def handle(self, **options: object) -> None:
        job = self.follow(rebuilds.request(), "Rebuilding")
        version = ModelVersion.objects.get(pk=job.result["version"])
        self.say(
            f"Model {version} is active: {version.ratings:,} ratings of {version.films:,} films"
            f" by {version.raters:,} raters, built in {version.build_seconds:.1f} s."
        )
        if waiting := counting.waiting().total:
            self.say(f"Members' ratings count five at a time for each film. Waiting: {waiting:,}.")
