"""What an import has to tell the operator besides its totals."""

from collections import Counter
from dataclasses import dataclass, field

from movies.errors import InvalidInput
from movies.text import counted, printable


@dataclass
class Faults:
    """Rows of one file that could not be used, by cause, with an example of each."""

    file: str
    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def add(self, cause: str, line: int, text: str = "", count: int = 1) -> None:
        self.counts[cause] += count
        shown = printable(text[:40])
        self.examples.setdefault(cause, f"line {line:,}: “{shown}”" if text else f"line {line:,}")

    def too_many(self) -> InvalidInput:
        return InvalidInput(f"Most rows cannot be used: {'; '.join(self._causes())}.")

    def _causes(self) -> list[str]:
        return [
            f"{counted(count, 'row')} with {cause} ({self.examples[cause]})"
            for cause, count in self.counts.most_common()
        ]

    def notes(self, verb: str = "Skipped") -> list[str]:
        return [f"{self.file}: {verb} {cause}." for cause in self._causes()]
