"""Run the benchmarks and write their tables into docs/performance.md."""

import argparse
import re
from pathlib import Path

from benchmarks import builds, connections, events, fan_out, people, queries, scenarios, sites
from benchmarks.measure import reset_blas
from benchmarks.report import line, table

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
PARTS = {
    "builds": builds.run,
    "queries": queries.run,
    "demo": sites.demo,
    "sqlite": sites.sqlite,
    "postgresql": sites.postgresql,
    "fan-out": fan_out.run,
    "scenarios": scenarios.run,
    "events": events.run,
    "people": people.run,
    "connections": connections.run,
    "huge": sites.huge,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="small data; writes nothing")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    reset_blas()
    for part in options.parts or PARTS:
        print(f"\n{part}", flush=True)
        rows = []
        for row in PARTS[part](options.quick):
            print(line(row), flush=True)
            rows.append(row)
        if not options.quick:
            write(part, table(rows))


def write(part: str, text: str) -> None:
    start, end = f"<!-- {part} -->\n", f"<!-- /{part} -->"
    page = re.sub(f"(?s){start}.*{end}", lambda _: f"{start}{text}\n{end}", PAGE.read_text())
    PAGE.write_text(page)


if __name__ == "__main__":
    main()
