from argparse import ArgumentParser
from pathlib import Path

from threadpoolctl import threadpool_limits

from movies.errors import InvalidInput
from movies.management.base import SiteCommand
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.top_lists import files, lines


class Command(SiteCommand):
    help = "Write every user's top N to a file. All running workers share the work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a name that ends in .csv or .jsonl")
        parser.add_argument("-n", type=int, default=10, help="films for each user (default 10)")
        parser.add_argument("--method", default=DEFAULT_METHOD)
        parser.add_argument(
            "--dataset",
            default="",
            metavar="NAME",
            help="only this data set's users; also `members`, and `service` in its own ids",
        )

    def handle(self, *, file: Path, n: int, method: str, dataset: str, **options: object) -> None:
        format = file.suffix.lower().removeprefix(".")
        if format not in lines.MEDIA_TYPES or file.is_dir():
            raise InvalidInput("Name a file that ends in .csv or .jsonl.")
        if not file.parent.is_dir():
            raise InvalidInput(f"There is no folder {str(file.parent)!r}.")
        order = files.TopListsRequest(n, method, format, dataset)
        draft = file.with_name(f".{file.name}.part")
        try:
            # Opened first, so that a file that cannot be written fails before the work.
            # One list is too small a job to spread over cores.
            with draft.open("wb") as output, threadpool_limits(1):
                job = self.follow(files.request(order), "Top lists")
                output.writelines(files.read(job))
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
        self.say(f"Wrote the lists of {job.result['users']:,} users to {file}.")
