from argparse import ArgumentParser

from movies.management.base import SiteCommand
from movies.models import UpdateState
from movies.services.catalogue import releases
from movies.services.updates import schedule
from movies.services.updates.choices import CHOICES


class Command(SiteCommand):
    help = "Fetch recent films and every film's facts from Wikidata and Wikipedia."

    def add_arguments(self, parser: ArgumentParser) -> None:
        one_of = parser.add_mutually_exclusive_group()
        for choice in CHOICES.values():
            one_of.add_argument(
                f"--{choice.name}",
                dest="choice",
                action="store_const",
                const=choice.name,
                help=f"first load {choice.release.name} from MovieLens, in place of the demo",
            )
        one_of.add_argument(
            "--weekly", choices=["on", "off"], help="only turn the weekly update on or off"
        )

    def handle(self, *, choice: str | None, weekly: str | None, **options: object) -> None:
        if weekly:
            schedule.set_weekly(weekly == "on")
        else:
            self._announce(choice)
            job = self.follow(schedule.start(choice or ""), "Updating")
            self.say(job.result["summary"])
        if UpdateState.load().is_weekly:
            self.say("A running site repeats the update weekly. To stop that, use --weekly off.")
        else:
            self.say("The weekly update is off.")

    def _announce(self, name: str | None) -> None:
        lines = [releases.WIKIDATA_TERMS, "If this stops, run it again and it carries on."]
        if name and not (choice := CHOICES[name]).is_loaded:
            lines = [choice.needs, choice.shortage, releases.TERMS, *lines]
        self.stderr.write("\n".join(filter(None, lines)), style_func=str)
