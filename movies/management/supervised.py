"""What `serve` and `worker` share."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

from movies.management.base import SiteCommand

# A rebuild takes one, and only one runs at a time, so it never holds up an import.
WORKER_THREADS = 4


def between(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise ArgumentTypeError(f"give a number from {low} to {high}")
        return int(text)

    return number


class SupervisedCommand(SiteCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--jobs",
            type=between(1, 64),
            default=WORKER_THREADS,
            help="how many jobs the worker runs at once (default: %(default)s)",
        )

    def let_children_log(self) -> None:
        """Have the long-running processes log what they do. Other commands log only warnings."""
        os.environ["RECSITE_LOG_LEVEL"] = os.environ.get("RECSITE_LOG_LEVEL") or "INFO"
