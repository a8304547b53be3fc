from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import asdict
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from movies.errors import InvalidInput
from movies.management.base import SiteCommand
from movies.services.builds import evaluating
from movies.services.list_parameters.values import split_at_commas
from recommender import evaluation
from recommender.evaluation import FIGURE_NAMES, HELD_OUT, NEW_USERS, NEWEST, Estimate, Row

SPLIT_MEANINGS = {
    NEWEST: "a calendar cut, for returning users",
    NEW_USERS: "the same calendar cut, for people with no ratings before it",
    HELD_OUT: "a random fifth of their ratings hidden, whatever the date",
}
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


class Command(SiteCommand):
    help = "Compare the methods with the trending and most-liked lists, on this site's ratings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--methods", type=split_at_commas, help="any of learned, binary and centered")
        add(
            "--neighbors-used",
            type=_sizes,
            metavar="SIZES",
            help="the neighbourhood size, or several to sweep, such as 5,10,20",
        )
        add("--min-ratings", type=int, default=0, metavar="N", help="list no film with fewer")
        add("--plot", type=Path, metavar="FILE", help="draw the sweep as .png, .svg or .pdf")
        add("--json", action="store_true", help="print JSON only")

    def handle(
        self,
        *,
        methods: list[str] | None,
        neighbors_used: list[int] | None,
        min_ratings: int,
        plot: Path | None,
        json: bool,
        **options: object,
    ) -> None:
        if plot:
            _check_plot(plot, neighbors_used)
        with self.progress_bar("Evaluating") as bar:
            rows = evaluating.evaluate(
                methods, neighbors_used, min_ratings, lambda done: bar.update(done - bar.n)
            )
        if json:
            self.print_json({"results": [asdict(row) for row in rows]})
        else:
            self._print_tables(rows)
        if plot:
            try:
                evaluation.plot(rows).savefig(plot)
            except ValueError as error:
                raise InvalidInput(str(error)) from error

    def _print_tables(self, rows: list[Row]) -> None:
        for _, rows_of_split in groupby(rows, lambda row: row.split):
            self._print_table(list(rows_of_split))
        if all(row.split == HELD_OUT for row in rows):
            self.say("There is no calendar cut, because too few users have recent, dated likes.")
        self.say("In brackets: 95% confidence intervals.")

    def _print_table(self, rows: list[Row]) -> None:
        """Print one split, without the columns that are empty."""
        figures = [name for name in FIGURE_NAMES if any(getattr(row, name) for row in rows)]
        lines = [["Method", *(FIGURE_NAMES[name] for name in figures)]]
        lines += [[_label(row), *(_cell(getattr(row, name)) for name in figures)] for row in rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        split, users = rows[0].split, rows[0].users
        self.say(f"{split} ({users:,} users): {SPLIT_MEANINGS[split]}")
        for line in lines:
            self.say("  ".join(map(str.ljust, line, widths)).rstrip())
        self.say()


def _sizes(text: str) -> list[int]:
    try:
        return [int(size) for size in text.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"give whole numbers such as 5,10,20, not {text[:40]!r}") from None


def _check_plot(path: Path, sizes: list[int] | None) -> None:
    """Refuse a plot that cannot be made, before the evaluation takes its time."""
    if not sizes:
        raise InvalidInput("--plot draws a sweep, so it needs --neighbors-used, such as 5,10,20.")
    if path.suffix.lower() not in PLOT_SUFFIXES:
        raise InvalidInput(f"The name of the plot must end in one of {', '.join(PLOT_SUFFIXES)}.")
    if not path.parent.is_dir():
        raise InvalidInput(f"There is no folder {str(path.parent)!r} to write the plot to.")
    if not find_spec("matplotlib"):
        raise InvalidInput("--plot needs matplotlib. Install it with: pip install matplotlib")


def _label(row: Row) -> str:
    return f"{row.method}, k={row.neighbors_used}" if row.neighbors_used else row.method


def _cell(figure: Estimate | None) -> str:
    return f"{figure.value:.3f} [{figure.low:.3f}, {figure.high:.3f}]" if figure else "-"
