"""What all commands share: one-line errors, JSON output and progress."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from movies.errors import UserError
from movies.models import Job
from movies.services.jobs import queue
from movies.text import printable


class SiteCommand(BaseCommand):
    # Checks load every page and the API, which would double the time of a query.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--verbosity",
        "--version",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: object) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        if parser.called_from_command_line:
            parser.error = lambda message: parser.exit(2, f"CommandError: {message}\n")  # type: ignore[method-assign]
        return parser

    def execute(self, *args: object, **options: object) -> str | None:
        try:
            return super().execute(*args, **options)
        except (UserError, OSError) as error:
            raise CommandError(error) from error

    def say(self, line: object = "") -> None:
        """Print one line. Titles are other people's text, so they cannot steer the terminal."""
        self.stdout.write(printable(str(line)))

    def print_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, allow_nan=False))

    @contextmanager
    def progress_bar(self, title: str) -> Iterator[tqdm]:
        """Show a bar from 0 to 1 on standard error. To move it, set `.n` and call `.update(0)`."""
        with tqdm(
            desc=title,
            total=1,
            file=self.stderr._out,
            bar_format="{desc:<28} {percentage:3.0f}% |{bar:24}| {elapsed}",
            mininterval=0.1 if self.stderr.isatty() else 2,
            miniters=0,
        ) as bar:
            yield bar

    def follow(self, job: Job, title: str) -> Job:
        """Wait for a job with a progress bar. Any end but success is an error."""
        return self.watch(lambda show: queue.wait(job, show), title)

    def watch(self, work: Callable[[Callable[[Job], None]], Job], title: str) -> Job:
        """Run `work` with a progress bar, and return its job. `work` is told how to show it."""
        with self.progress_bar(title) as bar:

            def show(job: Job) -> None:
                bar.n = min(1, job.progress)
                bar.set_description_str(job.stage or title, refresh=False)
                bar.update(0)

            job = work(show)
        if job.state != Job.State.SUCCEEDED:
            raise CommandError(job.error or f"The {job.kind} job was {job.state}.")
        return job
