from argparse import ArgumentParser
from dataclasses import asdict
from itertools import groupby
from typing import Any

from movies.management.base import SiteCommand
from movies.services.builds import evaluating
from recommender.evaluation import Estimate, Row

FIGURES = {
    "ndcg": "nDCG@10",
    "recall": "Recall@10",
    "rmse": "RMSE",
    "coverage": "Coverage",
    "popularity": "Popularity",
}


class Command(SiteCommand):
    help = "Compare the methods and the most-liked list on held-out ratings of this site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print JSON only")

    def handle(self, **options: Any) -> None:
        with self.progress_bar("Evaluating") as bar:
            rows = evaluating.evaluate(lambda done: bar.update(done - bar.n))
        if options["json"]:
            self.print_json({"results": [asdict(row) for row in rows]})
            return
        for split, group in groupby(rows, lambda row: row.split):
            self._table(split, list(group))
        self.say("In brackets: 95% confidence intervals.")

    def _table(self, split: str, rows: list[Row]) -> None:
        lines = [["Method", *FIGURES.values()]]
        lines += [[row.method, *(_cell(getattr(row, name)) for name in FIGURES)] for row in rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        self.say(f"{split} ({rows[0].users:,} users)")
        for line in lines:
            self.say("  ".join(map(str.ljust, line, widths)).rstrip())
        self.say()


def _cell(figure: Estimate | None) -> str:
    return f"{figure.value:.3f} [{figure.low:.3f}, {figure.high:.3f}]" if figure else "-"
