"""What people and other facts cost a web process: one site is measured without them and with them.

python -m benchmarks.people [--quick]

The site has the demo's ratings, and generated films and credits.
"""

import json
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.report import Row, duration, line, size
from benchmarks.sites import STEADY
from tests.support.hosts import Host


def run(quick: bool) -> Iterator[Row]:
    films = 12_000 if quick else 100_000
    with TemporaryDirectory() as folder, Host(folder, **STEADY) as host:

        def inside(call: str) -> str:
            return host.python(f"from benchmarks import people_site; people_site.{call}")

        host.run("import_dataset", "demo", "--no-rebuild")
        inside(f"add_films({films})")
        host.run("rebuild")
        bare = json.loads(inside("measure()"))
        credits = inside("add_facts()")
        full = json.loads(inside("measure()"))
    yield Row("Catalogue", f"{films:,} films, {credits}")
    for what in ("peak", "settled"):
        growth = full["memory"][what] - bare["memory"][what]
        yield Row(f"Growth of a web process, {what}", size(max(growth, 0)))
    for what, seconds in full["search"].items():
        without = f"without facts {duration(bare['search'][what])}"
        yield Row(f"Search, CPU time, {what}", duration(seconds), without)
    for page, (seconds, queries) in full["pages"].items():
        before = bare["pages"].get(page)
        without = f"without facts {duration(before[0])}, {before[1]} queries" if before else ""
        yield Row(f"{page}, CPU time", f"{duration(seconds)}, {queries} queries", without)


if __name__ == "__main__":
    for row in run("--quick" in sys.argv):
        print(line(row), flush=True)
